"""A flat model as linear rows over 0/1 variables, for MIP and pseudo-Boolean solvers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from gridproof.errors import require
from gridproof.modelling import flat
from gridproof.modelling.flat import FlatModel, Layers, When, layers_of_rows
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp, Linear

#: Variables of the `Cp`, and their weights. The key ONE stands for the number 1.
Terms = Mapping[int, int]
ONE = -1
#: A MIP solver works in floating point, to within a millionth. Past this, that hides a whole unit.
_MOST_WEIGHT = 10**6


class Rows:
    """The linear model of one that has been presolved, with a 0/1 variable for each value of each variable."""

    def __init__(self, model: FlatModel) -> None:
        self.cp, self._domains = Cp(), model.domains
        self._variables(model)
        for constraint in model.constraints:
            self._state(constraint)
        if objective := model.objective:
            self.cp.objective = dict(self._weighted(objective.variables, objective.weights))
            self.cp.offset = objective.offset + self.cp.objective.pop(ONE, 0)

    def _variables(self, model: FlatModel) -> None:
        """Two values need only one variable, unless each stands for a byte: only what is 1 is read back."""
        byte_codes = dict(model.cells)
        self._bits: list[dict[int, int]] = []
        for variable, values in enumerate(model.domains):
            is_bit = len(values) == 2 and not (variable in byte_codes and byte_codes[variable][values[0]])
            if is_bit:
                self._bits.append({values[1]: self.cp.new()})
            else:
                self._bits.append({value: self.cp.new() for value in values})
                self.cp.total(self._bits[-1].values(), 1, 1)
        for cell, (variable, byte_of) in enumerate(model.cells):
            read_back = self.cp.primary if cell < model.shown else self.cp.hidden
            read_back.update({bit: (cell, byte_of[value]) for value, bit in self._bits[variable].items()})

    def _takes(self, variable: int, value: int) -> Terms:
        """1 if the variable has this value of its domain, and otherwise 0."""
        bits = self._bits[variable]
        return {bits[value]: 1} if value in bits else {ONE: 1, **dict.fromkeys(bits.values(), -1)}

    def _value(self, variable: int) -> Terms:
        return combined((value, self._takes(variable, value)) for value in self._domains[variable])

    def _among(self, variable: int, values: Iterable[int]) -> Terms:
        return combined((1, self._takes(variable, value)) for value in values)

    def _weighted(self, variables: Iterable[int], weights: Iterable[int]) -> Terms:
        return combined(zip(weights, map(self._value, variables)))

    def _places(self, variables: Iterable[int]) -> dict[int, list[tuple[int, Terms]]]:
        places = defaultdict[int, list[tuple[int, Terms]]](list)
        for variable in variables:
            for value in self._domains[variable]:
                places[value].append((1, self._takes(variable, value)))
        return places

    def _row(self, terms: Terms, low: int, high: int, when: When) -> None:
        """Each condition that fails gives the row all the slack that it could use."""
        if not when:
            self.cp.linear.append(as_row(terms, low, high))
            return
        failures = combined([(len(when), {ONE: 1}), *((-1, self._among(*condition)) for condition in when)])
        least, most = self._reach(terms)
        if least < low:
            raised = combined([(1, terms), (low - least, failures)])
            self._row(raised, low, self._reach(raised)[1], ())
        if most > high:
            lowered = combined([(1, terms), (high - most, failures)])
            self._row(lowered, self._reach(lowered)[0], high, ())

    def _reach(self, terms: Terms) -> tuple[int, int]:
        weights = [weight for variable, weight in terms.items() if variable != ONE]
        constant = terms.get(ONE, 0)
        least = constant + sum(weight for weight in weights if weight < 0)
        return least, least + sum(map(abs, weights))

    def _state(self, constraint: flat.FlatConstraint) -> None:
        match constraint:
            case flat.Linear(variables, weights, low, high, when):
                self._row(self._weighted(variables, weights), low, high, when)
            case flat.Distinct(variables, when):
                self._distinct(variables, when)
            case flat.Table(variables, rows, when):
                self._table(variables, rows, when)
            case flat.DigitSet(variables, sets, when):
                self._digit_set(variables, sets, when)
            case flat.Automaton(variables, layers, when):
                self._automaton(variables, layers, when)
            case _:
                assert_never(constraint)

    def _distinct(self, variables: Sequence[int], when: When) -> None:
        places = self._places(variables)
        is_house = len(places) == len(variables)
        for takers in places.values():
            if is_house or len(takers) > 1:
                self._row(combined(takers), int(is_house), 1, when)

    def _table(self, variables: Sequence[int], rows: frozenset[tuple[int, ...]], when: When) -> None:
        if len(variables) == 1:
            self._row(self._among(variables[0], sorted(value for (value,) in rows)), 1, 1, when)
        elif len(variables) == 2:
            self._supports(variables, rows, when)
            self._supports(variables[::-1], ((b, a) for a, b in rows), when)
        else:
            self._automaton(variables, layers_of_rows(rows, len(variables)), when)

    def _supports(self, pair: Sequence[int], rows: Iterable[tuple[int, ...]], when: When) -> None:
        """The first variable's value leaves the second only the values that some row has with it."""
        (first, second), partners = pair, defaultdict[int, set[int]](set)
        for value, partner in rows:
            partners[value].add(partner)
        values_with = defaultdict[frozenset[int], list[int]](list)
        for value in self._domains[first]:
            values_with[frozenset(partners[value])].append(value)
        for supported, values in values_with.items():
            if len(supported) < len(self._domains[second]):
                excess = combined([(1, self._among(first, values)), (-1, self._among(second, sorted(supported)))])
                self._row(excess, -1, 0, when)

    def _digit_set(self, variables: Sequence[int], sets: Iterable[frozenset[int]], when: When) -> None:
        chosen = {values: self.cp.new() for values in sets}
        self.cp.total(chosen.values(), 1, 1)
        for value, takers in self._places(variables).items():
            having = {bit: 1 for values, bit in chosen.items() if value in values}
            self._row(combined([*takers, (-1, having)]), 0, 0, when)

    def _automaton(self, variables: Sequence[int], layers: Layers, when: When) -> None:
        """One unit flows along the moves, and each variable's value carries it."""
        arriving: dict[int, dict[int, int]] = {0: {ONE: 1}}
        for variable, layer in zip(variables, layers):
            leaving, carried, onward = (defaultdict[int, dict[int, int]](dict) for _ in range(3))
            for state, value, following in layer:
                move = self.cp.new()
                leaving[state][move] = carried[value][move] = onward[following][move] = 1
            for state in sorted({*arriving, *leaving}):
                self._row(combined([(1, arriving.get(state, {})), (-1, leaving[state])]), 0, 0, when)
            for value in self._domains[variable]:
                self._row(combined([(1, carried[value]), (-1, self._takes(variable, value))]), 0, 0, when)
            arriving = onward


def combined(parts: Iterable[tuple[int, Terms]]) -> dict[int, int]:
    """The sum of each part times its factor."""
    total: dict[int, int] = {}
    for factor, terms in parts:
        for variable, weight in terms.items():
            total[variable] = total.get(variable, 0) + factor * weight
    return {variable: weight for variable, weight in total.items() if weight}


def as_row(terms: Terms, low: int, high: int) -> Linear:
    constant = terms.get(ONE, 0)
    return Linear({variable: terms[variable] for variable in terms if variable != ONE}, low - constant, high - constant)


def with_safe_weights(cp: Cp, encoding: str) -> Cp:
    """The same model, unless a MIP solver could misread it."""
    sums = (*(row.terms for row in cp.linear), cp.objective or {})
    heaviest = max((abs(weight) for terms in sums for weight in terms.values()), default=0)
    require(heaviest <= _MOST_WEIGHT, f"{encoding} takes weights up to {_MOST_WEIGHT:,}, and needs {heaviest:,}")
    return cp


def cnf_as_linear(cnf: Cnf) -> Cp:
    """Each clause as a row. The objective is the least that the tallies show."""
    cp = Cp(bounds=[(0, 1)] * cnf.variables)
    cp.primary = {variable - 1: choice for variable, choice in cnf.primary.items()}
    cp.hidden = {variable - 1: choice for variable, choice in cnf.hidden.items()}
    cp.linear += (as_row(_true_among(clause, {}), 1, max(len(clause), 1)) for clause in cnf.clauses)
    if not cnf.tallies:
        return cp
    first, *others = cnf.tallies
    value = combined([(first.constant, {ONE: 1}), (-1, _true_among(first.literals, cnf.weights))])
    if first.scale > 1:
        scaled, value = value, {cp.new(): 2**place for place in range((first.constant // first.scale).bit_length())}
        cp.linear.append(as_row(combined([(1, scaled), (-first.scale, value)]), 0, first.scale - 1))
    for tally in others:
        cp.linear.append(
            as_row(combined([(tally.scale, value), (1, _true_among(tally.literals, {}))]), 0, tally.constant)
        )
    cp.offset, cp.objective = value.pop(ONE, 0), value
    return cp


def _true_among(literals: Iterable[int], weights: Mapping[int, int]) -> Terms:
    """The weight of the true literals, since "not x" is 1 - x."""
    truths = ((literal, {literal - 1: 1} if literal > 0 else {ONE: 1, -literal - 1: -1}) for literal in literals)
    return combined((weights.get(literal, 1), truth) for literal, truth in truths)
