"""`bitboard`: backtracking for 9x9 Sudoku, on sixteen puzzles at once.

Each lane of a vector register holds a different puzzle, so propagation needs neither tables nor branches.
In reading order: `propagation` (the rules), then `search` (guessing and backing up).
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gridproof.contracts import Ability, Question, Run, SearchBackend
from gridproof.puzzles.sudoku import Sudoku

if TYPE_CHECKING:
    from gridproof.puzzles.batch import Batch

#: A search stops to report after this many rounds, each of which finds at most one solution of a puzzle.
_ROUNDS = 4096
_WATCHED_ROUNDS = 16384


class Bitboard(SearchBackend):
    name = "bitboard"
    takes = frozenset({"sudoku"})
    abilities = frozenset({Ability.LIST, Ability.COUNT, Ability.BATCHES})

    def refusal(self, puzzle: Sudoku, question: Question) -> str | None:
        return None if puzzle.box == (3, 3) else "it solves only 9x9 grids"

    def load(self) -> None:
        self.solutions(Sudoku.empty(), 1, Run())

    def solve_many(self, batch: "Batch", limit: int) -> tuple[Any, Any]:
        return self.solve_many_watched(batch, limit, lambda: None)

    def solve_many_watched(self, batch: "Batch", limit: int, watch: Callable[[], None]) -> tuple[Any, Any]:
        """It calls `watch` every few milliseconds and its memory is fixed, so it needs no process to kill."""
        from .search import Search

        search = Search(batch, limit, kept=limit)
        while search.advance(_WATCHED_ROUNDS):
            watch()
        return search.counts, search.solutions

    def solutions(self, problem: Sudoku, limit: int | None, run: Run) -> None:
        self._search(problem, limit, run, counting=False)

    def count(self, problem: Sudoku, limit: int | None, run: Run) -> None:
        self._search(problem, limit, run, counting=True)

    def _search(self, puzzle: Sudoku, limit: int | None, run: Run, *, counting: bool) -> None:
        from gridproof.puzzles.batch import Batch

        from .search import Search

        search = Search(Batch.of([puzzle]), limit, kept=min(limit or _ROUNDS, _ROUNDS))
        reported, unfinished = 0, True
        while unfinished:
            unfinished, found = search.advance(_ROUNDS), int(search.counts[0])
            for number in range(reported, min(found, 1) if counting else found):
                run.found(search.solutions[number % _ROUNDS, 0].tobytes())
            reported = found
            if counting:
                run.counted(found)


PLUGINS = [Bitboard()]
