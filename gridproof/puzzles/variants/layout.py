"""The grid as a rule sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from gridproof.errors import InputError, require
from gridproof.puzzles.variants.cells import Cell, CellLike, Cells, CellsLike, cells_of, is_whole, named
from gridproof.puzzles.variants.shape import Shape

if TYPE_CHECKING:
    from gridproof.puzzles.variants.rule import Rule

__all__ = ["Cell", "CellLike", "Cells", "CellsLike", "Filled", "Grid", "Layout", "cells_of", "is_whole", "named"]

Kind = TypeVar("Kind")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Layout:
    """A puzzle without its digits. Each region lists its cells in reading order.

    `side` is the number of digits. Unless a `shape` says otherwise, it is also that of the rows and of the columns.
    """

    side: int
    regions: tuple[Cells, ...]
    rules: "tuple[Rule, ...]"
    shape: Shape = field(default=Shape.square(0), kw_only=True)

    def __post_init__(self) -> None:
        if not self.shape.rows:
            vars(self)["shape"] = Shape.square(self.side)

    @property
    def digits(self) -> range:
        return self.shape.digits

    @property
    def cells(self) -> Cells:
        """Those of the grid. `shape.cells` goes on with the extra ones."""
        return self.shape.boards[""]

    @cached_property
    def rows(self) -> tuple[Cells, ...]:
        width = self.shape.columns
        return tuple(self.cells[start : start + width] for start in range(0, len(self.cells), width))

    @cached_property
    def columns(self) -> tuple[Cells, ...]:
        return tuple(zip(*self.rows))

    @cached_property
    def region_of(self) -> dict[Cell, Cells]:
        return {cell: region for region in self.regions for cell in region}

    def __contains__(self, cell: Cell) -> bool:
        return not cell.board and cell in self.shape.index_of

    def index(self, cell: Cell) -> int:
        """The cell's number, row by row from 0. The extra cells come after the grid."""
        if (index := self.shape.index_of.get(cell)) is not None:
            return index
        require(not Cell.of(cell).board, f"the puzzle has no extra cell {cell}")
        raise InputError(f"{cell} is outside the {self.shape.rows}x{self.shape.columns} grid")

    def indices(self, cells: Iterable[Cell]) -> tuple[int, ...]:
        return tuple(map(self.index, cells))

    def pairs(self, *steps: tuple[int, int]) -> tuple[tuple[Cell, Cell], ...]:
        """Each two cells of the grid that one of these steps (down, right) joins."""
        return _pairs(self.shape, steps)

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells of its own board that share an edge with it."""
        beside = (cell.moved(-1, 0), cell.moved(0, -1), cell.moved(0, 1), cell.moved(1, 0))
        return [other for other in beside if other in self.shape.index_of]

    def rules_of(self, kind: type[Kind]) -> list[Kind]:
        return [rule for rule in self.rules if isinstance(rule, kind)]

    def coverage(self, kind: type) -> Counter[Cell]:
        """How many rules of this kind each cell is in."""
        if kind not in self._coverages:
            marks: list[Any] = self.rules_of(kind)
            self._coverages[kind] = Counter(cell for mark in marks for cell in mark.cells)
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

    @classmethod
    def of(cls, layout: Layout, digits: Sequence[int]) -> Self:
        return cls(layout.side, layout.regions, layout.rules, digits, shape=layout.shape)


@lru_cache(maxsize=256)
def _pairs(shape: Shape, steps: tuple[tuple[int, int], ...]) -> tuple[tuple[Cell, Cell], ...]:
    joined = ((cell, cell.moved(*step)) for cell in shape.boards[""] for step in steps)
    return tuple((cell, other) for cell, other in joined if other in shape.index_of)
