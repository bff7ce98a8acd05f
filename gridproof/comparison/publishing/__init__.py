"""What a comparison's folder holds beside its runs. All of it can be written again from them."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gridproof.comparison import journal
from gridproof.comparison.outcome import Comparison
from gridproof.comparison.publishing import latex, page
from gridproof.support.files import blaming, make_folder, replacing


def publish(comparison: Comparison, folder: Path) -> None:
    from gridproof.comparison.publishing.plots import OWN_FILE, figures  # it loads Matplotlib

    runs, (solvers, instances) = comparison.verdicts(), comparison.by_instance
    fields = list(dict.fromkeys(field for run in runs for field in run))
    _write_csv(folder / journal.TABLE, [fields, *(map(run.get, fields) for run in runs)])
    _write_csv(folder / journal.INSTANCES, [["instance", *solvers], *([name, *row] for name, _, row in instances)])
    with replacing(folder / journal.LATEX) as file:
        file.writelines(f"{line}\n" for line in latex.lines(comparison))
    drawn, pictures = figures(comparison, ["svg", "pdf"]), make_folder(folder / "figures")
    files = {pictures / f"{each.name}.{ending}": data for each in drawn for ending, data in each.files.items()}
    for path, data in files.items():
        with replacing(path, "wb") as file:
            file.write(data)
    with blaming(pictures, "tidy"):  # a plot of runs as they stood before would mislead
        for path in set(pictures.iterdir()) - files.keys():
            if OWN_FILE.fullmatch(path.name):
                path.unlink()
    with replacing(folder / journal.REPORT) as file:
        file.write(page.whole(comparison, drawn))


def _write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    with replacing(path) as file:
        csv.writer(file).writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return json.dumps(value) if isinstance(value, dict) else value
