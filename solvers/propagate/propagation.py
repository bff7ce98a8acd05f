"""Drawing the consequences of the changes on the trail, the cheapest first.

Most of the time would go into mispredicted branches, so the common paths have few: they treat all digits at once, one
in each lane of a vector.
"""

from typing import Any

import numpy as np

from gridproof.kernels.kernel import LANES, Array, inline, lowest_bit
from gridproof.kernels.vectors import in_lanes, load, store, without, zero_lanes

from .clauses import loss_of, settling_on, visit_watches
from .filters import run_filter
from .network import CAGE, HOUSE
from .state import WORDS_IN_A_BLOCK, State
from .trail import FILTER, ONLY_PLACE, PEER, POINTING, is_single, narrow, strike_from_holders

_NONE = -1
_ALL_LANES = (1 << LANES) - 1


@inline
def propagate(state: State) -> bool:
    """If this fails, the change that could not be made lies just past the trail's end.

    The waiting constraints of one word are a batch, in which each has its turn before any has another.
    """
    counters, consistent, word, batch = state.counters[0], True, 0, 0
    while consistent:
        if counters.propagated < counters.changes:
            consistent = _spread(state, state.trail[counters.propagated])
            counters.propagated += 1
            counters.steps += 1
            continue
        if batch == 0:
            word = _first_waiting(state)
            if word == _NONE:
                return True
            batch = state.waiting[word]
        bit = batch & -batch
        batch ^= bit
        state.waiting[word] ^= bit
        consistent = _look_at(state, 64 * word + lowest_bit(bit))
    for block in range(len(state.waiting) // WORDS_IN_A_BLOCK):
        store(state.waiting, block, 0)
    return False


@inline
def _spread(state: State, change: Any) -> bool:
    variable, mask = change.variable, state.masks[change.variable]
    own = state.variables[variable]
    strike_from_holders(state, variable, change.removed & own.digits)
    for at in range(own.first_wake, own.end_of_wakes):
        block = state.wake_blocks[at]
        store(state.waiting, block, load(state.waiting, block) | load(state.wakes, at))
    if is_single(mask):
        digit = lowest_bit(mask)
        if mask & own.digits:
            for word in state.seen_words:
                if not _rule_out(state, word, state.sees[variable, word], PEER, variable, digit):
                    return False
        if not visit_watches(state, variable, settling_on(digit)):
            return False
    untold = change.removed & own.watched
    while untold:
        if not visit_watches(state, variable, loss_of(lowest_bit(untold))):
            return False
        untold &= untold - 1
    return True


@inline
def _rule_out(state: State, word: int, seers: int, reason: int, source: int, digit: int) -> bool:
    """Tell some variables, which are the bits of one word, that a variable that they see has the digit."""
    affected = np.int64(seers & state.holders[word, digit])
    while affected:
        seer = 32 * word + lowest_bit(affected)
        if not narrow(state, seer, state.keeps[seer, digit], reason, source, digit):
            return False
        affected &= affected - 1
    return True


@inline
def wake(state: State, number: int) -> None:
    state.waiting[number >> 6] |= 1 << (number & 63)


@inline
def _first_waiting(state: State) -> int:
    for block in range(len(state.waiting) // WORDS_IN_A_BLOCK):
        words = zero_lanes(load(state.waiting, block)) ^ _ALL_LANES
        if words:
            return int(WORDS_IN_A_BLOCK * block + lowest_bit(words) // 2)
    return _NONE


@inline
def _look_at(state: State, number: int) -> bool:
    constraint = state.constraints[number]
    state.counters[0].steps += constraint.cost
    end, data = constraint.end, state.data[constraint.data :]
    if constraint.kind == HOUSE:
        needed, may_point = data[0], data[1] != 0
    else:
        if state.masks[constraint.guard] & constraint.when == 0:
            return True
        consistent = _apply_filter(state, number)
        if not consistent or constraint.kind != CAGE:
            return consistent
        end, choice = end - 1, state.scopes[end - 1]
        needed, may_point = _in_every_set(data, state.masks[choice]), True
        strike_from_holders(state, choice, needed)
    return _place_digits(state, number, state.scopes[constraint.start : end], needed, may_point)


@inline
def _in_every_set(sets: Array, choices: int) -> int:
    digits = -1
    while choices:
        digits &= sets[lowest_bit(choices)]
        choices &= choices - 1
    return digits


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
def _place_digits(state: State, number: int, cells: Array, needed: int, may_point: bool) -> bool:
    """A digit that a house or a cage must hold goes in its only place, or else leaves all that see its every place."""
    once = twice = placed = 0
    for cell in cells:
        mask = state.masks[cell]
        twice |= once & mask
        once |= mask
        placed |= mask if is_single(mask) else 0
    needed &= ~placed
    if needed & ~twice == 0:
        return needed == 0 or not may_point or _point(state, number, cells, needed)
    if needed & ~once:
        return narrow(state, state.always, 0, ONLY_PLACE, number, lowest_bit(needed & ~once))
    for cell in cells:
        only = state.masks[cell] & needed & ~twice
        narrow(state, cell, only & -only or -1, ONLY_PLACE, number, lowest_bit(only))
    return True


@inline
def _point(state: State, number: int, cells: Array, needed: int) -> bool:
    for part in range(state.parts):
        lowest = LANES * part
        for word in state.seen_words:
            seers = load(state.holders, word * state.parts + part)
            for cell in cells:
                seers = without(seers, in_lanes(~state.sees[cell, word], state.masks[cell] >> lowest))
            digits = needed >> lowest & (zero_lanes(seers) ^ _ALL_LANES)
            store(state.lanes, 0, seers)
            while digits:
                lane = lowest_bit(digits)
                if not _rule_out(state, word, state.lanes[lane], POINTING, number, lowest + lane):
                    return False
                digits &= digits - 1
    return True
