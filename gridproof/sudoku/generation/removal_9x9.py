"""Removing clues from sixteen 9x9 puzzles at once, in the lanes of `bitboard`.

A puzzle with one solution stays so without some givens unless a grid differs from that solution in one of them.
So each test strikes the known value from one cell and looks for any solution, which is far less work than counting.
"""

from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import LANES, Array, bit_count, inline, kernel, lowest_bit
from gridproof.puzzles.batch import Grids
from gridproof.solvers.bitboard.propagation import BAND, OPEN, WORDS, propagate
from gridproof.solvers.bitboard.search import aligned, guess

#: A lane's row of `state` starts with the solution and the givens, laid out as a board's digits and open cells.
#: Then come its puzzle, its place in that one's order, the cells of this orbit yet to test, and its depth of guesses.
_GIVEN, _PUZZLE, _STEP, _UNTESTED, _DEPTH, _FIELDS = OPEN, WORDS, WORDS + 1, WORDS + 2, WORDS + 5, WORDS + 6


class _Job(NamedTuple):
    """`orbits[orbit, band]` is a word of cells."""

    puzzles: Array
    solutions: Array
    orbits: Array
    orders: Array
    fewest: Array


def reduced_9x9(puzzles: Grids, solutions: Grids, orbits: Array, orders: Array, fewest: Array) -> Grids:
    """Clear each orbit, in each puzzle's order, that leaves one solution and at least its `fewest` clues."""
    words = orbits.reshape(-1, 3, 27) @ (1 << np.arange(27))
    job = _Job(puzzles.copy(), *map(np.ascontiguousarray, (solutions, words, orders, fewest)))
    board, scratch = aligned(2 * WORDS).reshape(2, WORDS, LANES)
    _reduce(job, board, scratch, np.empty((LANES, 81, WORDS), np.int32), np.zeros((LANES, _FIELDS), np.int64))
    return job.puzzles


@kernel
def _reduce(job: _Job, board: Array, scratch: Array, stacks: Array, states: Array) -> None:
    busy = started = between_tests = 0
    while True:
        while between_tests or (started < len(job.puzzles) and busy != (1 << LANES) - 1):
            if not between_tests:
                between_tests = ~busy & busy + 1
                _load_puzzle(job, started, states[lowest_bit(between_tests)])
                busy, started = busy | between_tests, started + 1
            lane, between_tests = lowest_bit(between_tests), between_tests & between_tests - 1
            if not _set_test(job, states[lane], board, lane):
                _store_puzzle(job, states[lane])
                busy ^= 1 << lane
        if not busy:
            return
        failed, stalled = propagate(board, scratch)
        failed, stalled = failed & busy, stalled & busy & ~failed
        while stalled:
            lane, stalled = lowest_bit(stalled), stalled & stalled - 1
            if board[OPEN, lane] | board[OPEN + 1, lane] | board[OPEN + 2, lane]:
                guess(board, scratch, lane, stacks[lane, states[lane, _DEPTH]])
                states[lane, _DEPTH] += 1
            else:  # another solution, so the orbit stays
                states[lane, _UNTESTED] = states[lane, _UNTESTED + 1] = states[lane, _UNTESTED + 2] = 0
                between_tests |= 1 << lane
        while failed:
            lane, failed = lowest_bit(failed), failed & failed - 1
            state = states[lane]
            if state[_DEPTH]:
                state[_DEPTH] -= 1
                saved = stacks[lane, state[_DEPTH]]
                for word in range(WORDS):
                    board[word, lane] = saved[word]
                continue
            if not _has_untested(state):
                orbit = job.orders[state[_PUZZLE], state[_STEP]]
                for band in range(3):
                    state[_GIVEN + band] &= ~job.orbits[orbit, band]
            between_tests |= 1 << lane


@inline
def _load_puzzle(job: _Job, puzzle: int, state: Array) -> None:
    for field in range(_FIELDS):
        state[field] = 0
    state[_PUZZLE], state[_STEP] = puzzle, -1
    for band in range(3):
        for place in range(27):
            cell = 27 * band + place
            state[3 * job.solutions[puzzle, cell] - 3 + band] |= 1 << place
            state[_GIVEN + band] |= (job.puzzles[puzzle, cell] != 0) << place


@inline
def _has_untested(state: Array) -> bool:
    return bool(state[_UNTESTED] | state[_UNTESTED + 1] | state[_UNTESTED + 2])


@inline
def _set_test(job: _Job, state: Array, board: Array, lane: int) -> bool:
    """Put the next test on the board, if there is one."""
    puzzle = state[_PUZZLE]
    while not _has_untested(state):
        state[_STEP] += 1
        if state[_STEP] == job.orders.shape[1]:
            return False
        orbit, left = job.orders[puzzle, state[_STEP]], 0
        for band in range(3):
            left += bit_count(state[_GIVEN + band] & ~job.orbits[orbit, band])
        for band in range(3 if left >= job.fewest[puzzle] else 0):
            state[_UNTESTED + band] = state[_GIVEN + band] & job.orbits[orbit, band]
    orbit, chosen, state[_DEPTH] = job.orders[puzzle, state[_STEP]], 0, 0
    for band in range(3):
        untested = state[_UNTESTED + band]
        struck = 0 if chosen else untested & -untested
        state[_UNTESTED + band], chosen = untested ^ struck, chosen | struck
        blanks = BAND ^ state[_GIVEN + band] & ~job.orbits[orbit, band]
        for digit in range(9):
            known = state[3 * digit + band]
            board[3 * digit + band, lane] = (blanks | known) ^ known & struck
        board[OPEN + band, lane] = blanks
    return True


@inline
def _store_puzzle(job: _Job, state: Array) -> None:
    for band in range(3):
        for place in range(27):
            job.puzzles[state[_PUZZLE], 27 * band + place] *= state[_GIVEN + band] >> place & 1
