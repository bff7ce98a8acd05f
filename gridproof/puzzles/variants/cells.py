"""Cells as setters name them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from gridproof.errors import InputError

_NAME = re.compile(r"\s*(?:([A-Za-z]{1,16}):)?[rR](\d{1,4})[cC](\d{1,4})\s*")


class Cell(NamedTuple):
    """Counted from 1. Rows and columns 0 and n + 1 lie outside the grid."""

    row: int
    column: int

    @classmethod
    def of(cls, name: "CellLike") -> "Cell":
        """From `"r4c7"` or `(4, 7)`. A cell of the extra board L is `"L:r4c7"`."""
        if isinstance(name, ExtraCell):
            return name
        if isinstance(name, str) and (match := _NAME.fullmatch(name)):
            return cls(int(match[2]), int(match[3])).on(match[1] or "")
        if isinstance(name, tuple | list) and len(name) == 2 and all(map(is_whole, name)):
            return cls(*map(int, name))
        raise InputError(f"a cell is named like r4c7 or (4, 7), not {repr(name)[:40]}")

    @property
    def board(self) -> str:
        """The name of its extra board, which is empty for a cell of the grid."""
        return ""

    def on(self, board: str) -> "Cell":
        """The cell at the same place of another board."""
        return ExtraCell(self.row, self.column, board) if board else Cell(self.row, self.column)

    def moved(self, down: int, right: int) -> "Cell":
        return Cell(self.row + down, self.column + right)

    def __str__(self) -> str:
        return f"r{self.row}c{self.column}"


class ExtraCell(Cell):
    """Its board is a third item, so that it never equals a cell of the grid."""

    __slots__ = ()

    def __new__(cls, row: int, column: int, board: str) -> Self:
        return tuple.__new__(cls, (row, column, board))

    @property
    def board(self) -> str:
        return str(self[-1])

    def moved(self, down: int, right: int) -> Cell:
        return ExtraCell(self.row + down, self.column + right, self.board)

    def __str__(self) -> str:
        return f"{self.board}:r{self.row}c{self.column}"

    __repr__ = __str__


Cells = tuple[Cell, ...]
CellLike = str | Sequence[int]
CellsLike = str | Iterable[CellLike]


def cells_of(names: CellsLike) -> Cells:
    """From `"r1c1 r1c2"`, with spaces, commas or nothing between the names, or from a list of cells."""
    if isinstance(names, str):
        names = filter(None, re.split(r"[\s,]+|(?<=\d)(?=[rR])", names))
    if not isinstance(names, Iterable):
        raise InputError(f"cells are named like 'r1c1 r1c2', not {repr(names)[:40]}")
    return tuple(map(Cell.of, names))


def named(cells: Iterable[Cell]) -> str:
    return " ".join(map(str, cells))


def is_whole(number: object) -> bool:
    return hasattr(number, "__index__") and not isinstance(number, bool)
