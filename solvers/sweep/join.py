"""Where the two halves of the board meet, each point of the middle line goes to one of them."""

import numpy as np

from gridproof.kernels.kernel import Array

from .atomics import ParallelFor
from .diagram import Diagram, unpack
from .table import Table


def join(top: Diagram, bottom: Diagram, parallel: ParallelFor) -> tuple[int, list[bool]]:
    """The best total, and for each point whether it goes to the top: a longest path through pairs of nodes."""
    pairs = np.zeros(1, np.int64)
    moves: list[tuple[Array, Array]] = []
    for upper, lower in zip(top.levels, bottom.levels):
        top_closed, top_open, top_gain = unpack(upper[pairs >> 32])
        bottom_closed, bottom_open, bottom_gain = unpack(lower[pairs & 0xFFFFFFFF])
        table = Table(parallel)
        successors = [table.number(top_open << 32 | bottom_closed), table.number(top_closed << 32 | bottom_open)]
        moves.append((np.stack(successors), np.array([top_gain, bottom_gain], np.int8)))
        pairs = table.keys[: len(table)]

    to_come, choices = np.zeros(len(pairs), np.int8), []
    for following, gains in reversed(moves):
        to_top, to_bottom = to_come[following] + gains
        to_come = np.maximum(to_top, to_bottom)
        choices.append(to_top >= to_bottom)

    pair, split = 0, []
    for (following, _), choice in zip(moves, reversed(choices)):
        split.append(bool(choice[pair]))
        pair = following[0 if split[-1] else 1, pair]
    return top.base + bottom.base + int(to_come[0]), split
