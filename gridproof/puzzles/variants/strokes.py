"""The strokes that the rules' drawings share."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from math import dist

from gridproof.puzzles.sketch import GREY, INK, WHITE, Circle, Point, Polygons, Sketch, Text
from gridproof.puzzles.variants.layout import Cell

SILVER = "#c4c4c4"
SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))
#: So many marks fit side by side. A rule that finds no lane draws nothing, and is written out under the grid.
LANES = 3


def centre(*cells: Cell) -> Point:
    return sum(cell.column - 0.5 for cell in cells) / len(cells), sum(cell.row - 0.5 for cell in cells) / len(cells)


def path(cells: Iterable[Cell]) -> list[Point]:
    return [centre(cell) for cell in cells]


def towards(start: Point, end: Point, length: float) -> Point:
    share = length / (dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def chevron(tail: Point, tip: Point, size: float) -> list[Point]:
    x, y = towards(tip, tail, size)
    across, down = y - tip[1], tip[0] - x
    return [(x + across, y + down), tip, (x - across, y - down)]


def arrow(sketch: Sketch, points: Sequence[Point], colour: str, width: float, head: float) -> None:
    sketch.lines([points, chevron(points[-2], points[-1], head)], colour, width)


def diamond(at: Point, radius: float) -> list[Point]:
    return [(at[0] + right * radius, at[1] + down * radius) for down, right in SIDES]


def is_unbroken(cells: Sequence[Cell]) -> bool:
    """Whether a line through the cells touches no others."""
    return all(0 < dist(one[:2], other[:2]) < 2 for one, other in pairwise(cells))


def _is_one_area(cells: Collection[Cell]) -> bool:
    """Whether one outline goes round them all."""
    reached = list(cells)[:1]
    for cell in reached:
        reached += (other for side in SIDES if (other := cell.moved(*side)) in cells and other not in reached)
    return len(reached) == len(set(cells))


def label(sketch: Sketch, at: Point, text: str, size: float = 0.2, edge: str | None = GREY) -> None:
    """A letter or two on a white disc, so that they can lie on a line."""
    radius = size * (0.45 + 0.25 * len(text))
    sketch.labels += [Circle(at, radius, WHITE, edge, 0.015), Text(at, text, size, INK, True, "center")]


def corner_label(sketch: Sketch, cell: Cell, text: str, size: float, *, at_top: bool, inset: float = 0.04) -> None:
    """Text in a cell's top left or bottom left corner, or beside the text that is there."""
    row, place = divmod(sketch.lane((cell, at_top)), LANES)
    if len(text) > 2 and place < LANES - 1:
        sketch.lane((cell, at_top))  # it runs on into the next place
    left, from_edge = cell.column - 1 + inset + 0.31 * place, inset + size * (row + 0.5)
    y = cell.row - 1 + from_edge if at_top else cell.row - from_edge
    right, top, bottom = left + 0.02 + 0.65 * size * len(text), y - size / 2, y + size / 2
    backing = Polygons([[(left, top), (right, top), (right, bottom), (left, bottom)]], WHITE)
    sketch.labels += [backing, Text((left + 0.01, y), text, size, INK, False, "left")]


def enclose(sketch: Sketch, cells: Collection[Cell], colour: str, *, dashed: bool = False) -> float | None:
    """Draw an outline inside those that the cells have already. Returns its inset, or None if there is no room."""
    lane = sketch.lane(*(("outline", cell) for cell in cells))
    if lane >= LANES:
        return None
    inset = 0.08 + 0.07 * lane
    sketch.lines(outline(cells, inset), colour, 0.018 if dashed else 0.03, dashed=dashed)
    return inset


def cage(sketch: Sketch, cells: Collection[Cell]) -> float | None:
    """As `enclose`, dashed. None also for cells in several parts, which would look like several cages."""
    return enclose(sketch, cells, INK, dashed=True) if _is_one_area(cells) else None


def outline(cells: Collection[Cell], inset: float = 0) -> Iterator[list[Point]]:
    """The edges around some cells, moved inwards. Each stops short at a corner, or runs on to meet the next."""
    for cell in cells:
        x, y = centre(cell)
        for down, right in SIDES:
            if cell.moved(down, right) in cells:
                continue
            ends = []
            for along_down, along_right in ((right, down), (-right, -down)):
                beside = cell.moved(along_down, along_right)
                bends_out = beside in cells and beside.moved(down, right) in cells
                reach = 0.5 + (inset if bends_out else 0 if beside in cells else -inset)
                out = 0.5 - inset
                ends.append((x + right * out + along_right * reach, y + down * out + along_down * reach))
            yield ends
