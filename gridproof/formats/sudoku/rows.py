"""One line of a drawn grid or of a sheet: its cells, and whether it is a row at all."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from gridproof.formats.sudoku.symbols import BLANKS, SHEET_ERROR
from gridproof.formats.sudoku.text_stream import is_comment, most_common

_BAR = re.compile("[|!│┃║]")
_VALUE = re.compile(r"[^\W_]")
_LABEL = re.compile(r"\s*(([^\W\d]+ ?)?\d\d?|[A-Za-z]):")
_BARE = re.compile(r"[0-9.]+\n")
_WORD = re.compile(r"(?![xXoO]{3})[^\W\d_]{3,}|\w:")
_PROSE = re.compile(r"[A-Z][a-z]{2}|[a-z]{2} [a-z]{2}|\w:|^\d{4}-\d\d-\d\d$")
_SHEET_TEXT = re.compile(r"[^\W\d_]{2}|\d[-/.]\d+[-/.]\d")
#: In columns like these, a space can be a blank.
_SPACED = re.compile("( .){2,} ")
#: Fewer words than this in a row are groups of cells, such as `530 070 000`, unless each is one character.
_FEWEST_WORDS = 7


class Row(NamedTuple):
    """`box_width` is the number of cells between its bars or gaps, or 0."""

    line: int
    cells: Sequence[str]
    box_width: int = 0


class Other(Enum):
    """A line that is no row."""

    GAP = auto()
    TITLE = auto()
    FRAME = auto()


class Style:
    """How a file draws its rows, judged by its first lines. With a `delimiter`, an empty field is a blank."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.delimiter = next((mark for mark in ",;\t" if _most_have(lines, mark)), None)
        unlabelled = (line[label.end() :] if (label := _LABEL.match(line)) else line for line in lines)
        rows = [self._split(0, line).cells for line in unlabelled if _VALUE.search(line) and not _PROSE.search(line)]
        self.side = most_common(filter(None, map(len, rows)), 9)
        self._blanks = {"", "."} | (set().union(*rows) & set(BLANKS))

    def read(self, number: int, line: str, *, inside_grid: bool) -> Row | Other:
        if len(line) == self.side + 1 and not self.delimiter and _BARE.fullmatch(line):
            return Row(number, line[:-1])
        if not line.strip() and not (self.delimiter and self.delimiter in line):
            return Other.GAP
        if (label := _LABEL.match(line)) and len(self._split(number, line[label.end() :]).cells) == self.side:
            line = line[label.end() :]
        row = self._split(number, line)
        if is_comment(line) or self._is_title(line, row, inside_grid):
            return Other.TITLE
        if _VALUE.search(line):
            self._blanks |= set(row.cells) & set(BLANKS)
            return row
        return row if self._is_blank(row) else Other.FRAME

    def _split(self, number: int, line: str) -> Row:
        if not self.delimiter:
            return _drawn_row(number, line)
        # A data frame with gaps in it writes 3 as 3.0.
        return Row(number, [cell.strip(" \n\xa0\"'[]").removesuffix(".0") for cell in line.split(self.delimiter)])

    def _is_title(self, line: str, row: Row, inside_grid: bool) -> bool:
        long_cells = [cell for cell in row.cells if len(cell) > 2]
        if len(row.cells) == self.side and long_cells and all(map(SHEET_ERROR.fullmatch, long_cells)):
            return False
        letters_may_be_cells = self.side > 9 and abs(len(row.cells) - self.side) <= 1
        if _PROSE.search(line) or (_WORD.search(line) and not letters_may_be_cells):
            return True
        if self.delimiter and inside_grid and self.delimiter in line:  # however short, it is a row
            return False
        has_text = self.delimiter and any(map(_SHEET_TEXT.search, row.cells))
        is_short = _VALUE.search(line) and len(row.cells) < min(4, self.side - 1)
        return bool(has_text or is_short)

    def _is_blank(self, row: Row) -> bool:
        """A dash is a blank, not a frame, only if rows with values use it so."""
        return bool(row.cells) and set(row.cells) <= (self._blanks if len(row.cells) == self.side else {"", "."})


def _most_have(lines: Sequence[str], mark: str) -> bool:
    return 2 * sum(line.count(mark) >= 3 for line in lines) > len(lines)


def _drawn_row(number: int, line: str) -> Row:
    parts = _between_bars(line.strip())
    widest_cell = 2 if len(parts) > 9 else 1
    if len(parts) >= 4 and all(len(part.strip()) <= widest_cell for part in parts):  # a bar around every cell
        return Row(number, [part.strip() for part in parts])
    if len(parts) > 1 and _are_even(parts) and all(map(_SPACED.fullmatch, parts)):
        return Row(number, [cell.strip() for part in parts for cell in part[1::2]], len(parts[0]) // 2)
    groups = _groups(parts)
    boxes = [group for group in groups if len(group) > 1]  # the others are labels
    box_width = len(boxes[0]) if len(boxes) > 1 and _are_even(boxes) else 0
    return Row(number, [cell for group in groups for cell in group], box_width)


def _between_bars(line: str) -> list[str]:
    parts = _BAR.split(line)
    start = 0 if parts[0] else 1
    return parts[start:] if parts[-1] else parts[start:-1]


def _groups(parts: list[str]) -> list[list[str]]:
    """The cells of each box."""
    words = " ".join(parts).split()
    each_word_is_a_cell = len(words) >= _FEWEST_WORDS or all(len(word) == 1 or word == "-1" for word in words)
    if each_word_is_a_cell:
        return [part.split() for part in parts]
    return [list("".join(part.split())) for part in (parts if len(parts) > 1 else words)]


def _are_even(groups: Sequence[Sequence[str]]) -> bool:
    return len(set(map(len, groups))) == 1
