r"""One more row: from the diagram over the line above it to the diagram over the line below.

Work from right to left. For each node of the upper diagram at point p, find the best that the node and the
cells from p on can give together, as a function of the lower points from p on. The cell at p may hold

    nothing,  which leaves upper point p to the rows above;
    \         which takes upper point p and lower point p + 1;
    /         which takes lower point p and upper point p + 1.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.diagonals import BACKSLASH, SLASH

from .diagram import Diagram, unpack
from .forest import ONE, Forest


class Best(NamedTuple):
    """For each upper node: that best, and its two halves, for lower point p closed and open."""

    whole: Array
    closed: Array
    open: Array


def step(above: Diagram, allowed: Array, forest: Forest) -> Diagram:
    for free, _ in sweep_row(above, allowed, forest):  # noqa: B007
        pass
    return forest.extract(int(free.whole[0]) + above.base * ONE)


def sweep_row(above: Diagram, allowed: Array, forest: Forest) -> Iterator[tuple[Best, Best]]:
    """For each point from the right: the best if the upper point is free, and if a slash has taken it."""

    def best(point: int, closed: Array, open_: Array) -> Best:
        return Best(forest.branch(point, closed, open_), closed, open_)

    forest.clear()
    last = len(allowed)
    gain = unpack(above.levels[last])[2] * ONE
    nothing = np.zeros_like(gain)
    free, taken = best(last, gain, gain), best(last, nothing, nothing)
    yield free, taken
    for point in reversed(range(last)):
        shut, left_open, gain = unpack(above.levels[point])
        gain *= ONE
        # Nothing in the cell; split on lower point p + 1, since only where that is open can a backslash be.
        next_closed, next_open = free.closed[left_open] + gain, free.open[left_open] + gain
        if allowed[point] & BACKSLASH:
            next_open = forest.maximum(point + 2, next_open, free.closed[shut] + ONE)
        closed = open_ = forest.branch(point + 1, next_closed, next_open)
        taken_closed = taken_open = free.whole[shut]
        if allowed[point] & SLASH:
            # Upper point p + 1 is worth at most one diagonal, so a slash can lose only to a backslash before
            # it, and then only where lower point p + 1 is open. Everywhere else no maximum is needed.
            gain += ONE
            next_open = forest.maximum(point + 2, next_open, taken.open[left_open] + gain)
            open_ = forest.branch(point + 1, taken.closed[left_open] + gain, next_open)
            taken_open = taken.whole[shut] + ONE
        free, taken = best(point, closed, open_), best(point, taken_closed, taken_open)
        yield free, taken
