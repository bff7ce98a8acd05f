"""Solving one puzzle."""

import time
from functools import partial
from itertools import islice
from typing import NamedTuple

from gridproof.contracts import Question
from gridproof.engine.attempts import Attempts
from gridproof.engine.choosing import FAILED
from gridproof.engine.conclusion import Goal, conclude
from gridproof.engine.ledger import Ledger
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.engine.portfolio import run_portfolio
from gridproof.errors import GaveUp, Interrupted, Stop
from gridproof.processes.process import Stopped, Usage
from gridproof.puzzles.puzzle import P
from gridproof.result import Result, Status

MOST_CLASHES_NAMED = 5


class Ending(NamedTuple):
    """Why a search did not run to its end, if it did not."""

    stop: Stop | None = None
    notes: tuple[str, ...] = ()


def solve_one(puzzle: P, plan: Plan, options: Options, usage: Usage | None = None) -> Result[P]:
    if clashes := tuple(islice(puzzle.clashes(), MOST_CLASHES_NAMED)):  # then no solver is needed
        count = 0 if options.count or options.every else None
        refuted = Result(puzzle, Status.IMPOSSIBLE, count=count, complete=True, backend="checker", notes=clashes)
        return _with_caveats(refuted)
    question, ledger, start = options.question(puzzle), Ledger(puzzle, plan), time.monotonic()
    if puzzle.maximises and question.limit != 1:
        puzzle.with_objective_target(0)  # a kind that cannot count its best solutions refuses before the work
    try:
        ending = _search(plan, question, Attempts(ledger, options, usage or Usage()))
    except KeyboardInterrupt:
        ending = Ending(Stop.INTERRUPT, (Stop.INTERRUPT.phrase,))
        raise Interrupted(_result(puzzle, plan, ledger, ending, options, start)) from None
    return _result(puzzle, plan, ledger, ending, options, start)


def _search(plan: Plan, question: Question, attempts: Attempts) -> Ending:
    """First the maximum, if the puzzle has one; then the solutions that are wanted."""
    ledger = attempts.ledger
    ask = partial(run_portfolio, plan.portfolio, attempts) if plan.portfolio else partial(attempts.run, plan)
    try:
        if ledger.puzzle.maximises:
            ask(Question(memory=question.memory))
            bounds = ledger.bounds
            if not bounds.proved_best and not bounds.proved_empty:
                raise GaveUp("the maximum is not proved")
            if bounds.best is None or question.limit == 1:
                return Ending()
            ledger.puzzle = ledger.puzzle.with_objective_target(bounds.best)
        ask(question)
    except Stopped as stop:
        return Ending(stop.reason, (stop.reason.phrase,))
    except GaveUp as reason:
        too_large = [each.reason for each in plan.passed_over if each.for_memory]
        return Ending(Stop.MEMORY if too_large else Stop.EFFORT, (str(reason), *too_large))
    return Ending()


def _result(puzzle: P, plan: Plan, ledger: Ledger, ending: Ending, options: Options, start: float) -> Result[P]:
    limit = options.question(puzzle).limit
    conclusion = conclude(Goal(limit, puzzle.maximises, puzzle.objective_target), ledger.bounds, ending.stop)
    # A search that was to leave its proof behind has not done so if it was stopped, even after its answer.
    stopped = ending.stop if options.diagrams else conclusion.stopped
    found = tuple(islice(ledger.found, 1 if options.count else limit))
    credited = ledger.prover or ledger.finder
    notes = ending.notes if stopped else ()
    notes += tuple({each.reason for each in plan.passed_over if each.reason in FAILED.values()})
    if ledger.finder.backend.name != credited.backend.name and (found or ledger.best is not None):
        notes += (f"the {puzzle.solution_noun} is by {ledger.finder}",)
    result = Result(
        puzzle,
        conclusion.status,
        found=found or (() if ledger.best is None else (ledger.best,)),
        count=conclusion.number if options.count or options.every else None,
        complete=conclusion.complete,
        stopped=stopped and stopped.value,
        backend=credited.backend.name,
        encoding=credited.encoding_name,
        seconds=time.monotonic() - start,
        phases=ledger.phases,
        statistics={**ledger.statistics, **ledger.size},
        notes=notes,
    )
    bound = puzzle.bound_if_impossible if conclusion.status == Status.IMPOSSIBLE else conclusion.upper_bound
    return _with_caveats(result.with_score_bound(bound))


def _with_caveats(result: Result[P]) -> Result[P]:
    for caveat in result.puzzle.caveats(result.status, result.found):
        result = result.with_caveat(caveat)
    return result
