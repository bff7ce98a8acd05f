"""One round: a solved grid, clues drawn to fit it, and then as few givens as keep it unique."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from gridproof.errors import InputError
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.puzzles.variants.switches import SWITCHES, rules_named
from gridproof.rules import Arrow, Cage, Difference, NegativeRatio, NonConsecutive, Ratio, Thermo
from gridproof.sudoku.generation.recipe import SYMMETRIES, Recipe

from . import DRAWN, fewest_givens
from .cages import cages
from .chance import Chance
from .geometry import edges
from .lines import Sheet
from .oracle import Oracle
from .regions import jigsaw

#: A killer is redrawn up to so many times, in search of one that needs no givens.
_CAGE_DRAWINGS = 100
_ONLY_BAR_REPEATS = frozenset({"x", "anti-knight", "anti-king", "disjoint-groups", "windoku"})


def make(recipe: Recipe, number: int) -> list[tuple[Sudoku, bytes]]:
    """The round's puzzle with its solution, unless it came to nothing."""
    chance, side = Chance(*recipe.entropy(number), *recipe.variants), recipe.box.side
    switches = [name for name in recipe.variants if name in SWITCHES]
    empty = Sudoku.empty(recipe.box, rules=rules_named(switches, side))
    solution = Oracle(empty).random_grid(chance, interchangeable=_ONLY_BAR_REPEATS.issuperset(switches))
    if solution is None:
        raise InputError(f"no grid with box {recipe.box} can obey {' and '.join(switches)}")
    if "jigsaw" in recipe.variants:
        if (divided := jigsaw(empty, solution, chance)) is None:
            return []
        empty, solution = divided
    if (drawn := _drawn_on(empty, solution, recipe, chance)) is None:
        return []
    givens = _dug(Oracle(drawn), solution, recipe, chance)
    if recipe.clues and len(givens) > recipe.clues.most:
        return []
    return [(replace(drawn, cells=bytes(digit * (cell in givens) for cell, digit in enumerate(solution))), solution)]


def _drawn_on(empty: Sudoku, solution: bytes, recipe: Recipe, chance: Chance) -> Sudoku | None:
    """One kind of clue fills the grid, and several share it."""
    kinds, pen = [name for name in DRAWN if name in recipe.variants], _Pen(empty, solution, recipe, chance)
    if kinds == ["killer"] and not fewest_givens(recipe):
        for _ in range(_CAGE_DRAWINGS):
            every_cage = list(pen.killer())
            if all(len(cage.cells) > 1 for cage in every_cage):
                killer = empty.with_rules(*every_cage)
                if Oracle(killer).settles(solution, (), range(len(solution))):
                    return killer
        return None
    if kinds == ["kropki"]:  # as in the classic puzzle, every dot is shown
        clues = [list(pen.kropki())]
        empty = empty.with_rules(NonConsecutive(), NegativeRatio())
    else:
        clues = [pen.some(kind, shared=len(kinds) > 1) for kind in kinds]
    return empty.with_rules(*chain(*clues)) if all(clues) else None


class _Pen:
    """It draws clues that are true of one solved grid."""

    def __init__(self, empty: Sudoku, solution: bytes, recipe: Recipe, chance: Chance) -> None:
        self._cells, self._side, self._solution, self._chance = empty.layout.cells, empty.side, solution, chance
        self._sheet = Sheet(solution, empty.side, chance)
        places = (SYMMETRIES[recipe.symmetry](row - 1, column - 1, empty.side - 1) for row, column in self._cells)
        self._image = [row * empty.side + column for row, column in places]

    def some(self, kind: str, *, shared: bool) -> list[Rule]:
        cells = len(self._cells)
        if kind == "killer":
            every_cage = list[Rule](self.killer())
            return self._chance.shuffled(every_cage)[: len(every_cage) // 2] if shared else every_cage
        if kind == "kropki":
            return self._chance.shuffled(self.kropki())[: cells // 5]
        return list(islice(self.thermo() if kind == "thermo" else self.arrow(), cells // (15 if shared else 6)))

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

    def thermo(self) -> Iterator[Rule]:
        return (Thermo(self._named(line)) for line in self._sheet.thermometers())

    def arrow(self) -> Iterator[Rule]:
        return (Arrow(self._named(line[:1]), self._named(line[1:])) for line in self._sheet.arrows())

    def _named(self, cells: Sequence[int]) -> list[tuple[int, int]]:
        return [self._cells[cell] for cell in cells]


def _dug(oracle: Oracle, solution: bytes, recipe: Recipe, chance: Chance) -> set[int]:
    """The cells that stay given."""
    givens = set(range(len(solution)))
    fewest = max(fewest_givens(recipe), recipe.clues.least if recipe.clues else 0)
    for orbit in chance.shuffled(recipe.orbits):
        others = givens.difference(orbit)
        if len(others) >= fewest and oracle.settles(solution, others, orbit):
            givens = others
    return givens
