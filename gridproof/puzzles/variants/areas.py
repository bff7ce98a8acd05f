"""Rules on a set of cells, in no order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint, all_different, one_set_of, sum_of
from gridproof.puzzles.sketch import GREY, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, Cells, CellsLike, Grid, Layout, cells_of, named
from gridproof.puzzles.variants.primitives import Distinct, DistinctSum, Primitive
from gridproof.puzzles.variants.rule import Depth, OnCells, clue, repeats, require_in_grid, require_lines
from gridproof.puzzles.variants.variables import Variables

_TINTS = ("#dfe9f7", "#f9e6d2", "#dff0dc", "#f3dff0", "#f7f3cf", "#d8f1f0")


class ExtraRegion(OnCells):
    sentence = "No digit repeats in a shaded area whose parts share a tag, such as A1."
    tag = "A"
    depth = Depth.SHADING

    def violations(self, grid: Grid) -> Iterator[str]:
        return repeats(grid, self.cells)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield all_different(grid.read(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        _draw_areas(sketch, layout, self.tag, self.cells)


@dataclass(frozen=True, init=False, repr=False)
class Cage(OnCells):
    sentence = "Digits in a dashed cage do not repeat, and sum to its small number, if it has one."
    total: int | None
    name: ClassVar[str] = "killer"
    depth: ClassVar[Depth] = Depth.OVER_GRID
    _goes_by_lower = False

    def __init__(self, cells: CellsLike, total: int | None = None) -> None:
        super().__init__(cells)
        self._set(total=None if total is None else clue(total, "a cage's total"))

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        if self.total not in (None, total := sum(grid.read(self.cells))):
            yield f"they sum to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield all_different(digits := grid.read(self.cells))
        if self.total is not None:
            yield sum_of(digits) == self.total

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        cells = layout.indices(self.cells)
        yield Distinct(cells) if self.total is None else DistinctSum(cells, self.total)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        inset = strokes.cage(sketch, self.cells)
        if inset and self.total:
            least_shared = min(sorted(self.cells), key=layout.coverage(Cage).__getitem__)
            strokes.corner_label(sketch, least_shared, str(self.total), 0.23, at_top=True, inset=inset - 0.04)

    def __str__(self) -> str:
        return f"cage {f'{self.total} at ' if self.total else ''}{named(self.cells)}"


class _TaggedCage(OnCells):
    depth = Depth.OVER_GRID

    def _draw_cage(self, sketch: Sketch, label: str) -> None:
        if inset := strokes.cage(sketch, self.cells):
            strokes.corner_label(sketch, min(self.cells), label, 0.23, at_top=True, inset=inset - 0.04)


@dataclass(frozen=True, init=False, repr=False)
class RellikCage(_TaggedCage):
    sentence = "Digits in a cage marked RK do not repeat, and no one or more of them sum to the number after the RK."
    tag = "RK"
    total: int

    def __init__(self, cells: CellsLike, total: int) -> None:
        super().__init__(cells)
        self._set(total=clue(total, "a rellik cage's total"))

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        digits = sorted(set(grid.read(self.cells)))
        for some in (some for size in range(len(digits)) for some in combinations(digits, size + 1)):
            if sum(some) == self.total:
                yield f"{' + '.join(map(str, some))} is {self.total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        def misses_total(digits: tuple[int, ...]) -> bool:
            totals = 0  # a bit for each sum of one or more of them
            for digit in digits:
                totals |= (totals | 1) << digit
            return not totals >> self.total & 1

        sets = combinations(grid.digits, len(self.cells))
        yield one_set_of(grid.read(self.cells), (each for each in sets if misses_total(each)))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_cage(sketch, f"{self.tag}{self.total}")

    def __str__(self) -> str:
        return f"rellik cage {self.total} at {named(self.cells)}"


class EqualityCage(_TaggedCage):
    sentence = (
        "Digits in a cage marked EQ do not repeat. Half are odd and half even; half are below the middle of the "
        "grid's digits, and half above."
    )
    tag = "EQ"

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require(len(self.cells) % 2 == 0, "it needs an even number of cells")

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        digits, middle = grid.read(self.cells), (grid.digits[0] + grid.digits[-1]) / 2
        halves = {
            "odd": [d % 2 == 1 for d in digits],
            "low": [d < middle for d in digits],
            "high": [d > middle for d in digits],
        }
        yield from (f"{sum(half)} are {word}" for word, half in halves.items() if 2 * sum(half) != len(digits))

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        half, bands = len(self.cells) // 2, (grid.digits[: grid.side // 2], grid.digits[::-1][: grid.side // 2])
        sets = (low + high for low, high in product(*(combinations(band, half) for band in bands)))
        yield one_set_of(grid.read(self.cells), (each for each in sets if sum(digit % 2 for digit in each) == half))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_cage(sketch, self.tag)


@dataclass(frozen=True, init=False, repr=False)
class Clone(OnCells):
    """The cells equal their copies, pair by pair."""

    sentence = "Two shaded areas that share a tag, such as C1, hold the same digits in the same places."
    tag = "C"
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

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid[cell] == grid[copy] for cell, copy in zip(self.cells, self.copies))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        shifts = {(copy.row - cell.row, copy.column - cell.column) for cell, copy in zip(self.cells, self.copies)}
        if len(shifts) == 1:  # or a picture would not show which cells are paired
            _draw_areas(sketch, layout, self.tag, self.cells, self.copies)

    def __str__(self) -> str:
        return f"clone {named(self.cells)} of {named(self.copies)}"


class _Indexer(OnCells):
    """A cell's digit says where in its house the cell's own place is written."""

    depth = Depth.SHADING
    tint: ClassVar[str]

    def check(self, layout: Layout) -> None:
        require_in_grid(layout, self.cells)
        require_lines(layout)

    def _pointing(self, grid: Variables, cell: Cell, house: Cells) -> Iterator[Constraint]:
        own = house.index(cell) + 1
        if grid.digits != range(1, len(house) + 1):
            yield grid[cell].among(range(1, len(house) + 1))
        for place, other in enumerate(house, 1):
            if other != cell:
                yield grid.relation((cell, other), _points, place, own)
                grid.model.implied(grid.relation((other, cell), _points, own, place))  # as the house has no repeat

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.shade(layout.indices(self.cells), self.tint)
        for cell in self.cells:
            strokes.corner_label(sketch, cell, self.tag, 0.19, at_top=False)


class RowIndexer(_Indexer):
    sentence = "In a cell marked RI in row R, a digit V means that row V of that column holds R."
    tag = "RI"
    tint = "#c9e2f8"

    def violations(self, grid: Grid) -> Iterator[str]:
        for cell in self.cells:
            if (target := Cell(grid[cell], cell.column)) not in grid or grid[target] != cell.row:
                yield f"{cell} puts {cell.row} in {target}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for cell in self.cells:
            yield from self._pointing(grid, cell, grid.columns[cell.column - 1])


class ColumnIndexer(_Indexer):
    sentence = "In a cell marked CI in column C, a digit V means that column V of that row holds C."
    tag = "CI"
    tint = "#f8cfcf"

    def violations(self, grid: Grid) -> Iterator[str]:
        for cell in self.cells:
            if (target := Cell(cell.row, grid[cell])) not in grid or grid[target] != cell.column:
                yield f"{cell} puts {cell.column} in {target}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for cell in self.cells:
            yield from self._pointing(grid, cell, grid.rows[cell.row - 1])


class BoxIndexer(_Indexer):
    sentence = "In a cell marked BI at place P of its region, in reading order, a digit V means that place V holds P."
    tag = "BI"
    tint = "#cdebc8"

    def check(self, layout: Layout) -> None:
        super().check(layout)
        for cell in self.cells:
            require(cell in layout.region_of, f"{cell} is in no region")

    def violations(self, grid: Grid) -> Iterator[str]:
        for region in grid.regions:
            for place, cell in enumerate(region, 1):
                if cell in self.cells and not 1 <= grid[cell] <= len(region):
                    yield f"{cell} points outside its region"
                elif cell in self.cells and grid[target := region[grid[cell] - 1]] != place:
                    yield f"{cell} puts {place} in {target}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for cell in self.cells:
            yield from self._pointing(grid, cell, grid.region_of[cell])


def _draw_areas(sketch: Sketch, layout: Layout, tag: str, *areas: Cells) -> None:
    """Areas that belong together share a tint and a numbered tag, which stands in each separate part."""
    number = sketch.lane(tag)
    for cells in areas:
        sketch.shade(layout.indices(cells), _TINTS[number % len(_TINTS)])
        has_outline = strokes.enclose(sketch, cells, GREY)
        for cell in cells:
            is_corner = cell.moved(1, 0) not in cells and cell.moved(0, -1) not in cells
            if is_corner or not has_outline:
                strokes.corner_label(sketch, cell, f"{tag}{number + 1}", 0.19, at_top=False)


def _points(first: int, second: int, a: int, b: int) -> bool:
    return a != first or b == second


def windoku(side: int = 9) -> list[ExtraRegion]:
    """The windows between the boxes: four on a 9x9 grid."""
    size = round(side**0.5)
    require(size**2 == side, f"windoku needs a 4x4, 9x9 or 16x16 grid, not {side}x{side}")
    starts, steps = range(2, side - size + 1, size + 1), range(size)
    corners = [Cell(top, left) for top in starts for left in starts]
    return [ExtraRegion(corner.moved(down, right) for down in steps for right in steps) for corner in corners]


STORED = (ExtraRegion, Cage, RellikCage, EqualityCage, Clone, RowIndexer, ColumnIndexer, BoxIndexer)
