"""The geometry that the diagonals encoders share: which diagonals exist, and which meet at each point."""

from collections.abc import Iterator, Mapping
from itertools import product

from gridproof.contracts import Encoder
from gridproof.puzzles.diagonals import BACKSLASH, MAX_MODELLED_CELLS, SLASH, Diagonals, SymmetricLayouts

Diagonal = tuple[int, int]  # cell, value
Point = tuple[int, int]  # line, column


class DiagonalsEncoder(Encoder):
    kind = "diagonals"

    def honours(self, puzzle: Diagonals) -> frozenset[str]:
        return frozenset({SymmetricLayouts.RULE})

    def refusal(self, puzzle: Diagonals) -> str | None:
        too_large = puzzle.rows * puzzle.columns > MAX_MODELLED_CELLS
        return f"a model is limited to boards of {MAX_MODELLED_CELLS:,} cells" if too_large else None


def diagonals(puzzle: Diagonals) -> list[Diagonal]:
    return list(product(range(puzzle.rows * puzzle.columns), (BACKSLASH, SLASH)))


def decided(puzzle: Diagonals) -> Iterator[tuple[Diagonal, bool]]:
    """The diagonals that the board places, or bars from blocked cells."""
    yield from (((cell, value), True) for cell, value in enumerate(puzzle.givens) if value)
    yield from ((diagonal, False) for diagonal in product(puzzle.blocked, (BACKSLASH, SLASH)))


def images(puzzle: Diagonals) -> Iterator[tuple[Diagonal, Diagonal]]:
    """If the layout is to be symmetric: each diagonal that moves, and the one that must be drawn with it."""
    if isinstance(puzzle, SymmetricLayouts):
        for cell, value in diagonals(puzzle):
            row, column = puzzle.motion.of_position(*divmod(cell, puzzle.columns), puzzle.rows, puzzle.columns)
            image = row * puzzle.columns + column, BACKSLASH + SLASH - value if puzzle.motion.swaps_kinds else value
            if image != (cell, value):
                yield (cell, value), image


def crossings(puzzle: Diagonals, drawn: Mapping[Diagonal, int]) -> list[list[int]]:
    """For each cell, the variables of its two diagonals."""
    return [[drawn[cell, BACKSLASH], drawn[cell, SLASH]] for cell in range(puzzle.rows * puzzle.columns)]


def meetings(puzzle: Diagonals, drawn: Mapping[Diagonal, int]) -> dict[Point, list[int]]:
    """For each lattice point, the variables of the diagonals that end there."""
    ending: dict[Point, list[int]] = {
        (line, column): [] for line in range(puzzle.rows + 1) for column in range(puzzle.columns + 1)
    }
    for (cell, value), variable in drawn.items():
        row, column = divmod(cell, puzzle.columns)
        upper, lower = (column, column + 1) if value == BACKSLASH else (column + 1, column)
        ending[row, upper].append(variable)
        ending[row + 1, lower].append(variable)
    return ending
