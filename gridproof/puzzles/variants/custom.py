"""A setter's own rule on a few cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature
from typing import ClassVar

from gridproof.errors import InputError, require
from gridproof.puzzles.sketch import ORANGE, Sketch
from gridproof.puzzles.variants import strokes
from gridproof.puzzles.variants.layout import Cells, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.lowering import Row, listed, rows_where
from gridproof.puzzles.variants.primitives import Primitive
from gridproof.puzzles.variants.rule import Depth, OnCells, clue


class _Own(OnCells):
    depth = Depth.OVER_GRID

    def draw(self, sketch: Sketch, layout: Layout) -> None:
        strokes.enclose(sketch, self.cells, ORANGE)


@dataclass(frozen=True, init=False, repr=False)
class Predicate(_Own):
    """The digits of the cells, passed in order, satisfy a function. `label` names the rule in messages."""

    holds: Callable[..., object]
    label: str
    most: ClassVar[int] = 12

    def __init__(self, cells: CellsLike, holds: Callable[..., object], label: str = "predicate") -> None:
        super().__init__(cells)
        try:
            with suppress(ValueError):  # some built-in functions have no signature
                signature(holds).bind(*self.cells)
        except TypeError:
            raise InputError(f"a predicate on {named(self.cells)} is a function of {len(self.cells)} digits") from None
        self._set(holds=holds, label=label)

    def violations(self, grid: Grid) -> Iterator[str]:
        if not self.holds(*grid.read(self.cells)):
            yield f"it is false of {', '.join(map(str, grid.read(self.cells)))}"

    def tabulated(self, layout: Layout) -> tuple[Cells, list[Row]]:
        return self.cells, rows_where(layout.side, len(self.cells), self.holds)

    def __str__(self) -> str:
        return f"{self.label} {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class OneOf(_Own):
    """The digits of the cells, in order, are one of the allowed rows."""

    allowed: tuple[Row, ...]
    most: ClassVar[int] = 16
    _rows: ClassVar[frozenset[Row]]  # the same rows, to look one up; no field, so it is not stored

    def __init__(self, cells: CellsLike, allowed: Iterable[Sequence[int]]) -> None:
        super().__init__(cells)
        listing = list(allowed) if isinstance(allowed, Iterable) else [allowed]
        fitting = all(isinstance(row, Sequence) and len(row) == len(self.cells) for row in listing)
        require(fitting, f"each allowed row is a list of {len(self.cells)} digits")
        self._set(allowed=tuple(sorted({tuple(clue(digit, "a digit", most=16) for digit in row) for row in listing})))
        self._set(_rows=frozenset(self.allowed))

    def check(self, layout: Layout) -> None:
        super().check(layout)
        highest = max(map(max, self.allowed), default=1)
        require(highest <= layout.side, f"the grid has no digit {highest}")

    def violations(self, grid: Grid) -> Iterator[str]:
        if tuple(grid.read(self.cells)) not in self._rows:
            yield f"{', '.join(map(str, grid.read(self.cells)))} is not listed"

    def lower(self, layout: Layout) -> Iterator[Primitive]:
        yield listed(layout, self.cells, self._rows)

    def describe(self, layout: Layout) -> str:
        rows = ", ".join("-".join(map(str, row)) for row in self.allowed)
        return f"The cells {named(self.cells)} hold one of {rows}."


STORED = (OneOf,)
