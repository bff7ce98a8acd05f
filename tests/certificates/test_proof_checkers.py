"""The diagram checker and the formula of version 1, against definitions written out slowly."""

import random
from itertools import product

import numpy as np
import pytest
from gridproof.solvers.sweep import Sweep
from hypothesis import given
from pysat.solvers import Solver
from support import all_layouts, all_solutions, boards, size, small_sudokus

from gridproof import Diagonals, Status, Sudoku
from gridproof.certificates.check import diagrams
from gridproof.certificates.check.board import counting_bound
from gridproof.certificates.check.claim import Claim, Proof, Refused
from gridproof.certificates.check.formula_v1 import counterexample
from gridproof.contracts import Run


def satisfiable(clauses):
    with Solver(bootstrap_with=clauses) as solver:
        return solver.solve()


@given(boards(3, 4))
def test_the_certifying_formula_and_the_counting_bound_on_boards(board):
    most = max(map(size, all_layouts(board)), default=-1)
    for bound in range(max(most - 2, 0), most + 2):
        assert satisfiable(counterexample(Claim(board, Status.OPTIMAL, (), bound, Proof.DRAT)).clauses) == (
            bound < most
        )
    assert counting_bound(board) >= most


@pytest.mark.parametrize(
    ("board", "bound"),
    [("... ... ...", 7), ("..... " * 5, 17), ("." * 7, 7), (".. " * 7, 8), ("#.# ### /#\\", 3), ("./. ...", 4)],
)
def test_the_counting_bound_is_as_sharp_as_stated(board, bound):
    assert counting_bound(Diagonals(board)) == bound


@given(small_sudokus())
def test_the_certifying_formula_on_sudokus(puzzle):
    solutions = sorted(all_solutions(puzzle))
    for known in ([], solutions[1:], solutions) if not list(puzzle.clashes()) else ():
        formula = counterexample(Claim(puzzle, Status.UNIQUE, tuple(known), None, Proof.DRAT))
        assert satisfiable(formula.clauses) == (len(known) < len(solutions))


def test_the_certifying_formula_has_limits():
    assert counterexample(Claim(Diagonals.empty(50), Status.OPTIMAL, (), 1275, Proof.DRAT)).clauses
    with pytest.raises(Refused, match="2,500 cells"):
        counterexample(Claim(Diagonals.empty(41, 61), Status.OPTIMAL, (), 1300, Proof.DRAT))
    with pytest.raises(Refused, match="too large"):
        counterexample(Claim(Sudoku.empty("7x7"), Status.IMPOSSIBLE, (), None, Proof.DRAT))


def swept(board, folder):
    Sweep().maximise(board, Run(diagrams=folder))
    return {file.name: np.frombuffer(file.read_bytes(), "<i8") for file in folder.iterdir()}


def bound_of(board, stored):
    try:
        return diagrams.upper_bound(board, lambda name: stored[name].tobytes(), 1)
    except Refused:
        return None


def table_of(words, points):
    """The diagram's value for every set of open points."""
    levels = np.split(words[2 + points :], np.cumsum(words[2 : 2 + points])[:-1])
    table = {}
    for opened in product((False, True), repeat=points):
        node, value = 0, int(words[0])
        for level, is_open in zip(levels, opened):
            word = int(level[node])
            node, value = (word >> 1 & 0x7FFFFFFF, value + word % 2) if is_open else (word >> 32, value)
        table[frozenset(np.flatnonzero(opened).tolist())] = value
    return table


def bound_slowly(board, stored):
    """For a board with blocked cells only, and no wider than tall."""
    line, middle, ends = frozenset(range(board.columns + 1)), (board.rows + 1) // 2, []
    for side, rows in (("top", board.board[:middle]), ("bottom", board.board[middle:][::-1])):
        before = None
        for k, row in enumerate(rows, 1):
            after = table_of(stored[f"{side}-{k}"], len(line))
            if any(after[points | {point}] < after[points] for points in after for point in line):
                return None
            for filling in all_layouts(Diagonals([row])):
                upper = {at + (value == 2) for at, value in enumerate(filling) if value}
                lower = frozenset(at + (value == 1) for at, value in enumerate(filling) if value)
                if after[lower] < size(filling) + (before[line - upper] if before else 0):
                    return None
            before = after
        ends.append(before)
    return max(value + ends[1][line - points] for points, value in ends[0].items())


def test_changed_diagrams_get_the_verdict_of_the_definition(tmp_path):
    board, draw = Diagonals(["....", ".#..", "....", "....", "...#"]), random.Random(0)
    stored, verdicts = swept(board, tmp_path), set()
    for _ in range(500):
        name = draw.choice(sorted(stored))
        words = stored[name].copy()
        level = draw.randrange(5)
        at, below = (
            7 + words[2 : 2 + level].sum() + draw.randrange(words[2 + level]),
            words[3 + level] if level < 4 else 1,
        )
        words[0] += draw.choice((-1, 0, 0, 1, 2))
        words[at] = draw.choice(
            [words[at] ^ 1, draw.randrange(below) << 32 | draw.randrange(below) << 1 | draw.randrange(2)]
        )
        expected = bound_slowly(board, stored | {name: words})
        assert bound_of(board, stored | {name: words}) == expected
        verdicts.add(expected)
    assert len(verdicts) > 2


@given(board=boards(4, 4))
def test_the_diagrams_prove_the_true_maximum(board, tmp_path_factory):
    if layouts := all_layouts(board):
        board = board.with_target(None)
        assert bound_of(board, swept(board, tmp_path_factory.mktemp("diagrams"))) == max(map(size, layouts))


def test_malformed_diagrams_are_refused(tmp_path):
    board = Diagonals.empty(5)
    stored = swept(board, tmp_path)
    words = stored["top-3"]
    assert bound_of(board, stored) == 16
    for broken in (words[:-1], words[:3], words[:1], np.append(words, 0), words.view(np.uint8)[:-1]):
        assert bound_of(board, stored | {"top-3": broken}) is None
    for at, junk in product(range(1, len(words)), (-1, -(1 << 63), 1 << 31, 1 << 62)):
        assert bound_of(board, stored | {"top-3": np.where(np.arange(len(words)) == at, junk, words)}) is None
    for just_past in (1 << 32, 2):
        assert bound_of(board, stored | {"top-3": np.append(words[:-1], just_past)}) is None
    for at, below in zip(8 + np.cumsum(words[2:7]) - 1, words[3:8]):
        assert bound_of(board, stored | {"top-3": np.where(np.arange(len(words)) == at, below << 32, words)}) is None
    assert bound_of(board, stored | {"top-3": np.append((1 << 63) - 1, words[1:])}) > 1 << 62


def test_a_board_too_wide_for_the_packed_paths_is_refused():
    with pytest.raises(Refused, match="too wide"):
        diagrams.upper_bound(Diagonals.empty(diagrams.MAX_POINTS), lambda name: b"", 1)
