"""One puzzle a line. A block of nothing but 9x9 grids takes a fast path."""

import re
from collections.abc import Iterable
from math import isqrt

import numpy as np

from gridproof.formats.sudoku.entries import Declared, Entries, Entry, FastBlock, Flush, Found, Reading, Unused, Variant
from gridproof.formats.sudoku.fields import REGION_NEIGHBOURS, ROUNDED, fields_of, grids_among, parse_line
from gridproof.formats.sudoku.keys import TEXT
from gridproof.formats.sudoku.symbols import SHEET_ERROR, SIDE_OF, could_be_small
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream, is_chatter, is_comment, most_common
from gridproof.formats.sudoku.unused import LINK, rule_sign
from gridproof.formats.variants.signs import variant_in, words_after

#: The usual line, which needs no closer look: a 9x9, perhaps between a short hash and a rating.
_BARE = re.compile(r"(?:[0-9a-f]{1,12}[ \t]+)?([0-9.]{81})(?:[\s,;]+[0-9.]{1,12})?\s*")
_PREAMBLE = re.compile(r"(?:#.*\n|\n)*+")
_FRAME = re.compile(r"[-+=*_.'─-╿]*[-+=*_─-╿][-+=*_.'─-╿]*")
_LONGEST_ROW = 35
_VALUES = bytes(b"0123456789".find(code) % 256 if code != ord(".") else 0 for code in range(256))
_ALONE, _WITH_SOLUTION = 82, 164


def holds(head: Head, reading: Reading) -> bool:
    """Whether the first lines are whole puzzles, not rows of one."""
    links = [line for line in head.lines if variant_in(line) or LINK.match(line)]
    if 2 * len(links) >= len(head.lines) > 0:
        return True
    side = reading.side or (head.declared.box.side if head.declared.box else None)
    if side and side in SIDE_OF:  # a row of such a grid is as long as a small puzzle
        return any(len(line) > 4 * side for line in head.lines)
    lines = [fields_of(line) for line in head.lines if not is_chatter(line) and line not in links]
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


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    usual, declared, started = usual_size(head, reading), Declared(), False
    for block in stream.blocks():
        preamble = _PREAMBLE.match(block.text)
        for part in block.cut(preamble.end() if preamble else 0):
            may_be_fast = reading.is_standard(*declared) and not reading.answers
            if may_be_fast and (fast := fast_block(part, ",;: \t")):
                started = True
                yield fast
                continue
            for number, line in part.lines():
                if is_comment(line):
                    declared = declared.after(line.strip())
                elif reading.answers:
                    yield Entry(number, line.strip())
                else:
                    for found in _in_line(number, line, reading, declared, usual, started=started):
                        started = started or not isinstance(found, Unused)
                        yield found
        yield Flush()


def fast_block(block: Block, delimiters: str) -> FastBlock | None:
    """Each line is 81 digits and dots, perhaps with a solution after them. None if any needs a closer look."""
    width = block.text.find("\n") + 1
    if width not in (_ALONE, _WITH_SOLUTION):
        return None
    data = block.text.rstrip("\n").encode() + b"\n"
    if len(data) % width or (b"0" in data and b"." in data):  # beside another blank, 0 may be a value
        return None
    text, values = (np.frombuffer(each, np.uint8).reshape(-1, width) for each in (data, data.translate(_VALUES)))
    givens = values[:, :81].copy()
    if givens.max() > 9 or (text[:, -1] != ord("\n")).any():
        return None
    lines = np.arange(block.line, block.line + len(givens))
    if width == _ALONE:
        return FastBlock(lines, givens)
    stated = values[:, _ALONE:-1].copy()
    parted = set(text[:, 81].tobytes()) <= set(delimiters.encode())
    might_be_regions = (stated[:, 1:] == stated[:, :-1]).sum(axis=1).max() >= REGION_NEIGHBOURS * 81
    if not parted or might_be_regions or stated.min() < 1 or stated.max() > 9:
        return None
    return FastBlock(lines, givens, stated)


def _in_line(
    number: int, line: str, reading: Reading, declared: Declared, usual: int, *, started: bool
) -> Iterable[Found]:
    """Once the puzzles have `started`, a line of words may be a damaged one, which must keep its place."""
    if bare := _BARE.fullmatch(line):
        return [Entry(number, bare[1], box=declared.box, alphabet=declared.alphabet)]
    if not line.strip(' \t\n\xa0\ufeff\x1a,;"') or (not started and _are_cell_labels(line)):
        return []
    if line.lstrip().startswith('{"'):
        from gridproof.formats.sudoku.documents import read_json_line

        return read_json_line(number, line, reading)
    if variant := variant_in(line):
        return [
            Variant(number, variant, unused=[{TEXT: line.partition(variant)[0].strip()}, {TEXT: words_after(variant)}])
        ]
    if is_chatter(line):
        return [Unused.title(number, line)]
    entry = parse_line(number, line, declared.box.side**2 if declared.box else usual, declared)
    if isinstance(entry, Entry) or not _is_title(line, isqrt(usual)):
        return [entry]
    if rule_sign(TEXT, line.strip()):
        return [Unused.title(number, line)]
    if started:
        return [entry]
    reading.note(f"line {number} was taken for a title")
    return []


def _are_cell_labels(line: str) -> bool:
    """The header of a table with a column for each cell."""
    fields = fields_of(line)
    return len(fields) in SIDE_OF and all(re.fullmatch(r"[A-Za-z]\d+([A-Za-z]\d+)?", field) for field in fields)


def _is_title(line: str, side: int) -> bool:
    """Words, a short number or column names; but no damaged puzzle, and no row of a drawn one."""
    fields = fields_of(line)
    is_row = not re.search("[A-Za-z]", line) and len(re.findall("[0-9.]", line)) >= side
    is_packed = any(len(field) > 80 or ROUNDED.fullmatch(field) for field in fields)
    if is_row or is_packed or LINK.fullmatch(line.strip()) or SHEET_ERROR.match(line):
        return False
    is_wordy = bool(re.search("[a-z]{3}", line)) or all(re.match(r"[A-Za-z]\d", field) for field in fields)
    return all(len(field) < 12 or re.search("[a-z]{3}", field) for field in fields) and (len(fields) < 16 or is_wordy)
