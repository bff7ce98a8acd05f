"""A hash table that gives each distinct key a small number, for a whole array of keys at a time.

Whole arrays are the point: knowing the keys ahead, it can fetch their slots before it needs them.
"""

import numpy as np

from gridproof.kernels.kernel import Array, inline, kernel

from .atomics import ParallelFor, fetch_add, prefetch, swap_if

AHEAD = 16
#: Threads take numbers in blocks, so that they seldom touch the shared counter.
_BLOCK = 128
_MOST_KEYS = 1 << 30


class Table:
    """`keys[number]` is the key with that number. A few numbers may hold a spare copy that nothing refers to."""

    def __init__(self, parallel: ParallelFor) -> None:
        self._parallel = parallel
        self._size = np.zeros(1, np.int64)
        self._slots = np.zeros(1 << 8, np.uint32)
        self.keys = np.empty(0, np.int64)

    def __len__(self) -> int:
        return int(self._size[0])

    def clear(self) -> None:
        if len(self):
            self._size[0] = 0
            self._slots[:] = 0

    def number(self, keys: Array) -> Array:
        """The number of each key, with new keys taking the next free ones. Negative keys get -1."""
        numbers = np.empty(len(keys), np.int32)
        if (needed := len(self) + len(keys) + self._parallel.threads * _BLOCK) > len(self.keys):
            self._grow(needed)
        self._parallel.run(_number, len(keys), keys, numbers, self._slots, self.keys, self._size)
        return numbers

    def _grow(self, needed: int) -> None:
        if needed > _MOST_KEYS:
            raise MemoryError
        slots = 1 << (needed * 4 // 3).bit_length()
        kept, self.keys = self.keys[: len(self)], np.empty(slots * 3 // 4, np.int64)
        self.keys[: len(kept)] = kept
        del kept, self._slots
        self._slots = np.zeros(slots, np.uint32)
        self._parallel.run(_rehash, len(self), self.keys, self._slots)


@inline
def _hash(key: int, mask: int) -> tuple[int, int]:
    """A home slot, and a tag for the bits of a slot that a number does not need."""
    mixed = (key ^ key >> 29) * -0x61C8864680B583EB
    return mixed >> 32 & mask, mixed & 0xFFFFFFFF & ~mask


@kernel
def _number(start: int, stop: int, keys: Array, numbers: Array, slots: Array, stored: Array, size: Array) -> None:
    mask = len(slots) - 1
    free = end = 0
    for i in range(start, stop):
        if i + 2 * AHEAD < stop:
            prefetch(slots, _hash(keys[i + 2 * AHEAD], mask)[0])
            at, tag = _hash(keys[i + AHEAD], mask)
            guess = slots[at] ^ tag
            prefetch(stored, guess - 1 if guess <= mask else 0)
        key = keys[i]
        numbers[i] = -1
        at, tag = _hash(key, mask)
        while key >= 0:
            slot = slots[at]
            if slot == 0:
                if free == end:
                    free = fetch_add(size, 0, _BLOCK)
                    end = free + _BLOCK
                stored[free] = key
                if swap_if(slots, at, 0, tag | free + 1):  # else another thread got there first: look again
                    numbers[i] = free
                    free += 1
                    break
            elif slot ^ tag <= mask and stored[(slot ^ tag) - 1] == key:
                numbers[i] = (slot ^ tag) - 1
                break
            else:
                at = at + 1 & mask
    if free < end and not swap_if(size, 0, end, free):
        for spare in range(free, end):
            stored[spare] = stored[end - _BLOCK]


@kernel
def _rehash(start: int, stop: int, stored: Array, slots: Array) -> None:
    mask = len(slots) - 1
    for number in range(start, stop):
        if number + AHEAD < stop:
            prefetch(slots, _hash(stored[number + AHEAD], mask)[0])
        at, tag = _hash(stored[number], mask)
        while slots[at] or not swap_if(slots, at, 0, tag | number + 1):
            at = at + 1 & mask
