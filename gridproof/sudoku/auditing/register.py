"""The puzzles that a file has shown so far, to be recognised in any disguise: further down, or in another file."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.formats.sudoku.batches import ParsedBatch, VariantBatch
from gridproof.puzzles.sudoku import Box, Sudoku
from gridproof.sudoku.auditing.canonical import canonical_forms, refusal
from gridproof.sudoku.auditing.fingerprints import fingerprints


class Match(NamedTuple):
    """The puzzle at this place of a batch is the one that was entered from `line`: exactly, or in disguise."""

    place: int
    line: int
    exact: bool

    @property
    def manner(self) -> str:
        return "" if self.exact else ", relabelled or rearranged"


class Register:
    """A puzzle that has no canonical form is recognised only as it stands, and so is one below the `least_side`."""

    def __init__(self, least_side: int = 0) -> None:
        self._least_side = least_side
        self._classes = defaultdict[Box, _Classes](_Classes)
        self._others: dict[bytes, int] = {}

    def enter(self, batch: ParsedBatch) -> list[Match]:
        """Remember the batch's puzzles, and say which were known."""
        return list(self._matches(batch, entering=True))

    def look_up(self, batch: ParsedBatch) -> list[Match]:
        return list(self._matches(batch, entering=False))

    def _matches(self, batch: ParsedBatch, entering: bool) -> Iterator[Match]:
        if not len(batch):
            return
        if batch.box.side >= self._least_side and not refusal(batch[0]):
            yield from self._classes[batch.box].matches(batch, entering)
            return
        for index, line in enumerate(batch.lines.tolist()):
            if (key := _digest(batch[index])) in self._others:
                yield Match(index, self._others[key], True)
            elif entering:
                self._others[key] = line


class OtherFile:
    """Such as a test set's training set. With `options` it is solved, so that a shared solution grid is a leak too."""

    def __init__(
        self, name: str, batches: Iterable[ParsedBatch], options: Options | None, progress: Callable[[str], None]
    ):
        self._name, self._puzzles, self._solutions = name, Register(), Register() if options else None
        entries = 0
        for batch, outcome in stream.solve_all(batches, options) if options else ((batch, None) for batch in batches):
            assert isinstance(batch, ParsedBatch)
            self._puzzles.enter(batch)
            if self._solutions and outcome is not None:
                self._solutions.enter(_solution_grids(batch, outcome))
            progress(f"{(entries := entries + len(batch)):,} of {name} read")

    def leaks(self, batch: ParsedBatch, outcome: stream.Outcome) -> Iterator[tuple[int, str]]:
        """Each line of the batch that the other file gives away, and how."""
        leaked = np.zeros(len(batch), bool)
        for match in self._puzzles.look_up(batch):
            leaked[match.place] = True
            yield int(batch.lines[match.place]), f"it is line {match.line} of {self._name}{match.manner}"
        if self._solutions:
            grids = _solution_grids(batch, outcome, ~leaked)
            for match in self._solutions.look_up(grids):
                message = f"its solution is that of line {match.line} of {self._name}{match.manner}"
                yield int(grids.lines[match.place]), message


def _solution_grids(
    batch: ParsedBatch, outcome: stream.Outcome, wanted: NDArray[np.bool_] | bool = True
) -> ParsedBatch:
    """One solution of each puzzle that has any."""
    counts, solutions = stream.as_arrays(outcome)
    solved = replace(batch, givens=solutions[0], marks=None)
    if isinstance(solved, VariantBatch):
        full = solved.puzzle.filled(solved.givens.tobytes())
        solved = replace(solved, puzzle=full.without_rules(*full.rules))
    return solved.take((counts > 0) & wanted)


class _Classes:
    """A canonical form is worked out only for grids that share a fingerprint."""

    def __init__(self) -> None:
        #: The line and then the cells of the only grid with this fingerprint; nothing, once another has come.
        self._alone: dict[int, bytes] = {}
        self._line_of_grid: dict[bytes, int] = {}
        self._line_of_form: dict[bytes, int] = {}

    def matches(self, batch: ParsedBatch, entering: bool) -> Iterator[Match]:
        def form_of(grid: bytes) -> bytes:
            return canonical_forms(np.frombuffer(grid, np.uint8)[None], batch.box).tobytes()

        words = fingerprints(batch.givens, batch.box).tolist()
        for index, (word, line) in enumerate(zip(words, batch.lines.tolist())):
            grid = batch.givens[index].tobytes()
            if (held := self._alone.get(word)) is None:
                if entering:
                    self._alone[word] = line.to_bytes(8) + grid
                continue
            if held:
                self._line_of_grid[held[8:]] = self._line_of_form[form_of(held[8:])] = int.from_bytes(held[:8])
                self._alone[word] = b""
            if grid in self._line_of_grid:
                yield Match(index, self._line_of_grid[grid], True)
                continue
            if (form := form_of(grid)) in self._line_of_form:
                yield Match(index, self._line_of_form[form], False)
            if entering:
                self._line_of_grid[grid] = line
                self._line_of_form.setdefault(form, line)


def _digest(puzzle: Sudoku) -> bytes:
    """The order of the rules makes no difference."""
    fields = puzzle.to_stored()
    fields["rules"] = sorted(json.dumps(rule, sort_keys=True) for rule in fields.get("rules", ()))
    return blake2b(json.dumps(fields).encode(), digest_size=16).digest()
