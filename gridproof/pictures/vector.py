"""Drawing a sketch on a ReportLab canvas, which is many times faster than Matplotlib over hundreds of pages."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reportlab.lib.colors import toColor
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from gridproof.puzzles.sketch import Circle, Lines, Point, Polygons, Sketch, Text

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
#: From the middle of a digit down to its baseline, as a share of the font's size.
_DROP = 0.365
_ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0}
_colour = cache(toColor)  # reading a colour's name takes longer than drawing a digit


def register_fonts() -> None:
    """They come with Matplotlib, so a book looks like the pictures, on any machine."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    for name in {REGULAR, BOLD} - set(pdfmetrics.getRegisteredFontNames()):
        pdfmetrics.registerFont(TTFont(name, Path(matplotlib.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf"))


def missing_glyph(text: str, font: str) -> str | None:
    known = pdfmetrics.getFont(font).face.charToGlyph
    return next((character for character in text if ord(character) not in known), None)


def draw(canvas: Any, sketch: Sketch, left: float, top: float, cell: float) -> None:
    """`left` and `top` are the corner of the grid itself, and `cell` the side of a cell, all in points."""
    canvas.saveState()
    canvas.transform(cell, 0, 0, cell, left, top)  # from here lengths are in cells, and y is below zero
    for shape in sketch.drawn():
        match shape:
            case Lines(paths, colour, width, dashed, square) if paths:
                canvas.setStrokeColor(_colour(colour))
                canvas.setLineWidth(width)
                canvas.setDash([3.7 * width, 1.6 * width] if dashed else [])
                canvas.setLineCap(0 if dashed else 2 if square else 1)
                canvas.setLineJoin(0 if square else 1)
                canvas.drawPath(_path(canvas, paths), stroke=1, fill=0)
            case Polygons(outlines, fill) if outlines:
                canvas.setFillColor(_colour(fill))
                canvas.drawPath(_path(canvas, outlines), stroke=0, fill=1, fillMode=1)
            case Circle((x, y), radius, fill, edge, width):
                canvas.setFillColor(_colour(fill or "white"))
                canvas.setStrokeColor(_colour(edge or "white"))
                canvas.setLineWidth(width)
                canvas.setDash([])
                canvas.circle(x, -y, radius, stroke=bool(edge), fill=bool(fill))
            case Text((x, y), text, size, colour, bold, align):
                font, spelt = BOLD if bold else REGULAR, sketch.spelt(text)
                start = x - _ALIGNMENT[align] * canvas.stringWidth(spelt, font, size)
                line = canvas.beginText(start, -y - _DROP * size)
                line.setFont(font, size)
                line.setFillColor(_colour(colour))
                line.textOut(spelt)
                canvas.drawText(line)
    canvas.restoreState()


def _path(canvas: Any, runs: Iterable[Sequence[Point]]) -> Any:
    path = canvas.beginPath()
    for (x, y), *rest in runs:
        path.moveTo(x, -y)
        for x, y in rest:
            path.lineTo(x, -y)
    return path
