"""Formulas in the DIMACS formats: CNF, WCNF with a header, and the WCNF of 2022 without one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf

from gridproof.errors import InputError, require
from gridproof.models.cnf import Cnf
from gridproof.puzzles.formula import Clause, Formula, Soft
from gridproof.support.files import PathLike, ending, read_text

MAX_CHARACTERS = 256 << 20
MAX_VARIABLES = 10_000_000

_NUMBER = r"-?[0-9]{1,20}"
_HEADER = re.compile(r"p\s+(?P<format>w?cnf)\s+(?P<variables>\d{1,18})\s+(?P<clauses>\d{1,18})(\s+(?P<top>\d{1,20}))?")
#: The comments in which model counters are told which variables to count.
_SHOWN = re.compile(r"^[ \t]*c[ \t]+(?:p[ \t]+show|ind)[ \t]+(-?[0-9].*)", re.MULTILINE)

#: A line with its place in the file.
_Line = tuple[str, str]


def cnf_lines(cnf: Cnf, *, projected: bool = False) -> Iterator[str]:
    """`projected` names the primary variables, so that a model counter counts solutions and not helpers."""
    yield f"p cnf {cnf.variables} {len(cnf.clauses)}\n"
    if projected:
        yield "c p show " + _clause_line(list(cnf.primary))
    yield from map(_clause_line, cnf.clauses)


def wcnf_lines(cnf: Cnf, *, header: bool = True) -> Iterator[str]:
    """The clauses as hard, and a soft clause against each literal of the first tally."""
    soft = [[cnf.weights.get(literal, 1), -literal] for literal in cnf.tallies[0].literals]
    top = sum(weight for weight, _ in soft) + 1
    if header:
        yield f"p wcnf {cnf.variables} {len(cnf.clauses) + len(soft)} {top}\n"
    yield from (f"{top if header else 'h'} {_clause_line(clause)}" for clause in cnf.clauses)
    yield from map(_clause_line, soft)


def read_formula(path: PathLike) -> Formula:
    return parse_formula(read_text(path, MAX_CHARACTERS), str(path))


def parse_formula(text: str, source: str) -> Formula:
    formula = _clauses_alone(text, source)
    if not (lists := _SHOWN.findall(text)):
        return formula
    shown = frozenset(integers(" ".join(lists), f"{source}, among the variables to count")) - {0}
    for variable in shown:
        require(0 < variable <= formula.variables, f"{source}: {variable} is to be counted, but is no variable")
    return replace(formula, shown=shown)


def _clauses_alone(text: str, source: str) -> Formula:
    """The header says which format it is. Only a .wcnf file may lack one."""
    lines = _statements(text, source)
    if (first := next(lines, None)) is None:
        raise InputError(f"{source}: no 'p cnf' header, and no clauses")
    place, line = first
    header = _HEADER.fullmatch(line)
    if header is None and line[0] != "p" and ending(source) == ".wcnf":
        return _weighted(_clauses(chain([first], lines), source, None, weighted=True), None, inf)
    if header is None or (header["format"] == "cnf" and header["top"]):
        raise InputError(f"{place}: expected the header 'p cnf VARIABLES CLAUSES' or 'p wcnf VARIABLES CLAUSES TOP'")
    variables, weighted = int(header["variables"]), header["format"] == "wcnf"
    require(variables <= MAX_VARIABLES, f"{place}: past the limit of {MAX_VARIABLES:,} variables")
    clauses, declared = list(_clauses(lines, source, variables, weighted=weighted)), int(header["clauses"])
    require(len(clauses) == declared, f"{source}: {len(clauses)} clauses, but the header declares {declared}")
    return _weighted(clauses, variables, int(header["top"]) if header["top"] else inf)


def integers(line: str, place: str) -> list[int]:
    words = line.split()
    if not re.fullmatch(rf"(?:\s*{_NUMBER}(?!\S))*+\s*", line):
        stranger = next(word for word in words if not re.fullmatch(_NUMBER, word))
        raise InputError(f"{place}: {stranger[:20]!r} is not a literal")
    return list(map(int, words))


def _statements(text: str, source: str) -> Iterator[_Line]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line == "%":  # how the SATLIB files end
            return
        if line and line[0] != "c":
            yield f"{source}, line {number}", line


def _clauses(
    lines: Iterable[_Line], source: str, variables: int | None, *, weighted: bool
) -> Iterator[tuple[float, Clause]]:
    """Each clause with its weight, which is infinite if it is hard. A clause may run over several lines."""
    most = MAX_VARIABLES if variables is None else variables
    limit = f"the limit is {most:,}" if variables is None else f"the header declares {most}"
    unweighed = None if weighted else inf
    weight, clause = unweighed, list[int]()
    for place, line in lines:
        if weight is None and line[0] == "h":
            weight, line = inf, line[1:]
        for number in integers(line, place):
            if weight is None:
                require(number >= 0, f"{place}: the weight {number} is negative")
                weight = number
            elif abs(number) > most:
                raise InputError(f"{place}: literal {number}, but {limit} variables")
            elif number:
                clause.append(number)
            else:
                yield weight, tuple(clause)
                weight, clause = unweighed, []
    require(not clause and weight == unweighed, f"{source}: the last clause does not end with 0")


def _weighted(clauses: Iterable[tuple[float, Clause]], variables: int | None, top: float) -> Formula:
    hard, soft, highest = [], [], 0
    for weight, clause in clauses:
        if variables is None:
            highest = max(highest, *map(abs, clause), 0)
        if weight >= top:
            hard.append(clause)
        elif weight:
            soft.append(Soft(int(weight), clause))
    return Formula(variables or highest, tuple(hard), soft=tuple(soft))


def _clause_line(clause: Sequence[int]) -> str:
    return " ".join(map(str, [*clause, "0\n"]))
