"""The grid as a rule's `constraints` see it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Self

from gridproof.errors import InputError
from gridproof.modelling import Condition, Constraint, Model, Variable, all_different, implies
from gridproof.modelling.constraints import InTable, Row, as_constraint, rows_where, unpacked
from gridproof.puzzles.variants.layout import Cell, Filled, Layout

if TYPE_CHECKING:
    from gridproof.puzzles.variants.rule import Rule


@dataclass(frozen=True, eq=False)
class Variables(Filled[Variable]):
    """`grid[cell]` is the cell's variable, and `grid.read(cells)` a list of them."""

    model: Model

    @classmethod
    def of(cls, layout: Layout) -> Self:
        """A new model, with a variable for each cell and no constraint yet."""
        model = Model()
        model.grid(layout.shape.rows, layout.shape.columns, layout.digits)
        for _, board in layout.shape.extras:
            model.row(board.size, layout.digits)
        return cls(layout.side, layout.regions, layout.rules, list(model.variables), model, shape=layout.shape)

    @property
    def is_extended(self) -> bool:
        """Whether a rule has put a variable or a constraint into the model, beside what it yields."""
        return len(self.model.variables) > len(self.values) or bool(self.model.constraints)

    def hidden(self, values: Iterable[int]) -> Variable:
        return self.model.hidden(values)

    def distinct(self, cells: Iterable[Cell]) -> Constraint:
        """Different cells differ. One that is named twice counts once."""
        return all_different(self.read(dict.fromkeys(cells)))

    def relation(self, cells: Iterable[Cell], holds: Callable[..., object], *clues: Hashable) -> Constraint:
        """A few cells satisfy `holds(*clues, *digits)`. The table is made once for each function and clues."""
        scope = tuple(self.read(cells))
        return InTable(scope, remembered_rows(tuple(variable.values for variable in scope), holds, clues))

    def equal(self, one: Cell, other: Cell) -> Condition:
        """That two cells hold one digit, as a condition. All rules share it, so a solver learns of it once."""
        pair = min(one, other), max(one, other)
        if pair not in self._equalities:
            is_equal = self._equalities[pair] = self.hidden((0, 1)).among([1])
            self.model.add(implies(is_equal, self[one] == self[other]), implies(~is_equal, self[one] != self[other]))
        return self._equalities[pair]

    @cached_property
    def _equalities(self) -> dict[tuple[Cell, Cell], Condition]:
        return {}

    def element(self, place: Variable, cells: Sequence[Cell], value: Variable | int) -> Iterator[Constraint]:
        """The cell at this place among them, counted from 1, holds the value."""
        yield place.among(range(1, len(cells) + 1))
        yield from (implies(place == number, self[cell] == value) for number, cell in enumerate(cells[:16], 1))

    def stated_by(self, rule: "Rule") -> Iterator[Constraint]:
        """What `constraints` yields. Every solver takes it from here, so none can skip what is no constraint."""
        try:
            yield from map(as_constraint, unpacked([rule._stated(self)]))
        except InputError as fault:
            is_named = f"rule {rule.name}" in str(fault)
            raise fault if is_named else InputError(f"the rule {rule.name}: {fault}") from None


@lru_cache(maxsize=1024)
def remembered_rows(
    domains: tuple[Row, ...], holds: Callable[..., object], clues: tuple[Hashable, ...]
) -> frozenset[Row]:
    return rows_where(domains, partial(holds, *clues))
