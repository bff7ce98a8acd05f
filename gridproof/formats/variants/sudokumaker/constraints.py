"""SudokuMaker's constraints as rules. Each means what it does to the editor's own solver.

A rule with a usual drawing is taken wherever it says the same, and a general one otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, pairwise, product
from typing import Any

from gridproof import rules
from gridproof.errors import InputError, require
from gridproof.formats.variants.sudokumaker.fields import Fields, listed, whole
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.outside import DIRECTIONS
from gridproof.rules import Cell, Layout, Rule

TYPES = {
    0: "Givens", 1: "Regions", 10: "DiagonalMinus", 11: "DiagonalPlus", 12: "Antiking", 13: "Antiknight",
    14: "DisjointGroups", 15: "Nonconsecutive", 16: "GlobalEntropy", 100: "Even", 101: "Odd", 102: "Maximum",
    103: "Minimum", 200: "Difference", 201: "Ratio", 202: "XV", 300: "Thermometer", 301: "KillerCages", 302: "Clone",
    303: "Quadruple", 304: "LookAndSayCages", 305: "DifferentValues", 306: "CountingCircles", 400: "Renban",
    401: "Whisper", 402: "Palindrome", 403: "BetweenLines", 404: "RegionSumLine", 405: "Sequence", 406: "EntropyLines",
    407: "LockoutLines", 408: "Arrow", 409: "DoubleArrow", 500: "LittleKillers", 501: "SandwichSums", 502: "XSums",
    503: "Skyscrapers", 504: "NumberedRooms", 600: "RowIndexer", 601: "ColumnIndexer", 1000: "Custom",
    2000: "CosmeticLine", 2001: "CosmeticCage", 2002: "CosmeticSymbol", 2003: "SudokuRules", 4000: "FogLights",
    4001: "FogTriggers",
}  # fmt: skip
DRAWINGS, FOG = ("CosmeticLine", "CosmeticCage", "CosmeticSymbol"), ("FogLights", "FogTriggers")

_FLAGS: dict[str, Rule] = {
    "DiagonalMinus": rules.Diagonal("falling"),
    "DiagonalPlus": rules.Diagonal("rising"),
    "Antiking": rules.AntiKing(),
    "Antiknight": rules.AntiKnight(),
    "DisjointGroups": rules.DisjointGroups(),
}
_IN_EACH_CELL = {"Even": rules.Even, "Odd": rules.Odd}
_EXTREMES = {"Maximum": rules.Maximum, "Minimum": rules.Minimum}
_ON_ALL_CELLS = {
    "DifferentValues": rules.ExtraRegion,
    "CountingCircles": rules.CountingCircles,
    "RowIndexer": rules.RowIndexer,
    "ColumnIndexer": rules.ColumnIndexer,
}
#: With the fewest cells on which each says anything.
_LINES = {
    "Palindrome": (rules.Palindrome, 2),
    "BetweenLines": (rules.Between, 3),
    "LockoutLines": (rules.Lockout, 2),
    "DoubleArrow": (rules.DoubleArrow, 3),
}
_BESIDE_A_LINE: dict[str, Callable[[Cell, int], Rule]] = {
    "SandwichSums": rules.Sandwich,
    "XSums": rules.XSum,
    "Skyscrapers": rules.Skyscraper,
    "NumberedRooms": rules.NumberedRoom,
}
Edge = tuple[Cell, Cell]
Rules = Iterable[Rule]


class Constraints:
    """`regions` are the link's, which the layout lacks if their sizes differ."""

    def __init__(self, layout: Layout, regions: Sequence[Cells]) -> None:
        self._layout, self._digits, self._width = layout, layout.digits, layout.shape.columns
        self._region_of = {cell: number for number, region in enumerate(regions) for cell in region}
        self._extremes = defaultdict[str, set[Cell]](set)
        self._values_at = {name: defaultdict[Edge, set[int]](set) for name in ("Difference", "Ratio", "XV")}
        #: The type, the values that it bars, and the edges of its own clues.
        self._negatives: list[tuple[str, frozenset[int], Collection[Edge]]] = []
        self._differences_let = defaultdict[Edge, set[int]](set)
        self._ratios_let: set[Edge] = set()

    def read(self, name: str, fields: Fields) -> Rules:
        match name:
            case "Givens" | "Regions" | "SudokuRules":
                return []  # they make the grid itself
            case _ if name in _FLAGS:
                return [_FLAGS[name]]
            case _ if name in _IN_EACH_CELL:
                return (_IN_EACH_CELL[name]([cell]) for cell in self._set(fields))
            case _ if name in _ON_ALL_CELLS:
                return map(_ON_ALL_CELLS[name], filter(None, [self._set(fields)]))
            case _ if name in _EXTREMES:
                return self._extreme_cells(name, self._set(fields))
            case _ if name in _LINES:
                return map(_LINES[name][0], self._lines(fields, fewest=_LINES[name][1]))
            case "Nonconsecutive":
                self._negatives.append(("Difference", frozenset([1]), ()))
                return []
            case "Difference" | "Ratio" | "XV":
                return self._on_edges(name, fields)
            case "GlobalEntropy":
                groups = self._groups(fields)
                require(len(groups) <= 4, "a 2x2 square cannot have a digit from more than four groups")
                return [rules.EverySquare(groups)] if groups else []
            case "Thermometer":
                kind = rules.SlowThermo if fields.flag("slow") else rules.Thermo
                return map(kind, self._lines(fields, "thermometers"))
            case "Whisper":
                gap = fields.number("minDifference")
                return (rules.Whispers(line, gap) for line in self._lines(fields))
            case "Renban":
                return (rules.Renban(dict.fromkeys(chain(*lines))) for lines in _joined(self._lines(fields)))
            case "Sequence":
                threes = (three for line in self._lines(fields) for three in zip(line, line[1:], line[2:]))
                return (rules.Sum(three, 0, (1, -2, 1)) for three in threes)
            case "RegionSumLine":
                return self._region_sums(fields)
            case "EntropyLines":
                groups, lines = self._groups(fields), self._lines(fields)
                return (rule for line in lines if groups for rule in self._cycling(line, groups))
            case "Clone":
                return (rules.SameDigits([cell] for cell in group) for group in self._lines(fields, "groups"))
            case "KillerCages":
                cages = ((self._set(cage), cage.number("value", 0)) for cage in fields.each("cages"))
                return (rules.Cage(cells, total or None) for cells, total in cages if cells)
            case "LookAndSayCages":
                cages_said = ((self._set(cage), cage.text("value")) for cage in fields.each("cages"))
                return (rules.Counts(cells, _looked_at(said)) for cells, said in cages_said if cells and said)
            case "Quadruple":
                corners = ((clue.number("corner"), clue.numbers("digits")) for clue in fields.each("clues"))
                return (rules.Quadruple(self._around(corner), digits) for corner, digits in corners if digits)
            case "Arrow":
                return chain.from_iterable(map(self._arrows, fields.each("bulbsWithArrows")))
            case _ if name in (*_BESIDE_A_LINE, "LittleKillers"):
                return (rule for clue in fields.each("clues") for rule in self._outside(name, clue))
        raise InputError("it has no reader")

    # Places

    def _cell(self, written: Any) -> Cell:
        number = whole(written, "a cell")
        require(0 <= number < len(self._layout.cells), f"the grid has no cell {number}")
        return self._layout.cells[number]

    def _set(self, fields: Fields, key: str = "cells") -> Cells:
        return tuple(dict.fromkeys(map(self._cell, fields.items(key))))

    def _lines(self, fields: Fields, key: str = "lines", fewest: int = 2) -> list[Cells]:
        lines = (tuple(map(self._cell, listed(line, f"each of {key}"))) for line in fields.items(key))
        return [line for line in lines if len(line) >= fewest]

    def _edge(self, number: int) -> Edge:
        """Each row of cells has two rows of numbers: those of its left edges, and those of its lower edges."""
        half_rows, column = divmod(number, self._width)
        cell = Cell(half_rows // 2 + 1, column + 1)
        edge = (cell, cell.moved(1, 0)) if half_rows % 2 else (cell.moved(0, -1), cell)
        require(edge[0] in self._layout and edge[1] in self._layout, f"the edge {number} is not between two cells")
        return edge

    def _around(self, corner: int) -> list[Cell]:
        above_left = Cell(*divmod(corner, self._width + 1))
        return [cell for step in product((0, 1), repeat=2) if (cell := above_left.moved(*step)) in self._layout]

    # Cells and edges

    def _extreme_cells(self, name: str, cells: Cells) -> Iterator[Rule]:
        """Only a neighbour in the same list is exempt, though the rule itself exempts one in any."""
        earlier = self._extremes[name]
        beside = {other for cell in cells for other in self._layout.neighbours(cell)}
        require(earlier.isdisjoint(beside.union(cells)), "it touches the cells of an earlier one; join the two")
        earlier.update(cells)
        return (_EXTREMES[name]([cell]) for cell in cells)

    def _on_edges(self, name: str, fields: Fields) -> Iterator[Rule]:
        kind, usual, override = {
            "Difference": (rules.Difference, 1, "overrideNegativeRatios"),
            "Ratio": (rules.Ratio, 2, "overrideNegativeDifferences"),
            "XV": (rules.XV, None, None),
        }[name]
        overrides, edges = override and fields.flag(override), set()
        for clue in fields.each("clues"):
            edge, value = self._edge(clue.number("edge")), clue.number("value", usual)
            yield kind(edge, value)
            edges.add(edge)
            self._values_at[name][edge].add(value)
            if name == "Difference" and value == 1:
                self._differences_let[edge].add(1)
            if name == "Difference" and overrides:
                self._ratios_let.add(edge)
            if name == "Ratio" and overrides:
                self._differences_let[edge].update(low * (value - 1) for low in range(1, self._digits[-1] // value + 1))
        if barred := frozenset(fields.numbers("negative")):
            self._negatives.append((name, barred, edges))

    def negatives(self) -> Iterator[Rule]:
        """What neighbours with no clue between them may not be. It depends on all the clues, so it is read last."""
        every_edge = set(self._layout.pairs((0, 1), (1, 0)))
        differences, ratios, sums = self._values_at.values()
        undotted = every_edge.difference(differences, ratios)
        usual: list[tuple[Rule, str, set[int], set[Edge]]] = [
            (rules.NonConsecutive(), "Difference", {1}, undotted),
            (rules.NonConsecutive(despite_dots=True), "Difference", {1}, every_edge),
            (rules.NegativeRatio(), "Ratio", {2}.union(*ratios.values()), undotted),
            (rules.NegativeXV(), "XV", {5, 10}, every_edge.difference(sums)),
        ]
        for name, barred, own in self._negatives:
            edges = every_edge.difference(own, self._ratios_let if name == "Ratio" else ())
            if name == "Difference":
                edges = {edge for edge in edges if barred.isdisjoint(self._differences_let[edge])}
            if same := [rule for rule, *meaning in usual if meaning == [name, barred, edges]]:
                yield same[0]
                continue
            allowed = [pair for pair in product(self._digits, repeat=2) if _avoids(name, barred, *sorted(pair))]
            label = f"no {'sum' if name == 'XV' else name.lower()} {' or '.join(map(str, sorted(barred)[:16]))}"
            yield from (rules.Pairs(edge, allowed, label=label) for edge in sorted(edges))

    # Lines

    def _groups(self, fields: Fields) -> list[tuple[int, ...]]:
        groups = [tuple(digit for digit in self._digits if mask >> digit & 1) for mask in fields.numbers("groups")]
        require(all(groups), "a group has none of the grid's digits")
        require(len(set(chain(*groups))) == sum(map(len, groups)), "a digit is in two groups")
        return sorted(groups)

    def _cycling(self, line: Cells, groups: list[tuple[int, ...]]) -> Rules:
        """Each run of as many cells as there are groups has a digit from each. A shorter line repeats no group."""
        digits, count = tuple(self._digits), len(groups)
        runs = [line[start : start + count] for start in range(max(1, len(line) - count + 1))]
        band = (len(digits) + 1) // 3
        if all(len(set(run)) == len(run) for run in runs):
            if groups == [digits[:band], digits[band:-band], digits[-band:]]:
                return [rules.Entropic(line)]
            if groups == [digits[start::count] for start in range(count)]:
                return [rules.Modular(line, count)]
        require(count > 1, "it needs two groups or more")
        require(
            len(line) >= count or sum(map(len, groups)) == len(digits), "on so short a line every digit needs a group"
        )
        allowed = [pair for one, other in product(groups, repeat=2) if one != other for pair in product(one, other)]
        label = "groups " + "/".join(" ".join(map(str, group)) for group in groups)
        if count == 2:
            return [rules.Pairs(line, allowed, label=label)]
        return (rules.Pairs(run, allowed, all_pairs=True, label=label) for run in runs)

    def _region_sums(self, fields: Fields) -> Iterator[Rule]:
        """Lines that meet are one line. With single totals, all its cells in a region are one part, joined or not."""
        require(self._region_of, "the grid has no regions")
        is_pooled, region = fields.flag("singleRegionTotals"), self._region_of.get
        for lines in _joined(self._lines(fields)):
            cells = list(dict.fromkeys(chain(*lines)))
            steps = {step for line in lines for step in pairwise(line) if region(step[0]) == region(step[1])}
            runs = ([*dict.fromkeys(chain(*joined))] for joined in _joined([*zip(cells), *sorted(steps)]))
            parts = _grouped(cells, region) if is_pooled else list(runs)
            usual = rules.RegionSum(lines[0])
            if sorted(map(sorted, usual.runs(self._layout))) == sorted(map(sorted, parts)):
                yield usual
            elif len(parts) > 1:
                yield rules.EqualSums(parts)

    def _arrows(self, fields: Fields) -> Iterator[Rule]:
        """The number in a bulb is read in reading order, however its cells are listed."""
        bulb = sorted(self._set(fields, "bulbCells"))
        for start, *shaft in self._lines(fields, "arrows"):
            require(start in bulb, f"an arrow starts at {start}, not in its bulb")
            yield rules.Arrow(bulb, shaft)

    # Clues outside

    def _outside(self, name: str, clue: Fields) -> Rules:
        at = Cell(*divmod(clue.number("outerCell"), self._width + 2))
        slope = clue.number("diagonal", 0) if name in ("LittleKillers", "XSums") else 0
        if "value" not in clue:
            return []
        value = clue.number("value")
        match name:
            case "LittleKillers":
                direction, cells = self._diagonal(at, slope)
                return [rules.LittleKiller(at, direction, value) if value else rules.Sum(cells, 0)]
            case "XSums" if slope or not value or self._layout.shape.raw:
                cells = self._diagonal(at, slope)[1] if slope else self._line_from(at)
                lengths = range(1, min(len(cells), value) + 1)
                ways = (rules.AllOf([rules.Sum(cells[:1], x), rules.Sum(cells[:x], value)]) for x in lengths)
                return [rules.AnyOf(ways) if value else rules.Sum(cells[:1], 0)]
            case "SandwichSums" if len(cells := self._line_from(at)) < len(self._digits):
                crusts = dict.fromkeys((self._digits[0], self._digits[-1]), 1)
                return [rules.Sandwich(at, value), rules.Counts(cells, crusts)]
        return [_BESIDE_A_LINE[name](at, value)]

    def _line_from(self, at: Cell) -> Cells:
        beside = [cell for cell in self._layout.neighbours(at) if at not in self._layout]
        require(beside, f"{at} is not just outside a row or column")
        return self._ray(at, beside[0].row - at.row, beside[0].column - at.column)

    def _diagonal(self, at: Cell, slope: int) -> tuple[str, Cells]:
        """A slope of 1 rises, and one of -1 falls."""
        for direction, (down, right) in DIRECTIONS.items():
            if down * right == -slope and at not in self._layout and at.moved(down, right) in self._layout:
                return direction, self._ray(at, down, right)
        raise InputError(f"the clue at {at} points along no diagonal of the grid")

    def _ray(self, at: Cell, down: int, right: int) -> Cells:
        return tuple(cell for far in range(1, 17) if (cell := at.moved(far * down, far * right)) in self._layout)


def _avoids(name: str, barred: Collection[int], low: int, high: int) -> bool:
    if name == "Ratio":
        return all(low * factor != high for factor in barred)
    return (high - low if name == "Difference" else high + low) not in barred


def _looked_at(said: str) -> dict[int, int]:
    """1522 says one 5 and two 2s."""
    require(re.fullmatch("([0-9][0-9])+", said), f"a look-and-say clue is pairs of digits, not {said[:40]!r}")
    times = {int(digit): int(count) for count, digit in zip(said[::2], said[1::2])}
    require(2 * len(times) == len(said), f"the clue {said[:40]} counts a digit twice")
    return times


def _joined(lines: Sequence[Cells]) -> list[list[Cells]]:
    """The lines, in groups that hang together by the cells that they share."""
    area_of: dict[Cell, frozenset[Cell]] = {}
    for line in lines:
        area = frozenset(line).union(*{area_of[cell] for cell in line if cell in area_of})
        area_of |= dict.fromkeys(area, area)
    return _grouped(lines, lambda line: area_of[line[0]])


def _grouped(items: Iterable[Any], key: Callable[[Any], Hashable]) -> list[list[Any]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
