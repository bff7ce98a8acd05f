"""`check_model`: a model against its checker, in both directions.

A model that is too loose is caught at every solve. One that is too strict would make every solver agree on a false
"unique" or "optimal", so it has to be looked for: among the fillings that the model allows with some constraints off.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from gridproof.contracts import Run, SatBackend, Session
from gridproof.engine import catalog, search
from gridproof.errors import InputError, WrongAnswer, require
from gridproof.modelling.flat import Among, FlatModel
from gridproof.models.presolve import presolved
from gridproof.models.to_cnf import Clauses
from gridproof.puzzles.model import ModelPuzzle
from gridproof.puzzles.puzzle import Puzzle, as_puzzle
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule


def check_model(subject: Any, trials: int = 1000, seed: int = 0) -> int:
    """Raise `WrongAnswer` at a filling on which the model and the checker disagree; else return how many were tried.

    The subject is a puzzle with a model, a bare model, or a Sudoku rule, which is put on the smallest grid that it
    fits and on a 9x9. Keep it small: this is a random search with no time limit, and not a proof.
    """
    require(type(trials) is int and trials > 0, f"trials is a whole number from 1 up, not {trials!r}")
    puzzles = _grids_for(subject) if isinstance(subject, Rule) else [as_puzzle(subject, "check_model")]
    return sum(_check(puzzle, trials, seed) for puzzle in puzzles)


def _check(puzzle: Puzzle, trials: int, seed: int) -> int:
    unstated = ", ".join(sorted(puzzle.extra_rules - puzzle.modelled_rules))
    require(not unstated, f"the model of a {puzzle.kind} instance does not state the rule {unstated}")
    require(puzzle.objective_target is None, "a model leaves out the target; check the instance without one")
    model = puzzle.flat_model()
    clauses, backend = Clauses(presolved(_switchable(model))), catalog.find_backend("glucose4")
    assert isinstance(backend, SatBackend)
    with search.opened(backend, clauses.cnf, Run()) as session:
        comparison = _Comparison(puzzle, model, clauses.literals, session)
        fillings = dict.fromkeys(comparison.fillings(trials, Random(seed)))
        for filling in fillings:
            comparison.require_agreement(filling)
    return len(fillings)


def _grids_for(rule: Rule) -> list[Sudoku]:
    """A small grid is searched most thoroughly, but a slip about a high digit or total cannot show on it."""
    grids = [_on_smallest_grid(rule)]
    if grids[0].side < 9:
        with suppress(InputError):  # the rule may not fit a 9x9, or its table be too large there
            large = Sudoku.empty("3x3", rules=[rule])
            large.model()
            grids.append(large)
    return grids


def _on_smallest_grid(rule: Rule) -> Sudoku:
    for box in ("2x2", "2x3", "3x3"):
        with suppress(InputError):
            return Sudoku.empty(box, rules=[rule])
    return Sudoku.empty("4x4", rules=[rule])


def _switchable(model: FlatModel) -> FlatModel:
    """Each constraint, the implied ones last, binds only where a new variable of its own is 1."""
    constraints = [*model.constraints, *model.implied]
    switches = (Among(variable, frozenset({1})) for variable in range(len(model.domains), 2**31))
    switched = [each._replace(when=(*each.when, switch)) for each, switch in zip(constraints, switches)]
    return replace(model, domains=[*model.domains, *[(0, 1)] * len(switched)], constraints=switched, implied=())


class _Comparison:
    def __init__(self, puzzle: Puzzle, model: FlatModel, literals: Sequence[dict[int, int]], session: Session) -> None:
        self._puzzle, self._model, self._literals, self._session = puzzle, model, literals, session
        switches = [literal[1] for literal in literals[len(model.domains) :]]
        self._stated, self._implied = switches[: len(model.constraints)], switches[len(model.constraints) :]
        self._choices = [
            {byte: literals[cell][value] for value, byte in byte_of.items()} for cell, byte_of in model.cells
        ]
        self._bytes = sorted({byte for choices in self._choices for byte in choices})

    def fillings(self, trials: int, random: Random) -> Iterator[bytes]:
        """Solutions of parts of the model, and near misses. Those may hold a value that their cell's variable lacks."""
        for _ in range(trials):
            yield (filling := self._any_solution(self._some_switches(random), random))
            if filling:
                changed = bytearray(filling)
                changed[random.randrange(len(filling))] = random.choice(self._bytes)
                yield bytes(changed)

    def _some_switches(self, random: Random) -> list[int]:
        """All; all but a run of a few; or the first few, such as a Sudoku's houses."""
        start = random.randrange(len(self._stated) + 1)
        dropped = random.choice([0, 1, 1, 2, 5, len(self._stated)])
        return self._stated[:start] + self._stated[start + dropped :]

    def _any_solution(self, switches: list[int], random: Random) -> bytes:
        """Ask for a random value in each cell. Give up those that clash or, if none does, one of the constraints."""
        preferred = [random.choice(list(choices.values())) for choices in self._choices]
        random.shuffle(preferred)
        while (values := self._values([*switches, *preferred])) is None:
            core = set(self._session.core())
            if core.isdisjoint(preferred):
                switches.remove(random.choice(sorted(core)))
            preferred = [literal for literal in preferred if literal not in core]
        return self._model.solution(values)

    def _values(self, assumptions: Sequence[int]) -> list[int] | None:
        if (found := self._session.solve(assumptions)) is None:
            return None
        true = set(found)
        return [
            next((value for value, literal in literals.items() if literal in true), min(literals))
            for literals in self._literals[: len(self._model.domains)]
        ]

    def _in_words(self, filling: bytes, fault: str | None) -> str:
        if isinstance(self._puzzle, ModelPuzzle) and fault is None:
            return f"the values {self._puzzle.filled(filling)[self._puzzle.stated.variables]}"
        return f"the cells {list(filling)}"

    def require_agreement(self, filling: bytes) -> None:
        fault = next(iter(self._puzzle.violations(filling)), None)
        chosen = [choices[byte] for choices, byte in zip(self._choices, filling) if byte in choices]
        values = self._values([*self._stated, *chosen]) if len(chosen) == len(filling) else None
        cells = self._in_words(filling, fault)
        if values is None:
            if fault is None:
                raise WrongAnswer(f"the model is too strict: it rules out {cells}, which the checker accepts")
        elif fault is not None:
            raise WrongAnswer(f"the model is too loose: it allows {cells}, but {fault}")
        elif self._implied and self._values([*self._stated, *self._implied, *chosen]) is None:
            raise WrongAnswer(f"an implied constraint does not follow: it rules out {cells}, which the checker accepts")
        elif objective := self._model.objective:
            value = objective.offset + sum(w * values[v] for v, w in zip(objective.variables, objective.weights))
            if value != (due := self._puzzle.objective_value(filling)):
                raise WrongAnswer(f"the model's objective is {value} for {cells}, but `objective_value` is {due}")
