"""`cpmpy:NAME`: any solver that CPMpy has an interface to. It is an optional extra, and slow to load."""

import copy
import time
from functools import reduce
from operator import and_
from typing import Any

from gridproof.contracts import Backend, Run
from gridproof.errors import InputError, lookup_failure, require
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.models.cp import EVERY_CONSTRAINT, Cp
from gridproof.support.waiting import waiting

from ._rerun import Rerun

_VERDICTS = {"OPTIMAL": Verdict.OPTIMUM, "FEASIBLE": Verdict.SATISFIABLE, "UNSATISFIABLE": Verdict.UNSATISFIABLE}
#: Left alone, CP-SAT takes every core, and keeps Ctrl-C to itself.
_SETTINGS = {"ortools": {"num_workers": 1, "catch_sigint_signal": False}}


class Cpmpy(Rerun):
    name, takes, distribution = "cpmpy:", EVERY_CONSTRAINT, "cpmpy"
    _solver = ""

    def with_argument(self, argument: str) -> Backend:
        require(argument.strip(), "cpmpy: needs the name of a solver, as in cpmpy:ortools")
        chosen = copy.copy(self)
        chosen.name, chosen._solver = f"cpmpy:{argument}", argument.strip()
        return chosen

    def solver_version(self) -> str:
        return f"{self._solver} {self._interface().version()}, cpmpy {self.version()}"

    def load(self) -> None:
        with waiting():  # charged to the time limit, it would bring that before the `deadline`
            self._interface()

    def optimises(self) -> bool:
        from cpmpy.solvers.solver_interface import SolverInterface

        return self._interface().objective is not SolverInterface.objective

    def ask(self, model: Cp, run: Run, seconds: float | None) -> Answer:
        from cpmpy import SolverLookup

        start = time.monotonic()
        stated, variables = _stated(model)
        solver = SolverLookup.get(self._solver, stated)
        left = seconds and max(seconds - (time.monotonic() - start), 0.01)
        found = solver.solve(time_limit=left, **_SETTINGS.get(self._solver, {}))
        verdict = _VERDICTS.get(solver.status().exitstatus.name, Verdict.UNKNOWN)
        if seconds and verdict in (Verdict.SATISFIABLE, Verdict.UNKNOWN):  # nothing else ends an optimisation early
            verdict = Verdict.TIMEOUT
        if not found:
            return Answer(verdict)
        # A variable that no constraint needs is never given to the solver, and has no value.
        values = {v: int(each.lb if each.value() is None else each.value()) for v, each in enumerate(variables)}
        objective = model.offset + sum(weight * values[v] for v, weight in (model.objective or {}).items())
        return Answer(verdict, values, objective)

    def _interface(self) -> Any:
        from cpmpy import SolverLookup

        known, name = dict(SolverLookup.base_solvers()), self._solver.partition(":")[0]
        if name not in known:
            raise lookup_failure("solver of CPMpy's", name, known)
        if not known[name].supported():
            raise InputError(f"CPMpy does not find {name} installed: pip install 'cpmpy[{name}]'")
        return known[name]


def _stated(cp: Cp) -> tuple[Any, list[Any]]:
    """The model in CPMpy's terms, and its variables."""
    import cpmpy

    from gridproof.models.reduced import Reduced

    reduced, model = Reduced(cp), cpmpy.Model()
    x = [cpmpy.boolvar() if bounds == (0, 1) else cpmpy.intvar(*bounds) for bounds in reduced.bounds]

    def add(constraint: Any, when: Any) -> None:
        conditions = [x[literal] == 1 if literal >= 0 else x[~literal] == 0 for literal in when]
        model.add(reduce(and_, conditions).implies(constraint) if when else constraint)

    def total(terms: dict[int, int]) -> Any:
        return cpmpy.expressions.core.Operator("wsum", [list(terms.values()), [x[variable] for variable in terms]])

    for terms, equals, constant, when in reduced.comparisons:
        if terms:
            add(total(terms) == constant if equals else total(terms) <= constant, when)
        else:  # had it been true, it would have been left out
            add(cpmpy.BoolVal(False), when)
    for variables, rows, when in reduced.tables:
        add(cpmpy.Table([x[variable] for variable in variables], [list(row) for row in rows]), when)
    for group in reduced.all_different:
        model.add(cpmpy.AllDifferent([x[variable] for variable in group]))
    if cp.objective is not None:
        model.maximize(total(cp.objective) if cp.objective else cpmpy.intvar(0, 0))
    return model, x[: len(cp.bounds)]


PLUGINS = [Cpmpy()]
