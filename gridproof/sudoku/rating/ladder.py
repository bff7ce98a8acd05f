"""Sudoku Explainer's scale: the techniques in order, and the walk that always takes the first that applies.

Ratings are whole tenths here. A seed's puzzles depend on them, so a change to any technique is a change to seeds.
"""

from threading import Event
from typing import NamedTuple

import numpy as np

from gridproof.errors import GaveUp, WrongAnswer
from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit, warm_up
from gridproof.puzzles.batch import Batch, Grids
from gridproof.puzzles.sudoku import Box
from gridproof.sudoku.rating import scale
from gridproof.sudoku.rating.chains import Searches, chains, forcing, new_searches
from gridproof.sudoku.rating.grid import BOX, ROW, Grid, load, need_of, new_grid, pencil_marks, place, strike
from gridproof.sudoku.rating.links import strong_links
from gridproof.sudoku.rating.note import (
    HEAD,
    NOTHING,
    PLACED,
    RATING,
    STRUCK,
    TECHNIQUE,
    UNRATED,
    clear,
    found,
    new_note,
    offer,
    tell,
)  # fmt: skip
from gridproof.sudoku.rating.scale import (
    ALIGNED,
    CHAIN,
    DIRECT_LOCKED,
    DIRECT_SET,
    DYNAMIC,
    FISH,
    FORCING,
    GRAVE,
    HIDDEN_SET,
    LINKS,
    LOCKED,
    LOOP,
    NAKED_SET,
    NISHIO,
    SINGLE,
    TRIAL,
    WING,
)  # fmt: skip
from gridproof.sudoku.rating.sets import all_views, confined, locked
from gridproof.sudoku.rating.uniqueness import grave, loops
from gridproof.sudoku.rating.wings import aligned, wings

_LAST_CELL, _IN_BOX, _IN_LINE, _IN_CELL = range(4)
#: Family, size or sort, and the lowest rating that the rung gives.
_RUNGS = [
    (SINGLE, _LAST_CELL, 10), (SINGLE, _IN_BOX, 12), (SINGLE, _IN_LINE, 15),
    (DIRECT_LOCKED, 0, 17), (DIRECT_LOCKED, 1, 19), (DIRECT_SET, 2, 20), (SINGLE, _IN_CELL, 23), (DIRECT_SET, 3, 25),
    (LOCKED, 0, 26), (LOCKED, 1, 28),
    (NAKED_SET, 2, 30), (FISH, 2, 32), (HIDDEN_SET, 2, 34),
    (NAKED_SET, 3, 36), (FISH, 3, 38), (HIDDEN_SET, 3, 40),
    (LINKS, 2, 40), (WING, 2, 42), (LOOP, 0, 45),
    (NAKED_SET, 4, 50), (FISH, 4, 52), (HIDDEN_SET, 4, 54),
    (LINKS, 3, 54), (WING, 3, 55), (GRAVE, 0, 56), (LINKS, 4, 58), (WING, 4, 62), (ALIGNED, 2, 62), (WING, 5, 66),
    (CHAIN, 0, 65), (WING, 6, 75), (ALIGNED, 3, 75), (NISHIO, 0, 75), (FORCING, 0, 80), (DYNAMIC, 0, 85),
    (TRIAL, 0, 93),  # the lowest rating reported for the next technique on the scale
]  # fmt: skip
#: Up to which side the rungs up to which rating are tried. Beyond, they take too long and their tables grow too large.
_REACH = {16: 90, 25: 70, 49: 54}
_WRONG = -1


class Ratings(NamedTuple):
    """For each puzzle, the rating in tenths and the number of the first technique that had it."""

    tenths: Array
    techniques: Array

    @classmethod
    def none_yet(cls, count: int) -> "Ratings":
        return cls(np.zeros(count, np.int64), np.zeros(count, np.int64))

    @property
    def lower_bound(self) -> Array:
        """Whether the walk ended before the solution: at a trial, or past the ceiling."""
        return np.asarray(self.techniques == TRIAL)

    def technique(self, index: int) -> str:
        return scale.name_of(int(self.techniques[index]))


class Solver:
    """The tables and the scratch space for one shape of grid. One thread may use it at a time."""

    def __init__(self, box: Box, ceiling: int | None = None) -> None:
        side, self._ceiling = box.side, UNRATED if ceiling is None else ceiling
        reach = min(self._ceiling, next(rating for largest, rating in _REACH.items() if side <= largest))
        tried = max((number + 1 for number, (*_, rating) in enumerate(_RUNGS) if rating <= reach), default=0)
        trial = TRIAL, 0, min(rating for *_, rating in _RUNGS[tried:])
        self._rungs = np.array([*_RUNGS[:tried], trial])
        self.grid, self.views, self.note = new_grid(box), all_views(box), new_note(side)
        self.searches = new_searches(side, 2 * side**3 if reach >= 75 else 2)
        self._work = np.zeros((8, 4 * side**3), np.int64)

    def walk(self, marks: Array, solutions: Grids, ratings: Ratings, steps: int) -> None:
        """Take up to so many more steps in each position, changing `marks` and `ratings`. The last stays noted."""
        tools = self.grid, self.views, self._work, self.searches, self.note
        _walk(marks, np.array(solutions, np.uint8, order="C"), *tools, self._rungs, self._ceiling, steps, ratings)
        for wrong in np.flatnonzero(ratings.tenths == _WRONG).tolist():
            raise WrongAnswer(f"a step by {ratings.technique(wrong)} contradicts the solution")


def rate_batch(batch: Batch, solutions: Grids, ceiling: int | None = None, cancel: Event | None = None) -> Ratings:
    """Rate puzzles that have exactly one solution, checking each step against it.

    A puzzle whose rating passes the ceiling stops there, with a lower bound above the ceiling.
    """
    solver, marks, ratings = Solver(batch.box, ceiling), pencil_marks(batch), Ratings.none_yet(len(batch))
    steps = 9**3 if batch.box.side <= 9 else 4  # Ctrl-C has to wait for the kernel, and large grids have slow steps
    while marks[~ratings.lower_bound].any():
        if cancel and cancel.is_set():
            raise GaveUp("the rating was interrupted")
        solver.walk(marks, solutions, ratings, steps)
    return ratings


@warm_up
def _warm_up() -> None:
    Solver(Box(2, 2)).walk(np.zeros((0, 16), np.int64), np.zeros((0, 16), np.uint8), Ratings.none_yet(0), 1)


@kernel
def _walk(
    marks: Array,
    solutions: Grids,
    grid: Grid,
    views: Array,
    work: Array,
    searches: Searches,
    note: Array,
    rungs: Array,
    ceiling: int,
    steps: int,
    ratings: Ratings,
) -> None:
    for puzzle in range(len(marks)):
        open_cells = load(grid, marks[puzzle])
        hardest, technique = ratings.tenths[puzzle], ratings.techniques[puzzle]
        for _ in range(steps):
            if not open_cells or technique == TRIAL or hardest == _WRONG:
                break
            _find_step(grid, views, work, searches, note, rungs, solutions[puzzle])
            if note[HEAD, RATING] > hardest or note[HEAD, TECHNIQUE] == TRIAL:
                hardest, technique = max(hardest, note[HEAD, RATING]), note[HEAD, TECHNIQUE]
            if hardest > ceiling:
                technique = TRIAL
            if not _take_step(grid, note, solutions[puzzle]):
                hardest, technique = _WRONG, note[HEAD, TECHNIQUE]
            open_cells -= note[HEAD, PLACED] != NOTHING
        ratings.tenths[puzzle], ratings.techniques[puzzle] = hardest, technique
        for cell in range(marks.shape[1]):
            marks[puzzle, cell] = grid.left[cell]


@inline
def _find_step(
    grid: Grid, views: Array, work: Array, searches: Searches, note: Array, rungs: Array, solution: Grids
) -> None:
    clear(note)
    for rung in range(len(rungs)):
        family, size, rating = rungs[rung, 0], rungs[rung, 1], rungs[rung, 2]
        if family == SINGLE:
            _single(grid, note, size, rating)
        elif family in (DIRECT_LOCKED, LOCKED):
            locked(grid, note, family, size, rating)
        elif family < LINKS:
            confined(grid, views, note, family, size, rating)
        elif family == LINKS:
            strong_links(grid, work, note, size, rating)
        elif family == WING:
            wings(grid, work, note, size, rating)
        elif family == LOOP:
            loops(grid, work, note, rating)
        elif family == GRAVE:
            grave(grid, work, note, rating)
        elif family == ALIGNED:
            aligned(grid, work, note, size, rating)
        elif family == CHAIN:
            chains(grid, work, searches, note, rating)
        elif family == TRIAL:
            _trial(grid, note, solution, rating)
        else:
            forcing(grid, work, searches, note, family, rating)
        if found(note):
            return


@inline
def _single(grid: Grid, note: Array, sort: int, rating: int) -> None:
    """A need with one member left. Facts: the need."""
    side, left, need = grid.units.shape[1], grid.left, NOTHING
    if sort == _LAST_CELL:
        for unit in range(3 * side):
            places = 0
            for value in range(side):
                places |= left[need_of(side, unit, value)]
            if bit_count(places) == 1:
                need = grid.units[unit, lowest_bit(places)]
                break
    else:
        first = BOX if sort == _IN_BOX else ROW if sort == _IN_LINE else 0
        for each in range(first * side * side, (4 if sort == _IN_LINE else first + 1) * side * side):
            if bit_count(left[each]) == 1:
                need = each
                break
    if need != NOTHING:
        offer(note, SINGLE + (need >= side * side), rating, 0, grid.members[need, lowest_bit(left[need])])
        tell(note, need)


@inline
def _trial(grid: Grid, note: Array, solution: Grids, rating: int) -> None:
    """The search that proved the solution unique has refuted the other values of the narrowest cell."""
    best, fewest = 0, UNRATED
    for cell in range(len(solution)):
        if 0 < bit_count(grid.left[cell]) < fewest:
            best, fewest = cell, bit_count(grid.left[cell])
    offer(note, TRIAL, rating, 0, grid.members[best, solution[best] - 1])


@inline
def _take_step(grid: Grid, note: Array, solution: Grids) -> bool:
    """Say whether the step agrees with the solution."""
    side, placed, right = grid.units.shape[1], note[HEAD, PLACED], True
    if placed != NOTHING:
        place(grid, placed)
        right = solution[placed // side] == placed % side + 1
    for index in range(note[STRUCK, 0]):
        struck = note[STRUCK, index + 1]
        strike(grid, struck)
        right &= solution[struck // side] != struck % side + 1
    return right
