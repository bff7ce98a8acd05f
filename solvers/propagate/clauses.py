"""Clauses over masks: one of several variables has a value in its mask.

A clause watches one possible value in each of two literals, and is looked at only when that value goes.
"""

from gridproof.kernels.kernel import inline, kernel, lowest_bit

from .state import CLAUSE, GUESS, State, narrow

_END = 0xFFFF_FFFF
#: The life of a clause that is never forgotten.
FOR_EVER = 0


@inline
def _link(state: State, watch: int, value: int) -> None:
    variable = state.watches[watch].variable
    state.watches[watch].following = state.first_watch[variable, value]
    state.first_watch[variable, value] = watch


@inline
def watch_literal(state: State, watch: int, variable: int, mask: int, values: int) -> None:
    """Watch one of `values`, which are among those of the literal."""
    state.watches[watch].variable, state.watches[watch].mask = variable, mask
    _link(state, watch, lowest_bit(values))


@inline
def visit_watches(state: State, variable: int, value: int) -> bool:
    """The value has gone. Each watch on it moves to another value, or else the clause's other literal must hold."""
    masks, watch, consistent = state.masks, state.first_watch[variable, value], True
    state.first_watch[variable, value] = _END
    while watch != _END:
        own, other = state.watches[watch], state.watches[watch ^ 1]
        following, possible = own.following, 0
        if consistent and masks[other.variable] & ~other.mask:
            possible = masks[variable] & own.mask or _move(state, watch)
            if not possible:
                consistent = narrow(state, other.variable, other.mask, CLAUSE, watch >> 1, 0)
        _link(state, watch, lowest_bit(possible) if possible else value)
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
    """Watch two literals that may hold. If there are not two, the clause holds already, and any other will do."""
    clause, watched = state.clauses[number], 0
    for wants_possible in (True, False):
        for at in range(clause.start, clause.end):
            literal = state.literals[at]
            possible = state.masks[literal.variable] & literal.mask
            if (possible != 0) == wants_possible:
                watch_literal(state, 2 * number + watched, literal.variable, literal.mask, possible or literal.mask)
                watched += 1
                if watched == 2:
                    return


@kernel
def watch_all(state: State) -> None:
    state.first_watch[:] = _END
    for number in range(state.counters[0].clauses):
        watch_clause(state, number)


@inline
def forget(state: State) -> None:
    """Age the learnt clauses, and drop those whose life is over. No guess may be open: reasons are dropped too."""
    counters, crowded = state.counters[0], is_full(state)
    count, counters.clauses = counters.clauses, state.stated_clauses
    for number in range(state.stated_clauses, count):
        old = state.clauses[number]
        start, end, glue, life = old.start, old.end, old.glue, old.life
        if life == FOR_EVER or (life > 1 and not crowded):
            kept = new_clause(state, glue, max(life - 1, FOR_EVER))
            for at in range(start, end):
                extend(state, kept, state.literals[at].variable, state.literals[at].mask)
    for at in range(counters.changes):
        state.trail[at].reason = GUESS
    watch_all(state)
