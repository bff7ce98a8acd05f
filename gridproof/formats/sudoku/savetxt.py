"""What `numpy.savetxt` adds to the other forms: cells as floats, and a flat grid as one cell a line."""

import re
from functools import lru_cache

from gridproof.formats.sudoku.entries import Broken, Entries, Entry, Fault, Reading
from gridproof.formats.sudoku.symbols import SIDE_OF
from gridproof.formats.sudoku.text_stream import Head, TextStream, is_comment

_FLOAT = re.compile(r"(?<![\w.])(-?\d\.\d+e\+0[01]|-?\d\d?\.0+|nan)(?![\w.])")


def has_floats(head: Head) -> bool:
    words = [word for line in head.lines[:4] for word in re.findall(r"[^\s,;]+", line)]
    return len(words) >= 4 and all(map(_FLOAT.fullmatch, words))


def whole_numbers(text: str) -> str:
    return _FLOAT.sub(lambda match: _whole(match[0]), text)


@lru_cache(maxsize=256)
def _whole(number: str) -> str:
    if number == "nan":
        return "."
    return str(int(float(number))) if float(number).is_integer() else number


def holds(head: Head, reading: Reading) -> bool:
    is_column = all(re.fullmatch(r"\s*(-1|\d\d?|\.)\s*", line) for line in head.lines)
    return is_column and head.final and len(head.lines) >= min(SIDE_OF)


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    cells: dict[int, str] = {}
    for block in stream.blocks():
        cells |= {number: line.strip() for number, line in block.lines() if line.strip() and not is_comment(line)}
        if len(cells) > max(SIDE_OF):
            raise Broken(min(cells), "one cell a line, and more than one grid has; save one puzzle a line")
    if len(cells) in SIDE_OF:
        yield Entry(min(cells), list(cells.values()))
    else:
        yield Fault(min(cells), f"{len(cells)} lines of one cell, which is no Sudoku; save one puzzle a line")
