"""A learnt clause has a *life* of some rounds of forgetting, which starts again whenever it is of use."""

from gridproof.kernels.kernel import inline

from .clauses import extend, is_full, new_clause, relink_all
from .state import State
from .trail import CLAUSE, GUESS

FOR_EVER = 0


@inline
def life_of(glue: int, is_used: bool) -> int:
    """A clause's glue is the number of levels that it spans."""
    return 8 if glue <= 3 else 2 if is_used or glue <= 6 else 1


@inline
def prolong(state: State, number: int, life: int) -> None:
    clause = state.clauses[number]
    if clause.life != FOR_EVER:
        clause.life = max(clause.life, life)


@inline
def _above_floor(state: State) -> int:
    """The place on the trail from which changes may still have to be explained."""
    counters = state.counters[0]
    return int(state.level_at[counters.floor + 1] if counters.level > counters.floor else counters.changes)


@inline
def prolong_reasons(state: State, life: int) -> None:
    for change in state.trail[_above_floor(state) : state.counters[0].changes]:
        if change.reason == CLAUSE:
            prolong(state, change.source, life)


@inline
def forget(state: State) -> None:
    """Age the learnt clauses, and drop those whose life is over. If the store is full, no guess may be open."""
    counters, is_crowded = state.counters[0], is_full(state)
    prolong_reasons(state, 2)
    count, counters.clauses = counters.clauses, state.stated_clauses
    for number in range(state.stated_clauses, count):
        old = state.clauses[number]
        start, end, glue, life = old.start, old.end, old.glue, old.life
        if life == FOR_EVER or (life > 1 and not is_crowded):
            kept = state.renumbered[number] = new_clause(state, glue, FOR_EVER if life == FOR_EVER else life - 1)
            for side in range(2):
                state.watches[2 * kept + side] = state.watches[2 * number + side]
            for at in range(start, end):
                extend(state, kept, state.literals[at].variable, state.literals[at].mask)
    for change in state.trail[: _above_floor(state)]:
        change.reason = GUESS  # its clause may be gone
    for change in state.trail[_above_floor(state) : counters.changes]:
        if change.reason == CLAUSE and change.source >= state.stated_clauses:
            change.source = state.renumbered[change.source]
    relink_all(state)
