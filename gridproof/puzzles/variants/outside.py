"""Clues outside the grid, in rows and columns 0 and n + 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise, permutations
from typing import ClassVar

from gridproof.errors import require
from gridproof.modelling import Constraint, Variable, all_of, any_of, automaton, implies, sum_of
from gridproof.puzzles.sketch import INK, Point, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, CellLike, Cells, Grid, Layout
from gridproof.puzzles.variants.rule import Depth, Rule, clue, flag, require_lines, require_square
from gridproof.puzzles.variants.sums import Lunchbox
from gridproof.puzzles.variants.variables import Variables

DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


@dataclass(frozen=True, init=False, repr=False)
class Outside(Rule):
    at: Cell
    depth: ClassVar[Depth] = Depth.OVER_GRID

    def step(self, layout: Layout) -> tuple[int, int]:
        down, right = ({0: 1, last + 1: -1} for last in (layout.shape.rows, layout.shape.columns))
        return down.get(self.at.row, 0), right.get(self.at.column, 0)

    def sight(self, layout: Layout) -> Cells:
        """The cells that the clue looks along, the nearest first."""
        down, right = self.step(layout)
        ahead = (
            self.at.moved(far * down, far * right) for far in range(1, max(layout.shape.rows, layout.shape.columns) + 1)
        )
        return tuple(cell for cell in ahead if cell in layout)

    def check(self, layout: Layout) -> None:
        beside = sum(self.at.moved(*side) in layout for side in strokes.SIDES) == 1
        size = f"{layout.shape.rows}x{layout.shape.columns}"
        require(beside and self.at not in layout, f"{self.at} is not just outside a row or column of the {size} grid")
        require_lines(layout)

    def _place(self, sketch: Sketch, layout: Layout) -> Point:
        """Where the clue is written. If its cell is taken, it steps back along its own line of sight."""
        (down, right), cell, distance = self.step(layout), self.at, 1
        while sketch.lane(cell):
            cell, distance = cell.moved(-down, -right), distance + 1
        sketch.margin = max(sketch.margin, distance)
        return strokes.centre(cell)

    def _draw_tagged(self, sketch: Sketch, layout: Layout, number: int) -> None:
        x, y = self._place(sketch, layout)
        sketch.text((x, y - 0.22), self.tag, 0.22, bold=True)
        sketch.text((x, y + 0.14), str(number), 0.42)

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True, init=False, repr=False)
class LittleKiller(Outside):
    """The diagonal from the clue, `"UL"`, `"UR"`, `"DL"` or `"DR"`, has this sum. Digits may repeat."""

    sentence = "A number with an arrow outside the grid is the sum of that diagonal, where digits may repeat."
    direction: str
    total: int

    def __init__(self, at: CellLike, direction: str, total: int) -> None:
        require(str(direction).upper() in DIRECTIONS, f"a direction is UL, UR, DL or DR, not {repr(direction)[:40]}")
        self._set(at=Cell.of(at), direction=direction.upper(), total=clue(total, "a little killer's total"))

    def step(self, layout: Layout) -> tuple[int, int]:
        return DIRECTIONS[self.direction]

    def check(self, layout: Layout) -> None:
        require(self.at not in layout, f"{self.at} is inside the grid")
        require(self.at.moved(*self.step(layout)) in layout, "it does not point at a cell of the grid")

    def violations(self, grid: Grid) -> Iterator[str]:
        if (total := sum(grid.read(self.sight(grid)))) != self.total:
            yield f"the diagonal sums to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield sum_of(grid.read(self.sight(grid))) == self.total

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        (x, y), (down, right) = self._place(sketch, layout), self.step(layout)
        sketch.text((x - 0.06 * right, y - 0.06 * down), str(self.total), 0.38)
        strokes.arrow(sketch, [(x + far * right, y + far * down) for far in (0.2, 0.42)], INK, 0.03, 0.08)

    def __str__(self) -> str:
        return f"little killer {self.total} at {self.at} {self.direction}"


@dataclass(frozen=True, init=False, repr=False)
class Sandwich(Outside):
    sentence = "A number marked SW is the sum of the digits between the lowest and the highest of its row or column."
    tag = "SW"
    total: int

    def __init__(self, at: CellLike, total: int) -> None:
        self._set(at=Cell.of(at), total=clue(total, "a sandwich's total", least=0))

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = grid.read(self.sight(grid))
        ends = grid.digits if len(digits) == grid.side else sorted(digits)
        crusts = [place for place, digit in enumerate(digits) if digit in (ends[0], ends[-1])]
        if len(crusts) != min(2, len(digits)):
            yield f"it needs one {ends[0]} and one {ends[-1]}"
        elif (total := sum(digits[crusts[0] + 1 : crusts[-1]])) != self.total:
            yield f"the filling sums to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        digits, fillings = grid.read(self.sight(grid)), grid.digits[1:-1]
        if not 1 < len(digits) == grid.side:
            yield from Lunchbox(self.sight(grid), self.total).constraints(grid)
            return
        for low, high in permutations(range(grid.side), 2):
            between = digits[min(low, high) + 1 : max(low, high)]
            can_be_made = sum(fillings[: len(between)]) <= self.total <= sum(fillings[::-1][: len(between)])
            crusts = digits[low].among(grid.digits[:1]), digits[high].among(grid.digits[-1:])
            yield implies(crusts, sum_of(between) == self.total if can_be_made else any_of())

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_tagged(sketch, layout, self.total)

    def __str__(self) -> str:
        return f"sandwich {self.total} at {self.at}"


@dataclass(frozen=True, init=False, repr=False)
class XSum(Outside):
    sentence = "A number marked XS is the sum of the first X digits from its side, where X is the first of them."
    tag = "XS"
    total: int
    name: ClassVar[str] = "x-sum"

    def __init__(self, at: CellLike, total: int) -> None:
        self._set(at=Cell.of(at), total=clue(total, "an X-sum"))

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = grid.read(self.sight(grid))
        if digits[0] > len(digits):
            yield f"the line has no {digits[0]} cells"
        elif (total := sum(digits[: digits[0]])) != self.total:
            yield f"the first {digits[0]} digits sum to {total}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        first, *rest = grid.read(self.sight(grid))
        for x in grid.digits:
            others = [digit for digit in grid.digits if digit != x]
            is_in_reach = sum(others[: x - 1]) <= self.total - x <= sum(others[::-1][: x - 1])
            can_be_made = is_in_reach and 1 <= x <= 1 + len(rest)
            yield implies(first == x, sum_of(rest[: x - 1]) == self.total - x) if can_be_made else first != x

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_tagged(sketch, layout, self.total)

    def __str__(self) -> str:
        return f"X-sum {self.total} at {self.at}"


@dataclass(frozen=True, init=False, repr=False)
class Skyscraper(Outside):
    sentence = "A number marked SK counts the digits, from its side, that exceed all before them."
    tag = "SK"
    count: int

    def __init__(self, at: CellLike, count: int) -> None:
        self._set(at=Cell.of(at), count=clue(count, "a skyscraper clue"))

    def violations(self, grid: Grid) -> Iterator[str]:
        heights = grid.read(self.sight(grid))
        seen = sum(height > max(heights[:place], default=0) for place, height in enumerate(heights))
        if seen != self.count:
            yield f"{seen} can be seen"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        def look(state: tuple[int, int, int], height: int) -> tuple[int, int, int] | None:
            passed, tallest, seen = state
            if height == tallest > 0 or max(tallest, height) < grid.digits[passed]:  # a digit would have to repeat
                return None
            return passed + 1, max(tallest, height), seen + (height > tallest)

        yield automaton(grid.read(self.sight(grid)), (0, 0, 0), look, lambda state: state[2] == self.count)

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_tagged(sketch, layout, self.count)

    def __str__(self) -> str:
        return f"skyscraper {self.count} at {self.at}"


@dataclass(frozen=True, init=False, repr=False)
class _DigitClue(Outside):
    digit: int

    def __init__(self, at: CellLike, digit: int) -> None:
        self._set(at=Cell.of(at), digit=clue(digit, "its digit", least=0))

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_tagged(sketch, layout, self.digit)

    def __str__(self) -> str:
        return f"{self.name.replace('-', ' ')} {self.digit} at {self.at}"


class HiddenSkyscraper(_DigitClue):
    sentence = "A number marked HS is the first digit, from its side, that is lower than one before it."
    tag = "HS"

    def violations(self, grid: Grid) -> Iterator[str]:
        hidden = [later for earlier, later in pairwise(grid.read(self.sight(grid))) if later < earlier]
        if hidden[:1] != [self.digit]:
            yield f"the first hidden digit is {hidden[0]}" if hidden else "no digit is hidden"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        def look(tallest: int | str, height: int) -> int | str | None:
            if isinstance(tallest, str):
                return tallest
            if height == self.digit:
                return "found" if height < tallest else None
            return height if height > tallest else None

        yield automaton(grid.read(self.sight(grid)), -1, look, {"found"})


class NumberedRoom(_DigitClue):
    sentence = "A number marked NR is the digit at place X from its side, where X is the first digit."
    tag = "NR"

    def violations(self, grid: Grid) -> Iterator[str]:
        digits = grid.read(self.sight(grid))
        if dict(enumerate(digits, 1)).get(digits[0]) != self.digit:
            yield f"it is not at place {digits[0]}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        cells = self.sight(grid)
        return grid.element(grid[cells[0]], cells, self.digit)


@dataclass(frozen=True, init=False, repr=False)
class FullRank(Outside):
    """Read every row and column both ways as numbers. The rank is 1 more than how many are below the clue's own.

    No other may equal that one, unless `ties` allows it.
    """

    sentence = (
        "Read every row and column both ways as a number. A number marked FR is the rank of the one read from its "
        "side, the lowest being 1."
    )
    tag = "FR"
    rank: int
    ties: bool = False

    def __init__(self, at: CellLike, rank: int, ties: bool = False) -> None:
        self._set(at=Cell.of(at), rank=clue(rank, "a rank"), ties=flag(ties, "ties"))

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_square(layout)

    def violations(self, grid: Grid) -> Iterator[str]:
        own, numbers = grid.read(self.sight(grid)), [grid.read(line) for side in _readings(grid) for line in side]
        if (rank := 1 + sum(number < own for number in numbers)) != self.rank:
            yield f"its rank is {rank}"
        if numbers.count(own) > 1 and not self.ties:
            yield "another line reads the same"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        """The lines of one side begin with different digits. So each other side has at most one rival to compare."""
        (first, *rest), sides = grid.read(self.sight(grid)), _readings(grid)
        starts, lower_rivals = [grid[line[0]] for side in sides for line in side], []
        is_full = len(rest) + 1 == grid.side  # then four lines begin with each digit
        digits = grid.digits[(self.rank - 1) // 4 :][:1] if is_full else grid.digits
        yield first.among(digits)
        del sides[next(place for place, side in enumerate(sides) if self.sight(grid) in side)]
        for side in sides:
            rival, is_lower = [grid.hidden(grid.digits) for _ in rest], grid.hidden((0, 1))
            lower_rivals.append(is_lower)
            has_rival = grid.hidden([1] if is_full else [0, 1]).among([1])
            for digit in digits:
                yield implies([first == digit, has_rival], any_of(grid[line[0]] == digit for line in side))
                for start, *others in map(grid.read, side):
                    copied = (one == other for one, other in zip(rival, others))
                    yield implies([first == digit, start == digit], all_of(has_rival, *copied))
            yield implies(is_lower == 1, all_of(has_rival, _precedes(rival, rest, or_equal=False)))
            yield implies([is_lower == 0, has_rival], _precedes(rest, rival, or_equal=self.ties))
        for digit in digits:
            lower_starts = (
                4 * grid.digits.index(digit) if is_full else sum_of(start.among(range(digit)) for start in starts)
            )
            yield implies(first == digit, 1 + lower_starts + sum_of(lower_rivals) == self.rank)

    def describe(self, layout: Layout) -> str:
        return f"{self.sentence} {'Equal numbers share the lowest rank.' if self.ties else 'It equals no other.'}"

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        self._draw_tagged(sketch, layout, self.rank)

    def __str__(self) -> str:
        return f"full rank {self.rank} at {self.at}{', ties allowed' if self.ties else ''}"


@dataclass(frozen=True)
class DistinctReadings(Rule):
    sentence = "No row or column reads the same as another, in either direction."

    def check(self, layout: Layout) -> None:
        require_square(layout)

    def violations(self, grid: Grid) -> Iterator[str]:
        for one, other in combinations(chain(*_readings(grid)), 2):
            if grid.read(one) == grid.read(other):
                yield f"{one[0]} to {one[-1]} reads as {other[0]} to {other[-1]} does"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        for one, other in combinations(chain(*_readings(grid)), 2):
            pairs = [(a, b) for a, b in zip(one, other) if a != b]
            if grid.shape.raw or not any(a.row == b.row or a.column == b.column for a, b in pairs):
                yield any_of(grid[a] != grid[b] for a, b in pairs)


def _readings(layout: Layout) -> list[tuple[Cells, ...]]:
    """The lines as they are read from the left, the right, the top and the bottom."""
    return [tuple(line[::step] for line in lines) for lines in (layout.rows, layout.columns) for step in (1, -1)]


def _precedes(one: Sequence[Variable], other: Sequence[Variable], *, or_equal: bool) -> Constraint:
    """The automaton reads the two numbers' digits in turn, and keeps the first of each pair as its state."""

    def compare(state: int | str, digit: int) -> int | str | None:
        if isinstance(state, str):
            return digit if state == "equal" else state
        return "equal" if state == digit else "lower" if state < digit else None

    return automaton(chain(*zip(one, other)), "equal", compare, {"lower", "equal"} if or_equal else {"lower"})


STORED = (LittleKiller, Sandwich, XSum, Skyscraper, HiddenSkyscraper, NumberedRoom, FullRank, DistinctReadings)
