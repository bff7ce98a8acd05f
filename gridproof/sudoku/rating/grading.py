"""The four difficulty names. Generating needs these alone, so nothing here loads the stronger techniques."""

import numpy as np

from gridproof.kernels.kernel import Array, bit_count, kernel, lowest_bit, warm_up
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sudoku import Box
from gridproof.sudoku.rating.grid import Grid, load, new_grid, pencil_marks, place, strike
from gridproof.sudoku.rating.note import STRUCK, clear, found, new_note
from gridproof.sudoku.rating.scale import EASY, EXPERT, FISH, HARD, HIDDEN_SET, LOCKED, MEDIUM, NAKED_SET
from gridproof.sudoku.rating.sets import all_views, confined, locked

#: After the singles, in the order in which they are tried: family, size, difficulty.
_ORDER = np.array(
    [(LOCKED, 0, MEDIUM), (LOCKED, 1, MEDIUM), (NAKED_SET, 2, MEDIUM), (HIDDEN_SET, 2, MEDIUM), (FISH, 2, HARD)]
    + [(family, size, HARD) for size in (3, 4) for family in (NAKED_SET, HIDDEN_SET, FISH)]
)


def grade(batch: Batch, ceiling: int = HARD) -> Array:
    """Each solvable puzzle's difficulty; `EXPERT` if the techniques up to the ceiling do not finish it."""
    box, grades, order = batch.box, np.empty(len(batch), np.int64), _ORDER[_ORDER[:, 2] <= ceiling]
    _grade_each(pencil_marks(batch), new_grid(box), all_views(box), new_note(box.side), order, grades)
    return grades


@warm_up
def _warm_up() -> None:
    grade(Batch(Box(2, 2), np.zeros((0, 16), np.uint8)))


@kernel
def _grade_each(marks: Array, grid: Grid, views: Array, note: Array, order: Array, grades: Array) -> None:
    for puzzle in range(len(marks)):
        open_cells, hardest = load(grid, marks[puzzle]), EASY
        while open_cells and hardest != EXPERT:
            before = open_cells
            for need in range(len(grid.left)):
                if bit_count(grid.left[need]) == 1:
                    place(grid, grid.members[need, lowest_bit(grid.left[need])])
                    open_cells -= 1
            if open_cells < before:
                continue
            clear(note)
            needed = EXPERT
            for position in range(len(order)):
                family, size, difficulty = order[position, 0], order[position, 1], order[position, 2]
                if family == LOCKED:
                    locked(grid, note, family, size, difficulty)
                else:
                    confined(grid, views, note, family, size, difficulty)
                if found(note):
                    for index in range(note[STRUCK, 0]):
                        strike(grid, note[STRUCK, index + 1])
                    needed = difficulty
                    break
            hardest = max(hardest, needed)
        grades[puzzle] = hardest
