"""Formulas in conjunctive normal form, by DIMACS conventions: a literal is a signed integer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from gridproof.errors import require

Key = TypeVar("Key")
Table = tuple[tuple[int, ...], ...]

_MOST_REPEATS = 10_000


@dataclass(frozen=True)
class Tally:
    """One way to read off the objective: (`constant` - true literals) / `scale`.

    The literals come in tables laid out like the board. Tallies that share a table can share its counter.
    """

    constant: int
    tables: Sequence[Table]
    scale: int = 1

    @property
    def literals(self) -> list[int]:
        return [literal for table in self.tables for line in table for literal in line]

    def budget(self, value: int) -> int:
        """How many literals are true when the objective has this value."""
        return self.constant - self.scale * value


@dataclass
class Cnf:
    """Clauses over the variables 1 to `variables`.

    `primary` maps each variable that shapes the solution to the (cell, value) that it stands for.
    Those of `hidden` are read back too, for the checker, but tell no two solutions apart.
    The first of `tallies` is the objective; the rest restate it, or at least never fall below it.
    `counter` names the way to bound them. Only a backend that takes "weights" meets `weights`, which says how many
    times a literal of the first tally counts.
    """

    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)
    primary: dict[int, tuple[int, int]] = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    counter: str = "totalizer"
    weights: dict[int, int] = field(default_factory=dict)
    hidden: dict[int, tuple[int, int]] = field(default_factory=dict)
    #: Literals that may well hold in every model. Before maximising, a SAT engine is asked to prove each by itself.
    conjectures: list[int] = field(default_factory=list)

    @property
    def size(self) -> tuple[int, int]:
        return self.variables, len(self.clauses)

    def new(self) -> int:
        self.variables += 1
        return self.variables

    def block(self, keys: Iterable[Key]) -> dict[Key, int]:
        """A fresh variable for each key."""
        return {key: self.new() for key in keys}

    def choices(self, keys: Iterable[tuple[int, int]]) -> dict[tuple[int, int], int]:
        """A fresh primary variable for each (cell, value)."""
        block = self.block(keys)
        self.primary.update(zip(block.values(), block))
        return block

    def add(self, literals: Iterable[int]) -> None:
        self.clauses.append(list(literals))

    def copy(self) -> Self:
        """A formula that can gain clauses without changing this one."""
        return replace(self, clauses=list(self.clauses))

    def unweighted(self) -> Self:
        """The same formula, with each literal of the objective repeated in place of its weight."""
        if not self.weights:
            return self
        first, *others = self.tallies
        require(sum(self.weights.values()) <= _MOST_REPEATS, "its weights are too large for a backend that takes none")
        repeated = tuple(literal for literal in first.literals for _ in range(self.weights.get(literal, 1)))
        return replace(self, tallies=[replace(first, tables=[(repeated,)]), *others], weights={})

    def read(self, model: Iterable[int]) -> list[tuple[int, int]]:
        """The (cell, value) pairs that a model's true literals choose."""
        meanings = self.primary | self.hidden
        return [meanings[literal] for literal in model if literal in meanings]
