"""A `Cp` in three kinds of constraint that every constraint and SMT solver has: comparisons, tables, all-different."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridproof.models.cp import Automaton, Cp, Linear, Table, reach


class Comparison(NamedTuple):
    """The weighted sum equals the constant, or is at most that, where each literal of `when` holds."""

    terms: dict[int, int]
    equals: bool
    constant: int
    when: Sequence[int] = ()


class Reduced:
    """The model's variables keep their numbers, and the states of its automata follow them."""

    def __init__(self, cp: Cp) -> None:
        self.bounds = list(cp.bounds)
        self.all_different = [group for group in cp.all_different if len(group) > 1]
        tables = [*cp.tables, *(table for automaton in cp.automata for table in self._steps(automaton))]
        self.tables = [table for table in tables if table.rows]
        rows = [*cp.linear, *(Linear(dict.fromkeys(group, 1), 0, 1) for group in cp.at_most_one)]
        stated = [*((row, ()) for row in rows), *cp.enforced]
        stated += [(Linear({}, 1, 1), table.when) for table in tables if not table.rows]
        self.comparisons = [each for row, when in stated for each in self._sides(row, when)]

    def new(self, low: int, high: int) -> int:
        self.bounds.append((low, high))
        return len(self.bounds) - 1

    def _sides(self, row: Linear, when: Sequence[int]) -> Iterator[Comparison]:
        """Those that the variables' own bounds do not imply."""
        terms = {variable: weight for variable, weight in row.terms.items() if weight}
        least, most = reach(terms, self.bounds)
        if least < row.low == row.high < most:
            yield Comparison(terms, True, row.low, when)
            return
        if row.high < most:
            yield Comparison(terms, False, row.high, when)
        if row.low > least:
            yield Comparison({variable: -weight for variable, weight in terms.items()}, False, -row.low, when)

    def _steps(self, automaton: Automaton) -> Iterator[Table]:
        """For each variable, a table of the state before it, its value, and the state after it."""
        before, reached = self.new(0, 0), {0}
        for place, variable in enumerate(automaton.variables, 1):
            moves = [move for move in automaton.moves if move[0] in reached]
            if place == len(automaton.variables):
                moves = [move for move in moves if move[2] == automaton.final]
            reached = {following for _, _, following in moves}
            after = self.new(min(reached, default=0), max(reached, default=0))
            yield Table((before, variable, after), moves, automaton.when)
            before = after
