"""Writing f-puzzles JSON and links."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gridproof.errors import InputError, require
from gridproof.formats.variants import keys, lz
from gridproof.formats.variants.showing import shown
from gridproof.puzzles.sudoku import VARIANT_SIDES, Box, Sudoku
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.lines import Line
from gridproof.puzzles.variants.regions import boxes
from gridproof.rules import XV, Arrow, Greater, LittleKiller, Rule, Thermo

SITES = {"f-puzzles": "https://www.f-puzzles.com/?load=", "sudokupad": "https://sudokupad.app/fpuzzles"}


def to_fpuzzles(puzzle: Sudoku, solution: Sudoku | None = None) -> dict[str, Any]:
    """The puzzle as f-puzzles JSON. A rule that the format has no key for is an error."""
    require(isinstance(puzzle, Sudoku), "f-puzzles holds only a Sudoku")
    for name in sorted(puzzle.extra_rules - puzzle.rule_names):
        raise InputError(f"f-puzzles cannot hold the rule {name}")
    require(puzzle.side in VARIANT_SIDES, f"f-puzzles holds grids up to 16x16, not {puzzle.side}x{puzzle.side}")
    if puzzle.layout.rules_of(Greater):  # f-puzzles has no such sign, but a thermometer of two cells says the same
        puzzle = replace(
            puzzle, rules=tuple(Thermo(each.cells[::-1]) if type(each) is Greater else each for each in puzzle.rules)
        )
    notes = dict(puzzle.origin.notes if puzzle.origin else {})
    if solution is not None:
        notes["solution"] = list(solution.cells)
    document: dict[str, Any] = {"size": puzzle.side, "grid": _grid(puzzle)}
    for rule in puzzle.rules:
        for key, entry in _entries(rule, puzzle.layout):
            document[key] = True if entry is True else [*document.get(key, []), entry]
    if puzzle.is_variant or puzzle.marks:
        for key, ours in shown(puzzle).items():
            notes[key] = f"{notes.get(key, '')}\n\n{ours}".strip() if key == "ruleset" else [*notes.get(key, []), *ours]
    return document | notes


def to_link(puzzle: Sudoku, solution: Sudoku | None = None, *, site: str = "f-puzzles") -> str:
    """A link that opens the puzzle in f-puzzles or, with `site="sudokupad"` or `"iss"`, in SudokuPad or ISS."""
    require(site in (*SITES, "iss"), f"a link is for {', '.join(SITES)} or iss, not {site!r}")
    if site == "iss":
        from gridproof.formats.variants.iss.writer import to_iss_link

        require(solution is None, "a link to ISS holds no solution")
        return to_iss_link(puzzle)
    return SITES[site] + lz.pack(json.dumps(to_fpuzzles(puzzle, solution), separators=(",", ":")))


def _grid(puzzle: Sudoku) -> list[list[dict[str, Any]]]:
    side, cells = puzzle.side, [dict[str, Any]() for _ in puzzle.cells]
    usual, actual = (
        {index: number for number, region in enumerate(regions) for index in region}
        for regions in (boxes(*Box.customary(side) or (1, side)), map(puzzle.layout.indices, puzzle.layout.regions))
    )
    for index, cell in enumerate(cells):
        if puzzle.cells[index]:
            cell |= {"value": puzzle.cells[index], "given": True}
        if puzzle.marks and len(marks := puzzle.marks[index]) < side:
            require(marks, f"f-puzzles cannot say that no digit is left for {puzzle.name(index)}")
            cell["givenPencilMarks"] = sorted(map(int, marks))
        if actual.get(index) != usual[index]:
            cell["region"] = actual.get(index)
    return [cells[start : start + side] for start in range(0, side**2, side)]


def _entries(rule: Rule, layout: Layout) -> Iterator[tuple[str, Any]]:
    """Each key that the rule adds to, with what it adds."""
    everywhere = [(key, True) for key, flag in keys.FLAGS.items() if flag == rule]
    negatives = [("negative", word) for word, negative in keys.NEGATIVES.items() if negative == rule]
    if everywhere or negatives:
        yield from (*everywhere, *negatives)
        return
    require(type(rule) in keys.KEY_OF, f"f-puzzles cannot hold the rule {rule}")
    key = keys.KEY_OF[type(rule)]
    stated = {field: getattr(rule, field) for field in keys.CLUES[key][1].values()}
    require(type(rule)(**stated) == rule, f"f-puzzles cannot hold the rule {rule}")
    clue = {name: _plain(stated[field]) for name, field in keys.CLUES[key][1].items()}
    clue = {name: str(value) if name == "value" else value for name, value in clue.items() if value is not None}
    if isinstance(rule, XV):
        clue["value"] = rule.letter
    if isinstance(rule, LittleKiller):
        clue["cells"] = _plain(rule.sight(layout))
    if isinstance(rule, Arrow):
        clue["lines"].insert(0, _plain(rule.root))
    if isinstance(rule, Line):
        clue["lines"] = [clue["lines"]]
    if isinstance(clue.get("cell"), list):
        yield from ((key, {"cell": cell}) for cell in clue["cell"])
    else:
        yield key, clue


def _plain(value: Any) -> Any:
    if isinstance(value, Cell):
        return str(value).upper()
    return list(map(_plain, value)) if isinstance(value, tuple) else value
