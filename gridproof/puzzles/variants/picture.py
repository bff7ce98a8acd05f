"""The grid of a Sudoku with its rules drawn in, ready for the digits."""

from textwrap import wrap
from typing import NamedTuple

from gridproof.puzzles.sketch import INK, Shape, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Layout
from gridproof.puzzles.variants.rule import Depth, Rule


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
        rule.draw(sketch, layout)
        drawings.append(Drawing(rule, sketch.shapes, sketch.labels))
        sketch.shapes, sketch.labels = [], []
    return sorted(drawings, key=lambda drawing: (drawing.rule.depth, not drawing.rule.tag))


def draw_layout(sketch: Sketch, layout: Layout) -> None:
    drawings = draw_rules(sketch, layout)
    sketch.shapes += [shape for each in drawings if each.rule.depth < Depth.OVER_GRID for shape in each.shapes]
    sketch.grid()
    sketch.grid((layout.side, layout.side), INK, 0.056)
    sketch.lines((edge for region in layout.regions for edge in strokes.outline(region)), INK, 0.056, square=True)
    sketch.shapes += [shape for each in drawings if each.rule.depth == Depth.OVER_GRID for shape in each.shapes]
    sketch.shapes += [label for each in drawings for label in each.labels]

    tagged = [each.rule for each in drawings if each.rule.tag and not each.is_empty]
    key = dict.fromkeys(f"{rule.tag}:\N{NO-BREAK SPACE}{rule.name}" for rule in tagged)
    words = ", ".join([*key, *(str(each.rule) for each in drawings if each.is_empty)])
    width, most_lines = 5 * layout.side, 3 * layout.side
    for line in wrap(words, width, max_lines=most_lines, placeholder=" and more", break_on_hyphens=False):
        sketch.footer += 0.45
        sketch.text((layout.side / 2, layout.side + sketch.margin + sketch.footer - 0.15), line, 0.3)
