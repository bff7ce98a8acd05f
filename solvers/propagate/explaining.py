"""Why a change was made. Each answer is a list, in `state.because`, of variables and values that they had lost."""

from typing import Any

from gridproof.kernels.kernel import Array, highest_bit, inline, lowest_bit

from .areas import widen_cut_off
from .filters import run_filter, widen_without_path
from .network import AREA, CAGE, DIAGRAM, SUM
from .state import State
from .sums import widen_out_of_reach
from .trail import CLAUSE, FILTER, PEER, POINTING


@inline
def _lost(state: State, count: int, variable: int, values: int) -> int:
    state.because[count].variable, state.because[count].mask = variable, values
    return count + 1


@inline
def explain_quickly(state: State, change: Any) -> int:
    """The length of the list. A filter is taken to have needed all that its variables had lost."""
    if change.reason == PEER:
        return _lost(state, 0, change.source, ~(1 << change.digit))
    count = 0
    if change.reason == CLAUSE:
        clause = state.clauses[change.source]
        for at in range(clause.start, clause.end):
            if state.literals[at].variable != change.variable:
                count = _lost(state, count, state.literals[at].variable, state.literals[at].mask)
        return count
    constraint = state.constraints[change.source]
    scope = state.scopes[constraint.start : constraint.end]
    if change.reason == FILTER:
        for variable in scope:
            count = _lost(state, count, variable, -1)
        return _lost(state, count, constraint.guard, -1)
    if constraint.kind == CAGE:
        count = _lost(state, count, scope[-1], ~state.keeps[scope[-1], change.digit])
        scope = scope[:-1]
    for cell in scope:
        is_seen = change.reason == POINTING and state.sees[cell, change.variable >> 5] >> (change.variable & 31) & 1
        if cell != change.variable and not is_seen:
            count = _lost(state, count, cell, 1 << change.digit)
    return count


@inline
def explain(state: State, change: Any, values: int) -> int:
    """Why these of the removed values had to go. The masks must be as they were before the change."""
    if change.reason != FILTER:
        return explain_quickly(state, change)
    constraint, count = state.constraints[change.source], 0
    left = state.masks[change.variable] & change.kept
    too_low = too_high = 0
    if change.variable != constraint.guard:
        count = _lost(state, count, constraint.guard, ~constraint.when)
        if constraint.kind == SUM and left:  # each end has a reason of its own
            too_low, too_high = values & (1 << lowest_bit(left)) - 1, values & -1 << highest_bit(left)
    for part in (too_low, too_high, values ^ too_low ^ too_high):
        if part:
            count = _explain_filter(state, constraint, change.variable, part, count)
    return count


@inline
def _explain_filter(state: State, constraint: Any, target: int, values: int, count: int) -> int:
    """With the target among these values, the constraint cannot be met. Widen the other masks while that is so."""
    scope, masks, roots = state.scopes[constraint.start : constraint.end], state.local[0], state.local[1]
    for place in range(len(scope)):
        is_target = scope[place] == target
        masks[place] = values if is_target else state.masks[scope[place]]
        roots[place] = values if is_target else state.roots[scope[place]]
    data = state.data[constraint.data :]
    state.counters[0].steps += constraint.cost
    if constraint.kind == DIAGRAM:
        widen_without_path(masks, roots, len(scope), data, state.scratch)
    elif constraint.kind == AREA:
        widen_cut_off(masks, roots, len(scope), data, state.scratch)
    elif constraint.kind != SUM or not widen_out_of_reach(masks, roots, len(scope), data, state.scratch):
        _widen_by_filter(state, constraint, masks, roots, len(scope))
    for place in range(len(scope)):
        count = _lost(state, count, scope[place], roots[place] & ~masks[place])
    return count


@inline
def _widen_by_filter(state: State, constraint: Any, masks: Array, roots: Array, size: int) -> None:
    """Give each variable in turn all its values back. Those that the filter rules out again it may as well keep."""
    trial = state.local[2]
    for place in range(size):
        if masks[place] != roots[place]:
            for other in range(size):
                trial[other] = masks[other]
            trial[place] = roots[place]
            supported = trial[place] if run_filter(state, constraint, trial, size) else 0
            masks[place] |= roots[place] & ~supported
