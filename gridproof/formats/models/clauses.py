"""Exported formulas: CNF for SAT solvers, and WCNF for MaxSAT solvers."""

from itertools import chain
from signal import SIGTERM
from typing import IO

from gridproof.errors import WrongAnswer
from gridproof.formats import dimacs
from gridproof.formats.models.answers import Answer, Verdict, competition_answer
from gridproof.formats.models.format import TextFormat
from gridproof.formats.models.legend import Legend
from gridproof.models.cnf import Cnf
from gridproof.puzzles.formula import Formula
from gridproof.support.files import PathLike, source_name


class CnfFile(TextFormat):
    suffix, comment, holds, stop_signal = ".cnf", "c", frozenset({"cnf"}), SIGTERM

    def refusal(self, maximises: bool) -> str | None:
        advice = "as in diagonals:5=16, since it holds no objective; to optimise, use .wcnf"
        return f"a .cnf file needs a target, {advice}" if maximises else None

    def text(self, model: Cnf) -> str:
        return "".join(dimacs.cnf_lines(model))

    def answer(self, output: str, source: str, text: str) -> Answer:
        """Its `objective` is the cost."""
        return competition_answer(output, source, bits="p cnf" not in text)

    def write(self, model: Cnf, legend: Legend, file: IO[bytes]) -> None:
        file.writelines(map(str.encode, chain(legend.comments("c"), dimacs.cnf_lines(model, projected=True))))

    def read(self, model: PathLike, answer: PathLike) -> tuple[Legend, Answer]:
        legend, said = super().read(model, answer)
        if said.values is not None and legend.puzzle.maximises:
            formula = dimacs.read_formula(model)
            if not formula.soft:  # a solver then sees nothing to optimise, and says only "satisfiable"
                said = said._replace(verdict=Verdict.OPTIMUM)
            if said.verdict == Verdict.OPTIMUM:
                _check_optimum(said, formula, source_name(answer))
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
    said.require_whole(map(abs, chain.from_iterable(clauses)), source)
    assignment = bytes(values.get(variable, 0) for variable in range(1, formula.variables + 1))
    if fault := next(formula.violations(assignment), None):
        raise WrongAnswer(f"in the model of {source}, hard {fault}")
    if said.objective not in (None, cost := formula.cost(assignment)):
        raise WrongAnswer(f"{source} gives the cost {said.objective}, but its model costs {cost}")
