"""When two results contradict each other, and how the second is asked for. No process is started."""

from dataclasses import replace

import pytest
from support import CLASHING, UNIQUE

from gridproof import Diagonals, Interrupted, Result, Status, WrongAnswer, read_sudoku
from gridproof.engine import crosscheck
from gridproof.engine.options import Options

GRID, BOARD = read_sudoku(UNIQUE), Diagonals.empty(2)
LAYOUTS = {0: b"\0\0\0\0", 1: b"\1\0\0\0", 2: b"\1\1\0\0", 3: b"\1\1\1\0"}
OUT_OF_TIME = {"stopped": "timeout", "notes": ("out of time", "and more")}


def solutions(status, found, complete, count=None):
    return Result(GRID, Status(status), (b"",) * found, count=count, complete=complete, backend="one")


def best(value, bound, count=None):
    status = Status.OPTIMAL if value == bound else Status.UNKNOWN if value is None else Status.FEASIBLE
    found = () if value is None else (LAYOUTS[value],)
    return Result(BOARD, status, found, bound, count, complete=count is not None, backend="one")


NONE, SOLVED = solutions("impossible", 0, True), solutions("solved", 1, False)
ONE, TWO = solutions("unique", 1, True), solutions("multiple", 2, False)
NO_LAYOUT = Result(BOARD, Status.IMPOSSIBLE, complete=True, backend="one")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (NONE, SOLVED),
        (ONE, TWO),
        (solutions("multiple", 1, True, 5), solutions("multiple", 1, True, 6)),
        (solutions("multiple", 1, True, 5), solutions("multiple", 1, False, 6)),
        (best(2, 2), best(3, 3)),
        (best(0, 0), best(1, 4)),
        (best(None, 2), best(3, None)),
        (best(3, 3, 4), best(3, 3, 5)),
        (NO_LAYOUT, best(0, 4)),
    ],
)
def test_a_contradiction_is_seen_from_either_side(one, other):
    for first, second in ((one, other), (other, one)):
        with pytest.raises(WrongAnswer, match="the solvers disagree"):
            crosscheck.confirmed(first, second)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (NONE, NONE),
        (ONE, ONE),
        (ONE, SOLVED),
        (SOLVED, TWO),
        (solutions("multiple", 1, True, 6), solutions("multiple", 1, False, 5)),
        (best(3, 3), best(3, 3)),
        (best(0, 0), best(None, 4)),
        (best(3, 3, 4), best(2, None)),
        (best(3, 3, 4), replace(best(2, 4), count=9)),
        (NO_LAYOUT, best(None, 4)),
    ],
)
def test_knowing_less_is_no_contradiction(one, other):
    assert not crosscheck.contradicts(one, other)
    assert not crosscheck.contradicts(other, one)


@pytest.fixture
def checked(monkeypatch):
    """A cross-check whose solvers give these answers. It returns the result, and each solver's plan and options."""

    def run(*answers, puzzle=GRID, **choices):
        calls, options = [], Options(**{"cross_check": True} | choices)

        def solve_one(puzzle, plan, options, usage=None):
            calls.append((plan, options))
            if (answer := answers[len(calls) - 1]) is KeyboardInterrupt:
                raise answer
            return replace(answer, backend=plan.backend.name, encoding=plan.encoding_name)

        monkeypatch.setattr(crosscheck, "solve_one", solve_one)
        return crosscheck.solve_checked(puzzle, options.plan(puzzle), options), calls

    return run


@pytest.mark.parametrize(("backend", "rival"), [("cadical195", "bitboard"), ("bitmask", r"cadical195 with \w+")])
def test_the_rival_is_of_the_other_family(checked, backend, rival):
    result, calls = checked(ONE, ONE, backend=backend)
    assert (result.evidence, result.backend, result.caveats) == ("cross-checked", backend, ())
    assert result.notes == (f"cross-checked by {calls[1][0]}",)
    with pytest.raises(WrongAnswer, match=f"says unique; {rival} says multiple"):
        checked(ONE, TWO, backend=backend)


@pytest.mark.parametrize(("seconds", "allowed", "timeout"), [(0.5, None, 10), (7, None, 70), (7, 3, 3)])
def test_the_rival_has_time_of_its_own_and_leaves_no_files(checked, tmp_path, seconds, allowed, timeout):
    _, (_, (_, options)) = checked(replace(ONE, seconds=seconds), ONE, cross_check_timeout=allowed, diagrams=tmp_path)
    assert (options.timeout, options.patient, options.diagrams) == (timeout, True, None)


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([replace(SOLVED, **OUT_OF_TIME)], "the first solver did not finish"),
        ([ONE, replace(SOLVED, **OUT_OF_TIME)], "bitboard stopped (out of time)"),
    ],
)
def test_an_unfinished_solver_confirms_nothing(checked, answers, reason):
    result, _ = checked(*answers)
    assert (result.evidence, result.caveats) == ("solver", (f"not cross-checked: {reason}",))


def test_an_unfinished_rival_can_still_refute(checked):
    with pytest.raises(WrongAnswer):
        checked(NONE, replace(SOLVED, **OUT_OF_TIME))


def test_ctrl_c_keeps_the_first_answer(checked):
    with pytest.raises(Interrupted) as raised:
        checked(ONE, KeyboardInterrupt)
    assert (raised.value.result.status, raised.value.result.caveats) == ("unique", ("not cross-checked: interrupted",))


def test_without_a_rival_the_answer_says_so(checked, monkeypatch):
    monkeypatch.setattr(crosscheck, "ranked", lambda puzzle, question: [])
    assert checked(ONE)[0].caveats == ("not cross-checked: no solver of the other family takes it on",)


@pytest.mark.parametrize("choices", [{"cross_check": False}, {"puzzle": read_sudoku(CLASHING)}])
def test_no_rival_runs_unasked_or_for_a_clash(checked, choices):
    result, calls = checked(NONE, **choices)
    assert (result.evidence, result.notes, len(calls)) == ("solver", (), 1)


def test_distinct_solutions_are_cross_checked_too(checked):
    twins = Result(Diagonals.empty(1), Status.OPTIMAL, (b"\1", b"\2"), 1, 2, complete=True)
    result, _ = checked(twins, twins, puzzle=twins.puzzle, every=True, distinct=True)
    assert (result.count, result.evidence) == (1, "cross-checked")
