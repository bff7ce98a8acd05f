"""A drawn shape for the givens: `x` is a given and `.` a blank."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt
from os import PathLike
from typing import Any

from gridproof.errors import InputError, require
from gridproof.puzzles.sudoku import Box
from gridproof.support.files import is_file, read_text, source_name

#: A file, the drawing itself, its rows, or a truth value for each cell.
PatternLike = str | PathLike[str] | Sequence[Any]

_GIVEN, _BLANK, _FRAME = "xX*123456789", ".0_", "|+-,; \t\r"
_LONGEST = 100_000


def read_pattern(source: PatternLike) -> bytes:
    """1 for each given and 0 for each blank. A puzzle serves as a drawing of its own shape."""
    if isinstance(source, str) and _is_drawing(source):
        return _parsed(source, "the pattern")
    if isinstance(source, str | PathLike):
        return _parsed(read_text(source, _LONGEST), source_name(source))
    require(hasattr(source, "__len__"), f"a pattern is a file, a drawing or a list of rows, not {source!r}")
    if all(isinstance(row, str) for row in source):
        return _parsed("\n".join(source), "the pattern")
    return bytes(bool(cell) for row in source for cell in (row if hasattr(row, "__len__") else [row]))


def _is_drawing(text: str) -> bool:
    names_a_file = text == "-" or is_file(text)
    return not names_a_file and ("\n" in text or set(text) <= set(_GIVEN + _BLANK + _FRAME))


def box_for(pattern: bytes | None) -> Box:
    if pattern is None:
        return Box(3, 3)
    box = Box.customary(isqrt(len(pattern)))
    if box is None or box.side**2 != len(pattern):
        raise InputError(f"the pattern has {len(pattern)} cells, which make no Sudoku")
    return box


def require_possible(pattern: bytes, box: Box) -> None:
    """Two empty lines of one band or stack could swap."""
    side = box.side
    require(len(pattern) == side**2, f"the pattern has {len(pattern)} cells, but a box of {box} makes {side**2}")
    rows = [pattern[row * side : (row + 1) * side] for row in range(side)]
    columns = [pattern[column::side] for column in range(side)]
    for noun, lines, together in (("rows", rows, box.rows), ("columns", columns, box.columns)):
        empty = [number for number, line in enumerate(lines) if not any(line)]
        for first, second in pairwise(empty):
            if first // together == second // together:
                raise InputError(f"no puzzle has this pattern: the empty {noun} {first + 1} and {second + 1} can swap")


def _parsed(text: str, name: str) -> bytes:
    rows = {}
    for number, line in enumerate(text.split("\n"), 1):
        symbols = "" if line.startswith("# ") else [symbol for symbol in line if symbol not in _FRAME]
        if strange := [symbol for symbol in symbols if symbol not in _GIVEN + _BLANK]:
            raise InputError(f"{name}, line {number}: unknown symbol {strange[0]!r}; x is a given and . a blank")
        if symbols:
            rows[number] = bytes(symbol in _GIVEN for symbol in symbols)
    for number, row in rows.items():
        require(len(rows) in (1, len(row)), f"{name}, line {number}: {len(row)} cells in one of {len(rows)} rows")
    return b"".join(rows.values())
