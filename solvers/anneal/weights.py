"""The relaxation's dual as whole numbers that prove a bound, however far the iteration is from its end."""

import numpy as np

from gridproof.kernels.kernel import Array

from .places import Places
from .relaxation import Relaxation

UNIT = 1 << 24


class Weights:
    """Each cell gets just what its lighter diagonal still lacks, which mends all rounding and all shortfall."""

    def __init__(self, relaxation: Relaxation) -> None:
        board, rings = self._board, self._rings = relaxation.board, relaxation.rings
        self.places, self._ring_weights = _whole(relaxation.weights), _whole(relaxation.ring_weights)
        weight = self.places[board.taken_by[:, 0]] + self.places[board.taken_by[:, 1]]
        np.add.at(weight, rings.diagonals, self._ring_weights[rings.diagonal_of])
        lacking = np.where(board.open, np.maximum(UNIT - weight, 0), 0)
        self.places[board.points :] = lacking.reshape(2, -1).max(axis=0)
        #: No layout has more of the open diagonals.
        self.bound = int(self.places.sum() + self._ring_weights @ rings.room) // UNIT

    def stored(self) -> bytes:
        """In the form that docs/certificates.md gives, whose cells are numbered without gaps."""
        rings, on_board = self._rings, np.ones(len(self.places), bool)
        _, cells = self._board.as_grids(on_board)
        cells[-1] = cells[:, -1] = False
        heading = [*self._board.shape, UNIT, len(rings.room)]
        entries = (np.cumsum(on_board) - 1)[rings.places]
        parts = heading, self.places[on_board], self._ring_weights, np.bincount(rings.place_of), entries
        return np.concatenate(parts).astype("<u4").tobytes()


def place_weights(allowed: Array) -> Array:
    """Nearly the lightest weights that need no rings: a grid for the points, and one for the cells."""
    relaxation = Relaxation(Places(allowed))
    for steps in (100, 200, 400, 800, 1600, 3200):
        relaxation.improve(steps)
    return relaxation.board.as_grids(Weights(relaxation).places)


def _whole(weights: Array) -> Array:
    return np.asarray(np.minimum(weights, 1) * UNIT + 0.5, np.int64)
