"""Locked candidates, and the one argument behind pairs, triples, quads and fish.

If k needs have only k places between them, no other need of their *view* can have those places. A view is `side`
needs whose places line up: the cells of a unit (naked), a unit's values (hidden), or a value's lines (fish).
"""

from functools import cache

import numpy as np

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit
from gridproof.puzzles.sudoku import Box
from gridproof.sudoku.rating.grid import BOX, ROW, Grid, new_grid, unit_of
from gridproof.sudoku.rating.note import NOTHING, draft_each, found, offer, tell
from gridproof.sudoku.rating.scale import DIRECT_LOCKED, DIRECT_SET, FISH, LOCKED, NAKED_SET


@cache
def all_views(box: Box) -> Array:
    """[view, thing]: a need. The naked views of each unit come first, then the hidden ones, then the fish."""
    side = box.side
    hidden = np.arange(side**2, 4 * side**2).reshape(-1, side)
    return np.ascontiguousarray(np.vstack([new_grid(box).units, hidden, hidden[2 * side :].T, hidden[side:-side].T]))


@kernel
def locked(grid: Grid, note: Array, family: int, in_lines: int, rating: int) -> None:
    """A value that one unit has only where it crosses another cannot be elsewhere in that other.

    The direct form counts only if it leaves a hidden single, and places that. Facts: the needs involved.
    """
    side = grid.units.shape[1]
    cells = side * side
    for need in range(cells * (ROW if in_lines else BOX), cells * (4 if in_lines else ROW)):
        places = grid.left[need]
        for kind in range(BOX, 4 if places else BOX):
            other = grid.homes[grid.members[need, lowest_bit(places)], kind]
            unit, crossed = unit_of(side, need), unit_of(side, other)
            if places & ~grid.shared[unit, crossed]:
                continue
            victims, third = grid.left[other] & ~grid.shared[crossed, unit], NOTHING
            if family == LOCKED:
                draft_each(note, grid.members[other], victims)
                offer(note, LOCKED, rating, 0, NOTHING)
            while family == DIRECT_LOCKED and victims and not found(note):
                third = grid.homes[grid.members[other, lowest_bit(victims)], need // cells]
                rest, victims = grid.left[third] & ~grid.shared[unit_of(side, third), crossed], victims & victims - 1
                if bit_count(rest) == 1:
                    offer(note, DIRECT_LOCKED + in_lines, rating, 0, grid.members[third, lowest_bit(rest)])
            if found(note):
                for fact in (need, other, third):
                    tell(note, fact)
                return


@kernel
def confined(grid: Grid, views: Array, note: Array, family: int, size: int, rating: int) -> None:
    """Facts: the view, and its things and their places as masks."""
    side = grid.units.shape[1]
    first = 0 if family == NAKED_SET else 6 * side if family == FISH else 3 * side
    for number in range(first, min(first + 3 * side, len(views))):
        view, technique = views[number], family + size - 2
        eligible = narrow(grid.left, view, size)
        things = next_crowd(grid.left, view, eligible, size, size, 0, 0)
        while things:
            places = union(grid.left, view, things)
            for thing in range(side):
                has = 0 if things >> thing & 1 else grid.left[view[thing]]
                if family != DIRECT_SET:
                    draft_each(note, grid.members[view[thing]], has & places)
                elif has & places and bit_count(has & ~places) == 1:
                    offer(note, technique, rating, 0, grid.members[view[thing], lowest_bit(has & ~places)])
            offer(note, technique, rating, 0, NOTHING)
            if found(note):
                for fact in (number, things, places):
                    tell(note, fact)
                return
            things = next_crowd(grid.left, view, eligible, size, size, 0, things)


@inline
def narrow(left: Array, view: Array, room: int) -> int:
    """The things of a view that are open and have at most `room` places."""
    things = 0
    for thing in range(len(view)):
        things |= (0 < bit_count(left[view[thing]]) <= room) << thing
    return things


@inline
def union(left: Array, view: Array, things: int) -> int:
    places = 0
    while things:
        places, things = places | left[view[lowest_bit(things)]], things & things - 1
    return places


@kernel
def next_crowd(left: Array, view: Array, eligible: int, size: int, room: int, taken: int, things: int) -> int:
    """The set after `things` (0 to begin) of `size` things whose places, with those `taken`, are at most `room`.

    It is a depth-first search whose whole state is the set: each thing added is lower than those before.
    """
    tried = things & -things
    things ^= tried
    while True:
        last = things & -things
        untried = eligible & last - 1 & (-2 * tried if tried else -1)
        if untried:
            tried = untried & -untried
            if bit_count(taken | union(left, view, things | tried)) <= room:
                things, tried = things | tried, 0
                if bit_count(things) == size:
                    return things
        elif things:
            things, tried = things ^ last, last
        else:
            return 0
