"""Rules that have no drawing of their own: each is marked with a letter on its cells, and stated under the grid."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count, pairwise, product
from string import ascii_lowercase
from typing import NamedTuple

from gridproof.puzzles.sketch import Sketch, Spot, Text, square
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cell, Cells, Layout, cells_of, named
from gridproof.puzzles.variants.rule import Rule, cells_in, is_table

#: For each letter in turn, a colour for the letter and a paler one for its lines.
_COLOURS = (("#b4530a", "#f6c9a0"), ("#1d7a46", "#a9dfbf"), ("#7d3c98", "#d7bde2"), ("#b02a5b", "#f5b7cd"))
#: Where letters stand in a cell, from its top left corner. Totals and tags take the corners on the left.
_CORNERS = ((0.87, 0.15), (0.87, 0.85), (0.65, 0.15), (0.65, 0.85), (0.87, 0.5))
#: How far each lane of lines lies from the middles of the cells.
_SHIFTS = ((0, 0), (0.2, 0.08), (-0.2, -0.08))
_MANY_COPIES = 6
_CELL_NAME = r"(?:[A-Za-z]{1,16}:)?r\d{1,4}c\d{1,4}"


class Statement(NamedTuple):
    """`rules` is how many rules the words stand for."""

    words: str
    rules: int


def cells_named(rule: Rule) -> Cells:
    return tuple(dict.fromkeys((*cells_in(rule), *cells_of(getattr(rule, "cells", ())))))


def has_own_drawing(rule: Rule) -> bool:
    return type(rule).draw is not Rule.draw


class Lettering:
    def __init__(self, sketch: Sketch, layout: Layout) -> None:
        self._sketch, self._layout, self._letters_in = sketch, layout, Counter[Spot]()
        self._letters = ("".join(each) for length in count(1) for each in product(ascii_lowercase, repeat=length))
        self._used, self._has_lines = 0, False

    def statements(self, rules: Sequence[Rule]) -> Iterator[Statement]:
        """A rule is marked only when its statement is taken, so no letter is left without one."""
        from gridproof.puzzles.variants.blocks import Block, leaves_of  # a classic Sudoku starts sooner without them

        for alike in _grouped(rules, _apart_from_cells):
            has_details = not isinstance(alike[0], Block) and self._has_details(alike[0])
            for number, (rule, words_for, rules_meant) in enumerate(self._marked(alike)):
                if not has_details:
                    said = str(rule)
                else:
                    said = f"{rule}, as above" if number else rule.describe(self._layout).removesuffix(".")
                yield Statement(_with_ranges(words_for(said)), rules_meant)
        inner = leaves_of(rule for rule in rules if isinstance(rule, Block))
        explained = (rule for rule in inner if rule.sentence or self._has_details(rule))
        if meanings := " ".join(dict.fromkeys(rule.describe(self._layout) for rule in explained)):
            yield Statement(_with_ranges(f"The rules in brackets mean what they do when drawn: {meanings}"), 0)
        if self._has_lines:
            yield Statement("A lettered line starts at its square.", 0)

    def _has_details(self, rule: Rule) -> bool:
        """Whether `describe` says more of this one rule than its name does, such as its table."""
        return not rule.sentence and rule.describe(self._layout) != Rule.describe(rule, self._layout)

    def _marked(self, alike: list[Rule]) -> Iterator[tuple[Rule, Callable[[str], str], int]]:
        """Rules that differ only in their cells share a letter: as copies that are moved about, or as lines."""
        shapes = _grouped(alike, _apart_from_place)
        everywhere = [copies for copies in shapes if len(copies) >= _MANY_COPIES and _fill_rectangle(_starts(copies))]
        others = [copies for copies in shapes if copies not in everywhere]
        lines = {id(rule): (rule, lane) for each in others for rule in each if (lane := self._lane(rule)) is not None}
        if lines:
            letter, first = self._draw_lines(lines.values()), next(iter(lines.values()))[0]
            line = f"{'each' if len(lines) > 1 else 'the'} line {letter}"
            yield first, lambda said: f"{letter}: {said.replace(named(_line_of(first)), line)}", len(lines)
        for copies in (*everywhere, *([rule for rule in each if id(rule) not in lines] for each in others)):
            if copies:
                yield copies[0], self._mark_copies(copies), len(copies)

    def _lane(self, rule: Rule) -> int | None:
        """None unless a line would show all the rule's cells, in their order, and there is room for one."""
        if has_own_drawing(rule):
            return None  # it is no line, or else it found that a line would mislead
        cells = _line_of(rule)
        is_whole = len(cells) > 1 and set(cells) == set(cells_named(rule)) and named(cells) in str(rule)
        if not (is_whole and all(cell in self._layout for cell in cells) and strokes.is_unbroken(cells)):
            return None
        if getattr(rule, "breaks", ()) or len(set(cells[1:])) < len(cells) - 1 or cells[0] in cells[1:-1]:
            return None
        lane = self._sketch.lane(*(("line", cell) for cell in cells))
        return lane if lane < strokes.LANES else None

    def _draw_lines(self, lines: Iterable[tuple[Rule, int]]) -> str:
        """Each starts at a small square."""
        sketch, (letter, _, tint) = self._sketch, self._next_letter()
        for rule, lane in lines:
            cells, (right, down) = _line_of(rule), _SHIFTS[lane]
            points = [(x + right, y + down) for x, y in strokes.path(cells)]
            sketch.lines([points], tint, 0.09)
            sketch.polygons([square(points[0], 0.28)], tint)
            x, y = min((strokes.centre(*step) for step in pairwise(cells)), key=sketch.taken.__contains__)
            sketch.lane((x, y))
            strokes.label(sketch, (x + right, y + down), letter)
        self._has_lines = True
        return letter

    def _mark_copies(self, copies: Sequence[Rule]) -> Callable[[str], str]:
        if len(copies) == 1:
            letter = self._mark_rules(copies)
            return lambda said: f"{_opening(letter)} {said}"
        starts = _starts(copies)
        others = ", ".join(map(str, starts[1:]))
        if len(starts) < _MANY_COPIES:
            letter, targets = self._mark_rules(copies), others
        elif _fill_rectangle(starts):
            letter, targets = None, f"each cell from {min(starts)} to {max(starts)}"
        else:
            letter = self._mark(starts)
            targets = f"each cell marked {letter}" if letter else others
        return lambda said: f"{_opening(letter)} {said}; and again with {starts[0]} moved to {targets}"

    def _mark_rules(self, rules: Iterable[Rule]) -> str | None:
        """Many rules may share a small extra cell. Their cells in the grid are then enough."""
        cells = [cell for rule in rules for cell in cells_named(rule)]
        return self._mark(cells) or self._mark(cell for cell in cells if not cell.board)

    def _mark(self, cells: Iterable[Cell]) -> str | None:
        """Put a new letter in all the cells or in none. One that filled most of the grid would tell nothing."""
        spots = dict.fromkeys(map(self._spot, cells))
        has_room = all(self._letters_in[spot] < (len(_CORNERS) if spot.side == 1 else 2) for spot in spots)
        if not has_room or not 0 < len(spots) <= max(16, len(self._layout.cells) / 2):
            return None
        letter, colour, _ = self._next_letter()
        for spot in spots:
            at = spot.at(*_CORNERS[self._letters_in[spot]])
            self._sketch.labels.append(Text(at, letter, (0.22 if spot.side == 1 else 0.17), colour, True, "center"))
            self._letters_in[spot] += 1
        return letter

    def _spot(self, cell: Cell) -> Spot:
        index = self._layout.shape.index_of.get(cell)
        spot = None if index is None else self._sketch.spot(index)
        return spot or Spot(cell.column - 1, cell.row - 1, 1)  # a clue outside, or the number of a cell's region

    def _next_letter(self) -> tuple[str, str, str]:
        self._used += 1
        return next(self._letters), *_COLOURS[(self._used - 1) % len(_COLOURS)]


def _opening(letter: str | None) -> str:
    return f"{letter}:" if letter else "•"


def _line_of(rule: Rule) -> Cells:
    return cells_of(getattr(rule, "cells", ()))


def _starts(copies: Iterable[Rule]) -> Cells:
    return tuple(cells_named(rule)[0] for rule in copies)


def _fill_rectangle(cells: Cells) -> bool:
    top_left, bottom_right = min(cells), max(cells)
    rows, columns = (range(top_left[axis], bottom_right[axis] + 1) for axis in (0, 1))
    return set(cells) == {Cell(*place).on(top_left.board) for place in product(rows, columns)}


def _grouped(rules: Iterable[Rule], key: Callable[[Rule], Hashable]) -> list[list[Rule]]:
    groups = defaultdict[Hashable, list[Rule]](list)
    for rule in rules:
        try:
            groups[key(rule)].append(rule)
        except TypeError:  # a rule of one's own may hold anything
            groups[id(rule)].append(rule)
    return list(groups.values())


def _apart_from_cells(rule: Rule) -> Hashable:
    return type(rule), _renamed(tuple(value for name, value in vars(rule).items() if name != "cells"), lambda _: None)


def _apart_from_place(rule: Rule) -> Hashable:
    start = cells_named(rule)[0]
    return _renamed(rule, lambda cell: cell.moved(-start.row, -start.column))


def _renamed(held: Hashable, name: Callable[[Cell], Hashable]) -> Hashable:
    """All that a rule holds, with another name for each cell."""
    if isinstance(held, Cell):
        return name(held)
    if isinstance(held, Rule):
        return type(held), _renamed(tuple(vars(held).values()), name)
    return tuple(_renamed(each, name) for each in held) if isinstance(held, tuple) and not is_table(held) else held


def _with_ranges(words: str) -> str:
    """Four or more cells in a straight line become the first and the last, as in r1c1…r1c9."""

    def shortened(listing: re.Match[str]) -> str:
        runs: list[list[Cell]] = []
        for cell in map(Cell.of, listing[0].split()):
            if runs and _continues(runs[-1], cell):
                runs[-1].append(cell)
            else:
                runs.append([cell])
        return " ".join(f"{run[0]}…{run[-1]}" if len(run) > 3 else named(run) for run in runs)

    return re.sub(rf"\b{_CELL_NAME}(?: {_CELL_NAME}){{3,}}\b", shortened, words)


def _continues(run: list[Cell], cell: Cell) -> bool:
    if len(run) == 1:
        return cell.board == run[0].board and strokes.is_unbroken([run[0], cell])
    return cell == run[-1].moved(run[1].row - run[0].row, run[1].column - run[0].column)
