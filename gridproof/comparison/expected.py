"""`--expected`: a CSV file of results that are known already."""

import csv
import io
import re
from dataclasses import replace
from pathlib import PurePath

from gridproof.comparison.design import Design
from gridproof.comparison.measured import SOLVED
from gridproof.errors import InputError, lookup_failure, require
from gridproof.support.files import PathLike, compression, read_text

_STATUSES = {
    **{status: status for status in (*sorted(SOLVED), "unknown")},
    **dict.fromkeys(("sat", "satisfiable"), "solved"),
    **dict.fromkeys(("unsat", "unsatisfiable"), "impossible"),
    **dict.fromkeys(("optimum", "optimum found"), "optimal"),
}
#: A status, an objective and a cost.
_Expected = tuple[str, int | None, int | None]


def with_expected(design: Design, path: PathLike) -> Design:
    """A row names an instance in full, or by the end of its path. Rows for other instances do no harm."""
    rows, meant, expecting = _rows(path), dict[str, str](), {}
    for name, facts in design.instances.items():
        if row := next((each for each in _names(name) if each in rows), None):
            first = meant.setdefault(row, name)
            same = design.instances[first]["fingerprint"] == facts["fingerprint"]
            require(same, f"{path}: {row} could be {first} or {name}; give more of its path")
            status, value, cost = rows[row]
            if "costs_from" in facts:  # the folder keeps the cost
                value = facts["costs_from"] - value if cost is None and value is not None else cost
            expecting[name] = facts | {"expected": {"status": status, "objective": value}}
    require(expecting, f"{path} names none of the instances, such as {next(iter(design.instances), '')}")
    return replace(design, instances=design.instances | expecting)


def _names(instance: str) -> list[str]:
    """The longest first, each also without its compression, and without its ending."""
    file = PurePath(instance)
    plain = file.with_suffix("") if compression(file) else file
    spellings = [file, plain, plain.with_suffix("") if plain.suffix and ":" not in plain.name else plain]
    return [instance, *("/".join(each.parts[start:]) for start in range(len(file.parts)) for each in spellings)]


def _rows(path: PathLike) -> dict[str, _Expected]:
    text, rows = read_text(path, 1 << 28), dict[str, _Expected]()
    table = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.partition("\n")[0].count))
    try:
        names = [name.strip().lower() for name in next(table, [])]
        require({"instance", "status"} <= set(names), "the header must name the columns instance and status")
        for name in filter(None, names):
            require(names.count(name) == 1, f"the column {name} comes twice")
        for cells in (cells for cells in table if any(map(str.strip, cells))):
            row = dict(zip(names, map(str.strip, cells)))
            if "verdict" in row and row["verdict"] not in SOLVED:  # a run that settled nothing
                continue
            name, expected = row.get("instance", ""), _expected(row, "cost" in names or "verdict" in names)
            require(rows.setdefault(name, expected) == expected, f"{name} has another result on an earlier line")
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {max(table.line_num, 1)}: {error}") from None
    return rows


def _expected(row: dict[str, str], tells_cost_apart: bool) -> _Expected:
    """MaxSAT solvers call the cost their objective. A file with both columns, or a runs.csv, does not."""
    if (status := _STATUSES.get(row.get("status", "").lower() or "unknown")) is None:
        raise lookup_failure("status", row["status"], _STATUSES)
    objective, cost = (_number(row.get(name, "")) for name in ("objective", "cost"))
    return status, objective, cost if tells_cost_apart else objective


def _number(cell: str) -> int | None:
    require(re.fullmatch(r"(-?\d{1,30}(\.0*)?)?", cell), f"{cell[:40]!r} is no whole number")
    return int(cell.partition(".")[0]) if cell else None
