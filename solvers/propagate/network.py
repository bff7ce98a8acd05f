"""A flat model in the solver's terms: masks, clauses over masks, and constraints in the form that filters read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, combinations, pairwise
from typing import NamedTuple, assert_never

from gridproof.errors import GaveUp
from gridproof.modelling.flat import (
    Area,
    Automaton,
    DigitSet,
    Distinct,
    FlatConstraint,
    FlatModel,
    Linear,
    Objective,
    Table,
)
from gridproof.models.implied import crowded_sums, implied_sums
from gridproof.models.presolve import bits, members, reach

from . import MOST_VALUES, too_large
from .formula import ON, Conditions, Formula, Literal
from .masks import (
    Rows,
    diagram,
    mask_of,
    mask_of_rows,
    origin,
    pair_clauses,
    rows_between,
    sets_with_sum,
    table_diagram,
    unequal_clauses,
)
from .segments import segmented

#: A house holds each of its values once; its data is those, and whether it can point at variables outside it.
#: A cage holds one of some sets; it is only `SETS` while it has a condition.
HOUSE, CAGE, SETS, SUM, DIAGRAM, AREA = range(6)
#: With more values than this, a sum has too many sets of them to list.
_MOST_VALUES_IN_SETS = 16
#: The filter holds a set in a lane of a vector.
_BITS_IN_A_SET = 32
#: See `_is_telling`. The second is a share of all that the sum could be.
_SHORT_SUM, _OFF_THE_MIDDLE = 5, 0.1


class Constraint(NamedTuple):
    """It binds only where its `guard` holds."""

    kind: int
    scope: Sequence[int]
    data: Sequence[int]
    guard: Literal


class Network(Formula):
    """With an objective, the solutions have the `target` if there is one. If not, constraint `objective` bounds it."""

    def __init__(self, model: FlatModel, target: int | None = None, *, longest_implied_sum: int = 8) -> None:
        self.model, self.segments = segmented(model)
        if reason := too_large(self.model):
            raise GaveUp(f"propagate cannot do this: {reason}")
        super().__init__(self.model.domains)
        self.constraints: list[Constraint] = []
        #: For a variable, a bit for each that must differ from it, and for the choice of set of each cage around it.
        self.sees = defaultdict[int, int](int)
        #: For each cage's choice of set, those sets.
        self.sets_of: dict[int, Sequence[int]] = {}
        self.objective: int | None = None
        self._groups: dict[int, None] = {}
        self._cages: set[tuple[int, tuple[int, ...]]] = set()

        stated = [*self.model.constraints, *self.model.implied]
        if model.objective and target is not None:
            stated.append(model.objective.between(target, target))
        for constraint in sorted(stated, key=_stage):
            self._state(constraint)
        for area in model.areas:
            self._area(area)
        for implied in (*filter(self._is_telling, implied_sums(model, longest_implied_sum)), *crowded_sums(model)):
            self._linear(implied, ())
        self.constraints.sort(key=lambda constraint: (min(constraint.kind, SETS), len(constraint.data)))
        if model.objective and target is None:
            self._bound(model.objective)

    def _state(self, constraint: FlatConstraint) -> None:
        if (when := self._undecided(constraint.when)) is None:
            return
        match constraint:
            case Distinct(variables):
                self._distinct(variables, when)
            case DigitSet(variables, sets):
                self._distinct(variables, when)
                self._digit_set(variables, sets, when)
            case Linear():
                self._linear(constraint, when)
            case Table(variables, rows):
                self._table(variables, rows, when)
            case Automaton(variables, layers):
                self._diagram(variables, diagram(layers, self._domains_of(variables)), when)
            case _:
                assert_never(constraint)

    def _add(self, kind: int, scope: Sequence[int], data: Sequence[int], when: Conditions) -> None:
        self.constraints.append(Constraint(kind, scope, data, self._guard(when, scope)))

    # Tables, automata and areas

    def _table(self, variables: Sequence[int], rows: Rows, when: Conditions) -> None:
        if len(variables) == 1:
            self._clause([(variables[0], mask_of_rows(rows, self._domains[variables[0]]))], when)
        elif len(variables) == 2:
            first, second = variables
            differ = bool(self.sees[first] >> second & 1)
            self._pair(first, second, pair_clauses(rows, self._domains[first], self._domains[second], differ), when)
        else:
            self._diagram(variables, table_diagram(rows, self._domains_of(variables)), when)

    def _diagram(self, variables: Sequence[int], data: Sequence[int], when: Conditions) -> None:
        if data:
            self._add(DIAGRAM, variables, data, when)
        else:
            self._clause([], when)

    def _area(self, area: Area) -> None:
        if (when := self._undecided(area.when)) is not None:
            variables, masks = zip(*[self._among(*member) for member in area.members])
            starts = accumulate(map(len, area.neighbours), initial=2 * len(masks) + 2)
            self._add(AREA, variables, [area.size or 0, *masks, *starts, *chain(*area.neighbours)], when)

    # Variables that differ

    def _shared_origin(self, variables: Iterable[int]) -> int | None:
        """None unless a bit stands for the same value in all of the variables."""
        origins = set(map(origin, set(self._domains_of(variables))))
        return origins.pop() if len(origins) == 1 else None

    def _distinct(self, variables: Sequence[int], when: Conditions) -> None:
        if when or self._shared_origin(variables) is None:
            for first, second in combinations(variables, 2):
                self._pair(first, second, unequal_clauses(self._domains[first], self._domains[second]), when)
        elif (group := bits(variables)) not in self._groups:
            self._groups[group] = None
            for variable in variables:
                self.sees[variable] |= group ^ 1 << variable
            digits, are_segments = self._available(variables), bool(variables) and variables[0] in self.segments
            value_count = self.segments[variables[0]] if are_segments else digits.bit_count()
            if value_count < len(variables):
                self._clause([])
            elif value_count == len(variables):
                self._add(HOUSE, variables, [digits & ~1, False] if are_segments else [digits, True], ())

    def _digit_set(self, variables: Sequence[int], sets: Sequence[frozenset[int]], when: Conditions) -> None:
        if len(sets) <= MOST_VALUES and self._shared_origin(variables) is not None:
            values = tuple(sorted(set().union(*self._domains_of(variables))))
            if mask_of(values, values).bit_length() <= _BITS_IN_A_SET:
                self._cage(variables, tuple(mask_of(each, values) for each in sets if each.issubset(values)), when)
                return
        chosen = [(self._variable(2), ON) for _ in sets]
        self._clause(chosen, when)
        for is_chosen, each in zip(chosen, sets):
            for variable in variables:
                self._clause([self._among(variable, each)], [is_chosen])

    def _cage(self, cells: Sequence[int], sets: tuple[int, ...], when: Conditions) -> None:
        group = bits(cells)
        is_house = group in self._groups and sets == (self._available(cells),)
        if not sets:
            self._clause([], when)
        elif when:
            self._add(SETS, (*cells, self._variable(len(sets))), sets, when)
        elif (group, sets) not in self._cages and not is_house:
            self._cages.add((group, sets))
            choice = self._variable(len(sets))
            self.sets_of[choice] = sets
            for cell in cells:
                self.sees[cell] |= 1 << choice
            self._add(CAGE, (*cells, choice), sets, ())

    def _all_differ(self, variables: Sequence[int]) -> bool:
        earlier = 0
        for variable in variables:
            if earlier & ~self.sees[variable]:
                return False
            earlier |= 1 << variable
        return True

    def _cliques(self, variables: int) -> Iterator[tuple[int, ...]]:
        """Split the variables into a few groups, in each of which all must differ."""
        while variables:
            clique = variables
            if not self._all_differ(members(variables)):
                shares = map(variables.__and__, self._groups)
                clique = max(shares, key=int.bit_count, default=0) or variables & -variables
                for each in members(variables & ~clique):
                    if clique & ~self.sees[each] == 0:
                        clique |= 1 << each
            variables &= ~clique
            yield members(clique)

    # Sums

    def _is_telling(self, total: Linear) -> bool:
        """A long sum rules out little, unless its terms all differ or its total is well off the middle."""
        if len(total.variables) <= _SHORT_SUM or self._all_differ(total.variables):
            return True
        least, most = reach(total.weights, self._domains_of(total.variables))
        return abs(total.low - (least + most) / 2) >= _OFF_THE_MIDDLE * (most - least)

    def _linear(self, total: Linear, when: Conditions) -> None:
        variables, weights, low, high, _ = total
        if not variables:
            if not low <= 0 <= high:
                self._clause([], when)
        elif (sets := self._as_sets(total, when)) is not None:
            self._cage(variables, sets, when)
        elif len(variables) <= 2:
            self._table(variables, rows_between(weights, low, high, self._domains_of(variables)), when)
        else:
            self._sum(total, when)

    def _as_sets(self, total: Linear, when: Conditions) -> tuple[int, ...] | None:
        """The sets of values that make a plain sum of variables that differ, if it is one and they are few."""
        variables, weights, low, high, _ = total
        if low != high or len(variables) < 2 or not self._all_differ(variables) or set(weights) not in ({1}, {-1}):
            return None
        group, available = bits(variables), self._available(variables)
        for variable, mask in when:
            if mask.bit_count() == 1 and group & ~self.sees[variable] == 0:
                available &= ~mask
        first = origin(self._domains[variables[0]])
        if first is None or available.bit_count() > _MOST_VALUES_IN_SETS or available.bit_length() > _BITS_IN_A_SET:
            return None
        sets = sets_with_sum(low * weights[0] - first * len(variables), len(variables), available)
        return sets if len(sets) <= MOST_VALUES else None

    def _sum(self, total: Linear, when: Conditions) -> None:
        """See `sums` for the form. The filter adds up positions of bits, so the rest goes into the bounds."""
        variables, weights, low, high, _ = total
        least, most = reach(weights, self._domains_of(variables))
        constant, by_weight = 0, defaultdict[int, int](int)
        for variable, weight in zip(variables, weights):
            domain = self._domains[variable]
            first = origin(domain) if len(domain) > 1 else None
            constant += weight * (domain[0] if first is None else first)
            if first is not None:
                by_weight[weight] |= 1 << variable
                continue
            for rank, (lower, higher) in enumerate(pairwise(domain), 1):
                by_weight[weight * (higher - lower)] |= 1 << self._indicator((variable, -1 << rank))
        scope: list[int] = []
        data = [min(max(low, least), most + 1) - constant, max(min(high, most), least - 1) - constant]
        for weight, terms in by_weight.items():
            for clique in self._cliques(terms):
                scope += clique
                data += [weight, len(scope)] * len(clique)
        self._add(SUM, scope, data, when)

    def _bound(self, objective: Objective) -> None:
        variables, weights, _ = objective
        self._sum(Linear(variables, weights, *reach(weights, self._domains_of(variables))), ())
        self.objective = len(self.constraints) - 1


def _stage(constraint: FlatConstraint) -> int:
    """What single variables are allowed comes first, and then which variables differ: the rest can use both."""
    if constraint.when:
        return 2
    return 1 if isinstance(constraint, Distinct | DigitSet) else 0 if len(constraint.variables) == 1 else 2
