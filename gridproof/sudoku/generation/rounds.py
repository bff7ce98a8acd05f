"""One round of generating, or a part of one."""

from dataclasses import replace

import numpy as np

from gridproof.kernels.kernel import warm_up
from gridproof.processes.messages import Send
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sudoku import Box
from gridproof.sudoku.generation.batches import GeneratedBatch
from gridproof.sudoku.generation.recipe import Recipe
from gridproof.sudoku.generation.removal import dig
from gridproof.sudoku.generation.splits import in_split
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.techniques import grade


def make(recipe: Recipe, number: int, tries: range, send: Send | None = None) -> GeneratedBatch:
    """The puzzles that meet the recipe. They depend on nothing but these arguments."""
    if recipe.variants:
        return _variants(recipe, number)
    if recipe.searching:
        from gridproof.sudoku.generation.evolution import search

        crop = search(recipe, number)
    else:
        crop = dig(recipe, number, tries)
    if recipe.graded or recipe.difficulty:
        crop = replace(crop, grades=grade(Batch(recipe.box, crop.puzzles)))
    return crop.take(np.asarray(crop.grades == DIFFICULTIES.index(recipe.difficulty))) if recipe.difficulty else crop


def _variants(recipe: Recipe, number: int) -> GeneratedBatch:
    from gridproof.sudoku.generation.variants import making

    made = making.make(recipe, number)
    givens, solutions = (
        np.frombuffer(b"".join(grids), np.uint8).reshape(len(made), recipe.box.side**2)
        for grids in ([puzzle.cells for puzzle, _ in made], [solution for _, solution in made])
    )
    whole = np.fromiter((puzzle for puzzle, _ in made), object)
    return GeneratedBatch(recipe.box, recipe.seed, givens, solutions, variants=whole).take(in_split(recipe, solutions))


@warm_up
def _warm_up() -> None:
    make(Recipe(Box(3, 3), 0), 0, range(1))
