"""The plot of a table of boards."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gridproof.support.files import PathLike, replacing

#: Rows, columns, a value if one was found, and whether it is exact.
Point = tuple[int, int, float | None, bool]
_MOST_LABELLED = 400


def save_plot(points: Sequence[Point], label: str, path: PathLike, *, logarithmic: bool) -> None:
    """A line if one side decides the board, and otherwise a map. A value that is only a lower bound is hollow."""
    rows, columns = sorted({row for row, *_ in points}), sorted({column for _, column, *_ in points})
    with style.context("default"), replacing(path, "wb") as file:
        figure = Figure((6, 4.5), layout="constrained")
        axes = figure.add_subplot()
        if len(points) > max(len(rows), len(columns)):
            _map(axes, points, rows, columns, label, logarithmic)
        else:
            _line(axes, points, len(rows) >= len(columns), label, logarithmic)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=144)


def _line(axes: Any, points: Sequence[Point], by_rows: bool, label: str, logarithmic: bool) -> None:
    known = [(row if by_rows else column, value, exact) for row, column, value, exact in points if value is not None]
    axes.plot([side for side, _, _ in known], [value for _, value, _ in known], color="grey", linewidth=0.8)
    for wanted, fill in ((True, "full"), (False, "none")):
        some = [(side, value) for side, value, exact in known if exact == wanted]
        axes.plot(*zip(*some), "o", color="C0", fillstyle=fill, markersize=4)
    are_squares = all(rows == columns for rows, columns, _, _ in points)
    axes.set(xlabel="side" if are_squares else "rows" if by_rows else "columns", ylabel=label)
    axes.set_yscale("symlog" if logarithmic else "linear")
    axes.spines[["top", "right"]].set_visible(False)


def _map(
    axes: Any, points: Sequence[Point], rows: list[int], columns: list[int], label: str, logarithmic: bool
) -> None:
    values = {(row, column): value for row, column, value, _ in points}
    grid = np.array([[values.get((row, column)) for column in columns] for row in rows], float)
    mesh = axes.pcolormesh(columns, rows, grid, cmap="Blues", norm="symlog" if logarithmic else None, rasterized=True)
    for row, column, value, exact in points if len(points) <= _MOST_LABELLED else ():
        if value is not None:
            ink = "white" if mesh.norm(value) > 0.6 else "black"
            text = f"{value:.4g}" if exact else f"≥{value:.4g}"
            axes.text(column, row, text, ha="center", va="center", color=ink, size=min(9, 70 / len(columns)))
    axes.figure.colorbar(mesh, label=label)
    axes.set(xlabel="columns", ylabel="rows")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
