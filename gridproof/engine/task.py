"""The part of a solve that runs in the child process."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, cast

from gridproof.contracts import Ability, Question, Run, SatBackend, SearchBackend
from gridproof.engine import search
from gridproof.engine.messages import FROM_RUN, CutShort
from gridproof.engine.plan import Plan
from gridproof.engine.translation import translate, written_in
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp
from gridproof.processes.messages import Send
from gridproof.puzzles.puzzle import Puzzle

#: Past so many cells, simplifying the givens away gains more than keeping a solver saves.
_MOST_CELLS_KEPT = 256
#: Every puzzle leaves a variable and learnt clauses behind, which in time slow the solver down.
_PUZZLES_PER_SOLVER = 300
_loaded: set[object] = set()
_kept: dict[object, search.KeptSolver] = {}


class _Batchable(Protocol):
    """A puzzle that has a `batch_key`."""

    def blank(self) -> Puzzle: ...
    def allowed(self, cell: int) -> Sequence[int]: ...


def load(plan: Plan, timed: bool, send: Send) -> None:
    if (key := (type(plan.backend), plan.backend.solver_name)) not in _loaded:
        plan.backend.load()
        _loaded.add(key)
    if timed and "cnf" in plan.backend.takes:
        import pysat.card  # noqa: F401


def attempt(plan: Plan, puzzle: Puzzle, question: Question, settings: Run, seconds: float | None, send: Send) -> None:
    """Maximise or, if the puzzle has no objective, look for solutions."""
    backend, deadline = plan.backend, seconds and time.monotonic() + seconds
    run = replace(settings, deadline=deadline, send=lambda kind, value: send(FROM_RUN[kind](value)))
    if question.many and _can_keep_solver(plan, puzzle):
        _with_kept_solver(plan, puzzle, question, run)
        return
    model = None
    if plan.encoding:
        with run.phase("encode"):
            model = translate(puzzle, plan.encoding)
    run = _decoding(run, puzzle, model)
    counts = question.counting and Ability.COUNT in backend.abilities
    limit = question.limit if counts or Ability.LIST in backend.abilities else 1
    if isinstance(backend, SatBackend):
        assert isinstance(model, Cnf)
        if puzzle.maximises:
            search.maximise(backend, model, run)
        else:
            search.solutions(backend, model, limit, run)
    else:
        assert isinstance(backend, SearchBackend)
        if isinstance(model, Cnf):
            model = search.seeded(backend, model if "weights" in backend.takes else model.unweighted(), run)
        if model:
            run.size(*model.size)
        if puzzle.maximises:
            backend.maximise(model or puzzle, run)
        elif counts:
            backend.count(model or puzzle, limit, run)
        else:
            backend.solutions(model or puzzle, limit, run)
    if limit != question.limit:
        send(CutShort())


def _decoding(run: Run, puzzle: Puzzle, model: Cnf | Cp | None) -> Run:
    """A run that takes solutions in the model's terms, and reports them in the puzzle's."""

    def send(kind: str, value: Any) -> None:
        if kind == "solution":
            value = written_in(puzzle, model.read(value)) if model else bytes(list(value))
        run.send(kind, value)

    return replace(run, send=send)


def _can_keep_solver(plan: Plan, puzzle: Puzzle) -> bool:
    return (
        isinstance(plan.backend, SatBackend)
        and {Ability.ASSUMPTIONS, Ability.INCREMENTAL} <= plan.backend.abilities
        and plan.encoding is not None
        and plan.encoding.encoder.keeps_every_solution
        and puzzle.batch_key is not None
        and len(puzzle.givens) <= _MOST_CELLS_KEPT
    )


def _with_kept_solver(plan: Plan, puzzle: Puzzle, question: Question, run: Run) -> None:
    assert isinstance(plan.backend, SatBackend)
    assert plan.encoding
    grid = cast(_Batchable, puzzle)
    backend = (type(plan.backend), plan.backend.solver_name, *plan.backend.chosen_parameters.items())
    key = (backend, type(plan.encoding.encoder), str(plan), puzzle.batch_key, run.seed)
    if key not in _kept or _kept[key].uses >= _PUZZLES_PER_SOLVER:
        while _kept:
            _kept.popitem()[1].session.close()
        with run.phase("encode"):
            rules = translate(grid.blank(), plan.encoding)
        assert isinstance(rules, Cnf)
        _kept[key] = search.KeptSolver(plan.backend, rules, run)
    solver = _kept[key]
    assumptions = [solver.variable[cell, given] for cell, given in enumerate(puzzle.givens) if given]
    allowed = [grid.allowed(cell) for cell in range(len(puzzle.givens))]
    assumptions += (
        -variable
        for (cell, value), variable in solver.variable.items()
        if value not in allowed[cell] and puzzle.givens[cell] in (0, value)
    )
    solver.solutions(assumptions, question.limit, _decoding(run, puzzle, solver.rules))
