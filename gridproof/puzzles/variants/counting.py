"""Rules that count the digits of some cells, or look one up. A cell that is named twice counts twice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from gridproof.errors import require
from gridproof.modelling import Constraint, Expression, Variable, any_of, implies, sum_of
from gridproof.puzzles.sketch import INK, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellLike, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.rule import Depth, OnCells, OnGroups, clue, flag
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.puzzles.variants.variables import Variables


@dataclass(frozen=True, init=False, repr=False)
class Counts(OnCells):
    """Each digit of `times`, such as {3: 2, 5: 0}, is in the cells exactly so often, or at least so often."""

    may_revisit = True
    times: tuple[tuple[int, int], ...]
    at_least: bool = False

    def __init__(self, cells: CellsLike, times: Mapping[int, int], at_least: bool = False) -> None:
        super().__init__(cells)
        require(isinstance(times, Mapping | list | tuple) and times, "times has a count for each digit, as in {3: 2}")
        counted = ((clue(digit, "a digit", 0), clue(count, "a count", 0)) for digit, count in dict(times).items())
        self._set(times=tuple(sorted(counted)), at_least=flag(at_least, "at_least"))

    def violations(self, grid: Grid) -> Iterator[str]:
        found = Counter(grid.read(self.cells))
        for digit, due in self.times:
            if found[digit] < due or (found[digit] > due and not self.at_least):
                yield f"the count of {digit} is {found[digit]}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells = grid.read(self.cells)
        for digit, due in self.times:
            yield _count(cells, digit) >= due if self.at_least else _count(cells, digit) == due
        if sum(due for _, due in self.times) >= len(cells):
            yield from (cell.among(digit for digit, _ in self.times) for cell in cells)

    def __str__(self) -> str:
        counts = " and ".join(f"{due} of the digit {digit}" for digit, due in self.times)
        return f"{'at least' if self.at_least else 'exactly'} {counts} in {named(self.cells)}"


class CountingCircles(OnCells):
    sentence = "A digit in a circle with a tag, such as CC1, says how many circles with that tag hold that digit."
    tag = "CC"
    depth = Depth.CELLS

    def violations(self, grid: Grid) -> Iterator[str]:
        found = Counter(grid.read(self.cells))
        return (f"the count of {digit} is {count}" for digit, count in found.items() if count != digit)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells, shares = grid.read(self.cells), {digit: grid.hidden({0, digit}) for digit in grid.digits}
        yield sum_of(shares.values()) == len(cells)
        for digit, share in shares.items():
            yield _count(cells, digit) == share
            yield from (implies(share == 0, cell != digit) for cell in cells)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        if len(set(self.cells)) == len(self.cells):  # or a picture would not show that a cell counts twice
            number = sketch.lane(self.tag) + 1
            for cell in self.cells:
                sketch.circle(strokes.centre(cell), 0.4, None, INK, 0.025)
                strokes.corner_label(sketch, cell, f"{self.tag}{number}", 0.16, at_top=False)


@dataclass(frozen=True, init=False, repr=False)
class CountDistinct(OnCells):
    """The digit in the `counter` is the number of different digits in the cells."""

    may_revisit = True
    counter: Cell

    def __init__(self, counter: CellLike, cells: CellsLike) -> None:
        super().__init__(cells)
        self._set(counter=Cell.of(counter))

    def check(self, layout: Layout) -> None:
        layout.indices((self.counter, *self.cells))

    def violations(self, grid: Grid) -> Iterator[str]:
        if (count := len(set(grid.read(self.cells)))) != grid[self.counter]:
            yield f"there are {count}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells, is_used = grid.read(self.cells), {digit: grid.hidden((0, 1)) for digit in grid.digits}
        yield sum_of(is_used.values()) == grid[self.counter]
        for digit, used in is_used.items():
            yield any_of(used == 0, *(cell == digit for cell in cells))
            yield from (implies(cell == digit, used == 1) for cell in cells)

    def __str__(self) -> str:
        return f"{self.counter} counts the different digits in {named(self.cells)}"


class SameDigits(OnGroups):
    """The groups hold the same digits, equally often and in any order."""

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require(len(set(map(len, self.groups))) == 1, "its groups differ in size")

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in pairwise(self.groups):
            if sorted(grid.read(one)) != sorted(grid.read(other)):
                yield f"{named(one)} and {named(other)} differ"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        if len(self.groups[0]) == 1:
            for (one,), (other,) in pairwise(self.groups):
                yield grid.equal(one, other) if one.board == REGION_BOARD else grid[one] == grid[other]
            return
        for digit in grid.digits:
            count = grid.hidden(range(len(self.groups[0]) + 1))
            yield from (_count(grid.read(group), digit) == count for group in self.groups)

    def __str__(self) -> str:
        cells = [cell for group in self.groups for cell in group]
        if len(cells) == len(self.groups) and all(cell.board == REGION_BOARD for cell in cells):
            return f"one region for {named(cell.on('') for cell in cells)}"
        if len(cells) == len(self.groups):
            return f"one digit throughout {named(cells)}"
        return f"the same digits in {' and in '.join(map(named, self.groups))}"


@dataclass(frozen=True, init=False, repr=False)
class ValueIndexer(OnCells):
    """The digit in the cell `place` says which of the cells, counted from 1, repeats the digit in the cell `value`."""

    may_revisit = True
    value: Cell
    place: Cell

    def __init__(self, value: CellLike, place: CellLike, cells: CellsLike) -> None:
        super().__init__(cells)
        self._set(value=Cell.of(value), place=Cell.of(place))

    def check(self, layout: Layout) -> None:
        layout.indices((self.value, self.place, *self.cells))

    def violations(self, grid: Grid) -> Iterator[str]:
        if not 1 <= (place := grid[self.place]) <= len(self.cells):
            yield f"there is no place {place}"
        elif grid[self.cells[place - 1]] != grid[self.value]:
            yield f"{self.cells[place - 1]} is not {grid[self.value]}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return grid.element(grid[self.place], self.cells, grid[self.value])

    def __str__(self) -> str:
        return f"{self.place} says which of {named(self.cells)} equals {self.value}"


def _count(cells: Iterable[Variable], digit: int) -> Expression:
    return sum_of(cell.among([digit]) for cell in cells)


STORED = (Counts, CountingCircles, CountDistinct, SameDigits, ValueIndexer)
