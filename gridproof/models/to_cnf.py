"""A flat model as clauses, with a literal for each value of each variable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise, permutations, product
from math import prod
from operator import mul
from typing import assert_never

from gridproof.modelling.flat import (
    Automaton,
    DigitSet,
    Distinct,
    FlatConstraint,
    FlatModel,
    Layers,
    Linear,
    Objective,
    Table,
    layers_of_rows,
    smallest_layers,
)
from gridproof.models.cardinality import PAIRWISE_UP_TO, at_most_one
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.presolve import reach
from gridproof.models.sums import Unary, sum_between

Row = tuple[int, ...]

#: A sum or a table of two or three variables is written out filling by filling, if it has no more than these.
_MOST_FILLINGS = 4096


class Clauses:
    """The formula of a model that has been presolved. With `chains`, a sum is an automaton and not a tree."""

    def __init__(self, model: FlatModel, *, chains: bool = False) -> None:
        self.cnf, self._domains, self._chains = Cnf(), model.domains, chains
        self._numbers: dict[int, Unary] = {}
        self._definitions: list[list[int]] = []
        self._known_to_differ: set[tuple[int, ...]] = set()
        #: For each variable, the literal of each of its values.
        self.literals: list[dict[int, int]] = []
        self._variables(model)
        for constraint in model.constraints:
            self._state(constraint)
        if model.objective:
            self._tally(model.objective)
        self.cnf.clauses += self._definitions

    def _variables(self, model: FlatModel) -> None:
        """Two values need only one literal, unless each stands for a byte: only true literals are read back."""
        cnf, byte_codes = self.cnf, dict(model.cells)
        for variable, values in enumerate(model.domains):
            if len(values) == 2 and not (variable in byte_codes and byte_codes[variable][values[0]]):
                self.literals.append({values[0]: -cnf.new(), values[1]: cnf.variables})
                continue
            self.literals.append(literals := cnf.block(values))
            cnf.add(literals.values())
            if len(values) <= PAIRWISE_UP_TO:
                at_most_one(cnf, list(literals.values()))
            else:
                self._number(variable)
        for cell, (variable, byte_of) in enumerate(model.cells):
            read_back = cnf.primary if cell < model.shown else cnf.hidden
            literals = self.literals[variable]
            read_back.update({literal: (cell, byte_of[value]) for value, literal in literals.items() if literal > 0})

    def _state(self, constraint: FlatConstraint) -> None:
        start = len(self.cnf.clauses)
        match constraint:
            case Distinct(variables, when):
                self._distinct(variables, always=not when)
            case Linear():
                self._linear(constraint)
            case Table(variables, rows):
                self._table(variables, rows)
            case DigitSet(variables, sets, when):
                self._distinct(variables, always=not when)
                self._digit_set(variables, sets)
            case Automaton(variables, layers):
                self._automaton(variables, layers)
            case _:
                assert_never(constraint)
        if constraint.when:
            unless = [literal for variable, values in constraint.when for literal in self._not_among(variable, values)]
            for clause in self.cnf.clauses[start:]:
                clause += unless

    def _among(self, variable: int, values: Iterable[int]) -> list[int]:
        literals = self.literals[variable]
        return [literals[value] for value in values if value in literals]

    def _not_among(self, variable: int, values: frozenset[int]) -> list[int]:
        """Literals, one of which holds just if the variable has none of the values."""
        literals = self.literals[variable]
        if len(values) == 1:
            return [-literals[value] for value in values]
        return [literal for value, literal in literals.items() if value not in values]

    def _places(self, variables: Iterable[int]) -> dict[int, dict[int, int]]:
        """For each value, the literal by which each of the variables takes it."""
        places = defaultdict[int, dict[int, int]](dict)
        for variable in sorted(variables):
            for value, literal in self.literals[variable].items():
                places[value][variable] = literal
        return places

    def _distinct(self, variables: Sequence[int], *, always: bool) -> None:
        places, known = self._places(variables), self._known_to_differ
        for takers in places.values():
            if len(takers) > PAIRWISE_UP_TO:
                at_most_one(self.cnf, list(takers.values()))
            else:
                pairs = combinations(takers, 2)
                self.cnf.clauses += [[-takers[a], -takers[b]] for a, b in pairs if (a, b) not in known]
            if len(places) == len(variables):
                self.cnf.add(takers.values())
        if always and len(variables) <= 4 * PAIRWISE_UP_TO:
            known.update(combinations(sorted(variables), 2))

    def _table(self, variables: Sequence[int], rows: frozenset[Row]) -> None:
        domains = tuple(self._domains[variable] for variable in variables)
        if len(variables) == 1:
            self.cnf.add(self._among(variables[0], sorted(value for (value,) in rows)))
        elif len(variables) == 2 or (len(variables) == 3 and prod(map(len, domains)) <= _MOST_FILLINGS):
            literals = [self.literals[variable] for variable in variables]
            for known, target, supported in _supports(rows, domains):
                unless = [-literals[place][value] for place, value in known]
                self.cnf.clauses.append(unless + [literals[target][value] for value in supported])
        else:
            self._automaton(variables, layers_of_rows(rows, len(variables)))

    def _digit_set(self, variables: Sequence[int], sets: Iterable[frozenset[int]]) -> None:
        chosen = self.cnf.block(sets)
        self.cnf.add(chosen.values())
        for value, takers in sorted(self._places(variables).items()):
            places = list(takers.values())
            having = [literal for values, literal in chosen.items() if value in values]
            lacking = [literal for values, literal in chosen.items() if value not in values]
            if not having:
                self.cnf.clauses += ([-place] for place in places)
            elif not lacking:
                self.cnf.add(places)
            else:
                used = self.cnf.new()
                self.cnf.clauses += ([-used, *places], [-used, *having], [used, *lacking])
                self.cnf.clauses += ([-literal, used] for literal in (*places, *having))
                self.cnf.clauses += ([-literal, -used] for literal in lacking)

    def _linear(self, total: Linear) -> None:
        variables, weights, low, high, _ = total
        domains = tuple(self._domains[variable] for variable in variables)
        is_short = len(variables) <= 2 or (len(variables) == 3 and low == high)
        if variables and is_short and prod(map(len, domains)) <= _MOST_FILLINGS:
            places = combinations(range(len(variables)), 2)
            differing = [
                (i, j) for i, j in places if tuple(sorted((variables[i], variables[j]))) in self._known_to_differ
            ]
            self._table(variables, _rows_between(weights, low, high, domains, tuple(differing)))
            return
        numbers = [self._number(variable).times(weight) for variable, weight in zip(variables, weights)]
        steps = [literal for number in numbers for literal in number.reaches]
        least, most = reach(weights, domains)
        counts_steps = most - least == len(steps) > 0  # each true step adds just 1
        if counts_steps and (low, high) in ((least, least + 1), (least + 1, least + 1)):
            at_most_one(self.cnf, steps)
            if low > least:
                self.cnf.add(steps)
        elif counts_steps and (low, high) == (least + 1, most):
            self.cnf.add(steps)
        elif self._chains and variables and most - least <= _MOST_FILLINGS:
            self._automaton(variables, _running_totals(total, domains))
        else:
            sum_between(self.cnf, numbers, low, high)

    def _number(self, variable: int) -> Unary:
        """The variable in unary. Sums share it, so its definition is under no constraint's `when`."""
        values, literals = self._domains[variable], list(self.literals[variable].values())
        if len(values) <= 2 and variable not in self._numbers:
            self._numbers[variable] = Unary(values, literals[1:])
        elif variable not in self._numbers:
            number = self._numbers[variable] = Unary(values, [self.cnf.new() for _ in values[1:]])
            self._definitions += ([lower, -higher] for lower, higher in pairwise(number.reaches))
            for holds, less, more in zip(literals, number.below(), number.above()):
                otherwise = less + more
                self._definitions += ([holds, *otherwise], *([-holds, -literal] for literal in otherwise))
        return self._numbers[variable]

    def _automaton(self, variables: Sequence[int], layers: Layers) -> None:
        """Each state and each value that holds lies on a move, and each move's two states and a value hold."""
        here = self.cnf.block([0])
        self.cnf.add(here.values())
        for variable, layer in zip(variables, layers):
            values_of: dict[tuple[int, int], list[int]] = defaultdict(list)
            for state, value, following in layer:
                if state in here:
                    values_of[state, following].append(value)
            moves, there = self.cnf.block(values_of), self.cnf.block(sorted({state for _, state in values_of}))
            ends = (*here.values(), *there.values(), *self.literals[variable].values())
            supports: dict[int, list[int]] = {literal: [] for literal in ends}
            for (state, following), move in moves.items():
                values = self._among(variable, values_of[state, following])
                self.cnf.clauses += ([-move, here[state]], [-move, there[following]], [-move, *values])
                for literal in (here[state], there[following], *values):
                    supports[literal].append(move)
            self.cnf.clauses += ([-literal, *moves_through] for literal, moves_through in supports.items())
            here = there

    def _tally(self, objective: Objective) -> None:
        """The objective is its ceiling, less each step up that a term fails to take."""
        numbers = [self._number(each).times(weight) for each, weight in zip(objective.variables, objective.weights)]
        ceiling = objective.offset + sum(number.values[-1] for number in numbers)
        prices = {
            -literal: higher - lower
            for number in numbers
            for literal, (lower, higher) in zip(number.reaches, pairwise(number.values))
        }
        self.cnf.tallies.append(Tally(ceiling, [(tuple(prices),)]))
        self.cnf.weights = {literal: price for literal, price in prices.items() if price > 1}


@lru_cache(maxsize=1024)
def _supports(rows: frozenset[Row], domains: tuple[Row, ...]) -> list[tuple[Sequence[tuple[int, int]], int, list[int]]]:
    """Any values for one or two places of a table leave another only the values that some row has with them."""
    found: list[tuple[Sequence[tuple[int, int]], int, list[int]]] = []
    for target, known in _viewpoints(len(domains)):
        supported = defaultdict[Row, set[int]](set)
        for row in rows:
            supported[tuple([row[place] for place in known])].add(row[target])
        for values in product(*(domains[place] for place in known)):
            if len(supported[values]) < len(domains[target]):
                found.append((list(zip(known, values)), target, sorted(supported[values])))
    return found


def _viewpoints(width: int) -> Iterator[tuple[int, list[int]]]:
    for target, *others in permutations(range(width)):
        yield target, others[:1]
        if len(others) == 2 and others[0] < others[1]:
            yield target, others


@lru_cache(maxsize=1024)
def _rows_between(
    weights: Row, low: int, high: int, domains: tuple[Row, ...], differing: tuple[tuple[int, int], ...]
) -> frozenset[Row]:
    """The ways to make a short sum in which the `differing` places differ."""
    adding_up = (row for row in product(*domains) if low <= sum(map(mul, row, weights)) <= high)
    return frozenset(row for row in adding_up if all(row[i] != row[j] for i, j in differing))


def _running_totals(total: Linear, domains: Sequence[Row]) -> Layers:
    """The first state is 0 and so is the empty sum, so each total can be its own state."""
    totals, layers = [0], []
    for weight, values in zip(total.weights, domains):
        layers.append([(so_far, value, so_far + weight * value) for so_far in totals for value in values])
        totals = sorted({following for _, _, following in layers[-1]})
    return smallest_layers(layers, (each for each in totals if total.low <= each <= total.high))
