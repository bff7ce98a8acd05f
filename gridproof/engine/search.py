"""Maximising and listing on top of any yes-or-no SAT solver."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import count

from gridproof.contracts import Ability, Backend, Run, SatBackend, Session
from gridproof.errors import WrongAnswer
from gridproof.models.cardinality import at_least_value
from gridproof.models.cnf import Cnf


def maximise(backend: SatBackend, cnf: Cnf, run: Run) -> None:
    """Bisect between the best value found and the best bound proved, with a fresh solver each time."""
    tally = cnf.tallies[0]
    best, bound = -1, min(each.constant // each.scale for each in cnf.tallies)
    run.bound(bound)
    cnf = _with_conjectures_proved(backend, cnf, run)
    while best < bound:
        wanted = (best + bound + 1) // 2 if best >= 0 else 0
        with run.phase("encode"):
            bounded = at_least_value(cnf, wanted) if wanted else cnf
        with opened(backend, bounded, run) as session:
            model = session.solve()
        if model is None:
            run.bound(bound := wanted - 1)
            continue
        run.found(model)
        true = set(model)  # a variable that the model leaves out is false
        holding = (literal for literal in tally.literals if (abs(literal) in true) == (literal > 0))
        best = (tally.constant - sum(cnf.weights.get(literal, 1) for literal in holding)) // tally.scale
        if best < wanted:
            raise WrongAnswer(f"asked for at least {wanted}, it gave {best}")


def _with_conjectures_proved(backend: SatBackend, cnf: Cnf, run: Run) -> Cnf:
    """Under a tight bound a solver meets other conflicts first, and never gets round to these."""
    for literal in cnf.conjectures:
        denied = cnf.copy()
        denied.add([-literal])
        with opened(backend, denied, run) as session:
            if session.solve() is None:
                cnf = cnf.copy()
                cnf.add([literal])
    return cnf


def solutions(backend: SatBackend, cnf: Cnf, limit: int | None, run: Run) -> None:
    """Report models that differ in a primary variable."""
    incremental = Ability.INCREMENTAL in backend.abilities
    with opened(backend, cnf, run) if incremental else nullcontext(_Restarting(backend, cnf, run)) as session:
        for model in _models(session, limit if cnf.primary else 1, run):
            true = set(model)
            session.add([-v if v in true else v for v in cnf.primary])


def _models(session: Session, limit: int | None, run: Run, assumptions: Sequence[int] = ()) -> Iterator[Sequence[int]]:
    """Report each model, and yield it to be blocked unless it is the last that is wanted."""
    for found in count(1):
        if (model := session.solve(assumptions)) is None:
            return
        run.found(model)
        if found == limit:
            return
        yield model


class KeptSolver:
    """The rules of an empty grid, loaded once; each puzzle is then a set of assumptions."""

    def __init__(self, backend: SatBackend, rules: Cnf, run: Run) -> None:
        self.rules, self.uses = rules, 0
        self.variable = {choice: variable for variable, choice in rules.primary.items()}
        self.session = _open(backend, rules, run)

    def solutions(self, assumptions: Sequence[int], limit: int | None, run: Run) -> None:
        self.uses += 1
        # Blocking clauses hold only while this literal is assumed, or a repeated puzzle would be impossible.
        active = self.rules.variables + self.uses
        for model in _models(self.session, limit, run, [active, *assumptions]):
            # Each cell has one value, so another solution must give up one of this one's choices.
            choices = (self.rules.primary.keys() & model) - set(assumptions)
            self.session.add([-active, *(-variable for variable in sorted(choices))])
        self.session.add([-active])


@contextmanager
def opened(backend: SatBackend, cnf: Cnf, run: Run, *, proof: bool = False) -> Iterator[Session]:
    session = _open(backend, cnf, run, proof=proof)
    try:
        yield session
        run.statistics(session.statistics())
    finally:
        session.close()


def _open(backend: SatBackend, cnf: Cnf, run: Run, *, proof: bool = False) -> Session:
    cnf = seeded(backend, cnf, run)
    run.size(*cnf.size)
    with run.phase("load"):
        return backend.open(cnf, run, proof=True) if proof else backend.open(cnf, run)


def seeded(backend: Backend, cnf: Cnf, run: Run) -> Cnf:
    """For an engine that takes no seed, the same formula in an order that depends on the seed."""
    if run.seed is None or Ability.SEEDS in backend.abilities:
        return cnf
    with run.phase("encode"):
        generator, shuffled = random.Random(run.seed), cnf.copy()
        shuffled.clauses = [clause[::-1] if generator.getrandbits(1) else clause for clause in cnf.clauses]
        generator.shuffle(shuffled.clauses)
    return shuffled


class _Restarting(Session):
    """Makes a one-shot engine incremental by starting it afresh for every call."""

    def __init__(self, backend: SatBackend, cnf: Cnf, run: Run) -> None:
        self._backend, self._cnf, self._run = backend, cnf.copy(), run

    def add(self, clause: Sequence[int]) -> None:
        self._cnf.add(clause)

    def solve(self, assumptions: Sequence[int] = ()) -> Sequence[int] | None:
        with opened(self._backend, self._cnf, self._run) as session:
            return session.solve()
