"""`sweep`: the exact maximum for diagonals, one row at a time, over decision diagrams.

docs/sweep.md explains the method. In reading order: `diagram` (what is known after some rows), `step`
(one more row), `forest` (the maximum of two diagrams), `table` (the hash table under it), `board` (all
rows), `join` (the two halves meet), `layout` (walking back), `counting`, `dense` and `checkpoint`.
"""

import re
from collections.abc import Sequence

from gridproof.contracts import Ability, Question, Run, SearchBackend
from gridproof.puzzles.diagonals import Diagonals

#: A state of the count has a bit for each point of a line, and 15 more, in one word.
MAX_WIDTH, MAX_COUNTING_WIDTH = 100, 45


class Sweep(SearchBackend):
    name = "sweep"
    takes = frozenset({"diagonals"})
    abilities = frozenset({Ability.MAXIMISE, Ability.COUNT, Ability.DIAGRAMS, Ability.CHECKPOINTS})

    def refusal(self, puzzle: Diagonals, question: Question) -> str | None:
        most = MAX_COUNTING_WIDTH if question.counting else MAX_WIDTH
        too_wide = min(puzzle.rows, puzzle.columns) > most
        return f"the shorter side of the board is limited to {most}" if too_wide else None

    def load(self) -> None:
        self.maximise(Diagonals.empty(3), Run())

    def maximise(self, problem: Diagonals, run: Run) -> None:
        from .board import Board

        Board(problem, run).maximise()

    def solutions(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        from .board import Board

        Board(problem, run).meet_target()

    def count(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        from .board import Board

        Board(problem, run).count()

    def count_each(self, problem: Diagonals, targets: Sequence[int], run: Run) -> dict[int, tuple[int, bytes]]:
        from .board import Board

        return Board(problem, run).count_each(targets)


def expected_memory(puzzle: Diagonals, question: Question) -> float:
    """Bytes, fitted to runs on empty and on randomly blocked boards."""
    width, length = sorted((puzzle.rows, puzzle.columns))
    free = sum(row.count(".") for row in puzzle.board) / (width * length)
    is_odd, states = width % 2 == length % 2 == 1, 0.0
    # On an empty board with odd sides, the states vary a thousandfold from one size to the next, so it is left to try.
    if question.counting and not (is_odd and puzzle.is_empty):
        states = 2 ** (width * free) * (80 if is_odd else 150)
    return float(150e6 + expected_nodes(puzzle) * (1500 + 15 * length) + states)


def expected_nodes(puzzle: Diagonals) -> float:
    """In one row's diagram. Cells that are not free cut a row into pieces that hardly affect each other."""
    rows = puzzle.board if puzzle.rows >= puzzle.columns else ["".join(column) for column in zip(*puzzle.board)]
    runs = [len(run) for row in rows for run in re.findall(r"\.+", row)]
    pairs = sum(row[:-1].count(".") for row in rows)
    # How often a free cell's neighbour is free tells scattered blocks from a solid one, as in a ring.
    free = (sum(runs) - len(runs) + 1) / (pairs + 1)
    width = min(len(rows[0]), max(row.count(".") for row in rows) / free)
    return float(2 ** (width * free**2.5 / 2))


PLUGINS = [Sweep()]
