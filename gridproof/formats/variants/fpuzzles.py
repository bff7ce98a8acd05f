"""Reading f-puzzles JSON. A key is honoured, or known to state no rule, or refused."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gridproof.errors import InputError, require
from gridproof.formats.variants import keys
from gridproof.formats.variants.showing import is_echo, setters_prose
from gridproof.puzzles.sudoku import SYMBOLS, VARIANT_SIDES, Box, Sudoku
from gridproof.puzzles.variants.layout import Cell, Layout, cells_of
from gridproof.puzzles.variants.origin import Origin
from gridproof.rules import LittleKiller, NegativeRatio, Ratio, Rule

MAX_RULES = 5_000
_WAY_ROUND = "to go on without it, use --ignore-rule"


def read_fpuzzles(document: Any, ignore: Collection[str] = ()) -> Sudoku:
    require(isinstance(document, dict), "an f-puzzles puzzle is a JSON object")
    return _Reader(document, ignore).puzzle()


class _Reader:
    def __init__(self, document: Mapping[str, Any], ignore: Collection[str]) -> None:
        self._ignore, self._ignored = ignore, set[str]()
        self._document = self._stated(document, ("size", "grid", "negative", *keys.FLAGS, *keys.CLUES, *keys.NOTES))
        self._side = _number(self._document.get("size"), "size")
        require(self._side in VARIANT_SIDES, f"size is from 3 to 16, not {self._side}")
        self._layout = Layout(self._side, (), ())

    def puzzle(self) -> Sudoku:
        side, rows = self._side, _listed(self._document, "grid")
        is_square = len(rows) == side and all(isinstance(row, list) and len(row) == side for row in rows)
        require(is_square, f"grid is not {side} rows of {side} cells")
        givens, marks, regions = [], [], dict[int | None, list[Cell]]()
        for cell in self._layout.cells:
            with _at(f"grid, {cell}"):
                given, allowed, region = self._cell(cell, rows[cell.row - 1][cell.column - 1])
            givens.append(given)
            marks.append(allowed)
            regions.setdefault(region, []).append(cell)
        regions.pop(None, None)
        for region, cells in sorted(regions.items()):
            place = f"region {region} (counting from 0), which has {cells[0]},"
            require(len(cells) == side, f"{place} has {len(cells)} cells, not {side}")
        pencilled = [allowed or self._layout.digits for allowed in marks] if any(marks) else None
        puzzle = Sudoku(bytes(givens), None, pencilled, regions=list(regions.values()), rules=self._rules())
        return replace(puzzle, origin=self._origin(puzzle))

    def _stated(self, fields: Any, known: Collection[str]) -> dict[str, Any]:
        """The keys that say something, less those that the user ignores."""
        require(isinstance(fields, dict), f"expected an object, not {json.dumps(fields)[:40]}")
        stated = [key for key, value in fields.items() if value is not False and value not in (None, "", [], {})]
        return {key: fields[key] for key in stated if self._is_wanted(key, known)}

    def _is_wanted(self, key: str, known: Collection[str]) -> bool:
        if key in self._ignore:
            self._ignored.add(key)
            return False
        require(key in known, f"unknown key {key[:40]!r}, which may be a rule; {_WAY_ROUND}")
        return True

    def _cell(self, cell: Cell, written: Any) -> tuple[int, list[int], int | None]:
        """Its given, the digits that it is limited to, and its region."""
        fields = self._stated(written, ("value", "given", "givenPencilMarks", "region", "_region", *keys.PLAYER_NOTES))
        is_given = _is_set(fields, "given") and fields.get("value") not in (None, 0, "0")
        marks = [self._digit(mark) for mark in _listed(fields, "givenPencilMarks")]
        height, width = Box.customary(self._side) or (1, self._side)
        region: int | None = (cell.row - 1) // height * height + (cell.column - 1) // width
        if "region" in fields:
            region = _number(fields["region"], "a region")
        elif written.get("region", "") is None:
            region = None
        require(fields.get("_region", region) == region, "`_region` differs from `region`")  # SudokuSolver's copy
        return self._digit(fields["value"]) if is_given else 0, marks, region

    def _digit(self, written: Any) -> int:
        digit = _number(written, "a digit")
        require(digit in self._layout.digits, f"the digit {digit} is outside 1 to {self._side}")
        return digit

    def _rules(self) -> list[Rule]:
        rules = [rule for key, rule in keys.FLAGS.items() if _is_set(self._document, key)]
        for word in map(str, _listed(self._document, "negative")):
            with _at("negative"):
                if word != "foglight" and self._is_wanted(word, keys.NEGATIVES):
                    rules.append(keys.NEGATIVES[word])
        for key in filter(keys.CLUES.__contains__, self._document):
            for number, clue in enumerate(_listed(self._document, key), 1):
                with _at(f"{key} {number}"):
                    rules += self._clue(key, clue)
                    require(len(rules) <= MAX_RULES, f"past the limit of {MAX_RULES:,} rules")
        for number, cage in enumerate(_listed(self._document, "cage"), 1):
            if isinstance(cage, dict) and (root := re.search(r"DR\d{1,9}", str(cage.get("value")))):
                raise InputError(f"cage {number}: {root[0]} is a digital root, which is not read; {_WAY_ROUND} cage")
        return list(dict.fromkeys(rules))

    def _clue(self, key: str, clue: Any) -> Iterator[Rule]:
        kind, field_of = keys.CLUES[key]
        repeated = ("cells",) if kind is LittleKiller else ()  # it may list the diagonal that it points along
        stated = self._stated(clue, (*field_of, *keys.LOOKS, *repeated))
        if key == "killercage" and re.fullmatch(r"\s*(0+(\.0+)?|\?+)\s*", str(stated.get("value"))):
            del stated["value"]
        if "value" in stated and key != "xv":
            stated["value"] = _number(stated["value"], "its value")
        if "values" in stated:
            stated["values"] = [self._digit(digit) for digit in _listed(stated, "values")]
        for name in field_of:
            if name not in stated and (name != "value" or key not in keys.VALUE_IS_OPTIONAL):
                require(name in clue or name in ("value", "values"), f"it lacks {name!r}")
                require(name not in ("cloneCells", "direction"), f"its {name!r} is empty")
                require(not (name == "cells" and "lines" in stated), "it has lines, but no circle in 'cells'")
                return  # a clue that the setter left unfinished states nothing
        fields = {field: stated[name] for name, field in field_of.items() if name in stated}
        if "lines" in stated:
            yield from (kind(**fields | {"cells": cells}) for cells in self._lines(stated) if cells)
            return
        rule = kind(**fields)
        if repeated and "cells" in stated:
            rule.check(self._layout)
            require(set(cells_of(stated["cells"])) == set(rule.sight(self._layout)), "its cells are not its diagonal")
        yield rule

    def _lines(self, clue: Mapping[str, Any]) -> Iterator[tuple[Cell, ...]]:
        """The cells of each line. Only an arrow also has `cells`: its circle, which is no part of its shaft."""
        for written in _listed(clue, "lines"):
            line = cells_of(written)
            self._layout.indices(line)
            is_bare_cell = isinstance(written, str) and len(line) == 1
            require(not is_bare_cell, 'lines is a list of lists of cells, such as [["R1C1", "R1C2"]]')
            if line and "cells" in clue:
                require(line[0] in cells_of(clue["cells"]), f"its line starts at {line[0]}, not in its circle")
                line = line[1:]
            yield line

    def _origin(self, puzzle: Sudoku) -> Origin:
        """What shows only the rules that were read is left out, since writing the puzzle makes it again."""
        notes = {key: value for key, value in self._document.items() if key in keys.NOTES}
        with _at("metadata"):
            metadata = self._stated(notes.get("metadata", {}), keys.METADATA)
        for key in keys.DRAWINGS:
            notes[key] = [drawing for drawing in _listed(notes, key) if not is_echo(drawing, self._document)]
        notes["ruleset"] = setters_prose(str(notes.get("ruleset", "")), puzzle)
        notes = {key: value for key, value in notes.items() if value not in ("", [])}
        return Origin(
            notes,
            solution=_solution(notes.get("solution", metadata.get("solution")), self._side),
            has_prose=any(key in notes for key in ("ruleset", *keys.DRAWINGS)) or "rules" in metadata,
            remarks=tuple(self._remarks(puzzle)),
        )

    def _remarks(self, puzzle: Sudoku) -> Iterator[str]:
        if self._ignored:
            yield f"solved without {', '.join(sorted(self._ignored))}, as asked"
        shown = {dot.value for dot in puzzle.layout.rules_of(Ratio)}
        if NegativeRatio() in puzzle.rules and shown and 2 not in shown:
            yield "the negative ratio was read as barring 2 too, though no dot shows it; SudokuSolver would allow 2"


def _solution(written: Any, side: int) -> bytes | None:
    """With 0 where it says nothing. One that is no grid is no reason to refuse the puzzle."""
    words = written.split() if isinstance(written, str) and " " in written else written
    if not isinstance(words, list | str) or len(words) != side**2:
        return None
    value_of = {spelt: digit for digit in range(1, side + 1) for spelt in (str(digit), SYMBOLS[digit - 1])}
    return bytes(value_of.get(str(word), 0) for word in words)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        raise InputError(f"{place}: {fault}") from None


def _number(written: Any, what: str) -> int:
    if not (match := re.fullmatch(r"\s*(\d+)(\.0+)?\s*", str(written))):
        raise InputError(f"{what} is a whole number, not {json.dumps(written)[:40]}")
    require(len(match[1]) <= 9, f"{what} is too large: {match[1][:40]}")
    return int(match[1])


def _listed(fields: Mapping[str, Any], key: str) -> list[Any]:
    if not isinstance(written := fields.get(key, []), list):
        raise InputError(f"{key} is a list, not {json.dumps(written)[:40]}")
    return written


def _is_set(fields: Mapping[str, Any], key: str) -> bool:
    if (flag := fields.get(key, False)) not in (True, False):
        raise InputError(f"{key} is true or false, not {json.dumps(flag)[:40]}")
    return bool(flag)
