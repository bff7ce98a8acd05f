"""The rules of variant Sudoku, for `Sudoku(..., rules=[...])`, and what a rule of your own is made from."""

from gridproof.puzzles.variants import lowering, primitives
from gridproof.puzzles.variants.areas import BoxIndexer, Cage, Clone, ColumnIndexer, ExtraRegion, RowIndexer, windoku
from gridproof.puzzles.variants.custom import OneOf, Predicate
from gridproof.puzzles.variants.global_rules import (
    AntiKing,
    AntiKnight,
    Diagonal,
    DisjointGroups,
    NegativeRatio,
    NegativeXV,
    NonConsecutive,
)
from gridproof.puzzles.variants.layout import Cell, Grid, Layout
from gridproof.puzzles.variants.lines import (
    Between,
    Entropic,
    Lockout,
    Modular,
    Nabner,
    Palindrome,
    Renban,
    SlowThermo,
    Thermo,
    Whispers,
)
from gridproof.puzzles.variants.marks import XV, Difference, Even, Maximum, Minimum, Odd, Quadruple, Ratio
from gridproof.puzzles.variants.outside import LittleKiller, Sandwich, Skyscraper, XSum
from gridproof.puzzles.variants.rule import OnCells, Rule
from gridproof.puzzles.variants.shape import Shape
from gridproof.puzzles.variants.sums import Arrow, DoubleArrow, Lunchbox, RegionSum, Zipper
from gridproof.puzzles.variants.variables import Variables

__all__ = [
    "XV", "AntiKing", "AntiKnight", "Arrow", "Between", "BoxIndexer", "Cage", "Cell", "Clone", "ColumnIndexer",
    "Diagonal", "Difference", "DisjointGroups", "DoubleArrow", "Entropic", "Even", "ExtraRegion", "Grid", "Layout",
    "LittleKiller", "Lockout", "Lunchbox", "Maximum", "Minimum", "Modular", "Nabner", "NegativeRatio", "NegativeXV",
    "NonConsecutive", "Odd", "OnCells", "OneOf", "Palindrome", "Predicate", "Quadruple", "Ratio", "RegionSum", "Renban",
    "RowIndexer", "Rule", "Sandwich", "Shape", "Skyscraper", "SlowThermo", "Thermo", "Variables",
    "Whispers", "XSum", "Zipper", "lowering",
    "primitives", "windoku",
]  # fmt: skip
