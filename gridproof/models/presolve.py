"""The plain deductions that every translation makes first. They keep every solution, and number no variable anew."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from gridproof.modelling.flat import (
    Among,
    Automaton,
    DigitSet,
    Distinct,
    FlatConstraint,
    FlatModel,
    Linear,
    Table,
    When,
    impossible,
)

Domains = Sequence[tuple[int, ...]]

#: With more values than this, a sum has too many sets of them.
_MOST_VALUES_IN_SETS = 16


def presolved(model: FlatModel, *, sets: bool = True) -> FlatModel:
    """Narrow the domains, and drop what they settle. Every constraint of the result is among its `constraints`.

    With `sets`, a sum of values that all differ becomes the sets of values that make it.
    """
    constraints = [*model.constraints, *model.implied]
    if sets:
        constraints = list(_with_sums_as_sets(constraints, model.domains))
    left = _narrowed(model.domains, [each for each in constraints if not each.when])
    if not all(left):
        return replace(model, domains=[values[:1] for values in model.domains], constraints=[impossible()], implied=())
    domains = [tuple(sorted(values)) for values in left]
    kept = []
    for constraint in dict.fromkeys(constraints):
        when = _undecided(constraint.when, left)
        if when is not None and (restricted := _restricted(constraint, left, domains)):
            kept.append(restricted._replace(when=when) if when else restricted)
    return replace(model, domains=domains, constraints=kept, implied=())


def reach(weights: Iterable[int], domains: Iterable[Sequence[int]]) -> tuple[int, int]:
    """The least and the most that a weighted sum can be."""
    least = most = 0
    for weight, values in zip(weights, domains):
        low, high = weight * values[0], weight * values[-1]
        least, most = (least + low, most + high) if weight > 0 else (least + high, most + low)
    return least, most


@lru_cache(maxsize=16_384)
def sets_summing_to(total: int, size: int, values: tuple[int, ...]) -> tuple[frozenset[int], ...]:
    """The sets of so many of the rising `values`."""
    if size == 0 or size > len(values) or not sum(values[:size]) <= total <= sum(values[-size:]):
        return (frozenset(),) if size == total == 0 else ()
    tops = range(size - 1, len(values))
    return tuple(
        rest | {values[top]} for top in tops for rest in sets_summing_to(total - values[top], size - 1, values[:top])
    )


def _with_sums_as_sets(constraints: Sequence[FlatConstraint], domains: Domains) -> Iterator[FlatConstraint]:
    #: For each `when` and variable, a bit for each variable that it then differs from, and for itself.
    differing = defaultdict[tuple[When, int], int](int)
    has_equation = any(type(each) is Linear and each.low == each.high for each in constraints)
    for constraint in constraints if has_equation else ():
        if isinstance(constraint, Distinct | DigitSet):
            group = bits(constraint.variables)
            for variable in constraint.variables:
                differing[constraint.when, variable] |= group
    for constraint in constraints:
        if type(constraint) is Linear and constraint.low == constraint.high and set(constraint.weights) in ({1}, {-1}):
            variables, weights, total, _, when = constraint
            group = bits(variables)
            if all(group & ~(differing[(), each] | differing[when, each]) == 0 for each in variables):
                values = tuple(sorted(set().union(*(domains[each] for each in variables))))
                if len(values) <= _MOST_VALUES_IN_SETS:
                    constraint = DigitSet(variables, sets_summing_to(total * weights[0], len(variables), values), when)
        yield constraint


def _narrowed(domains: Domains, constraints: Sequence[FlatConstraint]) -> list[set[int]]:
    """What single variables are allowed, and then each fixed value struck from the variables that must differ."""
    left = list(map(set, domains))
    groups_of = defaultdict[int, list[tuple[int, ...]]](list)
    for constraint in constraints:
        if isinstance(constraint, Table) and len(constraint.variables) == 1:
            left[constraint.variables[0]] &= {value for (value,) in constraint.rows}
        elif isinstance(constraint, Distinct | DigitSet):
            in_some_set = frozenset().union(*constraint.sets) if isinstance(constraint, DigitSet) else None
            for variable in constraint.variables:
                groups_of[variable].append(constraint.variables)
                if in_some_set is not None:
                    left[variable] &= in_some_set
    fixed = [(variable, *left[variable]) for variable in groups_of if len(left[variable]) == 1]
    for variable, value in fixed:
        for group in groups_of[variable]:
            for other in group:
                if value in (values := left[other]) and other != variable:
                    values.remove(value)
                    if len(values) == 1:
                        fixed.append((other, *values))
    return left


def _undecided(when: When, left: Sequence[set[int]]) -> When | None:
    """The conditions that may fail, one for each variable. None if they cannot all hold."""
    allowed: dict[int, frozenset[int]] = {}
    for variable, values in when:
        allowed[variable] = values & allowed.get(variable, left[variable])
        if not allowed[variable]:
            return None
    return tuple(Among(variable, values) for variable, values in allowed.items() if len(values) < len(left[variable]))


def _restricted(constraint: FlatConstraint, left: Sequence[set[int]], domains: Domains) -> FlatConstraint | None:
    """The constraint without what the domains rule out, or None if it plainly holds."""
    scope = constraint.variables
    match constraint:
        case Linear(_, weights, low, high):
            least, most = reach(weights, (domains[variable] for variable in scope))
            low, high = max(low, least), min(high, most)
            if low > high:
                return impossible()
            return None if (low, high) == (least, most) else Linear(scope, weights, low, high)
        case Distinct():
            if not constraint.when:  # narrowing has struck the fixed values from the rest
                scope = tuple(variable for variable in scope if len(left[variable]) > 1)
            if len(set().union(*(left[variable] for variable in scope))) < len(scope):
                return impossible()
            return Distinct(scope) if len(scope) > 1 else None
        case Table(_, rows):
            live = _live_rows(rows, tuple(domains[variable] for variable in scope))
            return None if live is None else Table(scope, live) if live else impossible()
        case DigitSet(_, sets):
            offered = [left[variable] for variable in scope]
            available = set().union(*offered)
            fitting = tuple(each for each in sets if each <= available and not any(map(each.isdisjoint, offered)))
            return DigitSet(scope, fitting) if fitting else impossible()
        case Automaton(_, layers):
            moves = (tuple(move for move in layer if move[1] in left[each]) for each, layer in zip(scope, layers))
            return Automaton(scope, live_layers) if all(live_layers := tuple(moves)) else impossible()
        case _:
            assert_never(constraint)


@lru_cache(maxsize=4096)
def _live_rows(
    rows: frozenset[tuple[int, ...]], domains: tuple[tuple[int, ...], ...]
) -> frozenset[tuple[int, ...]] | None:
    """None if every filling is a row."""
    live, fillings = list(rows), 1
    for place, values in enumerate(map(set, domains)):
        live = [row for row in live if row[place] in values]
        fillings *= len(values)
    return None if len(live) == fillings else frozenset(live)


def bits(positions: Iterable[int]) -> int:
    return sum([1 << position for position in positions])


@lru_cache(maxsize=4096)
def members(mask: int) -> tuple[int, ...]:
    """The positions of the bits."""
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(found)
