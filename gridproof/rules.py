"""The rules of variant Sudoku, for `Sudoku(..., rules=[...])`, and what a rule of your own is made from."""

from gridproof.puzzles.variants import lowering, primitives
from gridproof.puzzles.variants.areas import (
    BoxIndexer,
    Cage,
    Clone,
    ColumnIndexer,
    EqualityCage,
    ExtraRegion,
    RellikCage,
    RowIndexer,
    windoku,
)
from gridproof.puzzles.variants.blocks import AllOf, AnyOf
from gridproof.puzzles.variants.connected import Chaos, ChaosArrow, ChaosCount, Connected
from gridproof.puzzles.variants.counting import CountDistinct, CountingCircles, Counts, SameDigits, ValueIndexer
from gridproof.puzzles.variants.custom import OneOf, Predicate
from gridproof.puzzles.variants.global_rules import (
    AntiKing,
    AntiKnight,
    AntiTaxicab,
    Diagonal,
    DisjointGroups,
    Doppelganger,
    DutchFlatmates,
    EverySquare,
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
from gridproof.puzzles.variants.marks import XV, Difference, Even, Greater, Maximum, Minimum, Odd, Quadruple, Ratio
from gridproof.puzzles.variants.outside import (
    DistinctReadings,
    FullRank,
    HiddenSkyscraper,
    LittleKiller,
    NumberedRoom,
    Sandwich,
    Skyscraper,
    XSum,
)
from gridproof.puzzles.variants.patterns import NFA, Pairs, Regex
from gridproof.puzzles.variants.rule import OnCells, Rule
from gridproof.puzzles.variants.shape import Shape
from gridproof.puzzles.variants.sums import Arrow, DoubleArrow, EqualSums, Lunchbox, RegionSum, Sum, SumLine, Zipper
from gridproof.puzzles.variants.variables import Variables

__all__ = [
    "NFA", "XV", "AllOf", "AntiKing", "AntiKnight", "AntiTaxicab", "AnyOf", "Arrow", "Between", "BoxIndexer", "Cage",
    "Cell", "Chaos", "ChaosArrow", "ChaosCount", "Clone", "ColumnIndexer", "Connected", "CountDistinct",
    "CountingCircles", "Counts", "Diagonal", "Difference", "DisjointGroups", "DistinctReadings", "Doppelganger",
    "DoubleArrow", "DutchFlatmates", "Entropic", "EqualSums", "EqualityCage", "Even", "EverySquare", "ExtraRegion",
    "FullRank", "Greater", "Grid", "HiddenSkyscraper", "Layout", "LittleKiller", "Lockout", "Lunchbox", "Maximum",
    "Minimum", "Modular", "Nabner", "NegativeRatio", "NegativeXV", "NonConsecutive", "NumberedRoom", "Odd", "OnCells",
    "OneOf", "Pairs", "Palindrome", "Predicate", "Quadruple", "Ratio", "Regex", "RegionSum", "RellikCage", "Renban",
    "RowIndexer", "Rule", "SameDigits", "Sandwich", "Shape", "Skyscraper", "SlowThermo", "Sum", "SumLine", "Thermo",
    "ValueIndexer", "Variables", "Whispers", "XSum", "Zipper", "lowering", "primitives", "windoku",
]  # fmt: skip
