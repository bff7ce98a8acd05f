"""Guessing, learning from conflicts and starting again. The search can pause, and counts its steps."""

import random
from collections.abc import Sequence

import numpy as np

from gridproof.kernels.kernel import inline, kernel, lowest_bit, warm_up
from gridproof.modelling.flat import Cell, FlatModel
from gridproof.models.presolve import members

from .clauses import extend, is_full, new_clause, unwatch_all, watch_clause
from .forgetting import FOR_EVER, forget, prolong_reasons
from .guessing import best_guess
from .learning import learn
from .network import Network
from .propagation import propagate, wake
from .state import BLOCKED, ROOM, State, state_of
from .sums import LOW, WEIGHT
from .trail import GUESS, back_to, narrow

#: The first restart comes after so many idle guesses.
_RESTART = 100
#: A round of forgetting comes after so many conflicts, and so many more for each variable that clauses can spread over.
_FORGET, _FORGET_PER_VARIABLE = 30, 1.5
#: In rounds: the life of the clauses that sum up what was tried before a restart.
_LONG_LIFE = 1000
_ENDLESS = (1 << 63) - 1


class Search:
    """If the network has an objective to maximise, each solution is better than the one before."""

    def __init__(self, network: Network, seed: int | None = None) -> None:
        self._state = state = state_of(network)
        self._counters = state.counters[0]
        if seed is not None:
            noise = np.frombuffer(random.Random(seed).randbytes(state.activity.size), np.uint8)
            state.activity[:] += state.activity * noise.reshape(state.activity.shape) >> 8
        if network.objective is not None:
            _, terms, data, _ = network.constraints[network.objective]
            for variable, weight in zip(terms, data[WEIGHT::2]):
                state.preferred[variable] = 1 << members(network.masks[variable] or 1)[-1 if weight > 0 else 0]
        self.start(network.masks)

    def start(self, masks: Sequence[int]) -> None:
        """Begin afresh, from the network's masks or from narrower ones. An objective keeps its bound."""
        self._state.roots[:] = masks
        _start(self._state)

    def prefer(self, digits: bytes) -> None:
        """Try these first, for the first variables."""
        self._state.preferred[: len(digits)] = [1 << digit for digit in digits]

    def advance(self, steps: int, found: int | None) -> None:
        """Go on until either total is reached."""
        _advance(self._state, steps, min(found or _ENDLESS, _ENDLESS))

    def more_solutions(self, steps: int, most: int) -> list[bytes]:
        """Go on until the total of steps is reached, for no more solutions than `most` or `ROOM`."""
        before = self.found
        self.advance(steps, before + min(most, ROOM))
        return [self._state.solutions[number % ROOM].tobytes() for number in range(before, self.found)]

    @property
    def finished(self) -> bool:
        return bool(self._counters["finished"])

    @property
    def found(self) -> int:
        return int(self._counters["found"])

    @property
    def steps(self) -> int:
        return int(self._counters["steps"])

    @property
    def guesses(self) -> int:
        return int(self._counters["guesses"])

    @property
    def conflicts(self) -> int:
        return int(self._counters["conflicts"])


@warm_up
def run_on_tiny_input() -> None:
    Search(Network(FlatModel([(0, 1)], [], [Cell(0, {0: 0, 1: 1})], shown=1))).advance(1, 1)


@kernel
def _start(state: State) -> None:
    """Every variable starts with every value, so that what it lacks is a change like any other."""
    counters = state.counters[0]
    counters.changes = counters.propagated = counters.level = counters.floor = 0
    counters.steps = counters.guesses = counters.conflicts = counters.found = counters.idle_guesses = 0
    counters.clauses, counters.restart_at, counters.forget_at = state.stated_clauses, _RESTART, _FORGET
    counters.finished = False
    state.masks[:] = (1 << state.keeps.shape[1]) - 1
    state.holders[:] = 0xFFFF_FFFF
    unwatch_all(state)
    for number in range(state.stated_clauses):
        watch_clause(state, number)
    for variable in range(len(state.masks)):
        counters.finished |= not narrow(state, variable, state.roots[variable], GUESS, 0, 0)
    for number in range(len(state.constraints)):
        wake(state, number)


@kernel
def _advance(state: State, steps: int, wanted: int) -> None:
    counters = state.counters[0]
    while not counters.finished and counters.steps < steps and counters.found < wanted:
        if not propagate(state):
            counters.conflicts += 1
            if counters.level > counters.floor and is_full(state):
                _restart(state)
            elif not learn(state):
                _turn_back(state)
        elif counters.level > counters.floor and (counters.idle_guesses >= counters.restart_at or is_full(state)):
            _restart(state)
        else:
            _tidy(state)
            if not _guess(state):
                _record(state)


@inline
def _restart(state: State) -> None:
    """A guess is *idle* in a conflict that did not need it. The next restart waits for as many as all conflicts so far.

    So the runs grow geometrically, and the faster the more a search has to try everything.
    """
    counters = state.counters[0]
    prolong_reasons(state, _LONG_LIFE)
    back_to(state, counters.floor)
    counters.idle_guesses, counters.restart_at = 0, _RESTART + counters.conflicts


@inline
def _tidy(state: State) -> None:
    counters = state.counters[0]
    if counters.level == 0:
        for variable in range(len(state.masks)):
            state.roots[variable] = state.masks[variable]
    if counters.conflicts >= counters.forget_at or is_full(state):
        forget(state)
        counters.forget_at = counters.conflicts + _FORGET + int(_FORGET_PER_VARIABLE * len(state.masks))


@inline
def _is_listing(state: State) -> bool:
    return bool(state.counters[0].found >= BLOCKED and state.objective < 0)


@inline
def _guess(state: State) -> bool:
    """Open a level, unless all is settled. A listing settles the shown variables before it guesses any other."""
    counters, first = state.counters[0], state.shown if _is_listing(state) else len(state.guessable)
    variable, value = best_guess(state, state.guessable[:first], first >= state.always)
    if variable < 0:
        variable, value = best_guess(state, state.guessable[first:], True)
    if variable < 0:
        return False
    counters.guesses += 1
    counters.steps += len(state.guessable) >> 5
    counters.level += 1
    state.level_at[counters.level] = counters.changes
    return narrow(state, variable, state.masks[variable] & state.preferred[variable] or value, GUESS, 0, 0)


@inline
def _record(state: State) -> None:
    """Keep the solution, and see to it that the search goes on to another."""
    counters, was_listing = state.counters[0], _is_listing(state)
    for cell in range(len(state.cells)):
        state.solutions[counters.found % ROOM, cell] = state.codes[cell, lowest_bit(state.masks[state.cells[cell]])]
    counters.found += 1
    if state.objective >= 0:
        _demand_better(state)
    elif was_listing:
        while counters.level and not _is_shown(state, state.trail[state.level_at[counters.level]].variable):
            back_to(state, counters.level - 1)
        _turn_back(state)
    else:
        _block(state)


@inline
def _is_shown(state: State, variable: int) -> bool:
    for shown in state.guessable[: state.shown]:  # noqa: SIM110 (a kernel has no generators)
        if shown == variable:
            return True
    return False


@inline
def _turn_back(state: State) -> None:
    """All that lies under the last guess is done, so its opposite holds. No jump or restart may go below that."""
    counters = state.counters[0]
    counters.finished = counters.level == 0
    if not counters.finished:
        guess = state.trail[state.level_at[counters.level]]
        counters.floor = counters.level - 1
        back_to(state, counters.floor)
        narrow(state, guess.variable, guess.removed, GUESS, 0, 0)


@inline
def _block(state: State) -> None:
    """Add the clause that some shown variable has another value, and go back to where that leaves a choice.

    A listing begins with no guess open.
    """
    counters, number = state.counters[0], new_clause(state, 0, FOR_EVER)
    for variable in state.guessable[: state.shown]:
        others = state.roots[variable] & ~state.masks[variable]
        if others:
            extend(state, number, variable, others)
    possible, only = _possible_literals(state, number)
    while counters.level and (possible < 2 or _is_listing(state)):
        back_to(state, counters.level - 1)
        possible, only = _possible_literals(state, number)
    if possible > 1:
        watch_clause(state, number)
        return
    counters.clauses -= 1
    counters.finished = possible == 0
    if possible:
        narrow(state, state.literals[only].variable, state.literals[only].mask, GUESS, 0, 0)


@inline
def _possible_literals(state: State, number: int) -> tuple[int, int]:
    """How many of a clause's literals may hold, and where one of them is."""
    possible, one = 0, 0
    for at in range(np.int64(state.clauses[number].start), np.int64(state.clauses[number].end)):
        if state.masks[state.literals[at].variable] & state.literals[at].mask:
            possible, one = possible + 1, at
    return possible, one


@inline
def _demand_better(state: State) -> None:
    objective, total = state.constraints[state.objective], 0
    data = state.data[objective.data :]
    for place, variable in enumerate(state.scopes[objective.start : objective.end]):
        total += data[WEIGHT + 2 * place] * lowest_bit(state.masks[variable])
    data[LOW] = total + 1
    for variable in state.guessable:  # a better solution is likeliest near this one
        state.preferred[variable] = state.masks[variable]
    back_to(state, 0)
    wake(state, state.objective)
