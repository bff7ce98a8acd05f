"""Find random grids, then clear cells in random order for as long as each puzzle stays unique."""

from collections.abc import Callable

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.batch import Batch, Grids
from gridproof.solvers.bitmask import search as bitmask
from gridproof.sudoku.generation.batches import GeneratedBatch
from gridproof.sudoku.generation.recipe import Recipe
from gridproof.sudoku.generation.removal_9x9 import thinned
from gridproof.sudoku.generation.splits import in_split
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.techniques import EXPERT, grade

#: Random words in a given shape. NumPy promises the same raw bits in every release, but not the same shuffles.
Draw = Callable[..., Array]


def dig(recipe: Recipe, number: int, tries: range) -> GeneratedBatch:
    """Those tries of a round that meet the recipe. Each comes out the same whichever others are made with it."""
    draw = np.random.PCG64(recipe.entropy(number)).random_raw
    grids, places = random_grids(recipe, draw(recipe.effort.grids)[: tries.stop])
    orders = random_orders(recipe, draw, len(grids))
    floors = random_floors(recipe, np.random.PCG64([*recipe.entropy(number), 1]).random_raw, len(grids))
    chosen = (places >= tries.start) & in_split(recipe, grids)
    grids = grids[chosen]
    puzzles = grids if recipe.full else dug(recipe, grids, grids, orders[chosen], floors[chosen])
    crop = GeneratedBatch(recipe.box, recipe.seed, puzzles, grids)
    return crop if recipe.clues is None else crop.take(recipe.clues.gap(crop.clues) == 0)


def random_grids(recipe: Recipe, seeds: Array) -> tuple[Grids, Array]:
    """The grids, and which seeds gave them. A search that has not found a grid soon is lost, and is dropped."""
    cells = recipe.box.side**2
    empty = Batch(recipe.box, np.zeros((len(seeds), cells), np.uint8))
    counts, (grids,) = bitmask.solve(empty, 1, 50 * cells, seeds)
    return grids[counts == 1], np.flatnonzero(counts == 1)


def random_orders(recipe: Recipe, draw: Draw, count: int) -> Array:
    return draw((count, len(recipe.orbits))).argsort(kind="stable")


def random_floors(recipe: Recipe, draw: Draw, count: int) -> Array:
    """Where each digging is to stop, so that the puzzles spread over a range of clues."""
    least, most = recipe.clues or (0, 0)
    return least + below(draw(count), most - least + 1)


def below(words: Array, limits: Array | int) -> Array:
    return np.asarray((words >> np.uint64(1)).astype(np.int64) % limits)


def orbit_masks(recipe: Recipe) -> Array:
    """`[orbit, cell]` is true for the orbit's own cells."""
    masks = np.zeros((len(recipe.orbits), recipe.box.side**2), bool)
    members = [(number, cell) for number, orbit in enumerate(recipe.orbits) for cell in orbit]
    masks[tuple(zip(*members))] = True
    return masks


def dug(recipe: Recipe, puzzles: Grids, solutions: Grids, orders: Array, floors: Array) -> Grids:
    """Each orbit gets one chance. One that must stay now must stay later too, so the result is minimal."""
    masks = orbit_masks(recipe)
    if recipe.box == (3, 3):
        return thinned(puzzles, solutions, masks, orders, floors)
    puzzles = puzzles.copy()
    for orbits in orders.T:  # all in step, so that each test is one call for the whole batch
        trial = puzzles * ~masks[orbits]
        allowed = np.flatnonzero((np.count_nonzero(trial, axis=1) >= floors) & (trial != puzzles).any(axis=1))
        sound = allowed[_acceptable(recipe, Batch(recipe.box, trial[allowed]))]
        puzzles[sound] = trial[sound]
    return puzzles


def _acceptable(recipe: Recipe, trial: Batch) -> Array:
    guesses, level = recipe.effort.guesses, DIFFICULTIES.index(recipe.difficulty or "expert")
    # Large grids dug freely are nearly all expert, so for any other level the digging stops short.
    within = grade(trial, level) <= level if guesses and level < EXPERT else np.ones(len(trial), bool)
    within[within] = bitmask.solve(trial.take(within), 2, guesses or bitmask.ENDLESS)[0] == 1
    return within
