"""FlatZinc, for constraint solvers. All but `all_different_int` is in the standard that each of them reads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from gridproof.errors import require
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.formats.models.format import TextFormat
from gridproof.models.cp import EVERY_CONSTRAINT, Cp, Table, reach
from gridproof.models.reduced import Comparison, Reduced


class FlatZincFile(TextFormat):
    suffix, comment, holds = ".fzn", "%", EVERY_CONSTRAINT

    def text(self, model: Cp) -> str:
        return "% FlatZinc\n" + "".join(f"{item};\n" for item in _Writer(model).items())

    def answer(self, output: str, source: str, text: str) -> Answer:
        """A line of dashes ends each solution, and one of equals signs says that the search is complete."""
        *solutions, rest = re.split(r"(?m)^-{10}\s*$", output)
        if "=====UNSATISFIABLE=====" in output:
            require(not solutions, f"{source} says unsatisfiable but holds a solution")
            return Answer(Verdict.UNSATISFIABLE)
        if not solutions:
            require("=====UNKNOWN=====" in output, f"{source} has no solution, and no verdict of FlatZinc's")
            return Answer(Verdict.UNKNOWN)
        stated = dict(re.findall(r"(?m)^(objective|x\d{1,18}) *= *(-?\d{1,20}) *;", solutions[-1]))
        objective = int(stated.pop("objective")) if "objective" in stated else None
        is_best = objective is not None and re.search(r"(?m)^={10}\s*$", rest)
        values = {int(name[1:]): int(value) for name, value in stated.items()}
        said = Answer(Verdict.OPTIMUM if is_best else Verdict.SATISFIABLE, values, objective)
        said.require_whole(re.findall(r"x(\d+) :: output_var", text), source)
        return said


class _Writer:
    """Variable 0 is x0. Where it is a condition, b0 is its truth value."""

    def __init__(self, cp: Cp) -> None:
        self._cp, self._model = cp, Reduced(cp)
        self._conditions: set[int] = set()
        self._reified = 0

    def items(self) -> Iterator[str]:
        cp, model = self._cp, self._model
        constraints = [
            *(f"all_different_int({_variables(group)})" for group in model.all_different),
            *chain.from_iterable(map(self._table, model.tables)),
            *chain.from_iterable(map(self._comparison, model.comparisons)),
            *(f"bool2int(b{variable}, x{variable})" for variable in sorted(self._conditions)),
        ]
        if model.all_different:
            yield "predicate all_different_int(array [int] of var int: x)"
        for variable, (low, high) in enumerate(model.bounds):
            yield f"var {low}..{high}: x{variable} :: {'output_var' if variable < len(cp.bounds) else _INTRODUCED}"
        yield from (f"var bool: b{variable} :: {_INTRODUCED}" for variable in sorted(self._conditions))
        yield from (f"var bool: r{number} :: {_INTRODUCED}" for number in range(self._reified))
        if cp.objective is not None:
            least, most = reach(cp.objective, cp.bounds)
            yield f"var {cp.offset + least}..{cp.offset + most}: objective :: output_var"
            weights, names = [-1, *cp.objective.values()], ["objective", *map("x{}".format, cp.objective)]
            constraints.append(f"int_lin_eq({_list(weights)}, {_list(names)}, {-cp.offset})")
        yield from (f"constraint {constraint}" for constraint in constraints)
        yield "solve satisfy" if cp.objective is None else "solve maximize objective"

    def _comparison(self, comparison: Comparison) -> Iterator[str]:
        terms, equals, constant, when = comparison
        arguments = f"{_list(terms.values())}, {_variables(terms)}, {constant}"
        return self._enforced("int_lin_eq" if equals else "int_lin_le", arguments, when)

    def _table(self, table: Table) -> Iterator[str]:
        """Each solver has its own name for a table, but all can look up a column at a row's number."""
        variables, rows, when = table
        if len(variables) == 1:
            yield from self._enforced("set_in", f"x{variables[0]}, {{{_list(sorted(chain(*rows)))[1:-1]}}}", when)
            return
        row = self._model.new(1, len(rows))
        for variable, column in zip(variables, zip(*rows)):
            entry = self._model.new(min(column), max(column)) if when else variable
            yield f"array_int_element(x{row}, {_list(column)}, x{entry})"
            if when:
                yield from self._enforced("int_eq", f"x{entry}, x{variable}", when)

    def _enforced(self, predicate: str, arguments: str, when: Sequence[int]) -> Iterator[str]:
        if not when:
            yield f"{predicate}({arguments})"
            return
        holds, self._reified = f"r{self._reified}", self._reified + 1
        true, false = [literal for literal in when if literal >= 0], [~literal for literal in when if literal < 0]
        self._conditions.update(true, false)
        yield f"{predicate}_reif({arguments}, {holds})"
        yield f"bool_clause({_list([holds, *map('b{}'.format, false)])}, {_list(map('b{}'.format, true))})"


_INTRODUCED = "var_is_introduced"


def _variables(variables: Iterable[int]) -> str:
    return _list(map("x{}".format, variables))


def _list(items: Iterable[object]) -> str:
    return f"[{','.join(map(str, items))}]"
