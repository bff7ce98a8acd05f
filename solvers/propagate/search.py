"""Guessing, propagating and backing up. The search can pause, and counts its steps."""

import random
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit, warm_up
from gridproof.puzzles.sudoku import Sudoku
from gridproof.rules import Cage

from . import filters
from .filters import is_single
from .model import CAGE, DIAGRAM, HOUSE, OVERLAP, PAIR, SUM, Model, members
from .sums import weighted_sum

DEPTH, CHANGED, STEPS, GUESSES, FOUND = range(5)
#: So many solutions are held between two calls.
ROOM = 256
#: In place of a variable; and in place of the constraint that failed.
_ALL, _CONSISTENT, _PEERS = -1, -2, -1
#: Each conflict weighs so much more than the one before.
_BLAME_GROWTH = 1.0005
_ENDLESS = (1 << 63) - 1


class Network(NamedTuple):
    """A model as arrays. Constraint c has `scopes[scope_at[c] : scope_at[c + 1]]`, and its data likewise."""

    kinds: Array
    scope_at: Array
    scopes: Array
    data_at: Array
    data: Array
    peers_at: Array
    peers: Array
    watchers: Array  # for each variable, a bit for each constraint on it
    choices: Array

    @classmethod
    def of(cls, model: Model) -> "Network":
        kinds, scopes, data = zip(*sorted(model.constraints, key=lambda constraint: constraint.kind))
        scope_at, variables = _ragged(scopes, np.uint32)
        watches = np.zeros((len(model.masks), len(kinds) + -len(kinds) % 64), np.bool_)
        watches[variables, np.repeat(np.arange(len(kinds)), np.diff(scope_at))] = True
        return cls(
            np.array(kinds, np.uint8),
            scope_at,
            variables,
            *_ragged(data, np.int64),
            *_ragged([*map(members, model.sees), *[()] * (len(model.masks) - model.cells)], np.uint32),
            np.packbits(watches, axis=1, bitorder="little").view("<i8"),
            np.array(model.choices, np.uint32),
        )


def _ragged(lists: Sequence[Sequence[int]], kind: type) -> tuple[Array, Array]:
    return np.array([0, *accumulate(map(len, lists))], np.uint32), np.fromiter(chain.from_iterable(lists), kind)


class State(NamedTuple):
    levels: Array  # the masks at each depth; a level that has been guessed from no longer has that guess
    guessed: Array  # the variable guessed at each depth
    counters: Array
    blame: Array  # for each variable, its share in recent conflicts; and last, what the next one adds
    preferred: Array  # for each variable, the values to try first
    pending: Array  # a bit for each constraint to look at again
    changed: Array
    masks: Array
    scratch: Array


class Search:
    def __init__(self, model: Model, seed: int | None = None) -> None:
        self._network = network = Network.of(model)
        variables, widest = len(model.masks), int(np.diff(network.scope_at).max())
        stated = network.scopes[: network.scope_at[np.count_nonzero(network.kinds != OVERLAP)]]
        self._state = state = State(
            levels=np.empty((len(model.choices) + 1, variables), np.int32),
            guessed=np.zeros(len(model.choices) + 1, np.uint32),
            counters=np.zeros(5, np.int64),
            blame=np.append(np.bincount(stated, minlength=variables), 1.0),
            preferred=np.zeros(variables, np.int32),
            pending=np.zeros(network.watchers.shape[1], np.int64),
            changed=np.zeros(32 * variables, np.uint32),
            masks=np.zeros(widest, np.int64),
            scratch=np.zeros(3 * widest + int(np.diff(network.data_at).max()), np.int64),
        )
        if seed is not None:
            draw = random.Random(seed)
            state.blame[:-1] += [draw.random() for _ in model.masks]
            state.preferred[: model.cells] = [2 << draw.randrange(model.side) for _ in range(model.cells)]
        self._solutions = np.zeros((ROOM, model.cells), np.uint8)
        self.start(model.masks)

    def start(self, masks: Sequence[int]) -> None:
        state = self._state
        state.levels[0] = masks
        state.counters[:] = 0
        state.counters[DEPTH], state.counters[CHANGED] = 0 if all(masks) else -1, _ALL

    def prefer(self, grid: bytes) -> None:
        """Try these digits first."""
        self._state.preferred[: len(grid)] = [1 << digit for digit in grid]

    def advance(self, steps: int, found: int | None) -> None:
        """Go on until either total is reached."""
        _advance(self._network, self._state, self._solutions, steps, min(found or _ENDLESS, _ENDLESS))

    def more_solutions(self, steps: int, most: int) -> list[bytes]:
        """Go on until the total of steps is reached, for no more solutions than `most` or `ROOM`."""
        before = self.found
        self.advance(steps, before + min(most, ROOM))
        return [self._solutions[number % ROOM].tobytes() for number in range(before, self.found)]

    @property
    def finished(self) -> bool:
        return bool(self._state.counters[DEPTH] < 0)

    @property
    def found(self) -> int:
        return int(self._state.counters[FOUND])

    @property
    def steps(self) -> int:
        return int(self._state.counters[STEPS])

    @property
    def guesses(self) -> int:
        return int(self._state.counters[GUESSES])


@warm_up
def run_on_tiny_input() -> None:
    Search(Model(Sudoku.empty((2, 2), rules=[Cage("r1c1 r1c2", 3)]))).advance(1, 1)


@kernel
def _advance(network: Network, state: State, solutions: Array, steps: int, wanted: int) -> None:
    counters, levels = state.counters, state.levels
    depth, variable = counters[DEPTH], counters[CHANGED]
    troubled = -1  # the variable of the last conflict is guessed again until it gives none
    while depth >= 0 and counters[STEPS] < steps and counters[FOUND] < wanted:
        level = levels[depth]
        culprit = _propagate(network, state, level, variable)
        if culprit == _CONSISTENT:
            variable = troubled if troubled >= 0 and not is_single(level[troubled]) else _choose(network, state, level)
            troubled = -1
            if variable >= 0:
                _guess(state, depth, variable)
                depth += 1
                continue
            for cell in range(solutions.shape[1]):
                solutions[counters[FOUND] % len(solutions), cell] = lowest_bit(level[cell])
            counters[FOUND] += 1
        else:
            _blame(network, state, culprit, variable)
            troubled = variable
        depth -= 1
        variable = state.guessed[depth]
    counters[DEPTH], counters[CHANGED] = depth, variable


@inline
def _propagate(network: Network, state: State, level: Array, variable: int) -> int:
    """Draw the consequences of a change to one variable, or to `_ALL`. The result is the constraint that failed."""
    pending, changed, masks = state.pending, state.changed, state.masks
    waiting, constraint = 1, 0
    changed[0] = variable
    pending[:] = 0
    if variable == _ALL:
        waiting = len(level)
        for each in range(waiting):
            changed[each] = each
    while True:
        if not _spread(network, state, level, waiting):
            return _PEERS
        constraint = _take_pending(pending, constraint)
        if constraint < 0:
            return _CONSISTENT
        state.counters[STEPS] += 1
        scope = network.scopes[network.scope_at[constraint] : network.scope_at[constraint + 1]]
        for place in range(len(scope)):
            masks[place] = level[scope[place]]
        if not _filter(network, constraint, masks, len(scope), state.scratch):
            return constraint
        waiting = 0
        for place in range(len(scope)):
            cell = scope[place]
            if masks[place] & level[cell] == 0:
                return constraint
            changed[waiting] = cell
            waiting += level[cell] & ~masks[place] != 0
            level[cell] &= masks[place]


@inline
def _spread(network: Network, state: State, level: Array, waiting: int) -> bool:
    """Wake the constraints on each changed variable, and strike a settled cell's digit from its peers."""
    pending, changed = state.pending, state.changed
    while waiting:
        waiting -= 1
        cell = changed[waiting]
        mask = level[cell]
        if mask == 0:
            return False
        for word in range(len(pending)):
            pending[word] |= network.watchers[cell, word]
        if is_single(mask):
            for at in range(network.peers_at[cell], network.peers_at[cell + 1]):
                peer = network.peers[at]
                struck = level[peer] & mask
                level[peer] ^= struck
                changed[waiting] = peer
                waiting += struck != 0
    return True


@inline
def _take_pending(pending: Array, start: int) -> int:
    """The next waiting constraint from `start` on, round and round; or -1."""
    word = start >> 6
    ahead = pending[word] & -1 << (start & 63)
    for _ in range(len(pending) + 1):
        if ahead:
            pending[word] ^= ahead & -ahead
            return int(64 * word + lowest_bit(ahead))
        word = word + 1 if word + 1 < len(pending) else 0
        ahead = pending[word]
    return -1


@inline
def _filter(network: Network, constraint: int, masks: Array, size: int, scratch: Array) -> bool:
    kind, data = network.kinds[constraint], network.data[network.data_at[constraint] : network.data_at[constraint + 1]]
    if kind == PAIR:
        return filters.pair(masks, data)
    if kind == HOUSE:
        return filters.house(masks, size)
    if kind == CAGE:
        return filters.cage(masks, size, data, scratch)
    if kind == SUM:
        return weighted_sum(masks, size, data, scratch)
    if kind == DIAGRAM:
        return filters.diagram(masks, size, data, scratch)
    return filters.overlap(masks, size, data[0])


@inline
def _choose(network: Network, state: State, level: Array) -> int:
    """The open variable with the most blame for each of its values, or -1."""
    best, best_score = -1, -1.0
    for variable in network.choices:
        values = bit_count(level[variable])
        score = state.blame[variable] / (values - 1) if values > 1 else -1.0
        if score > best_score:
            best, best_score = variable, score
    return best


@inline
def _guess(state: State, depth: int, variable: int) -> None:
    level, deeper = state.levels[depth], state.levels[depth + 1]
    for each in range(len(level)):
        deeper[each] = level[each]
    values = level[variable] & state.preferred[variable] or level[variable]
    deeper[variable] = values & -values
    level[variable] ^= deeper[variable]
    state.guessed[depth] = variable
    state.counters[GUESSES] += 1


@inline
def _blame(network: Network, state: State, constraint: int, variable: int) -> None:
    blame = state.blame
    if variable >= 0:
        blame[variable] += blame[-1]
    if constraint >= 0:
        for at in range(network.scope_at[constraint], network.scope_at[constraint + 1]):
            blame[network.scopes[at]] += blame[-1]
    blame[-1] *= _BLAME_GROWTH
    if blame[-1] > 1e100:
        for each in range(len(blame)):
            blame[each] *= 1e-100
