"""Listing and maximising with a solver that answers for one whole model at a time."""

import time
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from gridproof.contracts import Run, SearchBackend
from gridproof.errors import GaveUp, Stop, WrongAnswer
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.cp import Cp, Linear, reach
from gridproof.processes.process import Stopped

#: To hand over its best solution, a solver gets the last tenth of the time, within these seconds.
_LEAST_GRACE, _MOST_GRACE = 0.1, 1.0


class Rerun(SearchBackend):
    @abstractmethod
    def ask(self, model: Any, run: Run, seconds: float | None) -> Answer:
        """The answer in the model's terms. After so many `seconds` it is a timeout, with the best solution so far."""

    def optimises(self) -> bool:
        """If not, `ask` is never given an objective."""
        return True

    def solutions(self, problem: Cnf | Cp, limit: int | None, run: Run) -> None:
        model = _without_objective(problem)
        for found in count(1):
            values = self._report(model, run).values
            if values is None or found == limit or not model.primary:
                return
            _exclude(model, values)

    def maximise(self, problem: Cnf | Cp, run: Run) -> None:
        run.bound(_ceiling(problem))
        if isinstance(problem, Cp) and not self.optimises():
            self._bisect(problem, run)
            return
        answer = self._report(problem, run, _working_seconds(run.deadline))
        if answer.verdict == Verdict.UNSATISFIABLE:
            run.bound(-1)
        elif answer.verdict == Verdict.OPTIMUM and answer.objective is not None:
            # From the value that it stated, not from its model: a model that was cut off must not be called the best.
            run.bound(round(answer.objective))

    def _bisect(self, problem: Cp, run: Run) -> None:
        terms, offset = problem.objective or {}, problem.offset
        best, bound = -1, _ceiling(problem)
        while best < bound:
            wanted, model = (best + bound + 1) // 2 if best >= 0 else 0, _without_objective(problem)
            model.linear.append(Linear(terms, wanted - offset, bound - offset))
            if (values := self._report(model, run).values) is None:
                run.bound(bound := wanted - 1)
            elif (best := offset + sum(weight * values[variable] for variable, weight in terms.items())) < wanted:
                raise WrongAnswer(f"asked for at least {wanted}, it gave {best}")

    def _report(self, model: Cnf | Cp, run: Run, seconds: float | None = None) -> Answer:
        """Ask, and pass on any solution. What returns has a solution, or else is a refutation."""
        answer = self.ask(model, run, seconds)
        if answer.verdict == Verdict.UNSATISFIABLE:
            return Answer(answer.verdict)
        if (values := answer.values) is not None:
            is_cnf = isinstance(model, Cnf)
            run.found(answer.literals if is_cnf else [values.get(variable, 0) for variable in range(model.size[0])])
        if answer.verdict == Verdict.TIMEOUT:
            raise Stopped(Stop.TIMEOUT)
        if answer.verdict == Verdict.UNKNOWN:
            raise GaveUp("the solver stopped without a verdict")
        return answer


def _ceiling(model: Cnf | Cp) -> int:
    if isinstance(model, Cnf):
        return model.tallies[0].constant // model.tallies[0].scale
    return model.offset + reach(model.objective or {}, model.bounds)[1]


def _working_seconds(deadline: float | None) -> float | None:
    if deadline is None:
        return None
    left = max(deadline - time.monotonic(), 0.01)
    return max(left - min(max(left / 10, _LEAST_GRACE), _MOST_GRACE), left / 2)


def _without_objective(model: Any) -> Any:
    """A copy that can gain constraints."""
    if isinstance(model, Cnf):
        return replace(model.copy(), tallies=[Tally(0, [])])
    return replace(model, bounds=list(model.bounds), linear=list(model.linear), objective=None)


def _exclude(model: Cnf | Cp, values: Mapping[int, int]) -> None:
    """Demand that some primary variable change."""
    if isinstance(model, Cnf):
        model.add(-variable if values.get(variable) else variable for variable in model.primary)
        return
    changes, constant = {}, 0  # a sum that is 0 for these values, and positive for any others
    for variable in model.primary:
        value, (low, high) = values.get(variable, 0), model.bounds[variable]
        if value in (low, high):
            changes[variable] = 1 if value == low else -1
            constant -= changes[variable] * value
        else:
            rises, falls = model.new(), model.new()
            model.linear.append(Linear({variable: 1, rises: low - value - 1}, low, high))
            model.linear.append(Linear({variable: 1, falls: high - value + 1}, low, high))
            changes |= {rises: 1, falls: 1}
    model.linear.append(Linear(changes, 1 - constant, reach(changes, model.bounds)[1]))
