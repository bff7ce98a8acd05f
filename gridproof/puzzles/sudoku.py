"""Sudoku: each value once in every row, column and region, and any further rules."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from math import ceil, isqrt
from textwrap import shorten
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from gridproof.errors import InputError, require
from gridproof.puzzles.puzzle import Puzzle, cell_name
from gridproof.puzzles.sketch import BLUE, GREY, INK, Sketch
from gridproof.puzzles.variants.layout import Grid, Layout, named
from gridproof.puzzles.variants.origin import Origin
from gridproof.puzzles.variants.picture import draw_layout, mark_places
from gridproof.puzzles.variants.regions import RegionsLike, boxes, regions_of
from gridproof.puzzles.variants.rule import Rule, rules_in
from gridproof.puzzles.variants.shape import VARIANT_SIDES as VARIANT_SIDES
from gridproof.puzzles.variants.shape import Regions, Shape

if TYPE_CHECKING:
    from gridproof.modelling import Model
    from gridproof.modelling.flat import FlatModel
    from gridproof.puzzles.variants.primitives import Primitive

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MAX_SIDE = 49
_NO_SHAPE = "a shape comes from gridproof.rules, such as Shape(6, 8)"
BoxShape = str | Sequence[int]


class Box(NamedTuple):
    """The shape of one box, which fixes the shape of the grid."""

    rows: int
    columns: int

    @property
    def side(self) -> int:
        return self.rows * self.columns

    @classmethod
    def of(cls, shape: BoxShape) -> Self:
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

    Any other kind of grid has a `shape`. Its extra cells follow the grid, its regions are always listed, and `side`
    is the number of its digits. A value in `cells`, in `marks` or in a solution is a digit's place among them, from
    1: where the digits start at 0, it is the digit plus 1.
    """

    cells: bytes
    box: Box
    marks: tuple[frozenset[int], ...] | None
    regions: Regions | None = field(default=None, kw_only=True)
    rules: tuple[Rule, ...] = field(default=(), kw_only=True)
    shape: Shape | None = field(default=None, kw_only=True)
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
        shape: Shape | None = None,
        origin: Origin | None = None,
    ) -> None:
        require(not isinstance(cells, str), "Sudoku takes numbers; for text use read_sudoku")
        require(not any(hasattr(row, "__len__") for row in cells[:1]), "Sudoku takes one flat list, row after row")
        if shape is not None:
            box, regions, shape = _shaped(len(cells), box, regions, shape)
        if shape is None:
            box = Box.customary(isqrt(len(cells))) if box is None else Box.of(box)
            if regions is not None or (box and box.rows == 1):
                box, regions = _divided(len(cells), box, regions)
            if box is None or len(cells) != box.side**2:
                raise InputError(f"{len(cells)} cells do not make a Sudoku" + (f" with box {box}" if box else ""))
        else:
            object.__setattr__(self, "shape", shape)
        object.__setattr__(self, "box", box)
        side = self.side
        values = range(side + 1)
        plainly_fine = isinstance(cells, bytes) and max(cells) in values
        for cell, value in enumerate(() if plainly_fine else cells):
            if not hasattr(value, "__index__") or value not in values:
                fault = f"is outside 1 to {side}" if hasattr(value, "__index__") else "is no integer"
                raise InputError(f"value {value} at {self.name(cell)} {fault}")
        pencilled = None if marks is None else tuple(map(frozenset, marks))
        require(
            pencilled is None or (len(pencilled) == len(cells) and set().union(*pencilled) <= set(values[1:])),
            f"pencil marks are {len(cells)} sets of values from 1 to {side}",
        )
        object.__setattr__(self, "cells", bytes(list(cells)))
        object.__setattr__(self, "marks", pencilled)
        if regions is not None or rules != ():
            object.__setattr__(self, "regions", regions)
            object.__setattr__(self, "rules", rules_in(rules))
            self._check_rules()
        if origin:
            object.__setattr__(self, "origin", origin)

    def _check_rules(self) -> None:
        if self.rules and not self.shape:
            _require_variant_side(self.side)
        for rule in self.rules:
            try:
                rule.check(self.layout)
            except InputError as fault:
                raise InputError(f"{shorten(str(rule), 200, placeholder=' ...')}: {fault}") from None

    @classmethod
    def empty(
        cls,
        box: str | Sequence[int] | None = None,
        *,
        regions: RegionsLike | None = None,
        rules: Iterable[Rule] = (),
        shape: Shape | None = None,
    ) -> Self:
        """9x9, unless the box or the shape says otherwise."""
        if isinstance(shape, Shape):
            return cls(bytes(len(shape.cells)), box, regions=regions, rules=rules, shape=shape)
        require(shape is None, _NO_SHAPE)
        box = Box(3, 3) if box is None else box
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
        """The kinds of rule in force. Whatever obeys `houses` and `primitives` honours all of these, but no shape."""
        divided = [] if self._boxed else ["jigsaw" if self.regions else "no-regions"]
        return frozenset([*divided, *(rule.name for rule in self.rules)])

    @property
    def modelled_rules(self) -> frozenset[str]:
        return self.rule_names | self.shape.oddities if self.shape else self.rule_names

    @property
    def extra_rules(self) -> frozenset[str]:
        return self.modelled_rules if type(self) is Sudoku else self.modelled_rules | super().extra_rules

    @property
    def _boxed(self) -> Box | None:
        """The box, if the regions are boxes."""
        if not (self.shape and self.regions):
            return self.box if self.regions is None else None
        box = Box(*self.shape.cells[self.regions[0][-1]])
        return box if min(box) > 1 and self.regions == self.shape.tiles(*box) else None

    @cached_property
    def layout(self) -> Layout:
        shape = self.shape or Shape.square(self.side)
        indices = boxes(*self.box) if self.regions is None else self.regions
        regions = tuple(tuple(shape.cells[index] for index in region) for region in indices)
        return Layout(self.side, regions, self.rules, shape=shape)

    def houses(self) -> list[tuple[int, ...]]:
        """The rows, the columns and then the regions, for encoders and solvers. The checker finds its own."""
        layout = self.layout
        lines = () if layout.shape.raw else (*layout.rows, *layout.columns)
        return list(map(layout.indices, (*lines, *layout.regions)))

    def named_houses(self) -> dict[str, list[int]]:
        """The checker's houses, by names such as "row 3" and "box 5"."""
        return _units(self.box, self.regions, self.shape, "box" if self._boxed else "region")

    def model(self) -> "Model":
        from gridproof.modelling import all_different
        from gridproof.puzzles.variants.variables import Variables

        grid = Variables.of(self.layout)
        grid.model.add(all_different([grid.values[cell] for cell in house]) for house in self.houses())
        grid.model.add(cell.among(map(self.digit, marks)) for cell, marks in zip(grid.values, self.marks or ()))
        for rule in self.rules:
            grid.model.add(grid.stated_by(rule))
        return grid.model

    def flat_model(self, *, areas: bool = False) -> "FlatModel":
        """The model speaks of digits, and a solution of their values."""
        if self.layout.digits[0] == 1:
            return super().flat_model(areas=areas)
        model = self.model()
        model.add(cell == self.digit(given) for cell, given in zip(model.variables, self.cells) if given)
        flat, value_of = model.flat(None, areas=areas), {digit: digit + 1 for digit in self.layout.digits}
        return replace(flat, cells=[cell._replace(byte_of=value_of) for cell in flat.cells])

    def primitives(self) -> "list[Primitive]":
        """What the rules add to `houses` and `allowed`, for a plug-in that does not take the `model`."""
        from gridproof.puzzles.variants.conversion import checked_primitives

        if self.shape:
            raise InputError(f"primitives cannot state {', '.join(sorted(self.shape.oddities))}; use the model")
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
            size = f"{self.layout.shape.rows}x{self.layout.shape.columns}"
            names = ", ".join(sorted(self.modelled_rules - {f"{size}-grid"}))
            return f"{size} Sudoku" + (f" ({names})" if names else "")
        return f"{self.side}x{self.side} Sudoku" + (f" {self}" if self.side <= 9 and not self.marks else "")

    @property
    def batch_key(self) -> Hashable:
        """A batch is an array of numbers, so it would lose whatever a variant or a subclass adds."""
        is_plain = type(self) is Sudoku and not self.is_variant and self.origin is None
        return (self.box, self.marks is None) if is_plain else None

    def blank(self) -> "Sudoku":
        return Sudoku.empty(self.box, regions=self.regions, rules=self.rules, shape=self.shape)

    def digit(self, value: int) -> int:
        """The digit that a value stands for."""
        return value - 1 + self.shape.digits[0] if self.shape else value

    def grid(self, solution: bytes) -> Grid:
        """A solution as the rules read it."""
        return Grid.of(self.layout, bytes(map(self.digit, solution)) if self.shape else solution)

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
            grid = self.grid(solution)
            yield from (f"it breaks {rule}: {fault}" for rule in self.rules for fault in rule.violations(grid))

    def _repeats(self, grid: bytes) -> Iterator[str]:
        for unit, cells in self.named_houses().items():
            first: dict[int, int] = {}
            for cell in cells:
                if grid[cell] and first.setdefault(grid[cell], cell) != cell:
                    places = f"{self.name(first[grid[cell]])} and {self.name(cell)}"
                    yield f"value {self.digit(grid[cell])} is twice in {unit}: at {places}"

    def caveats(self, status: str, found: Sequence[bytes]) -> Iterator[str]:
        if self.is_variant and len(found) == 2:
            differing = (cell for cell, one, other in zip(self.layout.shape.cells, *found) if one != other)
            yield f"another solution is {self.spelt(found[1])}; the two differ at {named(differing)}"
        if self.origin:
            yield from self.origin.caveats(found, is_sound=status not in ("multiple", "impossible"))

    def instructions(self, alphabet: str | None = None) -> str:
        """What a player who sees the picture must be told beside the classic rules."""
        sentences = []
        digits = self.layout.digits
        if self.shape:
            repeats = "may repeat" if self.shape.raw else "do not repeat"
            sentences.append(f"The digits are {digits[0]} to {digits[-1]}, and they {repeats} in a row or column.")
        if not self._boxed:
            sentences.append("The outlined regions take the place of boxes." if self.regions else "There are no boxes.")
        sentences += dict.fromkeys(rule.describe(self.layout) for rule in self.rules)
        symbols = "".join(self.symbols(alphabet)[1:])
        if self.rules and not symbols.isdigit():
            sentences.append(f"The symbols {symbols} count as {digits[0]} to {digits[-1]}.")
        return " ".join(sentences)

    def name(self, cell: int) -> str:
        if self.shape and (extra := self.shape.cells[cell]).board:
            return str(extra)
        return cell_name(*divmod(cell, self.shape.columns if self.shape else self.side))

    def symbols(self, alphabet: str | None = None) -> list[str]:
        """How a blank and each value are written."""
        if alphabet or not self.shape:
            return symbols_for(self.side, alphabet)
        return [".", *(("0" + SYMBOLS)[digit] for digit in self.shape.digits)]

    def spelt(self, values: bytes, alphabet: str | None = None) -> str:
        """The grid on one line, and then a word such as L=1221 for each extra board."""
        if not self.shape:
            return spell(values, self.side, alphabet)
        boards = self._spelt_boards(values, alphabet)
        return " ".join(f"{name}={text}" if name else text for name, text in boards.items())

    def _spelt_boards(self, values: bytes, alphabet: str | None = None) -> dict[str, str]:
        symbols, layout = self.symbols(alphabet), self.layout
        boards = layout.shape.boards.items()
        return {name: "".join(symbols[values[at]] for at in layout.indices(cells)) for name, cells in boards}

    def __str__(self) -> str:
        return self.spelt(self.cells)

    def __repr__(self) -> str:
        if self.is_variant:
            return f"<{self.title} {self}>"
        return f"<Sudoku {self.box} {'in pencil marks' if self.marks else self}>"

    def to_stored(self) -> dict[str, Any]:
        marks = self.marks and [sorted(map(int, values)) for values in self.marks]
        fields: dict[str, Any] = {"box": str(self.box), "cells": list(self.cells), "marks": marks}
        if not self.is_variant:
            return fields
        from gridproof.puzzles.variants import storing  # classic puzzles need not load every rule

        rules = storing.to_stored(self.layout)
        if self.regions is None:
            return fields | {"regions": None, "rules": rules}
        fields |= {"box": None, "regions": list(map(list, self.regions)), "rules": rules}
        return fields | {"shape": self.shape.to_stored()} if self.shape else fields

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        if "rules" not in fields:
            return cls(fields["cells"], fields["box"], fields["marks"])
        from gridproof.puzzles.variants import storing

        shape = Shape.from_stored(fields["shape"]) if "shape" in fields else None
        bare = cls(fields["cells"], fields["box"], fields["marks"], regions=fields["regions"], shape=shape)
        return replace(bare, rules=tuple(map(storing.from_stored, fields["rules"])))

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "puzzle": None if self.marks or self.is_variant else str(self),  # a line of digits would state less
            "status": status,
            "solution": None if solution is None else self.spelt(solution),
            "box": self._boxed and str(self._boxed),
            "rules": sorted(self.extra_rules),
        }
        if self.shape:
            boards = {} if solution is None else self._spelt_boards(solution)
            fields |= {"solution": boards.pop("", None), "size": f"{self.shape.rows}x{self.shape.columns}"}
            if self.shape.extras:
                fields["extra"] = boards or None
        return fields

    def sketch(self, solution: bytes) -> Sketch:
        """Givens are bold and black, found values blue, and the pencil marks of open cells small."""
        layout = self.layout
        sketch = Sketch(layout.shape.rows, layout.shape.columns, symbols=self.symbols())
        draw_layout(sketch, layout, solution)
        size, across = 0.58 if self.side <= len(SYMBOLS) else 0.45, ceil(self.side**0.5)
        for cell, (given, value) in enumerate(zip(self.cells, solution)):
            if not (spot := sketch.spot(cell)):
                continue
            marks = self.allowed(cell) if self.marks else ()
            if self.origin and len(marks) == self.side:  # its setter marked only some cells
                marks = ()
            if value or len(marks) == 1:
                sketch.text(spot.centre, value or marks[0], size * spot.side, INK if given else BLUE, bold=bool(given))
                continue
            # In a variant's file they are a setter's few limits, and must keep clear of the marks in the corners.
            for mark, place in zip(marks, mark_places(marks, self.side, centred=bool(self.origin and self.rules))):
                sketch.text(spot.at(*place), mark, 1.3 * size * spot.side / across, GREY)
        return sketch


def symbols_for(side: int, alphabet: str | None = None) -> list[str]:
    """How 0 (a blank) and each value are written: one character each, or numbers on the largest grids."""
    return [".", *(alphabet or (SYMBOLS[:side] if side <= len(SYMBOLS) else map(str, range(1, side + 1))))]


def spell(cells: bytes, side: int, alphabet: str | None = None) -> str:
    """A grid on one line."""
    symbols = symbols_for(side, alphabet)
    return ("" if len(symbols[-1]) == 1 else " ").join(symbols[value] for value in cells)


def _require_variant_side(side: int) -> None:
    require(side in VARIANT_SIDES, f"a variant's grid is from 3x3 to 16x16, not {side}x{side}")


def _divided(cells: int, box: Box | None, written: RegionsLike | None) -> tuple[Box, Regions | None]:
    """The box and the regions. Regions that are boxes after all make a classic grid."""
    side = box.side if box else isqrt(cells)
    require(cells == side**2, f"{cells} cells do not make a Sudoku" + (f" with box {box}" if box else ""))
    _require_variant_side(side)
    regions = boxes(1, side) if written is None else regions_of(written, Shape.square(side))
    for height in range(2, side):
        if side % height == 0 and regions == boxes(height, side // height):
            return Box(height, side // height), None
    return Box(1, side), regions


def _shaped(
    cells: int, box: str | Sequence[int] | None, written: RegionsLike | None, shape: Shape
) -> tuple[Box | None, RegionsLike | None, Shape | None]:
    """The box, the regions and the shape. A shape that is classic after all is dropped."""
    require(isinstance(shape, Shape), _NO_SHAPE)
    require(cells == len(shape.cells), f"the shape has {len(shape.cells)} cells, not {cells}")
    if written is None:
        written = shape.boxes() if box is None else shape.tiles(*Box.of(box))
        require(written or box is None, f"the box {box} does not fit a {shape.rows}x{shape.columns} grid")
    if not shape.oddities:
        return None, written, None
    return Box(1, len(shape.digits)), regions_of(written, shape), shape


@lru_cache(maxsize=64)
def _units(box: Box, regions: Regions | None, shape: Shape | None, noun: str) -> dict[str, list[int]]:
    height, width = (shape.rows, shape.columns) if shape else (box.side, box.side)
    units: dict[str, list[int]] = {}
    for cell in () if shape and shape.raw else range(height * width):
        row, column = divmod(cell, width)
        number = row // box.rows * box.rows + column // box.columns
        for unit in (f"row {row + 1}", f"column {column + 1}", f"box {number + 1}")[: 3 if regions is None else 2]:
            units.setdefault(unit, []).append(cell)
    return units | {f"{noun} {number}": list(cells) for number, cells in enumerate(regions or (), 1)}
