"""Which split a solution grid belongs to. It depends on the grid alone, so this must never change.

From 8x8 up it is also the same for every disguise of the grid. Smaller grids have too few essentially different ones
to share out that way.
"""

import numpy as np

from gridproof.kernels.kernel import Array
from gridproof.puzzles.batch import Grids
from gridproof.sudoku.auditing.fingerprints import cycle_words
from gridproof.sudoku.generation.batches import hashes
from gridproof.sudoku.generation.recipe import SPLITS, Recipe

_LEAST_SIDE_UP_TO_SYMMETRY = 8


def in_split(recipe: Recipe, grids: Grids) -> Array:
    if recipe.split is None:
        return np.ones(len(grids), bool)
    side = recipe.box.side
    words = cycle_words(grids, side).view(np.uint64) if side >= _LEAST_SIDE_UP_TO_SYMMETRY else hashes(grids)[:, 0]
    return np.asarray((words >> np.uint64(32)) % len(SPLITS) == SPLITS.index(recipe.split))
