"""Rare puzzles, by evolution: change a few givens of the puzzles that come nearest, and keep the best offspring.

Near relatives look alike, so a round ends with the first that meets the request. Only its initial puzzles, which
have nothing in common, may all be handed out.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.batch import Batch, Grids
from gridproof.solvers.bitboard.search import Search
from gridproof.solvers.bitmask import search as bitmask
from gridproof.sudoku.generation import removal
from gridproof.sudoku.generation.batches import GeneratedBatch, Seen, in_split
from gridproof.sudoku.generation.request import Request
from gridproof.sudoku.generation.spans import HARDEST, Span
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.grading import grade

#: A seed's puzzles depend on all these figures.
_PARENTS, _KEPT, _OFFSPRING_PER_GRID, _RATED_PER_GENERATION = 8, 64, 16, 24
#: A pattern leaves a puzzle few neighbours, so after this many generations it makes way for the next best.
_OLDEST_IN_A_PATTERN = 4
#: Work is counted in mutants. For each initial puzzle: how much may bring no progress, and how much there may be.
_PATIENCE, _BUDGET = 3000, 20_000
_SOLUTIONS_PER_MUTANT, _MUTANTS_PER_RATING = 8, 1000
#: What a miss adds to the distance. A rating adds 1 for each tenth.
_PER_GRADE, _PER_CLUE, _PER_SOLUTION = 10, 200, 1 << 20
#: Solutions are counted no further than this: of a 9x9, of any other puzzle, and of a whole generation.
_MOST_OF_9X9, _MOST_OF_OTHERS, _MOST_OF_GENERATION = 1 << 16, 1 << 7, 1 << 20


class _Population(NamedTuple):
    """Puzzles, how far each is from what is wanted, and for how many generations it has been a parent."""

    batch: GeneratedBatch
    distances: Array
    ages: Array

    def take(self, rows: Array | slice) -> "_Population":
        return _Population(self.batch.take(rows), self.distances[rows], self.ages[rows])

    def best(self) -> "_Population":
        return self.take(self.distances.argsort(kind="stable")[:_KEPT])

    def followed_by(self, other: "_Population") -> "_Population":
        return _Population(self.batch.followed_by([other.batch]), *map(np.concatenate, zip(self[1:], other[1:])))


def search(request: Request, number: int) -> GeneratedBatch:
    evolution = _Evolution(request, number)
    initial = evolution.initial()
    if not initial.distances.all() or not len(initial.batch):
        return initial.batch.take(initial.distances == 0)
    population, grids = initial.best(), request.effort.grids
    nearest, deadline = population.distances[0], evolution.work + _PATIENCE * grids
    while nearest and len(population.batch) and evolution.work < min(deadline, _BUDGET * grids):
        offspring = evolution.offspring(population.take(slice(_PARENTS)))
        population.ages[:_PARENTS] += 1
        if request.pattern:
            population = population.take(population.ages < _OLDEST_IN_A_PATTERN)
        population = offspring.followed_by(population).best()  # offspring win ties, so the search can cross a plateau
        if (population.distances < nearest).any():
            nearest, deadline = population.distances[0], evolution.work + _PATIENCE * grids
    return population.batch.take(np.flatnonzero(population.distances[:1] == 0))


class _Evolution:
    def __init__(self, request: Request, number: int) -> None:
        self._request, self._masks, self._seen = request, removal.orbit_masks(request), Seen()
        self._draw = np.random.PCG64([request.seed, number]).random_raw
        self._most = _MOST_OF_9X9 if request.box == (3, 3) else _MOST_OF_OTHERS
        self.work = 0

    def initial(self) -> _Population:
        request = self._request
        grids, _ = removal.random_grids(request, self._draw(request.effort.grids))
        grids = grids[in_split(request, grids)]
        if request.pattern is None:
            return self._evaluated(self._reduced(grids, grids), grids, np.ones(len(grids), int), len(grids))
        puzzles, limit = grids * np.frombuffer(request.pattern, np.uint8), 2
        while ((counts := self._solved(puzzles, limit)[0]) == limit).all() and limit < self._most:
            limit = min(4 * limit, self._most)
        return self._evaluated(puzzles, grids, counts, len(grids))

    def offspring(self, parents: _Population) -> _Population:
        """With a pattern, puzzles that have several solutions are kept too, as steps towards one that has not."""
        extra_solutions_of_worst = int(parents.distances[-1]) // _PER_SOLUTION
        limit = 2 if self._request.pattern is None else min(extra_solutions_of_worst + 8, self._most)
        size = min(_OFFSPRING_PER_GRID * self._request.effort.grids, _MOST_OF_GENERATION // limit)
        puzzles = self._mutants(parents.batch, size)
        counts, solutions = self._solved(puzzles, limit)
        self.work += size + int(counts.sum()) // _SOLUTIONS_PER_MUTANT
        viable = (counts > 0) & (counts < limit)
        puzzles, solutions, counts = puzzles[viable], solutions[viable], counts[viable]
        if self._request.pattern is None:
            puzzles = self._reduced(puzzles, solutions)
        return self._evaluated(puzzles, solutions, counts, _RATED_PER_GENERATION)

    def _mutants(self, parents: GeneratedBatch, size: int) -> Grids:
        """One or two orbits get new values: within the pattern or, once a given orbit is cleared, anywhere."""
        chosen, everyone = self._below(size, len(parents)), np.arange(size)
        blank = parents.puzzles[:, self._masks.argmax(axis=1)] == 0
        given_first = blank.argsort(kind="stable")[chosen]  # each mutant's orbits, with the given ones in front
        given = np.count_nonzero(~blank, axis=1)[chosen]
        cleared, first, second = (given_first[everyone, self._below(size, given)] for _ in range(3))
        puzzles = parents.puzzles[chosen]
        if self._request.pattern is None:
            puzzles *= ~self._masks[cleared]
            first, second = (self._below(size, len(self._masks)) for _ in range(2))
        second = np.where(self._below(size, 8 if self._request.pattern else 2), second, first)
        rows, cells = np.nonzero(self._masks[first] | self._masks[second])
        puzzles[rows, cells] = 1 + self._below(len(rows), self._request.box.side)
        return puzzles

    def _evaluated(self, puzzles: Grids, solutions: Grids, counts: Array, most_rated: int) -> _Population:
        """Each test is made only of those that have passed the cheaper ones."""
        request = self._request
        batch = GeneratedBatch(request.box, request.seed, puzzles, solutions)
        new = self._seen.admit(batch.keys())
        new = new[(counts[new] > 1) | in_split(request, solutions[new])]
        batch, distances = batch.take(new), _PER_SOLUTION * (counts[new] - 1)
        if request.clues:
            distances += _PER_CLUE * request.clues.gap(batch.clues)
        near = distances == 0
        if request.difficulty:
            grades = grade(Batch(request.box, batch.puzzles[near]))
            distances[near] = _PER_GRADE * abs(grades - DIFFICULTIES.index(request.difficulty))
        ages = np.zeros_like(distances)
        if not request.rating:
            return _Population(batch, distances, ages)
        rated, tenths = np.flatnonzero(near)[:most_rated], np.zeros(len(batch), int)
        tenths[rated], gaps = _rated(batch.take(rated), request.rating)
        distances[rated] += gaps
        self.work += _MUTANTS_PER_RATING * len(rated)
        return _Population(replace(batch, ratings=tenths / 10), distances, ages).take(~near | (tenths > 0))

    def _solved(self, puzzles: Grids, limit: int) -> tuple[Array, Grids]:
        """Each one's number of solutions, up to the limit, and one of them."""
        batch = Batch(self._request.box, puzzles)
        if batch.box == (3, 3):
            (counting := Search(batch, limit, kept=1)).advance()
            return counting.counts, counting.solutions[0]
        counts, solutions = bitmask.solve(batch, limit, self._request.effort.guesses or bitmask.ENDLESS)
        return np.where(counts == bitmask.UNSETTLED, limit, counts), solutions[0]

    def _reduced(self, puzzles: Grids, solutions: Grids) -> Grids:
        orders = removal.random_orders(self._request, self._draw, len(puzzles))
        fewest = removal.random_fewest(self._request, self._draw, len(puzzles))
        return removal.reduced(self._request, puzzles, solutions, orders, fewest)

    def _below(self, count: int, limits: Array | int) -> Array:
        return removal.below(self._draw(count), limits)


def _rated(batch: GeneratedBatch, wanted: Span) -> tuple[Array, Array]:
    """A rating that is only a lower bound fits no range that has an upper end."""
    from gridproof.sudoku.rating.solver import rate_batch

    ceiling = None if wanted.most == HARDEST else wanted.most
    ratings = rate_batch(Batch(batch.box, batch.puzzles), batch.solutions, ceiling)
    return ratings.tenths, np.maximum(wanted.gap(ratings.tenths), ratings.lower_bound & (ceiling is not None))
