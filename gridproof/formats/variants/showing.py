"""What a link shows a player, made from the rules' own drawings and sentences; and knowing it again in a link."""

import json
import re
from collections.abc import Iterator, Mapping
from math import dist, floor
from typing import Any

from gridproof.formats.variants import keys
from gridproof.puzzles.sketch import INK, Circle, Lines, Point, Polygons, Shape, Sketch, Text
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.picture import draw_rules
from gridproof.puzzles.variants.rule import Rule

_CLEAR = "#ffffff00"


def shown(puzzle: Sudoku) -> dict[str, Any]:
    """The `ruleset`, and a drawing of each rule that SudokuPad does not draw itself."""
    document: dict[str, Any] = {}
    told = _sentences(puzzle)
    for rule, shapes, labels in draw_rules(Sketch(puzzle.side, puzzle.side), puzzle.layout):
        if not (key := keys.KEY_OF.get(type(rule))):
            continue  # it holds over the whole grid
        marks = [*shapes, *(label for label in labels if isinstance(label, Text))]
        is_native = key in keys.DRAWN_BY_SUDOKUPAD
        checked = [mark for mark in marks if isinstance(mark, Text) or not is_native]
        if not marks or not all(_fits(mark, puzzle.side) for mark in checked):
            told.append(_written_out(rule))
        if is_native:  # it lacks only its tag
            marks = [mark for mark in marks if rule.tag and isinstance(mark, Text) and rule.tag in str(mark.text)]
        for mark in marks:
            for kind, drawing in _drawings(mark, puzzle.side):
                document.setdefault(kind, []).append(drawing | {"fromConstraint": key})
    return document | {"ruleset": "\n".join(told)}


def setters_prose(ruleset: str, puzzle: Sudoku) -> str:
    """The lines that say more than the puzzle's own rules do."""
    ours = {*_sentences(puzzle), *map(_written_out, puzzle.rules)} if ruleset else set()
    return "\n".join(line for line in ruleset.split("\n") if line not in ours).strip()


def is_echo(drawing: Any, document: Mapping[str, Any]) -> bool:
    """Whether a drawing only shows a rule that the document states. Editors name it as "Zipper Line" or the like."""
    if not isinstance(drawing, dict):
        return False
    name = "lockout" if drawing.get("isLLConstraint") else str(drawing.get("fromConstraint"))
    key = re.sub(r"german|dutch|[^a-z]", "", name.lower())
    if key not in keys.CLUES or key not in document:
        return False
    has_lines = "lines" in drawing and "lines" in keys.CLUES[key][1]
    return not has_lines or _cells_in(drawing["lines"]) <= _cells_in(document[key])


def _cells_in(written: Any) -> set[str]:
    return set(re.findall(r"R\d+C\d+", json.dumps(written).upper()))


def _sentences(puzzle: Sudoku) -> list[str]:
    houses = "row, column and outlined region" if puzzle.layout.regions else "row and column"
    sentences = [f"Put each of 1 to {puzzle.side} once in every {houses}."]
    sentences += dict.fromkeys(rule.describe(puzzle.layout) for rule in puzzle.rules)
    for cell, marks in enumerate(puzzle.marks or ()):  # SudokuPad does not show them
        if len(marks) < puzzle.side:
            sentences.append(f"The cell {puzzle.name(cell)} holds one of {', '.join(map(str, sorted(marks)))}.")
    return sentences


def _written_out(rule: Rule) -> str:
    return f"Not clear from the grid: {rule}."


def _fits(shape: Shape, side: int) -> bool:
    """In f-puzzles a line joins the middles of cells, and only one ring of cells lies outside the grid."""
    if isinstance(shape, Lines):
        return all(x % 1 == y % 1 == 0.5 for path in shape.paths for x, y in path)
    return not isinstance(shape, Text) or all(-1 < place < side + 1 for place in shape.at)


def _drawings(shape: Shape, side: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The shape as f-puzzles' drawings. Their widths of lines and sizes of text are in half cells."""
    match shape:
        case Lines(paths, colour, width):
            lines = [[_name(floor(x), floor(y)) for x, y in path] for path in paths]
            yield "line", {"lines": lines, "outlineC": colour, "width": 2 * width}
        case Circle(centre, radius, fill, edge):
            yield "circle", _figure(centre, 2 * radius, fill, edge)
        case Polygons(outlines, fill):
            for first, second, third, _ in outlines:  # squares and diamonds
                centre, width = ((first[0] + third[0]) / 2, (first[1] + third[1]) / 2), dist(first, second)
                tint = fill + "80" if width == 1 else fill  # the grid must show through
                yield "rectangle", _figure(centre, width, tint, None) | {"angle": 0 if first[1] == second[1] else 45}
        case Text((x, y), text, size, colour, is_tag, align):
            if not _fits(shape, side):
                return
            if align == "left":
                x += 0.3 * size * len(str(text))
            if not (0 < x < side and 0 < y < side):  # a clue takes its cell's middle, and its tag the room inside
                y = floor(y) + 0.5 + (0 if not is_tag else 0.375 if y < side else -0.375)
            yield "text", {"cells": _around((x, y)), "value": str(text), "fontC": colour, "size": 2 * size}


def _figure(centre: Point, width: float, fill: str | None, edge: str | None) -> dict[str, Any]:
    colours = {"baseC": fill or _CLEAR, "outlineC": edge or _CLEAR, "fontC": INK}
    return {"cells": _around(centre), "width": round(width, 2), "height": round(width, 2), **colours}


def _around(point: Point) -> list[str]:
    """A drawing stands at the mean of its cells. These put it within a sixteenth of a cell of the point."""
    x, y = (round((place - 0.5) * 8) for place in point)
    count = next(count for count in (1, 2, 4, 8) if x * count % 8 == y * count % 8 == 0)
    return [_name((x + step) // 8, (y + step) // 8) for step in range(0, 8, 8 // count)]


def _name(x: int, y: int) -> str:
    return f"R{y + 1}C{x + 1}"
