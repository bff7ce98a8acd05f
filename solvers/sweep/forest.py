"""Diagrams under construction, which share their nodes, and the pointwise maximum of two of them.

An edge stands for a function: a node's, plus a constant. It is one word, so `edge + ONE` adds a diagonal.
Every operation takes an array of edges, and recursion goes down one whole level at a time.
"""

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel

from .atomics import ParallelFor, prefetch
from .diagram import Diagram, pack_one, unpack_one
from .table import AHEAD, Table

ONE = 1 << 32
NODE = ONE - 1


class Forest:
    def __init__(self, points: int, parallel: ParallelFor) -> None:
        self.parallel = parallel
        self.nodes = [Table(parallel) for _ in range(points)]
        self._pairs = [Table(parallel) for _ in range(points)]
        self._maxima = [np.empty(0, np.int32) for _ in range(points)]

    def clear(self) -> None:
        for table in (*self.nodes, *self._pairs):
            table.clear()

    def branch(self, level: int, closed: Array, open_: Array) -> Array:
        """The functions that are `closed` where this level's point is closed, and `open_` where it is open."""
        nodes = np.empty_like(closed)
        self.parallel.run(_pack_nodes, len(nodes), closed, open_, nodes)
        self.parallel.run(_attach, len(nodes), self.nodes[level].number(nodes), closed, closed, nodes)
        return nodes

    def maximum(self, level: int, first: Array, second: Array) -> Array:
        pairs = np.empty_like(first)
        self.parallel.run(_pack_pairs, len(pairs), first, second, pairs)
        self.parallel.run(_attach, len(pairs), self._resolve(level, pairs), first, second, pairs)
        return pairs

    def extract(self, root: int) -> Diagram:
        """One function with only the nodes that it reaches, numbered in the order in which it does."""
        levels, reached = [], np.array([root & NODE], np.int32)
        for table, below in zip(self.nodes, [*map(len, self.nodes[1:]), 1]):
            level = table.keys[reached]
            reached = np.empty(below, np.int32)
            reached = reached[: _renumber(level, np.zeros(below, np.int32), reached)]
            levels.append(level)
        return Diagram(root >> 32, levels)

    def _resolve(self, level: int, pairs: Array) -> Array:
        """The node of each pair's maximum. Only pairs not met before are split and sent down a level."""
        if level == len(self.nodes):
            return np.zeros(len(pairs), np.int32)
        table, nodes, run = self._pairs[level], self.nodes[level], self.parallel.run
        known = len(table)
        numbers = table.number(pairs)
        if len(self._maxima[level]) < len(table.keys):
            kept, self._maxima[level] = self._maxima[level][:known], np.empty(len(table.keys), np.int32)
            self._maxima[level][:known] = kept
        if len(fresh := table.keys[known : len(table)]):
            halves, maxima = np.empty(2 * len(fresh), np.int64), self._maxima[level][known : len(table)]
            operands = np.empty_like(halves)
            run(_split, len(fresh), fresh, nodes.keys, operands, halves)
            children = self._resolve(level + 1, halves)
            made = halves[: len(fresh)]
            run(_combine, len(fresh), fresh, operands, children, made, maxima)
            new = np.flatnonzero(maxima < 0)
            maxima[new] = nodes.number(made[new])
        run(_look_up, len(pairs), pairs, self._maxima[level], numbers)
        return numbers


@inline
def _pair(first: int, second: int, lead: int) -> int:
    """Two nodes and the second's head start, as a key; or the complement of the node if they are one.

    The functions compared here never differ by more than two diagonals, so three bits hold the lead.
    """
    ordered = first << 33 | second << 3 | 4 + lead if first < second else second << 33 | first << 3 | 4 - lead
    return ~first if first == second else ordered


@inline
def _unpair(pair: int) -> tuple[int, int, int]:
    return pair >> 33, pair >> 3 & 0x3FFFFFFF, (pair & 7) - 4


@kernel
def _split(start: int, stop: int, pairs: Array, nodes: Array, operands: Array, halves: Array) -> None:
    """Each pair's pair of closed children and pair of open children."""
    for i in range(start, stop):
        if i + AHEAD < stop:
            first, second, _ = _unpair(pairs[i + AHEAD])
            prefetch(nodes, first)
            prefetch(nodes, second)
        first, second, lead = _unpair(pairs[i])
        a = operands[2 * i] = nodes[first]
        b = operands[2 * i + 1] = nodes[second]
        a_closed, a_open, a_gain = unpack_one(a)
        b_closed, b_open, b_gain = unpack_one(b)
        halves[2 * i] = _pair(a_closed, b_closed, lead)
        halves[2 * i + 1] = _pair(a_open, b_open, lead + b_gain - a_gain)


@kernel
def _combine(start: int, stop: int, pairs: Array, operands: Array, children: Array, made: Array, maxima: Array) -> None:
    """The node over each pair's two maxima. Mostly it is one of the pair, and then needs no looking up."""
    for i in range(start, stop):
        first, second, lead = _unpair(pairs[i])
        a, b = operands[2 * i], operands[2 * i + 1]
        gain = max(a & 1, lead + (b & 1)) - max(0, lead)
        node = made[i] = pack_one(np.int64(children[2 * i]), np.int64(children[2 * i + 1]), gain)
        maxima[i] = first if node == a else second if node == b else -1


@kernel
def _look_up(start: int, stop: int, pairs: Array, maxima: Array, numbers: Array) -> None:
    for i in range(start, stop):
        if i + 2 * AHEAD < stop:
            prefetch(maxima, numbers[i + 2 * AHEAD])
        numbers[i] = ~pairs[i] if pairs[i] < 0 else maxima[numbers[i]]


@kernel
def _pack_nodes(start: int, stop: int, closed: Array, open_: Array, nodes: Array) -> None:
    for i in range(start, stop):
        nodes[i] = pack_one(closed[i] & NODE, open_[i] & NODE, (open_[i] >> 32) - (closed[i] >> 32))


@kernel
def _pack_pairs(start: int, stop: int, first: Array, second: Array, pairs: Array) -> None:
    for i in range(start, stop):
        pairs[i] = _pair(first[i] & NODE, second[i] & NODE, (second[i] >> 32) - (first[i] >> 32))


@kernel
def _attach(start: int, stop: int, nodes: Array, first: Array, second: Array, edges: Array) -> None:
    """Edges to these nodes. A node is 0 with all its points closed, so the larger constant is the result's."""
    for i in range(start, stop):
        edges[i] = max(first[i], second[i]) & ~NODE | nodes[i]


@kernel
def _renumber(level: Array, places: Array, reached: Array) -> int:
    """Number a level's children by first appearance, list their old numbers in `reached`, and count them."""
    count = 0
    for i in range(len(level)):
        if i + AHEAD < len(level):
            closed, open_, _ = unpack_one(level[i + AHEAD])
            prefetch(places, closed)
            prefetch(places, open_)
        closed, open_, gain = unpack_one(level[i])
        for child in (closed, open_):
            if not places[child]:
                reached[count] = child
                count += 1
                places[child] = count
        level[i] = pack_one(places[closed] - 1, places[open_] - 1, gain)
    return count
