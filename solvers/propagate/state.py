"""All that a search works on, as arrays; and the trail, on which each change is noted with its reason."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, inline, lowest_bit
from gridproof.models.presolve import bits, members

from .masks import positions
from .network import CAGE, HOUSE, Network

#: Why values were ruled out: for no reason; because a variable that is seen took a digit; because a group has one
#: place left for a digit, or only places that see the variable; by a clause; by a constraint's filter.
GUESS, PEER, ONLY_PLACE, POINTING, CLAUSE, FILTER = range(6)
#: Constraints wait in so many queues, the cheapest first.
QUEUES = 3
#: So many solutions are held between two calls.
ROOM = 256
#: So many solutions are each ruled out by a clause. The rest are listed in order, which needs no memory.
BLOCKED = 16
#: A look at a large constraint counts as several steps.
_WORDS_IN_A_STEP = 48
_LEARNT_CLAUSES, _LEARNT_LITERALS = 200_000, 4_000_000


def _record(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


# Indices are unsigned, which spares each use a test for counting from the end.
_Index, _Word = np.uint32, np.int64
_CHANGE = _record(variable=_Index, source=_Index, removed=_Word, kept=_Word, reason=np.uint8, digit=np.uint8)
_CONSTRAINT = _record(
    **dict.fromkeys(["kind", "queue", "cost", "guard"], _Index),
    when=_Word,
    **dict.fromkeys(["start", "end", "data"], _Index),
    unseen=_Word,
)
_CLAUSE = _record(start=_Index, end=_Index, searched=_Index, glue=np.uint16, life=np.uint16)
_LITERAL = _record(variable=_Index, mask=_Word)
_WATCH = _record(variable=_Index, following=_Index, mask=_Word)
_QUEUE = _record(head=_Index, tail=_Index)
_COUNTERS = _record(
    **dict.fromkeys(["changes", "propagated", "level", "floor", "clauses", "noted"], _Index),
    **dict.fromkeys(["steps", "guesses", "conflicts", "found", "restarts", "restart_at", "forget_at"], _Word),
    finished=np.bool_,
    bump=np.float64,
)


class State(NamedTuple):
    counters: Array
    always: int
    # For each variable
    masks: Array
    roots: Array  # its mask before any guess
    sees: Array  # see `Network.sees`
    keeps: Array  # for each digit, what it may keep once a variable that sees it has that digit
    woken_at: Array  # where its constraints start in `woken`
    woken: Array
    activity: Array  # for each value, its share in recent conflicts
    preferred: Array  # a value to try first, if any
    guessable: Array  # the variables that a solution must settle, those that are shown first
    shown: int
    holders: Array  # for each digit, a bit for each variable but those of the model that have lost it
    # The trail
    trail: Array
    level_at: Array  # where each level starts, with its guess
    # Constraints
    constraints: Array
    scopes: Array
    groups: Array  # the cells of each house and cage, as bits
    data: Array
    objective: int
    queues: Array
    waiting: Array
    # Clauses
    clauses: Array
    stated_clauses: int
    literals: Array
    watches: Array  # two for each clause
    first_watch: Array  # for each variable and value
    # Solutions
    cells: Array
    codes: Array  # for each cell, the byte for each bit
    solutions: Array
    # Room for filters and for learning
    local: Array
    scratch: Array
    because: Array
    nogood: Array
    involved: Array
    marks: Array
    noted: Array
    is_noted: Array


def state_of(network: Network) -> State:
    masks, cells, count = network.masks, network.model.cells, len(network.masks)
    width = max(2, max(masks).bit_length(), *(max(positions(each).values()) + 1 for each in set(network.model.domains)))
    scopes = [each.scope for each in network.constraints]
    sees = [network.sees.get(variable, 0) for variable in range(network.always)]
    groups = [
        bits(scope[: len(scope) - (kind == CAGE)]) if kind <= CAGE else 0 for kind, scope, *_ in network.constraints
    ]
    words = max([0, *sees, *groups]).bit_length() // 64 + 1
    constraints = _constraints(network)
    woken_at, woken = _woken(network)
    shown = dict.fromkeys(cell.variable for cell in cells[: network.model.shown])
    guessable = shown | dict.fromkeys([*range(network.always), *network.sets_of])
    clauses, literals = _clauses(network.clauses, spare=(BLOCKED + 1) * count)
    longest = max(map(len, scopes), default=0)
    most_data = max((len(each.data) for each in network.constraints), default=0)
    return State(
        counters=np.zeros(1, _COUNTERS),
        always=network.always,
        masks=np.zeros(count, _Word),
        roots=np.zeros(count, _Word),
        sees=_as_words(sees, words),
        keeps=_keeps(network, width),
        woken_at=woken_at,
        woken=woken,
        activity=np.repeat(np.diff(woken_at)[:, None] + 1.0, width, axis=1) / 100,
        preferred=np.zeros(count, _Word),
        guessable=np.array(list(guessable), _Index),
        shown=len(shown),
        holders=np.empty((width, count // 64 + 1), _Word),
        trail=np.empty(count * width + 1, _CHANGE),
        level_at=np.zeros(count + 2, _Word),
        constraints=constraints,
        scopes=np.fromiter(chain.from_iterable(scopes), _Index),
        groups=_as_words(groups, words),
        data=np.fromiter(chain.from_iterable(each.data for each in network.constraints), _Word),
        objective=-1 if network.objective is None else network.objective,
        queues=np.zeros(QUEUES, _QUEUE),
        waiting=np.zeros((QUEUES, 1 << len(constraints).bit_length()), _Index),
        clauses=clauses,
        stated_clauses=len(network.clauses),
        literals=literals,
        watches=np.empty(2 * len(clauses), _WATCH),
        first_watch=np.empty((count, width), _Index),
        cells=np.array([cell.variable for cell in cells], _Index),
        codes=_codes(network, width),
        solutions=np.empty((ROOM, len(cells)), np.uint8),
        local=np.zeros((3, longest), _Word),
        scratch=np.zeros(2 * longest + most_data, _Word),
        because=np.zeros(count + 3 * longest + 1, _LITERAL),
        nogood=np.zeros(count, _Word),
        involved=np.zeros(count, _Word),
        marks=np.zeros(count, _Word),
        noted=np.zeros(count + 1, _Index),
        is_noted=np.zeros(count, np.bool_),
    )


def _constraints(network: Network) -> Array:
    rows, start, data_at = [], 0, 0
    for kind, scope, data, guard in network.constraints:
        queue = 0 if kind == HOUSE else 1 if kind == CAGE else 2
        rows.append((kind, queue, 1 + len(data) // _WORDS_IN_A_STEP, *guard, start, start + len(scope), data_at, 0))
        start, data_at = start + len(scope), data_at + len(data)
    return np.array(rows, _CONSTRAINT)


def _woken(network: Network) -> tuple[Array, Array]:
    woken: list[list[int]] = [[] for _ in network.masks]
    for number, constraint in enumerate(network.constraints):
        for variable in (*constraint.scope, constraint.guard[0]):
            woken[variable].append(number)
    return np.array([0, *accumulate(map(len, woken))], _Index), np.fromiter(chain.from_iterable(woken), _Index)


def _as_words(rows: Sequence[int], words: int) -> Array:
    packed = bytearray().join(row.to_bytes(8 * words, "little") for row in rows)
    return np.frombuffer(packed, "<i8").reshape(len(rows), words)


def _keeps(network: Network, width: int) -> Array:
    keeps = np.tile(~(1 << np.arange(width, dtype=_Word)), (len(network.masks), 1))
    for choice, sets in network.sets_of.items():
        having = [0] * width
        for number, digits in enumerate(sets):
            for digit in members(digits):
                having[digit] |= 1 << number
        keeps[choice] = having
    return keeps


def _clauses(stated: Sequence[Sequence[tuple[int, int]]], spare: int) -> tuple[Array, Array]:
    """Most of the room is never touched, and so takes no memory."""
    starts = [0, *accumulate(map(len, stated))]
    clauses = np.zeros(len(stated) + _LEARNT_CLAUSES, _CLAUSE)
    clauses["start"][: len(stated)], clauses["end"][: len(stated)] = starts[:-1], starts[1:]
    clauses["searched"][: len(stated)] = starts[:-1]
    literals = np.empty(starts[-1] + _LEARNT_LITERALS + 2 * spare, _LITERAL)
    literals[: starts[-1]] = list(chain.from_iterable(stated))
    return clauses, literals


def _codes(network: Network, width: int) -> Array:
    codes = bytearray(len(network.model.cells) * width)
    for cell, (variable, byte_of) in enumerate(network.model.cells):
        for value, position in positions(network.model.domains[variable]).items():
            codes[cell * width + position] = byte_of[value]
    return np.frombuffer(codes, np.uint8).reshape(-1, width)


@inline
def is_single(mask: int) -> bool:
    return mask & mask - 1 == 0


@inline
def narrow(state: State, variable: int, kept: int, reason: int, source: int, digit: int) -> bool:
    """Keep only these values. If none would be left, the change is not made, but stays just past the trail's end."""
    counters, mask = state.counters[0], state.masks[variable]
    if mask & ~kept == 0:
        return True
    change = state.trail[counters.changes]
    change.variable, change.removed, change.kept = variable, mask & ~kept, kept
    change.reason, change.source, change.digit = reason, source, digit
    if mask & kept == 0:
        return False
    state.masks[variable] = mask & kept
    counters.changes += 1
    return True


@inline
def undo_last(state: State) -> None:
    counters = state.counters[0]
    counters.changes -= 1
    change = state.trail[counters.changes]
    state.masks[change.variable] |= change.removed
    digits = change.removed
    while digits:
        state.holders[lowest_bit(digits), change.variable >> 6] |= 1 << (change.variable & 63)
        digits &= digits - 1


@inline
def back_to(state: State, level: int) -> None:
    counters = state.counters[0]
    if level < counters.level:
        while counters.changes > state.level_at[level + 1]:
            undo_last(state)
        counters.level, counters.propagated = level, counters.changes
