"""A comparison as booktabs tables, in a file that compiles alone and can be `\\input` into a paper."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gridproof.comparison.outcome import Comparison, Entry
from gridproof.comparison.scores import duration

#: A longer table of instances belongs in no paper; instances.csv has it.
MOST_INSTANCES = 40
_SOLVERS_ACROSS, _TABLES_A_PAGE = 5, 8
_OPENING = r"""% Compile this file alone, or \input it after \usepackage{booktabs,graphicx}.
\makeatletter
\ifx\@nodocument\relax
  \def\gridproofend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs,graphicx}
  \def\gridproofend{\end{document}}
  \begin{document}
\fi
\makeatother"""
_ESCAPES = {
    **{symbol: "\\" + symbol for symbol in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
}
#: The letters beyond ASCII that LaTeX's default fonts can set.
_ACCENTED = set("ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ")


def lines(comparison: Comparison) -> Iterator[str]:
    yield _OPENING
    for number, table in enumerate(_tables(comparison), 1):
        yield from table
        if number % _TABLES_A_PAGE == 0:  # LaTeX holds back only so many
            yield r"\clearpage"
    if not comparison.runs:
        yield "No run is finished."
    yield r"\gridproofend"


def _tables(comparison: Comparison) -> Iterator[Iterator[str]]:
    for ranking in comparison.rankings():
        headings, *rows = ranking.table()
        alignment = "".join("l" if heading in ("solver", "failures") else "r" for heading in headings)
        caption = f"{ranking.title}: solvers by runs solved within {duration(comparison.timeout)}, then by PAR-2."
        yield _table(caption, alignment, headings, rows)
    solvers, instances = comparison.by_instance
    for family, members in groupby(sorted(instances, key=lambda row: row[1]), lambda row: row[1]):
        names, _, entries = zip(*members)
        columns = [(solver, own) for solver, own in zip(solvers, zip(*entries)) if set(own) != {None}]
        for start in range(0, len(columns), _SOLVERS_ACROSS) if len(names) <= MOST_INSTANCES else ():
            heads, own = zip(*columns[start : start + _SOLVERS_ACROSS])
            rows = [[name, *map(_entry, each)] for name, each in zip(names, zip(*own))]
            yield _table(f"{family}: median time by instance.", "l" + "r" * len(heads), ["instance", *heads], rows)


def _table(caption: str, alignment: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield from ("", r"\begin{table}[htbp]", r"\centering", rf"\caption{{{escaped(caption)}}}", r"\smallskip")
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", _row(headings), r"\midrule")
    yield from map(_row, rows)
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}")


def _row(cells: Sequence[str]) -> str:
    """Straight after a row's end, LaTeX would take a bracket or a star for an option."""
    return re.sub(r"^(?=[\[*(])", "{}", " & ".join(map(escaped, cells))) + r" \\"


def _entry(entry: Entry) -> str:
    return duration(entry) if isinstance(entry, float) else entry or "-"


def escaped(text: str) -> str:
    def spelt(symbol: str) -> str:
        return _ESCAPES.get(symbol, symbol) if " " <= symbol <= "~" or symbol in _ACCENTED else f"(U+{ord(symbol):04X})"

    return re.sub(r"-(?=-)", "-{}", "".join(map(spelt, text)))
