"""The board as a packing problem. A place is a point or a cell; each diagonal takes three, and none is shared."""

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.diagonals import BACKSLASH, SLASH

NONE = -1


class Places:
    """Points are numbered row by row, and cells after them in the order of their top left points.

    Backslashes are numbered like those points, and slashes like their cells. Some numbers so lie outside the board.
    """

    def __init__(self, allowed: Array) -> None:
        self.shape = allowed.shape
        padded = np.pad(allowed, ((0, 1), (0, 1)))
        self.line, self.points = padded.shape[1], padded.size
        #: For each diagonal, whether it may be drawn.
        self.open = np.concatenate([padded.ravel() & kind > 0 for kind in (BACKSLASH, SLASH)])
        diagonals = np.flatnonzero(self.open)
        rising, corner = np.divmod(diagonals, self.points)
        upper, lower, cell = corner + rising, corner + self.line + 1 - rising, self.points + corner
        #: For each diagonal, its two ends and its cell.
        self.taken_by = np.zeros((2 * self.points, 3), np.int32)
        self.taken_by[diagonals] = np.column_stack([upper, lower, cell])
        #: For each place, up to four diagonals that would take it.
        self.rivals = np.full((2 * self.points, 4), NONE, np.int32)
        self.rivals[upper, rising] = self.rivals[lower, 2 + rising] = self.rivals[cell, rising] = diagonals
        #: The points at which some diagonal may end.
        self.ends = np.flatnonzero((self.rivals[: self.points] != NONE).any(axis=1)).astype(np.int32)

    def as_grids(self, values: Array) -> Array:
        """Values of places or of diagonals, as two arrays shaped like the points."""
        return values.reshape(2, -1, self.line)

    def layout(self, drawn: Array) -> Array:
        backslash, slash = self.as_grids(drawn)[:, :-1, :-1]
        return np.asarray(backslash * BACKSLASH + slash * SLASH, np.uint8)

    def drawn(self, layout: Array) -> Array:
        """Which of the open diagonals a layout has."""
        padded = np.pad(layout, ((0, 1), (0, 1))).ravel()
        return np.asarray(np.concatenate([padded == BACKSLASH, padded == SLASH]) & self.open)
