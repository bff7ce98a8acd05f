"""Counting a board's layouts again, by a transfer matrix that prunes nothing.

Each half of the board is filled cell by cell, from its edge to the middle line. Partial layouts are grouped by the
points of the frontier that they take, since nothing else about them matters to later cells. A layout is then a pair of
halves that share no point of the middle line. The arithmetic is exact: counts get another word before one can overflow.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from gridproof.certificates.check.board import counting_bound, drawable
from gridproof.certificates.check.claim import demand
from gridproof.certificates.check.running import proof_kernel
from gridproof.kernels.kernel import Array, inline, warm_up
from gridproof.puzzles.diagonals import Diagonals

#: The work of counting the best layouts of 26x26.
MAX_WORK = 26 * 26 * 2**26
_WORD_BITS = 62
#: The size of a group with no layouts. It stays far below zero whatever is drawn.
_NONE = -(2**29)
_STATES_AT_ONCE = 2**16


def fits(board: Diagonals) -> bool:
    """Whether it is small enough. Each size from a target up to the counting bound adds to the work."""
    work = board.rows * board.columns * 2 ** min(board.rows, board.columns)
    spare = 0 if board.target is None else max(counting_bound(board) - board.target, 0)
    return bool(work * (1 + 4 * spare) <= MAX_WORK)


def count(board: Diagonals, threads: int) -> tuple[int, int]:
    """The most diagonals that fit, and the number of layouts with that many, or with the board's target."""
    demand(fits(board), "its count is past the counter's limit, which is the work of the best layouts of 26x26")
    demand(not any(board.with_target(None).clashes()), "its placed diagonals touch")
    maximum, number = _count(board, 0, threads)
    if board.target is None or board.target == maximum:
        return maximum, number
    return (maximum, 0) if board.target > maximum else _count(board, maximum - board.target, threads)


def _count(board: Diagonals, short: int, threads: int) -> tuple[int, int]:
    """The maximum, and the number of layouts that are so many diagonals `short` of it."""
    placed, backslash, slash = drawable(board)
    cells = np.stack([backslash, slash], axis=-1)
    if board.columns > board.rows:
        cells = cells.swapaxes(0, 1)
    middle, points = len(cells) // 2, cells.shape[1] + 1
    top, bottom = cells[:middle], cells[middle:][::-1, :, ::-1]  # turning over swaps the two kinds of diagonal

    upper = _first_line(points, short + 1, threads).after(top)
    if np.array_equal(top, bottom[:middle]):
        lower = upper.after(bottom[middle:]).copy(np.s_[:])
    else:
        lower = _first_line(points, short + 1, threads).after(bottom)
    for point in range(points):  # from "takes just these points" to "takes no other points"
        lower.add(point, "0", "1")

    largest = upper.sizes + lower.sizes[::-1]  # reversing a table flips every bit of its states
    maximum, number = int(largest.max()), 0
    for upper_short in range(short + 1):
        lower_short = largest - (maximum - short + upper_short)
        paired = np.flatnonzero(lower_short >= 0)
        for states in np.array_split(paired, 1 + len(paired) // _STATES_AT_ONCE):
            above, below = upper.counts[states, upper_short], lower.counts[::-1][states, lower_short[states]]
            number += _integers(above) @ _integers(below)
    return placed + maximum, number


@dataclass
class _Table:
    """A group of layouts for each state, which has a bit for each point of the frontier.

    The largest of a group has `sizes[state]` diagonals. `counts[state, short]` is the number that have `short` fewer,
    in words of 62 bits, lowest first. The highest word is below 2^61, so the sum of two counts always fits.
    """

    sizes: Array
    counts: Array
    threads: int

    def after(self, rows: Array) -> "_Table":
        """The table for the line below these rows, from that for the line above. In both, a set bit is a taken point.

        At the cell in column c, bits 0 to c are the lower points 0 to c, and are set if free. The bits after them are
        the upper points from c on, and are set if taken.
        """
        table = self
        for row in rows:
            table = table.with_free_point()
            for c, (backslash, slash) in enumerate(row):
                # Bit c + 1 passes from the cell's upper left point to its lower right one, which any layout may leave
                # free. Those that had left the upper point free also stay, and take both points with a backslash.
                table.add(c + 1, "0", "1", source_gain=1 if backslash else _NONE)
                if slash:  # in a cell with no backslash, it takes the lower left point and the upper right one
                    table.add(c, "110", "011", gain=1)
            table.add(len(row) + 1, "0", "1")  # the last upper point no longer matters
            table = table.copy(np.s_[: len(table.sizes) // 2 - 1 : -1])  # the half where that bit is set, reversed
        return table

    def with_free_point(self) -> "_Table":
        table = _empty((2 * len(self.sizes), *self.counts.shape[1:]), self.threads)
        table.sizes[1::2], table.counts[1::2] = self.sizes, self.counts
        return table

    def copy(self, states: slice) -> "_Table":
        return _Table(self.sizes[states].copy(), self.counts[states].copy(), self.threads)

    def add(self, bit: int, source: str, target: str, gain: int = 0, source_gain: int = 0) -> None:
        """Copy the layouts of each state whose bits from `bit` on read `source` to the one where they read `target`.

        The copies `gain` so many diagonals, and the originals `source_gain`.
        """
        shape = len(self.sizes) >> (bit + len(source)), 2 ** len(source), 2**bit  # the higher bits, these, the lower
        sizes, counts = self.sizes.reshape(shape), self.counts.reshape(shape + self.counts.shape[1:])
        add = partial(_add, (int(source[::-1], 2), int(target[::-1], 2), gain, source_gain))
        if len(self.sizes) < _STATES_AT_ONCE:
            highest = add(sizes, counts)
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                highest = max(pool.map(add, np.array_split(sizes, self.threads), np.array_split(counts, self.threads)))
        if highest >= 2 ** (_WORD_BITS - 1):
            self.counts = np.pad(self.counts, [(0, 0), (0, 0), (0, 1)])


@proof_kernel
def _add(move: tuple[int, ...], sizes: Array, counts: Array) -> int:
    """The branches do the same. They let the compiler unroll the loops for the usual shapes."""
    depth, words = counts.shape[3:]
    if depth == 1 and words == 1:
        return _add_groups(move, sizes, counts, 1, 1)
    if depth == 1 and words == 2:
        return _add_groups(move, sizes, counts, 1, 2)
    return _add_groups(move, sizes, counts, depth, words)


@inline
def _add_groups(move: tuple[int, ...], sizes: Array, counts: Array, depth: int, words: int) -> int:
    """The work of `_Table.add`. It returns the largest of the highest words that it wrote."""
    source, target, gain, source_gain = move
    highest = 0
    for high in range(sizes.shape[0]):
        for low in range(sizes.shape[2]):
            own_size, source_size = sizes[high, target, low], sizes[high, source, low]
            own_short, copied_short = max(source_size + gain - own_size, 0), max(own_size - source_size - gain, 0)
            sizes[high, target, low] = own_size + own_short
            sizes[high, source, low] = max(source_size + source_gain, _NONE)
            for short in range(depth - 1, -1, -1):  # downwards, so that each old count is read before it is replaced
                total = 0
                for word in range(words):
                    own = counts[high, target, low, max(short - own_short, 0), word] * (short >= own_short)
                    copied = counts[high, source, low, max(short - copied_short, 0), word] * (short >= copied_short)
                    total = own + copied + (total >> _WORD_BITS)
                    counts[high, target, low, short, word] = total & ((1 << _WORD_BITS) - 1)
                highest = max(highest, total)
    return highest


def _empty(shape: tuple[int, ...], threads: int) -> _Table:
    return _Table(np.full(shape[0], _NONE, np.int32), np.zeros(shape, np.int64), threads)


def _first_line(points: int, depth: int, threads: int) -> _Table:
    """There is one layout, which takes no point."""
    table = _empty((2**points, depth, 1), threads)
    table.sizes[0], table.counts[0, 0, 0] = 0, 1
    return table


def _integers(words: Array) -> Array:
    """As Python's own, which have no limit."""
    return np.asarray(sum(words[:, word].astype(object) << _WORD_BITS * word for word in range(words.shape[1])))


@warm_up
def _warm_up() -> None:
    count(Diagonals.empty(2), 1)
