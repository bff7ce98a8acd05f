"""A model as the translations and the native solver see it: numbered variables, and five kinds of constraint.

No constraint names a variable twice, and each binds only where all of its `when` holds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Among(NamedTuple):
    variable: int
    values: frozenset[int]


When = tuple[Among, ...]


class Linear(NamedTuple):
    """`low` <= the weighted sum <= `high`. No weight is 0. With no variables, it can say "impossible"."""

    variables: tuple[int, ...]
    weights: tuple[int, ...]
    low: int
    high: int
    when: When = ()


class Distinct(NamedTuple):
    variables: tuple[int, ...]
    when: When = ()


class Table(NamedTuple):
    """The variables, of which there is at least one, are one of the rows. With one, and a `when`, it is a clause."""

    variables: tuple[int, ...]
    rows: frozenset[tuple[int, ...]]
    when: When = ()


class Automaton(NamedTuple):
    """The variables, of which there is at least one, spell a path from state 0 through all the layers.

    `layers[i]` holds the moves (state, value, next state) for `variables[i]`, at most one for each state and value.
    States are numbered from 0 in each layer, every move lies on a whole path, and all paths end in state 0.
    """

    variables: tuple[int, ...]
    layers: "Layers"
    when: When = ()


class DigitSet(NamedTuple):
    """The variables differ, and together they are one of the sets. Each set has a value for each variable."""

    variables: tuple[int, ...]
    sets: tuple[frozenset[int], ...]
    when: When = ()


FlatConstraint = Linear | Distinct | Table | Automaton | DigitSet
Layers = tuple[tuple[tuple[int, int, int], ...], ...]


class Area(NamedTuple):
    """The `members` that hold are connected through their `neighbours`, and number `size` unless that is None.

    Only a solver that asks for areas meets one. For all others it is spelt out in the five kinds above.
    """

    members: tuple[Among, ...]
    neighbours: tuple[tuple[int, ...], ...]
    size: int | None
    when: When = ()


class Cell(NamedTuple):
    """One byte of a solution: the variable that it shows, and the byte for each of that variable's values."""

    variable: int
    byte_of: Mapping[int, int]


class Objective(NamedTuple):
    """`offset` plus the weighted sum is to be as high as it can. No solution makes it negative."""

    variables: tuple[int, ...]
    weights: tuple[int, ...]
    offset: int

    def between(self, low: int, high: int) -> Linear:
        return Linear(self.variables, self.weights, low - self.offset, high - self.offset)


@dataclass(frozen=True)
class FlatModel:
    """`domains` has the values of each variable, rising and never empty. A solution has a byte for each of `cells`.

    Only the first `shown` cells tell two solutions apart. The rest are hidden variables that the checker needs.
    `implied` constraints follow from the others, on the modeller's word: a solver may use them, and a proof may not.
    """

    domains: Sequence[tuple[int, ...]]
    constraints: Sequence[FlatConstraint]
    cells: Sequence[Cell]
    shown: int
    objective: Objective | None = None
    implied: Sequence[FlatConstraint] = ()
    areas: Sequence[Area] = ()

    def solution(self, values: Sequence[int]) -> bytes:
        return bytes(byte_of[values[variable]] for variable, byte_of in self.cells)


def impossible(when: When = ()) -> Linear:
    return Linear((), (), 1, 1, when)


def runs(values: Iterable[int]) -> list[list[int]]:
    """The first and the last of each run in some rising values."""
    found: list[list[int]] = []
    for value in values:
        if found and found[-1][1] == value - 1:
            found[-1][1] = value
        else:
            found.append([value, value])
    return found


def smallest_layers(layers: Sequence[Iterable[tuple[int, int, int]]], finals: Iterable[int]) -> Layers:
    """Going backwards, dead ends drop out, and states with the same future become one."""
    numbers = dict.fromkeys(finals, 0)
    smallest = []
    for layer in reversed(layers):
        future_of: dict[int, list[tuple[int, int]]] = {}
        for state, value, following in layer:
            if following in numbers:
                future_of.setdefault(state, []).append((value, numbers[following]))
        futures: dict[tuple[tuple[int, int], ...], int] = {}
        numbers = {state: futures.setdefault(tuple(sorted(moves)), len(futures)) for state, moves in future_of.items()}
        smallest.append(tuple((state, *move) for future, state in futures.items() for move in future))
    return tuple(reversed(smallest))


def layers_of_rows(rows: Iterable[tuple[int, ...]], width: int) -> Layers:
    """The smallest automaton that accepts just these rows."""
    layers: list[dict[tuple[int, int], int]] = [{} for _ in range(width)]
    for row in sorted(rows):
        state = 0
        for layer, value in zip(layers, row):
            state = layer.setdefault((state, value), len(layer))
    moves = [[(*move, following) for move, following in layer.items()] for layer in layers]
    return smallest_layers(moves, layers[-1].values())
