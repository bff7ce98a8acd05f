"""Which of ISS's types states which rule. Reading and writing share these tables."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from gridproof import rules
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.shape import REGION_BOARD, Shape
from gridproof.rules import Cell, Rule

LINK = "https://sigh.github.io/Interactive-Sudoku-Solver/?q="
#: The comments that carry a puzzle's notes, by their keys in f-puzzles.
NOTES = {"title": "Title", "author": "Author", "ruleset": "Rules"}

#: A type on a list of cells: the rule, and its field that comes before the cells, if any.
ON_CELLS: dict[str, tuple[Any, str | None]] = {
    "Thermo": (rules.Thermo, None),
    "Whisper": (rules.Whispers, "gap"),
    "Renban": (rules.Renban, None),
    "Modular": (rules.Modular, "modulus"),
    "Entropic": (rules.Entropic, None),
    "Between": (rules.Between, None),
    "Lockout": (rules.Lockout, "gap"),
    "Palindrome": (rules.Palindrome, None),
    "Zipper": (rules.Zipper, None),
    "RegionSumLine": (rules.RegionSum, None),
    "SumLine": (rules.SumLine, "total"),
    "DoubleArrow": (rules.DoubleArrow, None),
    "Cage": (rules.Cage, "total"),
    "AllDifferent": (rules.ExtraRegion, None),
    "RellikCage": (rules.RellikCage, "total"),
    "EqualityCage": (rules.EqualityCage, None),
    "Lunchbox": (rules.Lunchbox, "total"),
    "CountingCircles": (rules.CountingCircles, None),
}
#: A type that holds between each two of its cells that share an edge.
ON_EDGES: dict[str, Callable[[Cells], Rule]] = {
    "WhiteDot": rules.Difference,
    "BlackDot": rules.Ratio,
    "X": partial(rules.XV, total=10),
    "V": partial(rules.XV, total=5),
    "GreaterThan": rules.Greater,
}
#: A type with a clue at either end of a row or a column: the rule, and its field for the clue.
AT_BOTH_ENDS: dict[str, tuple[Any, str]] = {
    "XSum": (rules.XSum, "total"),
    "Skyscraper": (rules.Skyscraper, "count"),
    "HiddenSkyscraper": (rules.HiddenSkyscraper, "digit"),
    "NumberedRoom": (rules.NumberedRoom, "digit"),
    "FullRank": (rules.FullRank, "rank"),
}
#: A whole item that holds over the whole grid.
FLAGS: dict[str, Rule] = {
    "Diagonal~1": rules.Diagonal("rising"),
    "Diagonal~-1": rules.Diagonal("falling"),
    "AntiKnight": rules.AntiKnight(),
    "AntiKing": rules.AntiKing(),
    "AntiConsecutive": rules.NonConsecutive(despite_dots=True),
    "StrictXV": rules.NegativeXV(),
    "AntiTaxicab": rules.AntiTaxicab(),
    "GlobalEntropy": rules.EverySquare([(1, 2, 3), (4, 5, 6), (7, 8, 9)]),
    "GlobalMod": rules.EverySquare([(1, 4, 7), (2, 5, 8), (3, 6, 9)]),
    "DutchFlatmates": rules.DutchFlatmates(),
    "Doppelganger": rules.Doppelganger(),
    "FullRankTies~none": rules.DistinctReadings(),
}
INDEXERS: dict[str, Any] = {"R": rules.RowIndexer, "C": rules.ColumnIndexer}
#: What a raw grid cannot have, beside outside clues.
NEED_LINES = frozenset({
    "NoBoxes", "Jigsaw", "RegionSize", "RegionSameValues", "Diagonal", "Windoku", "DisjointSets", "AntiKnight",
    "AntiKing", "Doppelganger", "ChaosConstruction", "FullRankTies", "Indexing",
})  # fmt: skip
NEED_1_TO_9 = frozenset({"Entropic", "GlobalEntropy", "DutchFlatmates"})

#: The boards that a type brings with it, and how their cells' names begin. DGC stands beside the rows, as a column.
PREFIXES = {REGION_BOARD: "CC", "row": "DGC", "column": "DGR", "box": "DGB"}

_BASE_17 = "0123456789abcdefg"


def cell_names(shape: Shape) -> dict[Cell, str]:
    names = {cell: f"R{_BASE_17[cell.row]}C{_BASE_17[cell.column]}" for cell in shape.boards[""]}
    for board, _ in shape.extras:
        cells, prefix = shape.boards[board], PREFIXES.get(board, f"V{board}")
        names |= {cell: f"{prefix}{number if len(cells) > 1 else ''}" for number, cell in enumerate(cells, 1)}
    return names


def diagonal_from(first: Cell, shape: Shape) -> str | None:
    """The direction of the little killer that begins in this cell."""
    if first.column == 1 or first.row == 1:
        return "DR" if first.column == 1 else "DL"
    return "UL" if first.column == shape.columns else "UR" if first.row == shape.rows else None


def is_pill(cells: Cells) -> bool:
    """Whether ISS would read the cells as a number in this order."""
    return all(other in (one.moved(0, 1), one.moved(1, 0), one.moved(1, 1)) for one, other in pairwise(cells))
