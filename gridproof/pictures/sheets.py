"""Boards and grids in Matplotlib, whatever the user's settings for it: side by side, or as the pages of a booklet."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil, nan
from typing import IO

from matplotlib import patches, style
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from gridproof.pictures.pages import ARRANGEMENTS, CAPTION, FOOT, GAP, PAPERS, Panel, Paper, Slot
from gridproof.puzzles.sketch import GREY, INK, Circle, Lines, Polygons, Sketch, Text, legible

#: In points. Thinner lines would only tint the picture.
_THINNEST = 0.07
_GAP = (nan, nan)


@style.context("default")
def write_sheet(file: IO[bytes], panels: Sequence[Panel], form: str, dots_per_inch: int) -> None:
    """All panels in one picture that is just large enough. Lengths are in points."""
    rows, columns = map(max, zip(*(panel.sketch.extent for panel in panels)))
    longest = max(rows, columns)
    # Cells shrink to fit a page, though no further than 3 points until the picture would be huge.
    cell = max(min(32, 560 / longest), min(3, 2000 / longest)) * (1 if len(panels) == 1 else 0.8)
    across = len(panels) if len(panels) <= 3 else ceil(len(panels) ** 0.5)
    down = ceil(len(panels) / across)
    width = max(columns * cell, 5.4 * max(len(panel.caption) for panel in panels))
    height = rows * cell + CAPTION
    figure = Figure((across * (width + GAP) / 72, down * (height + GAP) / 72))
    for number, panel in enumerate(panels):
        row, column = divmod(number, across)
        left, top = column * (width + GAP) + GAP / 2, (down - row) * (height + GAP) - GAP / 2
        _place(figure, panel, Slot(left, top, width, height))
    figure.savefig(file, format=form, dpi=dots_per_inch)


@style.context("default")
def write_booklet(file: IO[bytes], heading: str, panels: Sequence[Panel], solutions: Sequence[Panel]) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    with PdfPages(file) as pdf:
        for page in _pages(heading, panels, solutions):
            pdf.savefig(page)


def _pages(heading: str, panels: Sequence[Panel], solutions: Sequence[Panel]) -> Iterator[Figure]:
    """Pages of A4, laid out as a book's are."""
    paper, numbers = Paper(*PAPERS["a4"]), count(1)
    longest = max(max(panel.sketch.extent) for panel in panels)
    for title, section, solved in ((heading, panels, False), ("Solutions", solutions, True)):
        per_page = paper.fullest(list(ARRANGEMENTS) if solved else (6, 4, 2, 1), longest, solved=solved)
        for start, page in zip(range(0, len(section), per_page), numbers):
            figure = Figure((paper.width / 72, paper.height / 72))
            figure.text(0.5, (paper.frame(page).top + 12) / paper.height, title, size=15, color=INK, ha="center")
            figure.text(0.5, (FOOT - 24) / paper.height, str(page), size=9, ha="center")
            for panel, slot in zip(section[start : start + per_page], paper.slots(page, per_page)):
                _place(figure, panel, slot)
            yield figure


def _place(figure: Figure, panel: Panel, slot: Slot) -> None:
    (rows, columns), (page_width, page_height) = panel.sketch.extent, figure.get_size_inches() * 72
    cell = min(slot.width / columns, (slot.height - CAPTION) / rows)
    x, y = slot.left / page_width, (slot.top - CAPTION) / page_height
    axes = figure.add_axes((x, y - rows * cell / page_height, columns * cell / page_width, rows * cell / page_height))
    figure.text(x, y + 6 / page_height, legible(panel.caption), size=9.5, color=GREY, parse_math=False)
    _draw(axes, panel.sketch, cell)


def _draw(axes: Axes, sketch: Sketch, cell: float) -> None:
    """`cell` is the side of a cell in points."""
    for order, shape in enumerate(sketch.drawn()):
        layer = {"zorder": order, "clip_on": False}
        match shape:
            case Lines(paths, colour, width, dashed, square) if paths and width * cell >= _THINNEST:
                # One line with gaps in it draws far faster than a line for each path.
                x, y = zip(*(point for path in paths for point in (*path, _GAP)))
                (line,) = axes.plot(x, y, color=colour, lw=width * cell, ls="--" if dashed else "-", **layer)  # type: ignore[arg-type]
                line.set_solid_capstyle("projecting" if square else "round")
                line.set_solid_joinstyle("miter" if square else "round")
            case Polygons(outlines, fill) if outlines:
                axes.add_collection(PolyCollection(outlines, facecolors=fill, linewidths=0, snap=True, **layer))  # type: ignore[arg-type]
            case Circle(centre, radius, fill, edge, width):
                look = {"facecolor": fill or "none", "edgecolor": edge or "none", "linewidth": width * cell}
                axes.add_patch(patches.Circle(centre, radius, **look, **layer))
            case Text((across, down), text, size, colour, bold, align):
                font = {"size": size * cell, "color": colour, "weight": "bold" if bold else "normal"}
                place = {"ha": align, "va": "center_baseline"}
                axes.text(across, down, sketch.spelt(text), parse_math=False, **font, **place, **layer)  # type: ignore[arg-type]
    bottom, right = (length - sketch.margin for length in sketch.extent)
    axes.set(xlim=(-sketch.margin, right), ylim=(bottom, -sketch.margin))
    axes.set_axis_off()
