"""The linear relaxation: diagonals may be drawn in fractions. Its dual is a weight on each place and each ring.

It is solved by the primal-dual hybrid gradient method with reflected Halpern steps and restarts. On a grid, a step
is a few passes over arrays that the processor does many lanes at a time.
"""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel

from .places import Places
from .rings import Rings

_Real = np.float32
#: A ring's row is scaled down by this, so that it shortens its diagonals' steps less.
_RING_SCALE = 0.5


class _Variables(NamedTuple):
    """`result` is the last plain step. `moving` goes twice as far, and is drawn back towards `anchor`."""

    result: Array
    moving: Array
    anchor: Array
    stride: Array


class Relaxation:
    def __init__(self, board: Places) -> None:
        self.board = board
        self.rings = Rings.of(board, np.zeros(0, np.int64), np.zeros(0, np.int64))
        self.fractions, self.weights = np.zeros(len(board.open), _Real), np.zeros(len(board.open), _Real)
        self.ring_weights = np.zeros(0, _Real)

    @property
    def entries(self) -> int:
        """A measure of the work in one step. The rings' entries are scattered, and so cost more."""
        return len(self.fractions) + 4 * len(self.rings.diagonals)

    def copy(self) -> Self:
        twin = copy(self)
        twin.fractions, twin.weights = self.fractions.copy(), self.weights.copy()
        twin.ring_weights = self.ring_weights.copy()
        return twin

    def improve(self, steps: int, bonus: Array | float = 0) -> None:
        """Restart from where it stands. Each diagonal is worth 1 and its bonus."""
        board, rings = self.board, self.rings
        in_rings = np.bincount(rings.diagonals, minlength=len(board.open))
        lengths = np.bincount(rings.diagonal_of, minlength=len(rings.room))
        _iterate(
            steps,
            board.line,
            np.ones_like(self.fractions) + bonus,
            _restarted(self.fractions, board.open / (3 + _RING_SCALE * in_rings)),
            _restarted(self.weights, np.repeat([1 / 4, 1 / 2], board.points)),
            _restarted(self.ring_weights, _RING_SCALE / np.maximum(lengths, 1)),
            (rings.room.astype(_Real), np.append(0, np.cumsum(lengths)), rings.diagonals.astype(np.uint32)),
            np.zeros((3, len(board.open) + board.line + 1), _Real),
        )

    def tighten(self) -> None:
        """Drop the rings that weigh nothing, and add those that the fractions break."""
        kept = self.ring_weights > 0
        self.rings = self.rings.renewed(self.board, kept, self.fractions)
        self.ring_weights = np.pad(self.ring_weights[kept], (0, len(self.rings.room) - kept.sum()))


def _restarted(values: Array, stride: Array) -> _Variables:
    return _Variables(values, values.copy(), values.copy(), stride.astype(_Real))


@kernel
def _iterate(
    steps: int,
    line: int,
    worth: Array,
    fractions: _Variables,
    weights: _Variables,
    ring_weights: _Variables,
    rings: tuple[Array, Array, Array],
    scratch: Array,
) -> None:
    room, starts, members = rings
    points, one = len(weights.result) // 2, _Real(1)
    cells = points - line - 1  # the last line of points has no cells below it
    slope, unpaid, padded, unused = scratch[0], scratch[1], scratch[2], scratch[1]
    ahead = padded[line + 1 :]
    for step in range(steps):
        pull = _Real(1 / (step + 2))
        # A fraction grows while its diagonal weighs less than it is worth.
        for i in range(len(worth)):
            unpaid[i] = worth[i]
        for ring in range(len(room)):
            for diagonal in members[starts[ring] : starts[ring + 1]]:
                unpaid[diagonal] -= ring_weights.moving[ring]
        for rising in range(2):
            upper, lower, cell = weights.moving[rising:], weights.moving[line + 1 - rising :], weights.moving[points:]
            own, due = slope[rising * points :], unpaid[rising * points :]
            for i in range(cells):
                own[i] = due[i] - upper[i] - lower[i] - cell[i]
            own[cells:points] = 0
        _advance(fractions, slope, pull, ahead)
        # A weight grows while its place or its ring is overfull.
        below_right, above_left = ahead, padded
        below_left, above_right, slash = ahead[points - 1 :], ahead[points - line :], ahead[points:]
        for i in range(points):
            slope[i] = below_right[i] + above_left[i] + below_left[i] + above_right[i] - one
        own = slope[points:]
        for i in range(points):
            own[i] = ahead[i] + slash[i] - one
        _advance(weights, slope, pull, unused)
        for ring in range(len(room)):
            excess = -room[ring]
            for diagonal in members[starts[ring] : starts[ring + 1]]:
                excess += ahead[diagonal]
            slope[ring] = excess
        _advance(ring_weights, slope, pull, unused)


@inline
def _advance(variables: _Variables, slope: Array, pull: np.float32, reflected: Array) -> None:
    result, moving, anchor, stride = variables
    for i in range(len(result)):
        stepped = max(moving[i] + stride[i] * slope[i], _Real(0))
        beyond = stepped + stepped - moving[i]
        result[i], reflected[i], moving[i] = stepped, beyond, beyond + pull * (anchor[i] - beyond)
