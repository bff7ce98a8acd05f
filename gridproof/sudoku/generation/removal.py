"""Find random grids, then clear cells in random order for as long as each puzzle stays unique."""

from collections.abc import Callable

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.batch import Batch, Grids
from gridproof.solvers.bitmask import search as bitmask
from gridproof.sudoku.generation.batches import GeneratedBatch, in_split
from gridproof.sudoku.generation.removal_9x9 import reduced_9x9
from gridproof.sudoku.generation.request import Request
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.grading import grade
from gridproof.sudoku.rating.scale import EXPERT

#: Random words in a given shape. NumPy promises the same raw bits in every release, but not the same shuffles.
Draw = Callable[..., Array]


def remove_clues(request: Request, number: int, tries: range) -> GeneratedBatch:
    """Those tries of a round that meet the request. Each comes out the same whichever others are made with it."""
    draw = np.random.PCG64([request.seed, number]).random_raw
    grids, places = random_grids(request, draw(request.effort.grids)[: tries.stop])
    orders = random_orders(request, draw, len(grids))
    fewest = random_fewest(request, np.random.PCG64([request.seed, number, 1]).random_raw, len(grids))
    chosen = (places >= tries.start) & in_split(request, grids)
    grids = grids[chosen]
    puzzles = grids if request.full else reduced(request, grids, grids, orders[chosen], fewest[chosen])
    batch = GeneratedBatch(request.box, request.seed, puzzles, grids)
    return batch if request.clues is None else batch.take(request.clues.gap(batch.clues) == 0)


def random_grids(request: Request, seeds: Array) -> tuple[Grids, Array]:
    """The grids, and which seeds gave them. A search that has not found a grid soon is lost, and is dropped."""
    cells = request.box.side**2
    empty = Batch(request.box, np.zeros((len(seeds), cells), np.uint8))
    counts, (grids,) = bitmask.solve(empty, 1, 50 * cells, seeds)
    return grids[counts == 1], np.flatnonzero(counts == 1)


def random_orders(request: Request, draw: Draw, count: int) -> Array:
    return draw((count, len(request.orbits))).argsort(kind="stable")


def random_fewest(request: Request, draw: Draw, count: int) -> Array:
    """Where each removal is to stop, so that the puzzles spread over a range of clues."""
    least, most = request.clues or (0, 0)
    return least + below(draw(count), most - least + 1)


def below(words: Array, limits: Array | int) -> Array:
    return np.asarray((words >> np.uint64(1)).astype(np.int64) % limits)


def orbit_masks(request: Request) -> Array:
    """`[orbit, cell]` is true for the orbit's own cells."""
    masks = np.zeros((len(request.orbits), request.box.side**2), bool)
    members = [(number, cell) for number, orbit in enumerate(request.orbits) for cell in orbit]
    masks[tuple(zip(*members))] = True
    return masks


def reduced(request: Request, puzzles: Grids, solutions: Grids, orders: Array, fewest: Array) -> Grids:
    """Each orbit gets one chance. One that must stay now must stay later too, so the result is minimal."""
    masks = orbit_masks(request)
    if request.box == (3, 3):
        return reduced_9x9(puzzles, solutions, masks, orders, fewest)
    puzzles = puzzles.copy()
    for orbits in orders.T:  # all in step, so that each test is one call for the whole batch
        trial = puzzles * ~masks[orbits]
        has_enough, has_changed = np.count_nonzero(trial, axis=1) >= fewest, (trial != puzzles).any(axis=1)
        allowed = np.flatnonzero(has_enough & has_changed)
        sound = allowed[_acceptable(request, Batch(request.box, trial[allowed]))]
        puzzles[sound] = trial[sound]
    return puzzles


def _acceptable(request: Request, trial: Batch) -> Array:
    guesses, level = request.effort.guesses, DIFFICULTIES.index(request.difficulty or "expert")
    # Minimal large grids are nearly all expert, so for any other level the removal stops short.
    within = grade(trial, level) <= level if guesses and level < EXPERT else np.ones(len(trial), bool)
    within[within] = bitmask.solve(trial.take(within), 2, guesses or bitmask.ENDLESS)[0] == 1
    return within
