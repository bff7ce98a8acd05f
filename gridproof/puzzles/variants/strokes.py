"""The strokes that the rules' drawings share."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import dist

from gridproof.puzzles.sketch import INK, WHITE, Point, Sketch
from gridproof.puzzles.variants.layout import Cell

SILVER = "#c4c4c4"
SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))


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


def label(sketch: Sketch, at: Point, text: str, size: float = 0.26, edge: str | None = None) -> None:
    """Text on a white disc, so that it can lie on a line."""
    sketch.circle(at, 0.62 * size, WHITE, edge, 0.025)
    sketch.text(at, text, size if len(text) == 1 else 0.75 * size, INK, bold=True)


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
