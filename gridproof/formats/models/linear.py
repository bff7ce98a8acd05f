"""Exported linear models: OPB for pseudo-Boolean solvers, LP and MPS for integer programming solvers.

The model's variable 0 is x1. One more, fixed at 1, carries the objective's constant, for which the formats have no
common spelling. LP maximises; OPB can only minimise and so can most readers of MPS, so these negate the objective.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf
from signal import SIGTERM
from typing import Any, NamedTuple

from gridproof.errors import InputError, require
from gridproof.formats.models.answers import Answer, Verdict, competition_answer, mip_answer
from gridproof.formats.models.format import TextFormat
from gridproof.models.cp import Cp, Linear, reach
from gridproof.models.to_linear import ONE, as_row, combined


class _Row(NamedTuple):
    """A limit that the variables' own bounds imply is infinite."""

    terms: Mapping[int, int]
    low: float
    high: float


class _Program(NamedTuple):
    bounds: list[tuple[int, int]]
    rows: list[_Row]
    objective: dict[int, int] | None


class _LinearFile(TextFormat):
    holds, shift = frozenset({"linear", "at-most-one"}), 1
    #: The file's objective, times this, is the model's.
    sense = -1

    def answer(self, output: str, source: str, text: str) -> Answer:
        statements = re.sub(rf"(?m)^{re.escape(self.comment)}.*", "", text)
        said = mip_answer(output, source, statements) or self._other_answer(output, source, statements)
        return said if said.objective is None else said._replace(objective=self.sense * said.objective)

    def _other_answer(self, output: str, source: str, statements: str) -> Answer:
        raise InputError(f"{source} is no solution file of CBC, GLPK, SCIP, HiGHS or Gurobi")


class OpbFile(_LinearFile):
    suffix, comment, stop_signal = ".opb", "*", SIGTERM

    def text(self, model: Cp) -> str:
        program = _program(_in_bits(model), self.sense)
        fixed = [_Row({variable: 1}, low, low) for variable, (low, high) in enumerate(program.bounds) if low == high]
        rows = [line for row in (*program.rows, *fixed) for line in _opb_rows(row)]
        objective = [] if program.objective is None else [f"min: {_opb_sum(program.objective)} ;"]
        return "\n".join([f"* #variable= {len(program.bounds)} #constraint= {len(rows)}", *objective, *rows, ""])

    def _other_answer(self, output: str, source: str, statements: str) -> Answer:
        said = competition_answer(output, source)
        if said.verdict == Verdict.OPTIMUM:
            said.require_whole(re.findall(r"x(\d+)", statements), source)
            if said.objective is None and said.values:  # MiniSat+ states none, and a whole model has shown it
                terms = re.findall(r"(\S+) x(\d+)", "".join(re.findall(r"min:.*", statements)))
                return said._replace(objective=sum(int(weight) * said.values[int(v)] for weight, v in terms))
        return said


class LpFile(_LinearFile):
    suffix, comment, sense = ".lp", "\\", 1

    def text(self, model: Cp) -> str:
        exported, options = _for_or_tools(_program(model, self.sense))
        exported.set_maximize(True)
        text = exported.export_to_lp_string(options)
        return re.sub(r"(?m)^ Obj: *$", " Obj: 0 x1", text)  # GLPK refuses an empty objective


class MpsFile(_LinearFile):
    suffix, comment = ".mps", "*"

    def text(self, model: Cp) -> str:
        exported, options = _for_or_tools(_program(model, self.sense))
        return str(exported.export_to_mps_string(options))


def _program(cp: Cp, sense: int) -> _Program:
    one, bounds = len(cp.bounds), [*cp.bounds, (1, 1)]
    rows = []
    for terms, low, high in (*cp.linear, *(Linear(dict.fromkeys(group, 1), 0, 1) for group in cp.at_most_one)):
        terms = {variable: weight for variable, weight in terms.items() if weight}
        least, most = reach(terms, bounds)
        if not terms or low > high:  # no format takes an empty row or an empty range
            if not low <= 0 <= high:
                rows.append(_Row({one: 1}, 0, 0))
        elif low == high:
            rows.append(_Row(terms, low, high))
        elif low > least or high < most:
            rows.append(_Row(terms, low if low > least else -inf, high if high < most else inf))
    if idle := sorted(set(range(len(bounds))).difference(*(row.terms for row in rows))):
        # An MPS file declares a variable only by using it.
        rows.append(_Row(dict.fromkeys(idle, 1), sum(bounds[variable][0] for variable in idle), inf))
    if cp.objective is None:
        return _Program(bounds, rows, None)
    objective = {**cp.objective, one: cp.offset}
    return _Program(bounds, rows, {variable: sense * weight for variable, weight in objective.items()})


def _in_bits(cp: Cp) -> Cp:
    """Each other integer becomes its lowest value plus some binary digits, and its own number is left unused."""
    if not (wide := [variable for variable, (low, high) in enumerate(cp.bounds) if low < 0 or high > 1]):
        return cp
    are_helpers = (cp.primary | cp.hidden).keys().isdisjoint(wide)
    require(are_helpers, "an .opb file holds only 0/1 variables; choose another encoding, or .lp")
    bits, spelt = replace(cp, bounds=list(cp.bounds), linear=[]), {}
    for variable in wide:
        low, high = cp.bounds[variable]
        digits = {bits.new(): 2**place for place in range((high - low).bit_length())}
        bits.linear.append(Linear(digits, 0, high - low))
        bits.bounds[variable], spelt[variable] = (0, 0), {ONE: low, **digits}

    def substituted(terms: Mapping[int, int]) -> dict[int, int]:
        return combined((weight, spelt.get(variable, {variable: 1})) for variable, weight in terms.items())

    bits.linear += (as_row(substituted(terms), low, high) for terms, low, high in cp.linear)
    if cp.objective is not None:
        bits.objective = substituted(cp.objective)
        bits.offset += bits.objective.pop(ONE, 0)
    return bits


def _opb_rows(row: _Row) -> Iterator[str]:
    terms, low, high = row
    if low > -inf:
        yield f"{_opb_sum(terms)} {'=' if low == high else '>='} {low} ;"
    if low < high < inf:
        yield f"{_opb_sum({variable: -weight for variable, weight in terms.items()})} >= {-high} ;"


def _opb_sum(terms: Mapping[int, int]) -> str:
    return " ".join(f"{weight:+} x{variable + 1}" for variable, weight in terms.items())


def _for_or_tools(program: _Program) -> tuple[Any, Any]:
    """The program, and the options with which to export it."""
    from ortools.linear_solver.python.model_builder_helper import ModelBuilderHelper, MPModelExportOptions

    model, options = ModelBuilderHelper(), MPModelExportOptions()
    options.max_line_length = 200
    model.set_name("gridproof")
    for variable, (low, high) in enumerate(program.bounds):
        model.add_var()
        model.set_var_name(variable, f"x{variable + 1}")
        model.set_var_integrality(variable, True)
        model.set_var_lower_bound(variable, low)
        model.set_var_upper_bound(variable, high)
    for row in program.rows:
        index = model.add_linear_constraint()
        model.set_constraint_lower_bound(index, row.low)
        model.set_constraint_upper_bound(index, row.high)
        for variable, weight in row.terms.items():
            model.add_term_to_constraint(index, variable, weight)
    for variable, weight in (program.objective or {}).items():
        model.set_var_objective_coefficient(variable, weight)
    return model, options
