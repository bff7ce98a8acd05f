"""What a rule's `lower` yields, if it states itself that way and not by `constraints`.

A cell is its index, row by row from 0, and no primitive names a cell twice. A digit is from 1 to the grid's side.
Any primitive may be impossible: no digits, no rows, a total out of reach.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Allowed:
    """The cell holds one of these digits."""

    cell: int
    digits: frozenset[int]


@dataclass(frozen=True)
class Distinct:
    """No digit repeats."""

    cells: tuple[int, ...]


@dataclass(frozen=True)
class Table:
    """Two or three cells, read in order, are one of the rows."""

    cells: tuple[int, ...]
    rows: frozenset[tuple[int, ...]]


@dataclass(frozen=True)
class Sum:
    """The digits, each times its weight, add up to the total, provided that each (cell, digit) of `when` holds.

    No weight is 0. There may be no cells, and a cell of `when` may also be summed.
    """

    cells: tuple[int, ...]
    weights: tuple[int, ...]
    total: int
    when: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class DistinctSum:
    """No digit repeats, and they add up to the total."""

    cells: tuple[int, ...]
    total: int


@dataclass(frozen=True)
class DigitSet:
    """No digit repeats, and together they are one of the sets. Each set has as many digits as there are cells."""

    cells: tuple[int, ...]
    sets: tuple[frozenset[int], ...]


@dataclass(frozen=True)
class AtLeast:
    """The digit is in at least so many of the cells."""

    cells: tuple[int, ...]
    digit: int
    times: int


@dataclass(frozen=True)
class Automaton:
    """The digits spell a path from state 0 through all the layers.

    `layers[i]` holds the moves (state, digit, next state) for `cells[i]`, at most one for each state and digit.
    States are numbered from 0 in each layer, every move lies on a whole path, and all paths end in state 0.
    """

    cells: tuple[int, ...]
    layers: tuple[tuple[tuple[int, int, int], ...], ...]


Primitive = Allowed | Distinct | Table | Sum | DistinctSum | DigitSet | AtLeast | Automaton
