"""One round: a solved grid, clues drawn to fit it, and then as few givens as keep it unique."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from gridproof.errors import InputError
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.puzzles.variants.switches import SWITCHES, rules_named
from gridproof.rules import Arrow, Cage, Difference, NegativeRatio, NonConsecutive, Ratio, Thermo
from gridproof.sudoku.generation.request import SYMMETRIES, Request

from . import DRAWN, fewest_givens
from .areas import cages, edges, jigsaw
from .chance import Chance
from .lines import Lines
from .solver import Solver

#: A killer is redrawn up to so many times, in search of one that needs no givens.
_CAGE_DRAWINGS = 100
_ONLY_BAR_REPEATS = frozenset({"x", "anti-knight", "anti-king", "disjoint-groups", "windoku"})


def make(request: Request, number: int) -> list[tuple[Sudoku, bytes]]:
    """The round's puzzle with its solution, unless it came to nothing."""
    chance, side = Chance(request.seed, number, *request.variants), request.box.side
    switches = [name for name in request.variants if name in SWITCHES]
    empty = Sudoku.empty(request.box, rules=rules_named(switches, side))
    solution = Solver(empty).random_grid(chance, interchangeable=_ONLY_BAR_REPEATS.issuperset(switches))
    if solution is None:
        raise InputError(f"no grid with box {request.box} can obey {' and '.join(switches)}")
    if "jigsaw" in request.variants:
        if (divided := jigsaw(empty, solution, chance)) is None:
            return []
        empty, solution = divided
    if (drawn := _drawn_on(empty, solution, request, chance)) is None:
        return []
    givens = _givens(Solver(drawn), solution, request, chance)
    if request.clues and len(givens) > request.clues.most:
        return []
    cells = bytes(digit if cell in givens else 0 for cell, digit in enumerate(solution))
    return [(replace(drawn, cells=cells), solution)]


def _drawn_on(empty: Sudoku, solution: bytes, request: Request, chance: Chance) -> Sudoku | None:
    """One kind of clue fills the grid, and several share it."""
    kinds, clues = [name for name in DRAWN if name in request.variants], _Clues(empty, solution, request, chance)
    if kinds == ["killer"] and not fewest_givens(request):
        for _ in range(_CAGE_DRAWINGS):
            every_cage = list(clues.killer())
            if all(len(cage.cells) > 1 for cage in every_cage):
                killer = empty.with_rules(*every_cage)
                if Solver(killer).settles(solution, (), range(len(solution))):
                    return killer
        return None
    if kinds == ["kropki"]:  # as in the classic puzzle, every dot is shown
        of_each_kind = [list(clues.kropki())]
        empty = empty.with_rules(NonConsecutive(), NegativeRatio())
    else:
        of_each_kind = [clues.some(kind, shared=len(kinds) > 1) for kind in kinds]
    return empty.with_rules(*chain(*of_each_kind)) if all(of_each_kind) else None


class _Clues:
    """Clues that are true of one solved grid."""

    def __init__(self, empty: Sudoku, solution: bytes, request: Request, chance: Chance) -> None:
        self._cells, self._side, self._solution, self._chance = empty.layout.cells, empty.side, solution, chance
        self._lines = Lines(solution, empty.side, chance)
        places = (SYMMETRIES[request.symmetry](row - 1, column - 1, empty.side - 1) for row, column in self._cells)
        self._image = [row * empty.side + column for row, column in places]

    def some(self, kind: str, *, shared: bool) -> list[Rule]:
        cells = len(self._cells)
        if kind == "killer":
            every_cage = list[Rule](self.killer())
            return self._chance.shuffled(every_cage)[: len(every_cage) // 2] if shared else every_cage
        if kind == "kropki":
            return self._chance.shuffled(self.kropki())[: cells // 5]
        most = cells // (15 if shared else 6)
        if kind == "thermo":
            return [Thermo(self._named(line)) for line in islice(self._lines.thermometers(), most)]
        return [Arrow(self._named(line[:1]), self._named(line[1:])) for line in islice(self._lines.arrows(), most)]

    def killer(self) -> Iterator[Cage]:
        for cage in cages(self._solution, self._side, self._image, self._chance):
            yield Cage(self._named(cage), sum(self._solution[cell] for cell in cage))

    def kropki(self) -> Iterator[Rule]:
        for edge in edges(self._side):
            low, high = sorted(self._solution[cell] for cell in edge)
            if high == low + 1:
                yield Difference(self._named(edge))
            elif high == 2 * low:
                yield Ratio(self._named(edge))

    def _named(self, cells: Sequence[int]) -> list[tuple[int, int]]:
        return [self._cells[cell] for cell in cells]


def _givens(solver: Solver, solution: bytes, request: Request, chance: Chance) -> set[int]:
    givens = set(range(len(solution)))
    fewest = max(fewest_givens(request), request.clues.least if request.clues else 0)
    for orbit in chance.shuffled(request.orbits):
        others = givens.difference(orbit)
        if len(others) >= fewest and solver.settles(solution, others, orbit):
            givens = others
    return givens
