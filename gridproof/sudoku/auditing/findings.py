"""`audit`: solve every puzzle of a file, and compare the entries with each other."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Unpack

import numpy as np

from gridproof.certificates.make.stream import solve_and_file
from gridproof.engine import stream
from gridproof.engine.batches import Answers
from gridproof.errors import GaveUp, require
from gridproof.formats.sudoku.answers import ABSENT, EMPTY
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.entries import Note
from gridproof.formats.sudoku.sources import name_of, read_batches, readable_batches
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, Status, plural
from gridproof.sudoku.auditing.canonical import refusal
from gridproof.sudoku.auditing.register import OtherFile, Register
from gridproof.sudoku.choices import SourceChoices, reading_and_solving
from gridproof.sudoku.spare import spare_clues
from gridproof.support.files import PathLike, require_apart

#: The one kind of finding that is advice, and no fault unless the puzzles are to be minimal.
SPARE = "spare"
_SECONDS_FOR_SPARE_CLUES = 60.0


@dataclass(frozen=True)
class Finding:
    """docs/data-sets.md lists the kinds."""

    line: int
    kind: str
    message: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return f"line {self.line}: {self.kind}: {self.message}"


@dataclass(frozen=True)
class Audit:
    entries: int
    findings: tuple[Finding, ...]

    def __str__(self) -> str:
        return summary(self.entries, Counter(finding.kind for finding in self.findings))


def audit(
    source: PathLike,
    *,
    against: PathLike | None = None,
    solutions: bool = False,
    spare: bool | None = None,
    minimal: bool = False,
    certificate: PathLike | None = None,
    **choices: Unpack[SourceChoices],
) -> Audit:
    """Everything that is wrong with a file of Sudokus, in the order of its lines.

    A puzzle that is also in the file `against` is a leak; with `solutions`, so is one that shares a solution grid.
    `spare` says whether to list the clues that can go, which by default is done for variants. With `minimal` they are
    always listed, and the `certificate` claims that a puzzle is minimal where it is.
    """
    auditor = Auditor(choices, spare, minimal, warnings.warn, progress=lambda text: None)
    findings = tuple(auditor.findings(source, against, solutions, certificate))
    return Audit(auditor.entries, findings)


def summary(entries: int, kinds: Counter[str]) -> str:
    found = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    return f"{plural(entries, 'puzzle')} audited: {found or 'no findings'}"


class Auditor:
    def __init__(self, choices: Mapping[str, Any], spare: bool | None, minimal: bool, note: Note, progress: Note):
        require(not minimal or spare is not False, "a check that puzzles are minimal lists the clues that can go")
        self._how, self._options = reading_and_solving(choices)
        self._spare, self._minimal, self._note, self._progress = minimal or spare, minimal, note, progress
        self.entries, self._noted = 0, False
        self._seen = Register(least_side=9)  # smaller grids are so few that any long file repeats them in disguise

    def findings(
        self, source: PathLike, against: PathLike | None, solutions: bool, certificate: PathLike | None = None
    ) -> Iterator[Finding]:
        require(against is not None or not solutions, "solution grids are compared with another file's; name that file")
        require(not source == against == "-", "only one of the two files can be standard input")
        other = None
        if against is not None:
            theirs = readable_batches(against, self._note, **self._how)
            other = OtherFile(name_of(against), theirs, self._options if solutions else None, self._progress)
        require_apart(certificate, [source, against])
        batches, certify = read_batches(source, self._note, **self._how), None
        if self._minimal and certificate is not None:
            from gridproof.sudoku.certifying import solve_minimal  # a plain audit loads no proof checker

            certify = solve_minimal
        for batch, outcome in solve_and_file(batches, self._options, certificate, certify):
            if isinstance(batch, ParsedBatch):
                self.entries += len(batch)
                found = list(self._not_unique(batch, outcome))
                found += _wrong_answers(batch, batch.stated, "solution", "the stated solution")
                found += _wrong_answers(batch, batch.predicted, "prediction", "the prediction")
                found += self._copies(batch)
                found += self._leaks(batch, outcome, other) if other else ()
                yield from sorted([*found, *self._spare_clues(batch, outcome)], key=lambda finding: finding.line)
                self._progress(plural(self.entries, "puzzle"))
            elif isinstance(batch, Unreadable):
                self.entries += 1
                yield Finding(batch.line, "invalid", batch.cause)

    def _leaks(self, batch: ParsedBatch, outcome: stream.Outcome, other: OtherFile) -> Iterator[Finding]:
        if not self._noted and (reason := refusal(batch[0])):
            self._noted = True
            self._note(f"line {batch.lines[0]}: only exact copies are found as leaks: {reason}")
        return (Finding(line, "leak", message) for line, message in other.leaks(batch, outcome))

    def _not_unique(self, batch: ParsedBatch, outcome: stream.Outcome) -> Iterator[Finding]:
        for index in np.flatnonzero(outcome.counts != 1).tolist() if isinstance(outcome, Answers) else [0]:
            result: Result[Any] = outcome[index] if isinstance(outcome, Answers) else outcome
            line, reason = int(batch.lines[index]), next(iter(result.notes), "")
            if result.status == Status.MULTIPLE:
                cell = next(cell for cell, (a, b) in enumerate(zip(*result.found)) if a != b)
                yield Finding(line, "multiple", f"it has several solutions; two differ at {result.puzzle.name(cell)}")
            elif result.status == Status.IMPOSSIBLE:
                yield Finding(line, "impossible", next(result.puzzle.clashes(), "it has no solution"))
            elif result.status != Status.UNIQUE:
                yield Finding(line, "unknown", f"uniqueness is not settled: {reason}")
            elif result.stopped:
                yield Finding(line, "unknown", "it is unique, but a limit stopped its certificate")
            for caveat in result.caveats:
                self._note(f"line {line}: {caveat}")

    def _copies(self, batch: ParsedBatch) -> Iterator[Finding]:
        for match in self._seen.enter(batch):
            kind, verb = ("duplicate", "repeats") if match.exact else ("equivalent", "is")
            yield Finding(int(batch.lines[match.place]), kind, f"it {verb} line {match.line}{match.manner}")

    def _spare_clues(self, batch: ParsedBatch, outcome: stream.Outcome) -> Iterator[Finding]:
        if not (batch[0].is_variant if self._spare is None else self._spare):
            return
        options = replace(self._options, timeout=self._options.timeout or _SECONDS_FOR_SPARE_CLUES)
        for line, result in zip(batch.lines.tolist(), stream.results([(batch, outcome)])):
            try:
                if result.status == Status.UNIQUE and (clues := spare_clues(result.puzzle, options)):
                    yield Finding(line, SPARE, f"any one of these can go: {'; '.join(map(str, clues))}")
            except GaveUp as limit:
                if self._minimal:
                    yield Finding(line, "unknown", str(limit))
                else:
                    self._note(f"line {line}: {limit}")


def _wrong_answers(batch: ParsedBatch, answers: Grids | None, noun: str, subject: str) -> Iterator[Finding]:
    if answers is None:
        return
    for index in np.flatnonzero((answers[:, 0] != ABSENT) & ~batch.solved_by(answers)).tolist():
        answer, line = answers[index], int(batch.lines[index])
        if answer[0] == EMPTY or not answer.any():
            yield Finding(line, f"missing-{noun}", f"{subject} is empty")
        else:
            fault = next(batch[index].violations(answer.tobytes()))
            yield Finding(line, f"wrong-{noun}", f"{subject} is wrong: {fault}")
