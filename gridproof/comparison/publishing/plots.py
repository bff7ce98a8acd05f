"""A comparison's plots. Lines differ in marker and dash as well as in colour, so they can be printed in grey."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from gridproof.comparison.measured import Record
from gridproof.comparison.outcome import Comparison
from gridproof.comparison.scores import Ranking, Score, duration

#: More lines than this cannot be told apart.
_MOST_LINES = 10
OWN_FILE = re.compile(r".+--(families|cactus|growth|scatter|heat)\.(svg|pdf)")
_FASTEST = 1e-5
_DASHES = ("-", "--", "-.", (0, (4, 1, 1, 1, 1, 1)))
_STYLE: Any = {
    "text.parse_math": False,  # names from users stay text
    "svg.fonttype": "none",
    "svg.hashsalt": "gridproof",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "font.size": 9,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.handlelength": 3.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {"svg": dict.fromkeys(("Date", "Creator", "Format", "Type")), "pdf": {"CreationDate": None}}


class Drawn(NamedTuple):
    """`name` can name a file. `ranking` is the title of the one that it belongs to, and `files` go by ending."""

    name: str
    title: str
    ranking: str | None
    files: dict[str, bytes]


def figures(comparison: Comparison, endings: Sequence[str]) -> list[Drawn]:
    drawn, stems = [], set[str]()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):  # of missing glyphs
        for ranking, plots in _plots(comparison):
            stem = re.sub(r"[^a-z0-9.]+", "-", (ranking or "all").lower())[-60:].strip("-.") or "family"
            stems.add(stem := f"{stem}-{len(stems)}" if stem in stems else stem)
            for name, title, figure in plots:
                drawn.append(Drawn(f"{stem}--{name}", title, ranking, {each: _file(figure, each) for each in endings}))
    return drawn


_Plots = Iterator[tuple[str, str, Figure]]


def _plots(comparison: Comparison) -> Iterator[tuple[str | None, _Plots]]:
    rankings, timeout = list(comparison.rankings()), comparison.timeout
    families = {family for _, family, _ in comparison.by_instance[1]}
    if len(whole := [ranking for ranking in rankings if ranking.title in families]) > 2:
        yield None, iter([("families", "PAR-2 by family", _by_family(whole))])
    for ranking in whole:
        yield ranking.title, _plots_of(ranking.runs, ranking.scores, timeout)


def _plots_of(runs: Sequence[Record], scores: Sequence[Score], timeout: float) -> _Plots:
    """Those that have anything to show."""
    yield "cactus", "Runs solved within each time", _cactus(scores[: _MOST_LINES + 1])
    if len({run["cells"] for run in runs}) > 1:
        yield "growth", "Median time against size", _growth(runs, scores[1 : _MOST_LINES + 1], timeout)
    if len(scores) > 2:
        yield "scatter", "The two best, run by run", _scatter(scores[1], scores[2], timeout)
    if len({run["encoding"] for run in runs} - {None}) > 2 or len(scores) > _MOST_LINES + 1:
        yield "heat", "PAR-2 by encoding and backend", _heat_map(runs, scores[1:])


def _file(figure: Figure, ending: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=ending, bbox_inches="tight", metadata=_UNDATED[ending])
    return picture.getvalue()


def _by_family(rankings: Sequence[Ranking]) -> Figure:
    """Over seeded families with more and more cells cleared, this shows the phase transition."""
    figure, axes = _timed_axes("")
    par2 = defaultdict[str, dict[int, float]](dict)
    for place, ranking in enumerate(rankings):
        for score in ranking.scores[1:]:
            par2[score.column][place] = max(score.par2, _FASTEST)
    solvers = sorted(par2, key=lambda solver: (-len(par2[solver]), sum(par2[solver].values())))[:_MOST_LINES]
    for place, solver in enumerate(solvers):
        axes.plot([par2[solver].get(at, np.nan) for at in range(len(rankings))], **_style(place, 0))
    axes.set_xticks(range(len(rankings)), [_short(each.title) for each in rankings], rotation=35, ha="right", size=8)
    _legend(axes, solvers)
    return figure


def _cactus(scores: Sequence[Score]) -> Figure:
    figure, axes = _timed_axes("runs solved")
    for place, score in enumerate(scores):
        times = np.sort(np.maximum(score.times, _FASTEST))
        style = _style(place - 1, len(times)) if place else {"color": "black", "linestyle": ":"}
        axes.plot(np.arange(1, len(times) + 1), times, **style)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(axes, [score.solver for score in scores])
    return figure


def _growth(runs: Sequence[Record], scores: Sequence[Score], timeout: float) -> Figure:
    figure, axes = _timed_axes("variables" if runs[0]["kind"] == "formula" else "cells")
    cells = {run["instance"]: run["cells"] for run in runs}
    for place, score in enumerate(scores):
        by_size = defaultdict(list)
        for (instance, _), cost in score.costs.items():
            by_size[cells[instance]].append(max(min(cost, timeout), _FASTEST))
        axes.plot(sorted(by_size), [median(by_size[size]) for size in sorted(by_size)], **_style(place, len(by_size)))
    _legend(axes, [score.solver for score in scores])
    if any(len(score.times) < len(score.costs) for score in scores):
        axes.axhline(timeout, color="grey", linewidth=0.6)
        axes.annotate("not solved", (0, timeout), (3, 3), ("axes fraction", "data"), "offset points", color="grey")
    return figure


def _scatter(first: Score, second: Score, timeout: float) -> Figure:
    figure, axes = _timed_axes(_short(first.solver))
    shared = [key for key in first.costs if key in second.costs]
    x, y = (np.clip([score.costs[key] for key in shared], _FASTEST, timeout) for score in (first, second))
    ends = min(x.min(), y.min()) / 2, max(x.max(), y.max()) * 2
    axes.plot(ends, ends, color="grey", linewidth=0.6)
    _, apart = np.unique(np.log10([x, y]).round(2), axis=1, return_index=True)  # the rest would be hidden anyway
    axes.scatter(x[apart], y[apart], s=18, alpha=0.7)
    axes.set(xscale="log", xlim=ends, ylim=ends, ylabel=_short(second.solver), aspect="equal")
    _as_durations(axes.xaxis)
    return figure


def _heat_map(runs: Sequence[Record], scores: Sequence[Score]) -> Figure:
    pair = {run["column"]: (run["backend"], run["encoding"] or "(native)") for run in runs}
    par2 = {pair[score.column]: max(score.par2, _FASTEST) for score in scores}
    backends, encodings = (list(dict.fromkeys(names)) for names in zip(*par2))
    table = np.array([[par2.get((backend, encoding), np.nan) for encoding in encodings] for backend in backends])
    figure = Figure((0.95 * len(encodings) + 0.3, 0.3 * len(backends) + 0.1))
    axes, scale = figure.add_subplot(), LogNorm(min(par2.values()), max(par2.values()) * 1.01)
    axes.pcolormesh(table, norm=scale, cmap="Blues", edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(table):
        if not np.isnan(value):
            ink = "white" if scale(value) > 0.6 else "black"
            axes.text(column + 0.5, row + 0.5, duration(value), ha="center", va="center", color=ink, size=8)
    axes.set_xticks(np.arange(len(encodings)) + 0.5, [_short(name).replace(":", ":\n") for name in encodings], size=8)
    axes.set_yticks(np.arange(len(backends)) + 0.5, map(_short, backends))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    return figure


def _timed_axes(across: str) -> tuple[Figure, Axes]:
    figure = Figure((4.6, 3.4))
    axes = figure.add_subplot(xlabel=across)
    axes.set_yscale("log")
    _as_durations(axes.yaxis)
    axes.grid(color="#eeeeee")
    return figure, axes


def _as_durations(axis: Any) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 3) if axis.axis_name == "y" or high < 300 * low else (1,), numticks=20))
    axis.set_major_formatter(lambda seconds, _: duration(seconds))
    axis.set_minor_formatter(NullFormatter())


def _style(place: int, points: int) -> dict[str, Any]:
    marks = {"marker": "os^vD<>pXP"[place], "markersize": 4.5, "markevery": 1 + points // 25}
    return marks | {"color": f"C{place}", "linestyle": _DASHES[place % 4], "fillstyle": ("full", "none")[place % 2]}


def _legend(axes: Axes, solvers: Sequence[str]) -> None:
    axes.legend(list(axes.lines), map(_short, solvers), loc="upper left", bbox_to_anchor=(1, 1))


def _short(name: str) -> str:
    printable = "".join(filter(str.isprintable, name))
    return printable if len(printable) <= 36 else printable[:35] + "…"
