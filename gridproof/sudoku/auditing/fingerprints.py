"""A word for each grid that no disguise changes. It takes a hundredth of the time of a canonical form."""

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel, warm_up
from gridproof.puzzles.batch import Batch, Grids
from gridproof.puzzles.sudoku import Box

_ROUNDS = 3


def fingerprints(grids: Grids, box: Box) -> Array:
    """Equivalent grids have the same word, and others nearly never."""
    words, side = np.zeros(len(grids), np.int64), box.side
    _refine(np.array(grids), box.rows, np.empty(side**2, np.int64), np.empty((5, side + 1), np.int64), words)
    solved = Batch(box, grids).solved_by(grids)  # in those, every cell looks like every other
    words[solved] = cycle_words(grids[solved], side)
    return words


def cycle_words(grids: Grids, side: int) -> Array:
    """Of solved grids. The splits of a data set rest on these, so they must never change.

    Any two parallel lines define a permutation, from the values of one to those of the other, and no relabelling,
    shuffling or transposing alters the lengths of its cycles.
    """
    squares = grids.reshape(-1, side, side)
    words = np.zeros(len(grids), np.int64)
    for lines in (squares, squares.swapaxes(1, 2)):
        _add_cycles(np.ascontiguousarray(lines), np.empty(side + 1, np.int64), words)
    return words


@warm_up
def _warm_up() -> None:
    fingerprints(np.zeros((1, 16), np.uint8), Box(2, 2))


@kernel
def _refine(grids: Array, height: int, colours: Array, totals: Array, words: Array) -> None:
    """Again and again, colour each given by the colours in its lines, its band, its stack and its digit."""
    side = totals.shape[1] - 1
    rows, columns, bands, stacks, digits = totals[0], totals[1], totals[2], totals[3], totals[4]
    for index in range(len(grids)):
        for cell in range(len(colours)):
            colours[cell] = 1
        for _ in range(_ROUNDS):
            for kind, place in np.ndindex(totals.shape):
                totals[kind, place] = 0
            for row, column in np.ndindex(side, side):
                digit, colour = grids[index, row * side + column], colours[row * side + column]
                if digit:
                    rows[row] += colour
                    columns[column] += colour
                    digits[digit] += colour
            for line in range(side):
                bands[line // height] += _mixed(rows[line])
                stacks[line // (side // height)] += _mixed(columns[line])
            for line in range(side):
                rows[line] = _mixed(rows[line] + _mixed(bands[line // height]))
                columns[line] = _mixed(columns[line] + _mixed(stacks[line // (side // height)]))
            for row, column in np.ndindex(side, side):
                cell = row * side + column
                if grids[index, cell]:
                    around = _mixed(rows[row] + columns[column]) + digits[grids[index, cell]]
                    colours[cell] = _mixed(_mixed(around) + colours[cell])
        for cell in range(len(colours)):
            words[index] += colours[cell]


@kernel
def _add_cycles(grids: Array, successor: Array, words: Array) -> None:
    """Sums forget the order: of the cycles of a pair of lines, of a line's partners, and of the lines."""
    side = grids.shape[1]
    for index in range(len(grids)):
        for line in range(side):
            partners = 0
            for other in range(side):
                for place in range(side):
                    successor[grids[index, line, place]] = grids[index, other, place]
                cycles = 0
                for first in range(1, side + 1):
                    value, length = first, 0
                    while successor[value]:
                        following, successor[value] = successor[value], 0
                        value, length = following, length + 1
                    cycles += _mixed(length)
                partners += _mixed(cycles)
            words[index] += _mixed(partners)


@inline
def _mixed(word: int) -> int:
    word *= 0x5851F42D4C957F2D
    return (word ^ word >> 29) * 0x2545F4914F6CDD1D
