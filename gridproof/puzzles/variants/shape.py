"""The size of a grid, its digits, and any boards of extra cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import isqrt
from typing import Any, NamedTuple, Self

from gridproof.errors import InputError, require
from gridproof.puzzles.variants.cells import Cell, Cells, is_whole

Regions = tuple[tuple[int, ...], ...]

VARIANT_SIDES = range(3, 17)
MAX_CELLS = 1000
#: The extra board on which a chaos construction numbers each cell's region.
REGION_BOARD = "region"


class Board(NamedTuple):
    """So many cells, in rows of this width. The last row may be short."""

    size: int
    columns: int


@dataclass(frozen=True, init=False)
class Shape:
    """Rows and columns, each up to 16, and a `range` of up to 16 digits from 0 or 1: by default 1 to the longer side.

    Rows and columns repeat no digit, unless the grid is `raw`. `extras` adds boards of cells that have the same
    digits and no rule: for each name, a number of cells or (rows, columns).
    """

    rows: int
    columns: int
    digits: range
    raw: bool
    extras: tuple[tuple[str, Board], ...]

    def __init__(
        self,
        rows: int,
        columns: int,
        digits: range | None = None,
        raw: bool = False,
        extras: Mapping[str, int | Sequence[int]] | Sequence[tuple[str, Board]] = (),
    ) -> None:
        is_sized = all(is_whole(side) and 1 <= side <= 16 for side in (rows, columns))
        require(is_sized, f"a shape has from 1 to 16 rows and columns, not {rows}x{columns}")
        longer = max(rows, columns)
        digits = range(1, longer + 1) if digits is None else digits
        is_range = (
            isinstance(digits, range) and digits.start in (0, 1) and digits.step == 1 and 0 < len(digits[:17]) < 17
        )
        require(is_range, f"the digits are a range of up to 16 from 0 or 1, not {repr(digits)[:40]}")
        require(raw or len(digits) >= longer, f"{len(digits)} digits cannot fill a line of {longer} with no repeat")
        boards = tuple((name, _board(name, size, columns)) for name, size in dict(extras).items())
        size = rows * columns + sum(board.size for _, board in boards)
        require(size <= MAX_CELLS, f"a puzzle is limited to {MAX_CELLS:,} cells, extra ones included")
        vars(self).update(rows=int(rows), columns=int(columns), digits=digits, raw=bool(raw), extras=boards)

    @staticmethod
    @cache
    def square(side: int) -> "Shape":
        """A classic grid's, which may be larger than any other."""
        shape = object.__new__(Shape)
        vars(shape).update(rows=side, columns=side, digits=range(1, side + 1), raw=False, extras=())
        return shape

    @cached_property
    def boards(self) -> dict[str, Cells]:
        """The cells of the grid, whose name is empty, and then those of each extra board."""
        boards = (("", Board(self.rows * self.columns, self.columns)), *self.extras)
        return {
            name: tuple(Cell(place // width + 1, place % width + 1).on(name) for place in range(size))
            for name, (size, width) in boards
        }

    @cached_property
    def cells(self) -> Cells:
        return tuple(cell for board in self.boards.values() for cell in board)

    @cached_property
    def index_of(self) -> dict[Cell, int]:
        return {cell: index for index, cell in enumerate(self.cells)}

    @property
    def oddities(self) -> frozenset[str]:
        """The names of the ways in which it differs from a classic grid. Whatever cannot follow refuses by these."""
        has = {
            f"{self.rows}x{self.columns}-grid": self.rows != self.columns or self.rows not in VARIANT_SIDES,
            f"digits-{self.digits[0]}-{self.digits[-1]}": self.digits != range(1, max(self.rows, self.columns) + 1),
            "raw": self.raw,
            "extra-cells": bool(self.extras),
        }
        return frozenset(name for name, is_so in has.items() if is_so)

    def tiles(self, height: int, width: int) -> Regions:
        """The grid cut into rectangles, as the indices of their cells. None at all, if they do not fit."""
        if self.rows % height or self.columns % width:
            return ()
        corners = (
            top * self.columns + left for top in range(0, self.rows, height) for left in range(0, self.columns, width)
        )
        steps = [down * self.columns + right for down in range(height) for right in range(width)]
        return tuple(tuple(corner + step for step in steps) for corner in corners)

    def boxes(self, size: int | None = None) -> Regions:
        """The squarest boxes that fit, wide ones first. By default they have as many cells as the longer side."""
        size = size or max(self.rows, self.columns)
        sides = [(short, size // short) for short in range(isqrt(size), 1, -1) if size % short == 0]
        tilings = (self.tiles(*box) for short, long in sides for box in ((short, long), (long, short)))
        return () if self.raw else next(filter(None, tilings), ())

    def to_stored(self) -> dict[str, Any]:
        digits, extras = [self.digits[0], self.digits[-1]], [[name, *board] for name, board in self.extras]
        return {"rows": self.rows, "columns": self.columns, "digits": digits, "raw": self.raw, "extras": extras}

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        (low, high), extras = fields["digits"], [(name, Board(*board)) for name, *board in fields["extras"]]
        return cls(fields["rows"], fields["columns"], range(low, high + 1), fields["raw"], extras)


def _board(name: str, size: Any, usual_width: int) -> Board:
    is_named = isinstance(name, str) and re.fullmatch("[A-Za-z]{1,16}", name)
    require(is_named, f"an extra board is named in up to 16 letters, not {repr(name)[:40]}")
    numbers = list(size) if isinstance(size, Sequence) else [1, size]
    if len(numbers) != 2 or not all(is_whole(number) and 0 < number <= MAX_CELLS for number in numbers):
        raise InputError(f"the board {name} has up to {MAX_CELLS:,} cells, or (rows, columns), not {repr(size)[:40]}")
    first, second = map(int, numbers)
    if isinstance(size, Board):
        return Board(first, second)
    return Board(first * second, second if isinstance(size, Sequence) else min(second, usual_width))
