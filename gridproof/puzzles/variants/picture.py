"""The grid of a Sudoku with its rules drawn in, ready for the digits."""

from textwrap import wrap
from typing import NamedTuple

from gridproof.puzzles.sketch import BLUE, GREY, INK, Shape, Sketch, square
from gridproof.puzzles.variants import shape, strokes
from gridproof.puzzles.variants.layout import Layout
from gridproof.puzzles.variants.rule import Depth, Rule, cells_in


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
        if not any(cell.board for cell in cells_in(rule)):
            rule.draw(sketch, layout)
        drawings.append(Drawing(rule, sketch.shapes, sketch.labels))
        sketch.shapes, sketch.labels = [], []
    return sorted(drawings, key=lambda drawing: (drawing.rule.depth, not drawing.rule.tag))


def draw_layout(sketch: Sketch, layout: Layout) -> None:
    drawings = draw_rules(sketch, layout)
    sketch.shapes += [shape for each in drawings if each.rule.depth < Depth.OVER_GRID for shape in each.shapes]
    sketch.grid()
    sketch.grid((sketch.rows, sketch.columns), INK, 0.056)
    sketch.lines((edge for region in layout.regions for edge in strokes.outline(region)), INK, 0.056, square=True)
    sketch.shapes += [shape for each in drawings if each.rule.depth == Depth.OVER_GRID for shape in each.shapes]
    sketch.shapes += [label for each in drawings for label in each.labels]

    tagged = [each.rule for each in drawings if each.rule.tag and not each.is_empty]
    key = dict.fromkeys(f"{rule.tag}:\N{NO-BREAK SPACE}{rule.name}" for rule in tagged)
    words = ", ".join([*key, *(str(each.rule) for each in drawings if each.is_empty)])
    width, most_lines = max(10, 5 * sketch.columns), 3 * sketch.rows
    for line in wrap(words, width, max_lines=most_lines, placeholder=" and more", break_on_hyphens=False):
        sketch.footer += 0.45
        sketch.text((sketch.columns / 2, sketch.rows + sketch.margin + sketch.footer - 0.15), line, 0.3)


def draw_extras(sketch: Sketch, whole: shape.Shape, givens: bytes, solution: bytes) -> None:
    """The regions of a chaos construction get walls. Every other extra board stands, smaller, under the grid."""
    for name, (_, width) in whole.extras:
        values = {cell: solution[whole.index_of[cell]] for cell in whole.boards[name]}
        if name == shape.REGION_BOARD:
            areas = ([cell for cell in values if values[cell] == label] for label in sorted({*values.values()} - {0}))
            sketch.lines((edge for area in areas for edge in strokes.outline(area)), BLUE, 0.056, square=True)
            continue
        top, scale = sketch.rows + sketch.margin + sketch.footer + 0.6, min(0.6, sketch.columns / width)
        sketch.text((0, top - 0.25), name, 0.3, bold=True, align="left")
        for cell, value in values.items():
            centre = (cell.column - 0.5) * scale, top + (cell.row - 0.5) * scale
            sketch.lines([[*square(centre, scale), square(centre, scale)[0]]], GREY, 0.016, square=True)
            if value:
                is_given = bool(givens[whole.index_of[cell]])
                sketch.text(centre, value, 0.58 * scale, INK if is_given else BLUE, bold=is_given)
        sketch.footer += 0.7 + scale * whole.boards[name][-1].row
