"""SMT-LIB, in linear integer arithmetic. The standard has no objective, so a maximum is asked for as Z3 spells it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from gridproof.errors import InputError, require
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.formats.models.format import TextFormat
from gridproof.models.cp import EVERY_CONSTRAINT, Cp, Table
from gridproof.models.reduced import Reduced

#: Enough to say in clauses that at most one of 16 is true.
_MOST_CLAUSES = 120


class SmtFile(TextFormat):
    suffix, comment, holds, optimises = ".smt2", ";", EVERY_CONSTRAINT, False
    refuting_codes = (0, 1)  # it is an error to ask for values after `unsat`, and a file cannot know

    def text(self, model: Cp) -> str:
        return "; SMT-LIB 2\n" + "".join(f"({command})\n" for command in _Writer(model).commands())

    def answer(self, output: str, source: str, text: str) -> Answer:
        before, *verdicts = re.split(r"(?m)^(sat|unsat|unknown|timeout)\s*$", output)
        if error := re.search(r"\(error\s*(.*)", before):  # the solver may have gone on without an assertion
            raise InputError(f"{source} reports an error: {error[1][:200]}")
        require(len(verdicts) == 2, f"{source} must have one verdict such as 'sat'")
        verdict, after = verdicts
        if verdict != "sat":
            return Answer(Verdict.UNSATISFIABLE if verdict == "unsat" else Verdict.UNKNOWN)
        stated = re.findall(r"\(x(\d{1,18})\s+(true|false|\d{1,20}|\(-\s*\d{1,20}\))\s*\)", after)
        said = Answer(Verdict.SATISFIABLE, {int(variable): _read_value(value) for variable, value in stated})
        said.require_whole(re.findall(r"x(\d+)", text.rpartition("(get-value")[2]), source)
        best = re.search(r"\(objectives\s*\(objective (\d{1,20})\)", after)
        return said._replace(verdict=Verdict.OPTIMUM, objective=int(best[1])) if best else said


def _read_value(written: str) -> int:
    return int(written == "true") if written.isalpha() else int(re.sub(r"[()\s]", "", written))


class _Writer:
    """Variable 0 is x0. One that is 0 or 1 is a truth value, so that the solver's SAT engine gets the clauses."""

    def __init__(self, cp: Cp) -> None:
        self._cp, self._model = cp, Reduced(cp)
        self._is_bit = [bounds == (0, 1) for bounds in self._model.bounds]

    def commands(self) -> Iterator[str]:
        cp, model = self._cp, self._model
        yield from ("set-option :produce-models true", "set-logic QF_LIA")
        for variable, (low, high) in enumerate(model.bounds):
            yield f"declare-const x{variable} {'Bool' if self._is_bit[variable] else 'Int'}"
            if not self._is_bit[variable]:
                yield f"assert (<= {_number(low)} x{variable} {_number(high)})"
        for group in model.all_different:
            yield f"assert (distinct {' '.join(map(self._integer, group))})"
        yield from (self._assertion(self._table(table), table.when) for table in model.tables)
        for terms, equals, constant, when in model.comparisons:
            yield self._assertion(self._comparison(terms, equals, constant), when)
        if cp.objective is not None:
            yield "declare-const objective Int"
            yield f"assert (= objective (+ {_number(cp.offset)} {self._sum(cp.objective)}))"
            yield "maximize objective"
        yield "check-sat"
        if cp.objective is not None:
            yield "get-objectives"
        if cp.bounds:
            yield f"get-value ({' '.join(f'x{variable}' for variable in range(len(cp.bounds)))})"

    def _assertion(self, formula: str, when: Sequence[int]) -> str:
        excuses = (self._equals(literal, 0) if literal >= 0 else self._equals(~literal, 1) for literal in when)
        return f"assert {_joined('or', [*excuses, formula], 'false')}"

    def _table(self, table: Table) -> str:
        rows = (_joined("and", map(self._equals, table.variables, row), "true") for row in table.rows)
        return _joined("or", rows, "false")

    def _comparison(self, terms: Mapping[int, int], equals: bool, constant: int) -> str:
        if all(self._is_bit[variable] and abs(weight) == 1 for variable, weight in terms.items()):
            if equals:
                at_least = self._comparison({v: -weight for v, weight in terms.items()}, False, -constant)
                return f"(and {self._comparison(terms, False, constant)} {at_least})"
            # Each variable has a value that raises the sum by 1. Of any `too_many` variables, one must have the other.
            lowering = [self._equals(variable, int(weight < 0)) for variable, weight in terms.items()]
            too_many = max(constant + sum(weight < 0 for weight in terms.values()) + 1, 0)
            if comb(len(terms), too_many) <= _MOST_CLAUSES:
                clauses = (_joined("or", some, "false") for some in combinations(lowering, too_many))
                return _joined("and", clauses, "true")
        return f"({'=' if equals else '<='} {self._sum(terms)} {_number(constant)})"

    def _sum(self, terms: Mapping[int, int]) -> str:
        return _joined("+", map(self._integer, terms, terms.values()), "0")

    def _integer(self, variable: int, weight: int = 1) -> str:
        if self._is_bit[variable]:
            return f"(ite x{variable} {_number(weight)} 0)"
        return f"x{variable}" if weight == 1 else f"(* {_number(weight)} x{variable})"

    def _equals(self, variable: int, value: int) -> str:
        if self._is_bit[variable]:
            return {1: f"x{variable}", 0: f"(not x{variable})"}.get(value, "false")
        return f"(= x{variable} {_number(value)})"


def _joined(operator: str, operands: Iterable[str], if_none: str) -> str:
    """An operator needs two operands."""
    first, *others = list(operands) or [if_none]
    return f"({operator} {first} {' '.join(others)})" if others else first


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"
