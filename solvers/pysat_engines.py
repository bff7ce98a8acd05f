"""The SAT engines inside python-sat, each with the abilities that it really has."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.contracts import Ability, Parameter, Run, SatBackend, Session
from gridproof.errors import GaveUp
from gridproof.models.cnf import Cnf

ONE_SHOT = frozenset({Ability.MAXIMISE, Ability.LIST})
INCREMENTAL = ONE_SHOT | {Ability.ASSUMPTIONS, Ability.INCREMENTAL}
PROVING = INCREMENTAL | {Ability.PROOFS}


@dataclass
class Engine(SatBackend):
    name: str
    engine: str
    abilities: frozenset[Ability]
    distribution: str = "python-sat"
    pysat_name: str | None = None

    def solver_version(self) -> str:
        return f"{self.engine}, {self.distribution} {self.version()}"

    def known_parameters(self) -> Mapping[str, Parameter]:
        from ._engine_options import options_of

        return options_of(self.solver_name)

    def load(self) -> None:
        import pysat.solvers  # noqa: F401

    def open(self, cnf: Cnf, run: Run, *, proof: bool = False) -> Session:
        return EngineSession(self.pysat_name or self.solver_name, cnf, proof, self.chosen_parameters)


class EngineSession(Session):
    def __init__(self, name: str, cnf: Cnf, proof: bool, options: Mapping[str, Any]) -> None:
        from pysat.solvers import Solver

        self._solver: Any = Solver(name=name, **({"with_proof": True} if proof else {}))
        # One at a time, since Glucose takes only one of those given together; a preset first, so that others amend it.
        for key in sorted(options, key=lambda key: key != "emulate"):
            self._solver.configure({key: options[key]})
        # MapleSAT crashes on a formula that has no variable.
        self._solver.append_formula(cnf.clauses if any(cnf.clauses) else [[1, -1], *cnf.clauses])
        if "jw-mode" in options:  # it scores the clauses that are there when it is set
            self._solver.configure({"jw-mode": options["jw-mode"]})

    def solve(self, assumptions: Sequence[int] = ()) -> Sequence[int] | None:
        verdict = self._solver.solve(assumptions=assumptions)
        if verdict is None:
            raise GaveUp("the engine stopped without a verdict")
        return list(self._solver.get_model()) if verdict else None

    def add(self, clause: Sequence[int]) -> None:
        self._solver.add_clause(clause)

    def core(self) -> Sequence[int]:
        return self._solver.get_core() or []

    def proof(self) -> Iterable[str]:
        return [*(self._solver.get_proof() or []), "0"]  # trivial proofs can lack the empty clause

    def proof_bytes(self) -> bytes:
        """CaDiCaL's proof is binary, and python-sat takes longer to turn it into text than the solve took."""
        engine = self._solver.solver
        if not hasattr(engine, "cadical"):
            return super().proof_bytes()
        from pysat.solvers import pysolvers

        pysolvers.flushpr(engine.prfp)
        engine.prfile.seek(0)
        return bytes(engine.prfile.read())

    def statistics(self) -> Mapping[str, float]:
        try:
            return dict(self._solver.accum_stats())
        except NotImplementedError:
            return {}

    def close(self) -> None:
        self._solver.delete()


PLUGINS = [
    Engine("cadical103", "CaDiCaL 1.0.3", PROVING),
    Engine("cadical153", "CaDiCaL 1.5.3", PROVING),
    Engine("cadical195", "CaDiCaL 1.9.5", PROVING),
    Engine("cadical300", "CaDiCaL 3.0.0", PROVING),
    Engine("cryptosat", "CryptoMiniSat", INCREMENTAL, distribution="pycryptosat", pysat_name="cms"),
    Engine("ergo", "Ergo", PROVING),
    Engine("gluecard3", "Gluecard on Glucose 3.0", PROVING),
    Engine("gluecard4", "Gluecard on Glucose 4.1", PROVING),
    Engine("glucose3", "Glucose 3.0", PROVING),
    Engine("glucose4", "Glucose 4.1", PROVING),
    Engine("glucose42", "Glucose 4.2.1", PROVING),
    Engine("kissat404", "Kissat 4.0.4", ONE_SHOT),  # ignores assumptions, and aborts if used twice
    Engine("lingeling", "Lingeling bbc-9230380-160707", PROVING),
    Engine("maplechrono", "MapleLCMDistChronoBT 2018", PROVING),
    Engine("maplecm", "MapleCM 2018", PROVING),
    Engine("maplesat", "MapleCOMSPS_LRB", INCREMENTAL),  # writes proofs, but invalid ones
    Engine("mergesat3", "MergeSat 3.0", INCREMENTAL),
    Engine("minicard", "MiniCard 1.2", INCREMENTAL),
    Engine("minisat22", "MiniSat 2.2", INCREMENTAL),
    Engine("minisatep", "MiniSat 2.2 with IPASIR-UP", INCREMENTAL),
    Engine("minisatgh", "MiniSat from GitHub", INCREMENTAL, pysat_name="minisat-gh"),
]
