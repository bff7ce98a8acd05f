"""What each kind of constraint can rule out.

A filter takes the masks of its constraint's `size` variables, and that constraint's `data`. It narrows the masks in
place, and says whether they can still meet the constraint.
"""

from typing import Any

from gridproof.kernels.kernel import Array, inline, kernel, lowest_bit

from .network import DIAGRAM, SUM
from .state import State, is_single
from .sums import weighted_sum


@inline
def run_filter(state: State, constraint: Any, masks: Array, size: int) -> bool:
    return _filter(constraint.kind, masks, size, state.data[constraint.data :], state.scratch)


@kernel
def _filter(kind: int, masks: Array, size: int, data: Array, scratch: Array) -> bool:
    if kind == SUM:
        return weighted_sum(masks, size, data, scratch)
    if kind == DIAGRAM:
        return diagram(masks, size, data, scratch)
    return one_of_sets(masks, size - 1, data, scratch)


@inline
def one_of_sets(masks: Array, cells: int, sets: Array, kept: Array) -> bool:
    """The cells differ, and hold one of the sets. After their masks comes that of the choice of set."""
    seen = placed = 0
    for place in range(cells):
        seen |= masks[place]
        placed |= masks[place] if is_single(masks[place]) else 0
        kept[place] = 0
    untried, alive = masks[cells], 0
    while untried:
        choice, untried = lowest_bit(untried), untried & untried - 1
        digits = sets[choice]
        if digits & ~seen | placed & ~digits == 0 and _fits(masks, cells, digits, kept):
            alive |= 1 << choice
    for place in range(cells):
        masks[place] = kept[place]
    masks[cells] = alive
    return alive != 0


@inline
def _fits(masks: Array, cells: int, digits: int, kept: Array) -> bool:
    """Whether one round of singles finds no fault with these digits. If so, what it leaves is added to `kept`."""
    once = twice = singles = faults = 0
    for place in range(cells):
        mask = masks[place] & digits
        single = mask if is_single(mask) else 0
        faults |= singles & single | (mask == 0)
        singles |= single
        twice |= once & mask
        once |= mask
    if faults:
        return False
    for place in range(cells):
        mask = masks[place] & digits
        hidden = mask & ~twice
        kept[place] |= mask if is_single(mask) else hidden if hidden else mask & ~singles
    return True


@inline
def diagram(masks: Array, size: int, data: Array, reached: Array) -> bool:
    """The values spell a path from node 0 to the last node.

    `data` has the number of nodes, where each variable's edges start and the last one's end, and then the edges as
    (from, values, to).
    """
    nodes, forwards, both_ways = data[0], 1, 3
    for node in range(nodes):
        reached[node] = node == 0
    for place in range(size):
        for edge in range(data[place + 1], data[place + 2], 3):
            reached[data[edge + 2]] |= reached[data[edge]] & (data[edge + 1] & masks[place] != 0)
    if reached[nodes - 1] != forwards:
        return False
    reached[nodes - 1] = both_ways
    for place in range(size - 1, -1, -1):
        kept = 0
        for edge in range(data[place + 1], data[place + 2], 3):
            values = data[edge + 1] & masks[place]
            on_path = (values != 0) & reached[data[edge]] & reached[data[edge + 2]] >> 1
            reached[data[edge]] |= on_path << 1
            kept |= values & -on_path
        masks[place] = kept
    return True


@kernel
def widen_without_path(masks: Array, roots: Array, size: int, data: Array, marks: Array) -> None:
    """The masks leave a diagram no path. Add every value that leads from the start to no node that has a way on."""
    nodes, has_way_on, is_reached = data[0], 1, 2
    for node in range(nodes):
        marks[node] = node == nodes - 1
    for place in range(size - 1, -1, -1):
        for edge in range(data[place + 1], data[place + 2], 3):
            marks[data[edge]] |= marks[data[edge + 2]] & (data[edge + 1] & masks[place] != 0)
    marks[0] |= is_reached
    for place in range(size):
        masks[place] = roots[place]
        for edge in range(data[place + 1], data[place + 2], 3):
            if marks[data[edge]] & is_reached and marks[data[edge + 2]] & has_way_on:
                masks[place] &= ~data[edge + 1]
        for edge in range(data[place + 1], data[place + 2], 3):
            if data[edge + 1] & masks[place]:
                marks[data[edge + 2]] |= marks[data[edge]] & is_reached
