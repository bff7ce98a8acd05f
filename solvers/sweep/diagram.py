"""What the sweep knows after k rows: the most diagonals in them, for each set of points they may use below.

That function of one bit per point is a decision diagram with a level for each point, left to right. From a
node, the `closed` edge means that the point may not be used and the `open` edge that it may. A path's value
is `base` plus the `gain` of each open edge on it; one point is never worth more than one diagonal.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gridproof.kernels.kernel import Array, inline


def unpack(nodes: Any) -> tuple[Any, Any, Any]:
    """A node is one word: its closed child, its open child and its gain."""
    return nodes >> 32, nodes >> 1 & 0x7FFFFFFF, nodes & 1


def pack(closed: Any, open_: Any, gain: Any) -> Any:
    return closed << 32 | open_ << 1 | gain


unpack_one, pack_one = inline(unpack), inline(pack)


@dataclass(frozen=True)
class Diagram:
    """Children are numbered within the next level. The root, and the one leaf past the last level, are 0."""

    base: int
    levels: list[Array]

    @classmethod
    def zero(cls, points: int) -> Self:
        return cls(0, [np.zeros(1, np.int64)] * points)

    @classmethod
    def from_words(cls, words: Array) -> Self:
        widths, nodes = np.split(words[2:], [words[1]])
        return cls(int(words[0]), np.split(nodes, np.cumsum(widths)[:-1]))

    def words(self) -> Array:
        """As certificates store it: the base, the number of levels, their widths, then their nodes."""
        header = [self.base, len(self.levels), *map(len, self.levels)]
        return np.concatenate([header, *self.levels], dtype="<i8")

    @property
    def size(self) -> int:
        return sum(map(len, self.levels))

    @property
    def best(self) -> int:
        """The value with every point open."""
        node, value = 0, self.base
        for level in self.levels:
            _, node, gain = unpack(int(level[node]))
            value += gain
        return value
