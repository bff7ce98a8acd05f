"""A flat model for constraint solvers: integers, and the solver's own all-different, tables and automata."""

from collections.abc import Sequence

from gridproof.modelling.flat import Among, FlatModel, Layers, When
from gridproof.models import cp
from gridproof.models.to_linear import ONE, Rows, Terms, as_row


class Integers(Rows):
    """Each variable keeps its number. A row under a `when` is enforced by literals, and needs no slack."""

    def _variables(self, model: FlatModel) -> None:
        self._literals: dict[Among, int] = {}
        self.cp.bounds += ((values[0], values[-1]) for values in model.domains)
        for variable, values in enumerate(model.domains):
            if len(values) <= values[-1] - values[0]:
                self.cp.tables.append(cp.Table((variable,), [(value,) for value in values]))
        for cell, (variable, byte_of) in enumerate(model.cells):
            read_back = self.cp.primary if cell < model.shown else self.cp.hidden
            codes = [(value, byte_of[value]) for value in model.domains[variable]]
            read_back[self._as_bytes(variable, codes)] = (cell, None)

    def _as_bytes(self, variable: int, codes: Sequence[tuple[int, int]]) -> int:
        """A variable that holds the byte which shows this one's value."""
        shifts = {byte - value for value, byte in codes}
        if shifts == {0}:
            return variable
        shown = self.cp.new(codes[0][1], codes[-1][1])
        if len(shifts) == 1:
            self.cp.linear.append(cp.Linear({shown: 1, variable: -1}, min(shifts), min(shifts)))
        else:
            self.cp.tables.append(cp.Table((variable, shown), codes))
        return shown

    def _literal(self, condition: Among) -> int:
        variable, values = condition
        domain = self._domains[variable]
        if domain == (0, 1) and len(values) == 1:
            return variable if 1 in values else ~variable
        if condition not in self._literals:
            others = Among(variable, frozenset(domain) - values)
            bit = self.cp.new()
            for (_, allowed), literal in ((condition, bit), (others, ~bit)):
                self._literals[Among(variable, allowed)] = literal
                self.cp.tables.append(cp.Table((variable,), [(value,) for value in sorted(allowed)], (literal,)))
        return self._literals[condition]

    def _when(self, when: When) -> tuple[int, ...]:
        return tuple(map(self._literal, when))

    def _takes(self, variable: int, value: int) -> Terms:
        if len(self._domains[variable]) == 1:
            return {ONE: 1}
        literal = self._literal(Among(variable, frozenset({value})))
        return {literal: 1} if literal >= 0 else {ONE: 1, ~literal: -1}

    def _value(self, variable: int) -> Terms:
        return {variable: 1}

    def _row(self, terms: Terms, low: int, high: int, when: When) -> None:
        if when:
            self.cp.enforced.append(cp.Enforced(as_row(terms, low, high), self._when(when)))
        else:
            self.cp.linear.append(as_row(terms, low, high))

    def _distinct(self, variables: Sequence[int], when: When) -> None:
        if when:
            super()._distinct(variables, when)
        else:
            self.cp.all_different.append(variables)

    def _table(self, variables: Sequence[int], rows: frozenset[tuple[int, ...]], when: When) -> None:
        self.cp.tables.append(cp.Table(variables, sorted(rows), self._when(when)))

    def _automaton(self, variables: Sequence[int], layers: Layers, when: When) -> None:
        """The layers become one automaton, whose states are numbered through them all."""
        moves, first = [], 0
        for layer in layers:
            following = first + 1 + max(state for state, _, _ in layer)
            moves += [(first + state, value, following + end) for state, value, end in layer]
            first = following
        self.cp.automata.append(cp.Automaton(variables, moves, first, self._when(when)))
