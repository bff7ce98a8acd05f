"""Diagonals boards, from a size or from a drawing."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from gridproof.errors import InputError, prefixing, require
from gridproof.puzzles.diagonals import MAX_SIDE, Diagonals
from gridproof.support.files import PathLike, is_file, read_text, source_name

_SIZE = re.compile(r"\s*(-?\d{1,9})(?:\s*[xX×]\s*(-?\d{1,9}))?\s*")
_SIDES = re.compile(r"\s*(\d{1,9})(?:\.\.(\d{1,9})(?:/(\d{1,9}))?)?\s*")
MAX_BOARDS = 100_000
#: As the terminal draws a board, and as it then gets pasted.
_PLAIN = str.maketrans("╲╱·", "\\/.")


def read_board(board: PathLike | int, *, target: int | None = None) -> Diagonals:
    """A board from `5`, `"7x9"`, or a file that draws it (`-` for standard input)."""
    if size := _SIZE.fullmatch(str(board)):
        return Diagonals.empty(int(size[1]), int(size[2] or size[1]), target=target)
    mistyped = re.fullmatch(r"[\dxX×*,.\s]*", str(board)) and not is_file(str(board))
    require(not mistyped, f"{str(board)[:40]!r} is no board; give a size such as 5 or 7x9, or a file")
    assert not isinstance(board, int)
    return drawn_board(read_text(board, 4 * MAX_SIDE**2), source_name(board)).with_target(target)


def is_range(board: object) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)(?=.*\.\.)[\d.xX×/\s-]*", str(board))) and not is_file(str(board))


def read_boards(boards: PathLike | int, *, target: int | None = None) -> Iterator[Diagonals]:
    """Each board of a range such as `"1..15"`, `"5..41/2"` or `"3..9x3..9"`; or the one that `read_board` gives."""
    if not is_range(boards):
        return iter([read_board(boards, target=target)])
    return (Diagonals.empty(rows, columns, target=target) for rows, columns in _sizes(str(boards)))


def _sizes(written: str) -> list[tuple[int, int]]:
    parts = [_SIDES.fullmatch(part) for part in re.split("[xX×]", written)]
    require(all(parts) and len(parts) <= 2, f"{written[:40]!r} is no range; write one as 1..15, 5..41/2 or 3..9x3..9")
    sides = [_range(part[1], part[2], part[3], written) for part in parts if part]
    in_limits = all(side.start >= 1 and side.stop - 1 <= MAX_SIDE for side in sides)
    require(in_limits, f"in the range {written}, a side is from 1 to {MAX_SIDE}")
    require(prod(map(len, sides)) <= MAX_BOARDS, f"the range {written} is past the limit of {MAX_BOARDS:,} boards")
    return [(size[0], size[-1]) for size in product(*sides)]


def read_targets(written: str) -> int | range:
    """One target, or a range such as `0..16` or `0..16/2`."""
    if re.fullmatch(r"\s*[-+]?\d{1,100}\s*", written):
        return int(written)
    if not (span := _SIDES.fullmatch(written)):
        raise InputError(f"--target is a number such as 16, or a range such as 0..16, not {written[:40]!r}")
    targets = _range(span[1], span[2], span[3], written)
    require(len(targets) <= MAX_BOARDS, f"the range {written} is past the limit of {MAX_BOARDS:,} targets")
    return targets


def _range(first: str, last: str | None, step: str | None, written: str) -> range:
    least, most = int(first), int(last or first)
    require(int(step or 1), f"the step in {written} must be 1 or more")
    require(least <= most, f"the range {written} is empty; the smaller size comes first")
    return range(least, most + 1, int(step or 1))


def drawn_board(text: str, source: str) -> Diagonals:
    """Spaces between cells and blank lines around the board do not count."""
    rows = ["".join(line.split()) for line in text.translate(_PLAIN).rstrip().split("\n")]
    start = next((number for number, row in enumerate(rows) if row), 0)
    require(rows[start], f"{source}: no board found")
    with prefixing(source):
        return Diagonals(rows[start:])


def looks_like_board(text: str) -> bool:
    """A line of 81 dots is an empty Sudoku; every other file of these symbols alone is a board."""
    rows = text.translate(_PLAIN).split()
    return bool(rows) and set("".join(rows)) <= set(".\\/#") and rows != ["." * 81]
