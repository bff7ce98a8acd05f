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
from gridproof.sudoku.rating import note as notes
from gridproof.sudoku.rating import scale
from gridproof.sudoku.rating.chains import Searches, chains, forcing, new_searches
from gridproof.sudoku.rating.grid import BOX, ROW, Grid, load, need_of, new_grid, pencil_marks, place, strike
from gridproof.sudoku.rating.links import strong_links
from gridproof.sudoku.rating.note import HEAD, NOTHING, PLACED, RATING, STRUCK, TECHNIQUE, UNRATED
from gridproof.sudoku.rating.sets import all_views, confined, locked
from gridproof.sudoku.rating.uniqueness import grave, loops
from gridproof.sudoku.rating.wings import aligned, wings

_LAST_CELL, _IN_BOX, _IN_LINE, _IN_CELL = range(4)
#: Family, size or sort, and the lowest rating that it gives.
_ORDER = [
    (scale.SINGLE, _LAST_CELL, 10), (scale.SINGLE, _IN_BOX, 12), (scale.SINGLE, _IN_LINE, 15),
    (scale.DIRECT_LOCKED, 0, 17), (scale.DIRECT_LOCKED, 1, 19), (scale.DIRECT_SET, 2, 20),
    (scale.SINGLE, _IN_CELL, 23), (scale.DIRECT_SET, 3, 25), (scale.LOCKED, 0, 26), (scale.LOCKED, 1, 28),
    (scale.NAKED_SET, 2, 30), (scale.FISH, 2, 32), (scale.HIDDEN_SET, 2, 34),
    (scale.NAKED_SET, 3, 36), (scale.FISH, 3, 38), (scale.HIDDEN_SET, 3, 40),
    (scale.LINKS, 2, 40), (scale.WING, 2, 42), (scale.LOOP, 0, 45),
    (scale.NAKED_SET, 4, 50), (scale.FISH, 4, 52), (scale.HIDDEN_SET, 4, 54),
    (scale.LINKS, 3, 54), (scale.WING, 3, 55), (scale.GRAVE, 0, 56), (scale.LINKS, 4, 58), (scale.WING, 4, 62),
    (scale.ALIGNED, 2, 62), (scale.WING, 5, 66), (scale.CHAIN, 0, 65), (scale.WING, 6, 75), (scale.ALIGNED, 3, 75),
    (scale.NISHIO, 0, 75), (scale.FORCING, 0, 80), (scale.DYNAMIC, 0, 85),
    (scale.TRIAL, 0, 93),  # the lowest rating reported for the next technique on the scale
]  # fmt: skip
#: For each largest side, the highest rating tried. Harder techniques take too long, and their tables grow too large.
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
        return np.asarray(self.techniques == scale.TRIAL)

    def technique(self, index: int) -> str:
        return scale.name_of(int(self.techniques[index]))


class Solver:
    """The tables and the scratch space for one shape of grid. One thread may use it at a time."""

    def __init__(self, box: Box, ceiling: int | None = None) -> None:
        side, self._ceiling = box.side, UNRATED if ceiling is None else ceiling
        reach = min(self._ceiling, next(rating for largest, rating in _REACH.items() if side <= largest))
        tried = max((number + 1 for number, (*_, rating) in enumerate(_ORDER) if rating <= reach), default=0)
        trial = scale.TRIAL, 0, min(rating for *_, rating in _ORDER[tried:])
        self._order = np.array([*_ORDER[:tried], trial])
        self.grid, self.views, self.note = new_grid(box), all_views(box), notes.new_note(side)
        self.searches = new_searches(side, 2 * side**3 if reach >= 75 else 2)
        self._work = np.zeros((8, 4 * side**3), np.int64)

    def walk(self, marks: Array, solutions: Grids, ratings: Ratings, steps: int) -> None:
        """Take up to so many more steps in each position, changing `marks` and `ratings`. The last stays noted."""
        tools = self.grid, self.views, self._work, self.searches, self.note
        _walk(marks, np.array(solutions, np.uint8, order="C"), *tools, self._order, self._ceiling, steps, ratings)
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
    order: Array,
    ceiling: int,
    steps: int,
    ratings: Ratings,
) -> None:
    for puzzle in range(len(marks)):
        open_cells = load(grid, marks[puzzle])
        hardest, technique = ratings.tenths[puzzle], ratings.techniques[puzzle]
        for _ in range(steps):
            if not open_cells or technique == scale.TRIAL or hardest == _WRONG:
                break
            _find_step(grid, views, work, searches, note, order, solutions[puzzle])
            if note[HEAD, RATING] > hardest or note[HEAD, TECHNIQUE] == scale.TRIAL:
                hardest, technique = max(hardest, note[HEAD, RATING]), note[HEAD, TECHNIQUE]
            if hardest > ceiling:
                technique = scale.TRIAL
            if not _take_step(grid, note, solutions[puzzle]):
                hardest, technique = _WRONG, note[HEAD, TECHNIQUE]
            open_cells -= note[HEAD, PLACED] != NOTHING
        ratings.tenths[puzzle], ratings.techniques[puzzle] = hardest, technique
        for cell in range(marks.shape[1]):
            marks[puzzle, cell] = grid.left[cell]


@inline
def _find_step(
    grid: Grid, views: Array, work: Array, searches: Searches, note: Array, order: Array, solution: Grids
) -> None:
    notes.clear(note)
    for position in range(len(order)):
        family, size, rating = order[position, 0], order[position, 1], order[position, 2]
        if family == scale.SINGLE:
            _single(grid, note, size, rating)
        elif family in (scale.DIRECT_LOCKED, scale.LOCKED):
            locked(grid, note, family, size, rating)
        elif family < scale.LINKS:
            confined(grid, views, note, family, size, rating)
        elif family == scale.LINKS:
            strong_links(grid, work, note, size, rating)
        elif family == scale.WING:
            wings(grid, work, note, size, rating)
        elif family == scale.LOOP:
            loops(grid, work, note, rating)
        elif family == scale.GRAVE:
            grave(grid, work, note, rating)
        elif family == scale.ALIGNED:
            aligned(grid, work, note, size, rating)
        elif family == scale.CHAIN:
            chains(grid, work, searches, note, rating)
        elif family == scale.TRIAL:
            _trial(grid, note, solution, rating)
        else:
            forcing(grid, work, searches, note, family, rating)
        if notes.found(note):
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
        notes.offer(note, scale.SINGLE + (need >= side * side), rating, 0, grid.members[need, lowest_bit(left[need])])
        notes.tell(note, need)


@inline
def _trial(grid: Grid, note: Array, solution: Grids, rating: int) -> None:
    """The search that proved the solution unique has refuted the other values of the narrowest cell."""
    best, fewest = 0, UNRATED
    for cell in range(len(solution)):
        if 0 < bit_count(grid.left[cell]) < fewest:
            best, fewest = cell, bit_count(grid.left[cell])
    notes.offer(note, scale.TRIAL, rating, 0, grid.members[best, solution[best] - 1])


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
