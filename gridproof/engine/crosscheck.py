"""Solving again with a solver of the other family: native against a translated model."""

from dataclasses import replace
from functools import partial

from gridproof.engine import catalog
from gridproof.engine.choosing import ranked, with_fallback
from gridproof.engine.distinct import solve_distinct
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.engine.single import solve_one
from gridproof.errors import Interrupted, WrongAnswer
from gridproof.processes.process import Usage
from gridproof.puzzles.puzzle import P
from gridproof.result import Result, Status

_LEAST_SECONDS, _TIMES_THE_SOLVE = 10.0, 10


def solve_checked(puzzle: P, plan: Plan, options: Options, usage: Usage | None = None) -> Result[P]:
    """Solve, and cross-check if that was asked for."""
    if options.distinct:
        return solve_distinct(puzzle, plan, options, solve_checked)
    result = with_fallback(lambda plan: solve_one(puzzle, plan, options, usage), plan, lambda: options.plan(puzzle))
    if not options.cross_check or next(puzzle.clashes(), None):
        return result
    if result.stopped:
        return unchecked(result, "the first solver did not finish")
    again = second_options(result, options)
    rival = partial(_rival, result, options)
    try:
        return confirmed(result, with_fallback(lambda plan: solve_one(puzzle, plan, again), rival(), rival))
    except _NoRival:
        return unchecked(result, "no solver of the other family takes it on")
    except KeyboardInterrupt:
        raise Interrupted(unchecked(result, "interrupted")) from None


def second_options(result: Result[P], options: Options) -> Options:
    timeout = options.cross_check_timeout or max(_LEAST_SECONDS, _TIMES_THE_SOLVE * result.seconds)
    return replace(options, timeout=timeout, patient=True, trace=None, checkpoint=None, diagrams=None)


class _NoRival(Exception):
    pass


def _rival(result: Result[P], options: Options) -> Plan:
    was_native = result.encoding is None
    for plan in ranked(result.puzzle, options.question(result.puzzle)):
        if plan.native != was_native:
            return plan
    raise _NoRival


def confirmed(result: Result[P], second: Result[P]) -> Result[P]:
    if contradicts(result, second) or contradicts(second, result):
        raise WrongAnswer(f"the solvers disagree: {_credit(result)} says {result}; {_credit(second)} says {second}")
    if second.stopped:
        return unchecked(result, f"{second.backend} stopped ({second.notes[0]})")
    note = f"cross-checked by {_credit(second)}"
    if _reads_the_model(result) and _reads_the_model(second):
        note += "; the two share the model and no translation"
    return replace(result, evidence="cross-checked").noting(note)


def _reads_the_model(result: Result[P]) -> bool:
    if result.encoding:
        encoder = catalog.encoders().get(result.encoding.partition(":")[0])
        return encoder is not None and encoder.kind == "model"
    backend = catalog.backends().get(str(result.backend).partition("[")[0])
    return backend is not None and "model" in backend.takes


def contradicts(witness: Result[P], claim: Result[P]) -> bool:
    """Whether what one result found is something that the other rules out."""
    if witness.puzzle.maximises and claim.status != Status.IMPOSSIBLE:
        if claim.score_bound is not None and (witness.score or 0) > claim.score_bound:
            return True
        if witness.status != Status.OPTIMAL:
            return False
    return claim.complete and _number(witness) > _number(claim)


def _number(result: Result[P]) -> int:
    return len(result.found) if result.count is None else result.count


def _credit(result: Result[P]) -> str:
    return f"{result.backend} with {result.encoding}" if result.encoding else str(result.backend)


def unchecked(result: Result[P], reason: str) -> Result[P]:
    return result.with_caveat(f"not cross-checked: {reason}")
