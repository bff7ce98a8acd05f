"""A setter's own rule on a few cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature
from typing import Any, ClassVar, Self

from gridproof.errors import InputError, require
from gridproof.modelling import Constraint, all_of, stored
from gridproof.modelling.constraints import InTable, Row, rows_where
from gridproof.puzzles.variants.layout import Cells, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.rule import OnCells, Rule, clue, require_digits
from gridproof.puzzles.variants.variables import Variables


@dataclass(frozen=True, init=False, repr=False)
class Predicate(OnCells):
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

    def tabulated(self, layout: Layout) -> tuple[Cells, frozenset[Row]]:
        return self.cells, rows_where([layout.digits] * len(self.cells), self.holds)

    def __str__(self) -> str:
        return f"{self.label} {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class OneOf(OnCells):
    """The digits of the cells, in order, are one of the allowed rows."""

    allowed: tuple[Row, ...]
    most: ClassVar[int] = 16
    _rows: ClassVar[frozenset[Row]]  # the same rows, to look one up; no field, so it is not stored

    def __init__(self, cells: CellsLike, allowed: Iterable[Sequence[int]]) -> None:
        super().__init__(cells)
        listing = list(allowed) if isinstance(allowed, Iterable) else [allowed]
        fitting = all(isinstance(row, Sequence) and len(row) == len(self.cells) for row in listing)
        require(fitting, f"each allowed row is a list of {len(self.cells)} digits")
        self._set(allowed=tuple(sorted({tuple(clue(digit, "a digit", 0, 16) for digit in row) for row in listing})))
        self._set(_rows=frozenset(self.allowed))

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_digits(layout, sorted(set().union(*self.allowed), reverse=True))

    def violations(self, grid: Grid) -> Iterator[str]:
        if tuple(grid.read(self.cells)) not in self._rows:
            yield f"{', '.join(map(str, grid.read(self.cells)))} is not listed"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield InTable(tuple(grid.read(self.cells)), self._rows)

    def describe(self, layout: Layout) -> str:
        if len(self.cells) == 1:
            return super().describe(layout)
        rows = ", ".join("-".join(map(str, row)) for row in self.allowed)
        return f"The cells {named(self.cells)} hold one of {rows}."

    def __str__(self) -> str:
        if len(self.cells) > 1:
            return super().__str__()
        return f"{self.cells[0]} is {' or '.join(str(digit) for (digit,) in self.allowed) or 'no digit'}"


@dataclass(frozen=True, init=False, repr=False)
class Modelled(Rule):
    """A setter's own rule as a file keeps it when its table would be too large: as the constraints that it yields."""

    label: str
    #: As `modelling.stored` writes a constraint. A variable is a cell's index.
    constraint: Any

    def __init__(self, label: str, constraint: Any) -> None:
        self._set(label=str(label), constraint=constraint)

    @classmethod
    def of(cls, rule: Rule, layout: Layout) -> Self:
        grid = Variables.of(layout)
        stated = all_of(grid.stated_by(rule))
        require(not grid.is_extended, "its hidden variables cannot be stored")
        return cls(str(rule), stored.written(stated))

    def check(self, layout: Layout) -> None:
        is_as_written = stored.written(all_of(self.constraints(Variables.of(layout)))) == self.constraint
        require(is_as_written, "its constraints are malformed")

    def violations(self, grid: Grid) -> Iterator[str]:
        if not all_of(self.constraints(Variables.of(grid))).holds(grid.values):
            yield "its constraints do not hold"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield stored.restored(self.constraint, grid.values)

    def __hash__(self) -> int:
        return hash(self.label)

    def __str__(self) -> str:
        return self.label


STORED = (OneOf, Modelled)
