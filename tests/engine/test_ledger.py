"""What the ledger accepts from backends, and what it holds against them. No process is started."""

import pytest
from support import all_layouts, size

from gridproof import Diagonals, GaveUp, WrongAnswer
from gridproof.engine import catalog, ledger
from gridproof.engine.ledger import BackendReports, Ledger
from gridproof.engine.messages import Activity, Bound, Counted, CutShort, Found, Phase, Size, Statistics
from gridproof.engine.plan import Plan

FIRST, SECOND = (Plan(catalog.find_backend(name), None) for name in ("backtrack", "sweep"))
BOARD = Diagonals.empty(2)
TARGET = BOARD.with_objective_target(3)
#: For each number of diagonals, the layouts that have it.
LAYOUTS = [[each for each in all_layouts(BOARD) if size(each) == number] for number in range(4)]
A, B, C, D = map(Found, LAYOUTS[3])
EMPTY, ONE, TWO = (Found(layouts[0]) for layouts in LAYOUTS[:3])


def entered(book, *messages, by=FIRST):
    reports = BackendReports(by)
    for message in messages:
        book.enter(reports, message)
    return reports


def after(puzzle, *messages):
    entered(book := Ledger(puzzle, FIRST), *messages)
    return book


@pytest.mark.parametrize(
    ("puzzle", "messages", "complaint"),
    [
        (BOARD, [Found(bytes([1] * 4))], "share|touch|meet"),
        (TARGET, [TWO], "2"),
        (TARGET, [A, B, A], "the same solution twice"),
        (BOARD, [A, Bound(2)], "^it claims at most 2, but a layout has 3 diagonals$"),
        (BOARD, [Bound(2), A], "^it claims at most 2, but a layout has 3 diagonals$"),
        (BOARD, [Bound(0), ONE], "at most 0, but a layout has 1 diagonal$"),
        (BOARD, [EMPTY, Bound(-1)], "that there is no layout"),
        (BOARD, [Bound(-1)], "that there is no layout, but a layout has 0 diagonals"),
        (Diagonals(["//", ".."]), [Bound(1)], "at most 1, but a layout has 2 diagonals"),
    ],
)
def test_false_reports(puzzle, messages, complaint):
    with pytest.raises(WrongAnswer, match=complaint):
        after(puzzle, *messages)


def test_a_bound_that_a_rival_refutes_is_blamed_on_its_author():
    with pytest.raises(WrongAnswer, match=r"^backtrack claims at most 2"):
        entered(after(BOARD, Bound(2)), A, by=SECOND)


@pytest.mark.parametrize(
    ("puzzle", "messages", "bounds", "summary"),
    [
        (BOARD, [], (0, None, 4), "best none, at most 4"),
        (BOARD, [ONE, A, TWO, Bound(3), Bound(9)], (1, 3, 3), "best 3, at most 3"),
        (BOARD, [Activity("working"), EMPTY], (1, 0, 4), "working; best 0, at most 4"),
        (Diagonals(["//", ".."]), [Bound(2)], (0, None, 2), "best none, at most 2"),
        (Diagonals(["/\\", ".."]), [Bound(-1)], (0, None, -1), "best none, at most -1"),
        (TARGET, [A, B, Bound(0)], (2, None, None), "2 found"),
        (TARGET, [A, Counted(4000), Counted(3)], (4000, None, None), "4,000 found"),
        (TARGET, [CutShort()], (0, None, None), "0 found"),
    ],
)
def test_true_reports(puzzle, messages, bounds, summary):
    book = after(puzzle, *messages)
    assert (book.bounds, book.summary()) == (bounds, summary)


def test_an_objective_needs_no_ceiling(monkeypatch):
    monkeypatch.setattr(Diagonals, "objective_ceiling", None)
    assert after(BOARD, TWO).summary() == "best 2"
    assert after(BOARD, TWO, Bound(3)).bounds == (1, 2, 3)


def test_credit_goes_to_whoever_came_first():
    assert after(BOARD).finder == FIRST
    entered(book := after(BOARD, A, Bound(3)), B, Bound(3), by=SECOND)
    assert (book.best, book.finder, book.prover) == (A.cells, FIRST, FIRST)
    entered(book := after(BOARD, TWO), B, Bound(3), by=SECOND)
    assert (book.best, book.finder, book.prover) == (B.cells, SECOND, SECOND)
    entered(book := after(TARGET), A, by=SECOND)
    entered(book, A, B)
    assert (list(book.found), book.finder, book.prover) == ([A.cells, B.cells], SECOND, None)


@pytest.mark.parametrize(
    ("known", "messages", "limit", "complaint"),
    [
        ([], [], None, None),
        ([], [A], 2, None),
        ([A], [A], 2, None),
        ([A], [B, A], None, None),
        ([A], [B], 1, None),
        ([A], [B, C], 2, None),
        ([A, B], [A, Counted(2)], None, None),
        ([A], [], 1, "no solution to show"),
        ([], [Counted(4)], None, "no solution to show"),
        ([A], [B], 2, "it ends at 1 solution, but another is known"),
        ([A], [B, C], None, "it ends at 2 solutions, but another is known"),
        ([A, B], [A, C], 3, "another is known"),
        ([A, B], [A, Counted(1)], None, "another is known"),
        ([A, Counted(4)], [A, B], None, "another is known"),
    ],
)
def test_a_search_that_ends_short_of_its_limit_claims_to_have_all(known, messages, limit, complaint):
    reports = entered(book := after(TARGET, *known), *messages, by=SECOND)
    if complaint:
        with pytest.raises(WrongAnswer, match=complaint):
            book.close(reports, limit)
    else:
        book.close(reports, limit)
    assert book.prover == (None if complaint else SECOND)


def test_a_list_of_the_best_must_hold_the_one_that_was_found_first():
    book = after(BOARD, A)
    book.puzzle = TARGET
    with pytest.raises(WrongAnswer, match="another is known"):
        book.close(entered(book, B, C, D), None)
    book.close(entered(book, A, B, C, D), None)


def test_a_backend_that_can_find_only_one_solution_proves_no_uniqueness():
    with pytest.raises(GaveUp, match="beyond the reach"):
        after(TARGET, A, CutShort())


@pytest.mark.parametrize(("name", "most"), [("MAX_SOLUTIONS", 2), ("MAX_KEPT_CELLS", 11)])
def test_only_so_many_solutions_are_kept(monkeypatch, name, most):
    monkeypatch.setattr(ledger, name, most)
    book = after(TARGET, A, B)
    with pytest.raises(GaveUp, match="solutions kept, 2,"):
        entered(book, C)


def test_figures_add_up(monkeypatch):
    monkeypatch.setattr(ledger.time, "perf_counter", iter([10, 11, 20, 22]).__next__)
    figures = [Phase("load", 1), Phase("own", 2), Statistics({"steps": 3}), Size(4, 5)]
    book = after(TARGET, *figures, A, *figures, B)
    monkeypatch.undo()
    assert book.phases == {"encode": 0, "load": 2, "solve": 0, "check": 3, "own": 4}
    assert (book.statistics, book.size) == ({"steps": 6}, {"variables": 4, "constraints": 5})


def test_an_unknown_report_is_an_error():
    with pytest.raises(AssertionError):
        after(BOARD, "solution")
