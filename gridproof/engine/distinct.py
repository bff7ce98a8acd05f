"""Counting and listing solutions up to the puzzle's own symmetries."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import Interrupted, Stop, WrongAnswer
from gridproof.puzzles.puzzle import P
from gridproof.result import Result, plural

Solve = Callable[[Any, Plan, Options], Result[Any]]


def solve_distinct(puzzle: P, plan: Plan, options: Options, solve: Solve) -> Result[P]:
    """No class has more members than there are symmetries, so that many times the limit is enough to look at."""
    start, order = time.monotonic(), len(puzzle.images(puzzle.givens))
    options, limit = replace(options, distinct=False, limit=options.limit and options.limit * order), options.limit
    try:
        whole = solve(puzzle, plan, options)
    except Interrupted as interruption:
        raise Interrupted(_from_what_was_seen(interruption.result, order, limit)) from None
    result = _from_what_was_seen(whole, order, limit)
    if options.count and whole.complete and whole.count:
        try:
            result = _by_burnside(result, whole.count, _symmetric_counts(whole, options, solve))
        except KeyboardInterrupt:
            raise Interrupted(replace(result, stopped=Stop.INTERRUPT.value).noting(Stop.INTERRUPT.phrase)) from None
    if limit and result.count and result.count >= limit:
        result = replace(result, count=limit, complete=False)
    if whole.complete and whole.count:
        symmetries = "the instance has no symmetry" if order == 1 else f"counted up to {order} symmetries"
        result = result.noting(f"{plural(whole.count, puzzle.solution_noun)} in all; {symmetries}")
    return replace(result, seconds=time.monotonic() - start)


def _from_what_was_seen(whole: Result[P], order: int, limit: int | None) -> Result[P]:
    """One solution of each class that was listed. A count alone gives only a lower bound."""
    if not whole.count:
        return whole
    classes: dict[bytes, bytes] = {}
    for solution in whole.found:
        classes.setdefault(min(whole.puzzle.images(solution)), solution)
    fewest = (whole.count + order - 1) // order  # if every class were as large as can be
    count, all_seen = max(len(classes), fewest), len(whole.found) == whole.count
    found = tuple(classes.values())[:limit]
    return replace(whole, found=found, count=min(count, limit or count), complete=whole.complete and all_seen)


def _symmetric_counts(whole: Result[Any], options: Options, solve: Solve) -> Iterator[Result[Any]]:
    """For each symmetry but the identity, the solutions that it leaves as they are."""
    puzzle, start = whole.puzzle, time.monotonic() - whole.seconds
    counted = puzzle.with_objective_target(whole.score) if puzzle.maximises else puzzle
    options = replace(options, backend="auto", encoding=None, checkpoint=None, limit=None)
    for part in counted.symmetric_parts():
        left = options.timeout and max(options.timeout - (time.monotonic() - start), 1e-3)
        yield solve(part, options.plan(part), replace(options, timeout=left))


def _by_burnside(result: Result[P], in_all: int, parts: Iterator[Result[Any]]) -> Result[P]:
    """There are as many classes as a symmetry leaves solutions unchanged, on average."""
    unchanged = [in_all]
    for part in parts:
        if not part.complete or part.count is None:
            why = part.notes[0] if part.notes else "gave up"
            result = replace(result, stopped=part.stopped, complete=False, evidence="solver")
            return result.with_caveat(f"the symmetric {result.puzzle.solution_noun}s were not counted: {why}")
        if result.evidence != part.evidence:
            result = replace(result, evidence="solver").with_caveat("the symmetric counts are not all cross-checked")
        unchanged.append(part.count)
    classes, remainder = divmod(sum(unchanged), len(unchanged))
    if remainder:
        raise WrongAnswer(f"the counts for the symmetries, {unchanged}, contradict Burnside's lemma")
    return replace(result, count=classes, complete=True)
