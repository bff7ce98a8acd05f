"""`solve_array`: Sudokus in and solutions out as arrays, with no Python object for each puzzle."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from math import isqrt, prod
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridproof.engine.batches import Answers
from gridproof.engine.options import Options, SolverChoices
from gridproof.engine.stream import Outcome, as_arrays, solve_all
from gridproof.errors import InputError, require
from gridproof.puzzles.batch import BATCH_CELLS, Batch, Grids
from gridproof.puzzles.puzzle import cell_name
from gridproof.puzzles.sudoku import Box, BoxShape
from gridproof.result import Status

UNSETTLED = -1
_SETTLED = (Status.IMPOSSIBLE, Status.UNIQUE, Status.MULTIPLE)


@dataclass(frozen=True, eq=False)
class SolvedArray:
    """`counts[i]` is 0, 1, or 2 for several solutions; it is -1 if a limit left that open.

    `solutions[i]` has passed the checker, or is all zeros if none was found.
    """

    solutions: Grids
    counts: NDArray[np.int8]


def solve_array(
    puzzles: ArrayLike, *, box: BoxShape | None = None, offset: int | None = None, **choices: Unpack[SolverChoices]
) -> SolvedArray:
    """Solve integers shaped (n, 81) or (n, 9, 9), with 0 for a blank, on all cores. Other sizes work alike.

    `offset` is taken from each value of the puzzles. The solutions have none.
    """
    options = replace(Options.of(choices, SolverChoices), many=True)
    given = _as_array(puzzles)
    batches = batches_of(given, box, offset)
    solutions, counts = np.zeros((len(given), prod(given.shape[1:])), np.uint8), np.empty(len(given), np.int8)
    done = 0
    with closing(solve_all(batches, options)) as solved:
        outcome: Outcome
        for _, outcome in solved:
            found, grids = as_arrays(outcome)
            rows = slice(done, done := done + len(found))
            counts[rows] = found if isinstance(outcome, Answers) or outcome.status in _SETTLED else UNSETTLED
            solutions[rows] = grids[0]
            solutions[rows][found == 0] = 0  # the checker has not seen what a backend left there
    return SolvedArray(solutions.reshape(given.shape), counts)


def batches_of(puzzles: ArrayLike, box: BoxShape | None, offset: int | None = None) -> Iterator[Batch]:
    """An array that holds no Sudokus is refused at once."""
    given = _as_array(puzzles)
    if offset is not None:
        from gridproof.formats.sudoku.sources import checked_offset

        given = given.astype(np.int64) - checked_offset(offset)
    shape = _box_of(given.shape, box)
    _require_values(given, shape.side)
    cells = shape.side**2
    parts = (given[start : start + BATCH_CELLS // cells] for start in range(0, len(given), BATCH_CELLS // cells))
    return (Batch(shape, part.astype(np.uint8, order="C", copy=False).reshape(-1, cells)) for part in parts)


def _as_array(puzzles: ArrayLike) -> NDArray[Any]:
    try:
        given = np.asarray(puzzles)
    except ValueError:
        raise InputError("the puzzles of an array all have the same number of cells") from None
    advice = {"f": "; convert them with astype(int)", "U": "; for text use solve_many"}.get(given.dtype.kind, "")
    require(given.dtype.kind in "iu", f"an array of puzzles holds integers, not {given.dtype.name}{advice}")
    return given


def _box_of(shape: tuple[int, ...], asked: BoxShape | None) -> Box:
    side = isqrt(shape[1]) if len(shape) == 2 else shape[-1] if shape else 0
    customary = Box.customary(side) if shape[1:] in ((side**2,), (side, side)) else None
    if customary is None:
        advice = "; for one puzzle, pass [puzzle]" if shape in ((81,), (9, 9)) else ""
        raise InputError(f"an array of puzzles has a shape such as (n, 81) or (n, 9, 9), not {shape}{advice}")
    box = customary if asked is None else Box.of(asked)
    require(box.side == side, f"the puzzles have {side**2} cells, but a box of {box} needs {box.side**2}")
    return box


def _require_values(given: NDArray[Any], side: int) -> None:
    if given.min(initial=0) < 0 or given.max(initial=0) > side:
        first = int(((given < 0) | (given > side)).argmax())
        puzzle, cell = divmod(first, side**2)
        advice = "; if each value is 1 too high, pass offset=1" if given.min() > 0 else ""
        place = f"puzzle {puzzle}, {cell_name(*divmod(cell, side))}"
        raise InputError(f"{place}: the value {given.flat[first]} is outside 1 to {side}, and a blank is 0{advice}")
