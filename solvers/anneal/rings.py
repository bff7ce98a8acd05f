"""Odd rings, which tighten the relaxation.

Of any 2k + 1 places, a layout has at most k diagonals that take two or more. Fractions can break this rule
along an odd cycle of diagonals of which each shares a place with the next, so such cycles are searched for.
"""

from typing import NamedTuple, Self

import numpy as np

from gridproof.kernels.kernel import Array, kernel

from .places import NONE, Places

#: A step's cost is what its two diagonals leave of their place, plus a toll that favours short rings.
_TOLL = 0.004
#: A cycle that costs less than 1 breaks the rule. Those that hardly do are not worth their weight.
_WORTHWHILE = 0.97
_LEAST_FRACTION = 0.03
_MOST_VISITS = 600


class Rings(NamedTuple):
    """Ring r has `places[place_of == r]`, and limits `diagonals[diagonal_of == r]`. Both are in order of r."""

    room: Array
    place_of: Array
    places: Array
    diagonal_of: Array
    diagonals: Array

    @classmethod
    def of(cls, board: Places, place_of: Array, places: Array) -> Self:
        rivals, numbers = board.rivals[places], len(board.open)
        pairs, shared = np.unique((place_of[:, None] * numbers + rivals)[rivals != NONE], return_counts=True)
        return cls(np.bincount(place_of) // 2, place_of, places, *np.divmod(pairs[shared >= 2], numbers))

    def renewed(self, board: Places, kept: Array, fractions: Array) -> Self:
        """Those that are kept, followed by new ones that these fractions break."""
        stays = kept[self.place_of]
        old = (np.cumsum(kept) - 1)[self.place_of[stays]]
        new, places = _broken(board, fractions)
        return self.of(board, np.append(old, new + kept.sum()), np.append(self.places[stays], places))


def _broken(board: Places, fractions: Array) -> tuple[Array, Array]:
    numbers = len(fractions)
    search = _Search(
        np.full(2 * numbers, np.inf, np.float32),
        np.zeros(2 * numbers, np.int32),
        np.zeros(2 * numbers, np.int32),
        np.zeros(_MOST_VISITS + 12, np.int32),
    )
    found = np.zeros(numbers + 2 * _MOST_VISITS, np.int64)
    length = _find_cycles(board.taken_by, board.rivals, fractions, search, np.zeros(numbers, bool), found)
    # A cycle may pass a place twice. Dropping both passes leaves the number of places odd.
    pairs, passes = np.unique(found[:length], return_counts=True)
    return np.divmod(pairs[passes % 2 == 1], numbers)


class _Search(NamedTuple):
    """A state is twice a diagonal, plus 1 if it was reached in an odd number of steps."""

    cost: Array
    previous: Array
    through: Array
    queue: Array


@kernel
def _find_cycles(taken_by: Array, rivals: Array, fractions: Array, search: _Search, used: Array, found: Array) -> int:
    """Write `cycle * number of places + place` for the places of each cycle, and return how many were written."""
    length = cycles = 0
    for start in range(len(fractions)):
        if used[start] or not 0.1 < fractions[start] < 0.9 or length > len(found) - 2 * _MOST_VISITS:
            continue
        meeting = _cheapest_meeting(taken_by, rivals, fractions, search, start)
        if meeting != NONE:
            for parity in range(2):
                state = 2 * meeting + parity
                while state != 2 * start:
                    found[length], used[state >> 1] = cycles * len(rivals) + search.through[state], True
                    length, state = length + 1, search.previous[state]
            cycles += 1
    return length


@kernel
def _cheapest_meeting(taken_by: Array, rivals: Array, fractions: Array, search: _Search, start: int) -> int:
    """The diagonal at which an odd and an even path from the start close the cheapest cycle, if that is worthwhile."""
    cost, previous, through, queue = search
    queue[0], cost[2 * start] = 2 * start, 0
    head, tail, meeting, cheapest = 0, 1, NONE, _WORTHWHILE
    while head < tail < _MOST_VISITS:
        state = queue[head]
        head += 1
        if 2 * cost[state] >= cheapest:
            continue
        for place in taken_by[state >> 1]:
            for rival in rivals[place]:
                if rival in (NONE, state >> 1) or fractions[rival] < _LEAST_FRACTION:
                    continue
                reached = 2 * rival + 1 - (state & 1)
                total = cost[state] + _TOLL + max(0.0, 1 - fractions[state >> 1] - fractions[rival])
                if total < min(cost[reached] - _TOLL / 2, cheapest):
                    cost[reached], previous[reached], through[reached], queue[tail] = total, state, place, reached
                    tail += 1
                    if total + cost[reached ^ 1] < cheapest:
                        meeting, cheapest = rival, total + cost[reached ^ 1]
    for state in queue[:tail]:
        cost[state] = np.inf
    return meeting
