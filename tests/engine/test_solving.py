"""Limits, crashes, wrong answers and cross-checks, and the faults that people have reported in other tools."""

import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from faulty import Blocks, EatsMemory, FalseUnsat, Faulty, Hangs, Segfaults, TooStrict, WrongLayout
from gridproof.solvers.bitmask import Bitmask
from support import (
    CLASHING,
    COMMAND,
    MAXIMA,
    ROOT,
    SIX_SOLUTIONS,
    SOLUTION,
    UNIQUE,
    cut_short,
    install,
    running,
    shared,
    stopped,
)

from gridproof import (
    BackendError,
    Diagonals,
    GaveUp,
    InputError,
    Interrupted,
    Sudoku,
    WrongAnswer,
    read_sudoku,
    solve,
    solve_many,
)
from gridproof.contracts import Question
from gridproof.engine.choosing import choose
from gridproof.formats.dimacs import read_formula


def test_a_timeout_keeps_the_best_layout_and_proves_nothing():
    backend = Blocks([1, 0, 0, 0], bound=3)
    result = cut_short(lambda limit: solve(Diagonals.empty(2), backend=backend, timeout=limit), lambda it: it.found)
    assert (str(result), result.stopped) == ("1 diagonal, feasible, at most 3", "timeout")


@pytest.mark.parametrize("backend", ["kissat404", "cpsat", "scip", "rc2", "backtrack"])
def test_a_timeout_is_never_impossible(backend):
    result = solve(Diagonals.empty(61, target=1910), backend=backend, timeout=0.3)
    assert (result.status, result.stopped, result.complete) == ("unknown", "timeout", False)


def test_a_count_that_was_cut_short_is_a_lower_bound():
    puzzle, backend = read_sudoku(UNIQUE), Blocks(read_sudoku(SOLUTION).cells)
    result = cut_short(lambda limit: solve(puzzle, backend=backend, count=True, timeout=limit), lambda it: it.found)
    assert (str(result), result.complete, result.stopped) == ("solved, at least 1 solution", False, "timeout")


def test_a_count_that_stops_right_after_the_maximum_is_a_number():
    class NeverCounts(Faulty):
        name = "never-counts"

        def maximise(self, problem, run):
            run.found([1])
            run.bound(1)

        def solutions(self, problem, limit, run):
            raise GaveUp("no")

    result = solve(Diagonals.empty(1), backend=NeverCounts(), count=True)
    assert (str(result), result.to_json()["count"]) == ("1 diagonal, optimal, at least 1 layout", "1")


def test_a_limit_that_comes_after_the_answer_leaves_nothing_open():
    backend = Blocks([1], bound=1)
    result = cut_short(lambda limit: solve(Diagonals.empty(1), backend=backend, timeout=limit), lambda it: it.found)
    assert (result.status, result.stopped) == ("optimal", None)


def test_a_timeout_kills_what_the_backend_started(tmp_path):
    (written := tmp_path / "pids").touch()
    result = cut_short(
        lambda limit: solve(Diagonals.empty(3), backend=Hangs(written), timeout=limit), lambda _: written.read_text()
    )
    assert result.stopped == "timeout"
    assert not running([psutil.Process(pid) for pid in map(int, written.read_text().split()) if psutil.pid_exists(pid)])


def test_the_memory_limit():
    assert solve(Diagonals.empty(3), backend=EatsMemory(), memory=400 << 20).stopped == "memory"


def test_a_crash_is_an_error_and_the_next_solve_works():
    with pytest.raises(BackendError, match="segfaults crashed: Segmentation fault"):
        solve(Diagonals.empty(3), backend=Segfaults())
    assert solve(Diagonals.empty(3)).diagonals == 6


@pytest.mark.parametrize("puzzle", [Diagonals.empty(3), Sudoku.empty()])
def test_a_wrong_solution_is_never_shown(puzzle):
    with pytest.raises(WrongAnswer, match=r"touch|twice"):
        solve(puzzle, backend=WrongLayout())


@pytest.mark.parametrize(
    "spoil", [lambda grids: np.roll(grids, 1, axis=2), lambda grids: grids[[0, 0]], lambda grids: grids[:1]]
)
def test_a_wrong_batch_is_never_shown(spoil):
    class Spoilt(Bitmask):
        def solve_many(self, batch, limit):
            counts, grids = super().solve_many(batch, limit)
            return counts, spoil(grids)

        def load(self):
            pass

    with pytest.raises(WrongAnswer):
        list(solve_many([read_sudoku(SIX_SOLUTIONS)] * 3, backend=Spoilt()))


def test_the_cross_check_catches_a_broken_encoder():
    assert solve(Diagonals.empty(5), encoding=TooStrict()).diagonals == 15
    with pytest.raises(WrongAnswer, match="disagree"):
        solve(Diagonals.empty(5), encoding=TooStrict(), cross_check=True)
    with pytest.raises(WrongAnswer, match="disagree"):
        solve(Diagonals.empty(3), encoding=TooStrict(), count=True, cross_check=True)


def test_a_false_unsat_is_caught_by_the_cross_check_and_by_certifying(tmp_path):
    with pytest.raises(WrongAnswer, match="disagree"):
        solve(read_sudoku(UNIQUE), backend=FalseUnsat(), cross_check=True)
    with pytest.raises(WrongAnswer, match="counterexample"):
        solve(read_sudoku(UNIQUE), backend=FalseUnsat(), certificate=tmp_path / "proof.zip")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("backend", "rival"), [("cadical195", "backtrack"), ("backtrack", "cadical195")])
def test_a_cross_check_uses_the_other_family(backend, rival):
    result = solve(Diagonals(["#....", *["....."] * 4]), backend=backend, cross_check=True)
    assert result.evidence == "cross-checked"
    assert rival in result.notes[0]


@pytest.fixture
def blocking_rival(tmp_path):
    """A command whose cross-check never ends, its environment, and a file that says that the cross-check has begun."""
    env = install(tmp_path, {"gridproof.backends": {"rival": "faulty:BlockingRival"}})
    begun = tmp_path / "begun"
    return ["diagonals", "3", "--backend", "glucose4", "--cross-check"], env | {"BEGUN": str(begun)}, begun


def test_a_cross_check_that_runs_out_of_time_changes_nothing(blocking_rival):
    arguments, env, _ = blocking_rival
    ran = subprocess.run([*COMMAND, *arguments, "--cross-check-timeout=0.2", "--json"], env=env, capture_output=True)
    answer = json.loads(ran.stdout)
    assert (ran.returncode, answer["status"], answer["evidence"]) == (0, "optimal", "solver")
    assert answer["notes"] == ["not cross-checked: blocking-rival stopped (out of time)"]


@pytest.mark.parametrize("backend", ["cadical195", "cpsat"])
def test_ctrl_c_keeps_the_best_so_far(backend):
    def interrupt_at_a_layout(line):
        if re.search(r"best \d", line):
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as interruption:
        solve(Diagonals.empty(41), backend=backend, progress=interrupt_at_a_layout)
    assert (interruption.value.result.status, interruption.value.result.stopped) == ("feasible", "interrupt")


def test_ctrl_c_in_a_cross_check_is_no_success(blocking_rival):
    arguments, env, begun = blocking_rival
    code, output = stopped([*arguments, "--cross-check-timeout", 600], lambda _: begun.exists(), env=env)
    assert (code, output.splitlines()[-1]) == (130, "6 diagonals, optimal")


def test_solvers_die_with_a_killed_command(blocking_rival):
    arguments, env, begun = blocking_rival
    code, _ = stopped([*arguments, "--cross-check-timeout", 600], lambda _: begun.exists(), signal.SIGKILL, env)
    assert code == -signal.SIGKILL


@pytest.mark.parametrize("backend", ["glucose4", "rc2"])
def test_a_seed_shuffles_the_formula_of_an_engine_that_takes_none(backend):
    first, again, other = (solve(Diagonals.empty(7), backend=backend, seed=seed).statistics for seed in (0, 0, 1))
    assert first == again != other


def test_calls_from_several_threads():
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda n: solve(Diagonals.empty(n), backend="glucose4").diagonals, [*range(1, 9)] * 2)
    assert list(results) == MAXIMA[:8] * 2


def test_a_script_needs_no_main_guard(write):
    script = write("import gridproof as g\nprint('start')\nprint(g.solve(g.read_board(5), timeout=60))", "script.py")
    ran = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert (ran.stdout, ran.stderr) == ("start\n16 diagonals, optimal\n", "")


def test_a_plug_in_arrives_by_entry_point(write, tmp_path):
    write(
        "from gridproof.encodings.diagonals_cnf import Holes\nfrom gridproof.solvers.backtrack import Backtrack\n"
        "class Mine(Backtrack): name = 'mine'\nclass Gaps(Holes): name = 'gaps'\n"
        "class Thief(Backtrack): name = 'sweep'\n",
        "tiny.py",
    )
    groups = {"gridproof.backends": {"a": "tiny:Mine", "b": "tiny:Thief"}, "gridproof.encodings": {"c": "tiny:Gaps"}}
    env = install(tmp_path, groups)
    for flag, name in (("--backend", "mine"), ("--encoding", "gaps")):
        ran = subprocess.run([*COMMAND, "diagonals", "4", flag, name], capture_output=True, text=True, env=env)
        assert ran.stdout.endswith("10 diagonals, optimal\n")
        assert name in ran.stderr
        assert "the name sweep is taken" in ran.stderr


def test_a_result_has_no_truth_value():
    with pytest.raises(TypeError, match="status"):
        bool(solve(Diagonals.empty(1)))


@pytest.mark.parametrize(
    "choices",
    [
        {"timeout": 0},
        {"timeout": float("nan")},
        {"jobs": 0},
        {"limit": 3},
        {"count": 1},
        {"seed": -1},
        {"isolated": "x"},
        {"first": True, "count": True},
        {"encoding": "mirrored", "count": True},
        {"encoding": "classes:abacus"},
    ],
)
def test_bad_choices_are_refused(choices):
    with pytest.raises(InputError):
        solve(Diagonals.empty(3), **choices)


def test_helper_variables_do_not_repeat_solutions():
    assert solve(Diagonals.empty(2, target=2), encoding="neighbours:seqcounter", count=True).count == 14


def test_variables_in_no_clause_still_count(write):
    assert solve(read_formula(write("p cnf 4 2\n-1 -2 0\n1 2 0\n")), count=True).count == 8


def test_clashing_givens_need_no_search():
    result = solve(read_sudoku(CLASHING), backend=Hangs())
    assert result.status == "impossible"
    assert result.notes == ("value 7 is twice in row 9: at row 9, column 1 and row 9, column 9",)


def test_a_capped_count_stops():
    result = solve(read_sudoku("5C1G8E3A7B2F946D" + "." * 240), count=True, limit=2)
    assert (result.status, result.count, result.complete) == ("multiple", 2, False)


def test_superposition_reports_each_step():
    steps = []
    result = solve(read_sudoku("1..4..1..1..4..1"), trace=lambda text, state: steps.append((text.split()[0], state)))
    assert {str(grid) for grid in result.solutions} == {"1234341221434321", "1324241331424231"}
    assert [kind for kind, _ in steps if kind != "prune"] == ["split", "solved", "solved"]
    assert steps[0][1].marks[1] == {2, 3, 4}


@pytest.mark.parametrize(
    ("name", "number", "status"),
    [
        ("17-clue", 49158, "unique"),
        ("top1465", 1465, "unique"),
        ("hardest-11plus", 48766, "unique"),
        ("euler-96", 50, "unique"),
        ("several-solutions", 10000, "multiple"),
    ],
)
def test_public_sets(cli, name, number, status):
    ran = cli("sudoku", "solve", shared(f"puzzle-sets/{name}.txt"))
    assert len(ran.lines) == number
    assert f"{number} puzzles: {number} {status}; by bitboard" in ran.err


@pytest.mark.parametrize("backend", ["bitboard", "cadical195"])
def test_known_counts(backend):
    path = shared("puzzle-sets/known-counts.txt")
    counts = [int(line.split(":")[1]) for line in path.read_text().split()]
    assert [result.count for result in solve_many(path, count=True, backend=backend)] == counts


class Odd(Sudoku):
    def violations(self, solution):
        yield from super().violations(solution)
        if solution[1] != 3:
            yield "its second cell is no 3"


@pytest.mark.parametrize("backend", ["auto", "bitmask", "cadical195", "cpsat"])
def test_a_subclass_with_a_rule_of_its_own_is_refused_by_name(tmp_path, backend):
    puzzle = Odd(read_sudoku("1..4..1..1..4.21").cells)
    with pytest.raises(InputError, match=r"Odd\.violations"):
        solve(puzzle, backend=backend)
    with pytest.raises(InputError, match=r"Odd\.violations"):
        list(solve_many([puzzle] * 3, backend=backend, certificate=tmp_path / "proof.zip"))
    assert not list(tmp_path.iterdir())


def test_auto_says_what_it_passed_over():
    plan = choose(Diagonals(["#" + "." * 29] + ["." * 30] * 29), Question(None, counting=True, memory=1 << 20))
    assert "sweep is not expected to fit in memory" in " ".join(each.reason for each in plan.passed_over)
