"""From constraints as they were written to flat ones. A certificate's formula rests on this, so it never changes."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from gridproof.errors import InputError
from gridproof.modelling.constraints import (
    Accepted,
    AllDifferent,
    AllOf,
    AnyOf,
    Connected,
    InSets,
    InTable,
    possible_values,
)
from gridproof.modelling.expressions import Comparison, Condition, Constraint, Expression, Variable, brief, sum_of
from gridproof.modelling.flat import (
    Among,
    Area,
    Automaton,
    Cell,
    DigitSet,
    Distinct,
    FlatConstraint,
    Linear,
    Table,
    When,
    impossible,
    smallest_layers,
)

Neighbours = Sequence[Sequence[int]]

_BIT, _SET, _CLEAR = (0, 1), frozenset({1}), frozenset({0})
#: Two variables with up to so many pairs of values say `!=` by a table.
_MOST_PAIRS = 4096
MAX_ADDED_VALUES = 4_000_000


class Flattener:
    """The model's variables keep their numbers, and the hidden ones that flattening needs come after them."""

    def __init__(self, variables: Iterable[Variable], keeps_areas: bool = False) -> None:
        self.domains = [variable.values for variable in variables]
        self.constraints: list[FlatConstraint] = []
        self.areas: list[Area] = []
        self._keeps_areas = keeps_areas
        self._bits: dict[Among, int] = {}
        self._added_values = 0

    def state(self, constraint: Constraint, when: When = ()) -> None:
        add = self.constraints.append
        match constraint:
            case Condition():
                self._clause([_among(constraint)], when)
            case Comparison():
                self._comparison(constraint.expression, constraint.relation, when)
            case AllDifferent(items):
                add(Distinct(self._scope(items), when))
            case InTable(items) | Accepted(items) | InSets(items) if not items:
                if not constraint.holds(()):
                    add(impossible(when))
            case InTable(items, rows):
                add(Table(self._scope(items), rows, when))
            case InSets(items, sets):
                add(DigitSet(self._scope(items), sets, when))
            case Accepted():
                self._automaton(constraint, when)
            case Connected():
                self._connected(constraint, when)
            case AllOf(parts):
                for part in parts:
                    self.state(part, when)
            case AnyOf(parts):
                self._any_of(parts, when)
            case _:
                raise InputError(f"{brief(constraint)} is no constraint that gridproof knows")

    def weighted(self, expression: Expression) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The variables and their weights. A condition becomes a variable that is 1 where it holds."""
        weights: dict[int, int] = {}
        for term, weight in expression.terms.items():
            variable = term.index if isinstance(term, Variable) else self._bit(_among(term))
            weights[variable] = weights.get(variable, 0) + weight
        kept = {variable: weight for variable, weight in weights.items() if weight}
        return tuple(kept), tuple(kept.values())

    def cells(self, variable: Variable) -> list[Cell]:
        """The one or two bytes that show a variable; see `byte_codes`."""
        if len(variable.values) <= 256:
            return [Cell(variable.index, dict(zip(variable.values, byte_codes(variable))))]
        places = [divmod(place, 256) for place in range(len(variable.values))]
        halves = [self._new(range(places[-1][0] + 1)), self._new(range(256))]
        for half, codes in zip(halves, zip(*places)):
            self.constraints.append(Table((variable.index, half), frozenset(zip(variable.values, codes))))
        return [Cell(half, {value: value for value in self.domains[half]}) for half in halves]

    def _new(self, values: Iterable[int]) -> int:
        self.domains.append(tuple(values))
        self._added_values += len(self.domains[-1])
        if self._added_values > MAX_ADDED_VALUES:
            raise InputError(
                f"the model's constraints need hidden variables of over {MAX_ADDED_VALUES:,} values in all"
            )
        return len(self.domains) - 1

    def _negated(self, condition: Among) -> Among:
        return Among(condition.variable, _others(self.domains[condition.variable], condition.values))

    def _clause(self, conditions: Sequence[Among], when: When) -> None:
        """One of the conditions holds."""
        *others, (variable, values) = conditions
        self.constraints.append(Table((variable,), _as_rows(values), (*when, *map(self._negated, others))))

    def _bit(self, condition: Among) -> int:
        variable, values = condition
        if self.domains[variable] == _BIT and values == _SET:
            return variable
        if condition not in self._bits:
            bit = self._bits[condition] = self._new(_BIT)
            rows = frozenset((value, int(value in values)) for value in self.domains[variable])
            self.constraints.append(Table((variable, bit), rows))
        return self._bits[condition]

    def _scope(self, items: Iterable[Expression]) -> tuple[int, ...]:
        """A variable of its own for each item."""
        scope: dict[int, None] = {}
        for item in items:
            if isinstance(item, Variable) and item.index not in scope:
                scope[item.index] = None
                continue
            (variables, weights), copy = self.weighted(item), self._new(possible_values(item))
            self.constraints.append(Linear((*variables, copy), (*weights, -1), -item.constant, -item.constant))
            scope[copy] = None
        return tuple(scope)

    def _comparison(self, expression: Expression, relation: str, when: When) -> None:
        variables, weights = self.weighted(expression)
        total = -expression.constant
        least, most = (end + total for end in expression.bounds())
        domains = [self.domains[variable] for variable in variables]
        if relation != "!=":
            self.constraints.append(Linear(variables, weights, total if relation == "==" else least, total, when))
        elif total == 0 and sorted(weights) == [-1, 1]:
            self.constraints.append(Distinct(variables, when))
        elif len(domains) == 2 and len(domains[0]) * len(domains[1]) <= _MOST_PAIRS:
            rows = ((a, b) for a in domains[0] for b in domains[1] if weights[0] * a + weights[1] * b != total)
            self.constraints.append(Table(variables, frozenset(rows), when))
        else:
            for branch, (low, high) in zip(self._branches(2, when), ((least, total - 1), (total + 1, most))):
                self.constraints.append(Linear(variables, weights, low, high, branch))

    def _any_of(self, parts: Sequence[Constraint], when: When) -> None:
        """The other parts matter only where no plain condition holds."""
        conditions = [_among(part) for part in parts if isinstance(part, Condition)]
        others = [part for part in parts if not isinstance(part, Condition)]
        if others:
            when = (*when, *map(self._negated, conditions))
            for part, branch in zip(others, self._branches(len(others), when)):
                self.state(part, branch)
        elif conditions:
            self._clause(conditions, when)
        else:
            self.constraints.append(impossible(when))

    def _branches(self, count: int, when: When) -> list[When]:
        """A `when` for each branch, by a selector that names one where `when` holds, and is 0 elsewhere."""
        if count == 1:
            return [when]
        selector = self._new(range(0 if when else 1, count + 1))
        if when:
            idle = Among(selector, _CLEAR)
            self._clause([self._negated(idle)], when)
            for condition in when:
                self._clause([condition, idle], ())
        return [(Among(selector, frozenset({branch})),) for branch in range(1, count + 1)]

    def _automaton(self, machine: Accepted, when: When) -> None:
        scope, states, layers = self._scope(machine.items), [0], []

        @cache
        def moves_from(state: int, values: tuple[int, ...]) -> list[tuple[int, int, int]]:
            return [(state, value, machine.moves[state, value]) for value in values if (state, value) in machine.moves]

        for variable in scope:
            layers.append([move for state in states for move in moves_from(state, self.domains[variable])])
            states = sorted({following for _, _, following in layers[-1]})
        self.constraints.append(Automaton(scope, smallest_layers(layers, machine.finals), when))

    def _connected(self, area: Connected, when: When) -> None:
        members = tuple(map(_among, area.items))
        if self._keeps_areas and 0 < len(members) == len({member.variable for member in members}):
            self.areas.append(Area(members, area.neighbours, area.size, when))
        elif area.size is None:
            self._reached_in_rounds(members, area.neighbours, when)
        else:
            self.state(sum_of(area.items) == area.size, when)
            self._numbered_by_steps(members, area.neighbours, min(area.size, len(members)), when)

    def _numbered_by_steps(self, members: When, neighbours: Neighbours, size: int, when: When) -> None:
        """Each member is fewer than `size` steps from the first member. Every other place is given `size` steps."""
        steps = [self._new(range(size + 1)) for _ in members]
        any_earlier = None
        for member, own, beside in zip(members, steps, neighbours):
            is_inside, any_yet = Among(own, frozenset(range(size))), Among(self._new(_BIT), _SET)
            self._clause([is_inside], (*when, member))
            self._clause([member], (is_inside,))
            for far in range(1, size):
                nearer = (Among(steps[other], frozenset({far - 1})) for other in beside)
                self._clause([self._negated(Among(own, frozenset({far}))), *nearer], ())
            self._clause([any_yet], (member,))
            if any_earlier:
                self._clause([self._negated(Among(own, _CLEAR))], (any_earlier,))
                self._clause([any_yet], (any_earlier,))
            any_earlier = any_yet

    def _reached_in_rounds(self, members: When, neighbours: Neighbours, when: When) -> None:
        """Each member is reached from the first member, in as many steps as the longest path could need."""
        reached: list[Among] = []
        any_earlier = None
        for member in members:  # only a member with none before it is reached in no steps
            root, any_yet = Among(self._new(_BIT), _SET), Among(self._new(_BIT), _SET)
            self._clause([member], (root,))
            self._clause([any_yet], (member,))
            if any_earlier:
                self._clause([self._negated(root)], (any_earlier,))
                self._clause([any_yet], (any_earlier,))
            reached.append(root)
            any_earlier = any_yet
        for _ in members[1:]:
            further = [Among(self._new(_BIT), _SET) for _ in members]
            for place, beside in enumerate(neighbours):
                self._clause([members[place]], (further[place],))
                self._clause([reached[each] for each in (place, *beside)], (further[place],))
            reached = further
        for member, is_reached in zip(members, reached):
            self._clause([is_reached], (*when, member))


def byte_codes(variable: Variable) -> Sequence[int]:
    """How a solution writes each value: as itself if all fit in a byte, and otherwise as its place among them."""
    low, high = variable.bounds()
    return variable.values if low >= 0 and high <= 255 else range(len(variable.values))


@lru_cache(maxsize=1024)
def _others(domain: tuple[int, ...], values: frozenset[int]) -> frozenset[int]:
    return frozenset(domain) - values


@lru_cache(maxsize=1024)
def _as_rows(values: frozenset[int]) -> frozenset[tuple[int, ...]]:
    return frozenset(zip(values))


def _among(condition: Condition) -> Among:
    return Among(condition.variable.index, condition.allowed)
