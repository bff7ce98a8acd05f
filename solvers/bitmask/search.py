"""Backtracking for a Sudoku of any shape, with a bit for each candidate. The generator and a backend share it."""

from functools import cache

import numpy as np

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit, warm_up
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sudoku import Box, Sudoku

ENDLESS = (1 << 63) - 1
#: The count of a puzzle whose search ran out of guesses.
UNSETTLED = -1


@cache
def geometry(box: Box) -> tuple[Array, Array]:
    """The cells of each unit (rows, then columns, then boxes), and the peers of each cell."""
    grid = np.arange(box.side**2).reshape(box.side, box.side)
    boxes = grid.reshape(box.columns, box.rows, box.rows, box.columns).swapaxes(1, 2).reshape(grid.shape)
    units = np.vstack([grid, grid.T, boxes])
    sees = np.zeros((grid.size, grid.size), bool)
    sees[units[:, :, None], units[:, None, :]] = True
    np.fill_diagonal(sees, False)
    return units.astype(np.uint16), sees.nonzero()[1].reshape(grid.size, -1).astype(np.uint16)


def candidates_of(batch: Batch) -> Array:
    """Bit v - 1 of `[puzzle, cell]` is set if the cell's own given and marks permit the value v."""
    masks = np.array([(1 << batch.box.side) - 1, *(1 << value for value in range(batch.box.side))])[batch.givens]
    return masks if batch.marks is None else masks & batch.marks.astype(np.int64)


def solve(batch: Batch, limit: int, guesses: int = ENDLESS, seeds: Array | None = None) -> tuple[Array, Array]:
    """`counts[puzzle]` and `solutions[which, puzzle]`. With a seed for each puzzle, values are tried at random."""
    counts, solutions = np.zeros(len(batch), np.int64), np.zeros((limit, *batch.givens.shape), np.uint8)
    noise = np.zeros(len(batch), np.int64) if seeds is None else seeds.view(np.int64) | 1
    cells, starts = batch.box.side**2, np.ascontiguousarray(candidates_of(batch))
    queue, guessed = np.empty((2, cells + 1), np.uint16)
    scratch = np.empty((cells + 1, cells), np.int64), queue, guessed, np.empty(cells, np.int64)
    _solve_each(starts, *geometry(batch.box), guesses, noise, scratch, counts, solutions)
    return counts, solutions


@warm_up
def _warm_up() -> None:
    solve(Batch.of([Sudoku.empty((2, 2))]), 1)


@kernel
def _solve_each(
    starts: Array, units: Array, peers: Array, guesses: int, noise: Array,
    scratch: tuple[Array, ...], counts: Array, solutions: Array,
) -> None:  # fmt: skip
    stack, queue, _, weights = scratch
    for puzzle in range(len(starts)):
        waiting, possible = 0, True
        for cell in range(starts.shape[1]):
            stack[0, cell], weights[cell], queue[waiting] = starts[puzzle, cell], 1, cell
            waiting += bit_count(starts[puzzle, cell]) == 1
            possible &= starts[puzzle, cell] != 0
        if possible:
            counts[puzzle] = _search(scratch, waiting, units, peers, guesses, noise[puzzle], solutions[:, puzzle])


@inline
def _search(
    scratch: tuple[Array, ...], waiting: int, units: Array, peers: Array, guesses: int, noise: int, found: Array
) -> int:
    """Each board on the stack, but the top one, has had the value struck that the next one tries."""
    stack, queue, guessed, weights = scratch
    depth = count = 0
    while depth >= 0 and count < len(found):
        board = stack[depth]
        if _propagate(board, queue, waiting, units, peers, weights):
            cell = _tightest_cell(board, weights)
            if cell >= 0:
                if guesses == 0:
                    return UNSETTLED
                noise *= 0x5851F42D4C957F2D
                value = _pick(board[cell], noise >> 40 & 0xFFFFFF)
                for each in range(len(board)):
                    stack[depth + 1, each] = board[each]
                stack[depth + 1, cell], board[cell] = value, board[cell] ^ value
                guessed[depth] = queue[0] = cell
                depth, waiting, guesses = depth + 1, 1, guesses - 1
                continue
            for each in range(len(board)):
                found[count, each] = lowest_bit(board[each]) + 1
            count += 1
        depth -= 1
        if depth >= 0:
            queue[0], waiting = guessed[depth], int(bit_count(stack[depth, guessed[depth]]) == 1)
    return count


@inline
def _propagate(board: Array, queue: Array, waiting: int, units: Array, peers: Array, weights: Array) -> bool:
    """Naked and hidden singles, from the solved cells in the queue. A contradiction adds weight to its cells."""
    everything = (1 << units.shape[1]) - 1
    while True:
        while waiting:
            waiting -= 1
            cell = queue[waiting]
            value = board[cell]
            for peer in peers[cell]:
                before = board[peer]
                if before == value:
                    weights[cell] += 1
                    weights[peer] += 1
                    return False
                board[peer], queue[waiting] = before & ~value, peer
                waiting += (before & value != 0) & (bit_count(before) == 2)
        for unit in range(len(units)):
            once = twice = solved = 0
            for cell in units[unit]:
                twice |= once & board[cell]
                once |= board[cell]
                solved |= board[cell] if bit_count(board[cell]) == 1 else 0
            if once != everything:
                for cell in units[unit]:
                    weights[cell] += 1
                return False
            hidden = once & ~twice & ~solved
            for cell in units[unit, : units.shape[1] if hidden else 0]:
                if board[cell] & hidden:
                    board[cell], queue[waiting] = 1 << lowest_bit(board[cell] & hidden), cell
                    waiting += 1
        if not waiting:
            return True


@inline
def _tightest_cell(board: Array, weights: Array) -> int:
    """The open cell with the fewest candidates for its weight, or -1 if there is none."""
    best, fewest, weight = -1, 1, 0
    for cell in range(len(board)):
        size = bit_count(board[cell])
        if size > 1 and size * weight < fewest * weights[cell]:
            best, fewest, weight = cell, size, weights[cell]
    return best


@inline
def _pick(values: int, draw: int) -> int:
    for _ in range(draw % bit_count(values)):
        values &= values - 1
    return values & -values
