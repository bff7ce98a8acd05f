"""Where compiled code cannot be built or run, `auto` goes on without it, and a named backend fails in one line."""

import pytest
from gridproof.solvers.bitboard import Bitboard
from gridproof.solvers.bitmask import Bitmask
from support import IMPOSSIBLE, KILLER, SIX_SOLUTIONS, SOLUTION, UNIQUE

import gridproof as gp
from gridproof.engine import choosing, task
from gridproof.errors import KernelError
from gridproof.processes import pool
from gridproof.support import waiting

COMPILED = {"anneal", "bitboard", "bitmask", "frontier", "propagate", "sweep"}
NOTE = "auto goes on with other solvers"
#: Too large for `auto` to start with SAT, and not settled by the construction.
CORRIDOR = gp.Diagonals(["." * 31, "#" * 31, "./" + "." * 29, "#" * 31])


@pytest.fixture(autouse=True)
def failures(monkeypatch):
    """The names of the backends that were tried and failed, in this process or in a child."""
    failed, run = [], pool.run

    def load(backend):
        failed.append(backend.name)
        raise KernelError("there is no compiler")

    def run_unless_compiled(*arguments, prepare=None, **named):
        if prepare and prepare.function is task.load and prepare.arguments[0].backend.name in COMPILED:
            load(prepare.arguments[0].backend)
        return run(*arguments, prepare=prepare, **named)

    monkeypatch.setattr(pool, "run", run_unless_compiled)
    monkeypatch.setattr(Bitboard, "load", load)
    monkeypatch.setattr(Bitmask, "load", load)
    monkeypatch.setattr(waiting, "_given", set())
    yield failed
    choosing.FAILED.clear()


@pytest.mark.parametrize(
    ("puzzle", "first", "status"),
    [(gp.read_sudoku(UNIQUE), "bitboard", "unique"), (KILLER, "propagate", "unique"), (CORRIDOR, "sweep", "optimal")],
)
def test_auto_answers_and_tries_no_backend_twice(failures, puzzle, first, status):
    for _ in range(2):
        result = gp.solve(puzzle)
        assert (result.status, sum(NOTE in note for note in result.notes)) == (status, 1)
    assert failures[0] == first
    assert len(failures) == len(set(failures))


@pytest.mark.parametrize("flags", [[], ["--count", 9], ["--memory", "300M", "--jobs", 1], ["--cross-check"]])
def test_a_stream_is_answered_whole_and_says_so_once(cli, write, flags):
    ran = cli("sudoku", "solve", write(f"{UNIQUE}\n{SIX_SOLUTIONS}\n{IMPOSSIBLE}\n"), *flags)
    assert [line.split()[0] for line in ran.lines] == [SOLUTION, "multiple", "impossible"]
    assert (ran.code, ran.err.count(NOTE), ran.err.count("by cadical195")) == (1, 1, 1)


def test_one_answer_says_so_once(cli, write):
    ran = cli("diagonals", write(str(CORRIDOR)))
    assert (ran.code, ran.err.count(NOTE)) == (0, 1)


def test_a_board_that_is_too_large_for_sat_gets_the_construction():
    result = gp.solve(gp.Diagonals(["./#" * 34, "." * 102, "#.\\" * 34] * 34))
    assert (result.status, result.backend) == ("feasible", "construct")


def test_a_cross_check_takes_the_next_rival_or_says_that_there_is_none():
    result = gp.solve(gp.read_sudoku(UNIQUE), backend="cadical195", cross_check=True)
    assert result.notes == ("cross-checked by superposition",)
    result = gp.solve(KILLER, backend="cadical195", cross_check=True)
    assert result.caveats == ("not cross-checked: no solver of the other family takes it on",)


@pytest.mark.parametrize("puzzles", [1, 2])
def test_a_named_backend_is_not_replaced(cli, write, puzzles):
    ran = cli("sudoku", "solve", write(f"{UNIQUE}\n" * puzzles), "--backend", "bitboard")
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (4, "", 1)
    assert "there is no compiler" in ran.err


def test_what_only_compiled_code_can_do_is_no_bad_input(tmp_path):
    with pytest.raises(KernelError, match="there is no compiler"):
        gp.solve(CORRIDOR, checkpoint=tmp_path)
