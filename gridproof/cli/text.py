"""Boards, grids and results as text."""

import shutil
from collections.abc import Iterator, Mapping
from typing import Any

from gridproof.cli.terminal import can_draw, printable, say, styled
from gridproof.engine.choosing import FAILED
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import Puzzle
from gridproof.puzzles.sudoku import Box, Sudoku
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.shape import REGION_BOARD
from gridproof.result import Result

_BOLD, _DIM, _BLUE, _YELLOW = "1", "2", "34", "33"
_FANCY = {"\\": ("╲", _BLUE), "/": ("╱", _YELLOW), ".": ("·", _DIM), "#": ("#", _DIM)}
#: Where walls meet, by the sum of 1 for up, 2 for down, 4 for left and 8 for right.
_STROKES, _PLAIN_STROKES = " ╵╷│╴┘┐┤╶└┌├─┴┬┼", " ++|++++++++-+++"


def solution_text(solved: Puzzle) -> str:
    """A board is drawn for a terminal, and otherwise has the form of a board file."""
    room = shutil.get_terminal_size().columns if can_draw() else 0
    if not isinstance(solved, Diagonals) or solved.columns > room:
        return str(solved)
    symbol, gap = {key: styled(*look) for key, look in _FANCY.items()}, " " if 2 * solved.columns <= room else ""
    return "\n".join(gap.join(map(symbol.__getitem__, row)) for row in solved.board)


def grid_text(puzzle: Sudoku, values: bytes, alphabet: str | None) -> str:
    """A variant's rules are listed under it."""
    layout, symbols = puzzle.layout, puzzle.symbols(alphabet)
    size = len(symbols[-1])
    cells = [
        styled(symbols[value].rjust(size), _BOLD if given else _BLUE) for given, value in zip(puzzle.cells, values)
    ]
    rows = [[cells[index] for index in layout.indices(row)] for row in layout.rows]
    walls: Mapping[Cell, object] = layout.region_of
    if REGION_BOARD in layout.shape.boards and all(values):
        walls = {cell.on(""): values[layout.index(cell)] for cell in layout.shape.boards[REGION_BOARD]}
    drawn = _in_boxes(rows, puzzle.box, size) if puzzle.regions is None else _in_regions(rows, layout, walls, size)
    extras = puzzle.spelt(values, alphabet).split()[1:] if puzzle.shape else []
    return "\n".join([*drawn, *extras, *(printable(str(rule)) for rule in puzzle.rules)])


def _in_boxes(rows: list[list[str]], box: Box, size: int) -> Iterator[str]:
    bar, dash, *corners = list("│─┌┬┐├┼┤└┴┘" if can_draw() else "|-+++++++++")

    def rule(left: str, middle: str, right: str) -> str:
        return left + middle.join([dash * (box.columns * (size + 1) + 1)] * box.rows) + right

    for number, row in enumerate(rows):
        if number % box.rows == 0:
            yield rule(*corners[3:6] if number else corners[:3])
        groups = (" ".join(row[at : at + box.columns]) for at in range(0, box.side, box.columns))
        yield f"{bar} {f' {bar} '.join(groups)} {bar}"
    yield rule(*corners[6:])


def _in_regions(rows: list[list[str]], layout: Layout, region_of: Mapping[Cell, object], size: int) -> Iterator[str]:
    """A wall may run anywhere, so every cell has room for one on each side."""
    strokes = _STROKES if can_draw() else _PLAIN_STROKES

    def wall(one: Cell, other: Cell) -> bool:
        return (one in layout) != (other in layout) or region_of.get(one) != region_of.get(other)

    for row in range(1, layout.shape.rows + 2):
        above, beside = "", ""
        for cell in (Cell(row, column) for column in range(1, layout.shape.columns + 2)):
            north, west, corner = cell.moved(-1, 0), cell.moved(0, -1), cell.moved(-1, -1)
            up, down, left, right = wall(corner, north), wall(west, cell), wall(corner, west), wall(north, cell)
            above += strokes[up + 2 * down + 4 * left + 8 * right] + strokes[12 * right] * (size + 2)
            beside += strokes[3 * down] + (f" {rows[row - 1][cell.column - 1]} " if cell in layout else "")
        yield from filter(None, (above.rstrip(), beside.rstrip()))


def say_credit(result: Result[Any]) -> None:
    """Who found the answer, how long that took, and any notes."""
    encoding = f" with the encoding {result.encoding}" if result.encoding else ""
    certified = "; certified" if result.evidence == "certified" else ""
    for note in result.notes:
        if note not in FAILED.values():  # that one was said when it happened
            say(note)
    say(f"by {result.backend}{encoding} in {result.seconds:.2f} s{certified}")
