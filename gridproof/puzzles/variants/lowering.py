"""Short ways for a rule's `lower` to write its primitives. They take care of a cell that is named twice."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from gridproof.errors import require
from gridproof.modelling import constraints
from gridproof.modelling.flat import layers_of_rows, smallest_layers
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.primitives import Allowed, Automaton, Distinct, Primitive, Sum, Table
from gridproof.puzzles.variants.variables import remembered_rows

State = TypeVar("State", bound=Hashable)
Row = tuple[int, ...]

MAX_ROWS = constraints.MAX_ROWS


def distinct(layout: Layout, cells: Iterable[Cell]) -> Distinct:
    return Distinct(layout.indices(dict.fromkeys(cells)))


def relation(layout: Layout, cells: Sequence[Cell], holds: Callable[..., object], *clues: Hashable) -> Primitive:
    """A few cells satisfy `holds(*clues, *digits)`. The table is made once for each function and clues."""
    return listed(layout, cells, remembered_rows((tuple(layout.digits),) * len(cells), holds, clues))


def rows_where(side: int, width: int, holds: Callable[..., object]) -> list[Row]:
    return sorted(constraints.rows_where([range(1, side + 1)] * width, holds))


def listed(layout: Layout, cells: Sequence[Cell], rows: Iterable[Row]) -> Primitive:
    """The digits of the cells are one of these rows."""
    once = list(dict.fromkeys(cells))
    if len(once) < len(cells):
        firsts = [cells.index(cell) for cell in cells]
        agreeing = (row for row in rows if all(digit == row[first] for digit, first in zip(row, firsts)))
        rows = [tuple(row[cells.index(cell)] for cell in once) for row in agreeing]
    if len(once) == 1:
        return Allowed(layout.index(once[0]), frozenset(digit for (digit,) in rows))
    if len(once) <= 3:
        return Table(layout.indices(once), frozenset(rows))
    return Automaton(layout.indices(once), layers_of_rows(rows, len(once)))


def equation(
    layout: Layout,
    added: Iterable[Cell],
    subtracted: Iterable[Cell] = (),
    total: int = 0,
    when: Iterable[tuple[Cell, int]] = (),
) -> Sum:
    """Some cells less some others make the total. A cell counts as often as it is named."""
    return weighted(layout, [*((cell, 1) for cell in added), *((cell, -1) for cell in subtracted)], total, when)


def weighted(
    layout: Layout, terms: Iterable[tuple[Cell, int]], total: int = 0, when: Iterable[tuple[Cell, int]] = ()
) -> Sum:
    weights: Counter[Cell] = Counter()
    for cell, weight in terms:
        weights[cell] += weight
    kept = {cell: weight for cell, weight in weights.items() if weight}
    conditions = tuple((layout.index(cell), digit) for cell, digit in when)
    return Sum(layout.indices(kept), tuple(kept.values()), total, conditions)


def automaton(
    layout: Layout,
    cells: Sequence[Cell],
    start: State,
    step: Callable[[State, int], State | None],
    accepts: Callable[[State], object] = lambda state: True,
) -> Automaton:
    """The smallest automaton that reads the cells as `step` does. A step to None rejects."""
    require(len(set(cells)) == len(cells) > 0, "an automaton reads at least one cell, and none twice")
    numbers, states, layers = {start: 0}, [start], []
    for _ in cells:
        tried = ((state, digit, step(state, digit)) for state in states for digit in layout.digits)
        moves = [(state, digit, to) for state, digit, to in tried if to is not None]
        layers.append([(numbers[state], digit, numbers.setdefault(to, len(numbers))) for state, digit, to in moves])
        states = list(dict.fromkeys(to for _, _, to in moves))
    return Automaton(
        layout.indices(cells), smallest_layers(layers, (numbers[each] for each in states if accepts(each)))
    )
