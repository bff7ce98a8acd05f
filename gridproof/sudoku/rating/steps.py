"""`rate`: a puzzle's difficulty, its rating, and the steps that solve it."""

import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Unpack

import numpy as np

from gridproof.api import solve
from gridproof.engine import stream
from gridproof.engine.options import Options, SolverChoices
from gridproof.errors import require
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.processes import pool
from gridproof.puzzles.batch import Batch, as_grids
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, Status
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.grading import grade
from gridproof.sudoku.rating.grid import new_grid, pencil_marks
from gridproof.sudoku.rating.scale import EXPERT
from gridproof.sudoku.rating.solver import Ratings, Solver, rate_batch
from gridproof.sudoku.rating.words import Step, Words

#: Ctrl-C waits for a kernel to return, so one call rates at most so many 9x9 puzzles, or one that is larger.
_AT_ONCE = 32


class Measure(NamedTuple):
    rating: float | None = None
    technique: str | None = None
    lower_bound: bool = False


@dataclass(frozen=True)
class Rating:
    """Only a puzzle with exactly one solution has a difficulty and a rating; for any other, `result` says why.

    All but the difficulty is worked out when it is first asked for.
    """

    result: Result[Any]
    difficulty: str | None
    alphabet: str | None = None
    _known: Measure | None = field(default=None, repr=False, compare=False)

    @cached_property
    def _measure(self) -> Measure:
        return self._known or _measures([self])[0]

    @property
    def rating(self) -> float | None:
        """On Sudoku Explainer's scale."""
        return self._measure.rating

    @property
    def technique(self) -> str | None:
        """That of the hardest step."""
        return self._measure.technique

    @property
    def lower_bound(self) -> bool:
        """Whether a trial was needed, so that the true rating may be higher."""
        return self._measure.lower_bound

    @cached_property
    def steps(self) -> list[Step]:
        """All the way to the solution."""
        if not self.difficulty:
            return []
        return list(steps_from(self.result.puzzle, self.result.found[0], self.alphabet))

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {"difficulty": self.difficulty} | self._measure._asdict()

    def __str__(self) -> str:
        return self.difficulty or str(self.result)


def rate(puzzle: Sudoku, **choices: Unpack[SolverChoices]) -> Rating:
    """Grade and rate a classic puzzle. The choices are for the solver that settles uniqueness."""
    require(isinstance(puzzle, Sudoku), "rate takes a Sudoku; for text use read_sudoku")
    require(not puzzle.extra_rules, _refusal(puzzle))
    result = solve(puzzle, **choices)
    return _rating(result, grade(Batch.of([puzzle]))[0], None)


def _refusal(puzzle: Sudoku) -> str:
    return f"the techniques know only the classic rules, not {', '.join(sorted(puzzle.extra_rules))}"


def rate_all(pieces: Iterable[stream.Piece], options: Options, *, measured: bool = False) -> Iterator[Rating]:
    """With `measured`, the ratings are worked out in advance, on all cores. A file's variant is an invalid entry."""
    assert options.jobs
    for piece, outcome in stream.solve_all(map(_classic_or_refused, pieces), options):
        batch = Batch.of([piece]) if isinstance(piece, Sudoku) else piece
        grades = grade(batch) if isinstance(batch, Batch) else [EXPERT]
        alphabet, results = getattr(piece, "alphabet", None), stream.results([(piece, outcome)])
        ratings = (_rating(result, level, alphabet) for result, level in zip(results, grades))
        if measured and isinstance(batch, Batch):
            ratings = _measured(ratings, _AT_ONCE if batch.box.side <= 9 else 1, min(options.jobs, len(batch)))
        yield from ratings


def _classic_or_refused(piece: stream.Piece) -> stream.Piece:
    """A file's variant comes alone in its batch."""
    if isinstance(piece, ParsedBatch) and len(piece) == 1 and piece[0].extra_rules:
        return Unreadable(piece.source, int(piece.lines[0]), _refusal(piece[0]))
    return piece


def _rating(result: Result[Any], level: int, alphabet: str | None) -> Rating:
    return Rating(result, DIFFICULTIES[level] if result.status == Status.UNIQUE else None, alphabet)


def _measured(ratings: Iterator[Rating], at_once: int, jobs: int) -> Generator[Rating, None, None]:
    cancel = threading.Event()

    def measure(some: list[Rating]) -> list[Rating]:
        return [replace(rating, _known=known) for rating, known in zip(some, _measures(some, cancel))]

    portions = iter(lambda: list(islice(ratings, at_once)), [])
    with closing(pool.in_order(measure, portions, jobs, cancel)) as done:
        for some in done:
            yield from some


def _measures(ratings: list[Rating], cancel: threading.Event | None = None) -> list[Measure]:
    """For puzzles of one batch."""
    measures = [Measure()] * len(ratings)
    if unique := {index: each.result for index, each in enumerate(ratings) if each.difficulty}:
        puzzles, solutions = zip(*((result.puzzle, result.found[0]) for result in unique.values()))
        rated = rate_batch(Batch.of(puzzles), as_grids(solutions, len(solutions[0])), cancel=cancel)
        for row, (index, bounded) in enumerate(zip(unique, rated.lower_bound.tolist())):
            tenths = int(rated.tenths[row])
            measures[index] = Measure(tenths / 10, rated.technique(row) if tenths else None, bounded)
    return measures


def marked(position: Sudoku) -> Sudoku:
    """The position with all its pencil marks. A lone mark that no cell it sees has too stands for a filled cell."""
    cells, units = bytearray(position.cells), new_grid(position.box).units
    for cell, marks in enumerate(position.marks or ()):
        if len(marks) == 1 and not cells[cell]:
            (value,), seen = marks, set(units[(units == cell).any(axis=1)].ravel().tolist()) - {cell}
            cells[cell] = 0 if any(value in position.allowed(other) for other in seen) else value
    batch = Batch.of([Sudoku(bytes(cells), position.box, position.marks)])
    givens = (1 << batch.givens.astype(np.int64)) >> 1
    return Batch(batch.box, batch.givens, (pencil_marks(batch) | givens).astype(np.uint64))[0]


def steps_from(position: Sudoku, solution: bytes, alphabet: str | None) -> Iterator[Step]:
    """Each has been checked against the solution."""
    solver, marks, solutions = (
        Solver(position.box),
        pencil_marks(Batch.of([position])),
        as_grids([solution], len(solution)),
    )
    while marks.any():
        before = marks[0].copy()
        solver.walk(marks, solutions, Ratings.none_yet(1), 1)
        yield Words(solver, before, alphabet).step()
