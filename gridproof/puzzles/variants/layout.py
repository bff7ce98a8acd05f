"""Cells as setters name them, and the grid as a rule sees it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, Self, TypeVar

from gridproof.errors import InputError

if TYPE_CHECKING:
    from gridproof.puzzles.variants.rule import OnCells, Rule

Kind = TypeVar("Kind")
Value = TypeVar("Value")


class Cell(NamedTuple):
    """Counted from 1. Rows and columns 0 and n + 1 lie outside the grid."""

    row: int
    column: int

    @classmethod
    def of(cls, name: "CellLike") -> Self:
        """From `"r4c7"` or `(4, 7)`."""
        if isinstance(name, str) and (match := re.fullmatch(r"\s*[rR](\d{1,3})[cC](\d{1,3})\s*", name)):
            return cls(int(match[1]), int(match[2]))
        if isinstance(name, tuple | list) and len(name) == 2 and all(map(is_whole, name)):
            return cls(*map(int, name))
        raise InputError(f"a cell is named like r4c7 or (4, 7), not {repr(name)[:40]}")

    def moved(self, down: int, right: int) -> "Cell":
        return Cell(self.row + down, self.column + right)

    def __str__(self) -> str:
        return f"r{self.row}c{self.column}"


Cells = tuple[Cell, ...]
CellLike = str | Sequence[int]
CellsLike = str | Iterable[CellLike]


def cells_of(names: CellsLike) -> Cells:
    """From `"r1c1 r1c2"`, with spaces, commas or nothing between the names, or from a list of cells."""
    if isinstance(names, str):
        names = filter(None, re.split(r"[\s,]+|(?<=\d)(?=[rR])", names))
    if not isinstance(names, Iterable):
        raise InputError(f"cells are named like 'r1c1 r1c2', not {repr(names)[:40]}")
    return tuple(map(Cell.of, names))


def named(cells: Iterable[Cell]) -> str:
    return " ".join(map(str, cells))


def is_whole(number: object) -> bool:
    return hasattr(number, "__index__") and not isinstance(number, bool)


@dataclass(frozen=True)
class Layout:
    """A puzzle without its digits. Each region lists its cells in reading order."""

    side: int
    regions: tuple[Cells, ...]
    rules: "tuple[Rule, ...]"

    @property
    def digits(self) -> range:
        return range(1, self.side + 1)

    @property
    def cells(self) -> Cells:
        return _every_cell(self.side)

    @cached_property
    def region_of(self) -> dict[Cell, Cells]:
        return {cell: region for region in self.regions for cell in region}

    def __contains__(self, cell: Cell) -> bool:
        return 1 <= cell.row <= self.side and 1 <= cell.column <= self.side

    def index(self, cell: Cell) -> int:
        """The cell's number, row by row from 0."""
        (row, column), side = cell, self.side
        if not (0 < row <= side and 0 < column <= side):
            raise InputError(f"{cell} is outside the {side}x{side} grid")
        return (row - 1) * side + column - 1

    def indices(self, cells: Iterable[Cell]) -> tuple[int, ...]:
        return tuple(map(self.index, cells))

    def pairs(self, *steps: tuple[int, int]) -> tuple[tuple[Cell, Cell], ...]:
        """Each two cells that one of these steps (down, right) joins."""
        return _pairs(self.side, steps)

    def rules_of(self, kind: type[Kind]) -> list[Kind]:
        return [rule for rule in self.rules if isinstance(rule, kind)]

    def coverage(self, kind: "type[OnCells]") -> Counter[Cell]:
        """How many rules of this kind each cell is in."""
        if kind not in self._coverages:
            self._coverages[kind] = Counter(cell for rule in self.rules_of(kind) for cell in rule.cells)
        return self._coverages[kind]

    @cached_property
    def _coverages(self) -> dict[type, Counter[Cell]]:
        return {}


@dataclass(frozen=True)
class Filled(Layout, Generic[Value]):
    """Something for each cell, as `grid[cell]`, `grid["r4c7"]` or `grid[4, 7]`."""

    values: Sequence[Value]

    def __getitem__(self, cell: CellLike) -> Value:
        return self.values[self.index(cell if isinstance(cell, Cell) else Cell.of(cell))]

    def read(self, cells: Iterable[CellLike]) -> list[Value]:
        return [self[cell] for cell in (cells_of(cells) if isinstance(cells, str) else cells)]


class Grid(Filled[int]):
    """A grid with a digit in each cell."""


@cache
def _every_cell(side: int) -> Cells:
    return tuple(Cell(row, column) for row in range(1, side + 1) for column in range(1, side + 1))


@cache
def _pairs(side: int, steps: tuple[tuple[int, int], ...]) -> tuple[tuple[Cell, Cell], ...]:
    cells, inside = _every_cell(side), set(_every_cell(side))
    return tuple((cell, cell.moved(*step)) for cell in cells for step in steps if cell.moved(*step) in inside)
