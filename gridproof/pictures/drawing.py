"""Drawing a sketch on a pair of axes."""

from math import nan

from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from gridproof.puzzles.sketch import Circle, Lines, Polygons, Sketch, Text

#: In points. Thinner lines would only tint the picture.
_THINNEST = 0.07
_GAP = (nan, nan)


def draw(axes: Axes, sketch: Sketch, cell: float) -> None:
    """`cell` is the side of a cell in points."""
    for order, shape in enumerate(sketch.shapes):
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
    right, bottom = sketch.columns + sketch.margin, sketch.rows + sketch.margin + sketch.footer
    axes.set(xlim=(-sketch.margin, right), ylim=(bottom, -sketch.margin))
    axes.set_axis_off()
