"""Lines whose digits add up. A cell that a line visits twice counts twice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, groupby, permutations, repeat
from math import dist
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint, all_different, all_of, any_of, automaton, implies, sum_of, table
from gridproof.puzzles.sketch import WHITE, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.areas import Cage
from gridproof.puzzles.variants.layout import Cell, Cells, CellsLike, Grid, Layout, cells_of, named
from gridproof.puzzles.variants.lines import Line, RingedLine
from gridproof.puzzles.variants.rule import MAX_CLUE, Depth, OnCells, OnGroups, clue, flag, repeats
from gridproof.puzzles.variants.variables import Variables


@dataclass(frozen=True, init=False, repr=False)
class Arrow(Line):
    """The cells of the shaft sum to the circle. A circle of several cells reads as one decimal number."""

    sentence = "The digits on an arrow sum to the number in its circle."
    circle: Cells
    colour: ClassVar[str] = "#8c8c8c"
    depth: ClassVar[Depth] = Depth.CELLS

    def __init__(self, circle: CellsLike, cells: CellsLike) -> None:
        super().__init__(cells)
        self._set(circle=cells_of(circle))
        require(1 <= len(self.circle) <= 4, f"an arrow's circle has 1 to 4 cells, not {len(self.circle)}")

    @property
    def root(self) -> Cell:
        """The cell of the circle that the shaft leaves."""
        return min(self.circle, key=lambda cell: dist(cell, self.cells[0]))

    def check(self, layout: Layout) -> None:
        layout.indices(self.circle + self.cells)
        require(len(self.circle) == 1 or layout.digits[-1] <= 9, "digits above 9 cannot be read as one decimal number")

    def violations(self, grid: Grid) -> Iterator[str]:
        number, total = int("".join(map(str, grid.read(self.circle)))), sum(grid.read(self.cells))
        if total != number:
            yield f"the shaft sums to {total}, not {number}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        number = sum_of(digit * 10**place for place, digit in enumerate(reversed(grid.read(self.circle))))
        yield sum_of(grid.read(self.cells)) == number

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        if not (strokes.is_unbroken([self.root, *self.cells]) and strokes.is_unbroken(self.circle)):
            return
        if self.circle != tuple(sorted(self.circle)):  # a picture's number is read from the left or the top
            return
        root = strokes.centre(self.root)
        points = [root, *strokes.path(self.cells)]
        points[0], points[-1] = strokes.towards(root, points[1], 0.4), strokes.towards(points[-1], points[-2], -0.25)
        strokes.arrow(sketch, points, self.colour, 0.045, 0.15)
        if len(self.circle) == 1:
            sketch.circle(root, 0.4, None, self.colour, 0.045)
        else:
            sketch.lines([strokes.path(self.circle)], self.colour, 0.845)
            sketch.lines([strokes.path(self.circle)], WHITE, 0.755)

    def __str__(self) -> str:
        return f"arrow {named(self.circle)} to {named(self.cells)}"


class RegionSum(Line):
    sentence = "A line marked RS has the same sum in each region that it passes through, each time it does."
    tag = "RS"
    colour = "#8fd3f7"

    def runs(self, layout: Layout) -> list[list[Cell]]:
        is_loop = len(self.cells) > 1 and self.cells[0] == self.cells[-1]
        runs = [list(run) for _, run in groupby(self.cells, layout.region_of.get)]
        if is_loop and len(runs) > 1:
            runs[0] += runs.pop()[:-1]
        return runs

    def violations(self, grid: Grid) -> Iterator[str]:
        totals = [sum(grid.read(run)) for run in self.runs(grid)]
        if len(set(totals)) > 1:
            yield f"its runs sum to {', '.join(map(str, totals))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return EqualSums(self.runs(grid)).constraints(grid)


class Zipper(Line):
    sentence = (
        "On a line marked Z, cells equally far from the middle have one sum, which is the middle cell's digit if "
        "there is one."
    )
    tag = "Z"
    colour = "#c9b3f0"

    def violations(self, grid: Grid) -> Iterator[str]:
        digits, totals = grid.read(self.cells), []
        while len(digits) > 1:
            totals.append(digits.pop(0) + digits.pop())
        if len({*totals, *digits}) > 1:
            yield f"from the ends inwards it sums to {', '.join(map(str, totals + digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits, count = grid.read(self.cells), len(self.cells)
        middle = sum_of(digits[(count - 1) // 2 : count // 2 + 1])
        return (digits[step] + digits[-1 - step] == middle for step in range((count - 1) // 2))


class DoubleArrow(RingedLine):
    sentence = "The digits on a line marked D have the same sum as the two circles at its ends."
    tag = "D"
    colour, width, fewest = "#d884b0", 0.07, 3

    def violations(self, grid: Grid) -> Iterator[str]:
        first, *inner, last = grid.read(self.cells)
        if first + last != sum(inner):
            yield f"the ends sum to {first + last}, and the rest to {sum(inner)}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        first, *inner, last = grid.read(self.cells)
        yield sum_of(inner) == first + last


@dataclass(frozen=True, init=False, repr=False)
class Lunchbox(Line):
    sentence = (
        "Digits on a line marked LB do not repeat, and those between its lowest and its highest sum to the number "
        "after the LB."
    )
    tag = "LB"
    colour, may_revisit, most = "#c8b69a", False, 16
    total: int

    def __init__(self, cells: CellsLike, total: int) -> None:
        super().__init__(cells)
        self._set(total=clue(total, "a lunchbox's total", least=0))

    def violations(self, grid: Grid) -> Iterator[str]:
        yield from repeats(grid, self.cells)
        digits = grid.read(self.cells)
        start, end = sorted((digits.index(min(digits)), digits.index(max(digits))))
        if (total := sum(digits[start + 1 : end])) != self.total:
            yield f"the filling sums to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits, places, fillings = grid.read(self.cells), range(len(self.cells)), grid.digits[1:-1]
        lowest, highest = grid.hidden(places), grid.hidden(places)
        yield all_different(digits)
        for one, other in permutations(places, 2):
            yield implies(lowest == one, digits[one] < digits[other])
            yield implies(highest == one, digits[one] > digits[other])
        spans = []
        for ends in combinations(places, 2) if len(places) > 1 else [(0, 0)]:
            between = digits[ends[0] + 1 : ends[1]]
            if sum(fillings[: len(between)]) <= self.total <= sum(fillings[::-1][: len(between)]):
                spans.append(all_of(lowest.among(ends), highest.among(ends), sum_of(between) == self.total))
        yield any_of(spans)

    def _label(self, layout: Layout) -> str:
        return f"{self.tag}{self.total}"

    def __str__(self) -> str:
        return f"lunchbox {self.total} at {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class SumLine(Line):
    """The line can be cut into runs that each make the total. A line of zeros needs none.

    A `loop` may be cut anywhere. Unlike other closed lines, it does not name its first cell again.
    """

    sentence = "A line marked SL can be cut into runs that each sum to the number after the SL."
    tag = "SL"
    colour = "#b5c98a"
    total: int
    loop: bool = False

    def __init__(self, cells: CellsLike, total: int, loop: bool = False) -> None:
        super().__init__(cells)
        self._set(total=clue(total, "a sum line's total", most=100), loop=flag(loop, "loop"))

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = grid.read(self.cells)
        for start in range(len(digits) if self.loop else 1):
            totals = list(accumulate(digits[start:] + digits[:start]))
            cuts = range(self.total, totals[-1] + self.total, self.total)
            if set(cuts) <= set(totals):
                return
        yield f"it reads {' '.join(map(str, digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        def add(run: int, digit: int) -> int | None:
            return (run + digit) % self.total if run + digit <= self.total else None

        digits = grid.read(self.cells)
        if not self.loop:
            yield automaton(digits, 0, add, {0})
            return
        # One run may span the end of the listing. It carries a sum into the first cells, and misses theirs.
        carried, missing = grid.hidden(range(self.total)), grid.hidden(range(self.total))
        yield table([carried, missing], ((run, -run % self.total) for run in range(self.total)))
        yield automaton([carried, *digits, missing], 0, add, {0})

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        Line.draw(SumLine(self.cells + self.cells[:1], self.total) if self.loop else self, sketch, layout)

    def _label(self, layout: Layout) -> str:
        return f"{self.tag}{self.total}"

    def __str__(self) -> str:
        return f"sum {'loop' if self.loop else 'line'} {self.total} at {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class Sum(OnCells):
    """The digits, each times its weight if there are any, make the total. They may repeat."""

    sentence = "Digits may repeat in a sum, be it written out or drawn as a cage marked Σ with its total."
    tag = "Σ"
    depth = Depth.OVER_GRID
    may_revisit = True
    total: int
    weights: tuple[int, ...] | None = None

    def __init__(self, cells: CellsLike, total: int, weights: Iterable[int] | None = None) -> None:
        super().__init__(cells)
        require(weights is None or isinstance(weights, Iterable), "the weights are a list, such as [1, -1]")
        listed = None if weights is None else tuple(clue(weight, "a weight", -100, 100) for weight in weights)
        require(listed is None or len(listed) == len(self.cells), f"{len(self.cells)} cells need as many weights")
        self._set(total=clue(total, "a total", -MAX_CLUE), weights=listed)

    def _terms(self) -> Iterator[tuple[Cell, int]]:
        return zip(self.cells, self.weights or repeat(1))

    def violations(self, grid: Grid) -> Iterator[str]:
        if (total := sum(grid[cell] * weight for cell, weight in self._terms())) != self.total:
            yield f"it is {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield sum_of(grid[cell] * weight for cell, weight in self._terms()) == self.total

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        """Its total needs a cell of its own, or it could be taken for another cage's."""
        own = [cell for cell in self.cells if layout.coverage(Sum)[cell] + layout.coverage(Cage)[cell] == 1]
        is_plain = self.weights is None and len(set(self.cells)) == len(self.cells)
        if own and is_plain and (inset := strokes.cage(sketch, self.cells)):
            strokes.corner_label(sketch, min(own), f"{self.tag}{self.total}", 0.2, at_top=True, inset=inset - 0.04)

    def __str__(self) -> str:
        terms = " + ".join(str(cell) if weight == 1 else f"{weight}*{cell}" for cell, weight in self._terms())
        return f"the sum {terms.replace('+ -1*', '- ').replace('+ -', '- ')} = {self.total}"


class EqualSums(OnGroups):
    """The groups have one sum."""

    def violations(self, grid: Grid) -> Iterator[str]:
        totals = [sum(grid.read(group)) for group in self.groups]
        if len(set(totals)) > 1:
            yield f"they sum to {', '.join(map(str, totals))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        shortest, *others = (sum_of(grid.read(group)) for group in sorted(self.groups, key=len))
        return (total == shortest for total in others)

    def __str__(self) -> str:
        return f"equal sums in {' and in '.join(map(named, self.groups))}"


STORED = (Arrow, RegionSum, Zipper, DoubleArrow, Lunchbox, SumLine, Sum, EqualSums)
