"""The sweep over a whole board: a chain of diagrams from the top, one from the bottom, and their meeting."""

from collections import deque
from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from gridproof.contracts import Run
from gridproof.errors import GaveUp
from gridproof.kernels.kernel import Array, warm_up
from gridproof.puzzles.diagonals import BACKSLASH, SLASH, Diagonals
from gridproof.support.files import blaming

from .._lattice import Lattice, counting_bound
from .._weave import best_layout
from . import checkpoint, dense
from .atomics import ParallelFor
from .counting import PrunedCount, States
from .diagram import Diagram
from .forest import Forest
from .join import join
from .layout import walk_back
from .step import step

#: What a row costs, in seconds: for each node of its diagram, and for each point.
_NODE_COST, _POINT_COST = 5e-6, 1e-4
#: A state of the pruned count costs about as much as this many entries of the full table.
_STATE_COST = 128


class Board:
    def __init__(self, puzzle: Diagonals, run: Run) -> None:
        self.puzzle, self.run, self.lattice = puzzle, run, Lattice(puzzle)
        # The cost grows with the width alone, and transposing changes no diagonal's kind.
        self.transposed = puzzle.columns > puzzle.rows
        self.allowed = self.lattice.allowed.T if self.transposed else self.lattice.allowed
        self.parallel = ParallelFor(run.threads)
        self.effort_left = run.effort or inf
        self.top: list[Diagram] = []

    def maximise(self) -> None:
        # Something to show if time or memory runs out.
        layout = self.lattice.fitted(best_layout(self.puzzle.rows, self.puzzle.columns))
        self.run.found(layout.tobytes())
        self.run.bound(most := self.lattice.placed_count + counting_bound(self.allowed))
        if np.count_nonzero(layout) == most and not self.run.diagrams:
            return
        most, layout = self._best()
        self.run.found(layout.tobytes())
        self.run.bound(most)

    def meet_target(self) -> int:
        """Report a layout with the target, if there is one, and return the maximum."""
        assert self.puzzle.target is not None
        most, layout = self._best()
        if self.puzzle.target <= most:
            self.run.found(self.lattice.thinned(layout, self.puzzle.target).tobytes())
        return most

    def count(self) -> None:
        assert self.puzzle.target is not None
        target, most = self.puzzle.target, self.meet_target()
        if target == most:
            self.run.counted(self._count_best(most - self.lattice.placed_count))
        elif target < most:
            self.run.counted(self._count_sizes([target])[target])

    def count_each(self, targets: Sequence[int]) -> dict[int, tuple[int, bytes]]:
        """For each target that can be met, the number of layouts and one of them."""
        most, layout = self._best()
        within = [target for target in targets if self.lattice.placed_count <= target <= most]
        counts = self._count_sizes(within) if within else {}
        return {target: (number, self.lattice.thinned(layout, target).tobytes()) for target, number in counts.items()}

    def _count_sizes(self, targets: list[int]) -> dict[int, int]:
        placed = self.lattice.placed_count
        (last,) = deque(self._lines(self._pruned(min(targets) - placed, max(targets) - placed)), maxlen=1)
        return {target: last.with_size(target - placed) for target in targets}

    def _count_best(self, size: int) -> int:
        """By the pruned count, until it has so many states that the full table is quicker."""
        rows, columns = self.allowed.shape
        table_fits = columns >= dense.MIN_WIDTH and dense.expected_memory(self.allowed) <= (self.run.memory or inf)
        if table_fits and self.puzzle.is_empty and rows % 2 == columns % 2 == 0:  # then it is sure to come to that
            return self._count_densely(size)
        pruned = self._pruned(size, size)
        for done, states in enumerate(self._lines(pruned)):
            if self.puzzle.is_empty and done == rows // 2:
                near = states
            if self.puzzle.is_empty and done == rows - rows // 2:
                return pruned.met(near, states)
            share_left = 1 - done / (rows / 2 if self.puzzle.is_empty else rows)  # the table would start afresh
            if table_fits and done < rows / 2 and share_left * len(states.keys) * _STATE_COST > 4 << columns:
                del states
                return self._count_densely(size)
        return states.with_size(size)

    def _count_densely(self, size: int) -> int:
        middle = len(self.allowed) // 2
        upper, lower = self.allowed[:middle], _upside_down(self.allowed[middle:])
        most, number = dense.count_best(upper, lower, self.parallel, self.run.progress)
        assert most == size, "the table and the diagrams disagree on the maximum"
        return number

    def _pruned(self, least: int, most: int) -> PrunedCount:
        chain = self._chain(self.allowed[:-1], "for counting", begun=self.top)
        return PrunedCount(chain, self.allowed, least, most, Forest(len(chain[0].levels), self.parallel))

    def _lines(self, pruned: PrunedCount) -> Iterator[States]:
        for done, states in enumerate(pruned.lines()):
            self.run.progress(f"counting row {done + 1}, {len(states.keys):,} states")
            yield states

    def _best(self) -> tuple[int, Array]:
        middle = (len(self.allowed) + 1) // 2
        upper, lower = self.allowed[:middle], _upside_down(self.allowed[middle:])
        top = self.top = self._chain(upper, "from the top", rest=self.allowed)
        # An empty board looks the same from below, so one chain serves for both.
        bottom = top[: len(lower) + 1] if self.puzzle.is_empty else self._chain(lower, "from the bottom")
        self._leave_proof(top, [] if self.puzzle.is_empty else bottom)
        self.run.progress("joining the halves")
        most, to_top = join(top[-1], bottom[-1], self.parallel)
        self.run.progress("walking back")
        to_bottom = [not given for given in to_top]
        layout = np.vstack([walk_back(top, upper, to_top), _upside_down(walk_back(bottom, lower, to_bottom))])
        return self.lattice.placed_count + most, (layout.T if self.transposed else layout) | self.lattice.placed

    def _chain(
        self, rows: Array, direction: str, rest: Array | None = None, begun: Sequence[Diagram] = ()
    ) -> list[Diagram]:
        """The diagrams after 0, 1, ... of these rows. Given the board's `rest`, each row tightens the bound."""
        points, folder = self.allowed.shape[1] + 1, self.run.checkpoint
        chain, forest = list(begun) or [Diagram.zero(points)], Forest(points, self.parallel)
        for done in range(len(chain), len(rows) + 1):
            self.run.progress(f"row {done} of {len(rows)} {direction}, {chain[-1].size:,} nodes")
            diagram = checkpoint.load(folder, rows[:done]) if folder else None
            if diagram is None:
                self.effort_left -= _NODE_COST * chain[-1].size + _POINT_COST * points
                if self.effort_left < 0:
                    raise GaveUp("the sweep stopped at its effort limit")
                diagram = step(chain[-1], rows[done - 1], forest)
                self.run.statistics({"rows": 1, "nodes": diagram.size})
                if folder:
                    checkpoint.save(folder, rows[:done], diagram)
            chain.append(diagram)
            if rest is not None and self.puzzle.maximises:
                self.run.bound(self.lattice.placed_count + diagram.best + counting_bound(rest[done:]))
        return chain

    def _leave_proof(self, top: list[Diagram], bottom: list[Diagram]) -> None:
        if folder := self.run.diagrams:
            for side, chain in (("top", top), ("bottom", bottom)):
                for done, diagram in enumerate(chain[1:], 1):
                    with blaming(folder, "write the diagrams in"):
                        (folder / f"{side}-{done}").write_bytes(diagram.words().data)


def _upside_down(cells: Array) -> Array:
    """Turning a board over swaps the two kinds of diagonal."""
    return np.array([0, SLASH, BACKSLASH, SLASH | BACKSLASH], np.uint8)[cells[::-1]]


@warm_up
def _warm_up() -> None:
    Board(Diagonals.empty(3, target=6), Run()).count()
