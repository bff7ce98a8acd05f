"""All that a search works on, as arrays."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, chain
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from gridproof.kernels.kernel import LANES, Array
from gridproof.models.presolve import members

from .masks import Domain, positions
from .network import CAGE, Network

#: So many solutions are held between two calls.
ROOM = 256
#: So many solutions are each ruled out by a clause. The rest are listed in order, which needs no memory.
BLOCKED = 16
#: A vector has a bit for each constraint of a block, in so many 64-bit words.
WORDS_IN_A_BLOCK = LANES // 2
_BLOCK = 64 * WORDS_IN_A_BLOCK
#: A look at a large constraint counts as several steps.
_WORDS_IN_A_STEP = 48
_LEARNT_CLAUSES, _LEARNT_LITERALS = 50_000, 2_000_000
#: The activity that a value gets for each constraint on its variable, and for each conflict that it takes part in.
_FIRST_ACTIVITY, _BUMP = 64, 1 << 17
#: The set of a cage with so many cells gets as much activity as a cell does.
_CAGE_LIKE_A_CELL = 3


def _record(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


# Indices are unsigned, which spares each use a test for counting from the end.
_Index, _Lane, _Word = np.uint32, np.uint32, np.int64
_CHANGE = _record(variable=_Index, source=_Index, removed=_Word, kept=_Word, reason=np.uint8, digit=np.uint8)
#: Its `digits` are the values that it denies to those that it sees. A clause may watch the loss of those in `watched`.
_VARIABLE = _record(digits=_Word, watched=_Word, first_wake=_Index, end_of_wakes=_Index, bump=_Lane)
_CONSTRAINT = _record(**dict.fromkeys(["kind", "cost", "start", "end", "data", "guard"], _Index), when=_Word)
_CLAUSE = _record(start=_Index, end=_Index, searched=_Index, glue=np.uint16, life=np.uint16)
_LITERAL = _record(variable=_Index, mask=_Word)
_WATCH = _record(variable=_Index, following=_Index, mask=_Word, event=np.uint8)
_COUNTERS = _record(
    **dict.fromkeys(["changes", "propagated", "level", "floor", "clauses", "noted", "since_decay"], _Index),
    **dict.fromkeys(["steps", "guesses", "conflicts", "found", "idle_guesses", "restart_at", "forget_at"], _Word),
    finished=np.bool_,
)


class State(NamedTuple):
    counters: Array
    always: int
    # For each variable
    variables: Array
    masks: Array
    roots: Array  # its mask before any guess
    keeps: Array  # for each digit, what it may keep once a variable that sees it has that digit
    activity: Array  # for each value, its share in recent conflicts
    preferred: Array  # a value to try first, if any
    guessable: Array  # the variables that a solution must settle, those that are shown first
    shown: int
    # Sets of variables, as the bits of 32-bit words
    sees: Array  # see `Network.sees`
    seen_words: Array  # the only words that matter
    holders: Array  # for each word and digit, those that would change if a variable that sees them took the digit
    parts: int  # the digits fill the lanes of so many vectors
    # The trail
    trail: Array
    level_at: Array  # where each level starts, with its guess
    # Constraints
    constraints: Array
    scopes: Array
    data: Array
    objective: int
    waiting: Array  # a bit for each constraint to look at again
    wakes: Array  # for each variable, its constraints, in the blocks that have any
    wake_blocks: Array
    # Clauses
    clauses: Array
    stated_clauses: int
    literals: Array
    watches: Array  # two for each clause
    first_watch: Array  # for each variable and event
    # Solutions
    cells: Array
    codes: Array  # for each cell, the byte for each bit
    solutions: Array
    # Room for filters, for learning and for forgetting
    local: Array
    lanes: Array
    scratch: Array
    because: Array
    nogood: Array
    involved: Array
    marks: Array
    noted: Array
    is_noted: Array
    renumbered: Array


def state_of(network: Network) -> State:
    masks, cells, count = network.masks, network.model.cells, len(network.masks)
    width = max(2, max(masks).bit_length(), *(max(positions(each).values()) + 1 for each in set(network.model.domains)))
    sees = [network.sees.get(variable, 0) for variable in range(network.always)]
    seen = reduce(or_, sees, 0)
    words = seen.bit_length() // 32 + 1
    seers = [variable for variable, others in enumerate(sees) if others]
    parts = _vectors_for(max([1, *map(masks.__getitem__, seers)]).bit_length())
    constraints = _constraints(network)
    scopes = np.array([variable for each in network.constraints for variable in each.scope], _Index)
    variables = _variables(network, seers)
    wakes, wake_blocks = _wakes(constraints, scopes, variables)
    degrees = np.bincount(np.append(scopes, constraints["guard"]), minlength=count).astype(_Lane)
    shown = dict.fromkeys([cell.variable for cell in cells[: network.model.shown]])
    guessable = shown | dict.fromkeys([*range(network.always), *network.sets_of])
    clauses, literals = _clauses(network.clauses, spare=(BLOCKED + 1) * count)
    longest = max([len(each.scope) for each in network.constraints], default=0)
    most_data = max([len(each.data) for each in network.constraints], default=0)
    return State(
        counters=np.zeros(1, _COUNTERS),
        always=network.always,
        variables=variables,
        masks=np.zeros(count, _Word),
        roots=np.zeros(count, _Word),
        keeps=_keeps(network, width),
        activity=np.repeat(_FIRST_ACTIVITY * (degrees[:, None] + 1), LANES * _vectors_for(width), axis=1),
        preferred=np.zeros(count, _Word),
        guessable=np.array(list(guessable), _Index),
        shown=len(shown),
        sees=_as_words(sees, words),
        seen_words=np.flatnonzero(_as_words([seen], words)).astype(_Index),
        holders=np.empty((count // 32 + 1, parts * LANES), _Lane),
        parts=parts,
        trail=np.empty(count * width + 1, _CHANGE),
        level_at=np.zeros(count + 2, _Word),
        constraints=constraints,
        scopes=scopes,
        data=np.fromiter(chain(*[each.data for each in network.constraints], [0] * LANES), _Word),
        objective=-1 if network.objective is None else network.objective,
        waiting=np.zeros((len(constraints) // _BLOCK + 1) * WORDS_IN_A_BLOCK, _Word),
        wakes=wakes,
        wake_blocks=wake_blocks,
        clauses=clauses,
        stated_clauses=len(network.clauses),
        literals=literals,
        watches=np.empty(2 * len(clauses), _WATCH),
        first_watch=np.empty((count, 2 * width), _Index),
        cells=np.array([cell.variable for cell in cells], _Index),
        codes=_codes(network, width),
        solutions=np.empty((ROOM, len(cells)), np.uint8),
        local=np.zeros((3, longest), _Word),
        lanes=np.zeros(LANES, _Lane),
        scratch=np.zeros(6 * longest + 2 * most_data + 1, _Word),
        because=np.zeros(count + 3 * longest + 1, _LITERAL),
        nogood=np.zeros(count, _Word),
        involved=np.zeros(count, _Word),
        marks=np.zeros(count, _Word),
        noted=np.zeros(count + 1, _Index),
        is_noted=np.zeros(count, np.bool_),
        renumbered=np.empty(len(clauses), _Index),
    )


def _vectors_for(lanes: int) -> int:
    return (lanes - 1) // LANES + 1


def _variables(network: Network, seers: list[int]) -> Array:
    """A large cage's set is better to guess than a cell. A segment says too much at once, and its 0 is no digit."""
    variables, segments = np.zeros(len(network.masks), _VARIABLE), list(network.segments)
    variables["digits"][seers] = -1
    variables["digits"][segments] &= ~1
    variables["bump"] = _BUMP
    variables["bump"][segments] = 0
    cells_of = {scope[-1]: len(scope) - 1 for kind, scope, *_ in network.constraints if kind == CAGE}
    variables["bump"][list(cells_of)] = [_BUMP * cells**2 // _CAGE_LIKE_A_CELL**2 for cells in cells_of.values()]
    return variables


def _constraints(network: Network) -> Array:
    rows, start, data_at = [], 0, 0
    for kind, scope, data, guard in network.constraints:
        rows.append((kind, 1 + len(data) // _WORDS_IN_A_STEP, start, start + len(scope), data_at, *guard))
        start, data_at = start + len(scope), data_at + len(data)
    return np.array(rows, _CONSTRAINT)


def _wakes(constraints: Array, scopes: Array, variables: Array) -> tuple[Array, Array]:
    """A row for each variable and block that have a constraint in common. Each variable is told where its rows are."""
    numbers = np.arange(len(constraints))
    variable = np.append(scopes, constraints["guard"]).astype(_Word)
    block, place = np.divmod(np.append(numbers.repeat(constraints["end"] - constraints["start"]), numbers), _BLOCK)
    pairs, row = np.unique(variable << 32 | block, return_inverse=True)
    wakes = np.zeros((len(pairs), WORDS_IN_A_BLOCK), _Word)
    np.bitwise_or.at(wakes, (row, place >> 6), _Word(1) << (place & 63))
    starts = np.searchsorted(pairs >> 32, np.arange(len(variables) + 1))
    variables["first_wake"], variables["end_of_wakes"] = starts[:-1], starts[1:]
    return wakes, pairs.astype(_Index)


def _as_words(rows: Sequence[int], words: int) -> Array:
    packed = bytearray().join([row.to_bytes(4 * words, "little") for row in rows])
    return np.frombuffer(packed, "<u4").reshape(len(rows), words)


def _keeps(network: Network, width: int) -> Array:
    keeps = np.empty((len(network.masks), width), _Word)
    keeps[:] = ~(1 << np.arange(width, dtype=_Word))
    for choice, sets in network.sets_of.items():
        keeps[choice] = _sets_having(sets, width)
    return keeps


@lru_cache(maxsize=1024)
def _sets_having(sets: tuple[int, ...], width: int) -> Array:
    having = [0] * width
    for number, digits in enumerate(sets):
        for digit in members(digits):
            having[digit] |= 1 << number
    return np.array(having, _Word)


def _clauses(stated: Sequence[Sequence[tuple[int, int]]], spare: int) -> tuple[Array, Array]:
    """Most of the room is never touched, and so takes no memory."""
    starts = np.fromiter(accumulate(map(len, stated), initial=0), _Index)
    clauses = np.empty(len(stated) + _LEARNT_CLAUSES, _CLAUSE)
    own = clauses[: len(stated)]
    own["start"], own["end"], own["searched"], own["glue"], own["life"] = starts[:-1], starts[1:], starts[:-1], 0, 0
    literals = np.empty(int(starts[-1]) + _LEARNT_LITERALS + 2 * spare, _LITERAL)
    words = np.fromiter(chain.from_iterable(chain.from_iterable(stated)), _Word, 2 * int(starts[-1]))
    literals["variable"][: starts[-1]], literals["mask"][: starts[-1]] = words[::2], words[1::2]
    return clauses, literals


def _codes(network: Network, width: int) -> Array:
    def codes_of(domain: Domain, byte_of: Mapping[int, int]) -> bytes:
        codes = bytearray(width)
        for value, position in positions(domain).items():
            codes[position] = byte_of[value]
        return bytes(codes)

    rows: list[bytes] = []
    previous = None
    for variable, byte_of in network.model.cells:  # most cells are like the one before
        own = network.model.domains[variable], byte_of
        rows.append(rows[-1] if own == previous else codes_of(*own))
        previous = own
    return np.frombuffer(bytearray().join(rows), np.uint8).reshape(-1, width)
