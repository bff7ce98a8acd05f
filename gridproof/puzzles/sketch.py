"""A picture as a list of shapes, so that a puzzle can draw itself without knowing any graphics library.

Lengths are in cells. A point is (x, y), from the top left corner of the grid. Later shapes cover earlier ones.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[float, float]

INK, BLUE, ORANGE, GREY, PALE, WHITE = "#1a1a1a", "#1f5fa8", "#d9711a", "#6b6b6b", "#d6d6d6", "#ffffff"
#: The words under a grid: their size, the step from line to line, and how many letters fit in a cell's width.
_WORD_SIZE, _LEADING, LETTERS_IN_A_CELL = 0.27, 0.36, 7


class Lines(NamedTuple):
    """Each path is a run of points. Ends and corners are round, unless `square`."""

    paths: Sequence[Sequence[Point]]
    colour: str
    width: float
    dashed: bool
    square: bool


class Polygons(NamedTuple):
    outlines: Sequence[Sequence[Point]]
    fill: str


class Circle(NamedTuple):
    centre: Point
    radius: float
    fill: str | None
    edge: str | None
    width: float


class Text(NamedTuple):
    """A whole number in place of text is a cell's value, and is spelt with the sketch's `symbols`."""

    at: Point
    text: str | int
    size: float
    colour: str
    bold: bool
    align: Literal["left", "center", "right"]


Shape = Lines | Polygons | Circle | Text


class Spot(NamedTuple):
    """The square in which a cell is drawn."""

    left: float
    top: float
    side: float

    def at(self, right: float, down: float) -> Point:
        """A point within it, by shares of its side."""
        return self.left + right * self.side, self.top + down * self.side

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)


@dataclass
class Sketch:
    """`margin` is the room that clues outside the grid need on each side, and `footer` that for shapes below it."""

    rows: int
    columns: int
    margin: float = 0
    symbols: Sequence[str] = ()
    shapes: list[Shape] = field(default_factory=list)
    footer: float = 0
    #: For each place that marks compete for, a bit for each lane in use.
    taken: dict[Hashable, int] = field(default_factory=dict)
    #: The labels of a Sudoku's rules, which are kept back to be drawn over all their other marks.
    labels: list[Shape] = field(default_factory=list)
    #: Where the cells that come after the grid's are drawn, by their numbers.
    extra_spots: dict[int, Spot] = field(default_factory=dict)
    #: Lines of text under everything else.
    words: list[str] = field(default_factory=list)

    @property
    def extent(self) -> tuple[float, float]:
        """The height and the width of all that is drawn, from the top left corner of the margin."""
        below = self.footer + (_LEADING * len(self.words) + 0.15 if self.words else 0)
        rights = (spot.left + spot.side for spot in self.extra_spots.values())
        right = max(self.columns + self.margin, 0.0, *rights, *(len(line) / LETTERS_IN_A_CELL for line in self.words))
        return self.rows + 2 * self.margin + below, self.margin + right

    def drawn(self) -> Iterator[Shape]:
        """The shapes, and then the words."""
        yield from self.shapes
        for number, line in enumerate(self.words, 1):
            y = self.rows + self.margin + self.footer + _LEADING * number - 0.03
            yield Text((0, y), line, _WORD_SIZE, INK, False, "left")

    def spot(self, cell: int) -> Spot | None:
        """None for a cell that is not drawn."""
        row, column = divmod(cell, self.columns)
        return Spot(column, row, 1) if row < self.rows else self.extra_spots.get(cell)

    def lane(self, *places: Hashable) -> int:
        """Take the lowest number that no earlier mark took at any of these places. Marks in other lanes keep apart."""
        used = 0
        for place in places:
            used |= self.taken.get(place, 0)
        lowest_free = ~used & (used + 1)
        for place in places:
            self.taken[place] = self.taken.get(place, 0) | lowest_free
        return lowest_free.bit_length() - 1

    def centre(self, cell: int) -> Point:
        row, column = divmod(cell, self.columns)
        return column + 0.5, row + 0.5

    def spelt(self, text: str | int) -> str:
        return self.symbols[text] if isinstance(text, int) and self.symbols else legible(str(text))

    def lines(
        self,
        paths: Iterable[Sequence[Point]],
        colour: str = INK,
        width: float = 0.05,
        *,
        dashed: bool = False,
        square: bool = False,
    ) -> None:
        self.shapes.append(Lines(list(paths), colour, width, dashed, square))

    def grid(self, every: tuple[int, int] = (1, 1), colour: str = GREY, width: float = 0.016) -> None:
        """Rule the grid at every so many rows and columns."""
        across = [[(0, y), (self.columns, y)] for y in range(0, self.rows + 1, every[0])]
        down = [[(x, 0), (x, self.rows)] for x in range(0, self.columns + 1, every[1])]
        self.lines([*across, *down], colour, width, square=True)

    def polygons(self, outlines: Iterable[Sequence[Point]], fill: str = PALE) -> None:
        self.shapes.append(Polygons(list(outlines), fill))

    def shade(self, cells: Iterable[int], fill: str = PALE, side: float = 1) -> None:
        """A square in the middle of each cell."""
        self.polygons((square(self.centre(cell), side) for cell in cells), fill)

    def circle(
        self, centre: Point, radius: float, fill: str | None = INK, edge: str | None = None, width: float = 0.03
    ) -> None:
        self.shapes.append(Circle(centre, radius, fill, edge, width))

    def text(
        self,
        at: Point,
        text: str | int,
        size: float = 0.58,
        colour: str = INK,
        *,
        bold: bool = False,
        align: Literal["left", "center", "right"] = "center",
    ) -> None:
        self.shapes.append(Text(at, text, size, colour, bold, align))


def legible(text: str) -> str:
    """SVG cannot hold a control character, and no font has half a surrogate pair."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", text)


def square(centre: Point, side: float) -> list[Point]:
    (x, y), half = centre, side / 2
    return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]
