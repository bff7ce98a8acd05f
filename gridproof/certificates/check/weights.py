"""Checking a bound by weights, in integers. Nothing here is shared with the solver that finds them.

A place is a point or a cell, and no two diagonals take the same one. A ring is any list of n places, so at most
n // 2 diagonals take two of its entries or more. Give each place and each ring a weight. A diagonal weighs as much
as its three places and the rings of which it takes two entries. If each weighs at least `unit`, then

    unit * (diagonals in a layout) <= the places' weights + each ring's weight * (n // 2).

Every stored number is below 2^32 and there are at most 2^24 of them, so no sum can overflow 64 bits.
"""

from collections.abc import Callable

import numpy as np

from gridproof.certificates.check.board import drawable
from gridproof.certificates.check.claim import demand
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import cell_name

FILE, MAX_NUMBERS = "weights", 1 << 24


def upper_bound(puzzle: Diagonals, stored: Callable[[str], bytes]) -> int:
    """The bound that the stored weights prove."""
    placed, backslash, slash = drawable(puzzle)
    points = np.arange((puzzle.rows + 1) * (puzzle.columns + 1)).reshape(puzzle.rows + 1, -1)
    cells = points.size + np.arange(slash.size).reshape(slash.shape)
    unit, weights, ring_weights, lengths, entries = _parse(stored(FILE), puzzle, points.size + cells.size)
    ring_of = np.repeat(np.arange(len(lengths)), lengths)

    for name, possible, places in (
        ("backslash", backslash, (points[:-1, :-1], points[1:, 1:], cells)),
        ("slash", slash, (points[:-1, 1:], points[1:, :-1], cells)),
    ):
        weight = weights[places[0]] + weights[places[1]] + weights[places[2]]
        rings, diagonals = _taking_two(places, ring_of, entries, len(weights))
        np.add.at(weight.reshape(-1), diagonals, ring_weights[rings])
        for row, column in np.argwhere(possible & (weight < unit))[:1]:
            demand(False, f"its weights do not fit the board: a {name} at {cell_name(row, column)} is too light")
    return placed + int(weights.sum() + (ring_weights * (lengths // 2)).sum()) // unit


def _taking_two(
    places: tuple[np.ndarray, ...], ring_of: np.ndarray, entries: np.ndarray, all_places: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each ring and cell such that the cell's diagonal, which takes these places, takes two entries or more."""
    cells, meetings = places[0].size, []
    for place in places:
        taker = np.full(all_places, -1)
        taker[place.ravel()] = np.arange(cells)
        meetings.append((ring_of * cells + taker[entries])[taker[entries] >= 0])
    pairs, times = np.unique(np.concatenate(meetings), return_counts=True)
    return pairs[times >= 2] // cells, pairs[times >= 2] % cells


def _parse(data: bytes, puzzle: Diagonals, places: int) -> tuple[int, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Rows, columns, the unit and the number of rings; the places' weights; the rings' weights, lengths and entries."""
    demand(len(data) % 4 == 0 and 4 <= len(data) // 4 <= MAX_NUMBERS, "its weights are cut short or too many")
    numbers = np.frombuffer(data, "<u4").astype(np.int64)
    rows, columns, unit, rings = numbers[:4].tolist()
    demand((rows, columns) == (puzzle.rows, puzzle.columns), f"its weights are for a {rows}x{columns} board")
    demand(unit > 0, "the unit of its weights is 0")
    weights, ring_weights, lengths, entries = np.split(numbers[4:], [places, places + rings, places + 2 * rings])
    demand(len(numbers) == 4 + places + 2 * rings + lengths.sum(), "it has the wrong number of weights")
    demand((entries < places).all(), "a ring has a place that is off the board")
    return unit, weights, ring_weights, lengths, entries
