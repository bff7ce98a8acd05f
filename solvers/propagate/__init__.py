"""`propagate`: compiled backtracking for Sudoku with any rules, which it knows only by their primitives."""

import sys
from typing import TYPE_CHECKING

from gridproof.contracts import Ability, Question, Run, SearchBackend
from gridproof.errors import GaveUp
from gridproof.puzzles.sudoku import VARIANT_SIDES, Sudoku

if TYPE_CHECKING:
    from .search import Search

#: A step is one look at one constraint.
STEPS_A_SECOND = 12_000_000
_STEPS_BETWEEN_REPORTS = STEPS_A_SECOND // 5


class Propagate(SearchBackend):
    name = "propagate"
    takes = frozenset({"sudoku"})
    abilities = frozenset({Ability.LIST, Ability.COUNT, Ability.SEEDS})

    def honours(self, puzzle: Sudoku) -> frozenset[str]:
        return puzzle.rule_names

    def refusal(self, puzzle: Sudoku, question: Question) -> str | None:
        largest = VARIANT_SIDES[-1]
        return f"it takes grids up to {largest}x{largest}" if puzzle.side > largest else None

    def load(self) -> None:
        from .search import run_on_tiny_input

        run_on_tiny_input()

    def solutions(self, problem: Sudoku, limit: int | None, run: Run) -> None:
        _explore(problem, limit, run, listing=True)

    def count(self, problem: Sudoku, limit: int | None, run: Run) -> None:
        _explore(problem, limit, run, listing=False)


def _explore(puzzle: Sudoku, limit: int | None, run: Run, *, listing: bool) -> None:
    search = _prepared(puzzle, run)
    try:
        while not search.finished and search.found != limit:
            pause = search.steps + _STEPS_BETWEEN_REPORTS
            if run.effort is not None:
                if search.steps >= run.effort * STEPS_A_SECOND:
                    raise GaveUp("propagate stopped at its effort limit")
                pause = min(pause, int(run.effort * STEPS_A_SECOND) + 1)
            if listing or not search.found:
                most = (limit or sys.maxsize) - search.found if listing else 1
                for solution in search.more_solutions(pause, most):
                    run.found(solution)
            else:
                search.advance(pause, limit)
            if not listing:
                run.counted(search.found)
    finally:
        run.statistics({"guesses": search.guesses, "steps": search.steps})


def _prepared(puzzle: Sudoku, run: Run) -> "Search":
    from .model import Model
    from .search import Search

    with run.phase("load"):
        return Search(Model(puzzle), run.seed)


PLUGINS = [Propagate()]
