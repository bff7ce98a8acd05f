"""What each kind of constraint can rule out.

A mask has bit d set while digit d is possible. A filter takes the masks of its constraint's `size` variables, and
that constraint's `data`. It narrows the masks in place, and says whether they can still meet the constraint.
"""

from gridproof.kernels.kernel import Array, inline, lowest_bit

#: A cage has a variable for which of its digit sets it holds. Set i is value i modulo this, since a mask is short.
CHOICES = 31
#: A cage also has a mask of the digits that it may lack. No digit has this bit, which keeps that mask from emptying.
SPARE = 1


@inline
def is_single(mask: int) -> bool:
    return mask & mask - 1 == 0


@inline
def house(masks: Array, size: int) -> bool:
    """Each digit needs a place."""
    once = twice = 0
    for place in range(size):
        twice |= once & masks[place]
        once |= masks[place]
    for place in range(size):
        hidden = masks[place] & ~twice
        if not is_single(hidden):
            return False
        masks[place] = hidden if hidden else masks[place]
    return bool(once == (2 << size) - 2)


@inline
def cage(masks: Array, size: int, sets: Array, kept: Array) -> bool:
    """The cells hold one of the sets. After their masks come the choice of set, and the digits that may be lacking."""
    cells = size - 2
    seen = placed = 0
    for place in range(cells):
        seen |= masks[place]
        placed |= masks[place] if is_single(masks[place]) else 0
        kept[place] = 0
    needed = (placed | ~masks[cells + 1] & seen) & ~SPARE
    untried, alive, always = masks[cells], 0, -1
    while untried:
        choice, untried = lowest_bit(untried), untried & untried - 1
        for index in range(choice, len(sets), CHOICES):
            digits = sets[index]
            if digits & ~seen | needed & ~digits == 0 and _fits(masks, cells, digits, kept):
                alive |= 1 << choice
                always &= digits
    for place in range(cells):
        masks[place] = kept[place]
    masks[cells] = alive
    masks[cells + 1] &= ~always
    return alive != 0


@inline
def _fits(masks: Array, cells: int, digits: int, kept: Array) -> bool:
    """Whether one round of singles finds no fault with these digits. If so, what it leaves is added to `kept`."""
    once = twice = singles = faults = 0
    for place in range(cells):
        mask = masks[place] & digits
        single = mask if is_single(mask) else 0
        faults |= singles & single | (mask == 0)
        singles |= single
        twice |= once & mask
        once |= mask
    if faults:
        return False
    for place in range(cells):
        mask = masks[place] & digits
        hidden = mask & ~twice
        kept[place] |= mask if is_single(mask) else hidden if hidden else mask & ~singles
    return True


@inline
def overlap(masks: Array, size: int, split: int) -> bool:
    """Two groups share cells. A digit that one needs, and has room for only there, is in the other's share too.

    The masks are of the cells in the first alone, then from `split` of those in the second alone, then of the digits
    that each group may lack.
    """
    cells = size - 2
    first, second = masks[cells], masks[cells + 1]
    for place in range(split):
        first |= masks[place]
    for place in range(split, cells):
        second |= masks[place]
    unshared = first & second
    for place in range(size):
        masks[place] &= unshared
    return True


@inline
def pair(masks: Array, partners: Array) -> bool:
    """`partners[d]` are the second cell's digits when the first has d."""
    untried, first, second = masks[0], 0, 0
    while untried:
        digit, untried = lowest_bit(untried), untried & untried - 1
        fitting = partners[digit] & masks[1]
        first |= (fitting != 0) << digit
        second |= fitting
    masks[0], masks[1] = first, second
    return first != 0


@inline
def diagram(masks: Array, size: int, data: Array, reached: Array) -> bool:
    """The digits spell a path from node 0 to the last node.

    `data` has the number of nodes, where each cell's edges start and the last one's end, and then the edges as
    (from, digits, to).
    """
    nodes, forwards, both_ways = data[0], 1, 3
    for node in range(nodes):
        reached[node] = node == 0
    for place in range(size):
        for edge in range(data[place + 1], data[place + 2], 3):
            reached[data[edge + 2]] |= reached[data[edge]] & (data[edge + 1] & masks[place] != 0)
    if reached[nodes - 1] != forwards:
        return False
    reached[nodes - 1] = both_ways
    for place in range(size - 1, -1, -1):
        kept = 0
        for edge in range(data[place + 1], data[place + 2], 3):
            digits = data[edge + 1] & masks[place]
            on_path = (digits != 0) & reached[data[edge]] & reached[data[edge + 2]] >> 1
            reached[data[edge]] |= on_path << 1
            kept |= digits & -on_path
        masks[place] = kept
    return True
