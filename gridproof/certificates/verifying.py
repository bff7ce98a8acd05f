"""`verify`: open a certificate and check each claim, in a child that can be stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridproof.certificates import archive
from gridproof.certificates.check.checking import DRAT_FILE, check, trusted
from gridproof.certificates.check.claim import Claim, Proof, Refused
from gridproof.certificates.check.formulas import counterexample
from gridproof.engine.options import Options
from gridproof.errors import GaveUp, Interrupted
from gridproof.formats.dimacs import cnf_lines
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped
from gridproof.result import Result
from gridproof.support.files import PathLike, make_folder, replacing


@dataclass(frozen=True)
class Verdict:
    """What `verify` made of one claim. A refused one has a `reason`, and its `claim` shows no solution."""

    valid: bool
    claim: Result[Any] | None = None
    proof: str | None = None
    trusted: str | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        claim = {} if self.claim is None else self.claim.to_json()
        for unknown in ("backend", "encoding", "seconds", "stopped", "notes"):
            claim.pop(unknown, None)
        return {"valid": self.valid, **claim, "proof": self.proof, "trusted": self.trusted, "reason": self.reason}

    def __bool__(self) -> bool:
        return self.valid

    def lines(self) -> list[str]:
        if not self.valid:
            return [f"refused: {self.reason}"]
        assert self.claim is not None
        return [f"valid: {self.claim.puzzle.title}: {self.claim}", f"  proof: {self.proof}; trusted: {self.trusted}"]

    def __str__(self) -> str:
        return "\n".join(self.lines())


class Verdicts(tuple[Verdict, ...]):
    """One verdict for each claim. It is true only if every claim is valid."""

    @property
    def valid(self) -> bool:
        return all(self)

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return "\n".join(map(str, self))


def verify(
    certificate: PathLike,
    *,
    extract: PathLike | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    jobs: int | None = None,
    progress: Callable[[str], None] | None = None,
) -> Verdicts:
    """Check a certificate without running a solver.

    With `extract`, each DRAT proof and its rebuilt formula are also written to that folder as N.drat and N.cnf.
    A limit raises `GaveUp`, and Ctrl-C `Interrupted`. Their `result` has the verdicts reached, then a refusal.
    """
    options, verdicts = Options(timeout=timeout, memory=memory, jobs=jobs, progress=progress), list[Verdict]()

    def unfinished(why: str) -> Verdicts:
        return Verdicts([*verdicts, Verdict(False, reason=f"claim {len(verdicts) + 1} was not checked: {why}")])

    try:
        verify_each(certificate, extract, options, verdicts.append)
    except GaveUp as limit:
        limit.result = unfinished("a limit was reached")
        raise
    except KeyboardInterrupt:
        raise Interrupted(unfinished("interrupted")) from None
    return Verdicts(verdicts)


def verify_each(path: PathLike, extract: PathLike | None, options: Options, take: Callable[[Verdict], None]) -> None:
    """Hand over each verdict as soon as it is reached."""
    reached = 0

    def receive(message: object) -> None:
        nonlocal reached
        if isinstance(message, Verdict):
            reached += 1
            take(message)
        elif options.progress:
            options.progress(f"checking claim {reached + 1:,}")

    try:
        pool.run(Call(_verify_all, (path, extract, options.jobs)), options.limits, receive)
    except Stopped as stop:
        rest = f" past claim {reached:,}" if reached else ""
        raise GaveUp(f"{path} was not verified{rest}: {stop.reason.phrase}") from None


def _verify_all(path: PathLike, extract: PathLike | None, threads: int, send: Send) -> None:
    try:
        with archive.opened(path) as reader:
            for number in reader.numbers:
                send(_verdict(reader, number, extract, threads))
    except Refused as refusal:
        send(Verdict(False, reason=f"{path}: {refusal}"))


def _verdict(reader: archive.Reader, number: int, extract: PathLike | None, threads: int) -> Verdict:
    claim = None
    try:
        claim = reader.claim(number)
        check(claim, lambda name: reader.read(f"{number}/{name}"), threads)
    except Refused as refusal:
        stated = None if claim is None else Result(claim.puzzle, claim.status).with_score_bound(claim.upper_bound)
        return Verdict(False, stated, reason=f"claim {number}: {refusal}")
    if extract is not None and claim.proof == Proof.DRAT:
        _extract(claim, reader.read(f"{number}/{DRAT_FILE}"), make_folder(extract) / str(number))
    proved = Result(claim.puzzle, claim.status, claim.witnesses, evidence="certified").with_score_bound(
        claim.upper_bound
    )
    return Verdict(True, proved, claim.proof, trusted(claim.proof))


def _extract(claim: Claim, proof: bytes, stem: Path) -> None:
    with replacing(stem.with_suffix(".cnf")) as file:
        file.writelines(cnf_lines(counterexample(claim)))
    with replacing(stem.with_suffix(".drat"), "wb") as file:
        file.write(proof)
