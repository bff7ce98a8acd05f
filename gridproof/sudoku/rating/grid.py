"""A position as an exact cover, which is how every technique sees it.

A *candidate* is `cell * side + value`, with values from 0. A *need* is met by exactly one of its `side` candidates:
first each cell needs a value, then each unit (boxes, rows, columns) needs each value. So a candidate is in four
needs, one of each *kind*. Naked and hidden, and cell and region, are then one idea each.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel, lowest_bit
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sudoku import Box

CELL, BOX, ROW, COLUMN = range(4)


class Grid(NamedTuple):
    """Only `left` changes. It begins with the cells' needs, which are the pencil marks."""

    #: [need]: a bit for each member that is still possible, and 0 once the need is met.
    left: Array
    #: [need, place]: a candidate.
    members: Array
    #: [candidate, kind]: its need of that kind, and its bit there.
    homes: Array
    seats: Array
    #: [unit, place]: a cell.
    units: Array
    #: [unit, other]: a bit for each place of the unit that is in the other too.
    shared: Array


def new_grid(box: Box) -> Grid:
    return Grid(np.zeros(4 * box.side**2, np.int64), *_tables(box))


@cache
def _tables(box: Box) -> tuple[Array, Array, Array, Array, Array]:
    side, values = box.side, np.arange(box.side)
    rows = np.arange(side**2).reshape(side, side)
    boxes = rows.reshape(box.columns, box.rows, box.rows, box.columns).swapaxes(1, 2).reshape(side, side)
    units = np.vstack([boxes, rows, rows.T])
    in_cells = np.arange(side**3).reshape(-1, side)
    in_units = (units[:, None, :] * side + values[:, None]).reshape(-1, side)
    members = np.vstack([in_cells, in_units])
    homes, places = np.divmod(members.ravel().argsort(kind="stable").reshape(-1, 4), side)
    holds = np.zeros((len(units), side**2), np.int64)
    np.put_along_axis(holds, units, 1, axis=1)
    shared = (holds[:, units] << values).sum(axis=2).T
    return members, homes, 1 << places, units, np.ascontiguousarray(shared)


def pencil_marks(batch: Batch) -> Array:
    """Bit v - 1 of `[puzzle, cell]` is set if the cell is blank, and its marks and the givens it sees permit v."""
    height, width, side = *batch.box, batch.box.side
    # With the puzzle as the last axis, each step runs along contiguous memory.
    bits = np.array([0, *(1 << value for value in range(side))], np.min_scalar_type(1 << side))
    given = bits[np.ascontiguousarray(batch.givens.T)].reshape(width, height, height, width, len(batch))
    row, column, box = (np.bitwise_or.reduce(given, axis=unit, keepdims=True) for unit in ((2, 3), (0, 1), (1, 3)))
    free = ((row | column | box) ^ bits.sum(dtype=bits.dtype)) * (given == 0)
    marks = np.ascontiguousarray(free.reshape(side**2, len(batch)).T, np.int64)
    return marks if batch.marks is None else marks & batch.marks.astype(np.int64)


@kernel
def load(grid: Grid, marks: Array) -> int:
    """Set up a position, and count its open cells."""
    grid.left[:] = 0
    open_cells = 0
    for cell in range(len(marks)):
        values = marks[cell]
        open_cells += values != 0
        while values:
            candidate, values = grid.members[cell, lowest_bit(values)], values & values - 1
            for kind in range(4):
                grid.left[grid.homes[candidate, kind]] |= grid.seats[candidate, kind]
    return open_cells


@inline
def strike(grid: Grid, candidate: int) -> None:
    for kind in range(4):
        grid.left[grid.homes[candidate, kind]] &= ~grid.seats[candidate, kind]


@inline
def place(grid: Grid, candidate: int) -> None:
    for kind in range(4):
        need = grid.homes[candidate, kind]
        while grid.left[need]:
            strike(grid, grid.members[need, lowest_bit(grid.left[need])])


@inline
def need_of(side: int, unit: int, value: int) -> int:
    return (side + unit) * side + value


@inline
def unit_of(side: int, need: int) -> int:
    return need // side - side


@inline
def clash(homes: Array, one: int, other: int) -> bool:
    """Whether two candidates rule each other out."""
    meet = False
    for kind in range(4):
        meet |= homes[one, kind] == homes[other, kind]
    return meet and one != other
