"""Areas that the solver has to find: connected digits, and the regions of a chaos construction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product, takewhile
from math import inf

from gridproof.errors import require
from gridproof.modelling import (
    Condition,
    Constraint,
    all_different,
    any_of,
    automaton,
    implies,
    sum_of,
)
from gridproof.modelling.constraints import Connected as ConnectedItems
from gridproof.modelling.constraints import InTable
from gridproof.puzzles.sketch import GREY, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellLike, Cells, CellsLike, Grid, Layout, cells_of, named
from gridproof.puzzles.variants.rule import OnCells, Rule, clue, digits_in, repeats, require_in_grid
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.puzzles.variants.variables import Variables


@dataclass(frozen=True, init=False)
class Connected(Rule):
    """The cells that hold these digits, in the grid or on an extra `board`, are one area, perhaps of a given size."""

    digits: tuple[int, ...]
    board: str = ""
    size: int | None = None

    def __init__(self, digits: Iterable[int], board: str = "", size: int | None = None) -> None:
        self._set(digits=digits_in(digits), board=str(board), size=None if size is None else clue(size, "a size"))

    def check(self, layout: Layout) -> None:
        require(self.board in layout.shape.boards, f"the puzzle has no extra board {self.board[:20]}")

    def violations(self, grid: Grid) -> Iterator[str]:
        area = [cell for cell in grid.shape.boards[self.board] if grid[cell] in self.digits]
        if not area or self.size not in (None, len(area)):
            yield f"they are in {len(area)} cells"
        yield from _gaps(area)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells = grid.shape.boards[self.board]
        members = tuple(grid[cell].among(self.digits) for cell in cells)
        if not self.size:
            yield any_of(members)
        yield ConnectedItems(members, _neighbours(grid, cells), self.size)

    def __str__(self) -> str:
        where, size = f" of the board {self.board}" if self.board else "", f" of {self.size}" if self.size else ""
        return f"the cells{where} with {' or '.join(map(str, self.digits))} are one connected area{size}"


@dataclass(frozen=True)
class Chaos(Rule):
    """The grid falls into connected regions that repeat no digit. Their size is by default the longer side.

    The shape needs an extra board "region", as large as the grid, which numbers each cell's region with the grid's
    own digits. So that each partition is one solution, regions are numbered as they are met by a visit to each cell:
    first the top left one, and then always the first that is furthest from those before.
    """

    size: int | None = None

    def __post_init__(self) -> None:
        if self.size is not None:
            clue(self.size, "the size of a region", 2, 16)

    def size_in(self, layout: Layout) -> int:
        return self.size or max(layout.shape.rows, layout.shape.columns)

    def check(self, layout: Layout) -> None:
        _require_region_board(layout)
        require(self.size_in(layout) > 1, "a region has at least 2 cells")
        regions, left = divmod(len(layout.cells), self.size_in(layout))
        require(not left, f"{len(layout.cells)} cells do not fall into regions of {self.size_in(layout)}")
        require(regions <= layout.side, f"the grid has too few digits to number {regions} regions")

    def violations(self, grid: Grid) -> Iterator[str]:
        regions = defaultdict[int, list[Cell]](list)
        for cell in _furthest_first(tuple(grid.cells)):
            regions[grid[cell.on(REGION_BOARD)]].append(cell)
        if list(regions) != list(grid.digits[: len(regions)]):
            yield "the regions are not numbered in the order in which they are met"
        for region in regions.values():
            if len(region) != self.size_in(grid):
                yield f"the region of {region[0]} has {len(region)} cells"
            yield from (*repeats(grid, region), *_gaps(region))

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        size, label_of = self.size_in(grid), {cell: grid[cell.on(REGION_BOARD)] for cell in grid.cells}
        labels = grid.digits[: len(grid.cells) // size]
        yield from (label.among(labels) for label in label_of.values())
        yield automaton(map(label_of.__getitem__, _furthest_first(tuple(grid.cells))), labels[0] - 1, _in_first_order)
        pairs = list(product(labels, grid.digits))  # no two cells have the same label and digit
        codes = [grid.hidden(range(len(pairs))) for _ in grid.cells]
        yield all_different(codes)
        with_label, with_digit = (frozenset(enumerate(halves)) for halves in zip(*pairs))
        for code, (cell, label) in zip(codes, label_of.items()):
            yield from (InTable((code, label), with_label), InTable((code, grid[cell]), with_digit))
        neighbours = _neighbours(grid, grid.cells)
        for number in labels:
            yield ConnectedItems(tuple(label.among([number]) for label in label_of.values()), neighbours, size)
        for cell in grid.cells:
            yield from _within_two_steps(grid, cell)

    def describe(self, layout: Layout) -> str:
        return f"Divide the grid into connected regions of {self.size_in(layout)} cells, in which no digit repeats."

    def __str__(self) -> str:
        return "chaos construction"


@dataclass(frozen=True, init=False, repr=False)
class ChaosArrow(Rule):
    """The digit in the `counter`, plus the offset, counts the cells that its region covers along the arms, unbroken.

    The arms are lines of cells that share their first, which counts once.
    """

    sentence = (
        "A chaos arrow's digit counts the cells along its arms, the first included, until the region changes. From a "
        "cell marked CA the arms run as its small arrows point; with CA+1 there is one cell more than the digit."
    )
    tag = "CA"
    counter: Cell
    arms: tuple[Cells, ...]
    offset: int = 0

    def __init__(self, counter: CellLike, arms: Iterable[CellsLike], offset: int = 0) -> None:
        require(isinstance(arms, Iterable) and not isinstance(arms, str), "the arms are a list of lines of cells")
        self._set(counter=Cell.of(counter), arms=tuple(map(cells_of, arms)), offset=clue(offset, "an offset", 0, 1))
        require(all(self.arms) and len({arm[0] for arm in self.arms}) == 1, "the arms need one first cell")
        require(all(len(set(arm)) == len(arm) for arm in self.arms), "an arm names a cell twice")

    def check(self, layout: Layout) -> None:
        _require_region_board(layout)
        layout.index(self.counter)
        require_in_grid(layout, (cell for arm in self.arms for cell in arm))

    def violations(self, grid: Grid) -> Iterator[str]:
        own = grid[self.arms[0][0].on(REGION_BOARD)]
        runs = (takewhile(lambda cell: grid[cell.on(REGION_BOARD)] == own, arm[1:]) for arm in self.arms)
        if (count := 1 + sum(len(list(run)) for run in runs)) != grid[self.counter] + self.offset:
            yield f"it sees {count}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        lengths = [grid.hidden(range(len(arm))) for arm in self.arms]
        yield 1 + sum_of(lengths) == grid[self.counter] + self.offset
        for arm, length in zip(self.arms, lengths):
            for steps, step in enumerate(pairwise(arm)):
                yield implies(length > steps, _together(grid, *step))
                yield implies(length == steps, ~_together(grid, *step))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        """Only if each arm runs straight from the counter to the edge."""
        arms, start = [arm for arm in self.arms if len(arm) > 1], self.counter
        rays = (
            tuple(takewhile(layout.__contains__, (start.moved(far * down, far * right) for far in range(16))))
            for down, right in _around(Cell(0, 0))[1:]
        )
        if not arms or len(set(arms).intersection(rays)) < len(arms) or sketch.lane((self.tag, start)):
            return
        for arm in arms:
            shaft = [strokes.towards(strokes.centre(arm[0]), strokes.centre(arm[1]), length) for length in (0.26, 0.46)]
            strokes.arrow(sketch, shaft, GREY, 0.035, 0.08)
        strokes.corner_label(sketch, start, self.tag + ("+1" if self.offset else ""), 0.16, at_top=False)

    def __str__(self) -> str:
        arms = " and ".join(named(arm) for arm in self.arms if len(arm) > 1)
        return f"chaos arrow {self.counter}{' plus 1' if self.offset else ''} along {arms or 'nothing'}"


@dataclass(frozen=True, init=False, repr=False)
class ChaosCount(OnCells):
    """The digit in the `counter`, plus the offset, counts those of the cells that lie in the region of the first."""

    sentence = (
        "A chaos count's digit counts those of its cells that lie in the region of the first, which is included. A "
        "cell marked CN counts itself and the eight around it; with CN+1 there is one cell more than the digit."
    )
    tag = "CN"
    may_revisit = True
    counter: Cell
    offset: int = 0

    def __init__(self, counter: CellLike, cells: CellsLike, offset: int = 0) -> None:
        super().__init__(cells)
        self._set(counter=Cell.of(counter), offset=clue(offset, "an offset", 0, 1))

    def check(self, layout: Layout) -> None:
        _require_region_board(layout)
        layout.index(self.counter)
        require_in_grid(layout, self.cells)

    def violations(self, grid: Grid) -> Iterator[str]:
        labels = grid.read(cell.on(REGION_BOARD) for cell in self.cells)
        if (count := labels.count(labels[0])) != grid[self.counter] + self.offset:
            yield f"it counts {count}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        first, *others = self.cells
        yield 1 + sum_of(_together(grid, first, other) for other in others) == grid[self.counter] + self.offset

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        is_around = sorted(self.cells) == sorted(filter(layout.__contains__, _around(self.counter)))
        if is_around and self.cells[0] == self.counter:
            sketch.circle(strokes.centre(self.counter), 0.4, None, GREY, 0.025)
            strokes.corner_label(sketch, self.counter, self.tag + ("+1" if self.offset else ""), 0.16, at_top=False)

    def __str__(self) -> str:
        return f"chaos count {self.counter}{' plus 1' if self.offset else ''} of {named(self.cells)}"


def _around(cell: Cell) -> list[Cell]:
    """The cell, and then the eight that touch it."""
    return [cell.moved(down, right) for down in (0, -1, 1) for right in (0, -1, 1)]


def _require_region_board(layout: Layout) -> None:
    needed, size = tuple(cell.on(REGION_BOARD) for cell in layout.cells), (layout.shape.rows, layout.shape.columns)
    require(layout.shape.boards.get(REGION_BOARD) == needed, f"the shape needs extras={{{REGION_BOARD!r}: {size}}}")


def _together(grid: Variables, one: Cell, other: Cell) -> Condition:
    return grid.equal(one.on(REGION_BOARD), other.on(REGION_BOARD))


def _within_two_steps(grid: Variables, cell: Cell) -> Iterator[Constraint]:
    """What follows for the cells up to two steps away. It names no region, so what a solver learns holds for all."""
    beside = grid.neighbours(cell)
    yield any_of(_together(grid, cell, middle) for middle in beside)
    for middle in beside:
        for far in (far for far in grid.neighbours(middle) if far > cell):
            near, onward, across = (_together(grid, *pair) for pair in ((cell, middle), (middle, far), (cell, far)))
            yield from (
                implies([near, onward], across),
                implies([near, across], onward),
                implies([onward, across], near),
            )
            if far.row != cell.row and far.column != cell.column:
                yield implies(across, grid[cell] != grid[far])


@lru_cache(maxsize=8)
def _furthest_first(cells: Cells) -> Cells:
    """Cells that lie far apart are mostly in different regions. So a solver knows the numbers all over the grid."""
    order, nearest = [], dict.fromkeys(cells, inf)
    while nearest:
        order.append(last := max(nearest, key=nearest.__getitem__))
        del nearest[last]
        for cell, squared in nearest.items():
            nearest[cell] = min(squared, (cell.row - last.row) ** 2 + (cell.column - last.column) ** 2)
    return tuple(order)


def _in_first_order(highest: int, label: int) -> int | None:
    return max(highest, label) if label <= highest + 1 else None


def _gaps(area: Collection[Cell]) -> Iterator[str]:
    reached, unreached = list(area)[:1], set(list(area)[1:])
    for cell in reached:
        beside = unreached & {cell.moved(-1, 0), cell.moved(1, 0), cell.moved(0, -1), cell.moved(0, 1)}
        reached += beside
        unreached -= beside
    if unreached:
        yield f"{min(unreached)} is cut off from {reached[0]}"


def _neighbours(layout: Layout, cells: Collection[Cell]) -> tuple[tuple[int, ...], ...]:
    """For each cell of a board, the places of those beside it."""
    place = {cell: place for place, cell in enumerate(cells)}
    return tuple(tuple(sorted(place[other] for other in layout.neighbours(cell))) for cell in cells)


STORED = (Connected, Chaos, ChaosArrow, ChaosCount)
