"""What each kind of constraint can rule out.

A filter takes the masks of its constraint's `size` variables, and that constraint's `data`. It narrows the masks in
place, and says whether they can still meet the constraint.
"""

from typing import Any

from gridproof.kernels.kernel import LANES, Array, highest_bit, inline, kernel
from gridproof.kernels.vectors import Vector, in_lanes, load_narrowed, union_of_lanes, without, zero_lanes

from .areas import area
from .network import AREA, DIAGRAM, SUM
from .state import State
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
    if kind == AREA:
        return area(masks, size, data, scratch)
    return one_of_sets(masks, size - 1, data, scratch)


@inline
def one_of_sets(masks: Array, cells: int, sets: Array, kept: Array) -> bool:
    """The cells differ, and hold one of the sets. After their masks comes that of the choice of set."""
    alive = 0
    for first in range(0, highest_bit(masks[cells]) + 1, LANES):
        alive |= _try_sets(masks, cells, load_narrowed(sets, first), masks[cells] >> first, kept, first > 0) << first
    for place in range(cells):
        masks[place] = kept[place]
    masks[cells] = alive
    return alive != 0


@inline
def _try_sets(masks: Array, cells: int, sets: Vector, lanes: int, kept: Array, is_later: bool) -> int:
    """Those of the lanes in which one round of singles finds no fault. What it leaves there goes into `kept`."""
    once = twice = singles = clashes = sets & 0
    for place in range(cells):
        digits = sets & masks[place]
        single = _if_single(digits)
        lanes &= ~zero_lanes(digits)
        clashes |= singles & single
        singles |= single
        twice |= once & digits
        once |= digits
    lanes &= zero_lanes(clashes | without(sets, once))
    for place in range(cells):
        digits = in_lanes(sets, lanes) & masks[place]
        hidden, free = without(digits, twice), without(digits, singles) | _if_single(digits)
        kept[place] = union_of_lanes(hidden | in_lanes(free, zero_lanes(hidden))) | (kept[place] if is_later else 0)
    return int(lanes)


@inline
def _if_single(digits: Vector) -> Vector:
    return in_lanes(digits, zero_lanes(digits & digits - 1))


@inline
def diagram(masks: Array, size: int, data: Array, scratch: Array) -> bool:
    """The values spell a path from node 0 to the last node. Only the nodes that can be reached cost any time.

    `data` has the first node of each layer, and the last node; then where each node's edges start, and the last one's
    end; and then the edges as (to, values).
    """
    last, starts, is_reached, is_on_path = data[size], data[size + 1 :], 1, 2
    marks, queue = scratch[: last + 1], scratch[last + 1 :]
    marks[:] = 0
    queue[0], head, tail = 0, 0, 1
    for place in range(size):
        for at in range(head, tail):
            for edge in range(starts[queue[at]], starts[queue[at] + 1], 2):
                node, is_open = data[edge], data[edge + 1] & masks[place] != 0
                queue[tail] = node
                tail += is_open & (marks[node] == 0)
                marks[node] |= is_open * is_reached
            head += 1
    if not marks[last]:
        return False
    marks[last] = is_on_path
    for place in range(size - 1, -1, -1):
        kept = 0
        while head and queue[head - 1] >= data[place]:
            head -= 1
            node, values = queue[head], 0
            for edge in range(starts[node], starts[node + 1], 2):
                values |= data[edge + 1] if marks[data[edge]] == is_on_path else 0
            marks[node], kept = is_on_path if values & masks[place] else is_reached, kept | values
        masks[place] &= kept
    return True


@kernel
def widen_without_path(masks: Array, roots: Array, size: int, data: Array, marks: Array) -> None:
    """The masks leave a diagram no path. Add every value that leads from the start to no node that has a way on."""
    last, starts, has_way_on, is_reached = data[size], data[size + 1 :], 1, 2
    marks[last] = has_way_on
    for place in range(size - 1, -1, -1):
        for node in range(data[place], data[place + 1]):
            values = 0
            for edge in range(starts[node], starts[node + 1], 2):
                values |= data[edge + 1] if marks[data[edge]] else 0
            marks[node] = has_way_on if values & masks[place] else 0
    marks[0] |= is_reached
    for place in range(size):
        masks[place] = roots[place]
        for node in range(data[place], data[place + 1]):
            for edge in range(starts[node], starts[node + 1] if marks[node] & is_reached else 0, 2):
                masks[place] &= ~data[edge + 1] if marks[data[edge]] & has_way_on else -1
        for node in range(data[place], data[place + 1]):
            for edge in range(starts[node], starts[node + 1] if marks[node] & is_reached else 0, 2):
                marks[data[edge]] |= is_reached if data[edge + 1] & masks[place] else 0
