"""`propagate`: compiled search with clause learning, for any puzzle that has a model."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gridproof.contracts import Ability, Question, Run, SearchBackend
from gridproof.errors import GaveUp
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.collecting import without_collecting

if TYPE_CHECKING:
    from gridproof.modelling.flat import FlatModel

    from .search import Search

#: A step is one change to a variable, or one look at a constraint.
STEPS_A_SECOND = 10_000_000
_STEPS_BETWEEN_REPORTS = STEPS_A_SECOND // 5
#: A variable's values are the bits of one word, and each guess looks at every variable.
MOST_VALUES, MOST_VARIABLES = 63, 30_000


class Propagate(SearchBackend):
    name = "propagate"
    takes = frozenset({"sudoku", "model"})
    abilities = frozenset({Ability.MAXIMISE, Ability.LIST, Ability.COUNT, Ability.SEEDS})

    def honours(self, puzzle: Puzzle) -> frozenset[str]:
        return puzzle.modelled_rules

    def refusal(self, puzzle: Puzzle, question: Question) -> str | None:
        if puzzle.kind == "sudoku" and question.limit in (1, 2):
            return None  # making its model here too would often double the time, and `auto` has SAT to go on with
        from .segments import segmented

        return too_large(segmented(puzzle.flat_model(areas=True)).model)

    def load(self) -> None:
        from .search import run_on_tiny_input

        run_on_tiny_input()

    def solutions(self, problem: Puzzle, limit: int | None, run: Run) -> None:
        search = _prepared(problem, run)
        for pause in _pauses(search, limit, run):
            for solution in search.more_solutions(pause, (limit or sys.maxsize) - search.found):
                run.found(solution)

    def count(self, problem: Puzzle, limit: int | None, run: Run) -> None:
        search = _prepared(problem, run)
        for pause in _pauses(search, limit, run):
            if search.found:
                search.advance(pause, limit)
            elif first := search.more_solutions(pause, 1):
                run.found(first[0])
            run.counted(search.found)

    def maximise(self, problem: Puzzle, run: Run) -> None:
        search, best = _prepared(problem, run), -1
        for pause in _pauses(search, None, run):
            if improving := search.more_solutions(pause, sys.maxsize):
                run.found(improving[-1])
                best = problem.objective_value(improving[-1])
        run.bound(best)


def too_large(model: "FlatModel") -> str | None:
    if (widest := max(map(len, model.domains), default=0)) > MOST_VALUES:
        return f"it takes variables of up to {MOST_VALUES} values, and one has {widest:,}"
    if len(model.domains) > MOST_VARIABLES:
        return f"it takes up to {MOST_VARIABLES:,} variables, and the model needs {len(model.domains):,}"
    return None


def _prepared(puzzle: Puzzle, run: Run) -> "Search":
    from .network import Network
    from .search import Search

    with run.phase("load"), without_collecting():
        return Search(Network(puzzle.flat_model(areas=True), puzzle.objective_target), run.seed)


def _pauses(search: "Search", limit: int | None, run: Run) -> Iterator[int]:
    """The totals of steps at which to stop and report, for as long as the search has to go on."""
    allowed = sys.maxsize if run.effort is None else int(run.effort * STEPS_A_SECOND)
    while not search.finished and search.found != limit and search.steps < allowed:
        if search.steps:
            run.send("effort", search.steps / STEPS_A_SECOND)
        yield min(search.steps + _STEPS_BETWEEN_REPORTS, allowed)
    run.statistics({"guesses": search.guesses, "conflicts": search.conflicts, "steps": search.steps})
    if not search.finished and search.found != limit:
        raise GaveUp("propagate stopped at its effort limit")


PLUGINS = [Propagate()]
