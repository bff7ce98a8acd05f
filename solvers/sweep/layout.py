"""Walking back through a chain of diagrams to a layout that reaches its value."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.diagonals import BACKSLASH, EMPTY, SLASH

from .diagram import Diagram, unpack


def walk_back(chain: Sequence[Diagram], allowed: Array, usable: list[bool]) -> Array:
    """The best filling of these rows, given the points that they may use on the line below."""
    layout = np.zeros_like(allowed)
    for row in reversed(range(len(allowed))):
        layout[row], usable = _best_row(chain[row], allowed[row], usable)
    return layout


def _best_row(above: Diagram, allowed: Array, usable: list[bool]) -> tuple[list[int], list[bool]]:
    """The row's best filling, and the points that it leaves free above."""

    def moves(point: int, left: int) -> Iterator[tuple[int, bool]]:
        """What the cell may hold after `left`, and whether the upper point then stays free."""
        yield EMPTY, left != SLASH
        if point < len(allowed):
            if allowed[point] & BACKSLASH and left != SLASH and usable[point + 1]:
                yield BACKSLASH, False
            if allowed[point] & SLASH and left != BACKSLASH and usable[point]:
                yield SLASH, left != SLASH

    def worth(nodes: Sequence[Any], to_come: Array, cell: int, free: bool) -> Any:
        closed, open_, gain = nodes
        return (to_come[cell][open_] + gain if free else to_come[cell][closed]) + (cell != EMPTY)

    to_come = [np.zeros((3, 1), np.int16)]  # for each point from the right: [left cell, node]
    for point in reversed(range(len(usable))):
        closed, open_, gain = unpack(above.levels[point])
        nodes = closed, open_, gain.astype(np.int16)
        worths = {move: worth(nodes, to_come[-1], *move) for left in range(3) for move in moves(point, left)}
        to_come.append(np.array([np.max([worths[move] for move in moves(point, left)], 0) for left in range(3)]))

    cells, left_free, node, cell = [], [], 0, EMPTY
    for point, following in enumerate(reversed(to_come[:-1])):
        here = unpack(above.levels[point][node])
        cell, free = max(moves(point, cell), key=lambda move: int(worth(here, following, *move)))
        node = here[free]
        cells.append(cell)
        left_free.append(free)
    return cells[:-1], left_free
