"""Lines that compare their digits. A loop repeats its first cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from math import dist
from typing import ClassVar

from gridproof.modelling import Constraint, one_set_of
from gridproof.puzzles.sketch import WHITE, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.rule import OnCells, clue, repeats
from gridproof.puzzles.variants.variables import Variables

#: How far each lane lies from the middles of the cells. No shift runs along a row, a column or a diagonal.
_SHIFTS = ((0, 0), (0.3, 0.2), (-0.3, -0.2))


class Line(OnCells):
    may_revisit = True
    colour: ClassVar[str] = strokes.SILVER
    width: ClassVar[float] = 0.17

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        """Tagged lines that share a cell run side by side. The tag takes a step that has no dot or tag yet."""
        lane = sketch.lane(*(("line", cell) for cell in self.cells))
        steps = [step for step in pairwise(self.cells) if strokes.centre(*step) not in sketch.taken]
        if not strokes.is_unbroken(self.cells) or (self.tag and (lane >= strokes.LANES or not steps)):
            return
        right, down = _SHIFTS[lane if self.tag else 0]
        sketch.lines([[(x + right, y + down) for x, y in strokes.path(self.cells)]], self.colour, self.width)
        self._draw_ends(sketch)
        if self.tag:
            lines_in = layout.coverage(Line)
            # The tags of other lines would crowd this one, and diagonal steps may cross.
            x, y = strokes.centre(*min(steps, key=lambda step: (sum(lines_in[cell] for cell in step), dist(*step))))
            sketch.lane((x, y))
            strokes.label(sketch, (x + right, y + down), self._label(layout))

    def _draw_ends(self, sketch: Sketch) -> None:
        """Add what the line has beside its stroke and its tag."""

    def _label(self, layout: Layout) -> str:
        return self.tag


class RingedLine(Line):
    def _draw_ends(self, sketch: Sketch) -> None:
        for end in (self.cells[0], self.cells[-1]):
            sketch.circle(strokes.centre(end), 0.42, WHITE, self.colour, 0.05)


class Thermo(Line):
    """Digits rise from the bulb, which is the first cell."""

    sentence = "Digits rise along a thermometer from its solid bulb."
    width = 0.28

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{b} is not above {a}" for a, b in pairwise(self.cells) if grid[b] <= grid[a])

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (a < b for a, b in pairwise(grid.read(self.cells)))

    def _draw_ends(self, sketch: Sketch) -> None:
        sketch.circle(strokes.centre(self.cells[0]), 0.38, self.colour)


class SlowThermo(Line):
    """Digits never fall from the bulb, which is the first cell."""

    sentence = "Digits never fall along a line marked S from its hollow bulb."
    tag = "S"
    colour, width = "#f5c98a", 0.24

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{b} is below {a}" for a, b in pairwise(self.cells) if grid[b] < grid[a])

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (a <= b for a, b in pairwise(grid.read(self.cells)))

    def _draw_ends(self, sketch: Sketch) -> None:
        sketch.circle(strokes.centre(self.cells[0]), 0.33, WHITE, self.colour, 0.1)


class Palindrome(Line):
    sentence = "A line marked P reads the same both ways."
    tag = "P"

    def violations(self, grid: Grid) -> Iterator[str]:
        if (digits := grid.read(self.cells)) != digits[::-1]:
            yield f"it reads {' '.join(map(str, digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits = grid.read(self.cells)
        return (digits[step] == digits[-1 - step] for step in range(len(digits) // 2))


@dataclass(frozen=True, init=False, repr=False)
class Whispers(Line):
    """Neighbours on the line differ by at least the gap. The default is half the side, rounded up."""

    sentence = "Neighbours on a line marked W differ by at least the number after the W."
    tag = "W"
    gap: int | None
    colour: ClassVar[str] = "#8fe08f"

    def __init__(self, cells: CellsLike, gap: int | None = None) -> None:
        super().__init__(cells)
        self._set(gap=None if gap is None else clue(gap, "a whisper's gap"))

    def violations(self, grid: Grid) -> Iterator[str]:
        for a, b in pairwise(self.cells):
            if (gap := abs(grid[a] - grid[b])) < (self.gap or grid.side / 2):
                yield f"{a} and {b} differ by only {gap}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _apart, self.gap or (grid.side + 1) // 2) for pair in pairwise(self.cells))

    def _label(self, layout: Layout) -> str:
        return f"{self.tag}{self.gap or (layout.side + 1) // 2}"

    def __str__(self) -> str:
        return f"whispers {f'{self.gap} at ' if self.gap else ''}{named(self.cells)}"


class Renban(Line):
    sentence = "A line marked R holds consecutive digits, in any order."
    tag = "R"
    colour = "#efa8ef"

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = sorted(grid[cell] for cell in set(self.cells))
        if any(high != low + 1 for low, high in pairwise(digits)):
            yield f"{' '.join(map(str, digits))} is no run"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits = grid.read(dict.fromkeys(self.cells))
        starts = range(grid.digits[0], grid.digits[-1] - len(digits) + 2)
        yield one_set_of(digits, (range(start, start + len(digits)) for start in starts))


class Nabner(Line):
    sentence = "No two digits on a line marked N are equal or consecutive."
    tag = "N"
    colour = "#e8d66b"

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        for a, b in combinations(dict.fromkeys(self.cells), 2):
            if abs(grid[a] - grid[b]) == 1:
                yield f"{a} and {b} are consecutive"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits = grid.read(dict.fromkeys(self.cells))
        yield one_set_of(digits, _spread_sets(grid.digits, len(digits)))


class Between(RingedLine):
    sentence = "Digits on a line marked B lie strictly between those in the circles at its ends."
    tag = "B"
    colour, width, fewest = "#a5a5a5", 0.09, 2

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted((grid[self.cells[0]], grid[self.cells[-1]]))
        return (f"{cell} is not between {low} and {high}" for cell in self.cells[1:-1] if not low < grid[cell] < high)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        first, *inner, last = self.cells
        return (grid.relation((first, cell, last), _in_order) for cell in inner)


@dataclass(frozen=True, init=False, repr=False)
class Lockout(Line):
    """The ends differ by at least the gap, and the inner digits lie strictly outside them.

    The default gap is half the side, rounded down.
    """

    sentence = (
        "The diamonds of a line marked L differ by at least the number after the L, and the digits on the line "
        "lie strictly outside their range."
    )
    tag = "L"
    colour, width, fewest = "#9db4ee", 0.12, 2
    gap: int | None = None

    def __init__(self, cells: CellsLike, gap: int | None = None) -> None:
        super().__init__(cells)
        self._set(gap=None if gap is None else clue(gap, "a lockout's gap"))

    def violations(self, grid: Grid) -> Iterator[str]:
        low, high = sorted((grid[self.cells[0]], grid[self.cells[-1]]))
        if high - low < (self.gap or grid.side // 2):
            yield f"the ends differ by only {high - low}"
        yield from (f"{cell} is within {low} to {high}" for cell in self.cells[1:-1] if low <= grid[cell] <= high)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        first, *inner, last = self.cells
        gap = self.gap or grid.side // 2
        yield grid.relation((first, last), _apart, gap)
        yield from (grid.relation((first, cell, last), _locked_out, gap) for cell in inner)

    def _draw_ends(self, sketch: Sketch) -> None:
        ends = strokes.path((self.cells[0], self.cells[-1]))
        sketch.polygons([strokes.diamond(end, 0.47) for end in ends], "#5b7fdc")
        sketch.polygons([strokes.diamond(end, 0.42) for end in ends], "#eceeff")

    def _label(self, layout: Layout) -> str:
        return f"{self.tag}{self.gap or layout.side // 2}"

    def __str__(self) -> str:
        return f"lockout {f'{self.gap} at ' if self.gap else ''}{named(self.cells)}"


class _Cycling(Line):
    def _near(self, period: int = 3) -> Iterator[tuple[Cell, Cell]]:
        """The cells that are fewer steps apart than this."""
        return ((a, b) for steps in range(1, period) for a, b in zip(self.cells, self.cells[steps:]) if a != b)


class Entropic(_Cycling):
    sentence = "Digits one or two steps apart on a line marked E are not both low, both middle or both high."
    tag = "E"
    colour = "#fbc0a0"

    def violations(self, grid: Grid) -> Iterator[str]:
        size = (grid.side + 1) // 3
        for band in (grid.digits[:size], grid.digits[size:-size], grid.digits[-size:]):
            for a, b in self._near():
                if grid[a] in band and grid[b] in band:
                    yield f"{a} and {b} are both among {band[0]} to {band[-1]}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _in_other_bands, grid.digits) for pair in self._near())

    def describe(self, layout: Layout) -> str:
        size = (layout.side + 1) // 3
        return f"{self.sentence} Low is up to {layout.digits[size - 1]}, and high is from {layout.digits[-size]}."


@dataclass(frozen=True, init=False, repr=False)
class Modular(_Cycling):
    sentence = "Digits one or two steps apart on a line marked M leave different remainders when divided by 3."
    tag = "M"
    colour = "#7fd6cf"
    modulus: int = 3

    def __init__(self, cells: CellsLike, modulus: int = 3) -> None:
        super().__init__(cells)
        self._set(modulus=clue(modulus, "a modulus", most=100))

    def violations(self, grid: Grid) -> Iterator[str]:
        for a, b in self._near(self.modulus):
            if grid[a] % self.modulus == grid[b] % self.modulus:
                yield f"{a} and {b} are equal modulo {self.modulus}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (grid.relation(pair, _differ_modulo, self.modulus) for pair in self._near(self.modulus))

    def describe(self, layout: Layout) -> str:
        if (m := self.modulus) == 3:
            return self.sentence
        return f"Any {m} digits in a row on a line marked M{m} leave different remainders when divided by {m}."

    def _label(self, layout: Layout) -> str:
        return self.tag if self.modulus == 3 else f"{self.tag}{self.modulus}"

    def __str__(self) -> str:
        return f"modular {'' if self.modulus == 3 else f'{self.modulus} at '}{named(self.cells)}"


def _apart(gap: int, a: int, b: int) -> bool:
    return a + gap <= b or b + gap <= a


def _in_order(a: int, b: int, c: int) -> bool:
    return a < b < c or a > b > c


def _locked_out(gap: int, first: int, inner: int, last: int) -> bool:
    return _apart(gap, first, last) and (inner - first) * (inner - last) > 0


def _in_other_bands(digits: range, a: int, b: int) -> bool:
    size = (len(digits) + 1) // 3
    cuts = digits[0] + size - 1, digits[-1] - size
    return any((a <= cut) != (b <= cut) for cut in cuts)


def _differ_modulo(modulus: int, a: int, b: int) -> bool:
    return (a - b) % modulus != 0


@cache
def _spread_sets(digits: range, size: int) -> tuple[frozenset[int], ...]:
    """Moving the i-th digit of any set up by i leaves a gap after each."""
    packed = combinations(range(digits[0], digits[-1] - size + 2), size)
    return tuple(frozenset(digit + shift for shift, digit in enumerate(each)) for each in packed)


STORED = (Thermo, SlowThermo, Palindrome, Whispers, Renban, Nabner, Between, Lockout, Entropic, Modular)
