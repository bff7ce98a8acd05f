"""A puzzle's primitives as variables with masks, and constraints in the form that their filters read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import chain, combinations, product
from operator import and_, or_
from typing import NamedTuple, assert_never

from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants import primitives as says

from . import diagrams
from .filters import CHOICES, SPARE
from .implied import implied_sums

PAIR, HOUSE, CAGE, SUM, DIAGRAM, OVERLAP = range(6)


class Constraint(NamedTuple):
    kind: int
    scope: Sequence[int]
    data: Sequence[int] = ()


class Group(NamedTuple):
    """Cells with distinct digits, as bits, and the variable for the digits that they may lack."""

    cells: int
    lacking: int


class Model:
    """The cells are the first variables. `sees[cell]` has a bit for each cell that must differ from it."""

    def __init__(self, puzzle: Sudoku) -> None:
        self.side, self.cells = puzzle.side, puzzle.side**2
        self.digits = (2 << self.side) - 2
        self.masks = [1 << given if given else self.digits for given in puzzle.cells]
        if puzzle.marks:
            self.masks = [mask & bits(marks) for mask, marks in zip(self.masks, puzzle.marks)]
        self.sees = [0] * self.cells
        self.constraints: list[Constraint] = []
        #: The variables that a search may guess.
        self.choices = list(range(self.cells))
        self._houses: dict[int, Group] = {}
        self._cages: list[Group] = []
        self._lacks_nothing = self._variable(SPARE)

        stated = [*map(says.Distinct, puzzle.houses()), *puzzle.primitives()]
        for each in stated:
            if isinstance(each, says.Distinct | says.DistinctSum | says.DigitSet):
                self._distinct(each.cells)
        for each in stated:
            self._add(each)
        for each in implied_sums(puzzle, list(map(members, self._houses)), stated):
            self._sum(each)
        self._overlaps()

    def _variable(self, mask: int) -> int:
        self.masks.append(mask)
        return len(self.masks) - 1

    def _add(self, primitive: says.Primitive) -> None:
        match primitive:
            case says.Allowed(cell, digits):
                self.masks[cell] &= bits(digits)
            case says.DistinctSum(cells, total):
                self._cage(cells, _sets_with_sum(self.side, len(cells), total))
            case says.DigitSet(cells, sets):
                self._cage(cells, list(map(bits, sets)))
            case says.Sum():
                self._sum(primitive)
            case says.Table((first, second) as cells, rows):
                differ = bool(self.sees[first] >> second & 1)
                self.constraints.append(Constraint(PAIR, cells, _partners(rows, self.side, differ)))
            case says.Table(cells, rows):
                self._diagram(cells, diagrams.of_rows(rows))
            case says.AtLeast(cells, digit, times):
                self._diagram(cells, diagrams.of_count(len(cells), self.side, digit, times))
            case says.Automaton(cells, layers):
                self._diagram(cells, diagrams.of_layers(layers))
            case says.Distinct():
                pass  # stated before all others, since they ask which cells differ
            case _:
                assert_never(primitive)

    def _refute(self) -> None:
        self.masks[0] = 0

    def _distinct(self, cells: Sequence[int]) -> None:
        group = bits(cells)
        for cell in cells:
            self.sees[cell] |= group ^ 1 << cell
        if len(cells) > self.side:
            self._refute()
        elif len(cells) == self.side and group not in self._houses:
            self._houses[group] = Group(group, self._lacks_nothing)
            self.constraints.append(Constraint(HOUSE, cells))

    def _cage(self, cells: Sequence[int], sets: Sequence[int]) -> None:
        if not sets:
            self._refute()
        elif len(cells) == 1:
            self.masks[cells[0]] &= reduce(or_, sets)
        elif 1 < len(cells) < self.side:
            choice = self._variable((1 << min(len(sets), CHOICES)) - 1)
            lacking = self._variable(self.digits & ~reduce(and_, sets) | SPARE)
            self.choices.append(choice)
            self._cages.append(Group(bits(cells), lacking))
            self.constraints.append(Constraint(CAGE, (*cells, choice, lacking), sets))

    def _diagram(self, cells: Sequence[int], data: Sequence[int] | None) -> None:
        if data is None:
            self._refute()
        elif cells:
            self.constraints.append(Constraint(DIAGRAM, cells, data))

    def _sum(self, stated: says.Sum) -> None:
        known, total = dict(stated.when), stated.total
        by_weight = defaultdict[int, int](int)
        for cell, weight in zip(stated.cells, stated.weights):
            total -= weight * known.get(cell, 0)
            by_weight[weight] |= (cell not in known) << cell
        # Cells that see one another take distinct digits, which narrows their sum.
        groups = [(weight, clique) for weight, cells in by_weight.items() for clique in self._cliques(cells)]
        if len(groups) == 1 and abs(groups[0][0]) == 1 and not known:
            weight, clique = groups[0]
            self._cage(clique, _sets_with_sum(self.side, len(clique), total * weight))
            return
        reach = self.side * sum(map(abs, stated.weights))
        scope, terms = [], []
        for weight, clique in groups:
            scope += clique
            terms += [weight, len(scope)] * len(clique)
        data = [max(-reach - 1, min(total, reach + 1)), len(scope), *terms]  # a wild total must still fit a word
        for cell, digit in stated.when:
            scope.append(cell)
            data += [1 << digit, 0]
        if scope:
            self.constraints.append(Constraint(SUM, scope, data))
        elif total:
            self._refute()

    def _cliques(self, cells: int) -> Iterator[list[int]]:
        """Split cells into a few lists, in each of which all see one another."""
        while cells:
            clique, joining = [], cells
            while joining:
                _, cell = max(((self.sees[cell] & joining).bit_count(), cell) for cell in members(joining))
                clique.append(cell)
                joining &= self.sees[cell]
            cells &= ~bits(clique)
            yield clique

    def _overlaps(self) -> None:
        houses = list(self._houses.values())
        for one, other in chain(product(self._cages, houses), combinations(houses, 2)):
            shared = one.cells & other.cells
            if shared.bit_count() > 1:
                first, second = members(one.cells ^ shared), members(other.cells ^ shared)
                scope = (*first, *second, one.lacking, other.lacking)
                self.constraints.append(Constraint(OVERLAP, scope, [len(first)]))


def bits(positions: Iterable[int]) -> int:
    return sum(1 << position for position in positions)


@lru_cache(maxsize=4096)
def members(mask: int) -> tuple[int, ...]:
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(found)


@cache
def _sets_by_sum(side: int, size: int) -> dict[int, list[int]]:
    sets = defaultdict(list)
    for digits in combinations(range(1, side + 1), size):
        sets[sum(digits)].append(bits(digits))
    return dict(sets)


def _sets_with_sum(side: int, size: int, total: int) -> list[int]:
    return _sets_by_sum(side, size).get(total, [])


@lru_cache(maxsize=256)
def _partners(rows: frozenset[tuple[int, ...]], side: int, differ: bool) -> list[int]:
    partners = [0] * (side + 1)
    for first, second in rows:
        if first != second or not differ:
            partners[first] |= 1 << second
    return partners
