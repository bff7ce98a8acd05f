"""What outside solvers print. Nothing here is believed yet, and a verdict is only ever what the solver said."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from gridproof.errors import InputError, require
from gridproof.formats.dimacs import integers


class Verdict(StrEnum):
    SATISFIABLE = "satisfiable"
    OPTIMUM = "optimum"
    UNSATISFIABLE = "unsatisfiable"
    UNKNOWN = "unknown"
    TIMEOUT = "timeout"  # we stopped it


class Answer(NamedTuple):
    """`values` are those of the last model, if there is one."""

    verdict: Verdict
    values: Mapping[int, int] | None = None
    objective: float | None = None

    @property
    def literals(self) -> list[int]:
        return [variable if value else -variable for variable, value in sorted((self.values or {}).items())]

    def require_whole(self, variables: Iterable[int | str], source: str) -> None:
        if missing := set(map(int, variables)).difference(self.values or ()):
            raise InputError(f"{source} is cut off: its model has no value for variable {min(missing)}")


# SAT, MaxSAT and pseudo-Boolean solvers

_WORDS = {
    **dict.fromkeys(("SAT", "SATISFIABLE"), Verdict.SATISFIABLE),
    **dict.fromkeys(("UNSAT", "UNSATISFIABLE"), Verdict.UNSATISFIABLE),
    **dict.fromkeys(("INDET", "INDETERMINATE", "UNKNOWN"), Verdict.UNKNOWN),
    "OPTIMUM FOUND": Verdict.OPTIMUM,
}


def competition_answer(text: str, source: str, *, bits: bool = False) -> Answer:
    """Their `s`, `o` and `v` lines, or a result file. With `bits`, a model may be a digit for each variable."""
    if re.fullmatch(r"\s*+(?:-?[1-9][0-9]*+\s++)*+0\s*", text):  # Glucose writes MiniSat's file without its verdict
        text = f"SAT\n{text}"
    verdicts, model, cost = set(), _LastModel(source), None
    in_result_file = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        mark, _, rest = " ".join(line.split()).partition(" ")
        if bits and mark == "v" and not model.is_under_way and re.fullmatch("0|[01]{2,}", rest):
            model.extend([*(v if bit == "1" else -v for v, bit in enumerate(rest, 1)), 0])
        elif mark == "v" or (in_result_file and line):
            model.extend(integers(re.sub(r"x(?=\d)", "", line.removeprefix("v")), f"{source}, line {number}"))
        else:
            model.is_under_way = False
            if (word := rest if mark == "s" else line) in _WORDS:
                verdicts.add(_WORDS[word])
                in_result_file = word == "SAT"
            elif mark == "o" and re.fullmatch(r"-?[0-9]{1,20}", rest):
                cost = int(rest)
    if not verdicts and re.search(r"^c UNKNOWN\s*$", text, re.MULTILINE):  # how CaDiCaL gives up
        return Answer(Verdict.UNKNOWN)
    require(verdicts, f"{source} has no verdict such as 's SATISFIABLE'")
    require(len(verdicts) == 1, f"{source} has more than one verdict")
    verdict = verdicts.pop()
    needs_model = verdict in (Verdict.SATISFIABLE, Verdict.OPTIMUM)
    require(model.values is not None or not needs_model, f"{source} says {verdict} but holds no model")
    require(not model.values or verdict != Verdict.UNSATISFIABLE, f"{source} says {verdict} but holds a model")
    return Answer(verdict, model.values, cost)


class _LastModel:
    """Solvers that optimise print each model that they find. One ends at a 0, or where the next starts over."""

    def __init__(self, source: str) -> None:
        self.values: dict[int, int] | None = None
        self._source, self._ended, self.is_under_way = source, False, False

    def extend(self, literals: Sequence[int]) -> None:
        if not literals:
            return
        if self.values is None or self._ended or (not self.is_under_way and abs(literals[0]) in self.values):
            self.values = {}
        for literal in filter(None, literals):
            if self.values.setdefault(abs(literal), int(literal > 0)) != (literal > 0):
                raise InputError(f"{self._source} makes a variable both true and false")
        self._ended, self.is_under_way = literals[-1] == 0, literals[-1] != 0


# Integer programming solvers

_SCIP, _HIGHS = r"(solution status: |SCIP Status.*\[)", r"Model status(\n|: )"
#: How lines begin to say each verdict, by CBC, GLPK in its two forms, SCIP and HiGHS. The first that matches holds.
# fmt: off
_STARTS = {
    Verdict.OPTIMUM: (
        "Optimal - objective value", "Status: +INTEGER OPTIMAL", r"s mip \d+ \d+ o ",
        _SCIP + "optimal solution found", _HIGHS + "Optimal"),
    Verdict.UNSATISFIABLE: (
        "(Integer i|I)nfeasible - objective value", "Status: +INTEGER EMPTY", r"s mip \d+ \d+ n ",
        _SCIP + "infeasible]?$", _HIGHS + "Infeasible"),
    Verdict.UNKNOWN: (
        r"Stopped on .*\(no integer solution", "Status: +INTEGER UNDEFINED", r"s mip \d+ \d+ u ",
        "no solution available", "# Primal solution values\n(None|Infeasible)|Objective value: -?inf"),
    Verdict.SATISFIABLE: (
        r"Stopped on |Optimal \(within gap", "Status: +INTEGER NON-OPTIMAL", r"s mip \d+ \d+ f ",
        "(?i:(# )?objective value)", "# Primal solution values\nFeasible"),
}
# fmt: on
_NUMBER = r"([-+]?\d+\.?\d*(?:[eE][-+]?\d{1,2})?)"
_OBJECTIVE = rf"(?m)(?:(?:^|# |- )(?i:objective value)[ :=]+|^Objective(?::.*=)? |^s mip \d+ \d+ \w ){_NUMBER}"


def mip_answer(output: str, source: str, statements: str) -> Answer | None:
    """None if this is no such solver's output. Gurobi's file is read too, but has no verdict."""
    said = (verdict for verdict, starts in _STARTS.items() if re.search(f"(?m)^(?:{'|'.join(starts)})", output))
    if (verdict := next(said, None)) is None:
        return None
    if verdict in (Verdict.UNSATISFIABLE, Verdict.UNKNOWN):
        return Answer(verdict)
    values: dict[int, int] = {}
    for variable, written in _mip_values(output, source, statements):
        value = float(written)
        require(abs(value - round(value)) < 1e-4, f"{source} gives x{variable} the value {value}, which is no integer")
        values.setdefault(int(variable), round(value))
    # Most of these files leave zeros out, so only the objective can show that one is cut off.
    if (objective := re.search(_OBJECTIVE, output)) is None:
        raise InputError(f"{source} states no objective value")
    return Answer(verdict, values, float(objective[1]))


def _mip_values(output: str, source: str, statements: str) -> Iterator[tuple[str, str]]:
    yield from re.findall(rf"(?m)^[* \t]*(?:\d+[ \t]+)?x(\d{{1,18}})[* \t]+{_NUMBER}", output)
    for value, variable in re.findall(rf"(?m)^ *\d+ +\S+ +\S+ +{_NUMBER} +Integer +x(\d{{1,18}})", output):
        yield variable, value  # from the table of HiGHS
    if numbered := re.findall(rf"(?m)^j (\d{{1,18}}) {_NUMBER}", output):
        # GLPK numbers the variables in the order in which the model brings them up.
        columns = list(dict.fromkeys(re.findall(r"\bx(\d+)\b", statements)))
        for column, value in numbered:
            require(0 < int(column) <= len(columns), f"{source} has a column {column}, which the model lacks")
            yield columns[int(column) - 1], value
