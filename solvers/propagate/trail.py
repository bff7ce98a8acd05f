"""The trail, on which each change to a variable is noted with its reason, so that it can be explained and undone."""

from gridproof.kernels.kernel import LANES, inline
from gridproof.kernels.vectors import in_lanes, load, store, without

from .state import State

#: Why values were ruled out: for no reason; because a variable that is seen took a digit; because a group has one
#: place left for a digit, or only places that see the variable; by a clause; by a constraint's filter.
GUESS, PEER, ONLY_PLACE, POINTING, CLAUSE, FILTER = range(6)


@inline
def is_single(mask: int) -> bool:
    return mask & mask - 1 == 0


@inline
def narrow(state: State, variable: int, kept: int, reason: int, source: int, digit: int) -> bool:
    """Keep only these values. If none would be left, the change is not made, but stays just past the trail's end."""
    counters, mask = state.counters[0], state.masks[variable]
    change = state.trail[counters.changes]
    change.variable, change.removed, change.kept = variable, mask & ~kept, kept
    change.reason, change.source, change.digit = reason, source, digit
    if mask & kept == 0:
        return False
    state.masks[variable] = mask & kept
    counters.changes += mask & ~kept != 0
    return True


@inline
def strike_from_holders(state: State, variable: int, digits: int) -> None:
    for part in range(state.parts):
        row, bits = (variable >> 5) * state.parts + part, in_lanes(1 << (variable & 31), digits >> LANES * part)
        store(state.holders, row, without(load(state.holders, row), bits))


@inline
def undo_last(state: State) -> None:
    counters = state.counters[0]
    counters.changes -= 1
    variable, removed = state.trail[counters.changes].variable, state.trail[counters.changes].removed
    state.masks[variable] |= removed
    digits = removed | ~state.variables[variable].digits  # a cage's choice of set may again lack any digit
    for part in range(state.parts):
        row, bits = (variable >> 5) * state.parts + part, in_lanes(1 << (variable & 31), digits >> LANES * part)
        store(state.holders, row, load(state.holders, row) | bits)


@inline
def back_to(state: State, level: int) -> None:
    counters = state.counters[0]
    if level < counters.level:
        while counters.changes > state.level_at[level + 1]:
            undo_last(state)
        counters.level, counters.propagated = level, counters.changes
