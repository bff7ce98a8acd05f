"""Solving a whole batch in one call to a backend, and checking all its answers at once."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from gridproof.contracts import SearchBackend
from gridproof.engine import task
from gridproof.engine.attempts import blamed
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.engine.single import MOST_CLASHES_NAMED
from gridproof.errors import BackendError, Stop, WrongAnswer
from gridproof.processes import pool
from gridproof.processes.process import Call, Stopped, Usage
from gridproof.puzzles.batch import Batch, Grids
from gridproof.result import Result, Status

#: This process, with a batch for each thread, stays well within so many bytes. A tighter limit is left to a child.
_AMPLE_MEMORY = 400 << 20


class _Watched(Protocol):
    """A backend whose batches take a fixed amount of memory, and end when `watch` raises."""

    def solve_many_watched(self, batch: Batch, limit: int, watch: Callable[[], None]) -> tuple[Any, Any]: ...


@dataclass(frozen=True)
class Answers:
    """`counts[puzzle]` solutions were found, stopping at `limit`, and `solutions[which, puzzle]` are checked."""

    batch: Batch
    counts: NDArray[Any]
    solutions: Grids
    limit: int
    backend: str
    seconds: float

    def __len__(self) -> int:
        return len(self.batch)

    def __getitem__(self, index: int) -> Result[Any]:
        puzzle, count = self.batch[index], int(self.counts[index])
        statuses = Status.IMPOSSIBLE, Status.UNIQUE if self.limit > 1 else Status.SOLVED, Status.MULTIPLE
        return Result(
            puzzle,
            statuses[count],
            found=tuple(solution.tobytes() for solution in self.solutions[:count, index]),
            complete=count < self.limit,
            backend=self.backend,
            seconds=self.seconds / len(self),
            notes=() if count else tuple(puzzle.clashes())[:MOST_CLASHES_NAMED],
        )

    def __iter__(self) -> Iterator[Result[Any]]:
        return map(self.__getitem__, range(len(self)))

    def samples(self) -> Iterator[tuple[Result[Any], int]]:
        """For each status, one result that has it and the number that do."""
        for count in range(self.limit + 1):
            if len(rows := np.flatnonzero(self.counts == count)):
                yield self[rows[0]], len(rows)


def solve_batch(batch: Batch, plan: Plan, options: Options, *, here: bool) -> Answers:
    """In this process, or in a child. The whole batch has the time of one puzzle; past that, `Stopped` is raised."""
    limit, bare = 1 if options.first else 2, Batch(batch.box, batch.givens, batch.marks)
    start, usage = time.monotonic(), Usage()

    def watch() -> None:
        if options.cancel.is_set():
            raise Stopped(Stop.INTERRUPT)
        if options.timeout is not None and time.monotonic() - start > options.timeout:
            raise Stopped(Stop.TIMEOUT)

    try:
        if here:
            counts, solutions = cast(_Watched, plan.backend).solve_many_watched(bare, limit, watch)
            usage.seconds = time.monotonic() - start
        else:
            work, load = Call(_solve, (plan.backend, bare, limit)), Call(task.load, (plan, False))
            counts, solutions = pool.run(work, options.limits, prepare=load, usage=usage)
        _require_right(batch, counts, solutions, limit)
    except BackendError as error:
        raise blamed(plan, error) from None
    return Answers(batch, counts, solutions, limit, plan.backend.name, usage.seconds)


def needs_no_child(plan: Plan, memory: int) -> bool:
    """Only the backend's own class can vouch for it: a subclass may solve in some other way."""
    return "solve_many_watched" in vars(type(plan.backend)) and memory >= _AMPLE_MEMORY


def _require_right(batch: Batch, counts: NDArray[Any], solutions: Grids, limit: int) -> None:
    shaped = counts.shape == (len(batch),) and solutions.shape == (limit, *batch.givens.shape)
    if not shaped or solutions.dtype != np.uint8 or counts.min() < 0 or counts.max() > limit:
        raise WrongAnswer("its arrays do not have the promised shape")
    for which in range(limit):
        if not (claimed := counts > which).any():
            break
        part, grids = batch.take(claimed), solutions[which, claimed]
        for wrong in np.flatnonzero(~part.solved_by(grids)).tolist():
            raise WrongAnswer(next(part[wrong].violations(grids[wrong].tobytes())))
        if which and (grids == solutions[0, claimed]).all(axis=1).any():
            raise WrongAnswer("it gave the same solution twice")


def _solve(backend: SearchBackend, batch: Batch, limit: int, send: Callable[..., None]) -> tuple[Any, Any]:
    counts, solutions = backend.solve_many(batch, limit)
    return np.asarray(counts), np.asarray(solutions)
