"""`verify`: open a certificate and check each claim, in a child that can be stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gridproof.certificates import archive
from gridproof.certificates.check.checking import check, trusted
from gridproof.certificates.check.claim import Refused
from gridproof.errors import GaveUp, Interrupted, require_seconds, require_whole
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Limits, Stopped
from gridproof.processes.resources import MAX_JOBS, free_memory, usable_cores
from gridproof.result import Result
from gridproof.support.files import PathLike, make_folder

if TYPE_CHECKING:
    from gridproof.certificates.check.lrat import Lists, Refutation


@dataclass(frozen=True)
class Verdict:
    """What `verify` made of one claim. A refused one has a `reason`, and its `claim` shows no solution."""

    valid: bool
    claim: Result[Any] | None = None
    proof: str | None = None
    trusted: str | None = None
    reason: str | None = None
    candidates: tuple[tuple[int, ...], ...] | None = None
    minimal: bool = False

    @property
    def statement(self) -> str:
        """What is proved, in words."""
        assert self.claim is not None
        facts = [str(self.claim)]
        if self.candidates is not None:
            facts.append(f"with exactly {sum(map(len, self.candidates))} candidates")
        if self.minimal:
            facts.append("minimal")
        puzzle = self.claim.puzzle
        narrowed = ", ".join(f"{name} {number}" for name, number in puzzle.restrictions.items())
        instance = f"{puzzle.title} ({narrowed})" if narrowed else puzzle.title
        return f"{instance}: {', '.join(facts)}"

    def to_json(self) -> dict[str, Any]:
        claim = {} if self.claim is None else self.claim.to_json() | self.claim.puzzle.restrictions
        for unknown in ("backend", "encoding", "seconds", "stopped", "notes"):
            claim.pop(unknown, None)
        if self.candidates is not None:
            claim |= {"candidates": list(map(list, self.candidates)), "complete": True}
        if self.minimal:
            claim["minimal"] = True
        return {"valid": self.valid, **claim, "proof": self.proof, "trusted": self.trusted, "reason": self.reason}

    def __bool__(self) -> bool:
        return self.valid

    def lines(self) -> list[str]:
        if not self.valid:
            return [f"refused: {self.reason}"]
        return [f"valid: {self.statement}", f"  proof: {self.proof}; trusted: {self.trusted}"]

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

    With `extract`, each valid claim N goes to that folder as N.json, and its refutation as N.cnf, N.lrat and N.drat.
    A limit raises `GaveUp`, and Ctrl-C `Interrupted`. Their `result` has the verdicts reached, then a refusal.
    """
    verdicts: list[Verdict] = []

    def unfinished(why: str) -> Verdicts:
        return Verdicts([*verdicts, Verdict(False, reason=f"claim {len(verdicts) + 1} was not checked: {why}")])

    try:
        verify_each(certificate, extract, verdicts.append, progress, timeout=timeout, memory=memory, jobs=jobs)
    except GaveUp as limit:
        limit.result = unfinished("a limit was reached")
        raise
    except KeyboardInterrupt:
        raise Interrupted(unfinished("interrupted")) from None
    return Verdicts(verdicts)


def verify_each(
    path: PathLike,
    extract: PathLike | None,
    take: Callable[[Verdict], None],
    progress: Callable[[str], None] | None,
    *,
    timeout: float | None,
    memory: int | None,
    jobs: int | None,
) -> None:
    """Hand over each verdict as soon as it is reached."""
    require_seconds("timeout", timeout)
    require_whole("memory", memory, 1)
    require_whole("jobs", jobs, 1, MAX_JOBS)
    reached = 0

    def receive(message: object) -> None:
        nonlocal reached
        if isinstance(message, Verdict):
            reached += 1
            take(message)
        elif progress:
            progress(f"checking claim {reached + 1:,}")

    try:
        pool.run(
            Call(_verify_all, (path, extract, jobs or usable_cores())),
            Limits(timeout, memory or free_memory()),
            receive,
        )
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
    claim, refuted = None, []

    def stored(name: str) -> bytes:
        return reader.read(f"{number}/{name}")

    def refute(formula: "Lists") -> "Refutation":
        from gridproof.certificates.drat import with_hints

        refuted.append((formula, refutation := with_hints(formula, stored(archive.DRAT_FILE))))
        return refutation

    try:
        check(claim := reader.claim(number), stored, refute, threads)
    except Refused as refusal:
        stated = None if claim is None else Result(claim.puzzle, claim.status).with_score_bound(claim.upper_bound)
        return Verdict(False, stated, reason=f"claim {number}: {refusal}")
    proved = Result(
        claim.puzzle, claim.status, claim.witnesses, None, claim.count, claim.complete, evidence="certified"
    )
    verdict = Verdict(
        True,
        proved.with_score_bound(claim.upper_bound),
        claim.proof,
        trusted(claim),
        candidates=claim.candidates,
        minimal=claim.alternatives is not None,
    )
    if extract is not None:
        from gridproof.certificates import extracting

        stem = make_folder(extract) / str(number)
        extracting.write_claim(claim, verdict.statement, stem)
        for formula, refutation in refuted:
            extracting.write_refutation(claim, verdict.statement, formula, refutation, stem)
    return verdict
