"""Rules that hold over the whole grid."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint
from gridproof.puzzles.sketch import Sketch
from gridproof.puzzles.variants.layout import Cell, Grid, Layout
from gridproof.puzzles.variants.marks import XV, Difference, Ratio
from gridproof.puzzles.variants.rule import OnCells, Rule, repeats, require_square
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
    sentence = "Neighbours with no dot between them are not consecutive."

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in _unmarked(grid, Difference, Ratio):
            if abs(grid[one] - grid[other]) == 1:
                yield f"{one} and {other} are consecutive"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _not_consecutive) for pair in _unmarked(grid, Difference, Ratio))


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


STORED = (Diagonal, AntiKnight, AntiKing, DisjointGroups, NonConsecutive, NegativeRatio, NegativeXV)
