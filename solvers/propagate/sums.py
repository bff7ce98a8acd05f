"""The filter for weighted sums; see `filters`.

A sum's `data` is its total, its number of terms, and then a (weight, end) for each term and a (digit's bit, 0) for each
condition. Terms come in groups that have one weight and distinct digits, and `end` is where a term's group ends.
"""

from gridproof.kernels.kernel import Array, highest_bit, inline, lowest_bit

from .filters import is_single

TOTAL, TERMS, WEIGHT, END = range(4)
#: With so few cells open, trying their digits costs little more than bounds do.
_FEW = 3


@inline
def weighted_sum(masks: Array, size: int, data: Array, scratch: Array) -> bool:
    """While a condition is in doubt, all that can be learnt is that the last one must fail."""
    terms, doubts, doubted = data[TERMS], 0, 0
    for place in range(terms, size):
        wanted = data[WEIGHT + 2 * place]
        if masks[place] & wanted == 0:
            return True
        if masks[place] != wanted:
            doubts, doubted = doubts + 1, place
    if doubts > 1:
        return True
    trial = scratch[:size]
    for place in range(terms):
        trial[place] = masks[place]
    possible = _narrow(trial, terms, data, scratch[size:])
    if doubts:
        masks[doubted] &= -1 if possible else ~data[WEIGHT + 2 * doubted]
        return True
    for place in range(terms):
        masks[place] = trial[place]
    return possible


@inline
def _narrow(masks: Array, terms: int, data: Array, scratch: Array) -> bool:
    rest, undecided = data[TOTAL], 0
    for place in range(terms):
        single = is_single(masks[place])
        rest -= data[WEIGHT + 2 * place] * lowest_bit(masks[place]) if single else 0
        scratch[undecided] = place
        undecided += not single
    if undecided > _FEW:
        return _by_bounds(masks, terms, data, scratch)
    return _by_trial(masks, data, scratch, undecided, rest) if undecided else bool(rest == 0)


@inline
def _by_trial(masks: Array, data: Array, places: Array, undecided: int, rest: int) -> bool:
    """Try the digits of all but the last open cell. With under three, the first stand in as a digit 0."""
    a, b, c = places[0], places[max(undecided - 2, 0)], places[undecided - 1]
    weight_a, weight_b, weight_c = data[WEIGHT + 2 * a], data[WEIGHT + 2 * b], data[WEIGHT + 2 * c]
    group_a, group_b, group_c = data[END + 2 * a], data[END + 2 * b], data[END + 2 * c]
    kept_a = kept_b = kept_c = 0
    untried_a = masks[a] if undecided > 2 else 1
    while untried_a:
        bit_a = untried_a & -untried_a
        untried_a ^= bit_a
        untried_b = masks[b] & ~(bit_a if group_a == group_b else 0) if undecided > 1 else 1
        left_c = masks[c] & ~(bit_a if group_a == group_c else 0)
        while untried_b:
            bit_b = untried_b & -untried_b
            untried_b ^= bit_b
            share = rest - weight_a * lowest_bit(bit_a) - weight_b * lowest_bit(bit_b)
            digit = share * weight_c if abs(weight_c) == 1 else share // weight_c
            bit_c = left_c & 1 << min(max(digit, 0), 31) & ~(bit_b if group_b == group_c else 0)
            works = -((bit_c != 0) & (digit * weight_c == share))
            kept_a, kept_b, kept_c = kept_a | bit_a & works, kept_b | bit_b & works, kept_c | bit_c & works
    masks[a] = kept_a  # a stand-in shares its place with a later cell, which overwrites it
    masks[b] = kept_b
    masks[c] = kept_c
    return kept_c != 0


@inline
def _by_bounds(masks: Array, terms: int, data: Array, extremes: Array) -> bool:
    """Each group takes the lowest distinct digits that it can, and the highest. What the total leaves is slack."""
    above = below = start = 0
    while start < terms:
        weight, end = data[WEIGHT + 2 * start], data[END + 2 * start]
        seen = lowest = highest = least = most = 0
        for place in range(start, end):
            seen |= masks[place]
        for place in range(start, end):
            mask = masks[place]
            rising, falling = seen & ~lowest & (mask | -mask), seen & ~highest & (2 << highest_bit(mask)) - 1
            if rising == 0 or falling == 0:
                return False
            lowest, highest = lowest | rising & -rising, highest | 1 << highest_bit(falling)
            least, most = least + lowest_bit(rising), most + highest_bit(falling)
        extremes[2 * start], extremes[2 * start + 1] = lowest, highest
        above -= weight * (least if weight > 0 else most)
        below += weight * (most if weight > 0 else least)
        start = end
    above, below = above + data[TOTAL], below - data[TOTAL]
    if above < 0 or below < 0:
        return False
    start = 0
    while start < terms:
        weight, end = data[WEIGHT + 2 * start], data[END + 2 * start]
        rise, fall = (above, below) if weight > 0 else (below, above)
        if abs(weight) > 1:
            rise, fall = rise // abs(weight), fall // abs(weight)
        ceiling = min(highest_bit(extremes[2 * start]) + rise, 30)
        floor = max(lowest_bit(extremes[2 * start + 1]) - fall, 0)
        for place in range(start, end):
            masks[place] &= (2 << ceiling) - (1 << floor) if floor <= ceiling else 0
        start = end
    return True
