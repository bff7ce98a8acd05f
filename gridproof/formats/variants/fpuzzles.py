"""Reading f-puzzles JSON. A key is honoured, or known to state no rule, or refused."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gridproof.errors import InputError, require
from gridproof.formats.variants import keys
from gridproof.puzzles.sudoku import VARIANT_SIDES, Box, Sudoku
from gridproof.puzzles.variants.layout import Cell, Layout, cells_of
from gridproof.puzzles.variants.origin import Origin
from gridproof.rules import LittleKiller, Rule

MAX_RULES = 5_000


def read_fpuzzles(document: Any, ignore: Collection[str] = ()) -> Sudoku:
    require(isinstance(document, dict), "an f-puzzles puzzle is a JSON object")
    return _Reader(document, ignore).puzzle()


class _Reader:
    def __init__(self, document: Mapping[str, Any], ignore: Collection[str]) -> None:
        self._ignore, self._ignored = ignore, set[str]()
        known = ("size", "grid", "negative", *keys.FLAGS, *keys.CLUES, *keys.NOTES)
        self._document = self._stated(document, known)
        self._side = _number(self._document.get("size"), "size")
        require(self._side in VARIANT_SIDES, f"size is from 3 to 16, not {self._side}")
        self._layout = Layout(self._side, (), ())

    def puzzle(self) -> Sudoku:
        side, rows = self._side, self._document.get("grid")
        shaped = isinstance(rows, list) and [isinstance(row, list) and len(row) for row in rows] == [side] * side
        require(shaped, f"grid is not {side} rows of {side} cells")
        givens, marks, regions = [], [], dict[int, list[Cell]]()
        for cell, written in zip(self._layout.cells, (each for row in rows or () for each in row)):
            with _at(f"grid, {cell}"):
                given, allowed, region = self._cell(cell, written)
            givens.append(given)
            marks.append(allowed)
            if region is not None:
                regions.setdefault(region, []).append(cell)
        for region, cells in sorted(regions.items()):
            place = f"region {region} (counting from 0), which has {cells[0]},"
            require(len(cells) == side, f"{place} has {len(cells)} cells, not {side}")
        rules = list(dict.fromkeys(self._rules()))
        pencilled = [allowed or self._layout.digits for allowed in marks] if any(marks) else None
        return Sudoku(
            bytes(givens), None, pencilled, regions=list(regions.values()), rules=rules, origin=self._origin()
        )

    def _stated(self, fields: Any, known: Collection[str]) -> dict[str, Any]:
        """The keys that say something, less those that the user ignores."""
        require(isinstance(fields, dict), f"expected an object, not {json.dumps(fields)[:40]}")
        stated = [key for key, value in fields.items() if value is not False and value not in (None, "", [], {})]
        return {key: fields[key] for key in stated if self._is_wanted(key, known)}

    def _is_wanted(self, key: str, known: Collection[str]) -> bool:
        if key in self._ignore:
            self._ignored.add(key)
            return False
        if key not in known:
            raise InputError(f"unknown key {key[:40]!r}, which may be a rule; to go on without it, use --ignore-rule")
        return True

    def _cell(self, cell: Cell, written: Any) -> tuple[int, list[int], int | None]:
        """Its given, the digits that it is limited to, and its region."""
        fields = self._stated(written, ("value", "given", "givenPencilMarks", "region", *keys.PLAYER_NOTES))
        is_given = _is_set(fields, "given") and fields.get("value") not in (None, 0, "0")
        marks = [self._digit(mark) for mark in _listed(fields.get("givenPencilMarks", []), "givenPencilMarks")]
        height, width = Box.customary(self._side) or (1, self._side)
        region: int | None = (cell.row - 1) // height * height + (cell.column - 1) // width
        if "region" in fields:
            region = _number(fields["region"], "a region")
        elif written.get("region", "") is None:
            region = None
        return self._digit(fields["value"]) if is_given else 0, marks, region

    def _digit(self, written: Any) -> int:
        digit = _number(written, "a digit")
        require(digit in self._layout.digits, f"the digit {digit} is outside 1 to {self._side}")
        return digit

    def _rules(self) -> Iterator[Rule]:
        yield from (rule for key, rule in keys.FLAGS.items() if _is_set(self._document, key))
        for word in map(str, _listed(self._document.get("negative", []), "negative")):
            with _at("negative"):
                if word != "foglight" and self._is_wanted(word, keys.NEGATIVES):
                    yield keys.NEGATIVES[word]
        count = 0
        for key in (key for key in self._document if key in keys.CLUES):
            for number, clue in enumerate(_listed(self._document[key], key), 1):
                with _at(f"{key} {number}"):
                    for count, rule in enumerate(self._clue(key, clue), count + 1):  # noqa: B020
                        require(count <= MAX_RULES, f"past the limit of {MAX_RULES:,} rules")
                        yield rule

    def _clue(self, key: str, clue: Any) -> Iterator[Rule]:
        kind, field_of = keys.CLUES[key]
        stated = self._stated(clue, (*field_of, *keys.LOOKS, *["cells"] * (kind is LittleKiller)))
        if "value" in stated and key != "xv":
            stated["value"] = _number(stated["value"], "its value")
        if key == "killercage" and stated.get("value") == 0:
            del stated["value"]
        if "values" in stated:
            stated["values"] = [self._digit(digit) for digit in _listed(stated["values"], "values")]
        for name in field_of:
            if name not in stated and (name != "value" or key not in keys.VALUE_IS_OPTIONAL):
                require(name in clue or name in ("value", "values"), f"it lacks {name!r}")
                require(name not in ("cloneCells", "direction"), f"its {name!r} is empty")
                return
        fields = {field: stated[name] for name, field in field_of.items() if name in stated}
        if "lines" not in stated:
            yield self._checked(kind(**fields), stated)
        for line in map(cells_of, _listed(stated.get("lines", []), "lines")):
            self._layout.indices(line)
            if cells := line[1:] if key == "arrow" else line:
                yield kind(**fields | {"cells": cells})

    def _checked(self, rule: Rule, stated: Mapping[str, Any]) -> Rule:
        if isinstance(rule, LittleKiller) and "cells" in stated:
            rule.check(self._layout)
            require(set(cells_of(stated["cells"])) == set(rule.sight(self._layout)), "its cells are not its diagonal")
        return rule

    def _origin(self) -> Origin:
        notes = {key: value for key, value in self._document.items() if key in keys.NOTES}
        drawings = (drawing for key in keys.DRAWINGS for drawing in _listed(notes.get(key, []), key))
        has_drawings = any(not isinstance(each, dict) or each.keys().isdisjoint(keys.ECHOES) for each in drawings)
        return Origin(
            notes,
            solution=stated_solution(notes.get("solution"), self._side),
            has_prose=has_drawings or "ruleset" in notes,
            remarks=(f"solved without {', '.join(sorted(self._ignored))}, as asked",) if self._ignored else (),
        )


def stated_solution(written: Any, side: int) -> bytes | None:
    """With 0 where it says nothing. One that is no grid is no reason to refuse the puzzle."""
    words = written.split() if isinstance(written, str) and " " in written else written
    if not isinstance(words, list | str) or len(words) != side**2:
        return None
    value_of = {spelt: digit for digit in range(1, side + 1) for spelt in (str(digit), "123456789ABCDEFG"[digit - 1])}
    return bytes(value_of.get(str(word), 0) for word in words)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        raise InputError(f"{place}: {fault}") from None


def _number(written: Any, what: str) -> int:
    if not (match := re.fullmatch(r"\s*(\d{1,9})(\.0+)?\s*", str(written))):
        raise InputError(f"{what} is a whole number, not {json.dumps(written)[:40]}")
    return int(match[1])


def _listed(written: Any, key: str) -> list[Any]:
    if not isinstance(written, list):
        raise InputError(f"{key} is a list, not {json.dumps(written)[:40]}")
    return written


def _is_set(fields: Mapping[str, Any], key: str) -> bool:
    if (flag := fields.get(key, False)) not in (True, False):
        raise InputError(f"{key} is true or false, not {json.dumps(flag)[:40]}")
    return bool(flag)
