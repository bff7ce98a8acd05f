"""One form for all disguises of a puzzle: relabelled, transposed, or with its bands, stacks and lines permuted.

Of all the disguises, it is the one whose rows are greatest in turn. A row compares first by which cells are
given, and then by its values, which are numbered in order of appearance. Users store these forms, so this is frozen.
"""

from functools import cache
from itertools import permutations, product

import numpy as np

from gridproof.errors import require
from gridproof.kernels.kernel import Array, inline, kernel, warm_up
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.sudoku import Box, Sudoku

#: A 12x12 grid has 82,944 orders of its columns, and a 16x16 nearly eight million.
MAX_SIDE = 9


def canonical(puzzle: Sudoku) -> Sudoku:
    """The same puzzle for all that are equivalent to this one. It takes classic puzzles up to 9x9."""
    require(isinstance(puzzle, Sudoku), "canonical takes a Sudoku; for text use read_sudoku")
    require(not (reason := refusal(puzzle)), reason)
    return Sudoku(canonical_forms(np.frombuffer(puzzle.cells, np.uint8)[None], puzzle.box).tobytes(), puzzle.box)


def refusal(puzzle: Sudoku) -> str:
    """Why a puzzle has no canonical form, or nothing."""
    if puzzle.extra_rules:
        return f"a variant has no canonical form, since rearranging breaks {', '.join(sorted(puzzle.extra_rules))}"
    if puzzle.marks:
        return "a puzzle in pencil marks has no canonical form"
    return f"canonical forms are limited to {MAX_SIDE}x{MAX_SIDE} grids" if puzzle.side > MAX_SIDE else ""


def canonical_forms(givens: Grids, box: Box) -> Grids:
    side = box.side
    keys, grids = np.full((len(givens), side), -1), givens.reshape(-1, side, side)
    ways = np.stack([grids, grids.swapaxes(1, 2)] if box.rows == box.columns else [grids], axis=1)
    patterns = (ways > 0) @ (1 << np.arange(side))
    _greatest_of_each(ways, patterns, *_column_orders(box), box.rows, np.zeros((2, side + 1), np.int64), keys)
    values = keys[:, :, None] >> 4 * np.arange(side)[::-1] & 15
    return np.asarray(values, np.uint8).reshape(givens.shape)


@cache
def _column_orders(box: Box) -> tuple[Array, Array, Array]:
    """The orders that keep the stacks together; what each makes of each pattern of givens; and the best of those."""
    side, within = box.side, list(permutations(range(box.columns)))
    orders = np.array(
        [
            [box.columns * stack + column for stack, columns in zip(stacks, inner) for column in columns]
            for stacks in permutations(range(box.rows))
            for inner in product(within, repeat=box.rows)
        ],
        np.uint8,
    )
    is_given = np.arange(1 << side)[:, None] >> np.arange(side) & 1
    reordered = (is_given[:, orders] @ (1 << np.arange(side)[::-1])).astype(np.int16, order="C")
    return orders, reordered, reordered.max(axis=1)


@warm_up
def _warm_up() -> None:
    canonical(Sudoku.empty((2, 2)))


@kernel
def _greatest_of_each(
    grids: Array, patterns: Array, orders: Array, reordered: Array, best_of: Array, band: int, room: Array, keys: Array
) -> None:
    rows, labels = room[0], room[1]
    puzzles, ways, side = patterns.shape
    for puzzle in range(puzzles):
        top = 0
        for way, first in np.ndindex(ways, side):
            top = max(top, best_of[patterns[puzzle, way, first]])
        for way, first in np.ndindex(ways, side):
            pattern = patterns[puzzle, way, first]
            for order in range(len(orders) if best_of[pattern] == top else 0):
                if reordered[pattern, order] == top:
                    rows[0] = first
                    _improve(grids[puzzle, way], orders[order], band, rows, labels, keys[puzzle])


@inline
def _improve(grid: Array, order: Array, band: int, rows: Array, labels: Array, best: Array) -> None:
    """Try each order of the rows after `rows[0]`, as long as it keeps up with the best."""
    depth, last = 0, len(grid) - 1
    while True:
        if _may_follow(rows, depth, band):
            key, labels[depth + 1] = _key(grid[rows[depth]], order, labels[depth])
            if key > best[depth]:
                best[depth] = key
                for later in range(depth + 1, len(grid)):
                    best[later] = -1
            if key == best[depth] and depth < last:
                depth += 1
                rows[depth] = 0
                continue
        while depth and rows[depth] == last:
            depth -= 1
        if not depth:
            return
        rows[depth] += 1


@inline
def _may_follow(rows: Array, depth: int, band: int) -> bool:
    """A band is finished before the next is begun."""
    fits = depth % band == 0 or rows[depth] // band == rows[depth - 1] // band
    for earlier in range(depth):
        fits &= rows[earlier] != rows[depth]
    return fits


@inline
def _key(row: Array, order: Array, labels: int) -> tuple[int, int]:
    """`labels` has four bits for each value's new number; those of 0 count the numbers given out."""
    pattern = values = 0
    for column in order:
        shift = 4 * row[column]
        if shift and not labels >> shift & 15:
            labels += 1 + ((labels & 15) + 1 << shift)
        pattern, values = pattern << 1 | (shift > 0), values << 4 | (labels >> shift & 15 if shift else 0)
    return pattern << 36 | values, labels
