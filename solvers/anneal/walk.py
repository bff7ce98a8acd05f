"""Annealing that moves only the holes: the points that no diagonal takes.

In a good layout they are one point in fifty, and nothing can change far from them. A step draws a diagonal
from a hole and rubs out the one or two that are in its way, which moves the hole or, at a price, makes two more.
"""

from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel

from .places import NONE, Places


class _State(NamedTuple):
    """`holder` is the diagonal in each place. The holes come first in `points`, and `position` is its inverse."""

    holder: Array
    points: Array
    position: Array


def annealed(board: Places, appeal: Array, inverse_temperatures: Array, steps: int, seed: int) -> Array:
    """From an empty board, take so many steps at each temperature. Diagonals replace each other by their `appeal`."""
    holder, position = np.full(len(board.rivals), NONE, np.int32), np.zeros(board.points, np.int32)
    position[board.ends] = np.arange(len(board.ends))
    state = _State(holder, board.ends.copy(), position)
    _walk(board.taken_by, board.rivals, appeal, state, np.exp(-inverse_temperatures), steps, seed)
    drawn = np.zeros_like(board.open)
    drawn[holder[holder != NONE]] = True
    return drawn


def merged(board: Places, old: Array, new: Array) -> Array:
    """The better of two layouts in each connected patch where they differ, so that luck in one is never lost."""
    drawn = new.copy()
    _merge(board.taken_by, board.rivals, old != new, drawn, np.zeros(len(new), np.int32))
    return drawn


@kernel
def _walk(taken_by: Array, rivals: Array, appeal: Array, state: _State, chances: Array, steps: int, seed: int) -> None:
    holder, holes, random = state.holder, len(state.points), np.uint64(seed)
    for chance_of_loss in chances:
        for _ in range(steps):
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            choice, luck = np.int64(random >> np.uint64(32)), np.int64(random >> np.uint64(8) & np.uint64(0xFFFFFF))
            hole = state.points[choice * holes >> 32]
            diagonal = rivals[hole, choice & 3]
            if diagonal == NONE or not holes:
                continue
            upper, lower, cell = taken_by[diagonal, 0], taken_by[diagonal, 1], taken_by[diagonal, 2]
            touching, crossing = holder[upper + lower - hole], holder[cell]
            if touching != NONE or crossing != NONE:
                resistance = (appeal[touching] if touching != NONE else 1) * (
                    appeal[crossing] if crossing != NONE else 1
                )
                chance = chance_of_loss if touching != NONE and crossing != NONE else 1.0
                if luck * resistance >= appeal[diagonal] * chance * 0x1000000:
                    continue
            for rival in (touching, crossing):
                if rival != NONE:
                    holder[taken_by[rival, 2]] = NONE
                    for end in range(2):
                        _hand_over(state, taken_by[rival, end], NONE, holes)
                        holes += 1
            holder[cell] = diagonal
            for point in (upper, lower):
                holes -= 1
                _hand_over(state, point, diagonal, holes)


@inline
def _hand_over(state: _State, point: int, diagonal: int, border: int) -> None:
    """Give a point to a diagonal or to none, and swap it to the border between the holes and the other points."""
    other, vacated = state.points[border], state.position[point]
    state.points[vacated], state.position[other] = other, vacated
    state.points[border], state.position[point], state.holder[point] = point, border, diagonal


@kernel
def _merge(taken_by: Array, rivals: Array, differs: Array, drawn: Array, patch: Array) -> None:
    for first in range(len(differs)):
        if not differs[first]:
            continue
        patch[0], differs[first] = first, False
        visited, size, gain = 0, 1, 0
        while visited < size:
            diagonal = patch[visited]
            visited, gain = visited + 1, gain + (1 if drawn[diagonal] else -1)
            for place in taken_by[diagonal]:
                for rival in rivals[place]:
                    if rival != NONE and differs[rival]:
                        patch[size], differs[rival] = rival, False
                        size += 1
        if gain < 0:
            for diagonal in patch[:size]:
                drawn[diagonal] = not drawn[diagonal]
