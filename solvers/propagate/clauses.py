"""Clauses over masks: one of several variables has a value in its mask.

A clause watches two of its literals. For each it waits for one *event*, without which the literal cannot fail.
"""

from gridproof.kernels.kernel import bit_count, inline, kernel, lowest_bit

from .state import State
from .trail import CLAUSE, narrow

_END = 0xFFFF_FFFF


@inline
def loss_of(value: int) -> int:
    return 2 * value


@inline
def settling_on(value: int) -> int:
    return 2 * value + 1


@inline
def _lost_value(event: int) -> int:
    """As a mask, which is empty for a settling."""
    return (~event & 1) << (event >> 1)


@inline
def _event(state: State, watch: int, values: int) -> int:
    """The loss of one of the literal's open `values`. But if it only forbids one value, settling on that is rarer."""
    own = state.watches[watch]
    forbidden = state.roots[own.variable] & ~own.mask
    return settling_on(lowest_bit(forbidden)) if bit_count(forbidden) == 1 else loss_of(lowest_bit(values))


@inline
def _link(state: State, watch: int, event: int) -> None:
    own = state.watches[watch]
    own.event, own.following = event, state.first_watch[own.variable, event]
    state.first_watch[own.variable, event] = watch
    state.variables[own.variable].watched |= _lost_value(event)


@inline
def watch_literal(state: State, watch: int, variable: int, mask: int, values: int) -> None:
    """`values` are among those of the literal."""
    state.watches[watch].variable, state.watches[watch].mask = variable, mask
    _link(state, watch, _event(state, watch, values))


@inline
def visit_watches(state: State, variable: int, event: int) -> bool:
    """Each watch for this event finds another, or else the clause's other literal must hold."""
    masks, watch, consistent = state.masks, state.first_watch[variable, event], True
    state.first_watch[variable, event] = _END
    state.variables[variable].watched &= ~_lost_value(event)
    while watch != _END:
        own, other = state.watches[watch], state.watches[watch ^ 1]
        following, possible = own.following, 0
        if consistent and masks[other.variable] & ~other.mask:
            possible = masks[variable] & own.mask or _move(state, watch)
            if not possible:
                consistent = narrow(state, other.variable, other.mask, CLAUSE, watch >> 1, 0)
        _link(state, watch, _event(state, watch, possible) if possible else event)
        watch = following
    return consistent


@inline
def _move(state: State, watch: int) -> int:
    """Give the watch another literal that may hold, if there is one. The result is the values with which it does."""
    clause, own, taken = state.clauses[watch >> 1], state.watches[watch], state.watches[watch ^ 1].variable
    for start, end in ((clause.searched, clause.end), (clause.start, clause.searched)):  # on from where it last stopped
        for at in range(start, end):
            literal = state.literals[at]
            possible = state.masks[literal.variable] & literal.mask
            if possible and literal.variable != taken:
                own.variable, own.mask, clause.searched = literal.variable, literal.mask, at
                return int(possible)
    return 0


@inline
def _literals_used(state: State) -> int:
    count = state.counters[0].clauses
    return int(state.clauses[count - 1].end) if count else 0


@inline
def new_clause(state: State, glue: int, life: int) -> int:
    """An empty clause, to be extended and then watched."""
    counters = state.counters[0]
    clause = state.clauses[counters.clauses]
    clause.start = clause.end = clause.searched = _literals_used(state)
    clause.glue, clause.life = glue, life
    counters.clauses += 1
    return int(counters.clauses - 1)


@inline
def extend(state: State, number: int, variable: int, mask: int) -> None:
    clause = state.clauses[number]
    state.literals[clause.end].variable, state.literals[clause.end].mask = variable, mask
    clause.end += 1


@inline
def is_full(state: State) -> bool:
    has_no_clause = state.counters[0].clauses + 1 >= len(state.clauses)
    return bool(has_no_clause or _literals_used(state) + 2 * len(state.masks) > len(state.literals))


@inline
def watch_clause(state: State, number: int) -> None:
    """Two of its literals must be able to hold."""
    clause, watch = state.clauses[number], 2 * number
    for literal in state.literals[clause.start : clause.end]:
        possible = state.masks[literal.variable] & literal.mask
        if possible and watch < 2 * number + 2:
            watch_literal(state, watch, literal.variable, literal.mask, possible)
            watch += 1


@kernel
def unwatch_all(state: State) -> None:
    state.first_watch[:] = _END
    for variable in state.variables:
        variable.watched = 0


@inline
def relink_all(state: State) -> None:
    """After clauses have been renumbered, each watch waits for the same event as before."""
    unwatch_all(state)
    for watch in range(2 * state.counters[0].clauses):
        _link(state, watch, state.watches[watch].event)
