"""Certificates for what only a Sudoku can claim: its candidates, and that it is minimal."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gridproof.certificates import archive
from gridproof.certificates.check.checking import candidates_shown
from gridproof.certificates.check.claim import Proof
from gridproof.certificates.check.clues import check_minimal, without_each_clue
from gridproof.certificates.make import proving
from gridproof.certificates.make.proving import Certified
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import Stop
from gridproof.processes.cleanup import temporary_folder
from gridproof.processes.process import Usage
from gridproof.puzzles.kinds import from_stored, to_stored
from gridproof.puzzles.puzzle import Puzzle, first_fault
from gridproof.puzzles.sudoku import Sudoku
from gridproof.result import Result, Status
from gridproof.support.files import PathLike


def certify_candidates(
    result: Result[Sudoku], solutions: Sequence[bytes], options: Options, certificate: PathLike
) -> Result[Sudoku]:
    """That the `solutions` show every candidate. If the search was stopped, the claim is only what it found."""
    usage, plan = Usage(started=time.monotonic() - result.seconds), options.plan(result.puzzle)
    certified = proving.plainly(from_stored(to_stored(result.puzzle)), result, plan, temporary_folder())
    certified, (plain,) = replace(certified, is_whole=False), certified.claims
    if not result.stopped:
        digits = candidates_shown(result.puzzle, solutions)
        proof = Proof.CLASH if plain.proof == Proof.CLASH else Proof.DRAT
        claim = replace(plain, status=result.status, witnesses=_cover(solutions), proof=proof, candidates=digits)
        with proving.interruptible(certified):
            certified = proving.with_proof(certified, claim, proving.credited(result, plan), options, usage)
    with archive.writing(certificate) as writer:
        return replace(certified.filed(writer), seconds=time.monotonic() - usage.started)


def _cover(solutions: Sequence[bytes]) -> tuple[bytes, ...]:
    """Solutions that show the same candidates, with none to spare."""
    shown, kept = Counter(choice for solution in solutions for choice in enumerate(solution)), []
    for solution in solutions:
        if all(shown[choice] > 1 for choice in enumerate(solution)):
            shown.subtract(enumerate(solution))
        else:
            kept.append(solution)
    return tuple(kept)


def solve_minimal(puzzle: Puzzle, plan: Plan, options: Options, *, must_settle: bool = True) -> Certified:
    """A unique puzzle is claimed to be minimal too, if it is. Unless it `must_settle` that, a limit does no harm."""
    certified = proving.solve_certified(puzzle, plan, options, usage := Usage())
    unique, alternatives = certified.claims[0], list[bytes | None]()
    if unique.status != Status.UNIQUE or not isinstance(unique.puzzle, Sudoku):
        return certified
    (solution,) = unique.witnesses
    options = proving.helping(options)
    with proving.interruptible(certified):
        for _, rest in without_each_clue(unique.puzzle):
            if first_fault(rest, solution):
                alternatives.append(None)
                continue
            result = solve_checked(rest, options.plan(rest), options, usage)
            if result.stopped and must_settle:
                return certified.cut_short(Stop(result.stopped), f"whether it is minimal is open: {result.notes[0]}")
            if result.status != Status.MULTIPLE:
                return certified
            alternatives.append(next(other for other in result.found if other != solution))
    check_minimal(minimal := replace(unique, alternatives=tuple(alternatives)))
    return replace(certified, claims=[minimal, *certified.claims])
