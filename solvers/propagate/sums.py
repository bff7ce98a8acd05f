"""The filter for weighted sums, and the reason why one is out of reach; see `filters`.

A sum's `data` is its two bounds, and then a (weight, end) for each term. Terms come in groups that have one weight and
must differ, and `end` is where a term's group ends.

To find a group's least sum, each term takes the lowest digit that is free, from its own lowest on. A term that is
pushed past a digit *links* it to the next. Linked digits form a *run*, whose terms bound their sum by themselves.
"""

from typing import Any

from gridproof.kernels.kernel import Array, highest_bit, inline, instruction, kernel, lowest_bit

from .trail import is_single

LOW, HIGH, WEIGHT, END = range(4)
#: With so few terms open, trying their digits costs little more than bounds do.
_FEW = 3
_TOP = 62


@instruction("int", gives="int")
def _mirrored(builder: Any, mask: Any) -> Any:
    """Digit d becomes `_TOP` - d."""
    return builder.lshr(builder.bitreverse(mask), mask.type(1))


@inline
def weighted_sum(masks: Array, size: int, data: Array, scratch: Array) -> bool:
    rest, undecided = data[LOW], 0
    for place in range(size):
        single = is_single(masks[place])
        rest -= data[WEIGHT + 2 * place] * lowest_bit(masks[place]) if single else 0
        scratch[undecided] = place
        undecided += not single
    if 2 <= undecided <= _FEW and data[LOW] == data[HIGH]:
        return _by_trial(masks, data, scratch, undecided, rest)
    return _by_bounds(masks, size, data, scratch)


@inline
def _by_trial(masks: Array, data: Array, places: Array, undecided: int, rest: int) -> bool:
    """Try the digits of all the open terms but the last. If there are only two, a digit 0 stands in for the first."""
    a, b, c = places[0], places[undecided - 2], places[undecided - 1]
    weight_a, weight_b, weight_c = data[WEIGHT + 2 * a], data[WEIGHT + 2 * b], data[WEIGHT + 2 * c]
    group_a, group_b, group_c = data[END + 2 * a] if a != b else -1, data[END + 2 * b], data[END + 2 * c]
    kept_a = kept_b = kept_c = 0
    untried_a = masks[a] if a != b else 1
    while untried_a:
        bit_a = untried_a & -untried_a
        untried_a ^= bit_a
        untried_b = masks[b] & ~(bit_a if group_a == group_b else 0)
        left_c = masks[c] & ~(bit_a if group_a == group_c else 0)
        while untried_b:
            bit_b = untried_b & -untried_b
            untried_b ^= bit_b
            share = rest - weight_a * lowest_bit(bit_a) - weight_b * lowest_bit(bit_b)
            digit = (share * weight_c if abs(weight_c) == 1 else share // weight_c) & 63
            bit_c = left_c & 1 << digit & ~(bit_b if group_b == group_c else 0)
            works = -((bit_c != 0) & (digit * weight_c == share))
            kept_a, kept_b, kept_c = kept_a | bit_a & works, kept_b | bit_b & works, kept_c | bit_c & works
    masks[a] = kept_a  # a stand-in shares its place with the next term, which overwrites it
    masks[b] = kept_b
    masks[c] = kept_c
    return kept_c != 0


@inline
def _slack(masks: Array, size: int, data: Array, links: Array) -> tuple[int, int, int]:
    """How far one term can move the sum, and how far the sum may rise from its least and fall from its most.

    The first is -1 if the terms cannot differ. `links` gets each group's links upwards and downwards.
    """
    above, below, swing, start = data[HIGH], -data[LOW], 0, 0
    while start < size:
        weight, end = data[WEIGHT + 2 * start], data[END + 2 * start]
        free_low = upwards = downwards = least = most = 0
        for place in range(start, end):
            free_low |= masks[place]
        free_high, swing = free_low, max(swing, abs(weight) * (highest_bit(free_low) - lowest_bit(free_low)))
        for place in range(start, end):
            own_low, own_high = masks[place] & -masks[place], 1 << highest_bit(masks[place])
            rising, falling = free_low & -own_low, free_high & 2 * own_high - 1
            if rising == 0 or falling == 0:
                return -1, 0, 0
            low, high = rising & -rising, 1 << highest_bit(falling)
            free_low, free_high = free_low ^ low, free_high ^ high
            upwards, downwards = upwards | low - own_low, downwards | 2 * (own_high - high)
            least, most = least + lowest_bit(rising), most + highest_bit(falling)
        links[2 * start], links[2 * start + 1] = upwards, downwards
        above -= weight * (least if weight > 0 else most)
        below += weight * (most if weight > 0 else least)
        start = end
    return swing, above, below


@inline
def _run_top(upwards: int, digit: int) -> int:
    return int(digit + lowest_bit(~upwards >> digit))


@inline
def _by_bounds(masks: Array, size: int, data: Array, links: Array) -> bool:
    """A term can pass the end of its run by no more than the slack."""
    swing, above, below = _slack(masks, size, data, links)
    if swing < 0 or above < 0 or below < 0:
        return False
    if swing <= min(above, below):
        return True
    start = 0
    while start < size:
        weight, end = data[WEIGHT + 2 * start], data[END + 2 * start]
        rise, fall = (above, below) if weight > 0 else (below, above)
        if abs(weight) > 1:
            rise, fall = rise // abs(weight), fall // abs(weight)
        for place in range(start, end):
            mask = masks[place]
            ceiling = _run_top(links[2 * start], lowest_bit(mask)) + rise
            floor = highest_bit(~links[2 * start + 1] & (2 << highest_bit(mask)) - 1) - fall
            masks[place] = mask & (2 << min(ceiling, _TOP)) - 1 & -1 << max(floor, 0)
            if masks[place] == 0:
                return False
        start = end
    return True


@kernel
def widen_out_of_reach(masks: Array, roots: Array, size: int, data: Array, links: Array) -> bool:
    """If the sum is bound to be too high or too low, add values to the masks with which it still is."""
    swing, above, below = _slack(masks, size, data, links)
    if swing < 0 or min(above, below) >= 0:
        return False
    excess, start = -min(above, below) - 1, 0
    while start < size:
        weight, end = data[WEIGHT + 2 * start], data[END + 2 * start]
        is_too_high = (weight > 0) == (above < below)
        upwards = links[2 * start] if is_too_high else _mirrored(links[2 * start + 1])
        offered = 0
        for place in range(start, end):
            offered |= masks[place] if is_too_high else _mirrored(masks[place])
        for place in range(start, end):
            digit = lowest_bit(masks[place] if is_too_high else _mirrored(masks[place]))
            bottom, top = highest_bit(~upwards & (1 << digit) - 1) + 1, _run_top(upwards, digit)
            if bottom == top:  # alone in its run, it can use up some of the excess
                lowest = lowest_bit(roots[place] if is_too_high else _mirrored(roots[place]))
                drop = min(excess // abs(weight), digit - lowest)
                excess, top = excess - drop * abs(weight), top - drop
            wide = (offered & -1 << bottom | -1 << top) & (2 << _TOP) - 1
            masks[place] = wide if is_too_high else _mirrored(wide)
        start = end
    return True
