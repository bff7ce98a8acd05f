"""What to guess next: the value with most share in recent conflicts, for the number of its alternatives.

Those are the other values of its variable; or, if a house has only two places for a digit, the other place.
"""

from gridproof.kernels.kernel import LANES, Array, bit_count, inline, lowest_bit
from gridproof.kernels.vectors import Vector, greatest, highest_lane, in_lanes, load, store, zero_lanes

from .network import HOUSE
from .state import State
from .trail import is_single

#: After each so many conflicts, all activity is halved.
_HALF_LIFE = 64
#: Two places count as more than two values, since sums gain less from a digit's place than from a cell's digit.
_TWO_PLACES = 2.35


@inline
def bump(state: State, variable: int, values: int) -> None:
    activity, amount = state.activity[variable], state.variables[variable].bump
    for part in range(len(activity) // LANES):
        store(activity, part, load(activity, part) + in_lanes(amount, values >> LANES * part))


@inline
def decay(state: State) -> None:
    """Call it after each conflict. No activity falls to 0."""
    counters = state.counters[0]
    counters.since_decay = (counters.since_decay + 1) % _HALF_LIFE
    for row in range(0 if counters.since_decay else state.activity.size // LANES):
        store(state.activity, row, load(state.activity, row) + 1 >> 1)


@inline
def _activity(state: State, variable: int, part: int) -> Vector:
    """That of the open values."""
    return in_lanes(load(state.activity[variable], part), state.masks[variable] >> LANES * part)


@inline
def best_guess(state: State, variables: Array, in_houses: bool) -> tuple[int, int]:
    """An open variable and the bit of a value, or -1 if these variables are settled."""
    best, best_score = -1, 0.0
    for variable in variables:
        if not is_single(state.masks[variable]):
            activity = _activity(state, variable, 0)
            for part in range(1, state.activity.shape[1] // LANES):
                activity = greatest(activity, _activity(state, variable, part))
            score = highest_lane(activity) / bit_count(state.masks[variable])
            best, best_score = variable if score > best_score else best, max(score, best_score)
    if best < 0:
        return best, 0
    if in_houses:
        house, digit, most = _best_of_two_places(state)
        if most > _TWO_PLACES * best_score:
            return _most_active_place(state, house, digit), 1 << digit
    return best, 1 << _most_active_value(state, best)


@inline
def _most_active_value(state: State, variable: int) -> int:
    values, activity = state.masks[variable], state.activity[variable]
    best = lowest_bit(values)
    while values:
        best = lowest_bit(values) if activity[lowest_bit(values)] > activity[best] else best
        values &= values - 1
    return int(best)


@inline
def _best_of_two_places(state: State) -> tuple[int, int, int]:
    """The house, the digit and its activity, which is 0 if there is none. Houses are the first constraints."""
    best = 0, 0, 0
    for number in range(len(state.constraints)):
        house = state.constraints[number]
        if house.kind != HOUSE:
            break
        for part in range(state.parts):
            once = twice = thrice = 0
            activity = in_lanes(0, 0)
            for at in range(house.start, house.end):
                digits = state.masks[state.scopes[at]]
                once, twice, thrice = once | digits, twice | once & digits, thrice | twice & digits
                activity = greatest(activity, _activity(state, state.scopes[at], part))
            activity = in_lanes(activity, (state.data[house.data] & twice & ~thrice) >> LANES * part)
            most = highest_lane(activity)
            if most > best[2]:
                best = number, LANES * part + lowest_bit(zero_lanes(activity ^ most)), most
    return best


@inline
def _most_active_place(state: State, number: int, digit: int) -> int:
    house, best, most = state.constraints[number], -1, -1
    for cell in state.scopes[house.start : house.end]:
        if state.masks[cell] >> digit & 1 and state.activity[cell, digit] > most:
            best, most = cell, state.activity[cell, digit]
    return best
