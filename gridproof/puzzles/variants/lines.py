"""Lines that compare their digits. A loop repeats its first cell."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from typing import ClassVar

from gridproof.puzzles.sketch import WHITE, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.lowering import relation
from gridproof.puzzles.variants.primitives import DigitSet, Primitive
from gridproof.puzzles.variants.rule import OnCells, clue, repeats


class Line(OnCells):
    may_revisit = True
    colour: ClassVar[str] = strokes.SILVER
    width: ClassVar[float] = 0.2

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        sketch.lines([strokes.path(self.cells)], self.colour, self.width)

    def _ring_ends(self, sketch: Sketch) -> None:
        for end in (self.cells[0], self.cells[-1]):
            sketch.circle(strokes.centre(end), 0.38, WHITE, self.colour, 0.05)


class Thermo(Line):
    """Digits rise from the bulb, which is the first cell."""

    width = 0.28

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{b} is not above {a}" for a, b in pairwise(self.cells) if grid[b] <= grid[a])

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, operator.lt) for pair in pairwise(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        super().draw(sketch, layout)
        sketch.circle(strokes.centre(self.cells[0]), 0.38, self.colour)


class SlowThermo(Line):
    """Digits never fall from the bulb, which is the first cell."""

    colour, width = "#f5c98a", 0.24

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{b} is below {a}" for a, b in pairwise(self.cells) if grid[b] < grid[a])

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, operator.le) for pair in pairwise(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        super().draw(sketch, layout)
        sketch.circle(strokes.centre(self.cells[0]), 0.33, WHITE, self.colour, 0.1)


class Palindrome(Line):
    """The line reads the same both ways."""

    def violations(self, grid: Grid) -> Iterator[str]:
        if (digits := grid.read(self.cells)) != digits[::-1]:
            yield f"it reads {' '.join(map(str, digits))}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        for step in range(len(self.cells) // 2):
            yield relation(layout, (self.cells[step], self.cells[-1 - step]), operator.eq)


@dataclass(frozen=True, init=False, repr=False)
class Whispers(Line):
    """Neighbours on the line differ by at least the gap. The default is half the side, rounded up."""

    gap: int | None
    colour: ClassVar[str] = "#8fe08f"

    def __init__(self, cells: CellsLike, gap: int | None = None) -> None:
        super().__init__(cells)
        self._set(gap=None if gap is None else clue(gap, "a whisper's gap"))

    def violations(self, grid: Grid) -> Iterator[str]:
        for a, b in pairwise(self.cells):
            if (gap := abs(grid[a] - grid[b])) < (self.gap or grid.side / 2):
                yield f"{a} and {b} differ by only {gap}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, _apart, self.gap or (layout.side + 1) // 2) for pair in pairwise(self.cells))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        super().draw(sketch, layout)
        if self.gap not in (None, (layout.side + 1) // 2):
            x, y = strokes.centre(self.cells[0])
            strokes.label(sketch, (x + 0.3, y - 0.3), str(self.gap), 0.22, self.colour)

    def __str__(self) -> str:
        return f"whispers {f'{self.gap} at ' if self.gap else ''}{named(self.cells)}"


class Renban(Line):
    """The line holds a run of digits, in any order."""

    colour = "#efa8ef"

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = sorted(grid[cell] for cell in set(self.cells))
        if any(high != low + 1 for low, high in pairwise(digits)):
            yield f"{' '.join(map(str, digits))} is no run"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        cells = layout.indices(dict.fromkeys(self.cells))
        starts = range(1, layout.side - len(cells) + 2)
        yield DigitSet(cells, tuple(frozenset(range(start, start + len(cells))) for start in starts))


class Nabner(Line):
    """No two digits on the line are equal or consecutive."""

    colour = "#e8d66b"

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        for a, b in combinations(dict.fromkeys(self.cells), 2):
            if abs(grid[a] - grid[b]) == 1:
                yield f"{a} and {b} are consecutive"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        cells = layout.indices(dict.fromkeys(self.cells))
        yield DigitSet(cells, _spread_sets(layout.side, len(cells)))


class Between(Line):
    """The inner digits lie strictly between the ends."""

    colour, width, fewest = "#a5a5a5", 0.09, 2

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted((grid[self.cells[0]], grid[self.cells[-1]]))
        return (f"{cell} is not between {low} and {high}" for cell in self.cells[1:-1] if not low < grid[cell] < high)

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        first, *inner, last = self.cells
        return (relation(layout, (first, cell, last), _in_order) for cell in inner)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        super().draw(sketch, layout)
        self._ring_ends(sketch)


class Lockout(Line):
    """The ends differ by at least half the side, rounded down, and the inner digits lie strictly outside them."""

    colour, width, fewest = "#9db4ee", 0.12, 2

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted((grid[self.cells[0]], grid[self.cells[-1]]))
        if high - low < grid.side // 2:
            yield f"the ends differ by only {high - low}"
        yield from (f"{cell} is within {low} to {high}" for cell in self.cells[1:-1] if low <= grid[cell] <= high)

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        first, *inner, last = self.cells
        yield relation(layout, (first, last), _apart, layout.side // 2)
        yield from (relation(layout, (first, cell, last), _locked_out, layout.side // 2) for cell in inner)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        super().draw(sketch, layout)
        ends = strokes.path((self.cells[0], self.cells[-1]))
        sketch.polygons([strokes.diamond(end, 0.47) for end in ends], "#5b7fdc")
        sketch.polygons([strokes.diamond(end, 0.42) for end in ends], "#eceeff")


class _Cycling(Line):
    def _near(self) -> Iterator[tuple[Cell, Cell]]:
        """The cells that are one or two steps apart."""
        return ((a, b) for steps in (1, 2) for a, b in zip(self.cells, self.cells[steps:]) if a != b)


class Entropic(_Cycling):
    """Any three cells in a row hold a low, a middle and a high digit."""

    colour = "#fbc0a0"

    def violations(self, grid: Grid) -> Iterator[str]:
        size = (grid.side + 1) // 3
        for band in (grid.digits[:size], grid.digits[size:-size], grid.digits[-size:]):
            for a, b in self._near():
                if grid[a] in band and grid[b] in band:
                    yield f"{a} and {b} are both among {band[0]} to {band[-1]}"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, _in_other_bands, layout.side) for pair in self._near())


class Modular(_Cycling):
    """Any three cells in a row differ modulo 3."""

    colour = "#7fd6cf"

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{a} and {b} are equal modulo 3" for a, b in self._near() if grid[a] % 3 == grid[b] % 3)

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        return (relation(layout, pair, _differ_modulo_3) for pair in self._near())


def _apart(gap: int, a: int, b: int) -> bool:
    return a + gap <= b or b + gap <= a


def _in_order(a: int, b: int, c: int) -> bool:
    return a < b < c or a > b > c


def _locked_out(gap: int, first: int, inner: int, last: int) -> bool:
    return _apart(gap, first, last) and (inner - first) * (inner - last) > 0


def _in_other_bands(side: int, a: int, b: int) -> bool:
    cuts = (side + 1) // 3, side - (side + 1) // 3
    return any((a <= cut) != (b <= cut) for cut in cuts)


def _differ_modulo_3(a: int, b: int) -> bool:
    return (a - b) % 3 != 0


@cache
def _spread_sets(side: int, size: int) -> tuple[frozenset[int], ...]:
    """Moving the i-th digit of any set up by i leaves a gap after each."""
    packed = combinations(range(1, side - size + 2), size)
    return tuple(frozenset(digit + shift for shift, digit in enumerate(digits)) for digits in packed)


STORED = (Thermo, SlowThermo, Palindrome, Whispers, Renban, Nabner, Between, Lockout, Entropic, Modular)
