"""The grid as a rule's `constraints` see it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Self

from gridproof.errors import InputError
from gridproof.modelling import Constraint, Model, Variable, all_different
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

    def hidden(self, values: Iterable[int]) -> Variable:
        return self.model.hidden(values)

    def distinct(self, cells: Iterable[Cell]) -> Constraint:
        """Different cells differ. One that is named twice counts once."""
        return all_different(self.read(dict.fromkeys(cells)))

    def relation(self, cells: Iterable[Cell], holds: Callable[..., object], *clues: Hashable) -> Constraint:
        """A few cells satisfy `holds(*clues, *digits)`. The table is made once for each function and clues."""
        scope = tuple(self.read(cells))
        return InTable(scope, remembered_rows(tuple(variable.values for variable in scope), holds, clues))

    def stated_by(self, rule: "Rule") -> Iterator[Constraint]:
        """What `constraints` yields. Every solver takes it from here, so none can skip what is no constraint."""
        try:
            yield from map(as_constraint, unpacked([rule.constraints(self)]))
        except InputError as fault:
            is_named = f"rule {rule.name}" in str(fault)
            raise fault if is_named else InputError(f"the rule {rule.name}: {fault}") from None


@lru_cache(maxsize=1024)
def remembered_rows(
    domains: tuple[Row, ...], holds: Callable[..., object], clues: tuple[Hashable, ...]
) -> frozenset[Row]:
    return rows_where(domains, partial(holds, *clues))
