"""The formula of a flat model, in a version 3 certificate. It is frozen, and shares nothing with the translations.

Stored proofs name these variables, so any change to their order or to a clause needs a new version. Every solution of
the model extends to a model of the clauses: each new variable has a stated meaning, under which each clause is true.
A variable gets its literals on first use, so whatever the `implied` constraints add to the model leaves no trace.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, pairwise, product
from math import comb, prod
from typing import TypeVar

from gridproof.certificates.check.claim import Refused, demand
from gridproof.modelling.flat import Automaton, DigitSet, Distinct, FlatConstraint, FlatModel, Layers, Linear, Table

MAX_CLAUSES = 8_000_000
#: Two literals that never reach a clause.
TRUE, FALSE = 1 << 40, -(1 << 40)
_MOST_IN_PAIRS, _GROUP = 16, 4
_MOST_SETS, _MOST_UNARY_VALUES, _MOST_ROWS = 20_000, 1000, 4096

#: A number in unary: its values, rising, each with a literal that says "at least this". The first is TRUE.
Unary = list[tuple[int, int]]
Key = TypeVar("Key")
Value = TypeVar("Value")


class Formula:
    """`unless` is always the literals of which one is true where a constraint does not bind."""

    def __init__(self, model: FlatModel) -> None:
        self.variables, self.clauses = 0, list[list[int]]()
        self._domains = list(model.domains)
        self._values: dict[int, dict[int, int]] = {}
        self._orders: dict[int, Unary] = {}
        self._conditions: dict[tuple[int, tuple[int, ...]], int] = {}
        self._differing = defaultdict[int, set[int]](set)
        for constraint in model.constraints:
            if not constraint.when:
                self._take_note(constraint)
        #: For each cell that tells solutions apart, the literal of each byte that it can hold.
        self.cells = [
            {byte: self._among(variable, values) for byte, values in _grouped((b, v) for v, b in byte_of.items())}
            for variable, byte_of in model.cells[: model.shown]
        ]
        for constraint in model.constraints:
            self.state(constraint)

    def add(self, literals: Iterable[int]) -> None:
        """Proof checkers differ over repeated literals and tautologies, so the formula has neither."""
        clause = dict.fromkeys(literals)
        clause.pop(FALSE, None)
        for literal in clause:
            if literal == TRUE or -literal in clause:
                return
        self.clauses.append(list(clause))
        demand(len(self.clauses) <= MAX_CLAUSES, "the formula is too large")

    def new(self) -> int:
        self.variables += 1
        return self.variables

    def state(self, constraint: FlatConstraint, *exceptions: int) -> None:
        unless = [*exceptions, *(-self._among(*condition) for condition in constraint.when)]
        if TRUE in unless:
            return
        match constraint:
            case Distinct(variables):
                self._distinct(variables, unless)
            case DigitSet(variables, sets):
                self._distinct(variables, unless)
                self._one_set(variables, sets, unless)
            case Table(variables, rows):
                self._table(variables, rows, unless)
            case Automaton(variables, layers):
                self._path(variables, layers, unless)
            case Linear(variables, weights, low, high):
                self._linear(list(zip(weights, variables)), low, high, unless)
            case _:
                raise Refused(f"the certifying formula does not know a {type(constraint).__name__}")

    # Variables

    def _take_note(self, constraint: FlatConstraint) -> None:
        """Of what holds everywhere: the values that are left to a variable, and the variables that differ."""
        match constraint:
            case Table((variable,), rows):
                left = tuple(value for value in self._domains[variable] if (value,) in rows)
                self._domains[variable] = left or self._domains[variable]
            case Distinct(variables) | DigitSet(variables) if len(variables) <= _MOST_IN_PAIRS:
                for variable in variables:
                    self._differing[variable].update(variables)

    def _literals(self, variable: int) -> dict[int, int]:
        """For each value, the literal that says that the variable has it."""
        if variable not in self._values:
            domain = self._domains[variable]
            if len(domain) <= 2:
                second = self.new() if len(domain) == 2 else FALSE
                self._values[variable] = dict(zip(domain, (-second, second)))
            else:
                self._values[variable] = {value: self.new() for value in domain}
                self.add(self._values[variable].values())
                self._at_most_one(list(self._values[variable].values()), [])
        return self._values[variable]

    def _among(self, variable: int, values: Collection[int]) -> int:
        """The literal that says that the variable has one of these values."""
        literals = self._literals(variable)
        inside = tuple(sorted(literals[value] for value in values if value in literals))
        if len(inside) == len(literals):
            return TRUE
        if len(inside) <= 1:
            return inside[0] if inside else FALSE
        outside = tuple(sorted(set(literals.values()).difference(inside)))
        if len(outside) == 1 or (variable, outside) in self._conditions:
            return -self._conditions.get((variable, outside), outside[0])
        if (variable, inside) not in self._conditions:
            holds = self._conditions[variable, inside] = self._any(inside)
            self.add([holds, *outside])
            for literal in outside:
                self.add([-holds, -literal])
        return self._conditions[variable, inside]

    def _any(self, literals: Sequence[int]) -> int:
        """A literal that says that one of these is true."""
        if len(literals) <= 1:
            return literals[0] if literals else FALSE
        self.add([-(holds := self.new()), *literals])
        for literal in literals:
            self.add([holds, -literal])
        return holds

    def _unary(self, weight: int, variable: int) -> Unary:
        if variable not in self._orders:
            order, higher = Unary(), FALSE
            for value, literal in reversed(self._literals(variable).items()):
                self.add([-literal, -higher])
                higher = self._any([literal, higher] if order else [literal])
                order.append((value, higher))
            self.add([higher])
            self._orders[variable] = [(value, TRUE), *order[-2::-1]]
        values, at_least = zip(*self._orders[variable])
        if weight > 0:
            return [(weight * value, literal) for value, literal in zip(values, at_least)]
        return [(weight * value, -above) for value, above in zip(values, [*at_least[1:], FALSE])][::-1]

    # Different values

    def _at_most_one(self, literals: list[int], unless: list[int]) -> None:
        """A long list is cut down a group at a time, by a literal that stands for the group."""
        waiting = deque(literals)
        while len(waiting) > _MOST_IN_PAIRS:
            self._at_most_one(group := [waiting.popleft() for _ in range(_GROUP)], unless)
            waiting.append(self._any(group))
        for one, other in combinations(waiting, 2):
            self.add([*unless, -one, -other])

    def _places(self, variables: Sequence[int]) -> list[tuple[int, list[int]]]:
        """For each value, the literals that say that one of the variables has it."""
        return _grouped(pair for variable in variables for pair in self._literals(variable).items())

    def _distinct(self, variables: Sequence[int], unless: list[int]) -> None:
        """With as many variables as values, each value is there; with more, there is no way."""
        places = self._places(variables)
        if len(variables) > len(places):
            self.add(unless)
        for _, literals in places:
            self._at_most_one(literals, unless)
            if len(variables) == len(places):
                self.add([*unless, *literals])

    def _one_set(self, variables: Sequence[int], sets: Iterable[Collection[int]], unless: list[int]) -> None:
        """A set's variable says that the constraint binds, and that just those values are there."""
        present = {value: self._any(literals) for value, literals in self._places(variables)}
        chosen = [(self.new(), values) for values in sets if all(value in present for value in values)]
        self.add([*unless, *(choice for choice, _ in chosen)])
        for value, is_present in present.items():
            self.add([*unless, -is_present, *(choice for choice, values in chosen if value in values)])
            self.add([*unless, is_present, *(choice for choice, values in chosen if value not in values)])
            for choice, values in chosen:
                self.add([-choice, is_present if value in values else -is_present])

    # Tables and automata

    def _table(self, variables: Sequence[int], rows: Iterable[tuple[int, ...]], unless: list[int]) -> None:
        literals = list(map(self._literals, variables))
        possible = sorted(row for row in rows if all(value in own for value, own in zip(row, literals)))
        if len(variables) == 1:
            self.add([*unless, self._among(variables[0], [value for (value,) in possible])])
        elif len(variables) == 2:
            for own, other in ((0, 1), (1, 0)):
                partners = dict(_grouped((row[own], literals[other][row[other]]) for row in possible))
                for value, literal in literals[own].items():
                    if len(partners.get(value, ())) < len(literals[other]):
                        self.add([*unless, -literal, *partners.get(value, ())])
        else:
            self._path(variables, _layers(possible, len(variables)), unless)

    def _path(self, variables: Sequence[int], layers: Layers, unless: list[int]) -> None:
        """A state's variable, or a move's, says that the constraint binds and that the path goes through it."""
        states = {0: self.new()}
        self.add([*unless, states[0]])
        for variable, layer in zip(variables, layers, strict=True):
            literals, following = self._literals(variable), dict[int, int]()
            moves = (
                ((state, to), value) for state, value, to in sorted(layer) if state in states and value in literals
            )
            through = defaultdict[int, list[int]](list)
            for (state, to), values in _grouped(moves):
                if to not in following:
                    following[to] = self.new()
                move, reads = self.new(), self._among(variable, values)
                self.add([-states[state], -reads, move])
                for end in (states[state], reads, following[to]):
                    self.add([-move, end])
                for end in (states[state], following[to], *(literals[value] for value in values)):
                    through[end].append(move)
            for state in (*states.values(), *following.values()):
                self.add([-state, *through[state]])
            for literal in literals.values():
                self.add([*unless, -literal, *through[literal]])
            states = following

    # Sums

    def _linear(self, terms: list[tuple[int, int]], low: int, high: int, unless: list[int]) -> None:
        domains = [[weight * value for value in self._domains[variable]] for weight, variable in terms]
        least, most = sum(map(min, domains)), sum(map(max, domains))
        low, high = max(low, least), min(high, most)
        if low > high:
            self.add(unless)
        elif (low, high) != (least, most):
            self._sum_of_different(terms, low, high, unless)
            variables, sizes = [variable for _, variable in terms], list(map(len, domains))
            widest = max(prod(sizes[: len(sizes) // 2]), prod(sizes[len(sizes) // 2 :]))
            is_small = len(terms) <= (3 if low == high else 2) and prod(sizes) <= _MOST_ROWS
            if is_small or len(terms) == 1:
                rows = zip(product(*(self._domains[variable] for variable in variables)), product(*domains))
                self._table(variables, (row for row, parts in rows if low <= sum(parts) <= high), unless)
            elif min(widest, high - least, most - low) <= _MOST_UNARY_VALUES >= max(sizes):
                numbers = [self._unary(*term) for term in terms]
                self._total(numbers, low if low > least else None, high if high < most else None, unless, is_whole=True)
            else:
                self._binary_total(terms, low - least, high - least, unless)

    def _sum_of_different(self, terms: list[tuple[int, int]], low: int, high: int, unless: list[int]) -> None:
        """If the variables of a plain sum all differ, only some sets of values can make it."""
        variables, weights = [variable for _, variable in terms], {weight for weight, _ in terms}
        if (
            len(terms) > 1
            and len(weights) == 1
            and all(self._differing[each].issuperset(variables) for each in variables)
        ):
            values, (weight,) = sorted({value for each in variables for value in self._domains[each]}), weights
            if comb(len(values), len(terms)) <= _MOST_SETS:
                sets = (each for each in combinations(values, len(terms)) if low <= weight * sum(each) <= high)
                self._one_set(variables, sets, unless)

    def _total(
        self, numbers: list[Unary], low: int | None, high: int | None, unless: list[int], is_whole: bool = False
    ) -> Unary:
        """The sum of two halves, which must lie from `low` to `high`. The whole sum needs no literals of its own."""
        if len(numbers) == 1:
            return numbers[0]
        halves = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
        left, right = (
            self._total(
                half,
                None if low is None else low - sum(number[-1][0] for number in rest),
                None if high is None else high - sum(number[0][0] for number in rest),
                unless,
            )
            for half, rest in (halves, halves[::-1])
        )
        sums = sorted({x + y for (x, _), (y, _) in product(left, right)})
        values = [each for each in sums if (low is None or low <= each) and (high is None or each <= high)]
        if not values:
            self.add(unless)
            return [(sums[0], TRUE)]
        inner = [0 if is_whole else self.new() for _ in values[1:]]
        at_least = [TRUE, *inner, FALSE]
        for lower, higher in pairwise(filter(None, inner)):
            self.add([lower, -higher])
        for (x, x_or_more, above_x), (y, y_or_more, above_y) in product(_steps(left), _steps(right)):
            if high is not None and (reached := at_least[bisect_left(values, x + y)]):
                self.add([*unless, -x_or_more, -y_or_more, reached])
            if low is not None and (passed := at_least[bisect_left(values, x + y + 1)]):
                self.add([*unless, above_x, above_y, -passed])
        return list(zip(values, at_least))

    def _binary_total(self, terms: list[tuple[int, int]], low: int, high: int, unless: list[int]) -> None:
        """Each term, less its lowest value, is written in bits. The bits of each column are added three at a time."""
        columns = defaultdict[int, deque[int]](deque)
        for weight, variable in terms:
            lowest = min(weight * value for value in self._domains[variable])
            parts = {value: weight * value - lowest for value in self._domains[variable]}
            for place in range(max(parts.values()).bit_length()):
                columns[place].append(self._among(variable, [value for value in parts if parts[value] >> place & 1]))
        bits: list[int] = []
        while len(bits) <= max(columns):
            column = columns[len(bits)]
            while len(column) > 1:
                added = [column.popleft() for _ in range(min(3, len(column)))]
                digit, carry = self.new(), self.new()
                for ones in product((0, 1), repeat=len(added)):
                    otherwise = [-bit if one else bit for bit, one in zip(added, ones)]
                    self.add([*otherwise, digit if sum(ones) % 2 else -digit])
                    self.add([*otherwise, carry if sum(ones) > 1 else -carry])
                column.append(digit)
                columns[len(bits) + 1].append(carry)
            bits.append(column[0] if column else FALSE)
        self._binary_at_most(bits, high, unless)
        self._binary_at_most([-bit for bit in bits], (1 << len(bits)) - 1 - low, unless)

    def _binary_at_most(self, bits: list[int], most: int, unless: list[int]) -> None:
        """A bit that `most` lacks is set only if a higher bit that `most` has is clear."""
        for place, bit in enumerate(bits):
            if not most >> place & 1:
                self.add([*unless, -bit, *(-bits[up] for up in range(place, len(bits)) if most >> up & 1)])


def _steps(number: Unary) -> list[tuple[int, int, int]]:
    """Each value with the literals for "at least this" and for "more than this"."""
    return [(value, reached, passed) for (value, reached), (_, passed) in pairwise([*number, (0, FALSE)])]


def _layers(rows: list[tuple[int, ...]], width: int) -> Layers:
    """The automaton of a table: beginnings of rows that have the same endings are one state."""
    layers, state_after = [], dict.fromkeys(rows, 0)
    for _ in range(width):
        futures = _grouped((start[:-1], (start[-1], state)) for start, state in state_after.items())
        states: dict[tuple[tuple[int, int], ...], int] = {}
        state_after = {start: states.setdefault(tuple(moves), len(states)) for start, moves in futures}
        layers.append(tuple((state, *move) for moves, state in states.items() for move in moves))
    return tuple(reversed(layers))


def _grouped(pairs: Iterable[tuple[Key, Value]]) -> list[tuple[Key, list[Value]]]:
    groups: dict[Key, list[Value]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return list(groups.items())
