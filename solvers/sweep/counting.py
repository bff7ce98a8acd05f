"""Counting layouts exactly, one cell at a time from the bottom row up.

A state is a set of partial layouts that leave the same points free and hold equally many diagonals. The
diagrams say exactly how many more a state can gain, so only states on the way to the target are kept.

A state's word: a bit for each point that is free (on the upper line left of the current cell, on the lower
line from it on), then a bit for "a slash has taken the upper point here", then the number of diagonals.
"""

from collections.abc import Callable, Sequence

import numpy as np

from gridproof.kernels.kernel import Array, kernel
from gridproof.puzzles.diagonals import BACKSLASH, SLASH

from .atomics import ParallelFor
from .diagram import Diagram, unpack_one
from .forest import NODE, Forest
from .step import sweep_row
from .table import Table

_TAKEN, _DIAGONAL = 1 << 46, 1 << 47
#: Counts are in base 2^56, which leaves room to add many of them before carrying.
_LIMB_BITS = 56


def count_layouts(
    chain: Sequence[Diagram], allowed: Array, target: int, forest: Forest, report: Callable[[str], None]
) -> int:
    rows, columns = allowed.shape
    states, counts = np.array([(2 << columns) - 1]), np.ones((1, 1), np.int64)
    table = Table(forest.parallel)
    for row in reversed(range(rows)):
        report(f"counting row {rows - row} of {rows}, {len(states):,} states")
        above = chain[row]
        entries = [np.stack([free.whole, taken.whole]) for free, taken in sweep_row(above, allowed[row], forest)]
        for point, entry in enumerate(reversed(entries[:-1])):
            successors, parents = _successors(states, point, allowed[row, point])
            levels = [*above.levels[: point + 1], entry, *(table.keys for table in forest.nodes[point + 1 :])]
            reach = above.base + _most_to_come(successors, levels, point + 1, forest.parallel)
            missing = target - successors // _DIAGONAL
            successors[(missing < 0) | (missing > reach)] = -1
            states, counts = _merge(successors, parents, counts, table)
        last = 1 << columns
        states = np.where(states & _TAKEN, states & ~last & ~_TAKEN, states | last)
    limbs = counts[states // _DIAGONAL == target].astype(object).sum(axis=0)
    return sum(int(limb) << _LIMB_BITS * place for place, limb in enumerate(limbs))


def _successors(states: Array, point: int, allowed: int) -> tuple[Array, Array]:
    """The states after filling one more cell, and the state that each came from."""
    here, right = 1 << point, 2 << point
    empty = np.where(states & _TAKEN, states & ~here & ~_TAKEN, states | here)
    backslash = np.flatnonzero((states & (_TAKEN | right)) == right if allowed & BACKSLASH else [])
    slash = np.flatnonzero(states & here if allowed & SLASH else [])
    successors = empty, (empty[backslash] & ~here & ~right) + _DIAGONAL, empty[slash] + _TAKEN + _DIAGONAL
    return np.concatenate(successors), np.concatenate([np.arange(len(states)), backslash, slash])


def _most_to_come(states: Array, levels: list[Array], point: int, parallel: ParallelFor) -> Array:
    """Follow the upper diagram over the points already passed, then the row's own over the rest."""
    edges = np.zeros_like(states)
    for upper in range(point):
        parallel.run(_descend, len(states), states, upper, levels[upper], edges)
    edges = (edges & ~NODE) + levels[point][states // _TAKEN & 1, edges & NODE]
    for lower in range(point, len(levels) - 1):
        parallel.run(_descend, len(states), states, lower, levels[lower + 1], edges)
    return np.asarray(edges >> 32)


@kernel
def _descend(start: int, stop: int, states: Array, point: int, nodes: Array, edges: Array) -> None:
    for i in range(start, stop):
        closed, open_, gain = unpack_one(nodes[edges[i] & NODE])
        edges[i] = (edges[i] & ~NODE) + (open_ + (gain << 32) if states[i] >> point & 1 else closed)


def _merge(successors: Array, parents: Array, counts: Array, table: Table) -> tuple[Array, Array]:
    table.clear()
    numbers = table.number(successors)
    merged = np.zeros((len(table), counts.shape[1]), np.int64)
    _accumulate(numbers, parents, counts, merged)
    if len(merged) and merged[:, -1].max() >> _LIMB_BITS:
        merged = np.column_stack([merged[:, :-1], *np.divmod(merged[:, -1], 1 << _LIMB_BITS)[::-1]])
    return table.keys[: len(table)].copy(), merged


@kernel
def _accumulate(numbers: Array, parents: Array, counts: Array, merged: Array) -> None:
    """Add each parent's count to its successor's. The top limb is left to overflow its base."""
    top = counts.shape[1] - 1
    for number, parent in zip(numbers, parents):
        if number >= 0:
            carry = 0
            for limb in range(top):
                total = merged[number, limb] + counts[parent, limb] + carry
                merged[number, limb], carry = total & (1 << _LIMB_BITS) - 1, total >> _LIMB_BITS
            merged[number, top] += counts[parent, top] + carry
