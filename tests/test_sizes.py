"""Counting the layouts of every size."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from support import all_layouts, boards, size

from gridproof import Diagonals, InputError, WrongAnswer, count_sizes, sizes, verify
from gridproof.cli.main import main


@settings(max_examples=8)
@given(boards())
def test_agrees_with_brute_force(board):
    expected, targets = Counter(map(size, all_layouts(board))), range(board.rows * board.columns + 2)
    results = list(count_sizes(board, targets, jobs=1))
    assert [(each.puzzle.target, each.count, each.complete) for each in results] == [
        (target, expected[target], True) for target in targets
    ]
    assert all(each.diagonals == each.puzzle.target for each in results if each.count)


def test_no_size_is_solved_by_itself(monkeypatch):
    monkeypatch.setattr(sizes, "solve_checked", None)
    assert [each.count for each in count_sizes(Diagonals.empty(5), [16, 1, 17])] == [2, 50, 0]


def test_another_backend_takes_one_size_at_a_time():
    results = count_sizes(Diagonals.empty(2), range(4), backend="backtrack")
    assert [(each.count, each.backend) for each in results] == [(count, "backtrack") for count in (1, 8, 14, 4)]


def test_each_size_is_cross_checked_and_certified(tmp_path):
    board, targets, certificate = Diagonals.empty(5), [9, 17], tmp_path / "sizes.zip"
    assert {each.evidence for each in count_sizes(board, targets, cross_check=True)} == {"cross-checked"}
    assert {each.evidence for each in count_sizes(board, targets, certificate=certificate)} == {"certified"}
    assert [each.to_json()["count"] for each in verify(certificate)] == ["13555070", "0"]


@pytest.mark.parametrize("error", [-1, 1])
def test_the_cross_check_notices_a_wrong_count(monkeypatch, error):
    right = sizes._result
    monkeypatch.setattr(sizes, "_result", lambda board, count, layout: right(board, count + error, layout))
    with pytest.raises(WrongAnswer, match="disagree"):
        list(count_sizes(Diagonals.empty(3), [2, 3], cross_check=True))


def test_a_limit_leaves_every_size_open():
    results = count_sizes(Diagonals.empty(24), [150, 151], timeout=0.2, backend="sweep")
    assert [(each.status, each.complete, each.stopped) for each in results] == [("unknown", False, "timeout")] * 2


@pytest.mark.parametrize("targets", [3, [None], [-1, 2], range(10**9)])
def test_bad_targets_are_refused(targets):
    with pytest.raises(InputError, match="target"):
        list(count_sizes(Diagonals.empty(2), targets))


def test_the_command(capsys):
    assert main(["diagonals", "2", "--target", "0..3", "--count", "--json"]) == 0
    printed = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(each["target"], each["count"]) for each in printed] == [(0, "1"), (1, "8"), (2, "14"), (3, "4")]
    assert main(["diagonals", "2", "--target", "0..4/2", "--count", "--format", "bfile"]) == 1
    assert capsys.readouterr().out == "0 1\n2 14\n4 0\n"


@pytest.mark.parametrize(
    ("written", "cause"), [("9..3", "empty"), ("1..", "--target is a number"), ("0..999999", "limit")]
)
def test_a_bad_range_is_named(capsys, written, cause):
    assert main(["diagonals", "2", "--target", written]) == 2
    assert cause in capsys.readouterr().err
