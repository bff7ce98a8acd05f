"""`frontier`: counts layouts one diagonal at a time, and alone can count those with a symmetry.

A state is the set of places (points and cells) that are taken and that a later diagonal still wants. Weights from the
linear relaxation keep the states few. A layout's *waste* is the weight of the places that it leaves free, plus what its
diagonals weigh above one unit each. So its size fixes its waste, and waste only grows as the layout does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count, product
from typing import NamedTuple, TypeVar

from gridproof.contracts import Ability, Question, Run, SearchBackend
from gridproof.puzzles.diagonals import BACKSLASH, SLASH, Diagonals, SymmetricLayouts
from gridproof.puzzles.motions import Motion
from gridproof.puzzles.puzzle import filled_cells

MAX_WIDTH, MAX_CELLS = 45, 10_000

#: Positions in a grid of half cells: both even for a point, both odd for a cell.
Place = tuple[int, int]
Diagonal = frozenset[Place]
Item = TypeVar("Item")


class Frontier(SearchBackend):
    name = "frontier"
    takes = frozenset({"diagonals"})
    abilities = frozenset({Ability.MAXIMISE, Ability.COUNT})

    def honours(self, puzzle: Diagonals) -> frozenset[str]:
        return frozenset({SymmetricLayouts.RULE})

    def refusal(self, puzzle: Diagonals, question: Question) -> str | None:
        fits = min(puzzle.rows, puzzle.columns) <= MAX_WIDTH and puzzle.rows * puzzle.columns <= MAX_CELLS
        return None if fits else f"a board is limited to a shorter side of {MAX_WIDTH}, and to {MAX_CELLS:,} cells"

    def load(self) -> None:
        _Count(Diagonals.empty(1), Run())

    def maximise(self, problem: Diagonals, run: Run) -> None:
        counting = _Count(problem, run)
        for size in range(counting.bound, -1, -1):
            run.bound(size)
            if counting.layouts(size):
                return

    def solutions(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        assert problem.target is not None
        _Count(problem, run).layouts(problem.target)

    def count(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        assert problem.target is not None
        run.counted(_Count(problem, run).layouts(problem.target))


class _Choice(NamedTuple):
    """A diagonal and its images, to be drawn together or not at all. Sets of places are bit masks."""

    diagonals: frozenset[Diagonal]
    takes: int
    waste: int
    #: The places that no later choice takes, each with its weight.
    closes: list[tuple[int, int]]


class _Count:
    def __init__(self, puzzle: Diagonals, run: Run) -> None:
        self.puzzle, self.run = puzzle, run
        diagonals, weight, self.unit = _weighed(puzzle)
        motion = puzzle.motion if isinstance(puzzle, SymmetricLayouts) else Motion()

        def moved(place: Place) -> Place:
            return motion.of_position(*place, 2 * puzzle.rows + 1, 2 * puzzle.columns + 1)

        orbits = dict.fromkeys(_orbit(each, lambda diagonal: frozenset(map(moved, diagonal))) for each in diagonals)
        # Images that touch each other cannot be drawn. The others take whole orbits of places.
        drawable = {
            orbit: {_orbit(place, moved) for diagonal in orbit for place in diagonal}
            for orbit in orbits
            if len(frozenset().union(*orbit)) == 3 * len(orbit)
        }
        worth = {places: sum(map(weight.__getitem__, places)) for taken in drawable.values() for places in taken}
        self.total, self.placed = sum(worth.values()), filled_cells(puzzle.givens)
        self.bound = self.placed + self.total // self.unit
        self.choices = list(_choices(drawable, worth, self.unit))

    def layouts(self, size: int) -> int:
        """How many have this many diagonals. One of them is reported."""
        budget = self.total - (size - self.placed) * self.unit
        #: For the places taken and the waste: the number of ways, and one of them with a bit for each choice made.
        states = {(0, 0): (1, 0)} if size >= self.placed else {}
        for number, choice in enumerate(self.choices):
            self.run.progress(f"diagonal {number + 1:,} of {len(self.choices):,}, {len(states):,} states")
            states = _after(states, choice, 1 << number, budget)
        ways, made = states.get((0, budget), (0, 0))
        if ways:
            self.run.found(self._layout(choice for number, choice in enumerate(self.choices) if made >> number & 1))
        return ways

    def _layout(self, made: Iterable[_Choice]) -> bytes:
        cells = bytearray(self.puzzle.givens)
        for diagonal in (diagonal for choice in made for diagonal in choice.diagonals):
            (_, upper_x), (y, x), _ = sorted(diagonal)
            cells[y // 2 * self.puzzle.columns + x // 2] = BACKSLASH if upper_x < x else SLASH
        return bytes(cells)


_States = dict[tuple[int, int], tuple[int, int]]


def _after(states: _States, choice: _Choice, mark: int, budget: int) -> _States:
    closing = sum(bit for bit, _ in choice.closes)
    left_free = {0: sum(weight for _, weight in choice.closes)}  # by which of the closing places are taken
    for bit, weight in choice.closes:
        left_free |= {taken | bit: free - weight for taken, free in left_free.items()}
    after: _States = {}
    for takes, cost, made in ((0, 0, 0), (choice.takes, choice.waste, mark)):
        for (taken, waste), (ways, example) in states.items():
            if taken & takes:
                continue
            taken |= takes
            waste += cost + left_free[taken & closing]
            if waste <= budget:
                known = after.get(state := (taken & ~closing, waste))
                after[state] = (ways + known[0], known[1]) if known else (ways, example | made)
    return after


def _choices(
    drawable: dict[frozenset[Diagonal], set[frozenset[Place]]], worth: dict[frozenset[Place], int], unit: int
) -> Iterator[_Choice]:
    """A place holds a bit only from its first choice to its last, which keeps the masks short."""
    last_wanted_by = {places: orbit for orbit, taken in drawable.items() for places in taken}
    spare: list[int] = []
    fresh = (1 << position for position in count())
    bit = defaultdict[frozenset[Place], int](lambda: spare.pop() if spare else next(fresh))
    for orbit, taken in drawable.items():
        takes, weight = sum(bit[places] for places in taken), sum(worth[places] for places in taken)
        closes = [(bit.pop(places), worth[places]) for places in taken if last_wanted_by[places] == orbit]
        spare += (freed for freed, _ in closes)
        yield _Choice(orbit, takes, weight - unit * len(orbit), closes)


def _orbit(item: Item, moved: Callable[[Item], Item]) -> frozenset[Item]:
    images = [item]
    while (image := moved(images[-1])) != item:
        images.append(image)
    return frozenset(images)


def _weighed(puzzle: Diagonals) -> tuple[list[Diagonal], dict[Place, int], int]:
    """The diagonals that may be added, across the shorter side first; weights for places; and the unit."""
    from ._lattice import Lattice
    from .anneal.weights import UNIT, place_weights

    allowed = Lattice(puzzle).allowed
    points, cells = (grid.tolist() for grid in place_weights(allowed))
    rows, columns = range(puzzle.rows), range(puzzle.columns)
    order = product(rows, columns) if puzzle.rows >= puzzle.columns else ((r, c) for c in columns for r in rows)
    diagonals = [
        frozenset({(2 * r, 2 * (c + lean)), (2 * r + 1, 2 * c + 1), (2 * r + 2, 2 * (c + 1 - lean))})
        for r, c in order
        for lean, kind in enumerate((BACKSLASH, SLASH))
        if allowed[r, c] & kind
    ]
    weight = {(y, x): (cells if y % 2 else points)[y // 2][x // 2] for diagonal in diagonals for y, x in diagonal}
    return diagonals, weight, UNIT


PLUGINS = [Frontier()]
