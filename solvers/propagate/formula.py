"""Variables as masks, and the clauses and conditions that are stated on them."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from gridproof.modelling.flat import When

from .masks import Domain, mask_of, mask_of_set

OFF, ON = 0b01, 0b10

#: A variable, and the mask of the values for which the literal holds.
Literal = tuple[int, int]
Conditions = Sequence[Literal]


class Formula:
    """The model's variables keep their numbers. Those that the solver adds come after them, from `always` on."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self._domains = list(domains)
        mask_of_all = {domain: mask_of(domain, domain) for domain in set(domains)}
        self.masks = [mask_of_all[domain] for domain in domains]
        #: A variable with one value. To rule that out is to fail.
        self.always = self._variable(1)
        self.clauses: list[Sequence[Literal]] = []
        self._guards: dict[tuple[Literal, ...], Literal] = {}

    def _variable(self, values: int) -> int:
        self._domains.append(tuple(range(values)))
        self.masks.append((1 << values) - 1)
        return len(self.masks) - 1

    def _domains_of(self, variables: Iterable[int]) -> tuple[Domain, ...]:
        return tuple([self._domains[variable] for variable in variables])

    def _among(self, variable: int, values: frozenset[int]) -> Literal:
        return variable, mask_of_set(values, self._domains[variable])

    def _available(self, variables: Iterable[int]) -> int:
        return reduce(or_, [self.masks[variable] for variable in variables], 0)

    def _undecided(self, when: When) -> Conditions | None:
        """The conditions that may fail. None if one of them must."""
        undecided = []
        for variable, values in when:
            mask = mask_of_set(values, self._domains[variable])
            if not mask & self.masks[variable]:
                return None
            if self.masks[variable] & ~mask:
                undecided.append((variable, mask))
        return undecided

    def _clause(self, literals: Iterable[Literal], when: Conditions = ()) -> None:
        """One of the literals holds."""
        merged: dict[int, int] = {}
        for variable, mask in (*literals, *[(variable, ~mask) for variable, mask in when]):
            if possible := mask & self.masks[variable]:
                merged[variable] = possible = merged.get(variable, 0) | possible
                if possible == self.masks[variable]:
                    return
        if len(merged) > 1:
            self.clauses.append(list(merged.items()))
        else:
            variable, mask = merged.popitem() if merged else (self.always, 0)
            self.masks[variable] = mask

    def _pair(self, first: int, second: int, clauses: Iterable[tuple[int, int]], when: Conditions) -> None:
        """Clauses on two variables, as pairs of masks. Most need none of the care that `_clause` takes."""
        masks, unless = self.masks, [(variable, self.masks[variable] & ~mask) for variable, mask in when]
        is_plain = len({first, second, *dict(when)}) == 2 + len(when)
        for one, other in clauses:
            if masks[first] & ~one and masks[second] & ~other:
                literals = [(first, masks[first] & one), (second, masks[second] & other)]
                if is_plain and literals[0][1] and literals[1][1]:
                    self.clauses.append(literals + unless)
                else:
                    self._clause(literals, when)

    def _guard(self, when: Conditions, scope: Sequence[int]) -> Literal:
        """One literal, on no variable of the scope, that holds just if all the conditions do."""
        if not when:
            return self.always, 1
        if len(when) == 1 and when[0][0] not in scope:
            return when[0]
        if (conditions := tuple(when)) not in self._guards:
            guard = self._guards[conditions] = self._variable(2), ON
            self._clause([guard], when)
            for condition in when:
                self._clause([condition], [guard])
        return self._guards[conditions]

    def _indicator(self, literal: Literal) -> int:
        """A variable that is 1 where the literal holds, and 0 elsewhere."""
        indicator = self._variable(2)
        self._clause([(indicator, ON)], [literal])
        self._clause([(indicator, OFF), literal])
        return indicator
