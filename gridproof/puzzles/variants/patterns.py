"""Lines that a table of pairs, a regular expression or an automaton must accept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations, pairwise, product
from typing import Any

from gridproof.errors import require
from gridproof.modelling import Constraint, Variable, automaton
from gridproof.modelling.constraints import InTable
from gridproof.puzzles.variants import regex
from gridproof.puzzles.variants.layout import Cell, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.regex import Machine, Move
from gridproof.puzzles.variants.rule import OnCells, clue, flag, require_digits
from gridproof.puzzles.variants.variables import Variables

MAX_STATES = 1 << 14
MAX_MOVES_ON_A_LINE = 500_000
#: What an `NFA` reads at a break in its line.
BREAK = -1


@dataclass(frozen=True, init=False, repr=False)
class Pairs(OnCells):
    """Each digit and the next are one of the allowed pairs; with `all_pairs`, each digit and every later one."""

    may_revisit = True
    allowed: tuple[tuple[int, ...], ...]
    all_pairs: bool = False
    label: str = "pairs"

    def __init__(
        self, cells: CellsLike, allowed: Iterable[Sequence[int]], all_pairs: bool = False, label: str = "pairs"
    ) -> None:
        super().__init__(cells)
        pairs = _rows(allowed, 2, "each allowed pair is two digits")
        self._set(allowed=tuple(sorted({tuple(clue(digit, "a digit", 0, 16) for digit in pair) for pair in pairs})))
        self._set(all_pairs=flag(all_pairs, "all_pairs"), label=str(label))

    def _pairs(self) -> Iterable[tuple[Cell, Cell]]:
        return combinations(self.cells, 2) if self.all_pairs else pairwise(self.cells)

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_digits(layout, sorted(set().union(*self.allowed)))

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{a} and {b} are no listed pair" for a, b in self._pairs() if (grid[a], grid[b]) not in self.allowed)

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        rows = frozenset(self.allowed)
        return (InTable(tuple(grid.read(pair)), rows) for pair in self._pairs())

    def describe(self, layout: Layout) -> str:
        """By the pairs that are allowed or by those that are not, whichever are fewer."""
        allowed, every = set(self.allowed), list(product(layout.digits, repeat=2))
        is_symmetric = allowed == {pair[::-1] for pair in allowed}
        is_barring = len(every) / 2 < len(allowed) < len(every)
        listed = [f"{a}-{b}" for a, b in every if ((a, b) in allowed) != is_barring and (a <= b or not is_symmetric)]
        others, order = "every later one" if self.all_pairs else "the next", ", in either order" if is_symmetric else ""
        choice = f"{'none' if is_barring else 'one'} of {', '.join(listed) or 'none'}"
        return f"Along {named(self.cells)} ({self.label}), each digit and {others} are {choice}{order}."

    def __str__(self) -> str:
        return f"{self.label} {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class Regex(OnCells):
    """The digits of the whole line match the pattern, in which A is 10. It has . [] [^] [a-b] () | * + ? and {n,m}."""

    may_revisit = True
    pattern: str

    def __init__(self, cells: CellsLike, pattern: str) -> None:
        super().__init__(cells)
        is_short = isinstance(pattern, str) and len(pattern) <= 4 * regex.MAX_SIZE
        require(is_short, f"a pattern is text of up to {4 * regex.MAX_SIZE:,} characters")
        self._set(pattern=pattern)

    def check(self, layout: Layout) -> None:
        super().check(layout)
        _require_small(regex.compiled(self.pattern, layout.digits), self.cells)

    def violations(self, grid: Grid) -> Iterator[str]:
        if not regex.matches(regex.parsed(self.pattern, grid.digits), digits := grid.read(self.cells)):
            yield f"it reads {' '.join(map(str, digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield _accepted(grid, grid.read(self.cells), regex.compiled(self.pattern, grid.digits))

    def describe(self, layout: Layout) -> str:
        return f"The digits of {named(self.cells)} match the regular expression {self.pattern}"

    def __str__(self) -> str:
        return f"regex {self.pattern[:60]} at {named(self.cells)}"


@dataclass(frozen=True, init=False, repr=False)
class NFA(OnCells):
    """The digits of the line lead, by moves (state, digit, next state), from a start to a state that accepts.

    States are numbers, and may have several moves on one digit. Each of the `breaks` is a number of cells, after
    which the automaton reads -1.
    """

    may_revisit = True
    starts: tuple[int, ...]
    moves: tuple[Move, ...]
    accepts: tuple[int, ...]
    breaks: tuple[int, ...] = ()
    label: str = "automaton"

    def __init__(
        self,
        cells: CellsLike,
        starts: Iterable[int],
        moves: Iterable[Sequence[int]],
        accepts: Iterable[int],
        breaks: Iterable[int] = (),
        label: str = "automaton",
    ) -> None:
        super().__init__(cells)
        require(all(isinstance(each, Iterable) for each in (starts, accepts, breaks)), "an NFA takes lists of numbers")
        self._set(starts=tuple(sorted(set(map(_state, starts)))), accepts=tuple(sorted(set(map(_state, accepts)))))
        self._set(moves=_checked_moves(_rows(moves, 3, "a move is (state, digit, next state)")))
        self._set(breaks=tuple(sorted(clue(at, "a break", 0, len(self.cells)) for at in breaks)), label=str(label))

    def with_breaks(self, items: Iterable[Any], mark: Any = BREAK) -> list[Any]:
        line = list(items)
        for place in reversed(self.breaks):
            line.insert(place, mark)
        return line

    @property
    def machine(self) -> Machine:
        return Machine(self.starts, self.moves, self.accepts)

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_digits(layout, sorted({digit for _, digit, _ in self.moves} - {BREAK}))
        _require_small(self.machine, self.cells)

    def violations(self, grid: Grid) -> Iterator[str]:
        states = set(self.starts)
        for read in self.with_breaks(grid.read(self.cells)):
            states = {following for state, digit, following in self.moves if digit == read and state in states}
        if states.isdisjoint(self.accepts):
            yield f"it reads {' '.join(map(str, grid.read(self.cells)))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield _accepted(grid, self.with_breaks(grid.read(self.cells)), self.machine)

    def describe(self, layout: Layout) -> str:
        return f"The setter's {self.label!r} accepts the digits of {named(self.cells)}."

    def __str__(self) -> str:
        return f"{self.label} {named(self.cells)}"


def _rows(listed: Any, width: int, form: str) -> tuple[tuple[Any, ...], ...]:
    rows = list(listed) if isinstance(listed, Iterable) else [listed]
    require(all(isinstance(row, tuple | list) and len(row) == width for row in rows), form)
    return tuple(map(tuple, rows))


def _state(number: Any) -> int:
    return clue(number, "a state", 0, MAX_STATES - 1)


@lru_cache(maxsize=16)  # many lines share one automaton
def _checked_moves(moves: tuple[Move, ...]) -> tuple[Move, ...]:
    return tuple(
        sorted({(_state(one), clue(digit, "a digit", BREAK, 16), _state(other)) for one, digit, other in moves})
    )


def _require_small(machine: Machine, cells: Sequence[Cell]) -> None:
    is_small = len(machine.moves) * len(cells) <= MAX_MOVES_ON_A_LINE
    require(is_small, f"its automaton's moves times its cells are past the limit of {MAX_MOVES_ON_A_LINE:,}")


def _accepted(grid: Variables, items: Iterable[Variable | int], machine: Machine) -> Constraint:
    """Where there may be several states to go to, a hidden variable chooses, so no set of states is ever made."""
    targets = defaultdict[tuple[int, int], tuple[int, ...]](tuple)
    for state, digit, following in machine.moves:
        targets[state, digit] += (following,)
    ways = max(map(len, (machine.starts, *targets.values())))
    if ways == 1 and machine.starts:
        return automaton(items, machine.starts[0], {move: each[0] for move, each in targets.items()}, machine.accepts)

    def step(state: int | tuple[int, ...], read: int) -> int | tuple[int, ...] | None:
        if isinstance(state, tuple):
            return state[read] if read < len(state) else None
        return targets.get((state, read))

    choices = partial(grid.hidden, range(max(ways, 1)))
    line = [choices(), *(each for item in items for each in (item, choices()))]
    return automaton(line, machine.starts, step, frozenset(machine.accepts))


STORED = (Pairs, Regex, NFA)
