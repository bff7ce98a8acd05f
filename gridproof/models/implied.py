"""The sums that houses imply: some houses, less the sums that nearly cover them, leave a few cells of known sum.

A house is a `Distinct` with as many variables as values, as a Sudoku's rows, columns and boxes are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from gridproof.modelling.flat import Distinct, FlatModel, Linear

#: A longer sum that strays over several houses rules out too little to repay its size.
_MOST_CELLS = 6
#: The areas grow with the cube of the houses. A 16x16 Sudoku has 48 of them, before its rules add any.
_MOST_HOUSES = 80


class _Area(NamedTuple):
    cells: frozenset[int]
    total: int
    houses: tuple[Distinct, ...]


def implied_sums(model: FlatModel) -> dict[Linear, list[Linear | Distinct]]:
    """Each with the stated sums and the houses that it follows from."""
    plain = (each for each in model.constraints if isinstance(each, Linear) and not each.when)
    known = [each for each in plain if each.low == each.high and set(each.weights) == {1}]
    houses = list(_houses(model)) if known else []
    implied: dict[Linear, list[Linear | Distinct]] = {}
    for area in _areas(houses) if len(houses) <= _MOST_HOUSES else ():
        overlaps = [(len(area.cells.intersection(each.variables)) / len(each.variables), each) for each in known]
        for share in (1, 0.5):
            if not (taken := _disjoint(each for overlap, each in overlaps if overlap >= share)):
                continue
            weights = Counter(area.cells)
            weights.subtract(cell for each in taken for cell in each.variables)
            cells = tuple(sorted(cell for cell, weight in weights.items() if weight))
            if len(cells) <= _MOST_CELLS or any(house.cells.issuperset(cells) for house in houses):
                total = area.total - sum(each.low for each in taken)
                rest = Linear(cells, tuple(weights[cell] for cell in cells), total, total)
                implied.setdefault(rest, [*taken, *area.houses])
    return implied


def _houses(model: FlatModel) -> Iterator[_Area]:
    for group in model.constraints:
        if isinstance(group, Distinct) and not group.when and len(group.variables) > 2:
            values = set().union(*(model.domains[variable] for variable in group.variables))
            if len(values) == len(group.variables):
                yield _Area(frozenset(group.variables), sum(values), (group,))


def _areas(houses: Sequence[_Area]) -> Iterator[_Area]:
    """Runs of rows, runs of columns, and up to three regions. Each is made of houses that do not overlap."""
    families: list[list[_Area]] = []
    for house in houses:
        if not families or not all(house.cells.isdisjoint(other.cells) for other in families[-1]):
            families.append([])
        families[-1].append(house)
    for lines in families[:2]:
        yield from (_joined(lines[start:end]) for start, end in combinations(range(len(lines) + 1), 2))
    for regions in families[2:]:
        yield from (_joined(some) for count in (1, 2, 3) for some in combinations(regions, count))


def _joined(houses: Sequence[_Area]) -> _Area:
    cells, totals, groups = zip(*houses)
    return _Area(frozenset().union(*cells), sum(totals), sum(groups, ()))


def _disjoint(sums: Iterable[Linear]) -> list[Linear]:
    taken, covered = list[Linear](), set[int]()
    for each in sums:
        if covered.isdisjoint(each.variables):
            taken.append(each)
            covered.update(each.variables)
    return taken
