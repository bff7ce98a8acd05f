"""Laying out boards and grids: one to a picture, side by side, or as the pages of a booklet."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from matplotlib.figure import Figure

from gridproof.pictures.drawing import draw
from gridproof.puzzles.sketch import GREY, INK, Sketch, legible

#: Lengths are in points. A page is A4, with margins wide enough to print on US Letter.
_PAGE, _MARGIN, _TOP, _GAP, _CAPTION = (595, 842), 48, 66, 22, 18


class Panel(NamedTuple):
    sketch: Sketch
    caption: str = ""

    @property
    def shape(self) -> tuple[float, float]:
        sketch = self.sketch
        return sketch.rows + 2 * sketch.margin + sketch.footer, sketch.columns + 2 * sketch.margin


def sheet(panels: Sequence[Panel]) -> Figure:
    """All panels in one picture that is just large enough."""
    rows, columns = map(max, zip(*(panel.shape for panel in panels)))
    longest = max(rows, columns)
    cell = max(min(32, 560 / longest), min(3, 2000 / longest)) * (1 if len(panels) == 1 else 0.8)
    across = len(panels) if len(panels) <= 3 else ceil(len(panels) ** 0.5)
    caption = _CAPTION if any(panel.caption for panel in panels) else 0
    width = max(columns * cell, 5.4 * max(len(panel.caption) for panel in panels))
    slot = width + _GAP, rows * cell + caption + _GAP
    figure = Figure((across * slot[0] / 72, ceil(len(panels) / across) * slot[1] / 72))
    for number, panel in enumerate(panels):
        down, right = divmod(number, across)
        _place(figure, panel, right * slot[0] + _GAP / 2, down * slot[1] + _GAP / 2 + caption, width, rows * cell)
    return figure


def pages(panels: Sequence[Panel], heading: str, small: bool = False) -> Iterator[Figure]:
    longest = max(max(panel.shape) for panel in panels)
    across, down = (2, 3) if longest <= 9 else (1, 2) if longest <= 16 else (1, 1)
    if small:
        across, down = across + (longest <= 16), down + 1
    slot = (_PAGE[0] - 2 * _MARGIN + _GAP) / across, (_PAGE[1] - 2 * _TOP + _GAP) / down
    side = min(slot[0] - _GAP, slot[1] - _GAP - _CAPTION)
    for start in range(0, len(panels), across * down):
        figure = Figure((_PAGE[0] / 72, _PAGE[1] / 72))
        figure.text(0.5, 1 - (_TOP - 12) / _PAGE[1], heading, size=15, color=INK, ha="center")
        for number, panel in enumerate(panels[start : start + across * down]):
            row, column = divmod(number, across)
            left = _MARGIN + column * slot[0] + (slot[0] - _GAP - side) / 2
            _place(figure, panel, left, _TOP + row * slot[1] + _CAPTION, side, side)
        yield figure


def _place(figure: Figure, panel: Panel, left: float, top: float, width: float, height: float) -> None:
    (rows, columns), (page_width, page_height) = panel.shape, figure.get_size_inches() * 72
    cell = min(width / columns, height / rows)
    x, y = left / page_width, 1 - top / page_height
    axes = figure.add_axes((x, y - rows * cell / page_height, columns * cell / page_width, rows * cell / page_height))
    figure.text(x, y + 6 / page_height, legible(panel.caption), size=9.5, color=GREY, parse_math=False)
    draw(axes, panel.sketch, cell)
