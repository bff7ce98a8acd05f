"""The sweep and the constructions."""

import json
import random
from itertools import product
from math import isqrt

import pytest
from gridproof.solvers.sweep import counting
from gridproof.solvers.sweep.board import Board
from support import BEST_LAYOUTS, MAXIMA, shared

from gridproof import Diagonals, InputError, solve
from gridproof.certificates.check import layouts
from gridproof.contracts import Run
from gridproof.engine.options import Options


@pytest.mark.parametrize("jobs", [1, 2])
def test_published_maxima(jobs):
    results = [solve(Diagonals.empty(n), backend="sweep", jobs=jobs) for n in (*range(1, 26), 29)]
    assert [(result.status, result.diagonals) for result in results] == [("optimal", most) for most in (*MAXIMA, 440)]


def test_published_counts():
    counts = [solve(Diagonals.empty(n), count=True).count for n in (*range(1, 14), 16)]
    assert counts == [*BEST_LAYOUTS, 941558205279187913101914]


def swept_count(board, **settings):
    reports = {}
    Board(board, Run(send=reports.__setitem__, **settings)).count()
    return reports.get("count", 0)


def blocked_board(draw, rows, columns):
    return Diagonals(["".join(draw.choices(".#", (12, 1), k=columns)) for _ in range(rows)])


@pytest.mark.parametrize("memory", [1, None], ids=["pruned", "either"])
def test_counts_of_rectangles_agree_with_the_trusted_counter(memory):
    for shape in (*product((1, 2, 5, 6), (3, 6, 7)), (9, 11), (6, 50)):
        most, number = layouts.count(Diagonals.empty(*shape), 1)
        assert swept_count(Diagonals.empty(*shape, target=most), memory=memory) == number


@pytest.mark.parametrize("shape", [(5, 5), (6, 5), (90, 7), (16, 15)])
def test_the_full_table_agrees_with_the_trusted_counter(shape):
    board = blocked_board(random.Random(0), *shape)
    most, number = layouts.count(board, 1)
    assert Board(board, Run(threads=3))._count_densely(most) == number


def test_the_pruned_count_is_the_same_in_parts(monkeypatch):
    monkeypatch.setattr(counting, "_STATES_IN_A_PART", 16)
    assert swept_count(Diagonals.empty(9, target=46), memory=1, threads=3) == BEST_LAYOUTS[8]
    board = blocked_board(random.Random(1), 9, 7).with_target(20)
    assert swept_count(board, threads=2) == layouts.count(board, 1)[1]


def test_published_rectangles():
    for shape, most in json.loads(shared("published-diagonals.json").read_text())["odd_rectangle_maximum"].items():
        assert solve(Diagonals.empty(*map(int, shape.split("x"))), backend="sweep").diagonals == most


@pytest.mark.parametrize("seed", range(25))
def test_agrees_with_sat_on_boards_with_placed_and_blocked_cells(seed, tmp_path):
    draw = random.Random(seed)
    columns = draw.randint(4, 10)
    board = Diagonals(["".join(draw.choices(".#/\\", (50, 5, 1, 1), k=columns)) for _ in range(draw.randint(4, 10))])
    swept, other = solve(board, backend="sweep", certificate=tmp_path / "proof.zip"), solve(board, backend="cadical195")
    assert (swept.status, swept.diagonals, swept.evidence) == (other.status, other.diagonals, "certified")


def test_a_wide_board_with_many_blocked_cells_is_within_reach():
    draw = random.Random(0)
    result = solve(Diagonals(["".join(draw.choices(".#", k=60)) for _ in range(60)]))
    assert (result.status, result.backend) == ("optimal", "sweep")


def test_stops_at_the_memory_limit_with_its_bounds():
    result = solve(Diagonals.empty(41), backend="sweep", memory=400 << 20)
    assert (result.status, result.stopped, result.diagonals) == ("feasible", "memory", 41 * 21 + 7)
    assert result.upper_bound > result.diagonals


def test_stops_at_once_if_the_bounds_meet():
    result = solve(Diagonals.empty(100), backend="sweep", memory=400 << 20)
    assert (result.status, result.stopped, result.statistics.get("rows")) == ("optimal", None, None)


def test_auto_starts_no_search_that_would_not_fit():
    board = Diagonals(["#" + "." * 40, *["." * 41] * 40])
    plan = Options(memory=400 << 20, count=True).plan(board)
    assert plan.backend.name != "sweep"
    assert any("sweep is not expected to fit" in each.reason for each in plan.passed_over)


def test_a_checkpoint_resumes_and_notices_damage(tmp_path):
    board = Diagonals.empty(15)
    assert solve(board, checkpoint=tmp_path).statistics["rows"] == 8
    last, *_ = tmp_path.glob("v1-8x15-*")
    last.unlink()
    resumed = solve(board, checkpoint=tmp_path)
    assert (resumed.diagonals, resumed.statistics["rows"]) == (122, 1)
    assert solve(Diagonals(["#" * 15, *board.board[1:]]), checkpoint=tmp_path).diagonals == 112
    last.write_bytes(last.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        solve(board, checkpoint=tmp_path)


@pytest.mark.parametrize(
    ("rows", "columns", "most"), [(1000, 1000, 500500), (1000, 999, 500000), (2, 999, 1000), (7, 6, 24)]
)
def test_an_even_side_needs_no_search(rows, columns, most):
    result = solve(Diagonals.empty(rows, columns))
    assert (result.status, result.diagonals, result.backend) == ("optimal", most, "construct")


def test_odd_squares_meet_the_published_formula():
    for n in (*range(5, 120, 2), 999):
        result = solve(Diagonals.empty(n), backend="construct")
        assert (result.status, result.diagonals) == ("optimal", n * (n + 1) // 2 + (n + 1) // 6)


def test_odd_rectangles_meet_the_published_lower_bound():
    for t in range(1, 14):
        for s in range(t, 20):
            bound = (2 * s - 1) * t + (isqrt(4 * (s * s - s * t + t * t)) - 2 * s + t) // 3
            assert solve(Diagonals.empty(2 * s - 1, 2 * t - 1), backend="construct").diagonals >= bound


def test_a_count_beyond_reach_is_a_lower_bound():
    result = solve(Diagonals.empty(100), count=True)
    assert (result.status, result.count, result.complete, result.stopped) == ("optimal", 1, False, "effort")
    assert str(solve(Diagonals.empty(101), count=True)).endswith("optimal, at least 1 layout")
