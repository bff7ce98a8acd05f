"""Solving with a certificate: find the cheapest proof of a result, and check it before calling it certified."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gridproof.certificates.archive import Writer
from gridproof.certificates.check import weights
from gridproof.certificates.check.checking import DRAT_FILE, applies, check, status_shown
from gridproof.certificates.check.claim import Claim, Proof, Refused
from gridproof.certificates.check.formulas import counterexample
from gridproof.certificates.make.bounds import plain_bound
from gridproof.contracts import Ability, Backend, Question, Run, SatBackend
from gridproof.engine import catalog, search
from gridproof.engine.choosing import choose
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import GaveUp, InputError, Interrupted, Stop, WrongAnswer, require
from gridproof.processes import pool
from gridproof.processes.cleanup import temporary_folder
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped
from gridproof.puzzles.kinds import from_stored, to_stored
from gridproof.puzzles.puzzle import Puzzle
from gridproof.result import Result, Status
from gridproof.support.files import blaming

_NEEDS_PROOF = (Status.OPTIMAL, Status.IMPOSSIBLE, Status.UNIQUE)
#: In a portfolio, several backends may have left their proofs in one folder.
_FILES = {Proof.SWEEP: ("top-*", "bottom-*"), Proof.WEIGHTS: (weights.FILE,), Proof.DRAT: (DRAT_FILE,)}


@dataclass(frozen=True)
class Certified:
    """A result and its checked claims, strongest first, which wait to go into a certificate.

    The last claim needs little or no proof, and is what remains if the others do not fit.
    """

    result: Result[Any]
    claims: list[Claim]
    folder: TemporaryDirectory[str]

    def filed(self, writer: Writer) -> Result[Any]:
        result = self.result
        with self.folder:
            for claim in self.claims:
                try:
                    writer.add(claim, _files_of(claim, Path(self.folder.name)))
                except GaveUp as reason:
                    result = _uncertified(self.result, Stop.EFFORT, str(reason))
                else:
                    return replace(result, evidence="certified") if _covers(claim, result) else result
        return result


def solve_certified(puzzle: Puzzle, plan: Plan, options: Options) -> Certified:
    """If the proof cannot be had within the limits, the claim is what the solutions alone show."""
    require(not options.count and not options.every, "a count or a listing cannot be certified; cross-check it")
    if plan.encoding and not plan.encoding.encoder.keeps_every_solution:
        raise InputError(f"the encoding {plan.encoding.name} breaks symmetry, so it cannot certify")
    instance = from_stored(to_stored(puzzle))  # the claim is about what `verify` will read
    scratch = temporary_folder()
    folder, start = Path(scratch.name), time.monotonic()
    result = solve_checked(puzzle, plan, replace(options, diagrams=folder))
    plain = _plain(instance, result, plan, folder)
    try:
        check(plain, lambda name: (folder / name).read_bytes(), 1)
    except Refused as refusal:
        raise WrongAnswer(f"{result.backend} says {result}, but that could not be proved: {refusal}") from None
    claims = [plain]
    if result.status in _NEEDS_PROOF and result.status != plain.status:
        backend = _credited(result, plan)
        proof = Proof.SWEEP if Ability.DIAGRAMS in backend.abilities else Proof.DRAT
        claim = Claim(instance, result.status, result.found, result.score_bound, proof)
        if not applies(proof, instance):
            lack = f"only witnesses can be stored for a {puzzle.kind} instance, and they show {plain.status}"
            result = _uncertified(result, Stop(result.stopped or Stop.EFFORT), lack)
        elif not result.stopped:
            result = _proved(result, claim, backend, folder, options)
            claims = [plain] if result.stopped else [claim, plain]
    return Certified(replace(result, seconds=time.monotonic() - start), claims, scratch)


def _files_of(claim: Claim, folder: Path) -> list[Path]:
    return sorted(file for pattern in _FILES.get(claim.proof, ()) for file in folder.glob(pattern))


def _covers(claim: Claim, result: Result[Any]) -> bool:
    same_bound = not result.puzzle.maximises or claim.upper_bound == result.score_bound
    return claim.status == result.status != Status.UNKNOWN and same_bound


def _credited(result: Result[Any], plan: Plan) -> Backend:
    return plan.backend if result.backend == plan.backend.name else catalog.find_backend(str(result.backend))


def _plain(puzzle: Puzzle, result: Result[Any], plan: Plan, folder: Path) -> Claim:
    """All that can be claimed without a further search."""
    bound, proof = None, Proof.WITNESS
    if next(puzzle.clashes(), None):
        proof = Proof.CLASH
    elif puzzle.maximises or not result.found:
        bound, proof = plain_bound(puzzle, plan, folder)
    claim = Claim(puzzle, result.status, result.found, bound, proof)
    return replace(claim, status=status_shown(claim))


def _proved(result: Result[Any], claim: Claim, backend: Backend, folder: Path, options: Options) -> Result[Any]:
    prover = None
    if claim.proof == Proof.DRAT:
        able = Ability.PROOFS in backend.abilities
        prover = backend if able else choose(claim.puzzle, Question(), needs=[Ability.PROOFS]).backend
        if not able:
            result = result.noting(f"{backend.name} writes no proofs, so the proof is by {prover.name}")

    def tick(message: object) -> None:
        if options.progress:
            options.progress(f"{result}; certifying")

    allowed = replace(options.limits, seconds=options.timeout and options.timeout - result.seconds)
    try:
        pool.run(Call(_prove, (claim, prover, folder, options.jobs)), allowed, tick)
    except Stopped as stop:
        return _uncertified(result, stop.reason, stop.reason.phrase)
    except GaveUp as reason:
        return _uncertified(result, Stop.EFFORT, str(reason))
    except Refused as refusal:
        raise WrongAnswer(f"{backend.name} says {result}, but that could not be proved: {refusal}") from None
    except KeyboardInterrupt:
        raise Interrupted(result.with_caveat("not certified: interrupted")) from None
    return result


def _uncertified(result: Result[Any], stop: Stop, reason: str) -> Result[Any]:
    return replace(result, stopped=stop.value).with_caveat(f"not certified: {reason}")


def _prove(claim: Claim, prover: SatBackend | None, folder: Path, threads: int, send: Send) -> None:
    if prover:
        try:
            formula = counterexample(claim)
        except Refused as too_large:
            raise GaveUp(str(too_large)) from None
        with search.opened(prover, formula, Run(), proof=True) as session:
            if session.solve() is not None:
                raise Refused(f"{prover.name} found a counterexample")
            with blaming(folder, "write the proof in"), (folder / DRAT_FILE).open("w") as file:
                file.writelines(f"{line}\n" for line in session.proof())
    check(claim, lambda name: (folder / name).read_bytes(), threads)
