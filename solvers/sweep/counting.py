"""Counting layouts exactly, one cell at a time from the bottom row up.

A state is a set of partial layouts that leave the same points free and hold equally many diagonals. The
diagrams say exactly how many more a state can gain, so only states on the way to a wanted size are kept.

A state's key has, from the top, a bit for each point that is free: those of the upper line as far as the current
cell's left side, then those of the lower line from there on. Its lowest bits are the number of diagonals. Keys are kept
in order, so that merging needs no hashing, and so that neighbours share most of their path through the diagrams.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, highest_bit, inline, kernel
from gridproof.puzzles.diagonals import BACKSLASH, SLASH

from .diagram import Diagram, unpack_one
from .forest import NODE, Forest
from .step import sweep_row

_SIZE_BITS, _FIRST_BIT = 15, 61
_SIZE = (1 << _SIZE_BITS) - 1
_END = (1 << 63) - 1
#: Counts are in base 2^56, which leaves room to add several of them before carrying.
_LIMB_BITS = 56
_STATES_IN_A_PART = 1 << 16

#: Keys whose bits under a mask have some value, and what is added to them. This keeps them in order.
Move = tuple[int, int, int]


class States(NamedTuple):
    keys: Array
    counts: Array

    def integers(self, which: Array) -> Array:
        limbs = self.counts[which].astype(object).T
        return np.asarray(sum(limb << _LIMB_BITS * place for place, limb in enumerate(limbs)))

    def with_size(self, size: int) -> int:
        return int(self.integers(self.keys & _SIZE == size).sum())


class _Path(NamedTuple):
    """How to follow a key to the most diagonals that it can still gain.

    Its bit i is read at a node of `nodes[starts[i]:]`. Only at bit `turn` does it instead pick one of the `entries`,
    which lead from the diagram above the row into the row's own.
    """

    base: int
    nodes: Array
    starts: Array
    turn: int
    entries: Array


class PrunedCount:
    """`chain[k]` is the diagram after the top k rows. The wanted sizes run from `least` to `most`."""

    def __init__(self, chain: Sequence[Diagram], allowed: Array, least: int, most: int, forest: Forest) -> None:
        self.chain, self.allowed, self.forest = chain, allowed, forest
        self.least, self.most = least, most
        self.points = allowed.shape[1] + 1
        self.all_free = sum(map(_bit, range(self.points)))

    def lines(self) -> Iterator[States]:
        """The states after 0, 1, ... rows."""
        states = States(np.array([self.all_free]), np.ones((1, 1), np.int64))
        yield states
        for row in reversed(range(len(self.allowed))):
            above = self.chain[row]
            swept = sweep_row(above, self.allowed[row], self.forest)
            entries = [np.stack([taken.whole, free.whole]) for free, taken in swept][::-1]
            nodes, starts = _joined([*above.levels, *(table.keys[: len(table)] for table in self.forest.nodes)])
            upper, lower = np.split(starts, 2)
            states = states._replace(keys=_bit(0) | (states.keys & ~_SIZE) >> 1 | states.keys & _SIZE)
            for point, cell in enumerate(self.allowed[row].tolist(), 1):
                path = _Path(above.base, nodes, np.append(upper[: point + 1], lower[point:]), point, entries[point])
                states = self._after(states, _fillings(point - 1, cell), path)
            last = _bit(self.points)  # the last lower point no longer matters
            states = self._after(states, [(last, 0, 0), (last, last, -last)], _along(above))
            yield states

    def met(self, near: States, far: States) -> int:
        """The number of best layouts of a board that is the same upside down, from the states of its two halves."""
        path = _along(self.chain[len(self.allowed) // 2])
        for bit in map(_bit, range(self.points)):  # the other half uses a free point, or does not
            far = self._after(far, [(0, 0, 0), (bit, bit, -bit)], path)
        partners = self.all_free & ~near.keys | self.most - (near.keys & _SIZE)
        _, in_near, in_far = np.intersect1d(partners, far.keys, assume_unique=True, return_indices=True)
        parts = np.array_split(np.stack([in_near, in_far]), 1 + len(in_near) // _STATES_IN_A_PART, axis=1)
        return sum(int(near.integers(in_near) @ far.integers(in_far)) for in_near, in_far in parts)

    def _after(self, states: States, moves: list[Move], path: _Path) -> States:
        """Keys that differ above the bits that the moves read never meet, so they can be cut apart there."""
        keys, counts = states
        above = max(mask for mask, _, _ in moves).bit_length()
        starts = np.searchsorted(keys, keys[_STATES_IN_A_PART::_STATES_IN_A_PART] >> above << above)
        parts = list(pairwise([0, *starts.tolist(), len(keys)]))

        def merged(start: int, stop: int) -> States:
            room = 3 * (stop - start)
            after = States(np.empty(room, np.int64), np.empty((room, counts.shape[1]), np.int64))
            work = np.zeros((3, 64), np.int64)
            before = States(keys[start:stop], counts[start:stop])
            kept = _merge(before, np.array(moves), path, self.least, self.most, work, after)
            return States(after.keys[:kept].copy(), after.counts[:kept].copy())

        shares = self.forest.parallel.run(
            lambda first, last: list(starmap(merged, parts[first:last])), len(parts), grain=1
        )
        keys, counts = map(np.concatenate, zip(*(part for share in shares for part in share)))
        if counts[:, -1].max(initial=0) >> _LIMB_BITS:
            counts = np.column_stack([counts[:, :-1], *np.divmod(counts[:, -1], 1 << _LIMB_BITS)[::-1]])
        return States(keys, counts)


def _bit(position: int) -> int:
    return 1 << _FIRST_BIT - position


def _fillings(column: int, allowed: int) -> list[Move]:
    """The bit of the cell's lower left point passes to its upper right one."""
    upper, passed, lower = map(_bit, range(column, column + 3))
    moves = [(passed, passed, 0), (passed, 0, passed)]
    if allowed & BACKSLASH:
        ends = upper | lower
        moves += [(ends | passed, ends | passed, 1 - ends), (ends | passed, ends, 1 - ends + passed)]
    if allowed & SLASH:
        moves.append((passed, passed, 1 - passed))
    return moves


def _joined(levels: list[Array]) -> tuple[Array, Array]:
    return np.concatenate(levels), np.cumsum([0, *map(len, levels[:-1])])


def _along(diagram: Diagram) -> _Path:
    return _Path(diagram.base, *_joined(diagram.levels), -1, np.zeros((2, 1), np.int64))


@kernel
def _merge(before: States, moves: Array, path: _Path, least: int, most: int, work: Array, after: States) -> int:
    """Merge the keys that each move gives, and keep those that can reach a size from `least` to `most`."""
    places, heads, edges = work[0], work[1], work[2]
    for move in range(len(moves)):
        places[move], heads[move] = _next(before.keys, 0, moves[move])
    kept, followed, top = 0, -1, before.counts.shape[1] - 1
    while True:
        key = _END
        for move in range(len(moves)):
            key = min(key, heads[move])
        if key == _END:
            return kept
        size = key & _SIZE
        is_wanted = size <= most and size + _most_to_come(key, followed, path, edges) >= least
        if size <= most:
            followed = key
        if is_wanted:
            after.keys[kept] = key
            for limb in range(top + 1):
                after.counts[kept, limb] = 0
        for move in range(len(moves)):
            if heads[move] == key:
                if is_wanted:
                    _add(after.counts[kept], before.counts[places[move]])
                places[move], heads[move] = _next(before.keys, places[move] + 1, moves[move])
        kept += is_wanted


@inline
def _next(keys: Array, start: int, move: Array) -> tuple[int, int]:
    for place in range(start, len(keys)):
        if keys[place] & move[0] == move[1]:
            return place, keys[place] + move[2]
    return len(keys), _END


@inline
def _most_to_come(key: int, followed: int, path: _Path, edges: Array) -> int:
    """`edges` holds the path of the key that was `followed` last, and is redone from where this one differs."""
    shared = min(max(_FIRST_BIT - highest_bit(key ^ followed | 1), 0), len(path.starts))
    edge = edges[shared]
    for position in range(shared, len(path.starts)):
        is_free, node = key >> _FIRST_BIT - position & 1, edge & NODE
        if position == path.turn:
            edge += path.entries[is_free, np.uint64(node)] - node
        else:
            closed, open_, gain = unpack_one(path.nodes[np.uint64(path.starts[position] + node)])
            edge += closed + is_free * (open_ + (gain << 32) - closed) - node
        edges[position + 1] = edge
    return int(path.base + (edge >> 32))


@inline
def _add(total: Array, count: Array) -> None:
    """The top limb is left to overflow its base."""
    carry, top = 0, len(total) - 1
    for limb in range(top):
        both = total[limb] + count[limb] + carry
        total[limb], carry = both & (1 << _LIMB_BITS) - 1, both >> _LIMB_BITS
    total[top] += count[top] + carry
