"""A given or a cell's pencil marks, as `explain` and `spare` report them."""

from collections.abc import Iterator
from typing import NamedTuple

from gridproof.certificates.check.clues import without_each_clue
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.layout import Cell
from gridproof.puzzles.variants.rule import Rule


class Clue(NamedTuple):
    """Rows and columns count from 1. A value of 0 stands for the cell's pencil marks."""

    row: int
    column: int
    value: int

    def __str__(self) -> str:
        return f"{f'given {self.value}' if self.value else 'pencil marks'} at r{self.row}c{self.column}"


class ShapedClue(NamedTuple):
    """On a grid with a shape 0 may be a digit, so pencil marks have the value None. The grid's own `board` is empty."""

    row: int
    column: int
    value: int | None
    board: str

    def __str__(self) -> str:
        what = "pencil marks" if self.value is None else f"given {self.value}"
        return f"{what} at {Cell(self.row, self.column).on(self.board)}"


CellClue = Clue | ShapedClue


def clue_at(puzzle: Sudoku, cell: int, value: int) -> CellClue:
    """From a cell's index and a value as the puzzle holds it, or 0 for its marks."""
    at = puzzle.layout.shape.cells[cell]
    if not puzzle.shape:
        return Clue(at.row, at.column, value)
    return ShapedClue(at.row, at.column, puzzle.digit(value) if value else None, at.board)


def cell_and_value(puzzle: Sudoku, clue: CellClue) -> tuple[int, int]:
    """The inverse of `clue_at`."""
    at = Cell(clue.row, clue.column)
    if isinstance(clue, Clue):
        return puzzle.layout.index(at), clue.value
    return puzzle.layout.index(at.on(clue.board)), 0 if clue.value is None else value_of(puzzle, clue.value)


def value_of(puzzle: Sudoku, digit: int) -> int:
    return puzzle.layout.digits.index(digit) + 1


def without_each(puzzle: Sudoku) -> Iterator[tuple[CellClue | Rule, Sudoku]]:
    """Each given, each cell's pencil marks and each rule, with the puzzle that is left without it."""
    for clue, rest in without_each_clue(puzzle):
        yield clue if isinstance(clue, Rule) else clue_at(puzzle, *clue), rest
