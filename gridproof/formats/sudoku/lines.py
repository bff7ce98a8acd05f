"""One puzzle a line."""

import re
from collections.abc import Iterator
from math import isqrt

from gridproof.formats.sudoku.entries import (
    SIDE_OF,
    Declared,
    Entries,
    Entry,
    Fault,
    Found,
    Reading,
    Variant,
    could_be_small,
    is_chatter,
    is_comment,
    is_standard,
    most_common,
)
from gridproof.formats.sudoku.fast_block import fast_block
from gridproof.formats.sudoku.fields import ROUNDED, fields_of, grids_among, parse_line
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream
from gridproof.formats.variants.signs import unread_form, variant_in

_BARE = re.compile(r"([0-9.]{81})\s*")
_PREAMBLE = re.compile(r"(?:#.*\n|\n)*+")
_FRAME = re.compile(r"[-+=*_.'─-╿]*[-+=*_─-╿][-+=*_.'─-╿]*")
_LONGEST_ROW = 35


def holds(head: Head, reading: Reading) -> bool:
    """Whether the first lines are whole puzzles, not rows of one."""
    if 2 * sum(bool(variant_in(line)) for line in head.lines) >= len(head.lines) > 0:  # fewer may be sources
        return True
    side = reading.side or (head.declared.box.side if head.declared.box else None)
    if side and side in SIDE_OF:  # a row of such a grid is as long as a small puzzle
        return any(len(line) > 4 * side for line in head.lines)
    lines = [fields_of(line) for line in head.lines if not is_chatter(line) and not variant_in(line)]
    fields = [field for line in lines for field in line if not _FRAME.fullmatch(field)]
    if any(len(field) > _LONGEST_ROW or len(field) == (side or 0) ** 2 or ROUNDED.fullmatch(field) for field in fields):
        return True
    # As many cells as a small puzzle has could also be one row of a large one.
    grids = [found[0] for line in lines if (found := grids_among(line))]
    puzzles = [cells for cells in grids if len(cells) > 49 or could_be_small(cells, SIDE_OF[len(cells)])]
    return 2 * len(puzzles) > len(grids) and 4 * len(puzzles) >= sum(map(bool, lines))


def usual_size(head: Head, reading: Reading) -> int:
    """The number of cells that most lines have."""
    if reading.side:
        return reading.side**2
    lines = (grids_among(fields_of(line)) for line in head.lines if not is_chatter(line) and not variant_in(line))
    return most_common((max(map(len, found)) for found in lines if found), 81)


def read(stream: TextStream, head: Head, reading: Reading) -> Iterator[Entries]:
    return map(_Lines(usual_size(head, reading), reading).read, stream.blocks())


class _Lines:
    def __init__(self, usual: int, reading: Reading) -> None:
        self._usual, self._reading = usual, reading
        self._declared, self._started = Declared(), False

    def read(self, block: Block) -> Iterator[Found]:
        preamble = _PREAMBLE.match(block.text)
        assert preamble
        comments, rest = block.cut(preamble.end())
        yield from self._singly(comments)
        allowed = self._reading.allows_standard and not self._reading.answers and is_standard(*self._declared)
        if allowed and (fast := fast_block(rest, ",;: \t")):
            self._started = True
            yield fast
        else:
            yield from self._singly(rest)

    def _singly(self, block: Block) -> Iterator[Found]:
        for number, line in block.lines():
            if is_comment(line):
                self._declared = self._declared.after(line.strip())
            elif self._reading.answers:
                yield Entry(number, line.strip())
            else:
                for found in self._in_line(number, line):
                    self._started = True
                    yield found

    def _in_line(self, number: int, line: str) -> Entries:
        box, alphabet = self._declared
        if bare := _BARE.fullmatch(line):
            return [Entry(number, bare[1], box=box, alphabet=alphabet)]
        if not line.strip(' \t\n\xa0\ufeff\x1a,;"') or is_chatter(line):
            return []
        if line.lstrip().startswith('{"'):
            from gridproof.formats.sudoku.documents import read_json_line

            return read_json_line(number, line, self._reading)
        if (variant := variant_in(line)) and (unread_form(variant) or not _is_source(line)):
            return [Variant(number, variant)]
        entry = parse_line(number, line, box.side**2 if box else self._usual, self._declared)
        if isinstance(entry, Fault) and not self._started and _is_title(line, isqrt(self._usual)):
            self._reading.note(f"line {number} was taken for a title")
            return []
        return [entry]


def _is_source(line: str) -> bool:
    """Some other site's address, as a title or before a puzzle's cells."""
    return "://" in line and not re.search("f-?puzzles|sudokupad|crackingthecryptic|tinyurl|bit.ly|sgtatham", line)


def _is_title(line: str, side: int) -> bool:
    """Words, a short number or column names; but no damaged puzzle, and no row of a drawn one."""
    fields = fields_of(line)
    is_row = not re.search("[A-Za-z]", line) and len(re.findall("[0-9.]", line)) >= side
    if is_row or any(map(ROUNDED.fullmatch, fields)):
        return False
    wordy = re.search("[a-z]{3}", line) or all(re.match(r"[A-Za-z]\d", field) for field in fields)
    return all(len(field) < 12 or re.search("[a-z]{3}", field) for field in fields) and bool(len(fields) < 16 or wordy)
