"""What every rule is: a check in a setter's words, constraints for the solvers, a sentence and a drawing."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, ClassVar

from gridproof.errors import InputError, require
from gridproof.puzzles.sketch import Sketch
from gridproof.puzzles.variants.layout import Cell, Cells, CellsLike, Grid, Layout, cells_of, is_whole, named

if TYPE_CHECKING:  # a classic Sudoku has no need of these, and starts sooner without them
    from gridproof.modelling import Constraint
    from gridproof.puzzles.variants.primitives import Primitive
    from gridproof.puzzles.variants.variables import Variables

#: No clue on a 16x16 grid needs more, and the solvers' arithmetic is safe below it.
MAX_CLUE = 10_000
#: The two ways in which a rule can state itself to solvers.
_STATEMENTS = {"constraints", "lower"}


class Depth(IntEnum):
    """The order in which the rules' marks cover one another. The grid's own lines come between the last two."""

    SHADING = 0
    LINES = 1
    CELLS = 2
    OVER_GRID = 3


class Rule(ABC):
    """A rule of your own needs `violations`, and either a few `cells` that it reads or `constraints`."""

    #: The kind of rule, as results list it. By default the class's name, as in anti-knight.
    name: ClassVar[str]
    #: The rule in a setter's words, for books and links. It names its mark by shape or tag, so that grey print will do.
    sentence: ClassVar[str] = ""
    #: A letter or two that tell its mark from others of the same shape.
    tag: ClassVar[str] = ""
    depth: ClassVar[Depth] = Depth.LINES
    #: A class that defines both goes by `lower`. That is the older, so its `constraints` may be any method of its own.
    _goes_by_lower: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", cls.__name__).lower()
        # A dataclass's equality would overlook any attribute that is no field.
        not_inherited = ["__eq__"]
        # Whatever comes after the checker, in the order of the bases, would state a parent's rule.
        checker = next(place for place, each in enumerate(cls.__mro__) if "violations" in vars(each))
        current = {name for each in cls.__mro__[: checker + 1] for name in vars(each)}
        not_inherited += {"sentence", "describe", "tag", "tabulated"} - current
        if not _STATEMENTS & current:
            not_inherited += (*_STATEMENTS, "_goes_by_lower")
        for attribute in not_inherited:
            if attribute not in vars(cls):
                setattr(cls, attribute, getattr(Rule, attribute))
        stated = next(vars(each) for each in cls.__mro__ if _STATEMENTS & vars(each).keys())
        cls._goes_by_lower = stated.get("_goes_by_lower", stated.keys() >= _STATEMENTS)
        if "lower" not in stated:
            cls.lower = _lower_by(stated["constraints"])  # type: ignore[method-assign]
        if "constraints" not in stated:
            cls.constraints = _constraints_by(stated["lower"])  # type: ignore[method-assign]

    @abstractmethod
    def violations(self, grid: Grid) -> Iterable[str]:
        """Each way in which a filled grid breaks this rule. This is the checker, so it never calls the model."""

    def constraints(self, grid: "Variables") -> "Iterable[Constraint]":
        """Constraints that allow exactly the grids that `violations` does, given that no house repeats a digit.

        Certificates rest on them, so they define the rule. What only speeds up solvers goes to `grid.model.implied`.
        """
        from gridproof.modelling.constraints import InTable

        cells, rows = self.tabulated(grid)
        yield InTable(tuple(grid.read(cells)), rows)

    def lower(self, layout: Layout) -> "Iterable[Primitive]":
        """The same as primitives. A rule that defines either of the two gets the other."""
        from gridproof.puzzles.variants.lowering import listed

        yield listed(layout, *self.tabulated(layout))

    def _stated(self, grid: "Variables") -> "Iterable[Constraint]":
        kind = type(self)  # an attribute of the rule's own may be called `constraints` too
        return (_constraints_by(kind.lower) if self._goes_by_lower else kind.constraints)(self, grid)

    def tabulated(self, layout: Layout) -> tuple[Cells, frozenset[tuple[int, ...]]]:
        """The rule's cells, and each way to fill them in which `violations` finds nothing."""
        from gridproof.modelling.constraints import rows_where

        cells = tuple(dict.fromkeys(cells_of(getattr(self, "cells", ()))))
        require(cells, f"the rule {self.name} needs `cells`, `constraints` or `lower`")
        digits = _Only(self.name, layout)
        grid, indices = Grid.of(layout, digits), layout.indices(cells)

        def holds(*row: int) -> bool:
            digits.known.update(zip(indices, row))
            return next(iter(self.violations(grid)), None) is None

        return cells, rows_where([layout.digits] * len(cells), holds)

    def check(self, layout: Layout) -> None:
        """Raise `InputError` unless the rule fits this grid."""
        layout.indices(cells_of(getattr(self, "cells", ())))

    def draw(self, sketch: Sketch, layout: Layout) -> None:  # noqa: B027
        """Add the rule's marks to a picture. A rule that adds none is written out under the grid."""

    def describe(self, layout: Layout) -> str:
        """What a player is told: the `sentence`, or else the rule as messages name it."""
        return self.sentence or f"{str(self)[:1].upper()}{str(self)[1:].rstrip('.')}."

    def __eq__(self, other: object) -> bool:
        try:
            return type(other) is type(self) and self.__getstate__() == other.__getstate__()
        except ValueError:  # arrays do not say whether they are equal
            return False

    def __hash__(self) -> int:
        return hash((type(self), str(self)))

    def __str__(self) -> str:
        cells = cells_of(getattr(self, "cells", ()))
        return f"{self.name} {named(cells)}" if cells else self.name

    def _set(self, **fields: Any) -> None:
        vars(self).update(fields)


@dataclass(frozen=True, init=False, repr=False)
class OnCells(Rule):
    """A rule about the cells that it is given."""

    cells: Cells
    fewest: ClassVar[int] = 1
    most: ClassVar[int] = 1024
    may_revisit: ClassVar[bool] = False

    def __init__(self, cells: CellsLike) -> None:
        self._set(cells=cells_of(cells))
        count = len(self.cells)
        if not self.fewest <= count <= self.most:
            wanted = self.most if self.fewest == self.most else f"{self.fewest} to {self.most}"
            raise InputError(f"{self.name} takes {wanted} cells, not {count}: {named(self.cells[:9]) or 'none'}")
        if not self.may_revisit and len(set(self.cells)) < count:
            twice = next(cell for cell in self.cells if self.cells.count(cell) > 1)
            raise InputError(f"{self.name} names {twice} twice")

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True, init=False, repr=False)
class OnGroups(Rule):
    """A rule that compares groups of cells."""

    groups: tuple[Cells, ...]

    def __init__(self, groups: Iterable[CellsLike]) -> None:
        require(isinstance(groups, Iterable) and not isinstance(groups, str), f"{self.name} takes a list of groups")
        self._set(groups=tuple(map(cells_of, groups)))
        require(self.groups and all(self.groups), f"{self.name} takes groups of at least one cell")

    def check(self, layout: Layout) -> None:
        layout.indices(cell for group in self.groups for cell in group)

    def __repr__(self) -> str:
        return f"<{self}>"


def _lower_by(constraints: Callable[..., Any]) -> Callable[..., Any]:
    def lower(rule: Rule, layout: Layout) -> "Iterable[Primitive]":
        from gridproof.puzzles.variants.conversion import primitives_from

        return primitives_from(constraints, rule, layout)

    return lower


def _constraints_by(lower: Callable[..., Any]) -> Callable[..., Any]:
    def constraints(rule: Rule, grid: "Variables") -> "Iterable[Constraint]":
        from gridproof.puzzles.variants.conversion import constraints_from

        return constraints_from(lower, rule, grid)

    return constraints


def clue(number: Any, what: str, least: int = 1, most: int = MAX_CLUE) -> int:
    if not is_whole(number) or not least <= number <= most:
        raise InputError(f"{what} is a whole number from {least} to {most:,}, not {repr(number)[:40]}")
    return int(number)


def flag(truth: Any, what: str) -> bool:
    require(isinstance(truth, bool), f"{what} is True or False, not {repr(truth)[:40]}")
    return bool(truth)


def digits_in(listed: Any) -> tuple[int, ...]:
    require(isinstance(listed, Iterable), f"digits are a list, such as [1, 2], not {repr(listed)[:40]}")
    digits = tuple(sorted({clue(digit, "a digit", 0, 16) for digit in listed}))
    require(digits, "at least one digit is needed")
    return digits


def rules_in(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    require(isinstance(rules, Iterable) and not isinstance(rules, str), "rules are a list, such as [AntiKnight()]")
    listed = tuple(rules)
    for rule in listed:
        if not isinstance(rule, Rule):
            raise InputError(f"{repr(rule)[:60]} is no rule; take one from gridproof.rules, such as AntiKnight()")
    return listed


def cells_in(held: object) -> Iterator[Cell]:
    """Each cell that a rule names, in any of its attributes."""
    if isinstance(held, Cell):
        yield held
    elif isinstance(held, Rule | tuple) and not is_table(held):
        for each in vars(held).values() if isinstance(held, Rule) else held:
            yield from cells_in(each)


def is_table(held: object) -> bool:
    """Whether it is rows of plain numbers, of which a rule may hold thousands."""
    first = held[0] if isinstance(held, tuple) and held else None
    return type(first) is tuple and all(type(each) is int for each in first)


def require_in_grid(layout: Layout, cells: Iterable[Cell]) -> None:
    for cell in cells:
        layout.index(cell)
        require(cell in layout, f"{cell} is not in the grid itself")


def require_digits(layout: Layout, digits: Iterable[int]) -> None:
    for digit in digits:
        require(digit in layout.digits, f"the grid has no digit {digit}")


def require_lines(layout: Layout) -> None:
    require(not layout.shape.raw, "it needs rows and columns that repeat no digit, and this grid is raw")


def require_square(layout: Layout) -> None:
    require(layout.shape.rows == layout.shape.columns, "it needs a square grid")


def repeats(grid: Grid, cells: Iterable[Cell]) -> Iterator[str]:
    first: dict[int, Cell] = {}
    for cell in cells:
        if first.setdefault(grid[cell], cell) != cell:
            yield f"{grid[cell]} is in both {first[grid[cell]]} and {cell}"


class _Only(Sequence[int]):
    """The digits of the cells that a rule declares. To read another, in any way, would make its table wrong."""

    def __init__(self, name: str, layout: Layout) -> None:
        self._name, self._layout, self.known = name, layout, dict[int, int]()

    def __len__(self) -> int:
        return len(self._layout.shape.cells)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(index := range(len(self))[place], range):
            return [self[each] for each in index]
        if index not in self.known:
            cell = self._layout.shape.cells[index]
            raise InputError(f"the rule {self._name} reads {cell}, which is not among its `cells`")
        return self.known[index]
