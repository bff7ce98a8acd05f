"""What a written cell means: blanks, numbers, and the alphabets of large grids."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from math import isqrt
from string import ascii_uppercase

import numpy as np

from gridproof.errors import InputError, require
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.puzzle import cell_name
from gridproof.puzzles.sudoku import MAX_SIDE, SYMBOLS, Box, spell

#: A character for each cell, or a word for each.
Cells = str | Sequence[str]

BLANKS = ".-*_?·xX"
BLANK_WORDS = frozenset(["", "-1", *BLANKS])
SIDE_OF = {side * side: side for side in range(4, MAX_SIDE + 1) if Box.customary(side)}
SIDES = frozenset(SIDE_OF.values())
#: In place of a number that is less than the offset.
BELOW_OFFSET = "below the offset"
SHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|#+(?=[,;]))")
OFFSET_ADVICE = "if all of an array's values are 1 too high, blanks included, use --offset 1"
UNKNOWN = _LINE_END = 255


def could_be_small(cells: Iterable[str], side: int) -> bool:
    """Whether all these cells fit a grid of this side. It tells a 4x4 puzzle from a row of a 16x16 one."""
    return set(cells) <= {*BLANK_WORDS, *map(str, range(side + 1))}


def parse_alphabet(written: str) -> str:
    """The symbols in order, from a list of them or a range such as `0-F`, `1-G` or `A-P`."""
    alphabet, order = written, "0" + SYMBOLS
    if len(written) == 3 and written[1] == "-" and set(written[::2].upper()) <= set(order):
        alphabet = order[order.index(written[0].upper()) : order.index(written[2].upper()) + 1]
    fine = len(set(alphabet)) == len(alphabet) >= 4 and alphabet.isascii() and alphabet.isalnum()
    require(fine, f"an alphabet is 4 or more distinct letters and digits, or a range such as 0-F, not {written!r}")
    return alphabet


def guess_alphabet(cells: str, side: int, earlier: str | None) -> str:
    """`earlier` is the alphabet of the file's last puzzle of this size, which settles a doubt."""
    standard, from_zero, letters = SYMBOLS[:side], ("0" + SYMBOLS)[:side], ascii_uppercase[:side]
    if side <= 9:
        _require_zero_is_blank(cells, side)
        return standard
    used = set(cells.upper()) - (set(BLANKS.upper()) - set(letters + standard))
    rows = (cells[at : at + side] for at in range(0, len(cells), side))
    if "0" in used:
        has_other_blank = len(used) < len(set(cells.upper()))
        must_be_blank = standard[-1] in used or any(row.count("0") > 1 for row in rows)
        if has_other_blank or not must_be_blank:
            return from_zero
    values = used - {"0"}
    if values and not any(map(str.isdigit, values)) and side <= len(ascii_uppercase):
        if not values <= set(standard):
            return letters
        require(earlier, f"the alphabet is ambiguous: 1-{standard[-1]} or A-{letters[-1]}; use --alphabet")
    elif side == 16 and used and used.isdisjoint("0G"):
        require(earlier, "the alphabet is ambiguous: 0-F or 1-G (neither 0 nor G appears); use --alphabet")
    else:
        return standard
    return earlier or standard


def as_text(cells: Cells) -> str | None:
    """A character for each cell, unless some are longer words."""
    if isinstance(cells, str):
        return cells
    text = "".join("." if word in ("", "-1") else word for word in cells)
    return text if len(text) == len(cells) else None


def _require_zero_is_blank(cells: str, side: int) -> None:
    """Some programs count from 0. They write another blank, never the highest digit, and no 0 twice in a line."""
    if "0" not in cells or str(side) in cells or set(cells).isdisjoint(BLANKS):
        return
    zeros = [divmod(cell, side) for cell, symbol in enumerate(cells) if symbol == "0"]
    if all(len(set(lines)) == len(zeros) for lines in zip(*zeros)):
        raise InputError(
            f"0 may be a value, since another blank appears and {side} does not; "
            f"use --alphabet 0-{side - 1} or --alphabet 1-{side}"
        )


def values_of(cells: str, alphabet: str) -> bytes:
    """A value for each character: 0 for a blank, and `UNKNOWN` for any other."""
    return cells.replace("·", ".").replace("?", ".").encode("ascii", "replace").translate(_table(alphabet))


def numbers_of(words: Sequence[str], side: int) -> bytes:
    """The same for numbers. They count from 0 if it appears beside another blank and the highest does not."""
    numbers = [int(word) if word.isdecimal() and len(word) <= 2 else None for word in words]
    blank = [word in BLANK_WORDS for word in words]
    shift = side > 9 and 0 in numbers and any(blank) and side not in numbers
    return bytes(
        0 if is_blank else UNKNOWN if number is None or number > side else number + shift
        for number, is_blank in zip(numbers, blank)
    )


def spell_lines(grids: Grids, side: int, alphabet: str | None = None) -> str:
    """`spell` for each row of an array, a line each."""
    if not alphabet and side > len(SYMBOLS):
        return "\n".join(spell(grid.tobytes(), side) for grid in grids)
    symbols = f".{alphabet or SYMBOLS}".ljust(_LINE_END) + "\n"
    lines = np.column_stack([grids, np.full(len(grids), _LINE_END, np.uint8)])
    return lines.tobytes()[:-1].translate(symbols.encode()).decode()


def why_unknown(cells: Cells, cell: int, alphabet: str | None) -> str:
    """What is wrong with a cell that has no value."""
    word, side = cells[cell], isqrt(len(cells))
    place = cell_name(*divmod(cell, side))
    if word == BELOW_OFFSET:
        return f"the value at {place} is less than --offset, which blanks have too"
    if SHEET_ERROR.fullmatch(word):
        return f"{word} at {place} is a spreadsheet's error; mend that cell, or empty it"
    if word.lstrip("-").isdecimal() and alphabet in (None, SYMBOLS[:side]):
        may_be_offset = word == str(side + 1) and all(each.isdecimal() and each != "0" for each in cells)
        return f"value {word[:20]} at {place} is outside 1 to {side}" + (f"; {OFFSET_ADVICE}" if may_be_offset else "")
    values = f"{alphabet[0]} to {alphabet[-1]}" if alphabet else f"1 to {side}"
    return f"symbol {word[:20]!r} at {place} is neither {values} nor a blank"


@cache
def _table(alphabet: str) -> bytes:
    require(alphabet.isascii(), f"an alphabet is letters and digits, not {alphabet!r}")
    meaning = dict.fromkeys(BLANKS.replace("?", "") + "0", 0)
    for spelling in (alphabet.swapcase(), alphabet):
        meaning |= {symbol: value for value, symbol in enumerate(spelling, 1)}
    return bytes(meaning.get(chr(code), UNKNOWN) for code in range(256))
