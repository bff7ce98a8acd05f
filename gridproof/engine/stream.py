"""Solving a stream of puzzles over all cores, in input order: whole batches at a time where a backend can."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from gridproof.contracts import Ability
from gridproof.engine.batches import Answers, needs_no_child, solve_batch
from gridproof.engine.choosing import with_fallback
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.processes import pool
from gridproof.processes.process import Stopped
from gridproof.puzzles.batch import BATCH_CELLS, Batch, Grids
from gridproof.puzzles.puzzle import Puzzle, as_puzzle
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, Status

Piece = Batch | Puzzle
Outcome = Answers | Result[Any]
Solved = TypeVar("Solved")
#: A piece with its plan. An unreadable piece has none.
_Job = tuple[Piece, Plan | None]


def solve_all(
    pieces: Iterable[Piece], options: Options, solve: Callable[[Puzzle, Plan, Options], Solved] | None = None
) -> Generator[tuple[Piece, Outcome | Solved], None, None]:
    """Each outcome comes with the piece, or the part of a batch, that it answers.

    With `solve`, every puzzle goes through that function, one by one. At a `pool.PAUSE` among the pieces, all
    before it are answered before the next is asked for.
    """
    pieces, options = iter(pieces), replace(options, cancel=threading.Event())  # its end cancels nothing else
    head = list(islice(pieces, 2))
    many = options.many or len(head) > 1 or any(isinstance(piece, Batch) and len(piece) > 1 for piece in head)
    assert options.jobs and options.memory
    jobs, memory = options.jobs if many and options.trace is None else 1, options.memory
    if many:  # the cores and the memory are shared out, and starting a child is charged to no puzzle
        options = replace(options, many=True, patient=True, jobs=1, memory=memory // jobs, progress=None)
    stream = _Stream(options, memory, solve)
    todo = chain.from_iterable(map(stream.jobs, chain(head, pieces)))
    with closing(pool.in_order(stream.work, todo, jobs, options.cancel)) as done:
        yield from chain.from_iterable(done)


class _Stream(NamedTuple):
    """The `options` are those of one job, and the `memory` is that of all."""

    options: Options
    memory: int
    solve: Callable[[Puzzle, Plan, Options], Any] | None

    def jobs(self, piece: Piece) -> Iterable[_Job]:
        if piece is pool.PAUSE:
            return [cast(_Job, piece)]
        if isinstance(piece, Unreadable):
            return [(piece, None)]
        plan = self._plan(piece)
        if not isinstance(piece, Batch):
            return [(piece, plan)]
        if self._runs_here(plan) and self._takes_whole(piece, plan):
            plan = with_fallback(_loaded, plan, partial(self._plan, piece))  # in the thread that Ctrl-C can stop
        return ((part, plan) for part in ([piece] if self._takes_whole(piece, plan) else piece.singly()))

    def work(self, job: _Job) -> list[tuple[Piece, Any]]:
        piece, plan = job
        if plan is None:
            return [(piece, Result(_puzzle(piece), Status.INVALID, notes=(str(piece),)))]
        return with_fallback(partial(self._outcomes, piece), plan, partial(self._plan, piece))

    def _outcomes(self, piece: Piece, plan: Plan) -> list[tuple[Piece, Any]]:
        options, solve, here = self.options, self.solve or solve_checked, self._runs_here(plan)
        if not isinstance(piece, Batch):
            return [(piece, solve(piece, plan, options))]
        if (here or len(piece) > 1) and self._takes_whole(piece, plan):
            with suppress(Stopped):  # then only the puzzles that take too long go unanswered
                return [(piece, solve_batch(piece, plan, options, here=here))]
        return [(one, solve(one[0], plan, options)) for one in piece.singly() if not options.cancel.is_set()]

    def _plan(self, piece: Piece) -> Plan:
        return self.options.plan(_puzzle(piece))

    def _runs_here(self, plan: Plan) -> bool:
        return self.options.many and needs_no_child(plan, self.memory)

    def _takes_whole(self, batch: Batch, plan: Plan) -> bool:
        one_by_one = self.solve or self.options.cross_check or self.options.count or self.options.every
        return not one_by_one and Ability.BATCHES in plan.backend.abilities and batch[0].batch_key is not None


def results(outcomes: Iterable[tuple[Piece, Outcome]]) -> Generator[Result[Any], None, None]:
    for _, outcome in outcomes:
        yield from outcome if isinstance(outcome, Answers) else [outcome]


def as_arrays(outcome: Outcome) -> tuple[NDArray[Any], Grids]:
    """`counts[puzzle]` and `solutions[which, puzzle]`. Past a puzzle's count, its solutions mean nothing."""
    if isinstance(outcome, Answers):
        return outcome.counts, outcome.solutions
    grids = outcome.found or [outcome.puzzle.givens]
    return np.array([len(outcome.found)]), np.array([[list(grid)] for grid in grids], np.uint8)


def batched(puzzles: Iterable[Any]) -> Iterator[Piece]:
    """Gather the neighbours that share a batch key."""

    def key_and_size(puzzle: Puzzle) -> tuple[Any, int]:
        return puzzle.batch_key, len(puzzle.givens)

    for (key, cells), group in groupby((as_puzzle(each, "solve_many") for each in puzzles), key_and_size):
        while key is not None and (some := list(islice(group, BATCH_CELLS // cells))):
            yield Batch.of(cast(Any, some))
        yield from group


def _loaded(plan: Plan) -> Plan:
    plan.backend.load()
    return plan


def _puzzle(piece: Piece) -> Puzzle:
    return piece[0] if isinstance(piece, Batch) else piece
