"""From a conflict to a clause that rules out its cause.

The *nogood* has, for each variable, some values that it has lost: those cannot all be lost together. Each loss since
the last guess is replaced by its reason, until such losses are left in only one variable.
"""

from typing import Any

from gridproof.kernels.kernel import bit_count, inline

from .clauses import extend, new_clause, watch_literal
from .explaining import explain, explain_quickly
from .forgetting import life_of, prolong
from .guessing import bump, decay
from .state import State
from .trail import CLAUSE, GUESS, PEER, back_to, narrow, undo_last


@inline
def learn(state: State) -> bool:
    """Go back to where the new clause has something to say, and say it. False if the conflict needs no open guess."""
    counters = state.counters[0]
    last = _resolve(state)
    if last >= 0:
        _assert_clause(state, last)
    for variable in state.noted[: counters.noted]:
        bump(state, variable, state.involved[variable])
        state.nogood[variable], state.involved[variable], state.is_noted[variable] = 0, 0, False
    counters.noted = 0
    decay(state)
    return last >= 0


@inline
def _note(state: State, variable: int, values: int) -> int:
    """Add to the nogood. The result is 1 if that gives the variable its first loss among those in `marks`."""
    counters, before = state.counters[0], state.nogood[variable]
    values &= state.roots[variable]
    left = state.roots[variable] & ~values
    state.involved[variable] |= left if 3 * bit_count(left) < bit_count(values) else values  # if nearly all are lost
    state.noted[counters.noted] = variable
    counters.noted += values != 0 and not state.is_noted[variable]
    state.is_noted[variable] |= values != 0
    state.nogood[variable] = before | values
    return int((before & state.marks[variable] == 0) & (values & state.marks[variable] != 0))


@inline
def _resolve(state: State) -> int:
    """The one variable that is left with recent losses, or -1. Meanwhile `marks` has each variable's recent losses."""
    counters, nogood, recent = state.counters[0], state.nogood, state.marks
    change = state.trail[counters.changes]
    _note(state, change.variable, change.kept)
    values, unresolved = change.removed, 0
    while True:
        if change.reason == CLAUSE:
            prolong(state, change.source, life_of(state.clauses[change.source].glue, True))
        for at in range(explain(state, change, values)):
            unresolved += _note(state, state.because[at].variable, state.because[at].mask)
        while unresolved == 0:  # at first, and again if the conflict turns out to be older than the last guess
            if counters.level == counters.floor:
                return -1
            unresolved = _mark_recent(state)
            if unresolved == 0:
                recent[:] = 0
                back_to(state, counters.level - 1)
        values = 0
        while values == 0:
            undo_last(state)
            change = state.trail[counters.changes]
            values = nogood[change.variable] & change.removed
            recent[change.variable] &= ~change.removed
        if unresolved == 1:
            recent[:] = 0
            return int(change.variable)
        nogood[change.variable] &= change.kept
        unresolved -= nogood[change.variable] & recent[change.variable] == 0


@inline
def _mark_recent(state: State) -> int:
    """The number of variables whose losses in the nogood are not all older than the last guess."""
    counters, count = state.counters[0], 0
    for at in range(state.level_at[counters.level], counters.changes):
        state.marks[state.trail[at].variable] |= state.trail[at].removed
    for variable in state.noted[: counters.noted]:
        count += state.nogood[variable] & state.marks[variable] != 0
    return count


@inline
def _rests_on_unimplied(state: State, change: Any) -> bool:
    """Meanwhile `marks` has the losses that do not follow from the nogood."""
    if change.reason == PEER:  # most are, and need no list
        return bool(state.marks[change.source] & ~(1 << change.digit))
    if change.reason == GUESS:
        return True
    unimplied = 0
    for at in range(explain_quickly(state, change)):
        unimplied |= state.marks[state.because[at].variable] & state.because[at].mask
    return unimplied != 0


@inline
def _shorten(state: State, last: int) -> tuple[int, int, int]:
    """Drop the losses that follow from earlier ones in the nogood, in one pass along the trail.

    The result is the glue, and the level and place on the trail of the latest loss outside the last variable.
    """
    nogood, unimplied = state.nogood, state.marks
    glue, latest_level, latest = 1, 0, -1
    for level in range(1, state.counters[0].level):
        for at in range(state.level_at[level], state.level_at[level + 1]):
            change = state.trail[at]
            doubtful = change.removed if _rests_on_unimplied(state, change) else 0
            needed = nogood[change.variable] & doubtful
            nogood[change.variable] &= doubtful | ~change.removed
            unimplied[change.variable] |= doubtful ^ needed
            counts = (needed != 0) & (change.variable != last)
            glue += counts & (level != latest_level)
            latest_level, latest = level if counts else latest_level, at if counts else latest
    unimplied[:] = 0
    return glue, latest_level, latest


@inline
def _assert_clause(state: State, last: int) -> None:
    counters = state.counters[0]
    glue, level, latest = _shorten(state, last)
    counters.idle_guesses += counters.level - glue
    forced, reason, number = state.nogood[last], GUESS, 0
    if latest >= 0:
        reason, number = CLAUSE, new_clause(state, glue, life_of(glue, False))
        for variable in state.noted[: counters.noted]:
            if state.nogood[variable]:
                extend(state, number, variable, state.nogood[variable])
        change = state.trail[latest]
        second = state.nogood[change.variable]
        watch_literal(state, 2 * number + 1, change.variable, second, second & change.removed)
    back_to(state, max(level, counters.floor))
    if latest >= 0:
        watch_literal(state, 2 * number, last, forced, forced & state.masks[last])
    narrow(state, last, forced, reason, number, 0)
