"""Having a solver of the other family confirm or certify each generated puzzle."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import tee

from gridproof.certificates.make.stream import solve_and_file
from gridproof.engine import catalog, choosing
from gridproof.engine.options import Options
from gridproof.engine.stream import results
from gridproof.errors import GaveUp, WrongAnswer, require
from gridproof.puzzles.sudoku import Box, Sudoku
from gridproof.result import Status
from gridproof.sudoku.certifying import solve_minimal
from gridproof.sudoku.generation.batches import GeneratedBatch
from gridproof.support.files import PathLike


def confirmer(box: Box, options: Options) -> Options:
    """The options of a solver that shares nothing with the generator."""
    empty, encoding = Sudoku.empty(box), options.encoding
    plans = list(choosing.ranked(empty, options.question(empty), catalog.find_encoding(encoding) if encoding else None))
    chosen = options.backend != "auto" or not plans
    plan = options.plan(empty) if chosen else next(plan for plan in plans if not plan.native)
    require(not plan.native, f"{plan} is of the generator's own family; confirm with a SAT or CP-SAT backend")
    return Options(plan.backend, encoding, options.timeout, jobs=options.jobs)


def confirmed(
    batches: Iterable[GeneratedBatch], options: Options, certificate: PathLike | None
) -> Generator[GeneratedBatch, None, None]:
    """Each puzzle as a batch of its own."""
    made, to_solve = tee(batch.take(slice(index, index + 1)) for batch in batches for index in range(len(batch)))
    puzzles, certify = (each.puzzle(0) for each in to_solve), partial(solve_minimal, must_settle=False)
    with closing(solve_and_file(puzzles, options, certificate, certify)) as solved:
        for result in results(solved):
            each = next(made)
            if result.stopped == "interrupt":
                raise KeyboardInterrupt
            if result.stopped:
                raise GaveUp(f"a puzzle was not confirmed: {result.notes[0]}")
            if result.status != Status.UNIQUE or result.found != (each.solutions.tobytes(),):
                claims = f"the generator says {result.puzzle} is unique; {result.backend} says {result}"
                raise WrongAnswer(f"the solvers disagree: {claims}")
            yield replace(each, evidence="cross-checked" if certificate is None else "certified")
