"""Sums that follow from the stated ones, such as a killer's innies and outies.

An equation is a row of weights, one for each cell, and then its total. Any sum of equations is true as well, so the
only art is in finding those that say much about few cells.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from gridproof.kernels.kernel import Array, kernel
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.primitives import DistinctSum, Primitive, Sum

#: An implied sum is kept if it has so few cells, or a total so many standard deviations from the likeliest.
_SHORT, _EXTREME = 8, 1.7


def implied_sums(puzzle: Sudoku, houses: Sequence[tuple[int, ...]], stated: Sequence[Primitive]) -> Iterator[Sum]:
    side = puzzle.side
    sums = [Sum(each.cells, (1,) * len(each.cells), each.total) for each in stated if isinstance(each, DistinctSum)]
    sums += [each for each in stated if isinstance(each, Sum) and not each.when]
    sums = [each for each in sums if set(each.weights) <= {1, -1} and abs(each.total) <= side**3]
    if not sums:
        return
    known = np.zeros((len(sums), side**2 + 1), np.int16)
    for row, each in zip(known, sums):
        row[[*each.cells, -1]] = *each.weights, each.total
    whole, areas = _areas(side, tuple(houses))
    found = np.concatenate([areas, known])
    _shorten(found, known, len(areas))
    _shorten(found[len(areas) :], whole, len(found))
    found = np.concatenate([found, _remainders(whole, known)])
    weights, totals = found[:, :-1].astype(float), found[:, -1]
    sizes = np.count_nonzero(weights, axis=1)
    surprise = abs(totals - weights.sum(axis=1) * (side + 1) / 2)
    deviation = np.sqrt((weights**2).sum(axis=1) * (side**2 - 1) / 12)
    worthwhile = (sizes <= _SHORT) | (surprise > _EXTREME * deviation)
    seen = {row.tobytes() for row in known} | {bytes(known[0].nbytes)}
    for row in found[worthwhile]:
        if row.tobytes() not in seen:
            seen |= {row.tobytes(), (-row).tobytes()}
            (cells,) = row[:-1].nonzero()
            yield Sum(tuple(cells.tolist()), tuple(row[cells].tolist()), int(row[-1]))


def _remainders(houses: Array, known: Array) -> Array:
    """Each house, less the plain sums that lie wholly inside it."""
    remainders = houses.copy()
    for row in known[known[:, :-1].min(axis=1) >= 0]:
        remainders[(remainders[:, :-1] >= row[:-1]).all(axis=1)] -= row
    return remainders


@lru_cache(maxsize=16)
def _areas(side: int, houses: tuple[tuple[int, ...], ...]) -> tuple[Array, Array]:
    """The equations of the houses; and of those with runs of rows, runs of columns, and a few of the others joined."""
    whole = np.zeros((len(houses), side**2 + 1), np.int16)
    for row, cells in zip(whole, houses):
        row[[*cells, -1]] = *[1] * side, side * (side + 1) // 2
    rows, columns, others = whole[:side], whole[side : 2 * side], whole[2 * side :]
    spans = list(combinations(range(side + 1), 2))
    runs = [lines[start:end].sum(axis=0) for lines in (rows, columns) for start, end in spans]
    joined = [sum(some) for size in (1, 2, 3) for some in combinations(others[:side], size)]
    return whole, np.array([*runs, *joined, *others[side:]], np.int16)


@kernel
def _shorten(equations: Array, by: Array, itself: int) -> None:
    """Add or subtract each of `by` wherever that leaves less weight. Row `itself + i` is `by[i]`, and is spared it."""
    cells = by.shape[1] - 1
    for row in range(len(equations)):
        equation, shortened = equations[row], True
        while shortened:
            shortened = False
            for index in range(len(by)):
                other, if_added, if_subtracted = by[index], 0, 0
                for cell in range(cells):
                    if_added += abs(equation[cell] + other[cell]) - abs(equation[cell])
                    if_subtracted += abs(equation[cell] - other[cell]) - abs(equation[cell])
                if min(if_added, if_subtracted) < 0 and row != itself + index:
                    sign, shortened = 1 if if_added < if_subtracted else -1, True
                    for cell in range(cells + 1):
                        equation[cell] += sign * other[cell]
