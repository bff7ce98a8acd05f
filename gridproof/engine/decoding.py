"""`decode`: an outside solver's answer to an exported model, as a checked result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gridproof.engine.translation import written_in
from gridproof.errors import Stop, WrongAnswer
from gridproof.formats.models.answers import Verdict
from gridproof.formats.models.legend import Legend
from gridproof.formats.models.table import FORMATS, by_ending
from gridproof.puzzles.puzzle import first_fault
from gridproof.result import Result, Status, plural
from gridproof.support.files import PathLike, source_name


def decode(model: PathLike, answer: PathLike) -> Result[Any]:
    """A solution is checked. That there is none, or none better, rests on the outside solver's word."""
    legend, said = (by_ending(model) or FORMATS["cnf"]).read(model, answer)
    puzzle, name = legend.puzzle, source_name(answer)
    result = Result(puzzle, Status.UNKNOWN, backend="external", encoding=legend.encoding)
    if said.verdict == Verdict.UNSATISFIABLE:
        if puzzle.maximises and next(puzzle.violations(puzzle.givens), None) is None:
            raise WrongAnswer(f"{name} says there is no solution, but the givens alone are one")
        return replace(result, status=Status.IMPOSSIBLE, complete=True)
    if said.values is None:
        return replace(result, stopped=Stop.EFFORT).noting("the solver gave no verdict")
    try:
        solution = _checked_solution(legend, said.values)
    except (WrongAnswer, ValueError) as error:
        raise WrongAnswer(f"{name} does not solve {model}: {error}") from None
    has_objective = puzzle.maximises or puzzle.objective_target is not None
    result = replace(result, status=Status.FEASIBLE if has_objective else Status.SOLVED, found=(solution,))
    if not puzzle.maximises:
        return result
    if said.verdict != Verdict.OPTIMUM:
        return replace(result, stopped=Stop.EFFORT).noting("the solver did not prove the maximum")
    value = puzzle.objective_value(solution)
    if said.objective is not None and abs(said.objective - value) > 0.01:
        worth = plural(value, puzzle.objective_noun)
        raise WrongAnswer(
            f"{name} gives the optimum {said.objective + 0:g}, but its {puzzle.solution_noun} has {worth}"
        )
    return replace(result, status=Status.OPTIMAL).with_score_bound(value)


def _checked_solution(legend: Legend, values: Mapping[int, int]) -> bytes:
    chosen = (
        (cell, values[v] if value is None else value) for v, (cell, value) in legend.primary.items() if values.get(v)
    )
    solution = written_in(legend.puzzle, chosen)
    if fault := first_fault(legend.puzzle, solution):
        raise WrongAnswer(fault)
    return solution
