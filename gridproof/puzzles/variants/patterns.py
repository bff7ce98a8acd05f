"""Lines that a table of pairs, a regular expression or an automaton must accept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from itertools import combinations, pairwise
from operator import or_
from typing import Any

from gridproof.errors import require
from gridproof.modelling import Constraint, Variable, automaton
from gridproof.modelling.constraints import InTable
from gridproof.puzzles.variants import regex
from gridproof.puzzles.variants.layout import Cell, CellsLike, Grid, Layout, named
from gridproof.puzzles.variants.rule import OnCells, clue, flag, require_digits
from gridproof.puzzles.variants.variables import Variables

MAX_STATES = 1 << 14
#: Of the deterministic automaton that solvers get, summed over the cells of one line.
MAX_STATES_ON_A_LINE = 60_000
#: What an `NFA` reads at a break in its line.
BREAK = -1

Move = tuple[int, int, int]
#: For each state and digit the next state, and the states that accept. It starts in state 0.
Deterministic = tuple[dict[tuple[int, int], int], frozenset[int]]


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
        listed = ", ".join(f"{a}-{b}" for a, b in self.allowed) or "none"
        return (
            f"Along {self}, each digit and {'every later one' if self.all_pairs else 'the next'} are one of {listed}."
        )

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
        _of_pattern(self.pattern, layout.digits, len(self.cells))

    def violations(self, grid: Grid) -> Iterator[str]:
        if not regex.matches(regex.parsed(self.pattern, grid.digits), digits := grid.read(self.cells)):
            yield f"it reads {' '.join(map(str, digits))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        yield automaton(grid.read(self.cells), 0, *_of_pattern(self.pattern, grid.digits, len(self.cells)))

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

    def _deterministic(self, digits: range) -> Deterministic:
        alphabets = tuple(self.with_breaks([digits] * len(self.cells), (BREAK,)))
        return _of_moves(self.starts, self.moves, self.accepts, alphabets)

    def check(self, layout: Layout) -> None:
        super().check(layout)
        require_digits(layout, sorted({digit for _, digit, _ in self.moves} - {BREAK}))
        self._deterministic(layout.digits)

    def violations(self, grid: Grid) -> Iterator[str]:
        states = set(self.starts)
        for read in self.with_breaks(grid.read(self.cells)):
            states = {following for state, digit, following in self.moves if digit == read and state in states}
        if states.isdisjoint(self.accepts):
            yield f"it reads {' '.join(map(str, grid.read(self.cells)))}"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        items: list[Variable | int] = self.with_breaks(grid.read(self.cells))
        yield automaton(items, 0, *self._deterministic(grid.digits))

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


@lru_cache(maxsize=256)
def _of_pattern(pattern: str, digits: range, length: int) -> Deterministic:
    reads, follow, accepting = regex.positions(regex.parsed(pattern, digits))
    reading = {digit: _bits(state for state, read in enumerate(reads) if digit in read) for digit in digits}
    return _by_subsets(1, lambda state, digit: follow[state] & reading[digit], accepting, [digits] * length)


@lru_cache(maxsize=256)
def _of_moves(
    starts: tuple[int, ...], moves: tuple[Move, ...], accepts: tuple[int, ...], alphabets: tuple[Sequence[int], ...]
) -> Deterministic:
    targets = defaultdict[tuple[int, int], int](int)
    for state, digit, following in moves:
        targets[state, digit] |= 1 << following
    return _by_subsets(_bits(starts), lambda *move: targets.get(move, 0), _bits(accepts), alphabets)


def _by_subsets(
    start: int, targets: Callable[[int, int], int], accepting: int, alphabets: Iterable[Sequence[int]]
) -> Deterministic:
    """Each set of states that a line can reach becomes one state. A set is the bits of a number."""
    numbers, moves, members = {start: 0}, dict[tuple[int, int], int](), cache(regex.states_in)
    layer, size = [start], 0

    @cache
    def step(states: int, digit: int) -> int:
        if following := reduce(or_, (targets(state, digit) for state in members(states)), 0):
            moves[numbers[states], digit] = numbers.setdefault(following, len(numbers))
        return following

    for alphabet in alphabets:
        size += sum(1 + len(members(states)) // 16 for states in layer)  # a large set is more work
        require(size <= MAX_STATES_ON_A_LINE, f"it needs more than {MAX_STATES_ON_A_LINE:,} states along its line")
        layer = list(dict.fromkeys(filter(None, (step(states, digit) for states in layer for digit in alphabet))))
    return moves, frozenset(numbers[states] for states in layer if states & accepting)


def _bits(states: Iterable[int]) -> int:
    return sum(1 << state for state in states)


STORED = (Pairs, Regex, NFA)
