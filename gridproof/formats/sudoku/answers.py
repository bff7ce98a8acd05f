"""The values of a stated solution or a prediction, however its cells are parted, and whatever is said around them."""

import re
from collections.abc import Iterator

from gridproof.formats.sudoku.entries import Entry
from gridproof.formats.sudoku.fields import fields_of, grids_among
from gridproof.formats.sudoku.symbols import UNKNOWN, Cells, as_text, numbers_of, values_of
from gridproof.puzzles.sudoku import SYMBOLS

#: In every cell of an answer: the entry has no place for one, or has left that place empty.
ABSENT, EMPTY = UNKNOWN - 2, UNKNOWN - 1
_TAGGED = r"(?i)<(?:final_?)?(?:answer|solution)>((?:[^<]|<(?!/?(?:final_?)?(?:answer|solution)>))*)</"
_BOXED = r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
_FRAME = r"(?m)^[-+=|:\s─-╿]*$"
_MARKUP = r"(?i:\brow ?\d+:|\br\d+:)|[`&$│\\]|\*\*"
_WORD = r"(?<![\w.])(?:[A-Za-z][a-z][A-Za-z_]*\b|[A-Z]{3,}:)"


def answer_values(written: Cells | None, side: int, alphabet: str | None, size: int | None = None) -> bytes:
    """A value for each cell, in the puzzle's alphabet. All are `UNKNOWN` if there are too few or too many."""
    size = size or side * side
    if not written:
        return bytes([ABSENT if written is None else EMPTY]) * size
    cells = _final_grid(written, size) if isinstance(written, str) and len(written) != size else written
    if len(cells) != size:
        return bytes([UNKNOWN]) * size
    text = as_text(cells)
    if text is None or (side > len(SYMBOLS) and not alphabet):
        return numbers_of(cells, side)
    return values_of(text, alphabet or SYMBOLS[:side])


def _final_grid(text: str, size: int) -> Cells:
    """The last tagged or boxed answer counts, or else the last grid: drafts, and the puzzle itself, come before it."""
    if tagged := list(re.finditer(f"{_TAGGED}|{_BOXED}", text)):
        text = tagged[-1][1] or tagged[-1][2] or ""
    text = re.sub(_MARKUP, " ", text.replace("\\n", "\n"))
    passages = re.split(rf"{_WORD}|(?<=[0-9.]{{{size}}})\s", text)  # a word ends one, and so does a grid in one field
    for passage in [*reversed(passages), text]:  # the whole may be a grid of small letters
        for cells in _grids_in(passage, size) if len(passage) >= size else ():
            if len(cells) == size and (isinstance(cells, str) or max(map(len, cells)) <= 2):
                return cells
    return ""


def _grids_in(passage: str, size: int) -> Iterator[Cells]:
    """The ways to read a passage, the likeliest first. Its ends may belong to their sentences."""
    lines = re.sub(_FRAME, "", passage).split("\n")
    for kept in (passage.split("\n"), lines, lines[1:], lines[:-1], lines[1:-1], [passage.rstrip().removesuffix(".")]):
        fields = [field for line in kept for field in fields_of(line)]
        yield from (fields, "".join(fields), *reversed(grids_among(fields)))

    from gridproof.formats.sudoku.grids import drawn_grids

    yield from reversed([found.cells for found in drawn_grids(passage) if isinstance(found, Entry)])
    yield from (cells for line in reversed(lines) for cells in grids_among(fields_of(line)))
