"""The constraints that no operator makes. Each keeps what its user wrote, and can tell whether that holds."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from math import prod
from typing import Any

from gridproof.errors import InputError, require
from gridproof.modelling.expressions import (
    Condition,
    Constraint,
    Expression,
    Operand,
    Values,
    Variable,
    as_expression,
    brief,
    wholes,
    within_limits,
)

Row = tuple[int, ...]
#: A state, a value, and the state that it leads to.
Move = tuple[int, int, int]

MAX_VALUES = 65_536
#: The rows of a table or the moves of an automaton; six digits of a 9x9 Sudoku are within it.
MAX_ROWS = 600_000
#: Python's own stack sets this.
MAX_DEPTH = 200
MAX_CONNECTED = 1024
_SINGLE = (Expression, Constraint, str)


@dataclass(frozen=True, eq=False, repr=False)
class OnItems(Constraint):
    items: tuple[Expression, ...]

    def read(self, values: Values) -> Row:
        return tuple([item.value(values) for item in self.items])

    def variables(self) -> Iterator[Variable]:
        for item in self.items:
            if type(item) is Variable:
                yield item
            else:
                yield from item.variables()

    def __repr__(self) -> str:
        return f"{NAMES[type(self)]}({list(self.items)})"


class AllDifferent(OnItems):
    def holds(self, values: Values) -> bool:
        return len(set(self.read(values))) == len(self.items)


@dataclass(frozen=True, eq=False, repr=False)
class InTable(OnItems):
    rows: frozenset[Row]

    def holds(self, values: Values) -> bool:
        return self.read(values) in self.rows


@dataclass(frozen=True, eq=False, repr=False)
class InSets(OnItems):
    sets: tuple[frozenset[int], ...]

    def holds(self, values: Values) -> bool:
        taken = frozenset(self.read(values))
        return len(taken) == len(self.items) and taken in self.sets


@dataclass(frozen=True, eq=False, repr=False)
class Accepted(OnItems):
    """The items lead from state 0 to a final state."""

    moves: Mapping[tuple[int, int], int]
    finals: frozenset[int]

    def holds(self, values: Values) -> bool:
        state = 0
        for value in self.read(values):
            state = self.moves.get((state, value), -1)
        return state in self.finals


@dataclass(frozen=True, eq=False, repr=False)
class Connected(OnItems):
    """`neighbours` lists, for each item, the places of those beside it. With a `size`, just so many items hold."""

    items: tuple[Condition, ...]
    neighbours: tuple[tuple[int, ...], ...]
    size: int | None = None

    def holds(self, values: Values) -> bool:
        unreached = {place for place, item in enumerate(self.items) if item.holds(values)}
        reached = [unreached.pop()] if unreached else []
        for place in reached:
            reached += unreached.intersection(self.neighbours[place])
            unreached.difference_update(self.neighbours[place])
        return not unreached and self.size in (None, len(reached))


@dataclass(frozen=True, eq=False, repr=False)
class Combination(Constraint):
    parts: tuple[Constraint, ...]
    depth: int

    def variables(self) -> Iterator[Variable]:
        for part in self.parts:
            yield from part.variables()

    def __repr__(self) -> str:
        return f"{NAMES[type(self)]}({', '.join(map(repr, self.parts)) if self.depth < 4 else '...'})"


class AnyOf(Combination):
    def holds(self, values: Values) -> bool:
        return any(part.holds(values) for part in self.parts)


class AllOf(Combination):
    def holds(self, values: Values) -> bool:
        return all(part.holds(values) for part in self.parts)


NAMES: dict[type[Constraint], str] = {
    AllDifferent: "all_different",
    InTable: "table",
    InSets: "one_set_of",
    Accepted: "automaton",
    Connected: "connected",
    AnyOf: "any_of",
    AllOf: "all_of",
}


def all_different(*items: Operand | Iterable[Operand]) -> Constraint:
    """No two of the items are equal. Pass them one by one, or as a list."""
    return AllDifferent(_items(unpacked(items)))


def table(items: Iterable[Operand], rows: Iterable[Sequence[int]]) -> Constraint:
    """The items, read in order, are one of the rows."""
    scope, listed = _items(items), frozenset(tuple(wholes(row, "a table's row")) for row in _few(rows, "rows"))
    require(all(len(row) == len(scope) for row in listed), f"each row of this table needs {len(scope)} values")
    return InTable(scope, listed)


def relation(items: Iterable[Operand], holds: Callable[..., object]) -> Constraint:
    """The table of the values for which `holds(*values)` is true. Every filling is tried."""
    scope = _items(items)
    return InTable(scope, rows_where(list(map(possible_values, scope)), holds))


def one_set_of(items: Iterable[Operand], sets: Iterable[Iterable[int]]) -> Constraint:
    """The items differ, and together they are one of the sets, in any order."""
    scope, listed = _items(items), (frozenset(wholes(each, "a set")) for each in _few(sets, "sets"))
    distinct_sets = tuple(dict.fromkeys(listed))
    require(all(len(each) == len(scope) for each in distinct_sets), f"each set needs {len(scope)} different values")
    return InSets(scope, distinct_sets)


def automaton(
    items: Iterable[Operand],
    start: Hashable,
    step: Callable[[Any, int], Hashable | None] | Mapping[tuple[Any, int], Hashable],
    accepts: Callable[[Any], object] | Collection[Hashable] = lambda state: True,
) -> Constraint:
    """Reading the items in order from the state `start` ends in a state that `accepts`.

    `step(state, value)` is the next state, or None to reject. It may be a dictionary, and `accepts` a set of states.
    """
    require(callable(step) or isinstance(step, Mapping), "an automaton's step is a function or a dictionary")
    require(callable(accepts) or isinstance(accepts, Collection), "an automaton accepts by a function or a set")
    follow = step if callable(step) else lambda state, value: step.get((state, value))
    is_final = accepts if callable(accepts) else accepts.__contains__
    scope, numbers, states, tried = _items(items), {start: 0}, [start], 0
    moves: dict[tuple[int, int], int] = {}
    too_large = f"an automaton is limited to {MAX_ROWS:,} moves"

    @cache
    def successors(state: Hashable, values: Row) -> list[Hashable]:
        steps = [(value, following) for value in values if (following := follow(state, value)) is not None]
        for value, following in steps:
            moves[numbers[state], value] = numbers.setdefault(following, len(numbers))
        require(len(moves) <= MAX_ROWS, too_large)
        return [following for _, following in steps]

    for values in map(possible_values, scope):
        tried += len(states) * len(values)
        require(tried <= 10 * MAX_ROWS, too_large)
        states = list(dict.fromkeys(chain.from_iterable([successors(state, values) for state in states])))
    return Accepted(scope, moves, frozenset(numbers[state] for state in states if is_final(state)))


def connected(items: Iterable[Any], edges: Iterable[tuple[int, int]] | None = None) -> Constraint:
    """The conditions that hold form one area, or none holds.

    Give rows of conditions, which touch orthogonally; or a flat list, and the pairs of places in it that touch.
    """
    if edges is None:
        rows = list(items)
        require(all(isinstance(row, Iterable) for row in rows), "connected takes rows of conditions, or edges too")
        placed = {(r, c): item for r, row in enumerate(rows) for c, item in enumerate(row)}
        place_of = {cell: place for place, cell in enumerate(placed)}
        steps = (((r, c), beside) for r, c in placed for beside in ((r + 1, c), (r, c + 1)) if beside in placed)
        items, edges = placed.values(), [(place_of[cell], place_of[beside]) for cell, beside in steps]
    conditions = tuple(map(_condition, items))
    require(len(conditions) <= MAX_CONNECTED, f"connected takes up to {MAX_CONNECTED:,} conditions")
    neighbours: dict[int, set[int]] = {place: set() for place in range(len(conditions))}
    for edge in edges:
        ends = tuple(wholes(edge, "an edge"))
        require(len(ends) == 2 and set(ends) <= neighbours.keys(), f"the edge {ends} joins no two of the conditions")
        one, other = ends
        neighbours[one].add(other)
        neighbours[other].add(one)
    links = sum(map(len, neighbours.values()))
    require(
        len(conditions) * links <= 4 * MAX_CONNECTED**2,
        f"connected has too many edges for {len(conditions)} conditions",
    )
    return Connected(conditions, tuple(tuple(sorted(beside - {place})) for place, beside in neighbours.items()))


def any_of(*constraints: Constraint | Iterable[Constraint]) -> Constraint:
    """At least one of them holds."""
    return _combined(AnyOf, constraints)


def all_of(*constraints: Constraint | Iterable[Constraint]) -> Constraint:
    """Each of them holds."""
    return _combined(AllOf, constraints)


def implies(
    conditions: Constraint | Iterable[Constraint], consequence: Constraint | Iterable[Constraint]
) -> Constraint:
    """Where the condition holds, so does the consequence. Either may be a list, and then means all of its members."""
    return any_of(*(~_condition(each) for each in unpacked([conditions])), all_of(consequence))


def rows_where(domains: Sequence[Sequence[int]], holds: Callable[..., object]) -> frozenset[Row]:
    if prod(map(len, domains)) > MAX_ROWS:
        raise InputError(f"{len(domains)} cells have more than {MAX_ROWS:,} fillings to try; split the rule")
    return frozenset(row for row in product(*domains) if holds(*row))


def possible_values(item: Expression) -> tuple[int, ...]:
    if isinstance(item, Variable):
        return item.values
    totals = {item.constant}
    for term, weight in item.terms.items():
        values = term.values if isinstance(term, Variable) else (0, 1)
        is_small = len(totals) * len(values) <= 10 * MAX_ROWS
        totals = {total + weight * value for total in totals for value in values} if is_small else set()
        require(0 < len(totals) <= MAX_VALUES, f"{brief(item)} has more than {MAX_VALUES:,} values")
    return tuple(sorted(totals))


def unpacked(arguments: Iterable[Any]) -> Iterator[Any]:
    """Each argument, or each member of one that is a list, a generator or the like."""
    for argument in arguments:
        if isinstance(argument, _SINGLE) or not isinstance(argument, Iterable):
            yield argument
        else:
            yield from unpacked(argument)


def as_constraint(stated: Any) -> Constraint:
    """A comparison of plain numbers, as an empty sum gives, is True or False before it gets here."""
    if isinstance(stated, Constraint):
        return stated
    if isinstance(stated, bool) or getattr(stated, "dtype", None) == "bool":  # NumPy has a bool of its own
        return all_of() if stated else any_of()
    raise InputError(f"{brief(stated)} is no constraint; compare a sum with ==, !=, <, <=, > or >=")


def _combined(kind: type[Combination], constraints: Iterable[Any]) -> Constraint:
    parts: list[Constraint] = []
    for part in map(as_constraint, unpacked(constraints)):
        parts += part.parts if isinstance(part, kind) else [part]
    depth = 1 + max((part.depth for part in parts if isinstance(part, Combination)), default=0)
    require(depth <= MAX_DEPTH, f"any_of and all_of alternate more than {MAX_DEPTH} deep")
    return parts[0] if len(parts) == 1 else kind(tuple(parts), depth)


def _items(items: Iterable[Operand]) -> tuple[Expression, ...]:
    if not isinstance(items, Iterable):
        raise InputError(f"a list of variables is needed here, not {brief(items)}")
    return tuple([item if type(item) is Variable else within_limits(as_expression(item)) for item in items])


def _condition(item: Any) -> Condition:
    if isinstance(item, Variable) and set(item.values) <= {0, 1}:
        return item.among([1])
    if not isinstance(item, Condition):
        raise InputError(f"{brief(item)} is no condition on one variable, such as x == 3 or x.among([1, 2])")
    return item


def _few(listed: Iterable[Any], noun: str) -> Iterator[Any]:
    if not isinstance(listed, Iterable):
        raise InputError(f"a list of {noun} is needed here, not {brief(listed)}")
    for number, each in enumerate(listed):
        require(number < MAX_ROWS, f"a constraint is limited to {MAX_ROWS:,} {noun}")
        yield each
