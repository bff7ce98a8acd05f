"""Drawing the consequences of the changes on the trail, the cheapest first."""

from typing import Any

from gridproof.kernels.kernel import bit_count, inline, lowest_bit

from .clauses import visit_watches
from .filters import run_filter
from .network import CAGE, HOUSE
from .state import FILTER, ONLY_PLACE, PEER, POINTING, QUEUES, State, is_single, narrow

_NONE = -1


@inline
def propagate(state: State) -> bool:
    """If this fails, the change that could not be made lies just past the trail's end."""
    counters, consistent = state.counters[0], True
    while True:
        while consistent and counters.propagated < counters.changes:
            consistent = _spread(state, state.trail[counters.propagated])
            counters.propagated += 1
            counters.steps += 1
        number = _next_waiting(state)
        if number == _NONE:
            return consistent
        constraint = state.constraints[number]
        unseen, constraint.unseen = constraint.unseen, 0
        if consistent:
            counters.steps += 1
            consistent = constraint.kind == HOUSE or _apply_filter(state, number)
            if consistent and constraint.kind <= CAGE:
                consistent = _place_needed_digits(state, number, unseen)


@inline
def _spread(state: State, change: Any) -> bool:
    variable, removed, mask = change.variable, change.removed, state.masks[change.variable]
    if is_single(mask) and variable < state.always:
        digit = lowest_bit(mask)
        for word in range(state.sees.shape[1]):
            if not _rule_out(state, word, state.sees[variable, word], PEER, variable, digit):
                return False
    untold = removed
    while untold:
        if not visit_watches(state, variable, lowest_bit(untold)):
            return False
        untold &= untold - 1
    digits = removed if variable < state.always else -1  # a choice of set bears on every digit
    for at in range(state.woken_at[variable], state.woken_at[variable + 1]):
        wake(state, state.woken[at], digits)
    return True


@inline
def _rule_out(state: State, word: int, seers: int, reason: int, source: int, digit: int) -> bool:
    """Tell some variables, which are the bits of one word, that a variable that they see has the digit."""
    affected = 0
    while seers:
        seer = 64 * word + lowest_bit(seers)
        affected |= seers & -seers if state.masks[seer] & ~state.keeps[seer, digit] else 0
        seers &= seers - 1
    while affected:
        seer = 64 * word + lowest_bit(affected)
        if not narrow(state, seer, state.keeps[seer, digit], reason, source, digit):
            return False
        affected &= affected - 1
    return True


@inline
def wake(state: State, number: int, digits: int) -> None:
    """A constraint waits just while it has `unseen` digits. This runs so often that it does without branches."""
    constraint = state.constraints[number]
    queue, may_bind = state.queues[constraint.queue], state.masks[constraint.guard] & constraint.when != 0
    state.waiting[constraint.queue, queue.tail & state.waiting.shape[1] - 1] = number
    queue.tail += may_bind & (constraint.unseen == 0)
    constraint.unseen |= digits if may_bind else 0


@inline
def _next_waiting(state: State) -> int:
    for priority in range(QUEUES):
        queue = state.queues[priority]
        if queue.head != queue.tail:
            number = state.waiting[priority, queue.head & state.waiting.shape[1] - 1]
            queue.head += 1
            return int(number)
    return _NONE


@inline
def _apply_filter(state: State, number: int) -> bool:
    """A filter works on a copy. If it fails, its guard is false; and only under a true guard does the copy count."""
    constraint, masks = state.constraints[number], state.local[0]
    scope = state.scopes[constraint.start : constraint.end]
    for place in range(len(scope)):
        masks[place] = state.masks[scope[place]]
    if not run_filter(state, constraint, masks, len(scope)):
        return narrow(state, constraint.guard, ~constraint.when, FILTER, number, 0)
    if state.masks[constraint.guard] & ~constraint.when == 0:
        for place in range(len(scope)):
            if not narrow(state, scope[place], masks[place] | ~state.masks[scope[place]], FILTER, number, 0):
                return False
    return True


@inline
def _place_needed_digits(state: State, number: int, unseen: int) -> bool:
    """A digit that a house or a cage must hold goes in its only place, or else leaves all that see its every place."""
    constraint = state.constraints[number]
    is_cage = constraint.kind == CAGE
    cells = state.scopes[constraint.start : constraint.end - is_cage]
    choices = state.masks[state.scopes[constraint.end - 1]] if is_cage else 1
    while choices:
        unseen &= state.data[constraint.data + lowest_bit(choices)]
        choices &= choices - 1
    once = twice = thrice = often = 0
    for cell in cells:
        mask = state.masks[cell]
        unseen &= ~mask if is_single(mask) else -1
        once, twice, thrice, often = once | mask, twice | once & mask, thrice | twice & mask, often | thrice & mask
    if not is_cage:
        unseen &= ~often  # hardly anything sees four places of a house
    while unseen:
        digit, places = lowest_bit(unseen), 0
        unseen &= unseen - 1
        for place in range(len(cells)):
            places |= (state.masks[cells[place]] >> digit & 1) << place
        if places == 0:
            return narrow(state, state.always, 0, ONLY_PLACE, number, digit)
        if bit_count(places) == 1:
            narrow(state, cells[lowest_bit(places)], 1 << digit, ONLY_PLACE, number, digit)
            continue
        for word in range(state.sees.shape[1]):
            seers, others = -1, places
            while others:
                seers &= state.sees[cells[lowest_bit(others)], word]
                others &= others - 1
            if not _rule_out(state, word, seers, POINTING, number, digit):
                return False
    return True
