"""Marks in a cell, on the edge between two, or on a corner."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import dist
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint, sum_of
from gridproof.puzzles.sketch import GREY, INK, PALE, WHITE, Point, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.rule import Depth, OnCells, clue, require_digits, require_in_grid
from gridproof.puzzles.variants.variables import Variables


class Odd(OnCells):
    sentence = "A shaded circle with a dark rim holds an odd digit."
    depth = Depth.CELLS

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{cell} is {grid[cell]}" for cell in self.cells if grid[cell] % 2 == 0)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (digit.among(range(1, 17, 2)) for digit in grid.read(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        for cell in self.cells:
            sketch.circle(strokes.centre(cell), 0.32, strokes.SILVER, GREY, 0.02)


class Even(OnCells):
    sentence = "A small shaded square holds an even digit."
    depth = Depth.CELLS

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{cell} is {grid[cell]}" for cell in self.cells if grid[cell] % 2 == 1)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (digit.among(range(0, 17, 2)) for digit in grid.read(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.shade(layout.indices(self.cells), strokes.SILVER, 0.66)


class _Extreme(OnCells):
    depth = Depth.SHADING

    def check(self, layout: Layout) -> None:
        require_in_grid(layout, self.cells)

    def _borders(self, layout: Layout) -> Iterator[tuple[Cell, Cell]]:
        """Each of the cells, with each neighbour that lacks the same mark."""
        marked = layout.coverage(type(self))
        neighbours = ((cell, cell.moved(*side)) for cell in self.cells for side in strokes.SIDES)
        return ((cell, other) for cell, other in neighbours if other in layout and other not in marked)

    def _draw(self, sketch: Sketch, layout: Layout, tail: float, tip: float) -> None:
        sketch.shade(layout.indices(self.cells), PALE)
        for cell, other in self._borders(layout):
            start, end = (
                strokes.towards(strokes.centre(cell), strokes.centre(other), length) for length in (tail, tip)
            )
            sketch.lines([strokes.chevron(start, end, 0.08)], GREY, 0.035)


class Minimum(_Extreme):
    """Each of the cells is below each orthogonal neighbour that is no minimum itself."""

    sentence = "A cell whose marks point inwards is lower than each neighbour that they point from."

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{cell} is not below {other}" for cell, other in self._borders(grid) if grid[cell] >= grid[other])

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid[cell] < grid[other] for cell, other in self._borders(grid))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw(sketch, layout, 0.5, 0.34)


class Maximum(_Extreme):
    """Each of the cells is above each orthogonal neighbour that is no maximum itself."""

    sentence = "A cell whose marks point outwards is higher than each neighbour that they point to."

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{cell} is not above {other}" for cell, other in self._borders(grid) if grid[cell] <= grid[other])

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid[cell] > grid[other] for cell, other in self._borders(grid))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw(sketch, layout, 0.2, 0.43)


class _OnEdge(OnCells):
    depth = Depth.OVER_GRID
    fewest = most = 2

    def _place(self, sketch: Sketch) -> Point | None:
        """Marks that share an edge stand side by side along it. None if there is no edge, or no room on it."""
        (one, other), (x, y) = self.cells, strokes.centre(*self.cells)
        if dist(one, other) != 1 or (lane := sketch.lane((x, y))) >= strokes.LANES:
            return None
        along = (0, 0.3, -0.3)[lane]
        return (x, y + along) if one.row == other.row else (x + along, y)

    def _dot(self, sketch: Sketch, fill: str, number: int | None) -> None:
        if at := self._place(sketch):
            sketch.circle(at, 0.11 if number is None else 0.15, fill, INK, 0.025)
            if number is not None:
                sketch.text(at, str(number), 0.22, INK if fill == WHITE else WHITE, bold=True)


@dataclass(frozen=True, init=False, repr=False)
class Difference(_OnEdge):
    sentence = "Digits joined by a white dot differ by 1, or by the number in it."
    value: int

    def __init__(self, cells: CellsLike, value: int = 1) -> None:
        super().__init__(cells)
        self._set(value=clue(value, "a difference"))

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted(grid.read(self.cells))
        if high - low != self.value:
            yield f"{low} and {high} differ by {high - low}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield grid.relation(self.cells, _differ_by, self.value)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._dot(sketch, WHITE, None if self.value == 1 else self.value)

    def __str__(self) -> str:
        return f"{'white dot' if self.value == 1 else f'difference {self.value} at'} {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class Ratio(_OnEdge):
    sentence = "Of two digits joined by a black dot, one is the other times 2, or times the number in it."
    value: int

    def __init__(self, cells: CellsLike, value: int = 2) -> None:
        super().__init__(cells)
        self._set(value=clue(value, "a ratio"))

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted(grid.read(self.cells))
        if high != low * self.value:
            yield f"{high} is not {self.value} times {low}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield grid.relation(self.cells, _in_ratio, self.value)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._dot(sketch, INK, None if self.value == 2 else self.value)

    def __str__(self) -> str:
        return f"{'black dot' if self.value == 2 else f'ratio {self.value} at'} {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class XV(_OnEdge):
    """Two cells sum to 10, or `"X"`, or to 5, or `"V"`."""

    sentence = "Digits joined by an X sum to 10, and by a V to 5."
    total: int

    def __init__(self, cells: CellsLike, total: int | str) -> None:
        super().__init__(cells)
        known = {"X": 10, "10": 10, "V": 5, "5": 5}
        require(str(total).upper() in known, f"an XV mark is X or 10, or V or 5, not {repr(total)[:40]}")
        self._set(total=known[str(total).upper()])

    @property
    def letter(self) -> str:
        return "X" if self.total == 10 else "V"

    def violations(self, grid: Grid) -> Iterator[str]:
        if (total := sum(grid.read(self.cells))) != self.total:
            yield f"they sum to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield sum_of(grid.read(self.cells)) == self.total

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        if at := self._place(sketch):
            strokes.label(sketch, at, self.letter, 0.28, edge=None)

    def __str__(self) -> str:
        return f"{self.letter} at {named(self.cells)}"


class Greater(_OnEdge):
    """The first of two cells holds the higher digit."""

    sentence = "A sign between two cells points at the lower digit."

    def violations(self, grid: Grid) -> Iterator[str]:
        higher, lower = grid.read(self.cells)
        if higher <= lower:
            yield f"{higher} is not above {lower}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield grid[self.cells[0]] > grid[self.cells[1]]

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        if at := self._place(sketch):
            down, right = (lower - higher for higher, lower in zip(*self.cells))
            tip = at[0] + 0.07 * right, at[1] + 0.07 * down
            sketch.lines([strokes.chevron((tip[0] - right, tip[1] - down), tip, 0.14)], INK, 0.04)

    def __str__(self) -> str:
        return f"{self.cells[0]} > {self.cells[1]}"


@dataclass(frozen=True, init=False, repr=False)
class Quadruple(OnCells):
    """Each digit is in the cells at least as often as it is listed."""

    sentence = "The digits in a circle on a corner all appear in the four cells around it."
    digits: tuple[int, ...]
    depth: ClassVar[Depth] = Depth.OVER_GRID

    def __init__(self, cells: CellsLike, digits: Iterable[int]) -> None:
        super().__init__(cells)
        require(isinstance(digits, Iterable), "a quadruple's digits are a list, such as [1, 2, 2]")
        self._set(digits=tuple(sorted(clue(digit, "a quadruple's digit", 0, 16) for digit in digits)))
        require(0 < len(self.digits) <= 16, "a quadruple lists from 1 to 16 digits")

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_digits(layout, reversed(self.digits))

    def violations(self, grid: Grid) -> Iterator[str]:
        left = grid.read(self.cells)
        for digit in self.digits:
            if digit in left:
                left.remove(digit)
            else:
                yield f"a {digit} is missing"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells = grid.read(self.cells)
        for digit in dict.fromkeys(self.digits):
            yield sum_of(cell.among([digit]) for cell in cells) >= self.digits.count(digit)
        if len(self.digits) == len(cells):
            yield from (cell.among(self.digits) for cell in cells)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        x, y = strokes.centre(*self.cells)
        is_around_a_corner = len(self.cells) == 4 and all(dist(at, (x, y)) < 1 for at in strokes.path(self.cells))
        if not is_around_a_corner or len(self.digits) > 4 or sketch.lane((x, y)):
            return
        sketch.circle((x, y), 0.29, WHITE, INK, 0.025)
        half = len(self.digits) if len(self.digits) <= 2 else (len(self.digits) + 1) // 2
        rows = [row for row in (self.digits[:half], self.digits[half:]) if row]
        spelt = {
            digit: sketch.spelt(value) if sketch.symbols else str(digit) for value, digit in enumerate(layout.digits, 1)
        }
        for number, row in enumerate(rows):
            sketch.text((x, y + 0.21 * (number - (len(rows) - 1) / 2)), " ".join(spelt[digit] for digit in row), 0.21)

    def __str__(self) -> str:
        return f"quadruple {' '.join(map(str, self.digits))} at {named(self.cells)}"


def _differ_by(gap: int, a: int, b: int) -> bool:
    return a + gap == b or b + gap == a


def _in_ratio(factor: int, a: int, b: int) -> bool:
    return a * factor == b or b * factor == a


STORED = (Odd, Even, Minimum, Maximum, Difference, Ratio, XV, Greater, Quadruple)
