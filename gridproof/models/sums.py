"""Clauses that bound a sum of whole numbers written in unary."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from gridproof.models.cnf import Cnf

#: A tree of unary sums propagates best. Past about so many clauses, binary adders serve instead.
_MOST_PAIRS = 500_000


class Unary(NamedTuple):
    """A number among the rising `values`. `reaches[i]` holds if it is at least `values[i + 1]`."""

    values: Sequence[int]
    reaches: Sequence[int]

    def times(self, weight: int) -> "Unary":
        values = [weight * value for value in self.values]
        if weight > 0:
            return Unary(values, self.reaches)
        return Unary(values[::-1], [-literal for literal in reversed(self.reaches)])

    def below(self) -> list[list[int]]:
        """For each value: no literal, or one that holds if the number is less."""
        return [[], *([-literal] for literal in self.reaches)]

    def above(self) -> list[list[int]]:
        return [*([literal] for literal in self.reaches), []]


def sum_between(cnf: Cnf, numbers: Sequence[Unary], low: int, high: int) -> None:
    least, most = _least(numbers), _most(numbers)
    if max(low, least) > min(high, most):
        cnf.add([])
    elif high >= most and low > least:
        sum_between(cnf, [number.times(-1) for number in numbers], -most, -low)
    elif high < most:
        padded = [*numbers, *[Unary([0], [])] * (2 - len(numbers))]
        is_one_sided = low <= least
        floor = high if is_one_sided else low
        if _tree_size(padded, window=min(high - least, most - floor) + 1)[1] <= _MOST_PAIRS:
            _partial_sum(cnf, padded, floor, high, is_one_sided)
        else:
            _add_in_binary(cnf, numbers, max(low, least) - least, high - least)


def _least(numbers: Sequence[Unary]) -> int:
    return sum(number.values[0] for number in numbers)


def _most(numbers: Sequence[Unary]) -> int:
    return sum(number.values[-1] for number in numbers)


def _halves(numbers: Sequence[Unary]) -> tuple[Sequence[Unary], Sequence[Unary]]:
    return numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]


def _tree_size(numbers: Sequence[Unary], window: int) -> tuple[int, int]:
    """At most how many values a partial sum has, and how many pairs of values are added on the way to it."""
    if len(numbers) == 1:
        return min(len(numbers[0].values), window), 0
    (left, left_pairs), (right, right_pairs) = (_tree_size(half, window) for half in _halves(numbers))
    return min(left * right, _most(numbers) - _least(numbers) + 1, window), left * right + left_pairs + right_pairs


def _partial_sum(cnf: Cnf, numbers: Sequence[Unary], low: int, high: int, is_one_sided: bool) -> Unary:
    """A tree of partial sums, each kept to the values from which the total can still be reached.

    With only an upper bound, a partial sum need only be at least its addends. Any that is below `low` is then harmless
    whatever the rest are, and counts as `low`.
    """
    if len(numbers) == 1:
        return numbers[0]
    halves = _halves(numbers)
    left, right = (
        _partial_sum(cnf, half, low - _most(other), high - _least(other), is_one_sided)
        for half, other in (halves, halves[::-1])
    )
    # The order of the literals gives all but the last pair that is too low and the first that is too high.
    spans = [range(bisect_left(right.values, low - a), bisect_left(right.values, high + 1 - a)) for a in left.values]
    values = {a + right.values[j] for a, span in zip(left.values, spans) for j in span}
    if is_one_sided and spans[0].start:
        values.add(low)
    if not values:
        cnf.add([])
        return Unary([low], [])
    total = Unary(sorted(values), [cnf.new() for _ in range(len(values) - 1)])
    cnf.clauses += ([lower, -higher] for lower, higher in pairwise(total.reaches))
    # The clauses say: each addend is less than its value, or the total is not less than their sum; and so for more.
    not_below = dict(zip(total.values[1:], total.reaches))
    not_above = {} if is_one_sided else {value: -literal for value, literal in zip(total.values, total.reaches)}
    right_below, right_above, clauses = right.below(), right.above(), cnf.clauses
    for a, less, more, span in zip(left.values, left.below(), left.above(), spans):
        if span.start and not is_one_sided:
            clauses.append(more + right_above[span.start - 1])
        for j in span:
            if (value := a + right.values[j]) in not_below:
                clauses.append([*less, *right_below[j], not_below[value]])
            if value in not_above:
                clauses.append([*more, *right_above[j], not_above[value]])
        if span.stop < len(right.values):
            clauses.append(less + right_below[span.stop])
    return total


def _add_in_binary(cnf: Cnf, numbers: Sequence[Unary], low: int, high: int) -> None:
    """Bound what the numbers have above their least values, by a network of adders."""
    columns = defaultdict[int, deque[int]](deque)
    for number in numbers:
        for literal, (lower, higher) in zip(number.reaches, pairwise(number.values)):
            for place in _ones(higher - lower):
                columns[place].append(literal)
    cnf.add([-(never := cnf.new())])
    bits: list[int] = []
    while len(bits) <= max(columns):
        column = columns[len(bits)]
        while len(column) > 1:
            digit, carry = _adder(cnf, [column.popleft() for _ in range(min(3, len(column)))])
            column.append(digit)
            columns[len(bits) + 1].append(carry)
        bits.append(column[0] if column else never)
    _binary_at_most(cnf, bits, high)
    _binary_at_most(cnf, [-bit for bit in bits], 2 ** len(bits) - 1 - low)


def _adder(cnf: Cnf, addends: Sequence[int]) -> tuple[int, int]:
    digit, carry = cnf.new(), cnf.new()
    for inputs in product((0, 1), repeat=len(addends)):
        unless = [-literal if is_set else literal for literal, is_set in zip(addends, inputs)]
        cnf.add([*unless, digit if sum(inputs) % 2 else -digit])
        cnf.add([*unless, carry if sum(inputs) > 1 else -carry])
    return digit, carry


def _binary_at_most(cnf: Cnf, bits: Sequence[int], most: int) -> None:
    """A bit that `most` lacks needs a higher bit that `most` has to be clear."""
    ones = _ones(most)
    for place, bit in enumerate(bits):
        if place not in ones:
            cnf.add([-bit, *(-bits[higher] for higher in ones if higher > place)])


def _ones(number: int) -> list[int]:
    return [place for place in range(number.bit_length()) if number >> place & 1]
