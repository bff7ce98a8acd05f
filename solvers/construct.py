"""`construct`: the theorem's layout and bound, with no search. They meet on every empty board."""

from gridproof.contracts import Ability, Run, SearchBackend
from gridproof.errors import GaveUp
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import filled_cells
from gridproof.puzzles.theorem import maximum


class Construct(SearchBackend):
    name = "construct"
    takes = frozenset({"diagonals"})
    abilities = frozenset({Ability.MAXIMISE})

    def load(self) -> None:
        _constructed(Diagonals.empty(1))

    def maximise(self, problem: Diagonals, run: Run) -> None:
        layout, bound = _constructed(problem)
        run.found(layout)
        run.bound(bound)

    def solutions(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        assert problem.target is not None
        layout, bound = _constructed(problem)
        if filled_cells(layout) == problem.target:
            run.found(layout)
        elif problem.target <= bound:
            raise GaveUp(f"the construction reaches {filled_cells(layout)} diagonals, and its bound is {bound}")


def settles(puzzle: Diagonals) -> bool:
    layout, bound = _constructed(puzzle)
    return is_settled(puzzle, filled_cells(layout), bound)


def is_settled(puzzle: Diagonals, size: int, bound: int) -> bool:
    """Whether a layout of this size and this upper bound leave nothing open."""
    return size == bound if puzzle.target is None else not size < puzzle.target <= bound


def _constructed(puzzle: Diagonals) -> tuple[bytes, int]:
    """As much of the empty board's best layout as fits, up to any target; and the theorem's or the counting bound."""
    from ._lattice import Lattice, counting_bound
    from ._weave import best_layout

    lattice = Lattice(puzzle)
    layout = lattice.fitted(best_layout(puzzle.rows, puzzle.columns))
    if puzzle.target is not None:
        layout = lattice.thinned(layout, puzzle.target)
    counted = lattice.placed_count + counting_bound(lattice.allowed)
    return layout.tobytes(), min(counted, maximum(puzzle.rows, puzzle.columns))


PLUGINS = [Construct()]
