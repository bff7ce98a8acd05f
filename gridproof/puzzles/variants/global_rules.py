"""Rules that hold over the whole grid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint, Variable, all_different, any_of, implies
from gridproof.puzzles.sketch import Sketch
from gridproof.puzzles.variants.layout import Cell, Cells, Grid, Layout, named
from gridproof.puzzles.variants.marks import XV, Difference, Ratio
from gridproof.puzzles.variants.rule import (
    OnCells,
    Rule,
    digits_in,
    flag,
    repeats,
    require_digits,
    require_lines,
    require_square,
)
from gridproof.puzzles.variants.variables import Variables

RIGHT, DOWN = (0, 1), (1, 0)


@dataclass(frozen=True)
class Diagonal(Rule):
    """No digit repeats on the `"rising"` or the `"falling"` diagonal."""

    sentence = "No digit repeats on a diagonal that is drawn from corner to corner."
    direction: str

    def __post_init__(self) -> None:
        require(self.direction in ("rising", "falling"), f"a diagonal is 'rising' or 'falling', not {self.direction!r}")

    def check(self, layout: Layout) -> None:
        require_square(layout)

    def violations(self, grid: Grid) -> Iterator[str]:
        if self.direction == "falling":
            return repeats(grid, (cell for cell in grid.cells if cell.row == cell.column))
        return repeats(grid, (cell for cell in grid.cells if cell.row + cell.column == len(grid.rows) + 1))

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        rows = grid.rows if self.direction == "falling" else reversed(grid.rows)
        yield grid.distinct(row[place] for place, row in enumerate(rows))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        left, right = (0, sketch.rows) if self.direction == "falling" else (sketch.rows, 0)
        sketch.lines([[(0, left), (sketch.columns, right)]], "#5fb8e8", 0.04)

    def __str__(self) -> str:
        return f"{self.direction} diagonal"


@dataclass(frozen=True)
class AntiKnight(Rule):
    sentence = "Cells a knight's move apart differ."

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in _equal_cells(grid):
            if {abs(one.row - other.row), abs(one.column - other.column)} == {1, 2}:
                yield f"{grid[one]} is in both {one} and {other}, a knight's move apart"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return map(grid.distinct, grid.pairs((1, -2), (1, 2), (2, -1), (2, 1)))


@dataclass(frozen=True)
class AntiKing(Rule):
    sentence = "Cells a king's move apart differ."

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in _equal_cells(grid):
            if max(abs(one.row - other.row), abs(one.column - other.column)) == 1:
                yield f"{grid[one]} is in both {one} and {other}, a king's move apart"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        straight = (RIGHT, DOWN) if grid.shape.raw else ()  # elsewhere rows and columns see to these
        return map(grid.distinct, grid.pairs((1, -1), (1, 1), *straight))


@dataclass(frozen=True)
class DisjointGroups(Rule):
    sentence = "Cells at the same place in their regions, counted in reading order, differ."

    def check(self, layout: Layout) -> None:
        require(layout.regions, "the grid has no regions")

    def violations(self, grid: Grid) -> Iterator[str]:
        for place in range(len(grid.regions[0])):
            yield from repeats(grid, (region[place] for region in grid.regions))

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return map(grid.distinct, zip(*grid.regions))


@dataclass(frozen=True)
class NonConsecutive(Rule):
    """A dot of either colour exempts its two cells, unless `despite_dots`."""

    sentence = "Neighbours with no dot between them are not consecutive."
    despite_dots: bool = False

    def __post_init__(self) -> None:
        flag(self.despite_dots, "despite_dots")

    def _pairs(self, layout: Layout) -> list[tuple[Cell, Cell]]:
        return _unmarked(layout) if self.despite_dots else _unmarked(layout, Difference, Ratio)

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in self._pairs(grid):
            if abs(grid[one] - grid[other]) == 1:
                yield f"{one} and {other} are consecutive"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _not_consecutive) for pair in self._pairs(grid))

    def describe(self, layout: Layout) -> str:
        return "Neighbours are never consecutive." if self.despite_dots else self.sentence

    def __str__(self) -> str:
        return f"{self.name} despite dots" if self.despite_dots else self.name


@dataclass(frozen=True)
class NegativeRatio(Rule):
    sentence = "Neighbours with no dot between them are not in the ratio 2, nor in one that a black dot shows."

    def violations(self, grid: Grid) -> Iterator[str]:
        shown = [dot.value for dot in grid.rules_of(Ratio)]
        for one, other in _unmarked(grid, Difference, Ratio):
            low, high = sorted(grid.read((one, other)))
            if factors := [factor for factor in (2, *shown) if high == factor * low]:
                yield f"{one} and {other} are in the ratio {factors[0]}, but have no dot"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        factors = frozenset({2, *(dot.value for dot in grid.rules_of(Ratio))})
        return (grid.relation(pair, _in_no_ratio, factors) for pair in _unmarked(grid, Difference, Ratio))


@dataclass(frozen=True)
class NegativeXV(Rule):
    sentence = "Neighbours with no X or V between them sum to neither 10 nor 5."
    name: ClassVar[str] = "negative-xv"

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in _unmarked(grid, XV):
            if (total := grid[one] + grid[other]) in (5, 10):
                yield f"{one} and {other} sum to {total}, but have no X or V"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _neither_x_nor_v) for pair in _unmarked(grid, XV))


@dataclass(frozen=True)
class AntiTaxicab(Rule):
    sentence = "Two cells with the same digit are never that many steps apart, along rows and columns."

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in _equal_cells(grid):
            if abs(one.row - other.row) + abs(one.column - other.column) == grid[one]:
                yield f"{grid[one]} is in both {one} and {other}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for digit in filter(None, grid.digits):
            steps = [(digit - abs(right), right) for right in range(1 - digit, digit + 1)]
            yield from (any_of(grid[one] != digit, grid[other] != digit) for one, other in grid.pairs(*steps))


@dataclass(frozen=True, init=False)
class EverySquare(Rule):
    """Every 2x2 square has a digit from each of the sets, such as 123, 456 and 789 for global entropy."""

    sets: tuple[tuple[int, ...], ...]

    def __init__(self, sets: Iterable[Iterable[int]]) -> None:
        require(isinstance(sets, Iterable), "the sets are a list, such as [[1, 2], [3, 4]]")
        self._set(sets=tuple(sorted(map(digits_in, sets))))
        require(0 < len(self.sets) <= 16, "there are from 1 to 16 sets")

    def violations(self, grid: Grid) -> Iterator[str]:
        for square, digits in product(_squares(grid), self.sets):
            if set(digits).isdisjoint(grid.read(square)):
                yield f"{named(square)} have none of {', '.join(map(str, digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (any_of(grid[cell].among(each) for cell in square) for square in _squares(grid) for each in self.sets)

    def __str__(self) -> str:
        return f"every 2x2 square has {' and '.join('one of ' + ' '.join(map(str, each)) for each in self.sets)}"


@dataclass(frozen=True)
class DutchFlatmates(Rule):
    sentence = "Each 5 has a 1 just above it or a 9 just below it."

    def check(self, layout: Layout) -> None:
        require_digits(layout, [9])

    def violations(self, grid: Grid) -> Iterator[str]:
        for column in grid.columns:
            digits = [None, *grid.read(column), None]
            for cell, above, digit, below in zip(column, digits, digits[1:], digits[2:]):
                if digit == 5 and above != 1 and below != 9:
                    yield f"the 5 in {cell} has neither"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for cell in grid.cells:
            mates = (cell.moved(-1, 0), 1), (cell.moved(1, 0), 9)
            yield any_of(grid[cell] != 5, *(grid[other] == digit for other, digit in mates if other in grid))


@dataclass(frozen=True)
class Doppelganger(Rule):
    """If the shape has the extra boards "row", "column" or "box", they show what each of those houses lacks."""

    sentence = (
        "Each row, column and region has a 0, and so lacks one digit. The rows lack different digits; so do the "
        "columns, and the regions; and so do the row, the column and the region of each 0."
    )

    def _houses(self, layout: Layout) -> dict[str, tuple[Cells, ...]]:
        return {"row": layout.rows, "column": layout.columns, "box": layout.regions}

    def check(self, layout: Layout) -> None:
        require_lines(layout)
        for board, houses in self._houses(layout).items():
            is_sized = 0 in layout.digits and all(len(house) == layout.digits[-1] for house in houses)
            require(is_sized, "it needs houses of n cells, and the digits 0 to n")
            is_matched = len(layout.shape.boards.get(board, houses)) == len(houses)
            require(is_matched, f"the board {board} needs {len(houses)} cells")

    def violations(self, grid: Grid) -> Iterator[str]:
        lacked_at = defaultdict[Cell, list[int]](list)
        for board, houses in self._houses(grid).items():
            lacked = [min(set(grid.digits) - set(grid.read(house))) for house in houses]
            is_shown = board not in grid.shape.boards or grid.read(grid.shape.boards[board]) == lacked
            if 0 in lacked or len(set(lacked)) < len(lacked) or not is_shown:
                yield f"{board} by {board}, the grid lacks {', '.join(map(str, lacked))}"
            for house, digit in zip(houses, lacked):
                for cell in house:
                    lacked_at[cell].append(digit)
        for cell, lacked in lacked_at.items():
            if grid[cell] == 0 and len(set(lacked)) < len(lacked):
                yield f"the houses of {cell} lack {', '.join(map(str, lacked))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        lacked_at = defaultdict[Cell, list[Variable]](list)
        for board, houses in self._houses(grid).items():
            lacks = grid.read(grid.shape.boards.get(board, ())) or [grid.hidden(grid.digits) for _ in houses]
            yield all_different(lacks)
            for house, lacked in zip(houses, lacks):
                yield from (lacked != 0, all_different(*grid.read(house), lacked))
                for cell in house:
                    lacked_at[cell].append(lacked)
        yield from (implies(grid[cell] == 0, all_different(lacked)) for cell, lacked in lacked_at.items())


def _squares(layout: Layout) -> list[Cells]:
    return [(cell, cell.moved(*RIGHT), cell.moved(*DOWN), across) for cell, across in layout.pairs((1, 1))]


def _equal_cells(grid: Grid) -> Iterator[tuple[Cell, Cell]]:
    for digit in grid.digits:
        yield from combinations([cell for cell, value in zip(grid.cells, grid.values) if value == digit], 2)


def _unmarked(layout: Layout, *kinds: type[OnCells]) -> list[tuple[Cell, Cell]]:
    marked = {tuple(sorted(mark.cells)) for kind in kinds for mark in layout.rules_of(kind)}
    return [pair for pair in layout.pairs(RIGHT, DOWN) if pair not in marked]


def _not_consecutive(a: int, b: int) -> bool:
    return a + 1 != b and b + 1 != a


def _in_no_ratio(factors: frozenset[int], a: int, b: int) -> bool:
    return all(a * factor != b and b * factor != a for factor in factors)


def _neither_x_nor_v(a: int, b: int) -> bool:
    return b != 5 - a and b != 10 - a


STORED = (
    Diagonal, AntiKnight, AntiKing, DisjointGroups, NonConsecutive, NegativeRatio, NegativeXV, AntiTaxicab, EverySquare,
    DutchFlatmates, Doppelganger,
)  # fmt: skip
