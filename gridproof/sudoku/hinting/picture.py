"""A step, drawn over the pencil marks that it starts from."""

from dataclasses import replace
from math import ceil, hypot
from typing import TYPE_CHECKING

from gridproof.puzzles.sketch import BLUE, INK, ORANGE, WHITE, Point, Sketch, square
from gridproof.puzzles.sudoku import Sudoku
from gridproof.sudoku.clues import value_of
from gridproof.sudoku.hinting.position import VariantStep

if TYPE_CHECKING:
    from gridproof.sudoku.rating.words import Step

_CREAM, _PALE_BLUE, _PALE_ORANGE, _GREEN, _RED = "#fdf3d0", "#b9d7f5", "#f8d2b0", "#a9e0a9", "#c62828"
_BOW_PARTS = 12


def sketch_of(position: Sudoku, step: "Step | VariantStep") -> Sketch:
    """The pattern's cells are shaded. A chain runs solid and blue to what is true, dashed and orange to what is not."""
    sketch = replace(position, marks=None).sketch(position.cells)
    spots = {cell: drawn for cell in range(len(position.cells)) if (drawn := sketch.spot(cell))}
    across = ceil(position.side**0.5)
    size = 0.75 / across

    def spot(cell: int, digit: int) -> Point:
        down, right = ((place + 0.7) / (across + 0.4) for place in divmod(value_of(position, digit) - 1, across))
        return spots[cell].at(right, down)

    ruled, sketch.shapes = sketch.shapes, []
    sketch.polygons((square(spots[cell].centre, spots[cell].side) for cell in step.cells if cell in spots), _CREAM)
    cells = position.layout.shape.cells  # the number of a cell's region has no spot, so the cell itself is tinted
    regions_told = {cell for cell, _ in (*step.placed, *step.struck) if cell not in spots}
    sketch.shade(position.layout.indices(cells[cell].on("") for cell in regions_told), _PALE_BLUE)
    sketch.shapes += ruled
    links = [(chain, link) for chain in step.chains for link in chain]
    for chain, link in links:
        causes = (chain[index] for index in link.because)
        bows = [_bow(spot(cause.cell, cause.value), spot(link.cell, link.value)) for cause in causes]
        sketch.lines(bows, BLUE if link.holds else ORANGE, 0.03, dashed=not link.holds)
    for _, link in links:
        sketch.circle(spot(link.cell, link.value), 0.6 * size, _PALE_BLUE if link.holds else _PALE_ORANGE)
    for cell, digit in step.placed:
        if cell in spots:
            sketch.circle(spot(cell, digit), 0.6 * size * spots[cell].side, _GREEN)
    crossed = () if step.placed else step.struck  # what a placing strikes goes without saying
    for struck in (each for each in crossed if each[0] in spots):
        (x, y), reach = spot(*struck), 0.42 * size * spots[struck[0]].side
        sketch.circle((x, y), reach / 0.7, WHITE, _RED, 0.02)
        sketch.lines([[(x - reach, y + reach), (x + reach, y - reach)]], _RED, 0.02)
    concerned = {*step.cells, *(cell for cell, _ in (*step.placed, *crossed))}
    for cell in spots:
        marks = position.allowed(cell)
        would_clutter = position.rules and len(marks) == position.side and cell not in concerned
        if not position.cells[cell] and not would_clutter:
            for value in marks:
                sketch.text(spot(cell, position.digit(value)), value, size * spots[cell].side, INK)
    return sketch


def _bow(start: Point, end: Point) -> list[Point]:
    """A slight curve, so that links along one line stay apart, and clear of the marks between their ends."""
    (x, y), right, down = start, end[0] - start[0], end[1] - start[1]
    bend = min(0.6, 0.7 / hypot(right, down))
    points = []
    for part in range(_BOW_PARTS + 1):
        along = part / _BOW_PARTS
        aside = bend * along * (1 - along)
        points.append((x + along * right - aside * down, y + along * down + aside * right))
    return points
