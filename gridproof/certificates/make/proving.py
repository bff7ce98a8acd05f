"""Solving with a certificate: find the cheapest proof of a result, and check it before calling it certified."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gridproof.certificates import drat
from gridproof.certificates.archive import DRAT_FILE, MAX_JSON, Writer
from gridproof.certificates.check import formulas, layouts, lrat, theorem, weights
from gridproof.certificates.check.board import counting_bound
from gridproof.certificates.check.checking import check, check_witnesses, status_shown
from gridproof.certificates.check.claim import Claim, Proof, Refused
from gridproof.certificates.steps import drat_lines
from gridproof.contracts import Ability, Backend, Run, SatBackend
from gridproof.engine import catalog, search
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import GaveUp, InputError, Interrupted, Stop, WrongAnswer, require
from gridproof.processes import pool
from gridproof.processes.cleanup import temporary_folder
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped, Usage
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.kinds import from_stored, to_stored
from gridproof.puzzles.puzzle import Puzzle
from gridproof.result import Result, Status
from gridproof.support.files import blaming

_USUAL_PROVER = "cadical195"
#: In JSON a cell of a witness takes up to four characters.
_MOST_CELLS_LISTED = MAX_JSON // 4
_MOST_LAYOUTS_LISTED, _WIDEST_REFUTED = 1000, 13
#: In a portfolio, several backends may have left their proofs in one folder.
_FILES = {Proof.SWEEP: ("top-*", "bottom-*"), Proof.WEIGHTS: (weights.FILE,), Proof.DRAT: (DRAT_FILE,)}


@dataclass(frozen=True)
class Certified:
    """A result and its checked claims, strongest first, which wait to go into a certificate.

    The last claim needs little or no proof, and is what remains if the others do not fit. If `is_whole`, the first
    claim says all that the result does.
    """

    result: Result[Any]
    claims: list[Claim]
    folder: TemporaryDirectory[str]
    is_whole: bool

    def filed(self, writer: Writer) -> Result[Any]:
        result = replace(self.result, evidence="certified") if self.is_whole else self.result
        with self.folder:
            for claim in self.claims:
                patterns = _FILES.get(claim.proof, ())
                try:
                    writer.add(claim, sorted(file for each in patterns for file in Path(self.folder.name).glob(each)))
                    break
                except GaveUp as reason:
                    result = self.cut_short(Stop.EFFORT, str(reason)).result
        return result

    def cut_short(self, stop: Stop, reason: str) -> "Certified":
        result = replace(self.result, stopped=stop.value).with_caveat(f"not certified: {reason}")
        return replace(self, result=result, is_whole=False)


def solve_certified(
    puzzle: Puzzle,
    plan: Plan,
    options: Options,
    usage: Usage | None = None,
    solve: Callable[..., Result[Any]] | None = None,
) -> Certified:
    """If the proof cannot be had within the limits, the claim is what the solutions alone show."""
    require(not options.distinct, "a count up to symmetry cannot be certified; certify the whole count")
    if plan.encoding and not plan.encoding.encoder.keeps_every_solution:
        raise InputError(f"the encoding {plan.encoding.name} breaks symmetry, so it cannot certify")
    instance = from_stored(to_stored(puzzle))  # the claim is about what `verify` will read
    folder, usage = temporary_folder(), usage or Usage()
    result = (solve or solve_checked)(puzzle, plan, replace(options, diagrams=Path(folder.name)), usage)
    certified = plainly(instance, result, plan, folder)
    if certified.is_whole or result.stopped:
        return certified
    backend = credited(result, plan)
    with interruptible(certified):
        try:
            claim = _whole_claim(certified.claims[0], result, backend, options, usage)
        except Stopped as stop:
            certified = certified.cut_short(stop.reason, stop.reason.phrase)
        except GaveUp as reason:
            certified = certified.cut_short(Stop.EFFORT, str(reason))
        else:
            certified = with_proof(certified, claim, backend, options, usage)
    return replace(certified, result=replace(certified.result, seconds=time.monotonic() - usage.started))


def plainly(instance: Puzzle, result: Result[Any], plan: Plan, scratch: TemporaryDirectory[str]) -> Certified:
    """All that can be claimed without a further search."""
    folder, bound, proof = Path(scratch.name), None, Proof.WITNESS
    if next(instance.clashes(), None):
        proof = Proof.CLASH
    elif type(instance) is Diagonals and (instance.maximises or not result.found):
        bound, proof = _plain_bound(instance, plan, folder)
    claim = Claim(instance, result.status, result.found[:2], bound, proof)
    claim = replace(claim, status=status_shown(claim))
    with _blaming(result):
        _check(claim, folder, 1)
    has_its_bound = not instance.maximises or bound == result.score_bound
    is_whole = claim.status == result.status != Status.UNKNOWN and has_its_bound and result.count is None
    return Certified(result, [claim], scratch, is_whole)


def with_proof(certified: Certified, claim: Claim, backend: Backend, options: Options, usage: Usage) -> Certified:
    """With the claim in front, if its proof can be found and checked within the limits."""
    result, prover = certified.result, backend
    if claim.proof == Proof.DRAT and Ability.PROOFS not in backend.abilities:
        prover = catalog.find_backend(_USUAL_PROVER)
        result = result.noting(f"{backend.name} writes no proofs, so the proof is by {prover.name}")

    def tick(message: object) -> None:
        if options.progress:
            options.progress(f"{result}; certifying")

    task = Call(_prove, (claim, prover, Path(certified.folder.name), options.jobs))
    try:
        with _blaming(result):
            pool.run(task, replace(options.limits, seconds=usage.seconds_left(options.timeout)), tick, usage=usage)
    except Stopped as stop:
        return certified.cut_short(stop.reason, stop.reason.phrase)
    except GaveUp as reason:
        return certified.cut_short(Stop.EFFORT, str(reason))
    return Certified(result, [claim, *certified.claims], certified.folder, is_whole=True)


def credited(result: Result[Any], plan: Plan) -> Backend:
    is_another = result.backend not in (plan.backend.name, "checker")
    return catalog.find_backend(str(result.backend)) if is_another else plan.backend


def helping(options: Options) -> Options:
    """For a further solve that only has to find witnesses: the limits, and none of the user's other choices."""
    return Options(timeout=options.timeout, jobs=options.jobs, memory=options.memory, many=True, cancel=options.cancel)


@contextmanager
def interruptible(certified: Certified) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(certified.result.with_caveat("not certified: interrupted")) from None


@contextmanager
def _blaming(result: Result[Any]) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise WrongAnswer(f"{result.backend} says {result}, but that could not be proved: {refusal}") from None


def _plain_bound(board: Diagonals, plan: Plan, folder: Path) -> tuple[int, Proof]:
    """A backend that searches has to earn its certificate, so the theorem serves only those that rest on it."""
    # Each search leaves its weights under the bound that they prove.
    left = {int(file.suffix[1:]): file for file in folder.glob(f"{weights.FILE}.*")}
    bounds = {}
    if left:
        left[min(left)].replace(folder / weights.FILE)
        bounds[Proof.WEIGHTS] = min(left)
    bounds[Proof.COUNTING] = counting_bound(board)
    if plan.portfolio or plan.backend.name == "construct":
        bounds[Proof.THEOREM] = theorem.maximum(board.rows, board.columns)
        if board.is_empty:
            return bounds[Proof.THEOREM], Proof.THEOREM
    proof = min(bounds, key=bounds.__getitem__)
    return bounds[proof], proof


def _whole_claim(plain: Claim, result: Result[Any], backend: Backend, options: Options, usage: Usage) -> Claim:
    """The claim that says all that the result does, with the kind of proof that suits it."""
    puzzle, claim = plain.puzzle, replace(plain, status=result.status)
    is_board = type(puzzle) is Diagonals
    bound = result.score_bound if result.status == Status.OPTIMAL or (is_board and not result.found) else None
    if result.status != plain.status and result.status != Status.MULTIPLE:
        proof = Proof.SWEEP if is_board and Ability.DIAGRAMS in backend.abilities else Proof.DRAT
        claim = Claim(puzzle, result.status, plain.witnesses, bound, proof)
    if result.count is None:
        return claim
    claim = replace(claim, count=result.count, complete=result.complete)
    if result.complete and result.count:
        if type(puzzle) is Diagonals and _is_better_recounted(puzzle, result.count):
            return replace(claim, witnesses=result.found[:1], upper_bound=bound, proof=Proof.RECOUNT)
        claim = replace(claim, upper_bound=bound, proof=Proof.DRAT)
    return replace(claim, witnesses=_listed(result, options, usage))


def _is_better_recounted(board: Diagonals, count: int) -> bool:
    """A refutation can go to a verified checker, so it is used as long as it is quick to find."""
    is_large = count > _MOST_LAYOUTS_LISTED or min(board.rows, board.columns) > _WIDEST_REFUTED
    return is_large and layouts.fits(board)


def _listed(result: Result[Any], options: Options, usage: Usage) -> tuple[bytes, ...]:
    """The solutions that were counted."""
    puzzle, count = result.puzzle, result.count or 0
    if count * len(puzzle.givens) > _MOST_CELLS_LISTED:
        raise GaveUp(
            f"there are too many to list; this instance has room for {_MOST_CELLS_LISTED // len(puzzle.givens):,}"
        )
    if len(result.found) == count:
        return result.found
    if puzzle.maximises:
        puzzle = puzzle.with_objective_target(result.score)
    listing = replace(helping(options), every=True, limit=count)
    if (listed := solve_checked(puzzle, listing.plan(puzzle), listing, usage)).stopped:
        raise Stopped(Stop(listed.stopped))
    return listed.found


def _prove(claim: Claim, prover: SatBackend, folder: Path, threads: int, send: Send) -> None:
    if claim.proof != Proof.DRAT:
        _check(claim, folder, threads)
        return
    check_witnesses(claim)
    try:
        cnf = formulas.counterexample(claim)
    except (Refused, InputError) as lack:
        raise GaveUp(str(lack)) from None
    with search.opened(prover, cnf, Run(), proof=True) as session:
        if session.solve() is not None:
            raise Refused(f"{prover.name} found a counterexample")
        proof = session.proof_bytes()
    formula = lrat.packed(cnf.clauses)
    lrat.check(formula, refutation := drat.with_hints(formula, proof))
    with blaming(folder, "write the proof in"), (folder / DRAT_FILE).open("w") as file:
        file.writelines(drat_lines(formula, refutation))


def _check(claim: Claim, folder: Path, threads: int) -> None:
    def stored(name: str) -> bytes:
        return (folder / name).read_bytes()

    check(claim, stored, lambda formula: drat.with_hints(formula, stored(DRAT_FILE)), threads)
