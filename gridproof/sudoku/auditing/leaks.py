"""What one file of puzzles has in common with another, such as a test set with its training set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.formats.sudoku.batches import ParsedBatch, VariantBatch
from gridproof.sudoku.auditing.register import Register


class OtherFile:
    """With `options` its puzzles are solved, so that a shared solution grid is a leak too."""

    def __init__(
        self, name: str, batches: Iterable[ParsedBatch], options: Options | None, progress: Callable[[str], None]
    ):
        self._name, self._puzzles, self._solutions = name, Register(), Register() if options else None
        entries = 0
        for batch, outcome in stream.solve_all(batches, options) if options else ((batch, None) for batch in batches):
            assert isinstance(batch, ParsedBatch)
            self._puzzles.enter(batch)
            if self._solutions and outcome is not None:
                self._solutions.enter(_solution_grids(batch, outcome))
            progress(f"{(entries := entries + len(batch)):,} of {name} read")

    def leaks(self, batch: ParsedBatch, outcome: stream.Outcome) -> Iterator[tuple[int, str]]:
        """Each line of the batch that the other file gives away, and how."""
        leaked = np.zeros(len(batch), bool)
        for match in self._puzzles.look_up(batch):
            leaked[match.place] = True
            yield int(batch.lines[match.place]), f"it is line {match.line} of {self._name}{match.manner}"
        if self._solutions:
            grids = _solution_grids(batch, outcome, ~leaked)
            for match in self._solutions.look_up(grids):
                message = f"its solution is that of line {match.line} of {self._name}{match.manner}"
                yield int(grids.lines[match.place]), message


def _solution_grids(
    batch: ParsedBatch, outcome: stream.Outcome, wanted: NDArray[np.bool_] | bool = True
) -> ParsedBatch:
    """One solution of each puzzle that has any."""
    counts, solutions = stream.as_arrays(outcome)
    solved = replace(batch, givens=solutions[0], marks=None)
    if isinstance(solved, VariantBatch):
        full = solved.puzzle.filled(solved.givens.tobytes())
        solved = replace(solved, puzzle=full.without_rules(*full.rules))
    return solved.take((counts > 0) & wanted)
