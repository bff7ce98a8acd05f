"""Laying out boards and grids: one to a picture, side by side, or as the pages of a booklet."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil
from typing import NamedTuple

from matplotlib.figure import Figure

from gridproof.pictures.drawing import draw
from gridproof.pictures.pages import ARRANGEMENTS, CAPTION, FOOT, GAP, PAPERS, Paper, Slot
from gridproof.puzzles.sketch import GREY, INK, Sketch, legible


class Panel(NamedTuple):
    sketch: Sketch
    caption: str = ""

    @property
    def shape(self) -> tuple[float, float]:
        sketch = self.sketch
        return sketch.rows + 2 * sketch.margin + sketch.footer, sketch.columns + 2 * sketch.margin


def sheet(panels: Sequence[Panel]) -> Figure:
    """All panels in one picture that is just large enough. Lengths are in points."""
    rows, columns = map(max, zip(*(panel.shape for panel in panels)))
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
    return figure


def booklet(heading: str, panels: Sequence[Panel], solutions: Sequence[Panel]) -> Iterator[Figure]:
    """Pages of A4, laid out as a book's are."""
    paper, numbers = Paper(*PAPERS["a4"]), count(1)
    longest = max(max(panel.shape) for panel in panels)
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
    (rows, columns), (page_width, page_height) = panel.shape, figure.get_size_inches() * 72
    cell = min(slot.width / columns, (slot.height - CAPTION) / rows)
    x, y = slot.left / page_width, (slot.top - CAPTION) / page_height
    axes = figure.add_axes((x, y - rows * cell / page_height, columns * cell / page_width, rows * cell / page_height))
    figure.text(x, y + 6 / page_height, legible(panel.caption), size=9.5, color=GREY, parse_math=False)
    draw(axes, panel.sketch, cell)
