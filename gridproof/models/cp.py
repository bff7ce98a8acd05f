"""Constraint models: bounded integers, a few kinds of constraint and one linear objective."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

#: As an encoder `needs` them, and as a backend `takes` them.
EVERY_CONSTRAINT = frozenset({"linear", "at-most-one", "all-different", "table", "automaton", "enforcement"})


class Linear(NamedTuple):
    """`low` <= the sum of coefficient * variable <= `high`."""

    terms: Mapping[int, int]
    low: int
    high: int


class Enforced(NamedTuple):
    """The row holds where each literal of `when` does. A literal is a 0/1 variable v, or ~v for its opposite."""

    row: Linear
    when: Sequence[int]


class Table(NamedTuple):
    """The variables are one of the rows, of which there is at least one, where each literal of `when` holds."""

    variables: Sequence[int]
    rows: Sequence[tuple[int, ...]]
    when: Sequence[int] = ()


class Automaton(NamedTuple):
    """The variables lead from state 0 to `final` by the moves (state, value, next state), where `when` holds."""

    variables: Sequence[int]
    moves: Sequence[tuple[int, int, int]]
    final: int
    when: Sequence[int] = ()


@dataclass
class Cp:
    """Variables are numbered from 0. `objective` maps variables to weights; `offset` plus their sum is maximised.

    `primary` maps each variable that shapes the solution to its (cell, value). A value of None means
    that the variable holds the cell's value itself; otherwise it is 1 when the cell has that value.
    Those of `hidden` are read back too, for the checker, but tell no two solutions apart.
    """

    bounds: list[tuple[int, int]] = field(default_factory=list)
    linear: list[Linear] = field(default_factory=list)
    at_most_one: list[Sequence[int]] = field(default_factory=list)
    all_different: list[Sequence[int]] = field(default_factory=list)
    primary: dict[int, tuple[int, int | None]] = field(default_factory=dict)
    objective: dict[int, int] | None = None
    offset: int = 0
    hidden: dict[int, tuple[int, int | None]] = field(default_factory=dict)
    #: Only a backend that takes "table", "automaton" and "enforcement" meets these.
    tables: list[Table] = field(default_factory=list)
    automata: list[Automaton] = field(default_factory=list)
    enforced: list[Enforced] = field(default_factory=list)
    #: Advice to a solver: the maximum is best found from above, by trying for the bound until that is refuted.
    bound_first: bool = False

    @property
    def size(self) -> tuple[int, int]:
        kinds = self.linear, self.at_most_one, self.all_different, self.tables, self.automata, self.enforced
        return len(self.bounds), sum(len(each) for each in kinds)

    def new(self, low: int = 0, high: int = 1) -> int:
        self.bounds.append((low, high))
        return len(self.bounds) - 1

    def choices(self, keys: Iterable[tuple[int, int]]) -> dict[tuple[int, int], int]:
        """A fresh primary 0/1 variable for each (cell, value)."""
        block = {key: self.new() for key in keys}
        self.primary.update(zip(block.values(), block))
        return block

    def total(self, variables: Iterable[int], low: int, high: int) -> None:
        self.linear.append(Linear(dict.fromkeys(variables, 1), low, high))

    def read(self, values: Sequence[int]) -> list[tuple[int, int]]:
        """The (cell, value) pairs that the values of all variables choose."""
        return [
            (cell, values[variable] if value is None else value)
            for variable, (cell, value) in (self.primary | self.hidden).items()
            if values[variable]
        ]


def reach(terms: Mapping[int, int], bounds: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """The least and the most that a weighted sum can be."""
    ends = [(weight * bounds[variable][0], weight * bounds[variable][1]) for variable, weight in terms.items()]
    return sum(map(min, ends)), sum(map(max, ends))
