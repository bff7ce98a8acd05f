"""The grid of a Sudoku with its rules drawn in, ready for the digits."""

from textwrap import wrap

from gridproof.puzzles.sketch import GREY, INK, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Layout
from gridproof.puzzles.variants.rule import Depth


def draw_layout(sketch: Sketch, layout: Layout) -> None:
    rules = sorted(layout.rules, key=lambda rule: rule.depth)
    unseen = []
    for over_grid in (False, True):
        if over_grid:
            sketch.grid()
            sketch.grid((layout.side, layout.side), INK, 0.056)
            sketch.lines(
                (edge for region in layout.regions for edge in strokes.outline(region)), INK, 0.056, square=True
            )
        for rule in rules:
            if (rule.depth == Depth.OVER_GRID) == over_grid:
                shapes = len(sketch.shapes)
                rule.draw(sketch, layout)
                unseen += [str(rule)] * (len(sketch.shapes) == shapes)
    caption = wrap(", ".join(unseen), 5 * layout.side, break_on_hyphens=False)
    for number, line in enumerate(caption):
        sketch.text((layout.side / 2, layout.side + sketch.margin + 0.35 + 0.42 * number), line, 0.3, GREY)
    sketch.margin += 0.42 * len(caption) + 0.15 * bool(caption)
