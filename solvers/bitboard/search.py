"""Guessing and backing up. Each lane has a stack of its own, and takes the next puzzle when that is empty."""

import numpy as np

from gridproof.kernels.kernel import LANES, Array, bit_count, inline, kernel, lowest_bit, warm_up
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sudoku import Sudoku

from .propagation import BAND, OPEN, WORDS, propagate

_ENDLESS = (1 << 63) - 1
_NO_MARKS = np.empty((0, 81), np.uint64)
_ROW, _COLUMN = np.divmod(np.arange(27), 9)
#: For each cell of a band: the cells of that band, and of the other bands, that it sees.
_SEES = (np.equal.outer(_ROW, _ROW) | np.equal.outer(_COLUMN // 3, _COLUMN // 3), np.equal.outer(_COLUMN, _COLUMN))
_NEAR, _FAR = (sees @ (1 << np.arange(27)) for sees in _SEES)


class Search:
    """Solution n of a puzzle goes to `solutions[n % kept]`."""

    def __init__(self, batch: Batch, limit: int | None, kept: int) -> None:
        self.counts = np.zeros(len(batch), np.int64)
        self.solutions = np.zeros((kept, len(batch), 81), np.uint8)
        marks = _NO_MARKS if batch.marks is None else batch.marks
        self._puzzles = np.ascontiguousarray(batch.givens), np.ascontiguousarray(marks)
        self._limit = min(limit or _ENDLESS, _ENDLESS)
        self._board, self._scratch = aligned(2 * WORDS).reshape(2, WORDS, LANES)
        self._stacks = np.empty((LANES, 81, WORDS), np.int32)
        self._depths, self._puzzle_in = np.zeros((2, LANES), np.int64)
        self._busy = self._started = 0

    def advance(self, rounds: int = _ENDLESS) -> bool:
        """Whether there is more to do after these rounds."""
        lanes = self._board, self._scratch, self._stacks, self._depths, self._puzzle_in
        self._busy, self._started = _advance(
            *self._puzzles, self._limit, self.counts, self.solutions, *lanes, self._busy, self._started, rounds
        )
        return bool(self._busy) or self._started < len(self.counts)


@warm_up
def _warm_up() -> None:
    Search(Batch.of([Sudoku.empty()]), 1, 1).advance()


def aligned(rows: int) -> Array:
    """Zeros whose rows do not straddle cache lines."""
    words = np.zeros((rows + 1) * LANES, np.int32)
    return words[-words.ctypes.data // 4 % LANES :][: rows * LANES]


@kernel
def _advance(
    givens: Array, marks: Array, limit: int, counts: Array, solutions: Array,
    board: Array, scratch: Array, stacks: Array, depths: Array, puzzle_in: Array,
    busy: int, started: int, rounds: int,
) -> tuple[int, int]:  # fmt: skip
    """`busy` has a bit for each lane with a puzzle, and `started` puzzles have been given a lane."""
    for _ in range(rounds):
        while started < len(givens) and busy != (1 << LANES) - 1:
            lane = lowest_bit(~busy)
            _start(board, lane, givens, marks, started)
            puzzle_in[lane], depths[lane] = started, 0
            busy, started = busy | 1 << lane, started + 1
        if not busy:
            break
        failed, stalled = propagate(board, scratch)
        failed, stalled = failed & busy, stalled & busy & ~failed
        while stalled:
            lane, stalled = lowest_bit(stalled), stalled & stalled - 1
            if board[OPEN, lane] | board[OPEN + 1, lane] | board[OPEN + 2, lane]:
                guess(board, scratch, lane, stacks[lane, depths[lane]])
                depths[lane] += 1
                continue
            puzzle = puzzle_in[lane]
            _write(board, lane, solutions[counts[puzzle] % len(solutions), puzzle])
            counts[puzzle] += 1
            depths[lane] *= counts[puzzle] < limit
            failed |= 1 << lane
        while failed:
            lane, failed = lowest_bit(failed), failed & failed - 1
            if depths[lane]:
                depths[lane] -= 1
                saved = stacks[lane, depths[lane]]
                for word in range(WORDS):
                    board[word, lane] = saved[word]
            else:
                busy ^= 1 << lane
    return busy, started


@inline
def _start(board: Array, lane: int, givens: Array, marks: Array, puzzle: int) -> None:
    for band in range(3):
        values, blanks = givens[puzzle, 27 * band :], 0
        for cell in range(27):
            blanks |= (values[cell] == 0) << cell
        for word in range(band, WORDS, 3):
            board[word, lane] = blanks
        given = BAND ^ blanks
        while given:
            cell, given = lowest_bit(given), given & given - 1
            board[3 * values[cell] - 3 + band, lane] |= 1 << cell
    for cell in range(81 if len(marks) else 0):
        for digit in range(9):
            if not np.int64(marks[puzzle, cell]) >> digit & 1:
                board[3 * digit + cell // 27, lane] &= ~(1 << cell % 27)


@inline
def guess(board: Array, scratch: Array, lane: int, saved: Array) -> None:
    """Try a digit in the cell with two candidates that sees the most open cells, and save the other case."""
    best, has_pairs = 0, scratch[OPEN, lane] | scratch[OPEN + 1, lane] | scratch[OPEN + 2, lane]
    for band in range(3):
        here = np.int64(board[OPEN + band, lane])
        others = np.int64(board[OPEN + (band + 1) % 3, lane]) << 27 | board[OPEN + (band + 2) % 3, lane]
        cells = np.int64(scratch[OPEN + band, lane]) if has_pairs else here
        while cells:
            cell, cells = lowest_bit(cells), cells & cells - 1
            seen = bit_count(here & _NEAR[cell]) + bit_count(others & _FAR[cell] * (1 << 27 | 1))
            best = max(best, seen << 7 | band << 5 | cell)
    band, cell = best >> 5 & 3, best & 31
    for word in range(WORDS):
        saved[word] = board[word, lane]
    digits = 0
    for digit in range(9):
        digits |= (saved[3 * digit + band] >> cell & 1) << digit
    saved[3 * lowest_bit(digits) + band] ^= 1 << cell
    board[OPEN + band, lane] ^= 1 << cell
    if has_pairs:
        saved[OPEN + band] ^= 1 << cell
    others = digits & digits - 1
    while others:
        digit, others = lowest_bit(others), others & others - 1
        board[3 * digit + band, lane] ^= 1 << cell


@inline
def _write(board: Array, lane: int, solution: Array) -> None:
    for band in range(3):
        for digit in range(9):
            cells = np.int64(board[3 * digit + band, lane])
            for _ in range(3):
                solution[27 * band + lowest_bit(cells)], cells = digit + 1, cells & cells - 1
