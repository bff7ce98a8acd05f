"""A layout that meets the theorem on an empty board: nested Ls, or a weave of paths. See docs/theorem.md."""

from itertools import pairwise

import numpy as np

from gridproof.puzzles.diagonals import BACKSLASH, EMPTY, SLASH
from gridproof.puzzles.theorem import fewest_paths

#: The diagonals of a path that goes right and down, and of one that goes right and up. A cell with both stays empty.
FALLING, RISING = SLASH, BACKSLASH


def best_layout(rows: int, columns: int) -> np.ndarray:
    s, t = (rows + 1) // 2, (columns + 1) // 2
    paths = fewest_paths(s, t)
    if rows % 2 == 0 or columns % 2 == 0 or paths == min(s, t):
        depth = np.minimum.outer(np.arange(rows), np.arange(columns))
        return np.where(depth % 2 == 0, BACKSLASH, EMPTY).astype(np.uint8)
    cells = np.zeros((rows, columns), np.uint8)
    _weave(cells, s - paths, t - paths, paths // 2, paths - paths // 2)
    cells[cells == FALLING | RISING] = EMPTY
    return cells


def _weave(cells: np.ndarray, a: int, b: int, p: int, q: int) -> None:
    """Cover (p + q + a) by (p + q + b) blocks with p falling and q rising paths, given that ab <= pq.

    Block (i, j) is cell (2i, 2j) of `cells`. Each round draws some paths whole and leaves a smaller problem.
    """
    while True:
        s, t = p + q + a, p + q + b
        if a <= q:  # draw a rising paths; the rest lies at the bottom right
            for m in range(p):
                _zigzag(cells, FALLING, m, p - 1 - m, a + m, p + a if m < b else p + a - 1)
            for m in range(a):
                _zigzag(cells, RISING, p + a + m, p + m, m, t - 1)
            if b <= p:
                return _close(cells, a, b, p, q)
            for m in range(a, q):
                _draw(cells, RISING, (p + a + m, 0), (p + a + m, p + a))
            cells, b, q = cells[2 * a :, 2 * (p + a) :], b - p, q - a
        elif b > q:  # draw a falling paths; the rest lies at the top right
            for m in range(q):
                _zigzag(cells, RISING, s - 1 - m, q - 1 - m, s - 1 - a - m, q + a)
            for m in range(a):
                _zigzag(cells, FALLING, p - 1 - m, q + m, s - 1 - m, t - 1)
            for m in range(p - a):
                _draw(cells, FALLING, (m, 0), (m, q + a))
            cells, b, p = cells[: 2 * (s - a) - 1, 2 * (q + a) :], b - q, p - a
        else:
            _weave(cells.T, b, a, p, q)
            _comb(cells, FALLING, p)
            _comb(cells[::-1], RISING, q)
            return _comb(cells[:, ::-1], RISING, q)


def _close(cells: np.ndarray, a: int, b: int, p: int, q: int) -> None:
    """End b falling paths as nested hooks, and lead the open rising paths under them and up the last columns."""
    for m in range(b):
        column = p + a + b - 1 - m
        _draw(cells, FALLING, (a + m, p + a), (a + m, column), (p + 2 * a - 1, column))
    for m in range(a, q):
        _zigzag(cells, RISING, p + a + m, p + b + m, m, p + q + b - 1)


def _comb(cells: np.ndarray, kind: int, side: int) -> None:
    """Refill the top left triangle of blocks by rows, so that the paths of the round before can run into it."""
    for row in range(2 * side - 1):
        cells[row, : 2 * side - 1 - row] = EMPTY if row % 2 else kind


def _zigzag(cells: np.ndarray, kind: int, row: int, column: int, last_row: int, last_column: int) -> None:
    """From the left edge along a row, then along a column, then along another row."""
    _draw(cells, kind, (row, 0), (row, column), (last_row, column), (last_row, last_column))


def _draw(cells: np.ndarray, kind: int, *turns: tuple[int, int]) -> None:
    for start, end in pairwise(turns):
        (top, bottom), (left, right) = map(sorted, zip(start, end))
        cells[2 * top : 2 * bottom + 1, 2 * left : 2 * right + 1] |= kind
