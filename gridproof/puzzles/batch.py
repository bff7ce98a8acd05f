"""Many Sudokus of one shape as one array, and the checker for all their solutions at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import InputError
from gridproof.puzzles.sudoku import Box, Sudoku

Grids = NDArray[np.uint8]
#: Enough for a call to cost nothing beside its work, and little enough to stay in the processor's cache.
BATCH_CELLS = 81 * 4096


def as_grids(rows: Iterable[bytes], cells: int) -> Grids:
    return np.frombuffer(bytearray().join(rows), np.uint8).reshape(-1, cells)


@dataclass(frozen=True, eq=False)
class Batch:
    """`givens[puzzle, cell]` is a value or 0. In `marks[puzzle, cell]`, bit v - 1 permits the value v."""

    box: Box
    givens: Grids
    marks: NDArray[np.uint64] | None = None

    @classmethod
    def of(cls, puzzles: Sequence[Sudoku]) -> Self:
        """Puzzles that share a box shape, and all have pencil marks or none."""
        for rules in filter(None, (puzzle.extra_rules for puzzle in puzzles if puzzle.batch_key is None)):
            raise InputError(f"a batch holds only the classic rules, not {', '.join(sorted(rules))}")
        givens = np.frombuffer(b"".join(puzzle.cells for puzzle in puzzles), np.uint8)
        marks = [[sum(1 << v - 1 for v in cell) for cell in each.marks] for each in puzzles if each.marks]
        return cls(puzzles[0].box, givens.reshape(len(puzzles), -1), np.array(marks, np.uint64) if marks else None)

    def __len__(self) -> int:
        return len(self.givens)

    def __getitem__(self, index: int) -> Sudoku:
        marks = None
        if self.marks is not None:
            values = range(1, self.box.side + 1)
            marks = [[v for v in values if bits >> v - 1 & 1] for bits in self.marks[index].tolist()]
        return Sudoku(self.givens[index].tobytes(), self.box, marks)

    def __iter__(self) -> Iterator[Sudoku]:
        return map(self.__getitem__, range(len(self)))

    def take(self, rows: slice | NDArray[np.bool_]) -> Self:
        arrays: dict[str, Any] = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **{name: array[rows] for name, array in arrays.items()})

    def singly(self) -> Iterator[Self]:
        return (self.take(slice(index, index + 1)) for index in range(len(self)))

    def solved_by(self, solutions: Grids) -> NDArray[np.bool_]:
        """For each puzzle, whether its row of `solutions` obeys every rule."""
        height, width, side = *self.box, self.box.side
        everything = (1 << side) - 1
        # With the puzzle as the last axis, each step below runs along contiguous memory.
        values, givens = np.ascontiguousarray(solutions.T), self.givens.T
        bits = np.left_shift(1, values - 1, dtype=np.min_scalar_type(everything))
        valid = np.asarray(((values >= 1) & (values <= side)).all(axis=0))
        valid &= ((givens == 0) | (givens == values)).all(axis=0)
        if self.marks is not None:
            valid &= (self.marks.T & bits != 0).all(axis=0)
        grid = bits.reshape(width, height, height, width, len(self))  # band, row, stack, column
        for unit in ((2, 3), (0, 1), (1, 3)):
            valid &= (np.bitwise_or.reduce(grid, axis=unit) == everything).all(axis=(0, 1))
        return valid
