"""What one file of puzzles has in common with another, such as a test set with its training set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridproof.engine import stream
from gridproof.engine.batches import Answers
from gridproof.engine.options import Options
from gridproof.formats.sudoku.batches import ParsedBatch, VariantPage
from gridproof.sudoku.auditing.register import DISGUISE, Register


class OtherFile:
    """With `options` its puzzles are solved, so that a shared solution grid is a leak too."""

    def __init__(
        self, name: str, pages: Iterable[ParsedBatch], options: Options | None, progress: Callable[[str], None]
    ):
        self._name, self._puzzles, self._solutions = name, Register(), Register() if options else None
        entries = 0
        for page, outcome in stream.solve_all(pages, options) if options else ((page, None) for page in pages):
            assert isinstance(page, ParsedBatch)
            self._puzzles.enter(page)
            if self._solutions and outcome is not None:
                self._solutions.enter(_solution_grids(page, outcome))
            progress(f"{(entries := entries + len(page)):,} of {name} read")

    def leaks(self, page: ParsedBatch, outcome: stream.Outcome) -> Iterator[tuple[int, str]]:
        """Each line of the page that the other file gives away, and how."""
        leaked = np.zeros(len(page), bool)
        for index, line, exact in self._puzzles.look_up(page):
            leaked[index] = True
            yield int(page.lines[index]), f"it is line {line} of {self._name}{DISGUISE * (not exact)}"
        if self._solutions:
            grids = _solution_grids(page, outcome, ~leaked)
            for index, line, exact in self._solutions.look_up(grids):
                yield (
                    int(grids.lines[index]),
                    f"its solution is that of line {line} of {self._name}{DISGUISE * (not exact)}",
                )


def _solution_grids(page: ParsedBatch, outcome: stream.Outcome, wanted: NDArray[np.bool_] | bool = True) -> ParsedBatch:
    """One solution of each puzzle that has any."""
    if isinstance(outcome, Answers):
        return replace(page, givens=outcome.solutions[0], marks=None).take((outcome.counts > 0) & wanted)
    grid = next(iter(outcome.found), outcome.puzzle.cells)
    solved = replace(page, givens=np.frombuffer(grid, np.uint8)[None], marks=None)
    if isinstance(solved, VariantPage):
        solved = replace(solved, puzzle=solved.puzzle.filled(grid).without_rules(*solved.puzzle.rules))
    return solved.take(np.array([bool(outcome.found)]) & wanted)
