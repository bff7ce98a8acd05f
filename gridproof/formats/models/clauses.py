"""Exported formulas: CNF for SAT solvers, and WCNF for MaxSAT solvers."""

from itertools import chain
from typing import IO

from gridproof.errors import InputError, WrongAnswer
from gridproof.formats import dimacs
from gridproof.formats.models.answers import Answer, Verdict, competition_answer
from gridproof.formats.models.format import TextFormat
from gridproof.formats.models.legend import Legend
from gridproof.models.cnf import Cnf
from gridproof.puzzles.formula import Formula
from gridproof.support.files import PathLike, source_name


class CnfFile(TextFormat):
    suffix, comment, holds = ".cnf", "c", frozenset({"cnf"})

    def refusal(self, maximises: bool) -> str | None:
        return "a .cnf file needs a target, as in diagonals:5=16; or use .wcnf" if maximises else None

    def text(self, model: Cnf) -> str:
        return "".join(dimacs.cnf_lines(model))

    def answer(self, output: str, source: str, text: str) -> Answer:
        """Its `objective` is the cost."""
        return competition_answer(output, source, bits="p cnf" not in text)

    def write(self, model: Cnf, legend: Legend, file: IO[bytes]) -> None:
        file.writelines(map(str.encode, chain(legend.comments("c"), dimacs.cnf_lines(model, projected=True))))

    def read(self, model: PathLike, answer: PathLike) -> tuple[Legend, Answer]:
        legend, said = super().read(model, answer)
        if said.verdict == Verdict.OPTIMUM and legend.puzzle.maximises:
            _check_optimum(said, dimacs.read_formula(model), source_name(answer))
        return legend, said._replace(objective=None)


class WcnfFile(CnfFile):
    suffix, holds = ".wcnf", frozenset({"cnf", "weights"})

    def __init__(self, *, header: bool) -> None:
        self._header = header

    def refusal(self, maximises: bool) -> str | None:
        return None if maximises else "a .wcnf file is for a maximum; use .cnf"

    def text(self, model: Cnf) -> str:
        return "".join(dimacs.wcnf_lines(model, header=self._header))

    def write(self, model: Cnf, legend: Legend, file: IO[bytes]) -> None:
        file.writelines(map(str.encode, [*legend.comments("c"), self.text(model)]))


def _check_optimum(said: Answer, formula: Formula, source: str) -> None:
    """An optimum is the solver's word for one whole model at one cost, so both must be there and fit the file."""
    values, clauses = said.values or {}, chain(formula.clauses, (each.clause for each in formula.soft))
    if missing := {abs(literal) for clause in clauses for literal in clause} - values.keys():
        raise InputError(f"{source} is cut off: its model has no value for variable {min(missing)}")
    assignment = bytes(values.get(variable, 0) for variable in range(1, formula.variables + 1))
    if fault := next(formula.violations(assignment), None):
        raise WrongAnswer(f"in the model of {source}, hard {fault}")
    if said.objective not in (None, cost := formula.cost(assignment)):
        raise WrongAnswer(f"{source} gives the cost {said.objective}, but its model costs {cost}")
