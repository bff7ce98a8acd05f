"""Questions for the solver whose answers are facts of the puzzle, whichever way it searches."""

from collections.abc import Iterable

from gridproof.errors import GaveUp
from gridproof.puzzles.sudoku import Sudoku
from gridproof.solvers.propagate import STEPS_A_SECOND
from gridproof.solvers.propagate.network import Network
from gridproof.solvers.propagate.search import Search

from .chance import Chance

#: Past this, one question ends the whole run. To skip it would make the puzzles depend on the solver's speed.
_MOST_STEPS = 60 * STEPS_A_SECOND


class Solver:
    """It knows an empty grid's rules."""

    def __init__(self, empty: Sudoku) -> None:
        # Most drawings are thrown away after one easy question, which would not repay deriving long sums.
        self._side, self._network = empty.side, Network(empty.flat_model(), longest_implied_sum=4)
        self._search = Search(self._network, seed=0)

    def random_grid(self, chance: Chance, *, interchangeable: bool) -> bytes | None:
        """Cell by cell, the first digit of a shuffle with which the grid can be finished.

        If the digits are interchangeable, a grid exists only if one starts with them in order. Without that, rules
        that no grid obeys would be refuted once for each order of the digits.
        """
        masks = list(self._network.masks)
        first_row = [1 << digit for digit in range(1, self._side + 1)] if interchangeable else []
        if (witness := self._solution(first_row + masks[len(first_row) :])) is None:
            return None
        for cell in range(self._side**2):
            for digit in chance.shuffled(range(1, self._side + 1)):
                masks[cell] = self._network.masks[cell] & 1 << digit
                if finished := witness if witness[cell] == digit else self._solution(masks):
                    witness = finished
                    break
        return witness

    def settles(self, solution: bytes, givens: Iterable[int], cells: Iterable[int]) -> bool:
        """Whether, with the solution's digits in `givens`, every solution agrees with it in `cells`."""
        self._search.prefer(solution)
        masks = list(self._network.masks)
        for cell in givens:
            masks[cell] = 1 << solution[cell]
        for cell in cells:
            masks[cell] &= ~(1 << solution[cell])
            if self._solution(masks):
                return False
            masks[cell] = 1 << solution[cell]
        return True

    def _solution(self, masks: list[int]) -> bytes | None:
        self._search.start(masks)
        if found := self._search.more_solutions(_MOST_STEPS, 1):
            return bytes(found[0])
        if not self._search.finished:
            raise GaveUp("stopped at the effort limit: these rules are too hard to settle on this grid")
        return None
