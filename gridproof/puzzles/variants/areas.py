"""Rules on a set of cells, in no order."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from gridproof.errors import require
from gridproof.puzzles.sketch import INK, WHITE, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, Cells, CellsLike, Grid, Layout, cells_of, named
from gridproof.puzzles.variants.lowering import distinct, relation
from gridproof.puzzles.variants.primitives import DistinctSum, Primitive
from gridproof.puzzles.variants.rule import Depth, OnCells, clue, repeats

_TINTS = ("#dfe9f7", "#f9e6d2", "#dff0dc", "#f3dff0", "#f7f3cf", "#d8f1f0")


class ExtraRegion(OnCells):
    """No digit repeats in the cells, which may be fewer than the digits."""

    depth = Depth.SHADING

    def violations(self, grid: Grid) -> Iterator[str]:
        return repeats(grid, self.cells)

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        yield distinct(layout, self.cells)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.shade(layout.indices(self.cells), _TINTS[layout.rules_of(ExtraRegion).index(self) % len(_TINTS)])


@dataclass(frozen=True, init=False, repr=False)
class Cage(OnCells):
    """A killer cage: no digit repeats, and they add up to the total if there is one."""

    total: int | None
    name: ClassVar[str] = "killer"
    depth: ClassVar[Depth] = Depth.OVER_GRID

    def __init__(self, cells: CellsLike, total: int | None = None) -> None:
        super().__init__(cells)
        self._set(total=None if total is None else clue(total, "a cage's total"))

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        if self.total not in (None, total := sum(grid.read(self.cells))):
            yield f"they sum to {total}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        yield DistinctSum(layout.indices(self.cells), self.total) if self.total else distinct(layout, self.cells)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.lines(strokes.outline(self.cells, 0.08), INK, 0.018, dashed=True)
        if self.total:
            top, left = (edge - 0.96 for edge in min(self.cells))
            right, bottom = left + 0.04 + 0.15 * len(str(self.total)), top + 0.24
            sketch.polygons([[(left, top), (right, top), (right, bottom), (left, bottom)]], WHITE)
            sketch.text((left + 0.02, top + 0.12), str(self.total), 0.23, align="left")

    def __str__(self) -> str:
        return f"cage {f'{self.total} at ' if self.total else ''}{named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class Clone(OnCells):
    """The cells equal their copies, pair by pair."""

    copies: Cells
    depth: ClassVar[Depth] = Depth.SHADING

    def __init__(self, cells: CellsLike, copies: CellsLike) -> None:
        super().__init__(cells)
        self._set(copies=cells_of(copies))
        require(len(self.copies) == len(self.cells), f"a clone of {len(self.cells)} cells needs as many copies")

    def check(self, layout: Layout) -> None:
        layout.indices(self.cells + self.copies)

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{cell} and {copy} differ" for cell, copy in zip(self.cells, self.copies) if grid[cell] != grid[copy])

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, operator.eq) for pair in zip(self.cells, self.copies))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        tint = _TINTS[-1 - layout.rules_of(Clone).index(self) % len(_TINTS)]
        for cells in (self.cells, self.copies):
            sketch.shade(layout.indices(cells), tint)
            sketch.lines(strokes.outline(cells, 0.06), strokes.SILVER, 0.04)

    def __str__(self) -> str:
        return f"clone {named(self.cells)} of {named(self.copies)}"


class _Indexer(OnCells):
    """A cell's digit says where in its house the cell's own place is written."""

    depth = Depth.SHADING
    tint: ClassVar[str]

    def _pointing(self, layout: Layout, cell: Cell, house: Cells) -> Iterator[Primitive]:
        own = house.index(cell) + 1
        for place, other in enumerate(house, 1):
            if other != cell:
                yield relation(layout, (cell, other), _both_or_neither, place, own)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        """A cell that indexes in several ways shows each colour, one inside another."""
        indexers = [rule for rule in layout.rules if isinstance(rule, _Indexer)]
        for cell in self.cells:
            earlier = {rule.name for rule in indexers[: indexers.index(self)] if cell in rule.cells}
            sketch.shade([layout.index(cell)], self.tint, 1 - 0.22 * len(earlier))


class RowIndexer(_Indexer):
    """The digit v in row r puts r in row v of the same column."""

    tint = "#c9e2f8"

    def violations(self, grid: Grid) -> Iterator[str]:
        for cell in self.cells:
            if grid[target := Cell(grid[cell], cell.column)] != cell.row:
                yield f"{cell} puts {cell.row} in {target}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        for cell in self.cells:
            yield from self._pointing(layout, cell, layout.cells[cell.column - 1 :: layout.side])


class ColumnIndexer(_Indexer):
    """The digit v in column c puts c in column v of the same row."""

    tint = "#f8cfcf"

    def violations(self, grid: Grid) -> Iterator[str]:
        for cell in self.cells:
            if grid[target := Cell(cell.row, grid[cell])] != cell.column:
                yield f"{cell} puts {cell.column} in {target}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        for cell in self.cells:
            yield from self._pointing(layout, cell, layout.cells[(cell.row - 1) * layout.side : cell.row * layout.side])


class BoxIndexer(_Indexer):
    """The digit v in a region's k-th cell puts k in its v-th cell, counting in reading order."""

    tint = "#cdebc8"

    def check(self, layout: Layout) -> None:
        super().check(layout)
        for cell in self.cells:
            require(cell in layout.region_of, f"{cell} is in no region")

    def violations(self, grid: Grid) -> Iterator[str]:
        for region in grid.regions:
            for place, cell in enumerate(region, 1):
                if cell in self.cells and grid[target := region[grid[cell] - 1]] != place:
                    yield f"{cell} puts {place} in {target}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        for cell in self.cells:
            yield from self._pointing(layout, cell, layout.region_of[cell])


def _both_or_neither(first: int, second: int, a: int, b: int) -> bool:
    """The converse holds too, because the house has each digit once."""
    return (a == first) == (b == second)


def windoku(side: int = 9) -> list[ExtraRegion]:
    """The windows between the boxes: four on a 9x9 grid."""
    size = round(side**0.5)
    require(size**2 == side, f"windoku needs a 4x4, 9x9 or 16x16 grid, not {side}x{side}")
    starts, steps = range(2, side - size + 1, size + 1), range(size)
    corners = [Cell(top, left) for top in starts for left in starts]
    return [ExtraRegion(corner.moved(down, right) for down in steps for right in steps) for corner in corners]


STORED = (ExtraRegion, Cage, Clone, RowIndexer, ColumnIndexer, BoxIndexer)
