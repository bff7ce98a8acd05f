"""Sums that follow from the stated ones and from the houses, such as a killer's innies and outies.

A house is a `Distinct` with as many variables as values, as a Sudoku's rows, columns and boxes are. Sets of cells are
the bits of an integer.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations, pairwise
from operator import or_
from typing import NamedTuple

from gridproof.modelling.flat import Distinct, FlatModel, Linear
from gridproof.models.presolve import bits, members

#: The areas grow with the cube of the houses. A 16x16 Sudoku has 48 of them, before its rules add any.
_MOST_HOUSES = 80
#: Two sums are added up if that leaves at most this share of their slack. The work grows with the square of the sums.
_MOST_SLACK_LEFT, _MOST_STRAY_SUMS = 0.95, 40


class _Area(NamedTuple):
    cells: int
    total: int
    reasons: tuple[Linear | Distinct, ...]


def implied_sums(model: FlatModel, most_cells: int = 6) -> dict[Linear, list[Linear | Distinct]]:
    """Some houses, less the sums that nearly cover them, leave a few cells of known sum.

    Each comes with the stated sums and the houses that it follows from. A sum of more than `most_cells` is kept only if
    it lies in one house: otherwise it rules out too little.
    """
    known = list(_plain_sums(model))
    houses = tuple(_houses(model)) if known else ()
    halves = [(each, each.cells, (each.cells.bit_count() + 1) // 2) for each in known]
    longest = max((house.cells.bit_count() for house in houses), default=0)
    implied: dict[Linear, list[Linear | Distinct]] = {}
    in_no_sum = ~reduce(or_, [each.cells for each in known], 0)
    for area in _linked_areas(houses, known) if len(houses) <= _MOST_HOUSES else ():
        if (area.cells & in_no_sum).bit_count() > max(most_cells, longest):
            continue
        half_inside = [each for each, cells, half in halves if (cells & area.cells).bit_count() >= half]
        inside = [each for each in half_inside if each.cells & area.cells == each.cells]
        for taken in filter(None, (inside, half_inside) if len(inside) < len(half_inside) else (inside,)):
            covered = _joined(taken)
            rest = area.cells ^ covered.cells
            if rest.bit_count() <= most_cells or (rest.bit_count() <= longest and _in_one(houses, rest)):
                cells, total = members(rest), area.total - covered.total
                weights = tuple([1 if area.cells >> cell & 1 else -1 for cell in cells])
                implied.setdefault(Linear(cells, weights, total, total), [*covered.reasons, *area.reasons])
    return implied


def crowded_sums(model: FlatModel) -> Iterator[Linear]:
    """Sums that are all high, or all low, added up where they compete for the same digits in the same houses.

    Only a solver that bounds a sum by the distinct values in each house gains by these.
    """
    known = list(_plain_sums(model))
    cages = {bits(each.variables) for each in model.constraints if isinstance(each, Distinct)}
    uncaged = [each for each in known if each.cells not in cages]
    houses = tuple(_houses(model)) if len(uncaged) > 1 else ()
    stray = [each for each in uncaged if not _in_one(houses, each.cells)]
    if not 0 < len(houses) <= _MOST_HOUSES or len(stray) > _MOST_STRAY_SUMS:
        return
    values = sorted(set().union(*(model.domains[cell] for each in stray for cell in members(each.cells))))
    groups = [house.cells for house in houses]

    def slack(area: _Area, sign: int) -> int:
        """How far the total is from the most that the cells could make; or with a sign of -1, from the least."""
        extreme, left = 0, area.cells
        while left:
            group = max(map(left.__and__, groups), key=int.bit_count) or left & -left
            extreme, left = extreme + sum(values[::-sign][: group.bit_count()]), left ^ group
        return sign * (extreme - area.total)

    for sign in (1, -1):
        pool = {each: own for each in stray if (own := slack(each, sign)) <= slack(each, -sign)}
        merged = cache(lambda pair, sign=sign: slack(_joined(pair), sign))
        while pairs := [(one, other) for one, other in combinations(pool, 2) if not one.cells & other.cells]:
            shares = {pair: (merged(pair) + 1) / max(sum(map(pool.__getitem__, pair)) + 1, 1) for pair in pairs}
            pair = min(shares, key=shares.__getitem__)
            if shares[pair] > _MOST_SLACK_LEFT:
                break
            del pool[pair[0]], pool[pair[1]]
            pool[both := _joined(pair)] = merged(pair)
            yield Linear(members(both.cells), (1,) * both.cells.bit_count(), both.total, both.total)


def _in_one(houses: Iterable[_Area], cells: int) -> bool:
    return cells in [cells & house.cells for house in houses]


def _plain_sums(model: FlatModel) -> Iterator[_Area]:
    for each in model.constraints:
        if isinstance(each, Linear) and not each.when and each.low == each.high and set(each.weights) == {1}:
            yield _Area(bits(each.variables), each.low, (each,))


def _houses(model: FlatModel) -> Iterator[_Area]:
    for group in model.constraints:
        if isinstance(group, Distinct) and not group.when and len(group.variables) > 2:
            values = set().union(*{model.domains[variable] for variable in group.variables})
            if len(values) == len(group.variables):
                yield _Area(bits(group.variables), sum(values), (group,))


def _linked_areas(houses: Sequence[_Area], known: Sequence[_Area]) -> Iterator[_Area]:
    """Those whose houses hang together by sums. Any other would only add up what its parts say."""
    sums_in = [bits([number for number, each in enumerate(known) if each.cells & house.cells]) for house in houses]
    for area, pairs in _areas(houses):
        if sum([sums_in[one] & sums_in[other] != 0 for one, other in pairs]) >= len(area.reasons) - 1:
            yield area


@lru_cache(maxsize=16)
def _areas(houses: Sequence[_Area]) -> list[tuple[_Area, list[tuple[int, int]]]]:
    """Runs of rows, runs of columns, and up to three regions. Each is made of houses that do not overlap.

    With each come the pairs of its houses that a sum could link, by their numbers.
    """
    families: list[list[int]] = []
    for number, house in enumerate(houses):
        if not families or any(house.cells & houses[other].cells for other in families[-1]):
            families.append([])
        families[-1].append(number)
    runs = (lines[start:end] for lines in families[:2] for start, end in combinations(range(len(lines) + 1), 2))
    regions = (some for family in families[2:] for count in (1, 2, 3) for some in combinations(family, count))
    linked = [*((run, pairwise(run)) for run in runs), *((some, combinations(some, 2)) for some in regions)]
    return [(_joined(houses[number] for number in numbers), list(pairs)) for numbers, pairs in linked]


def _joined(areas: Iterable[_Area]) -> _Area:
    """An area that overlaps an earlier one is left out."""
    cells = total = 0
    reasons: tuple[Linear | Distinct, ...] = ()
    for area in areas:
        if not area.cells & cells:
            cells, total, reasons = cells | area.cells, total + area.total, reasons + area.reasons
    return _Area(cells, total, reasons)
