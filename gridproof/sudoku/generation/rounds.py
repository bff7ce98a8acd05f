"""One round of generating, or a part of one."""

from dataclasses import replace

import numpy as np

from gridproof.kernels.kernel import warm_up
from gridproof.processes.messages import Send
from gridproof.puzzles.batch import Batch, as_grids
from gridproof.puzzles.sudoku import Box
from gridproof.sudoku.generation.batches import GeneratedBatch, in_split
from gridproof.sudoku.generation.removal import remove_clues
from gridproof.sudoku.generation.request import Request
from gridproof.sudoku.rating.grading import grade


def make(request: Request, number: int, tries: range, send: Send | None = None) -> GeneratedBatch:
    """The puzzles that meet the request. They depend on nothing but these arguments."""
    if request.variants:
        return _variants(request, number)
    if request.searching:
        from gridproof.sudoku.generation.evolution import search

        batch = search(request, number)
    else:
        batch = remove_clues(request, number, tries)
    if request.graded or request.difficulty:
        batch = replace(batch, grades=grade(Batch(request.box, batch.puzzles)))
    if request.difficulty:
        batch = batch.take(np.asarray(batch.difficulties == request.difficulty))
    return batch


def _variants(request: Request, number: int) -> GeneratedBatch:
    from gridproof.sudoku.generation.variants import making

    made, cells = making.make(request, number), request.box.side**2
    givens = as_grids((puzzle.cells for puzzle, _ in made), cells)
    solutions = as_grids((solution for _, solution in made), cells)
    whole = np.fromiter((puzzle for puzzle, _ in made), object)
    batch = GeneratedBatch(request.box, request.seed, givens, solutions, variants=whole)
    return batch.take(in_split(request, solutions))


@warm_up
def _warm_up() -> None:
    make(Request(Box(3, 3), 0), 0, range(1))
