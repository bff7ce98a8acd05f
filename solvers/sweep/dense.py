"""Counting the best layouts with a full table, for boards on which the diagrams would prune little.

A state has a bit for each point of the frontier, and says which are open. Its entry is the most diagonals that the
cells so far can hold on the open points, and the number of ways. Row 0 of the table holds those sizes, and the other
rows the counts' digits. The rows of the board run right and left in turn, so that the table is updated in place.
"""

from collections.abc import Callable, Iterable, Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import LANES, Array, inline, kernel, warm_up
from gridproof.kernels.vectors import load, store, zero_lanes
from gridproof.puzzles.diagonals import BACKSLASH, SLASH

from .atomics import ParallelFor, prefetch

#: A tile needs four bits for its lanes, and three for a cell.
MIN_WIDTH = 5
_DIGIT_BITS = 30
_DIGIT = (1 << _DIGIT_BITS) - 1
#: A tile fits the second cache. It always has the lowest bits, so that it is read in runs of several cache lines.
_TILE_BITS, _RUN_BITS, _LANE_BITS = 15, 6, 4
_AHEAD = 32
#: A gain so low that the entry is simply replaced.
_DISCARD = -(1 << 20)


class _Step(NamedTuple):
    """Merge the entry of each state whose bits under `mask` are `source` into the one where they are `target`.

    First each size has its gain. Then the larger wins, and if they are equal the counts are added, or subtracted.
    """

    mask: int
    source: int
    target: int
    source_gain: int = 0
    target_gain: int = 0
    sign: int = 1


def expected_memory(allowed: Array) -> int:
    """On an empty board, the largest count for one half has about a bit for every five cells of the whole."""
    digits = ceil(allowed.size / 5 / _DIGIT_BITS)
    table_and_line = 6 << allowed.shape[1]
    return int(table_and_line * 4 * (1 + digits))


def count_best(upper: Array, lower: Array, parallel: ParallelFor, report: Callable[[str], None]) -> tuple[int, int]:
    """The maximum and the number of best layouts. Both halves of the board are listed from their outer rows."""
    half = _Half(upper.shape[1], parallel, report)
    half.add_rows(upper)
    # A best layout's upper half is a best one for just the points that it uses, so drop any that leave one unused.
    exact = half.line().copy()
    _run(exact, [_Step(bit, 0, bit, sign=-1) for bit in _bits(exact.shape[1] - 1)], parallel, report)
    if np.array_equal(upper, lower[: len(upper)]):
        lower = lower[len(upper) :]
    else:
        del half
        half = _Half(upper.shape[1], parallel, report)
    half.add_rows(lower)
    others = half.line()[:, ::-1]
    most = int((exact[0] + others[0]).max())

    def products(start: int, stop: int) -> int:
        digits = np.zeros(len(exact) + len(others), np.int64)
        _multiply(start, stop, exact, others, most, digits)
        return sum(digit << _DIGIT_BITS * place for place, digit in enumerate(digits.tolist()))

    return most, sum(parallel.run(products, exact.shape[1]))


class _Half:
    """Between rows, the table's one spare bit means nothing: it is the lowest and the highest in turn."""

    def __init__(self, columns: int, parallel: ParallelFor, report: Callable[[str], None]) -> None:
        self.parallel, self.report, self.rows = parallel, report, 0
        self.table = np.zeros((2, 4 << columns), np.int32)
        self.table[1] = 1

    def add_rows(self, rows: Array) -> None:
        _run(self.table, [step for row in rows for step in self._steps(row)], self.parallel, self.report)

    def line(self) -> Array:
        """The entries for the last line, with a bit for each point from the left, set if it is open."""
        if self.rows % 2:
            return self.table[:, self.table.shape[1] // 2 - 1 :: -1]
        return self.table[:, ::2]

    def _steps(self, row: Array) -> Iterator[_Step]:
        """Each upper point hands its bit on to a lower one, for which set and clear swap their meanings."""
        bits, cells, forwards, backwards, flip = _bits(self.table.shape[1] - 1), row.tolist(), BACKSLASH, SLASH, 0
        if self.rows % 2:
            bits, cells, forwards, backwards, flip = bits[::-1], cells[::-1], SLASH, BACKSLASH, -1
        self.rows += 1
        for cell, lower, upper, next_upper in zip([*cells, 0], bits, bits[1:], [*bits[2:], 0]):
            if cell & backwards:
                mask = lower | upper | next_upper
                all_open = (upper | next_upper) ^ (flip & mask)
                yield _Step(mask, all_open ^ lower ^ next_upper, all_open, source_gain=1)
            is_open = upper & ~flip
            yield _Step(upper, is_open, is_open ^ upper, target_gain=1 if cell & forwards else _DISCARD)


def _run(table: Array, steps: list[_Step], parallel: ParallelFor, report: Callable[[str], None]) -> None:
    """Take the steps in batches that touch few bits, so that each tile is fetched once for a whole batch."""
    states = table.shape[1]
    tile_bits, done = min(_TILE_BITS, states.bit_length() - 1), 0
    for touched, batch in _batches(steps, tile_bits):
        report(f"counting step {done:,} of {len(steps):,}, {states:,} states")
        others = _bits(states - 1 & ~touched)
        inside = tile_bits - touched.bit_count()
        tile = others[:_LANE_BITS] + sorted(others[_LANE_BITS:inside] + _bits(touched))
        offsets, bases = _sums(tile), _sums(others[inside:])
        by_vector = np.array(
            [[*(_gathered(each, tile[_LANE_BITS:]) for each in step[:3]), *step[3:]] for step in batch]
        )
        while True:
            bases = np.concatenate(parallel.run(_run_tiles, len(bases), table, bases, offsets, by_vector, grain=2))
            if not len(bases):
                break
            table.resize((len(table) + 1, states), refcheck=False)  # in place, since it may fill most of the memory
        done += len(batch)


def _batches(steps: Iterable[_Step], tile_bits: int) -> Iterator[tuple[int, list[_Step]]]:
    touched, batch = 0, list[_Step]()
    for step in steps:
        wider = touched | step.mask
        if wider.bit_count() > tile_bits - _LANE_BITS or (wider >> _RUN_BITS).bit_count() > _TILE_BITS - _RUN_BITS:
            yield touched, batch
            touched, batch = 0, []
        touched |= step.mask
        batch.append(step)
    if batch:
        yield touched, batch


def _bits(mask: int) -> list[int]:
    return [1 << place for place in range(mask.bit_length()) if mask >> place & 1]


def _sums(bits: list[int]) -> Array:
    """Of every subset, in binary order."""
    sums = np.zeros(1, np.int64)
    for bit in bits:
        sums = np.concatenate([sums, sums + bit])
    return sums


def _gathered(mask: int, bits: list[int]) -> int:
    return sum(1 << place for place, bit in enumerate(bits) if mask & bit)


def _run_tiles(start: int, stop: int, table: Array, bases: Array, offsets: Array, steps: Array) -> Array:
    """The tiles that are left, as they were, once a count needs another digit."""
    room = np.empty(len(table) * len(offsets) + LANES, np.int32)
    aligned = room[-room.ctypes.data // 4 % LANES :]
    return bases[start + _tiles(table, bases[start:stop], offsets, steps, aligned) : stop]


@kernel
def _tiles(table: Array, bases: Array, offsets: Array, steps: Array, tile: Array) -> int:
    for done in range(len(bases)):
        _copy(table, bases[done], offsets, tile, True)
        for step in steps:
            if _overflows(tile, len(offsets) // LANES, len(table), step):
                return done
        _copy(table, bases[done], offsets, tile, False)
    return len(bases)


@inline
def _copy(table: Array, base: int, offsets: Array, tile: Array, inwards: bool) -> None:
    """A tile has, for each vector of states, a vector from each row of the table."""
    rows, vectors = len(table), len(offsets) // LANES
    for row in range(rows):
        entries = table[row]
        if offsets[LANES - 1] == LANES - 1:
            for vector in range(vectors):
                prefetch(entries, base + offsets[(vector + _AHEAD & vectors - 1) * LANES])
                in_table, in_tile = (base + offsets[vector * LANES]) // LANES, vector * rows + row
                if inwards:
                    store(tile, in_tile, load(entries, in_table))
                else:
                    store(entries, in_table, load(tile, in_tile))
            continue
        # The lanes lie far apart, and would drive each other from the first cache. So each takes a few vectors at once.
        for first in range(0, vectors, _AHEAD):
            for lane in range(LANES):
                start = base + offsets[lane]
                for vector in range(first, min(first + _AHEAD, vectors)):
                    entry = np.uint64(start + offsets[np.uint64(vector * LANES)])
                    item = np.uint64((vector * rows + row) * LANES + lane)
                    if inwards:
                        tile[item] = entries[entry]
                    else:
                        entries[entry] = tile[item]


@inline
def _overflows(tile: Array, vectors: int, rows: int, step: Array) -> bool:
    """Take one step."""
    mask, source_bits, target_bits, source_gain, target_gain, sign = step
    others, lost = 0, load(tile, 0) & 0
    while others < vectors:
        source, target = (others | source_bits) * rows, (others | target_bits) * rows
        theirs, own = load(tile, source) + source_gain, load(tile, target) + target_gain
        keeps_own, keeps_theirs = (own - theirs >> 31) - 1, (theirs - own >> 31) - 1  # all ones, or none
        store(tile, target, own & keeps_own | theirs & keeps_theirs)
        carry = lost & 0
        for digit in range(1, rows):
            total = (
                (load(tile, target + digit) & keeps_own) + (load(tile, source + digit) & keeps_theirs) * sign + carry
            )
            store(tile, target + digit, total & _DIGIT)
            carry = (total + (1 << _DIGIT_BITS) >> _DIGIT_BITS) - 1  # the shift is unsigned, and a borrow is -1
        lost |= carry
        others = (others | mask) + 1 & ~mask
    return bool(zero_lanes(lost) != (1 << LANES) - 1)


@kernel
def _multiply(start: int, stop: int, first: Array, second: Array, size: int, digits: Array) -> None:
    """Add up the products of the counts whose sizes make this one. Carrying can wait for 2^32 products."""
    for state in range(start, stop):
        if first[0, state] + second[0, state] == size:
            for i in range(1, len(first)):
                for j in range(1, len(second)):
                    product = np.int64(first[i, state]) * second[j, state]
                    digits[i + j - 2] += product & _DIGIT
                    digits[i + j - 1] += product >> _DIGIT_BITS


@warm_up
def _warm_up() -> None:
    cells = np.full((1, MIN_WIDTH), BACKSLASH | SLASH)
    count_best(cells, cells, ParallelFor(1), lambda text: None)
