"""The grid of a Sudoku with its rules drawn in, ready for the digits."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from gridproof.puzzles.sketch import BLUE, GREY, INK, LETTERS_IN_A_CELL, Shape, Sketch, Spot, square
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Layout
from gridproof.puzzles.variants.lettering import Lettering, cells_named
from gridproof.puzzles.variants.rule import Depth, Rule
from gridproof.puzzles.variants.shape import REGION_BOARD

MOST_LINES = 45
#: It ends a line under the grid that had more to say.
CUT = "[cut]"
#: In cells: the side of an extra cell, and how wide the words under a small grid may be at least and at most.
_EXTRA_SIDE, _LEAST_WIDTH, _MOST_WIDTH = 0.6, 6, 12


class Drawing(NamedTuple):
    rule: Rule
    shapes: list[Shape]
    labels: list[Shape]

    @property
    def is_empty(self) -> bool:
        return not self.shapes and not self.labels


def draw_rules(sketch: Sketch, layout: Layout) -> list[Drawing]:
    """Each rule's marks, the lowest first. They are taken off the sketch again, but keep their places on it."""
    drawings = []
    # What lies on top chooses its place first, and so does a mark without a tag, which its shape alone must tell.
    for rule in sorted(layout.rules, key=lambda rule: (-rule.depth, bool(rule.tag))):
        if not any(cell.board for cell in cells_named(rule)):
            rule.draw(sketch, layout)
        drawings.append(Drawing(rule, sketch.shapes, sketch.labels))
        sketch.shapes, sketch.labels = [], []
    return sorted(drawings, key=lambda drawing: (drawing.rule.depth, not drawing.rule.tag))


def draw_layout(sketch: Sketch, layout: Layout, solution: bytes) -> None:
    """The grid and the rules' marks; then, under it, the extra boards, the key and the rules that have no drawing."""
    drawings = draw_rules(sketch, layout)
    width = max(sketch.columns, _LEAST_WIDTH)
    undrawn = [each.rule for each in drawings if each.is_empty and cells_named(each.rule)]
    if any(cell not in layout.shape.index_of for rule in undrawn for cell in cells_named(rule)):
        sketch.margin = max(sketch.margin, 1)
    _draw_boards(sketch, layout, width)
    _write_key(sketch, layout, drawings, width)
    _write_rules(sketch, layout, undrawn, width)
    lettered, sketch.shapes = sketch.shapes, []

    sketch.shapes += [shape for each in drawings if each.rule.depth < Depth.CELLS for shape in each.shapes]
    sketch.shapes += lettered
    sketch.shapes += [shape for each in drawings if each.rule.depth == Depth.CELLS for shape in each.shapes]
    sketch.grid()
    sketch.grid((sketch.rows, sketch.columns), INK, 0.056)
    sketch.lines((edge for region in layout.regions for edge in strokes.outline(region)), INK, 0.056, square=True)
    if REGION_BOARD in layout.shape.boards and _numbers_the_grid(layout):
        _draw_found_walls(sketch, layout, solution)
    sketch.shapes += [shape for each in drawings if each.rule.depth == Depth.OVER_GRID for shape in each.shapes]
    sketch.shapes += [*(label for each in drawings for label in each.labels), *sketch.labels]


def mark_places(marks: Sequence[int], values: int, *, centred: bool) -> Iterator[tuple[float, float]]:
    """How far right and down in its cell each pencil mark stands: in its value's own place, or with the others."""
    across = ceil(values**0.5)
    step, rows = 1 / (across + 0.4), ceil(len(marks) / across)
    for number, mark in enumerate(marks):
        row, column = divmod(number if centred else mark - 1, across)
        if centred:
            in_row = min(across, len(marks) - row * across)
            yield 0.5 + (column - (in_row - 1) / 2) * 0.7 * step, 0.5 + (row - (rows - 1) / 2) * step
        else:
            yield (column + 0.7) * step, (row + 0.7) * step


def _numbers_the_grid(layout: Layout) -> bool:
    """Whether the board of that name is a chaos construction's, which is shown as walls and not as a board."""
    return layout.shape.boards[REGION_BOARD] == tuple(cell.on(REGION_BOARD) for cell in layout.cells)


def _draw_found_walls(sketch: Sketch, layout: Layout, solution: bytes) -> None:
    """Only between cells whose regions are both known."""
    walls = []
    for one, other in layout.pairs((0, 1), (1, 0)):
        regions = {solution[layout.index(cell.on(REGION_BOARD))] for cell in (one, other)}
        if len(regions) == 2 and 0 not in regions:
            walls.append([(other.column - 1, other.row - 1), (one.column, one.row)])
    sketch.lines(walls, BLUE, 0.07, square=True)


def _draw_boards(sketch: Sketch, layout: Layout, width: float) -> None:
    """Smaller than the grid, each under its name, and side by side while they fit."""
    grid_bottom = sketch.rows + sketch.margin
    left, top = 0.0, grid_bottom + 0.6
    for name, (_, columns) in layout.shape.extras:
        if name == REGION_BOARD and _numbers_the_grid(layout):
            continue
        cells, side = layout.shape.boards[name], min(_EXTRA_SIDE, width / columns)
        board_width = max(columns * side, 0.2 * len(name))
        if left + board_width > width:
            left, top = 0, grid_bottom + sketch.footer + 0.5
        sketch.text((left, top - 0.22), name, 0.28, bold=True, align="left")
        spots = [Spot(left + (cell.column - 1) * side, top + (cell.row - 1) * side, side) for cell in cells]
        frames = (square(spot.centre, side) for spot in spots)
        sketch.lines(([*frame, frame[0]] for frame in frames), GREY, 0.016, square=True)
        sketch.extra_spots |= zip(layout.indices(cells), spots)
        sketch.footer = max(sketch.footer, spots[-1].top + side + 0.1 - grid_bottom)
        left += board_width + 0.4


def _write_key(sketch: Sketch, layout: Layout, drawings: Sequence[Drawing], width: float) -> None:
    """What is unusual in the grid itself, what each tag means, and the rules that hold everywhere."""
    tagged = [each.rule for each in drawings if each.rule.tag and not each.is_empty]
    tags = dict.fromkeys(f"{rule.tag}:\N{NO-BREAK SPACE}{rule.name}" for rule in tagged)
    everywhere = [str(each.rule) for each in drawings if each.is_empty and not cells_named(each.rule)]
    words = "; ".join([*_oddities(layout), *tags, *everywhere])
    sketch.words += _wrapped(words, width, MOST_LINES // 3, indent="")


def _oddities(layout: Layout) -> Iterator[str]:
    shape, digits = layout.shape, layout.digits
    if digits != range(1, shape.rows + 1) or shape.rows != shape.columns:
        yield f"digits {digits[0]} to {digits[-1]}"
    if shape.raw:
        yield "rows and columns may repeat digits"


def _write_rules(sketch: Sketch, layout: Layout, rules: Sequence[Rule], width: float) -> None:
    """If they do not all fit, the lines get longer. Then the longest statements are cut, and the last left out."""
    if not rules:
        return
    room, widest = MOST_LINES - len(sketch.words) - 1, max(width, _MOST_WIDTH)
    statements = list(islice(Lettering(sketch, layout).statements(rules), room))
    lines = [line for each in statements for line in _wrapped(each.words, width, room)]
    for most in (room, 8, 4, 3, 2, 1) if len(lines) > room // 2 else ():
        lines = [line for each in statements for line in _wrapped(each.words, widest, most)]
        if len(lines) <= room:
            break
    sketch.words += lines
    if left_out := len(rules) - sum(each.rules for each in statements):
        sketch.words.append(f"and {left_out:,} more {CUT}")


def _wrapped(words: str, width: float, most: int, indent: str = "    ") -> list[str]:
    letters = int(width * LETTERS_IN_A_CELL)
    lines = wrap(words[: letters * (most + 1) + 1], letters, subsequent_indent=indent, break_on_hyphens=False)
    if len(lines) > most:
        lines[most - 1 :] = [f"{lines[most - 1][: letters - len(CUT) - 1]} {CUT}"]
    return lines
