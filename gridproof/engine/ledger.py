"""The record of what the backends have reported. No solution is entered until it has been checked."""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import assert_never

from gridproof.engine.conclusion import Bounds
from gridproof.engine.messages import (
    Activity,
    Bound,
    Counted,
    CutShort,
    Effort,
    Found,
    Phase,
    Report,
    Size,
    Statistics,
)
from gridproof.engine.plan import Plan
from gridproof.errors import GaveUp, WrongAnswer
from gridproof.puzzles.puzzle import Puzzle, first_fault
from gridproof.result import plural

#: Solutions are kept, to show them and to catch repeats, so their number and their cells are limited.
MAX_SOLUTIONS = 1_000_000
MAX_KEPT_CELLS = 1 << 29
BEYOND_REACH = "finding more solutions is beyond the reach of every backend"


@dataclass
class BackendReports:
    """What one attempt has reported. Several may find the same solution, but none may find it twice."""

    plan: Plan
    found: set[bytes] = field(default_factory=set)
    counted: int = 0

    @property
    def number(self) -> int:
        return max(self.counted, len(self.found))


class Ledger:
    def __init__(self, puzzle: Puzzle, plan: Plan) -> None:
        self.puzzle = puzzle
        self.best: bytes | None = None
        self.best_value: int | None = None
        self.bound = puzzle.objective_ceiling if puzzle.maximises else None
        self.found: dict[bytes, None] = {}
        self.counted = 0
        #: Who gave the solution that is shown, and on whose word the bound or the count rests.
        self.finder = plan
        self.prover: Plan | None = None
        self.phases: dict[str, float] = dict.fromkeys(("encode", "load", "solve", "check"), 0.0)
        self.statistics: Counter[str] = Counter()
        self.size: dict[str, int] = {}
        self.effort = 0.0
        self._activity = ""
        self._first_showing: dict[bytes, bytes] = {}
        self._lock = threading.Lock()

    @property
    def bounds(self) -> Bounds:
        solutions = max(self.counted, len(self.found), int(self.best is not None))
        return Bounds(solutions, self.best_value, self.bound)

    def enter(self, reports: BackendReports, report: Report) -> None:
        with self._lock:
            match report:
                case Found(cells):
                    self._enter_solution(reports, cells)
                case Bound(value):
                    self._enter_bound(reports, value)
                case Counted(number):
                    reports.counted, self.counted = number, max(self.counted, number)
                case Phase(name, seconds):
                    self.phases[name] = self.phases.get(name, 0.0) + seconds
                case Statistics(figures):
                    self.statistics.update(figures)
                case Size(variables, constraints):
                    self.size = {"variables": variables, "constraints": constraints}
                case Activity(text):
                    self._activity = text
                case Effort(spent):
                    self.effort = spent
                case CutShort():
                    if reports.number:
                        raise GaveUp(BEYOND_REACH)
                case _:
                    assert_never(report)

    def close(self, reports: BackendReports, limit: int | None) -> None:
        """A search for solutions has returned. Short of its limit, it claims that there are no others."""
        with self._lock:
            if self.bounds.solutions and not reports.found:
                raise WrongAnswer("it has no solution to show where one is known")
            exhausted = limit is None or reports.number < limit
            known = [*self.found, self.best] if self.best else self.found
            lists_all_known = reports.counted or reports.found.issuperset(known)  # a count names no solutions
            missed = reports.number < self.bounds.solutions or not lists_all_known
            if exhausted and missed:
                raise WrongAnswer(f"it ends at {plural(reports.number, 'solution')}, but another is known")
            self.prover = reports.plan

    def summary(self) -> str:
        if self.puzzle.maximises:
            best = "none" if self.best_value is None else self.best_value
            state = f"best {best}" if self.bound is None else f"best {best}, at most {self.bound}"
        else:
            state = f"{self.bounds.solutions:,} found"
        return f"{self._activity}; {state}" if self._activity else state

    def _enter_solution(self, reports: BackendReports, solution: bytes) -> None:
        start = time.perf_counter()
        if fault := first_fault(self.puzzle, solution):
            raise WrongAnswer(fault)
        shown = self.puzzle.shown_part(solution)
        if shown != solution and not self.puzzle.maximises:  # those that differ only in hidden cells are one
            solution = self._first_showing.setdefault(shown, solution)
        if self.puzzle.maximises:
            value = self.puzzle.objective_value(solution)
            if self.best_value is None or value > self.best_value:
                self._require_below(self.bound, value, None if self.prover == reports.plan else self.prover)
                self.best, self.best_value, self.finder = solution, value, reports.plan
                self._first_showing = {shown: solution}
        elif solution in reports.found:
            raise WrongAnswer("it gave the same solution twice")
        elif len(self.found) >= min(MAX_SOLUTIONS, MAX_KEPT_CELLS // max(len(solution), 1)):
            raise GaveUp(f"the limit on solutions kept, {len(self.found):,}, was reached")
        else:
            self.finder = self.finder if self.found else reports.plan
            reports.found.add(solution)
            self.found[solution] = None
        self.phases["check"] += time.perf_counter() - start

    def _enter_bound(self, reports: BackendReports, value: int) -> None:
        puzzle = self.puzzle
        if not puzzle.maximises or (self.bound is not None and value >= self.bound):
            return
        given = puzzle.objective_value(puzzle.givens)
        if self.best_value is not None:
            self._require_below(value, self.best_value)
        elif value < given and next(puzzle.violations(puzzle.givens), None) is None:
            self._require_below(value, given)  # the givens alone are a solution
        self.bound, self.prover = value, reports.plan

    def _require_below(self, bound: int | None, value: int, claimant: Plan | None = None) -> None:
        if bound is not None and value > bound:
            noun, worth = self.puzzle.solution_noun, plural(value, self.puzzle.objective_noun)
            claim = f"at most {bound}" if bound >= 0 else f"that there is no {noun}"
            raise WrongAnswer(f"{claimant or 'it'} claims {claim}, but a {noun} has {worth}")
