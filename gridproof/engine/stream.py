"""Solving a stream of puzzles over all cores, in input order: whole batches at a time where a backend can."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, TypeVar, cast

from gridproof.contracts import Ability
from gridproof.engine.batches import Answers, needs_no_child, solve_batch
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import require
from gridproof.processes import pool
from gridproof.processes.process import Stopped
from gridproof.puzzles.batch import BATCH_CELLS, Batch
from gridproof.puzzles.puzzle import Puzzle
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, Status

Piece = Batch | Puzzle
Outcome = Answers | Result[Any]
Solved = TypeVar("Solved")


class _Job(NamedTuple):
    """An unreadable piece has no plan. A batch is solved `here` if its backend needs no child."""

    piece: Piece
    plan: Plan | None
    here: bool = False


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
    each = options
    if many:  # the cores and the memory are shared out, and starting a child is charged to no puzzle
        each = replace(options, many=True, patient=True, jobs=1, memory=memory // jobs, progress=None)

    def work(job: _Job) -> list[tuple[Piece, Outcome | Solved]]:
        piece, plan, here = job
        if plan is None:
            return [(piece, Result(_puzzle(piece), Status.INVALID, notes=(str(piece),)))]
        if isinstance(piece, Batch) and (here or len(piece) > 1):
            try:
                return [(piece, solve_batch(piece, plan, each, here=here))]
            except Stopped:  # so that only the puzzles that take too long go unanswered
                singles = (_Job(one, plan) for one in piece.singly())
                return [done for single in singles if not each.cancel.is_set() for done in work(single)]
        return [(piece, (solve or solve_checked)(_puzzle(piece), plan, each))]

    one_by_one = bool(solve or options.cross_check or options.count or options.every)
    todo = _jobs(chain(head, pieces), each, one_by_one, memory)
    with closing(pool.in_order(work, todo, jobs, each.cancel)) as done:
        yield from chain.from_iterable(done)


def results(outcomes: Iterable[tuple[Piece, Outcome]]) -> Generator[Result[Any], None, None]:
    for _, outcome in outcomes:
        yield from outcome if isinstance(outcome, Answers) else [outcome]


def batched(puzzles: Iterable[Any]) -> Iterator[Piece]:
    """Gather the neighbours that share a batch key."""

    def key_and_size(puzzle: Puzzle) -> tuple[Any, int]:
        require(isinstance(puzzle, Puzzle), f"expected a puzzle, not {type(puzzle).__name__}")
        return puzzle.batch_key, len(puzzle.givens)

    for (key, cells), group in groupby(puzzles, key_and_size):
        while key is not None and (some := list(islice(group, BATCH_CELLS // cells))):
            yield Batch.of(some)
        yield from group


def _jobs(pieces: Iterable[Piece], options: Options, one_by_one: bool, memory: int) -> Iterator[_Job]:
    for piece in pieces:
        if piece is pool.PAUSE:
            yield cast(_Job, piece)
            continue
        if isinstance(piece, Unreadable):
            yield _Job(piece, None)
            continue
        plan = options.plan(puzzle := _puzzle(piece))
        if not isinstance(piece, Batch):
            yield _Job(piece, plan)
        elif one_by_one or puzzle.batch_key is None or Ability.BATCHES not in plan.backend.abilities:
            yield from (_Job(one, plan) for one in piece.singly())
        elif options.many and needs_no_child(plan, memory):
            plan.backend.load()  # in the caller's thread, where Ctrl-C can stop the compiler
            yield _Job(piece, plan, here=True)
        else:
            yield _Job(piece, plan)


def _puzzle(piece: Piece) -> Puzzle:
    return piece[0] if isinstance(piece, Batch) else piece
