"""Drawing the consequences of the changes on the trail, the cheapest first."""

from typing import Any

from gridproof.kernels.kernel import bit_count, inline, lowest_bit

from .clauses import visit_watches
from .filters import run_filter
from .network import CAGE, HOUSE
from .state import FILTER, ONLY_PLACE, PEER, POINTING, QUEUES, State, is_single, narrow

_NONE = -1
#: Hardly anything outside a house sees more of its cells than this.
_MOST_POINTING = 3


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
            counters.steps += constraint.cost
            consistent = constraint.kind == HOUSE or _apply_filter(state, number)
            if consistent and constraint.kind <= CAGE:
                consistent = _place_needed_digits(state, number, unseen)


@inline
def _spread(state: State, change: Any) -> bool:
    variable, removed, mask = change.variable, change.removed, state.masks[change.variable]
    is_stated = variable < state.always
    if is_single(mask) and is_stated:
        digit = lowest_bit(mask)
        for word in range(state.sees.shape[1]):
            if not _rule_out(state, word, state.sees[variable, word], PEER, variable, digit):
                return False
    untold = removed
    while untold:
        state.holders[lowest_bit(untold), variable >> 6] &= ~(is_stated << (variable & 63))
        if not visit_watches(state, variable, lowest_bit(untold)):
            return False
        untold &= untold - 1
    digits = removed if is_stated else -1  # a choice of set bears on every digit
    for at in range(state.woken_at[variable], state.woken_at[variable + 1]):
        wake(state, state.woken[at], digits)
    return True


@inline
def _rule_out(state: State, word: int, seers: int, reason: int, source: int, digit: int) -> bool:
    """Tell some variables, which are the bits of one word, that a variable that they see has the digit."""
    affected = seers & state.holders[digit, word]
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
    choices = state.masks[state.scopes[constraint.end - 1]] if is_cage else 1
    while choices:
        unseen &= state.data[constraint.data + lowest_bit(choices)]
        choices &= choices - 1
    while unseen:
        digit, places, last = lowest_bit(unseen), 0, 0
        unseen &= unseen - 1
        for word in range(state.sees.shape[1]):
            cells = state.groups[number, word] & state.holders[digit, word]
            places, last = places + bit_count(cells), 64 * word + lowest_bit(cells) if cells else last
        if places <= 1:
            place, kept = (last, 1 << digit) if places else (state.always, 0)
            if not narrow(state, place, kept, ONLY_PLACE, number, digit):
                return False
        elif (is_cage or places <= _MOST_POINTING) and not _point(state, number, digit, last):
            return False
    return True


@inline
def _point(state: State, number: int, digit: int, a_place: int) -> bool:
    words = state.sees.shape[1]
    for word in range(words):
        seers = state.sees[a_place, word] & state.holders[digit, word] & ~state.groups[number, word]
        for part in range(words if seers else 0):
            places = state.groups[number, part] & state.holders[digit, part]
            while places:
                seers &= state.sees[64 * part + lowest_bit(places), word]
                places &= places - 1
        if not _rule_out(state, word, seers, POINTING, number, digit):
            return False
    return True
