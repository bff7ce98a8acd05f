"""A comparison as one HTML page that needs nothing else."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING

from gridproof.comparison.outcome import Comparison
from gridproof.comparison.scores import HEADINGS, Ranking, duration
from gridproof.result import plural

if TYPE_CHECKING:
    from gridproof.comparison.publishing.plots import Drawn

_MOST_LISTED = 200
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>gridproof comparison</title>
<style>{style}</style>
<h1>Comparison of solvers</h1>
<p class="controls">
<label>Show rows with <input id="filter" type="search" placeholder="a solver or an instance"></label>
Click a heading to sort.</p>
{summary}
<h2>Any two solvers</h2>
<p class="controls"><label>Across <select id="across"></select></label> <label>Up <select id="up"></select></label></p>
<svg id="scatter" viewBox="0 0 520 480" role="img" aria-label="The times of two solvers on each instance"></svg>
<p id="pointed">Point at a mark to see its instance.</p>
<h2>Instances</h2>
<p>The median time over the seeds if all were solved, and otherwise the commonest failure.</p>
<div class="wide"><table id="instances"></table></div>
<p><span id="shown"></span> <button id="more">Show more</button></p>
{provenance}
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</html>
"""


def whole(comparison: Comparison, drawn: Sequence["Drawn"]) -> str:
    solvers, instances = comparison.by_instance
    leaders = [score.column for ranking in comparison.rankings() for score in ranking.scores[1:3]]
    data = {"solvers": solvers, "instances": instances, "timeout": comparison.timeout, "leaders": leaders[:2]}
    style, script = (files(__package__).joinpath(f"page.{ending}").read_text("utf-8") for ending in ("css", "js"))
    return _PAGE.format(
        style=style,
        summary=summary(comparison, drawn),
        provenance=_provenance(comparison),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # so that no name can end the element
        script=script,
    )


def summary(comparison: Comparison, drawn: Sequence["Drawn"]) -> str:
    """The part that needs no script, and so also serves a notebook."""
    return "\n".join(_parts(comparison, drawn))


def _parts(comparison: Comparison, drawn: Sequence["Drawn"]) -> Iterator[str]:
    if comparison.conflicts:
        yield f'<div class="conflicts"><h2>Conflicts</h2>{_list(comparison.conflicts)}</div>'
    yield (
        f"<p>{plural(len(comparison.runs), 'run')}, each with a limit of {duration(comparison.timeout)}. "
        "PAR-2 is the mean time, with twice the limit for a run that was not solved; its interval is by bootstrap over "
        "the instances. The median, and the spread of the middle half, are over solved runs. <i>Unique</i> counts the "
        "instances that no other solver solved, <i>score</i> is the mean share of the best value known, and "
        "<i>unchecked</i> counts claims that nothing else bears out.</p>"
    )
    yield from (_figure(each) for each in drawn if each.ranking is None)
    for ranking in comparison.rankings():
        yield f'<h2>{escape(ranking.title)}</h2><div class="wide">{_table(ranking)}</div>'
        yield from (_figure(each) for each in drawn if each.ranking == ranking.title)
    if remarks := comparison.remarks():
        yield f"<h2>Not run, or not finished</h2>{_list(remarks)}"


def _table(ranking: Ranking) -> str:
    columns = ranking.columns
    head = "".join(f"<th>{HEADINGS[place]}</th>" for place in columns)
    rows = ("".join(_cell(*entries[place]) for place in columns) for entries in (s.entries() for s in ranking.scores))
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="ranking"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _cell(text: str, order: float | str) -> str:
    number = ' class="text"' if isinstance(order, str) else f' data-order="{min(order, 1e300)}"'
    return f"<td{number}>{escape(text)}</td>"


def _figure(drawn: "Drawn") -> str:
    source = f"data:image/svg+xml;base64,{b64encode(drawn.files['svg']).decode()}"
    return f'<figure><figcaption>{drawn.title}</figcaption><img alt="{drawn.title}" src="{source}"></figure>'


def _provenance(comparison: Comparison) -> str:
    machines = {", ".join(f"{name}: {value}" for name, value in run["machine"].items()) for run in comparison.runs}
    solvers = {(run["backend"], str(run.get("backend_version"))): run["parameters"] for run in comparison.runs}
    versions = (
        ", ".join([f"{name}: {version}", *(f"{key}={value}" for key, value in parameters.items())])
        for (name, version), parameters in sorted(solvers.items())
    )
    return f"<h2>Machines and versions</h2>{_list([*sorted(machines), *versions])}"


def _list(items: Sequence[str]) -> str:
    if len(items) > _MOST_LISTED:
        items = [*items[:_MOST_LISTED], f"and {len(items) - _MOST_LISTED:,} more"]
    return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"
