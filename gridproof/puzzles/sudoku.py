"""Sudoku: each value once in every row, column and region, and any further rules."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from math import ceil, isqrt
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from gridproof.errors import InputError, require
from gridproof.puzzles.puzzle import Puzzle, cell_name
from gridproof.puzzles.sketch import BLUE, GREY, INK, Sketch
from gridproof.puzzles.variants.layout import Grid, Layout, named
from gridproof.puzzles.variants.origin import Origin
from gridproof.puzzles.variants.picture import draw_layout
from gridproof.puzzles.variants.regions import Regions, RegionsLike, boxes, regions_of
from gridproof.puzzles.variants.rule import Rule

if TYPE_CHECKING:
    from gridproof.modelling import Model
    from gridproof.puzzles.variants.primitives import Primitive

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MAX_SIDE = 49
VARIANT_SIDES = range(3, 17)


class Box(NamedTuple):
    """The shape of one box, which fixes the shape of the grid."""

    rows: int
    columns: int

    @property
    def side(self) -> int:
        return self.rows * self.columns

    @classmethod
    def of(cls, shape: str | Sequence[int]) -> Self:
        """A box from `"2x3"` or `(2, 3)`."""
        if isinstance(shape, cls):
            return shape
        written = "x".join(map(str, shape)) if isinstance(shape, list | tuple) else str(shape)
        match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", written)
        if not match:
            raise InputError(f"a box is rows x columns, such as 2x3, not {written!r}")
        box = cls(int(match[1]), int(match[2]))
        require(
            min(box) >= 2 and box.side <= MAX_SIDE,
            f"a box is at least 2x2 and has at most {MAX_SIDE} cells, not {box}; a 9x9 grid has box 3x3",
        )
        return box

    @classmethod
    def customary(cls, side: int) -> Self | None:
        """The squarest box, no taller than wide; None if no Sudoku has this side."""
        heights = [rows for rows in range(2, isqrt(side) + 1) if side % rows == 0]
        return cls(heights[-1], side // heights[-1]) if heights and side <= MAX_SIDE else None

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"


@dataclass(frozen=True, init=False, repr=False)
class Sudoku(Puzzle):
    """A grid of values, row by row, with 0 for a blank; `read_sudoku` makes one from text.

    `marks`, if given, lists the values that each cell may take. `regions` take the place of the boxes: a map
    with a letter for each cell, or the cells of each region, or `()` for none. `box` is then one row, which adds
    nothing to the rules. `rules` come from `gridproof.rules`.
    """

    cells: bytes
    box: Box
    marks: tuple[frozenset[int], ...] | None
    regions: Regions | None = field(default=None, kw_only=True)
    rules: tuple[Rule, ...] = field(default=(), kw_only=True)
    origin: Origin | None = field(default=None, kw_only=True, compare=False)
    kind: ClassVar[str] = "sudoku"
    asks_uniqueness: ClassVar[bool] = True

    def __init__(
        self,
        cells: Sequence[int],
        box: str | Sequence[int] | None = None,
        marks: Sequence[Sequence[int] | frozenset[int] | set[int]] | None = None,
        *,
        regions: RegionsLike | None = None,
        rules: Iterable[Rule] = (),
        origin: Origin | None = None,
    ) -> None:
        require(not isinstance(cells, str), "Sudoku takes numbers; for text use read_sudoku")
        require(not any(hasattr(row, "__len__") for row in cells[:1]), "Sudoku takes one flat list, row after row")
        shape = Box.customary(isqrt(len(cells))) if box is None else Box.of(box)
        if regions is not None or (shape and shape.rows == 1):
            shape, regions = _divided(len(cells), shape, regions)
        if shape is None or len(cells) != shape.side**2:
            raise InputError(f"{len(cells)} cells do not make a Sudoku" + (f" with box {shape}" if shape else ""))
        values = range(shape.side + 1)
        plainly_fine = isinstance(cells, bytes) and max(cells) in values
        for cell, value in enumerate(() if plainly_fine else cells):
            if not hasattr(value, "__index__") or value not in values:
                place = cell_name(*divmod(cell, shape.side))
                fault = f"is outside 1 to {shape.side}" if hasattr(value, "__index__") else "is no integer"
                raise InputError(f"value {value} at {place} {fault}")
        pencilled = None if marks is None else tuple(map(frozenset, marks))
        require(
            pencilled is None or (len(pencilled) == len(cells) and set().union(*pencilled) <= set(values[1:])),
            f"pencil marks are {len(cells)} sets of values from 1 to {shape.side}",
        )
        object.__setattr__(self, "cells", bytes(list(cells)))
        object.__setattr__(self, "box", shape)
        object.__setattr__(self, "marks", pencilled)
        if regions is not None or rules != ():
            object.__setattr__(self, "regions", regions)
            object.__setattr__(self, "rules", _rules_of(rules))
            self._check_rules()
        if origin:
            object.__setattr__(self, "origin", origin)

    def _check_rules(self) -> None:
        if self.rules:
            _require_variant_side(self.side)
        for rule in self.rules:
            try:
                rule.check(self.layout)
            except InputError as fault:
                raise InputError(f"{rule}: {fault}") from None

    @classmethod
    def empty(
        cls, box: str | Sequence[int] = (3, 3), *, regions: RegionsLike | None = None, rules: Iterable[Rule] = ()
    ) -> Self:
        cells = bytes(Box.of(box).side ** 2)
        return cls(cells, box) if regions is None and rules == () else cls(cells, box, regions=regions, rules=rules)

    def with_rules(self, *rules: Rule) -> Self:
        """The same puzzle with these rules as well."""
        return replace(self, rules=(*self.rules, *(rule for rule in rules if rule not in self.rules)))

    def without_rules(self, *rules: Rule) -> Self:
        for rule in rules:
            require(rule in self.rules, f"the puzzle has no rule {rule}")
        return replace(self, rules=tuple(rule for rule in self.rules if rule not in rules))

    @property
    def is_variant(self) -> bool:
        return self.regions is not None or bool(self.rules)

    @property
    def rule_names(self) -> frozenset[str]:
        """The kinds of rule in force. The `model` states all of these."""
        divided = [] if self.regions is None else ["jigsaw" if self.regions else "no-regions"]
        return frozenset([*divided, *(rule.name for rule in self.rules)])

    @property
    def extra_rules(self) -> frozenset[str]:
        return self.rule_names if type(self) is Sudoku else self.rule_names | super().extra_rules

    @cached_property
    def layout(self) -> Layout:
        cells = Layout(self.side, (), ()).cells
        regions = boxes(*self.box) if self.regions is None else self.regions
        return Layout(self.side, tuple(tuple(cells[index] for index in region) for region in regions), self.rules)

    def houses(self) -> list[tuple[int, ...]]:
        """The rows, the columns and then the regions, for encoders and solvers. The checker finds its own."""
        rows = boxes(1, self.side)
        return [*rows, *zip(*rows), *map(self.layout.indices, self.layout.regions)]

    def model(self) -> "Model":
        from gridproof.modelling import all_different
        from gridproof.puzzles.variants.variables import Variables

        grid = Variables.of(self.layout)
        grid.model.add(all_different([grid.values[cell] for cell in house]) for house in self.houses())
        grid.model.add(cell.among(marks) for cell, marks in zip(grid.values, self.marks or ()))
        for rule in self.rules:
            grid.model.add(grid.stated_by(rule))
        return grid.model

    @property
    def modelled_rules(self) -> frozenset[str]:
        return self.rule_names

    def primitives(self) -> "list[Primitive]":
        """What the rules add to `houses` and `allowed`, for a plug-in that does not take the `model`."""
        from gridproof.puzzles.variants.conversion import checked_primitives

        lowered = (checked_primitives(rule, rule.lower(self.layout)) for rule in self.rules)
        return list(dict.fromkeys(chain.from_iterable(lowered)))

    @property
    def side(self) -> int:
        return self.box.side

    @property
    def givens(self) -> bytes:
        return self.cells

    @property
    def title(self) -> str:
        if self.is_variant:
            return f"{self.side}x{self.side} Sudoku ({', '.join(sorted(self.rule_names))})"
        return f"{self.side}x{self.side} Sudoku" + (f" {self}" if self.side <= 9 and not self.marks else "")

    @property
    def batch_key(self) -> Hashable:
        """A batch is an array of numbers, so it would lose whatever a variant or a subclass adds."""
        is_plain = type(self) is Sudoku and not self.is_variant and self.origin is None
        return (self.box, self.marks is None) if is_plain else None

    def blank(self) -> "Sudoku":
        return Sudoku.empty(self.box, regions=self.regions, rules=self.rules)

    def allowed(self, cell: int) -> Sequence[int]:
        """The values that the given and the pencil marks of this one cell permit."""
        values = (self.cells[cell],) if self.cells[cell] else range(1, self.side + 1)
        return values if self.marks is None else sorted(self.marks[cell].intersection(values))

    def filled(self, solution: bytes) -> Self:
        return replace(self, cells=solution, marks=None) if self.is_variant else type(self)(solution, self.box)

    def clashes(self) -> Iterator[str]:
        yield from self._repeats(self.cells)
        if self.marks is not None:
            for cell in range(len(self.cells)):
                if not self.allowed(cell):
                    yield f"no value is left for {self.name(cell)}"

    def violations(self, solution: bytes) -> Iterator[str]:
        if len(solution) != len(self.cells) or not 1 <= min(solution) <= max(solution) <= self.side:
            yield f"a solution is {len(self.cells)} values from 1 to {self.side}"
            return
        for cell, (given, value) in enumerate(zip(self.cells, solution)):
            if given and value != given:
                yield f"it contradicts the given at {self.name(cell)}"
            if self.marks is not None and value not in self.marks[cell]:
                yield f"it contradicts the pencil marks at {self.name(cell)}"
        yield from self._repeats(solution)
        if self.rules:
            grid = Grid(self.side, self.layout.regions, self.rules, solution)
            yield from (f"it breaks {rule}: {fault}" for rule in self.rules for fault in rule.violations(grid))

    def _repeats(self, grid: bytes) -> Iterator[str]:
        for unit, cells in _units(self.box, self.regions).items():
            first: dict[int, int] = {}
            for cell in cells:
                if grid[cell] and first.setdefault(grid[cell], cell) != cell:
                    places = f"{self.name(first[grid[cell]])} and {self.name(cell)}"
                    yield f"value {grid[cell]} is twice in {unit}: at {places}"

    def caveats(self, status: str, found: Sequence[bytes]) -> Iterator[str]:
        if self.is_variant and len(found) == 2:
            differing = (cell for cell, one, other in zip(self.layout.cells, *found) if one != other)
            yield f"another solution is {spell(found[1], self.side)}; the two differ at {named(differing)}"
        if self.origin:
            yield from self.origin.caveats(found, is_sound=status not in ("multiple", "impossible"))

    def instructions(self, alphabet: str | None = None) -> str:
        """What a player who sees the picture must be told beside the classic rules."""
        sentences = []
        if self.regions is not None:
            sentences.append("The outlined regions take the place of boxes." if self.regions else "There are no boxes.")
        sentences += dict.fromkeys(rule.describe(self.layout) for rule in self.rules)
        symbols = "".join(symbols_for(self.side, alphabet)[1:])
        if self.rules and not symbols.isdigit():
            sentences.append(f"The symbols {symbols} count as 1 to {self.side}.")
        return " ".join(sentences)

    def name(self, cell: int) -> str:
        return cell_name(*divmod(cell, self.side))

    def __str__(self) -> str:
        return spell(self.cells, self.side)

    def __repr__(self) -> str:
        if self.is_variant:
            return f"<{self.title} {self}>"
        return f"<Sudoku {self.box} {'in pencil marks' if self.marks else self}>"

    def to_stored(self) -> dict[str, Any]:
        marks = self.marks and [sorted(map(int, values)) for values in self.marks]
        fields = {"box": str(self.box), "cells": list(self.cells), "marks": marks}
        if not self.is_variant:
            return fields
        from gridproof.puzzles.variants import storing  # classic puzzles need not load every rule

        rules = storing.to_stored(self.layout)
        if self.regions is None:
            return fields | {"regions": None, "rules": rules}
        return fields | {"box": None, "regions": list(map(list, self.regions)), "rules": rules}

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        if "rules" not in fields:
            return cls(fields["cells"], fields["box"], fields["marks"])
        from gridproof.puzzles.variants import storing

        bare = cls(fields["cells"], fields["box"], fields["marks"], regions=fields["regions"])
        return replace(bare, rules=tuple(map(storing.from_stored, fields["rules"])))

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        return {
            "puzzle": None if self.marks or self.is_variant else str(self),  # a line of digits would state less
            "status": status,
            "solution": None if solution is None else spell(solution, self.side),
            "box": str(self.box) if self.regions is None else None,
            "rules": sorted(self.extra_rules),
        }

    def sketch(self, solution: bytes) -> Sketch:
        """Givens are bold and black, found values blue, and the pencil marks of open cells small."""
        sketch = Sketch(self.side, self.side, symbols=symbols_for(self.side))
        draw_layout(sketch, self.layout)
        size, across = 0.58 if self.side <= len(SYMBOLS) else 0.45, ceil(self.side**0.5)
        for cell, (given, value) in enumerate(zip(self.cells, solution)):
            marks = self.allowed(cell) if self.marks else ()
            if self.origin and len(marks) == self.side:  # its setter marked only some cells
                marks = ()
            if value or len(marks) == 1:
                sketch.text(sketch.centre(cell), value or marks[0], size, INK if given else BLUE, bold=bool(given))
                continue
            row, column = divmod(cell, self.side)
            for mark in marks:
                down, right = ((place + 0.7) / (across + 0.4) for place in divmod(mark - 1, across))
                sketch.text((column + right, row + down), mark, 1.3 * size / across, GREY)
        return sketch


def symbols_for(side: int, alphabet: str | None = None) -> list[str]:
    """How 0 (a blank) and each value are written: one character each, or numbers on the largest grids."""
    return [".", *(alphabet or (SYMBOLS[:side] if side <= len(SYMBOLS) else map(str, range(1, side + 1))))]


def spell(cells: bytes, side: int, alphabet: str | None = None) -> str:
    """A grid on one line."""
    symbols = symbols_for(side, alphabet)
    return ("" if len(symbols[-1]) == 1 else " ").join(symbols[value] for value in cells)


def _rules_of(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    require(isinstance(rules, Iterable) and not isinstance(rules, str), "rules are a list, such as [AntiKnight()]")
    listed = tuple(rules)
    for rule in listed:
        if not isinstance(rule, Rule):
            raise InputError(f"{repr(rule)[:60]} is no rule; take one from gridproof.rules, such as AntiKnight()")
    return listed


def _require_variant_side(side: int) -> None:
    require(side in VARIANT_SIDES, f"a variant's grid is from 3x3 to 16x16, not {side}x{side}")


def _divided(cells: int, box: Box | None, written: RegionsLike | None) -> tuple[Box, Regions | None]:
    """The box and the regions. Regions that are boxes after all make a classic grid."""
    side = box.side if box else isqrt(cells)
    require(cells == side**2, f"{cells} cells do not make a Sudoku" + (f" with box {box}" if box else ""))
    _require_variant_side(side)
    regions = boxes(1, side) if written is None else regions_of(written, side)
    for height in range(2, side):
        if side % height == 0 and regions == boxes(height, side // height):
            return Box(height, side // height), None
    return Box(1, side), regions


@lru_cache(maxsize=64)
def _units(box: Box, regions: Regions | None) -> dict[str, list[int]]:
    units: dict[str, list[int]] = {}
    for cell in range(box.side**2):
        row, column = divmod(cell, box.side)
        number = row // box.rows * box.rows + column // box.columns
        for unit in (f"row {row + 1}", f"column {column + 1}", f"box {number + 1}")[: 3 if regions is None else 2]:
            units.setdefault(unit, []).append(cell)
    return units | {f"region {number}": list(cells) for number, cells in enumerate(regions or (), 1)}
