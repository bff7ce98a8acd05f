"""Whether a claim follows from its witnesses and its proof. Each checker is loaded only for its own kind of proof."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from gridproof.certificates.check import formulas
from gridproof.certificates.check.claim import Claim, Proof, Refused, demand
from gridproof.puzzles.kinds import is_built_in
from gridproof.puzzles.puzzle import Puzzle, first_fault
from gridproof.result import Status

if TYPE_CHECKING:
    from gridproof.certificates.check.lrat import Lists, Refutation
    from gridproof.puzzles.diagonals import Diagonals
    from gridproof.puzzles.sudoku import Sudoku

#: A proof's files, by name.
Stored = Callable[[str], bytes]
#: Where a formula's refutation comes from. It need not be trusted.
Refute = Callable[["Lists"], "Refutation"]

#: The proofs that bound the diagonals on a board, and what each trusts.
_BOUNDS = {
    Proof.COUNTING: "the counting argument",
    Proof.THEOREM: "the theorem's formula",
    Proof.WEIGHTS: "the checker of the weights",
    Proof.SWEEP: "the diagram checker",
}


def check(claim: Claim, stored: Stored, refute: Refute, threads: int) -> None:
    """Refuse the claim unless it is proved."""
    check_witnesses(claim)
    if claim.proof == Proof.CLASH:
        demand(next(claim.puzzle.clashes(), None), "the instance does not clash with itself")
    elif claim.proof == Proof.DRAT:
        from gridproof.certificates.check import lrat

        formula = lrat.packed(formulas.counterexample(claim).clauses)
        lrat.check(formula, refute(formula))
    elif claim.proof == Proof.RECOUNT:
        _recount(claim, cast("Diagonals", claim.puzzle), threads)
    elif claim.proof != Proof.WITNESS:
        assert claim.upper_bound is not None
        proved = _upper_bound(cast("Diagonals", claim.puzzle), claim.proof, stored, threads)
        demand(proved <= claim.upper_bound, f"it claims at most {claim.upper_bound}, but proves at most {proved}")


def check_witnesses(claim: Claim) -> None:
    """Refuse the claim unless it would follow from a good proof of its kind."""
    puzzle, proof, witnesses = claim.puzzle, claim.proof, claim.witnesses
    applies = proof not in (*_BOUNDS, Proof.RECOUNT) or is_built_in(puzzle, "diagonals")
    demand(applies, f"a {proof} proof says nothing of this {puzzle.kind} instance")
    for witness in witnesses:
        if fault := first_fault(puzzle, witness):
            raise Refused(f"its witness is wrong: {fault}")
    if claim.upper_bound is None:
        demand(proof not in _BOUNDS, f"a {proof} proof does not fit its lack of a bound")
    else:
        can_bound = has_objective(puzzle) and proof not in (Proof.WITNESS, Proof.CLASH)
        demand(can_bound, f"a {proof} proof does not fit its bound")
    demand(len(set(map(puzzle.shown_part, witnesses))) == len(witnesses), "it has a witness twice")
    demand(claim.status == (shown := status_shown(claim)), f"it claims {claim.status}, but shows only {shown}")
    if claim.count is not None:
        _check_count(claim)
    if claim.candidates is not None:
        _check_candidates(claim)
    if claim.alternatives is not None:
        from gridproof.certificates.check.clues import check_minimal

        check_minimal(claim)


def status_shown(claim: Claim) -> Status:
    """The status that follows if the witnesses and the proof are good."""
    puzzle, witnesses, bound = claim.puzzle, claim.witnesses, claim.upper_bound
    rules_out_the_rest = claim.proof == Proof.DRAT and bound is None
    if claim.proof == Proof.CLASH:
        return Status.IMPOSSIBLE
    if not witnesses:
        is_out_of_reach = bound is not None and bound < (puzzle.objective_target or 0)
        return Status.IMPOSSIBLE if rules_out_the_rest or is_out_of_reach else Status.UNKNOWN
    if has_objective(puzzle):
        are_best = puzzle.maximises and all(puzzle.objective_value(witness) == bound for witness in witnesses)
        return Status.OPTIMAL if are_best else Status.FEASIBLE
    if len(witnesses) > 1:
        return Status.MULTIPLE
    return Status.UNIQUE if rules_out_the_rest else Status.SOLVED


def has_objective(puzzle: Puzzle) -> bool:
    return puzzle.maximises or puzzle.objective_target is not None


def trusted(claim: Claim) -> str:
    rules = "the checker of the rules"
    if claim.proof == Proof.DRAT:
        model = ", the puzzle's model" if formulas.writer_version(claim.puzzle) == 3 else ""
        return f"{rules}{model}, the certifying formula and the LRAT checker"
    if claim.proof == Proof.RECOUNT:
        return f"{rules} and the counter, which worked the count out again"
    return f"{rules} and {_BOUNDS[claim.proof]}" if claim.proof in _BOUNDS else rules


def candidates_shown(puzzle: "Sudoku", witnesses: Sequence[bytes]) -> tuple[tuple[int, ...], ...]:
    values = ({witness[cell] for witness in witnesses} for cell in range(len(puzzle.cells)))
    return tuple(tuple(map(puzzle.digit, sorted(own))) for own in values)


def _check_count(claim: Claim) -> None:
    """What is counted of a maximisation is its best solutions."""
    is_impossible, is_recounted = claim.status == Status.IMPOSSIBLE, claim.proof == Proof.RECOUNT
    demand(is_impossible or claim.status == Status.OPTIMAL or not claim.puzzle.maximises, "its maximum is not proved")
    listed = len(claim.witnesses)
    demand(claim.count == listed or is_recounted, f"it claims a count of {claim.count}, but has {listed} witnesses")
    is_complete = is_impossible or is_recounted or (claim.proof == Proof.DRAT and formulas.lists_all(claim))
    demand(claim.complete == is_complete, f"its count is {'complete' if is_complete else 'only a lower bound'}")


def _check_candidates(claim: Claim) -> None:
    demand(is_built_in(claim.puzzle, "sudoku"), "only a Sudoku has candidates")
    demand(claim.proof in (Proof.DRAT, Proof.CLASH), "nothing rules out other candidates")
    shown = candidates_shown(cast("Sudoku", claim.puzzle), claim.witnesses)
    demand(claim.candidates == shown, "its witnesses show other candidates")


def _recount(claim: Claim, board: "Diagonals", threads: int) -> None:
    from gridproof.certificates.check import layouts

    maximum, number = layouts.count(board, threads)
    demand(claim.upper_bound in (None, maximum), f"it claims at most {claim.upper_bound}, but {maximum} fit")
    demand(claim.count == number, f"it claims a count of {claim.count}, but there are {number}")


def _upper_bound(puzzle: "Diagonals", proof: Proof, stored: Stored, threads: int) -> int:
    if proof == Proof.THEOREM:
        from gridproof.certificates.check.theorem import maximum

        return maximum(puzzle.rows, puzzle.columns)
    if proof == Proof.COUNTING:
        from gridproof.certificates.check.board import counting_bound

        return counting_bound(puzzle)
    if proof == Proof.WEIGHTS:
        from gridproof.certificates.check import weights

        return weights.upper_bound(puzzle, stored)
    from gridproof.certificates.check import diagrams

    return diagrams.upper_bound(puzzle, stored, threads)
