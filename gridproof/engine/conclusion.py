"""What may be claimed, given what the ledger holds and how the search ended."""

from typing import NamedTuple

from gridproof.errors import Stop
from gridproof.result import Status


class Goal(NamedTuple):
    """Up to `limit` solutions (None for all): the best ones, those with a target value, or any."""

    limit: int | None
    maximises: bool = False
    target: int | None = None


class Bounds(NamedTuple):
    """`solutions` are known to exist; in a maximisation, with the `best` value found, which is at most `bound`."""

    solutions: int
    best: int | None = None
    bound: int | None = None

    @property
    def proved_best(self) -> bool:
        return self.best is not None and self.best == self.bound

    @property
    def proved_empty(self) -> bool:
        return self.bound is not None and self.bound < 0


class Conclusion(NamedTuple):
    """`number` counts the solutions that the goal asks for. It is exact if `complete`, and otherwise a lower bound."""

    status: Status
    number: int = 0
    complete: bool = False
    upper_bound: int | None = None
    stopped: Stop | None = None


def conclude(goal: Goal, bounds: Bounds, stop: Stop | None) -> Conclusion:
    """`stop` is None only if every search ran to its end."""
    return _of_maximum(goal, bounds, stop) if goal.maximises else _of_solutions(goal, bounds.solutions, stop)


def _of_maximum(goal: Goal, bounds: Bounds, stop: Stop | None) -> Conclusion:
    if bounds.proved_empty:
        return Conclusion(Status.IMPOSSIBLE, complete=True)
    if not bounds.proved_best:
        status = Status.UNKNOWN if bounds.best is None else Status.FEASIBLE
        return Conclusion(status, upper_bound=bounds.bound, stopped=stop or Stop.EFFORT)
    if goal.limit == 1:  # so a limit came after the answer, and left nothing open
        return Conclusion(Status.OPTIMAL, 1, False, bounds.bound, stop if stop == Stop.INTERRUPT else None)
    best_ones = _of_solutions(goal, bounds.solutions, stop)
    return best_ones._replace(status=Status.OPTIMAL, upper_bound=bounds.bound)


def _of_solutions(goal: Goal, solutions: int, stop: Stop | None) -> Conclusion:
    complete = stop is None and (goal.limit is None or solutions < goal.limit)
    if not solutions:
        return Conclusion(Status.IMPOSSIBLE if complete else Status.UNKNOWN, 0, complete, stopped=stop)
    if goal.target is not None:
        status = Status.FEASIBLE
    elif solutions > 1:
        status = Status.MULTIPLE
    else:
        status = Status.UNIQUE if complete else Status.SOLVED
    return Conclusion(status, min(solutions, goal.limit or solutions), complete, stopped=stop)
