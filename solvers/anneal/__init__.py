"""`anneal`: good layouts for any board, and a bound from the linear relaxation that guides the search.

docs/any-board.md explains the method. In reading order: `places` (the board as a packing problem), `relaxation`,
`rings` (which tighten it), `weights` (its bound, exactly), `walk` (the annealing) and `search` (all in turn).
"""

from gridproof.contracts import Ability, Run, SearchBackend
from gridproof.puzzles.diagonals import Diagonals


class Anneal(SearchBackend):
    name = "anneal"
    takes = frozenset({"diagonals"})
    abilities = frozenset({Ability.MAXIMISE, Ability.SEEDS})

    def load(self) -> None:
        from .search import run_on_tiny_input

        run_on_tiny_input()

    def maximise(self, problem: Diagonals, run: Run) -> None:
        from .search import Search

        Search(problem, run).settle()

    def solutions(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        self.maximise(problem, run)


PLUGINS = [Anneal()]
