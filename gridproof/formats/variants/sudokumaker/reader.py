"""Reading a link: the board, the givens, the regions and the notes. constraints.py reads the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gridproof.errors import InputError, prefixing, require
from gridproof.formats.variants.fpuzzles import MAX_RULES
from gridproof.formats.variants.sudokumaker.constraints import DRAWINGS, FOG, TYPES, Constraints
from gridproof.formats.variants.sudokumaker.fields import WAY_ROUND, Fields, Ignoring
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.cells import Cells
from gridproof.puzzles.variants.origin import Origin
from gridproof.rules import Cell, ExtraRegion, Layout, Rule, Shape

MAX_CONSTRAINTS = 500
_NOTES = {"title": "name", "author": "author", "ruleset": "comment"}


class _Entry(NamedTuple):
    """One of the link's constraints. `place` names it in messages."""

    type: str
    place: str
    fields: Fields


def read_sudokumaker(document: Any, ignore: Collection[str] = ()) -> Sudoku:
    """`ignore` names keys, or types of constraint, to do without."""
    ignoring = Ignoring(ignore)
    outer = Fields(document, ignoring)
    version = outer.text("formatVersion")
    require(version.startswith("1."), f"only version 1 of SudokuMaker's format is read, not {version[:20]!r}")
    fields = outer.inner("puzzle")
    outer.finish()
    return _Reader(fields, ignoring).puzzle()


class _Reader:
    def __init__(self, fields: Fields, ignoring: Ignoring) -> None:
        self._fields, self._ignoring = fields, ignoring
        self._only_shown: list[str] = []
        self._entries = list(self._in_force())
        self._types = {entry.type for entry in self._entries}
        self._shape = self._read_shape()

    def puzzle(self) -> Sudoku:
        givens, entered = self._read_cells()
        regions = self._read_regions()
        sizes = {len(region) for region in regions}
        fitting = range(1, len(self._shape.digits) + 1) if self._shape.oddities else [len(self._shape.digits)]
        are_alike = len(sizes) == 1 and sizes <= set(fitting)
        layout = Layout(len(self._shape.digits), regions if are_alike else (), (), shape=self._shape)
        rules = [*map(ExtraRegion, () if are_alike else regions), *self._read_rules(layout, regions)]
        puzzle = Sudoku(givens, regions=layout.regions, rules=dict.fromkeys(rules), shape=self._shape)
        origin = self._read_origin(givens, entered)
        self._fields.skip("export")
        self._fields.finish()
        return replace(puzzle, origin=origin)

    def _in_force(self) -> Iterator[_Entry]:
        listed = self._fields.items("constraints")
        require(len(listed) <= MAX_CONSTRAINTS, f"past the limit of {MAX_CONSTRAINTS} constraints")
        for number, written in enumerate(listed, 1):
            with prefixing(f"constraint {number}"):
                fields = Fields(written, self._ignoring)
                code, title = fields.number("type"), fields.text("name")
                name = TYPES.get(code, str(code))
                if fields.flag("disabled") or self._ignoring.drops(name):
                    continue
                if fields.flag("solverIgnored"):
                    self._only_shown.append(name)
                    continue
                if name == "Custom":
                    title = title or fields.inner("definition").text("name")
                    raise InputError(f"{title[:60]!r} is custom JavaScript, which is never run; {WAY_ROUND} Custom")
                require(code in TYPES, f"the type {code} is unknown; {WAY_ROUND} {code}")
                fields.skip("style")
            yield _Entry(name, f"constraint {number} ({name})", fields)

    def _read_shape(self) -> Shape:
        """A custom board has the digits up to 9 whatever its size, and only the rules that it lists."""
        fields = self._fields
        kind = fields.text("type") or "sudoku"
        require(kind in ("sudoku", "custom"), f"the type of puzzle {kind[:40]!r} is unknown")
        require(kind == "sudoku" or "size" not in fields or "maxDigit" in fields, "a custom size needs a maxDigit")
        size = fields.number("size", 9)
        rows, columns = fields.number("height", size), fields.number("width", size)
        lowest, highest = fields.number("minDigit", 1), fields.number("maxDigit", 9 if kind == "custom" else columns)
        is_raw = kind == "custom" and "SudokuRules" not in self._types
        shape = Shape(rows, columns, range(lowest, highest + 1), raw=is_raw)
        is_full = rows == columns == len(shape.digits)
        require(kind == "custom" or is_full, f"a {rows}x{columns} Sudoku cannot have the digits {lowest} to {highest}")
        return shape

    def _read_cells(self) -> tuple[bytes, bytes]:
        """The values that are given, and all that are entered, which are usually the solution."""
        digits, givens, entered = self._shape.digits, bytearray(), bytearray()
        with prefixing("cells"):
            for fields in self._fields.each("cells"):
                fields.skip("candidates", "cornerPencilMarks", "colors")
                digit = fields.number("value") if "value" in fields else None
                is_given = fields.flag("given") and digit is not None
                require(digit in digits or not is_given, f"the given {digit} is outside {digits[0]} to {digits[-1]}")
                entered.append(digit - digits[0] + 1 if digit is not None and digit in digits else 0)
                givens.append(entered[-1] if is_given else 0)
            require(len(givens) == len(self._shape.cells), f"there are {len(givens)}, not {len(self._shape.cells)}")
        if "Givens" in self._ignoring.met:
            return bytes(len(givens)), bytes(entered)
        require("Givens" in self._types or not any(givens), "cells are marked as given, but Givens is switched off")
        return bytes(givens), bytes(entered)

    def _read_regions(self) -> tuple[Cells, ...]:
        members = defaultdict[int, list[Cell]](list)
        for number, entry in enumerate(entry for entry in self._entries if entry.type == "Regions"):
            with prefixing(entry.place):
                require(number == 0, "the regions were stated already")
                labels, cells = entry.fields.numbers("regions"), self._shape.cells
                require(len(labels) == len(cells), f"it numbers {len(labels)} cells, not {len(cells)}")
                for cell, label in zip(cells, labels):
                    members[label].append(cell)
        return tuple(tuple(region) for label, region in members.items() if label != -1)

    def _read_rules(self, layout: Layout, regions: tuple[Cells, ...]) -> list[Rule]:
        constraints, rules = Constraints(layout, regions), list[Rule]()

        def add(rule: Rule) -> None:
            rule.check(layout)
            rules.append(rule)
            require(len(rules) <= MAX_RULES, f"past the limit of {MAX_RULES:,} rules")

        for entry in self._entries:
            if entry.type not in (*DRAWINGS, *FOG):
                with prefixing(entry.place):
                    for rule in constraints.read(entry.type, entry.fields):
                        add(rule)
                    entry.fields.finish()
        for rule in constraints.negatives():
            add(rule)
        return rules

    def _read_origin(self, givens: bytes, entered: bytes) -> Origin:
        notes: dict[str, Any] = {key: text for key, name in _NOTES.items() if (text := self._fields.text(name).strip())}
        solution = entered if entered != givens else None
        if solution and all(solution):
            notes["solution"] = [self._shape.digits[value - 1] for value in solution]
        has_drawings = bool(self._only_shown) or not self._types.isdisjoint(DRAWINGS)
        left_out = {"as asked": self._ignoring.met, "which the link hides from the solver": set(self._only_shown)}
        remarks = tuple(f"solved without {', '.join(sorted(names))}, {why}" for why, names in left_out.items() if names)
        return Origin(notes, solution, has_drawings or "ruleset" in notes, remarks, lacks_drawings=has_drawings)
