"""Seeded random models, each with its answer by brute force.

Every constraint is built twice: with the modelling layer, and as a plain function of a list of values.
"""

import operator
import random
from itertools import pairwise, product
from typing import NamedTuple

from gridproof.modelling import (
    Model,
    all_different,
    all_of,
    any_of,
    automaton,
    connected,
    implies,
    one_set_of,
    relation,
    table,
)

COMPARISONS = [operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt]


class Case(NamedTuple):
    """`solutions` has the values of the `shown` variables: with an objective, those of the best solutions."""

    model: Model
    shown: list
    solutions: set
    optimum: int | None

    def read(self, result):
        return {tuple(solution[self.shown]) for solution in result.solutions}


def random_case(seed, objective=None):
    maker = _Maker(random.Random(seed))
    return maker.case(maker.random.random() < 0.5 if objective is None else objective)


class _Maker:
    def __init__(self, generator):
        self.random, self.model = generator, Model()
        self.shown = [self.model.variable(self.domain()) for _ in range(generator.randint(2, 4))]
        self.variables = self.shown + [self.model.hidden(self.domain()) for _ in range(generator.randint(0, 2))]

    def case(self, with_objective):
        fillings = list(product(*(variable.values for variable in self.variables)))
        for _ in range(self.random.randint(1, 5)):
            constraint, holds = self.constraint(depth=3)
            if (kept := list(filter(holds, fillings))) or self.random.random() < 0.1:
                self.model.add(constraint)
                fillings = kept
        optimum = None
        if with_objective:
            objective, value = self.total()
            minimises = self.random.random() < 0.5
            (self.model.minimise if minimises else self.model.maximise)(objective)
            optimum = (min if minimises else max)(map(value, fillings), default=None)
            fillings = [filling for filling in fillings if value(filling) == optimum]
        return Case(self.model, self.shown, {filling[: len(self.shown)] for filling in fillings}, optimum)

    def domain(self):
        low = self.random.choice([-3, -1, 0, 0, 1, 1])
        sparse = self.random.sample(range(-4, 7), self.random.randint(1, 4))
        return self.random.choice([range(low, low + 2), range(low, low + 3), range(low, low + 4), sparse])

    def variable(self):
        place = self.random.randrange(len(self.variables))
        return self.variables[place], operator.itemgetter(place)

    def condition(self):
        variable, value = self.variable()
        allowed = self.random.sample(variable.values, self.random.randint(1, max(len(variable.values) - 1, 1)))
        return variable.among(allowed), lambda filling: value(filling) in allowed

    def total(self, most=4):
        terms = [self.random.choice([self.variable, self.variable, self.condition])() for _ in range(most)]
        terms = terms[: self.random.randint(1, most)]
        weights = [self.random.choice([1, 1, 1, 1, -1, -1, 2, -3, 0]) for _ in terms]
        constant = self.random.randint(-3, 3)
        stated = sum(weight * term for weight, (term, _) in zip(weights, terms)) + constant
        return stated, lambda filling: sum(w * value(filling) for w, (_, value) in zip(weights, terms)) + constant

    def items(self):
        made = [
            self.variable() if self.random.random() < 0.8 else self.total(2) for _ in range(self.random.randint(1, 4))
        ]
        return [item for item, _ in made], lambda filling: tuple(value(filling) for _, value in made)

    def constraint(self, depth):
        flat = [self.comparison] * 4 + [self.condition, self.different, self.table, self.sets, self.cage]
        flat += [self.automaton, self.relation, self.connected]
        if depth and self.random.random() < 0.45:
            return self.random.choice([self.either, self.either, self.both, self.implication])(depth - 1)
        return self.random.choice(flat)()

    def comparison(self):
        (left, one), (right, other), compare = self.total(), self.total(1), self.random.choice(COMPARISONS)
        return compare(left, right), lambda filling: compare(one(filling), other(filling))

    def different(self):
        items, read = self.items()
        return all_different(items), lambda filling: len(set(read(filling))) == len(items)

    def cage(self):
        (items, read), total = self.items(), self.random.randint(0, 6)
        stated = all_of(all_different(items), sum(items) == total)
        return stated, lambda filling: len(set(read(filling))) == len(items) and sum(read(filling)) == total

    def table(self):
        items, read = self.items()
        rows = [row for row in product(range(-2, 4), repeat=len(items)) if self.random.random() < 0.4]
        return table(items, rows), lambda filling, listed=frozenset(rows): read(filling) in listed

    def relation(self):
        items, read = self.items()
        return relation(items, lambda *values: max(values) % 2), lambda filling: max(read(filling)) % 2

    def sets(self):
        items, read = self.items()
        sets = [sorted(self.random.sample(range(-2, 4), len(items))) for _ in range(self.random.randint(0, 8))]
        return one_set_of(items, sets), lambda filling: sorted(read(filling)) in sets

    def automaton(self):
        items, read = self.items()
        stated = automaton(items, 0, lambda state, value: None if value == 3 else (state + value) % 3, {0, 1})
        return stated, lambda filling: 3 not in read(filling) and sum(read(filling)) % 3 != 2

    def connected(self):
        """On a path, the conditions that hold must be one run."""
        made = [self.condition() for _ in range(4)]

        def is_one_run(filling):
            members = [place for place, (_, holds) in enumerate(made) if holds(filling)]
            return all(b == a + 1 for a, b in pairwise(members))

        return connected([[condition for condition, _ in made]]), is_one_run

    def either(self, depth):
        made = [self.constraint(depth) for _ in range(self.random.randint(0, 3))]
        return any_of(part for part, _ in made), lambda filling: any(holds(filling) for _, holds in made)

    def both(self, depth):
        made = [self.constraint(depth) for _ in range(self.random.randint(0, 3))]
        return all_of(*(part for part, _ in made)), lambda filling: all(holds(filling) for _, holds in made)

    def implication(self, depth):
        (condition, premise), (consequence, holds) = self.condition(), self.constraint(depth)
        return implies(condition, consequence), lambda filling: not premise(filling) or holds(filling)
