"""Rare puzzles, by breeding: change a few givens of the puzzles that come nearest, and keep the best of the brood.

Near relatives look alike, so a round ends with the first that meets the recipe. Only its founders, which have
nothing in common, may all be handed out.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.batch import Batch, Grids
from gridproof.solvers.bitboard.search import Search
from gridproof.solvers.bitmask import search as bitmask
from gridproof.sudoku.generation import removal
from gridproof.sudoku.generation.batches import GeneratedBatch, Seen
from gridproof.sudoku.generation.recipe import Recipe
from gridproof.sudoku.generation.spans import HARDEST, Span
from gridproof.sudoku.generation.splits import in_split
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.techniques import grade

#: A seed's puzzles depend on all these figures.
_PARENTS, _KEPT, _BROOD_PER_GRID, _RATED_PER_BROOD = 8, 64, 16, 24
#: A pattern leaves a puzzle few neighbours, so after this many broods it makes way for the next best.
_BROODS_IN_A_PATTERN = 4
#: Work is counted in mutants. For each founder: how much may bring the search no nearer, and how much there may be.
_PATIENCE, _BUDGET = 3000, 20_000
_SOLUTIONS_PER_MUTANT, _MUTANTS_PER_RATING = 8, 1000
#: What a miss adds to the distance. A rating adds 1 for each tenth.
_PER_GRADE, _PER_CLUE, _PER_SOLUTION = 10, 200, 1 << 20
#: Solutions are counted no further than this: of a 9x9, of any other puzzle, and of a whole brood.
_MOST_OF_9X9, _MOST_OF_OTHERS, _MOST_OF_BROOD = 1 << 16, 1 << 7, 1 << 20


class _Population(NamedTuple):
    """Puzzles, how far each is from what is wanted, and how many broods it has had."""

    crop: GeneratedBatch
    distances: Array
    broods: Array

    @classmethod
    def young(cls, crop: GeneratedBatch, distances: Array) -> "_Population":
        return cls(crop, distances, np.zeros_like(distances))

    def take(self, rows: Array | slice) -> "_Population":
        return _Population(self.crop.take(rows), self.distances[rows], self.broods[rows])

    def best(self) -> "_Population":
        return self.take(self.distances.argsort(kind="stable")[:_KEPT])

    def followed_by(self, other: "_Population") -> "_Population":
        return _Population(self.crop.followed_by([other.crop]), *map(np.concatenate, zip(self[1:], other[1:])))


def search(recipe: Recipe, number: int) -> GeneratedBatch:
    breeder = _Breeder(recipe, number)
    founders = breeder.founders()
    if not founders.distances.all() or not len(founders.crop):
        return founders.crop.take(founders.distances == 0)
    flock, grids = founders.best(), recipe.effort.grids
    nearest, deadline = flock.distances[0], breeder.work + _PATIENCE * grids
    while nearest and len(flock.crop) and breeder.work < min(deadline, _BUDGET * grids):
        brood = breeder.brood(flock.take(slice(_PARENTS)))
        flock.broods[:_PARENTS] += 1
        if recipe.pattern:
            flock = flock.take(flock.broods < _BROODS_IN_A_PATTERN)
        flock = brood.followed_by(flock).best()  # the young win ties, so that the search wanders across a plateau
        if (flock.distances < nearest).any():
            nearest, deadline = flock.distances[0], breeder.work + _PATIENCE * grids
    return flock.crop.take(np.flatnonzero(flock.distances[:1] == 0))


class _Breeder:
    def __init__(self, recipe: Recipe, number: int) -> None:
        self._recipe, self._masks, self._seen = recipe, removal.orbit_masks(recipe), Seen()
        self._draw = np.random.PCG64(recipe.entropy(number)).random_raw
        self._most = _MOST_OF_9X9 if recipe.box == (3, 3) else _MOST_OF_OTHERS
        self.work = 0

    def founders(self) -> _Population:
        recipe = self._recipe
        grids, _ = removal.random_grids(recipe, self._draw(recipe.effort.grids))
        grids = grids[in_split(recipe, grids)]
        if recipe.pattern is None:
            return self._judged(self._dug(grids, grids), grids, np.ones(len(grids), int), len(grids))
        puzzles, limit = grids * np.frombuffer(recipe.pattern, np.uint8), 2
        while ((counts := self._solved(puzzles, limit)[0]) == limit).all() and limit < self._most:
            limit = min(4 * limit, self._most)
        return self._judged(puzzles, grids, counts, len(grids))

    def brood(self, parents: _Population) -> _Population:
        """With a pattern, puzzles that have several solutions are kept too, as steps towards one that has not."""
        limit = 2 if self._recipe.pattern is None else min(int(parents.distances[-1]) // _PER_SOLUTION + 8, self._most)
        size = min(_BROOD_PER_GRID * self._recipe.effort.grids, _MOST_OF_BROOD // limit)
        puzzles = self._mutants(parents.crop, size)
        counts, solutions = self._solved(puzzles, limit)
        self.work += size + int(counts.sum()) // _SOLUTIONS_PER_MUTANT
        viable = (counts > 0) & (counts < limit)
        puzzles, solutions, counts = puzzles[viable], solutions[viable], counts[viable]
        if self._recipe.pattern is None:
            puzzles = self._dug(puzzles, solutions)
        return self._judged(puzzles, solutions, counts, _RATED_PER_BROOD)

    def _mutants(self, parents: GeneratedBatch, size: int) -> Grids:
        """One or two orbits get new values: within the pattern or, once a given orbit is cleared, anywhere."""
        chosen, everyone = self._below(size, len(parents)), np.arange(size)
        blank = parents.puzzles[:, self._masks.argmax(axis=1)] == 0
        given_first, given = blank.argsort(kind="stable")[chosen], np.count_nonzero(~blank, axis=1)[chosen]
        cleared, first, second = (given_first[everyone, self._below(size, given)] for _ in range(3))
        puzzles = parents.puzzles[chosen]
        if self._recipe.pattern is None:
            puzzles *= ~self._masks[cleared]
            first, second = (self._below(size, len(self._masks)) for _ in range(2))
        second = np.where(self._below(size, 8 if self._recipe.pattern else 2), second, first)
        rows, cells = np.nonzero(self._masks[first] | self._masks[second])
        puzzles[rows, cells] = 1 + self._below(len(rows), self._recipe.box.side)
        return puzzles

    def _judged(self, puzzles: Grids, solutions: Grids, counts: Array, most_rated: int) -> _Population:
        """Each test is made only of those that have passed the cheaper ones."""
        recipe = self._recipe
        crop = GeneratedBatch(recipe.box, recipe.seed, puzzles, solutions)
        new = self._seen.admit(crop.keys())
        new = new[(counts[new] > 1) | in_split(recipe, solutions[new])]
        crop, distances = crop.take(new), _PER_SOLUTION * (counts[new] - 1)
        if recipe.clues:
            distances += _PER_CLUE * recipe.clues.gap(crop.clues)
        near = distances == 0
        if recipe.difficulty:
            grades = grade(Batch(recipe.box, crop.puzzles[near]))
            distances[near] = _PER_GRADE * abs(grades - DIFFICULTIES.index(recipe.difficulty))
        if not recipe.rating:
            return _Population.young(crop, distances)
        rated, tenths = np.flatnonzero(near)[:most_rated], np.zeros(len(crop), int)
        tenths[rated], gaps = _rated(crop.take(rated), recipe.rating)
        distances[rated] += gaps
        self.work += _MUTANTS_PER_RATING * len(rated)
        return _Population.young(replace(crop, ratings=tenths / 10), distances).take(~near | (tenths > 0))

    def _solved(self, puzzles: Grids, limit: int) -> tuple[Array, Grids]:
        """Each one's number of solutions, up to the limit, and one of them."""
        batch = Batch(self._recipe.box, puzzles)
        if batch.box == (3, 3):
            (counting := Search(batch, limit, kept=1)).advance()
            return counting.counts, counting.solutions[0]
        counts, solutions = bitmask.solve(batch, limit, self._recipe.effort.guesses or bitmask.ENDLESS)
        return np.where(counts == bitmask.UNSETTLED, limit, counts), solutions[0]

    def _dug(self, puzzles: Grids, solutions: Grids) -> Grids:
        orders = removal.random_orders(self._recipe, self._draw, len(puzzles))
        floors = removal.random_floors(self._recipe, self._draw, len(puzzles))
        return removal.dug(self._recipe, puzzles, solutions, orders, floors)

    def _below(self, count: int, limits: Array | int) -> Array:
        return removal.below(self._draw(count), limits)


def _rated(crop: GeneratedBatch, wanted: Span) -> tuple[Array, Array]:
    """A rating that is only a lower bound fits no range that has an upper end."""
    from gridproof.sudoku.rating.ladder import rate_batch

    ceiling = None if wanted.most == HARDEST else wanted.most
    ratings = rate_batch(Batch(crop.box, crop.puzzles), crop.solutions, ceiling)
    return ratings.tenths, np.maximum(wanted.gap(ratings.tenths), ratings.lower_bound & (ceiling is not None))
