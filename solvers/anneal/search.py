"""The bound and the layout, improved in turn until they meet."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from math import inf

import numpy as np

from gridproof.contracts import Run
from gridproof.errors import GaveUp
from gridproof.kernels.kernel import Array, warm_up
from gridproof.puzzles.diagonals import Diagonals
from gridproof.support.files import replacing

from .._lattice import Lattice, counting_bound
from ..construct import is_settled
from .places import Places
from .relaxation import Relaxation
from .walk import annealed, merged
from .weights import Weights

#: Left to itself it spends a second on each so many cells, up to a limit.
_CELLS_A_SECOND, _MOST_SECONDS = 250, 10
#: Seconds for a step of the walk, for an entry in a step of the relaxation, and for a point's share of finding rings.
_WALK_COST, _RELAXING_COST, _RING_COST = 25e-9, 0.6e-9, 4e-6

#: The guide counts the best layout's diagonals for this much more, and so departs from it only where that may pay.
_BEST_BONUS = 0.01
_GUIDE_STEPS, _BOUND_STEPS = 200, 300
#: A diagonal's appeal is exp(trust * fraction). Open boards like much trust and cluttered ones little, so it varies.
_TRUST = (0.6, 2.6)
_INVERSE_TEMPERATURES = np.append(np.linspace(4, 9, 15), 20)
_STEPS_A_POINT, _LEAST_STEPS = 2, 5000


class Search:
    def __init__(self, puzzle: Diagonals, run: Run) -> None:
        self.puzzle, self.run, self.lattice = puzzle, run, Lattice(puzzle)
        self.board = Places(self.lattice.allowed)
        self.best = np.zeros_like(self.board.open)
        self.size, self.bound = -1, len(puzzle.givens) + 1
        # A later turn in a portfolio must not repeat the walks of an earlier one.
        self.random = np.random.default_rng([run.seed or 0, int(run.effort or 0)])

    def settle(self) -> None:
        """Return once the maximum is proved, or the target is met or out of reach."""
        usual = min(len(self.puzzle.givens) / _CELLS_A_SECOND, _MOST_SECONDS)
        effort = self.run.effort or (usual if self.run.deadline is None else inf)
        for cost in self.improvements():
            if is_settled(self.puzzle, self.size, self.bound):
                return
            if (effort := effort - cost) < 0:
                raise GaveUp(f"anneal stopped at its effort limit, between {self.size} and {self.bound} diagonals")

    def improvements(self) -> Iterator[float]:
        """Work without end, yielding the cost of each piece. The bound's share falls as it settles."""
        lattice, relaxation = self.lattice, Relaxation(self.board)
        known = np.frombuffer(self.run.best or self.puzzle.givens, np.uint8).reshape(self.board.shape)
        self._offer(self.board.drawn(lattice.fitted(known)))
        self._lower(lattice.placed_count + counting_bound(lattice.allowed))
        yield 0
        for steps in (_BOUND_STEPS // 3, _BOUND_STEPS // 2):
            yield self._relax(relaxation, steps)
        for epoch in count(1):
            if epoch > 1:
                relaxation.tighten()
                yield _RING_COST * self.board.points
            yield self._relax(relaxation, _BOUND_STEPS * min(epoch, 10))
            guide = relaxation.copy()
            for _ in range(2 * epoch):
                yield self._anneal(guide)

    def _relax(self, relaxation: Relaxation, steps: int) -> float:
        self.run.progress("relaxing")
        relaxation.improve(steps)
        weights = Weights(relaxation)
        bound = self.lattice.placed_count + weights.bound
        if bound < self.bound and self.run.diagrams:
            with replacing(self.run.diagrams / f"weights.{bound}", "wb") as file:
                file.write(weights.stored())
            (self.run.diagrams / f"weights.{self.bound}").unlink(missing_ok=True)
        self._lower(bound)
        return _RELAXING_COST * steps * relaxation.entries

    def _anneal(self, guide: Relaxation) -> float:
        self.run.progress("annealing")
        guide.improve(_GUIDE_STEPS, np.float32(_BEST_BONUS) * self.best)
        steps, walks = max(_STEPS_A_POINT * self.board.points, _LEAST_STEPS), self.run.threads

        def walk(trust: float, seed: int) -> Array:
            return annealed(self.board, np.exp(trust * (guide.fractions - 1)), _INVERSE_TEMPERATURES, steps, seed)

        trusts, seeds = self.random.uniform(*_TRUST, walks).tolist(), self.random.integers(1 << 62, size=walks).tolist()
        with ThreadPoolExecutor(walks) as threads:
            for drawn in threads.map(walk, trusts, seeds):
                self._offer(drawn)
        self.run.statistics({"walks": walks})
        return _RELAXING_COST * _GUIDE_STEPS * guide.entries + _WALK_COST * steps * len(_INVERSE_TEMPERATURES)

    def _offer(self, drawn: Array) -> None:
        lattice, target = self.lattice, self.puzzle.target
        self.best = merged(self.board, self.best, drawn)
        size = lattice.placed_count + int(self.best.sum())
        if size > self.size:
            layout = self.board.layout(self.best) | lattice.placed
            if target is None:
                self.run.found(layout.tobytes())
            elif self.size < target <= size:
                self.run.found(lattice.thinned(layout, target).tobytes())
            self.size = size

    def _lower(self, bound: int) -> None:
        if bound < self.bound:
            self.bound = bound
            self.run.bound(bound)


@warm_up
def run_on_tiny_input() -> None:
    search = Search(Diagonals.empty(3), Run())
    relaxation = Relaxation(search.board)
    relaxation.tighten()
    search._anneal(relaxation)
