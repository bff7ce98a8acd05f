"""Turning entries into arrays of puzzles, a batch at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.answers import ABSENT, answer_values
from gridproof.formats.sudoku.entries import Entries, Entry, FastBlock, Fault, Flush, Found, Reading, Variant
from gridproof.formats.sudoku.symbols import UNKNOWN, Cells, as_text, guess_alphabet, numbers_of, values_of, why_unknown
from gridproof.formats.sudoku.unused import objection_beside_variant
from gridproof.puzzles.batch import BATCH_CELLS, Batch, Grids, as_grids
from gridproof.puzzles.sudoku import SYMBOLS, Box, Sudoku
from gridproof.puzzles.unreadable import Unreadable
from gridproof.puzzles.variants.origin import Origin


@dataclass(frozen=True, eq=False, kw_only=True)
class ParsedBatch(Batch):
    """Neighbouring puzzles of a file, with the answers beside them if it has any; `answers` explains those."""

    source: str
    lines: NDArray[np.int64]
    alphabet: str | None = None
    stated: Grids | None = None
    predicted: Grids | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class VariantBatch(ParsedBatch):
    """One puzzle with more to it than arrays hold."""

    puzzle: Sudoku

    @classmethod
    def around(cls, puzzle: Sudoku, batch: ParsedBatch) -> "VariantBatch":
        return cls(**{**vars(batch), "puzzle": puzzle})

    def __getitem__(self, index: int) -> Sudoku:
        return [self.puzzle][index]

    def solved_by(self, solutions: Grids) -> NDArray[np.bool_]:
        return np.array([next(self.puzzle.violations(grid.tobytes()), None) is None for grid in solutions], bool)


class _Puzzle(NamedTuple):
    box: Box
    alphabet: str | None
    line: int
    givens: bytes
    stated: bytes
    predicted: bytes
    marks: list[int] | None


class Batcher:
    """The user's box and alphabet overrule what a file says."""

    def __init__(self, source: str, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._guessed: dict[int, str] = {}
        self._box_noted = False

    def batches(self, entries: Entries) -> Iterator[ParsedBatch | Unreadable | Flush]:
        for batch in self._as_written(entries):
            if self._reading.rules and isinstance(batch, ParsedBatch):
                yield from map(self._with_rules, batch.singly())
            else:
                yield batch

    def _with_rules(self, batch: ParsedBatch) -> ParsedBatch | Unreadable:
        from gridproof.puzzles.variants.switches import rules_named

        try:
            puzzle, names = batch[0], self._reading.rules
            shape = puzzle.layout.shape
            require(shape.rows == shape.columns or "windoku" not in names, "windoku needs a square grid")
            return VariantBatch.around(puzzle.with_rules(*rules_named(names, shape.rows)), batch)
        except InputError as error:
            return Unreadable(batch.source, int(batch.lines[0]), str(error))

    def _as_written(self, entries: Entries) -> Iterator[ParsedBatch | Unreadable | Flush]:
        for cells, group in groupby(entries, lambda found: len(found.cells) if type(found) is Entry else 0):
            if not cells:
                yield from (found if isinstance(found, Flush) else self._whole(found) for found in group)
                continue
            while some := list[Any](islice(group, BATCH_CELLS // cells)):
                fast = self._fast_block(some) if cells == 81 else None
                yield from [self._whole(fast)] if fast else self._mixed_batches(some)

    def _whole(self, found: Found) -> ParsedBatch | Unreadable:
        if isinstance(found, FastBlock):
            return ParsedBatch(Box(3, 3), source=self._source, **found._asdict())
        if isinstance(found, Variant):
            try:
                return self._variant_batch(found)
            except InputError as error:
                found = Fault(found.line, str(error))
        assert isinstance(found, Fault)
        return Unreadable(self._source, *found)

    def _variant_batch(self, found: Variant) -> ParsedBatch:
        from gridproof.formats.variants.reading import read_variant
        from gridproof.puzzles.variants.blocks import leaves_of

        puzzle = read_variant(found.written, self._reading.ignored)
        in_force = puzzle.rule_names.union(rule.name for rule in leaves_of(puzzle.rules))
        for unused in found.unused:
            if cause := objection_beside_variant(unused, in_force, self._reading):
                raise InputError(cause)
            puzzle = _credited(puzzle, unused)
        answers, symbols = (found.stated, found.predicted), "".join(puzzle.symbols()[1:])
        if puzzle.shape and puzzle.shape.extras:  # an answer gives only the grid, which is too little to check
            require(found.predicted is None, "a prediction cannot be judged for a puzzle with extra cells")
            answers = None, None
        stated, predicted = (answer_values(each, puzzle.side, symbols, len(puzzle.cells)) for each in answers)
        if found.stated is None and puzzle.origin and all(puzzle.origin.solution or [0]):
            stated = puzzle.origin.solution or stated
        marks = puzzle.marks and [sum(1 << value - 1 for value in cell) for cell in puzzle.marks]
        batch = self._batch([_Puzzle(puzzle.box, None, found.line, puzzle.cells, stated, predicted, marks or None)])
        return VariantBatch.around(puzzle, batch)

    def _fast_block(self, entries: list[Entry]) -> FastBlock | None:
        """Most files are all well-formed 9x9 grids as text, which convert in one step."""
        lines, cells, stated, predicted, boxes, alphabets, *_ = zip(*entries)
        shapes = set(zip(boxes, alphabets))
        if not all(self._reading.is_standard(*shape) for shape in shapes) or set(map(type, cells)) != {str}:
            return None
        givens = values_of("".join(cells), SYMBOLS[:9])
        if UNKNOWN in givens or any("0" in each and "9" not in each and not each.isdecimal() for each in cells):
            return None
        return FastBlock(
            np.array(lines), as_grids([givens], 81), _standard_answers(stated), _standard_answers(predicted)
        )

    def _mixed_batches(self, entries: list[Entry]) -> Iterator[ParsedBatch | Unreadable]:
        def shape(each: _Puzzle | Unreadable) -> Any:
            return isinstance(each, _Puzzle) and (each.box, each.alphabet, each.marks is None)

        for readable, group in groupby(map(self._interpreted, entries), shape):
            some = list[Any](group)
            yield from [self._batch(some)] if readable else some

    def _batch(self, puzzles: list[_Puzzle]) -> ParsedBatch:
        boxes, alphabets, lines, givens, stated, predicted, marks = zip(*puzzles)
        return ParsedBatch(
            boxes[0],
            as_grids(givens, len(givens[0])),
            None if marks[0] is None else np.array(marks, np.uint64),
            source=self._source,
            lines=np.array(lines),
            alphabet=alphabets[0],
            stated=_answers(stated),
            predicted=_answers(predicted),
        )

    def _interpreted(self, entry: Entry) -> _Puzzle | Unreadable:
        size, side, line = len(entry.cells), isqrt(len(entry.cells)), entry.line
        try:
            box = self._reading.box or entry.box
            require(not box or box.side == side, f"{size} cells, but a box of {box} needs {box and box.side**2}")
            alphabet, givens = self._values("." * size if entry.marks else entry.cells, entry.alphabet)
            if (cell := givens.find(UNKNOWN)) >= 0:
                line = entry.row_lines[cell // side] if entry.row_lines else line
                raise InputError(why_unknown(entry.cells, cell, alphabet))
            marks = [_bits(word, side) for word in entry.cells] if entry.marks else None
            stated, predicted = (answer_values(each, side, alphabet) for each in (entry.stated, entry.predicted))
            special = None if alphabet == SYMBOLS[:side] else alphabet
            return _Puzzle(box or self._usual_box(givens, line), special, line, givens, stated, predicted, marks)
        except InputError as error:
            return Unreadable(self._source, line, str(error))

    def _values(self, cells: Cells, declared: str | None) -> tuple[str | None, bytes]:
        """The alphabet, or None for numbers, and each cell's value."""
        side, alphabet, text = isqrt(len(cells)), self._reading.alphabet or declared, as_text(cells)
        small_numbers = side > 9 and not isinstance(cells, str) and not alphabet and not any(map(str.isalpha, cells))
        if text is None or small_numbers or (side > len(SYMBOLS) and not self._reading.alphabet):
            return None, numbers_of(cells, side)
        if alphabet is None:
            alphabet = self._guessed[side] = guess_alphabet(text, side, self._guessed.get(side))
        require(len(alphabet) == side, f"the alphabet has {len(alphabet)} symbols, but the grid needs {side}")
        return alphabet, values_of(text, alphabet)

    def _usual_box(self, givens: bytes, line: int) -> Box:
        """Wide boxes are the custom; tall ones are never assumed."""
        wide = Box.customary(isqrt(len(givens)))
        assert wide
        tall = Box(wide.columns, wide.rows)
        if wide == tall:
            return wide
        if not _fits(givens, wide):
            require(not _fits(givens, tall), f"the givens fit only tall boxes; if so, use --box {tall}")
        elif not self._box_noted and _fits(givens, tall):
            self._box_noted = True
            self._reading.note(f"line {line} also fits tall boxes (--box {tall}); wide boxes, {wide}, were used")
        return wide


def _answers(values: Sequence[bytes]) -> Grids | None:
    grids = as_grids(values, len(values[0]))
    return None if (grids[:, 0] == ABSENT).all() else grids


def _standard_answers(written: Sequence[Cells | None]) -> Grids | None:
    if all(each is None for each in written):
        return None
    texts = [each for each in written if isinstance(each, str) and len(each) == 81]
    if len(texts) == len(written):
        return as_grids([values_of("".join(texts), SYMBOLS[:9])], 81)
    return _answers([answer_values(each, 9, None) for each in written])


def _fits(givens: bytes, box: Box) -> bool:
    return next(Sudoku(givens, box).clashes(), None) is None


def _bits(candidates: str, side: int) -> int:
    require(all(int(digit) <= side for digit in candidates), f"the pencil marks {candidates} go past {side}")
    return sum(1 << int(digit) - 1 for digit in set(candidates))


def _credited(puzzle: Sudoku, record: Mapping[str, Any]) -> Sudoku:
    """With the record's title and author, unless it has its own."""
    credits = {key: record[key] for key in ("title", "author") if record.get(key) and isinstance(record[key], str)}
    origin = puzzle.origin or Origin()
    return replace(puzzle, origin=replace(origin, notes={**credits, **origin.notes})) if credits else puzzle
