"""A rule states itself in `constraints` or in `lower`, and gets the other from here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, assert_never

from gridproof.errors import InputError
from gridproof.modelling import (
    Condition,
    Constraint,
    Variable,
    all_different,
    all_of,
    automaton,
    implies,
    one_set_of,
    sum_of,
    table,
)
from gridproof.modelling.constraints import (
    Accepted,
    AllDifferent,
    AllOf,
    AnyOf,
    InSets,
    InTable,
    OnItems,
    Row,
    rows_where,
    unpacked,
)
from gridproof.modelling.expressions import Comparison
from gridproof.puzzles.variants import lowering, primitives
from gridproof.puzzles.variants.layout import Cell, Layout
from gridproof.puzzles.variants.primitives import Primitive
from gridproof.puzzles.variants.rule import Rule
from gridproof.puzzles.variants.variables import Variables


def constraints_from(lower: Callable[[Any, Layout], Any], rule: Rule, grid: Variables) -> Iterator[Constraint]:
    layout = Layout(grid.side, grid.regions, grid.rules, shape=grid.shape)
    return (_as_constraint(primitive, grid) for primitive in checked_primitives(rule, lower(rule, layout)))


def primitives_from(constraints: Callable[[Any, Variables], Any], rule: Rule, layout: Layout) -> Iterator[Primitive]:
    grid = Variables.of(layout)
    stated = all_of(unpacked([constraints(rule, grid)]))
    if grid.is_extended:
        raise InputError(f"the rule {rule.name} has hidden variables, which no primitive can state; use its model")
    return _as_primitives(stated, layout)


def checked_primitives(rule: Rule, primitives: Any) -> Iterator[Primitive]:
    """What a `lower` gave. Whatever is no primitive is an error, lest it be skipped."""
    if not isinstance(primitives, Iterable):
        raise InputError(f"`lower` of the rule {rule.name} must yield its primitives")
    for primitive in primitives:
        if not isinstance(primitive, Primitive):
            advice = "; write `yield from` for several" if isinstance(primitive, Iterable) else ""
            kind = type(primitive).__name__
            raise InputError(f"`lower` of the rule {rule.name} yields a {kind}, which is no primitive{advice}")
        yield primitive


def _as_constraint(primitive: Primitive, grid: Variables) -> Constraint:
    def variables(cells: Iterable[int]) -> list[Variable]:
        if not all(cell in range(len(grid.values)) for cell in cells):
            raise InputError(f"{primitive} names a cell that the grid lacks")
        return [grid.values[cell] for cell in cells]

    match primitive:
        case primitives.Allowed(cell, digits):
            return variables([cell])[0].among(digits)
        case primitives.Distinct(cells):
            return all_different(variables(cells))
        case primitives.Table(cells, rows):
            return table(variables(cells), rows)
        case primitives.Sum(cells, weights, total, when):
            equation = sum_of(cell * weight for cell, weight in zip(variables(cells), weights, strict=True)) == total
            return implies([variables([cell])[0] == digit for cell, digit in when], equation)
        case primitives.DistinctSum(cells, total):
            return all_of(all_different(variables(cells)), sum_of(variables(cells)) == total)
        case primitives.DigitSet(cells, sets):
            return one_set_of(variables(cells), sets)
        case primitives.AtLeast(cells, digit, times):
            return sum_of(cell.among([digit]) for cell in variables(cells)) >= times
        case primitives.Automaton(cells, layers):
            placed = ((place, *move) for place, layer in enumerate(layers) for move in layer)
            moves = {((place, state), digit): (place + 1, following) for place, state, digit, following in placed}
            return automaton(variables(cells), (0, 0), moves)
        case _:
            assert_never(primitive)


def _as_primitives(constraint: Constraint, layout: Layout) -> Iterator[Primitive]:
    """What has no primitive of its own becomes the table of its cells."""
    indices = tuple(dict.fromkeys(variable.index for variable in constraint.variables()))
    cells = [layout.shape.cells[index] for index in indices]
    items = constraint.items if isinstance(constraint, OnItems) else ()
    is_on_cells = len(items) == len(indices) > 0 and all(isinstance(item, Variable) for item in items)
    match constraint:
        case AllOf(parts):
            yield from (primitive for part in parts for primitive in _as_primitives(part, layout))
        case AllDifferent() if is_on_cells:
            yield primitives.Distinct(indices)
        case InSets(_, sets) if is_on_cells:
            yield primitives.DigitSet(indices, sets)
        case InTable(_, rows) if is_on_cells:
            yield lowering.listed(layout, cells, rows)
        case Accepted(_, moves, finals) if is_on_cells:
            yield lowering.automaton(layout, cells, 0, lambda *step: moves.get(step), finals.__contains__)
        case Comparison() | AnyOf() if counted := _as_sum(constraint) or _as_count(constraint):
            yield counted
        case _ if not cells:
            yield primitives.Sum((), (), int(not constraint.holds(())))
        case _:
            yield lowering.listed(layout, cells, tabulated(constraint, cells, layout))


def tabulated(constraint: Constraint, cells: Sequence[Cell], layout: Layout) -> frozenset[Row]:
    """Each way to fill the constraint's cells in which it holds."""
    values, indices = [0] * len(layout.shape.cells), layout.indices(cells)

    def holds(*row: int) -> bool:
        for index, digit in zip(indices, row):
            values[index] = digit
        return constraint.holds(values)

    return rows_where([layout.digits] * len(cells), holds)


def _as_sum(constraint: Constraint) -> primitives.Sum | None:
    """An equation between cells, perhaps implied by some cells' digits."""
    *escapes, equation = constraint.parts if isinstance(constraint, AnyOf) and constraint.parts else [constraint]
    premises = [~each for each in escapes if isinstance(each, Condition)]
    when = tuple((each.variable.index, *each.allowed) for each in premises if len(each.allowed) == 1)
    if len(when) < len(escapes) or not isinstance(equation, Comparison) or equation.relation != "==":
        return None
    terms = equation.expression.terms
    cells = tuple(term.index for term in terms if isinstance(term, Variable))
    total = -equation.expression.constant
    return primitives.Sum(cells, tuple(terms.values()), total, when) if len(cells) == len(terms) else None  # type: ignore[arg-type]


def _as_count(constraint: Constraint) -> primitives.AtLeast | None:
    """At least so many of some cells hold one digit."""
    if not isinstance(constraint, Comparison) or constraint.relation != "<=":
        return None
    terms = constraint.expression.terms
    cells = {term.variable.index for term in terms}
    digits = {term.allowed if isinstance(term, Condition) else frozenset[int]() for term in terms}
    if len(cells) < len(terms) or set(terms.values()) != {-1} or list(map(len, digits)) != [1]:
        return None
    return primitives.AtLeast(tuple(sorted(cells)), min(digits.pop()), constraint.expression.constant)
