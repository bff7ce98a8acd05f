"""The trusted counter of layouts."""

from collections import Counter
from math import comb

import pytest
from hypothesis import given
from support import BEST_LAYOUTS, MAXIMA, all_layouts, boards, size

from gridproof import Diagonals
from gridproof.certificates.check import layouts
from gridproof.certificates.check.claim import Refused


@given(boards())
def test_agrees_with_brute_force_on_every_size(board):
    sizes = Counter(map(size, all_layouts(board)))
    if not sizes:
        with pytest.raises(Refused, match="touch"):
            layouts.count(board, 1)
        return
    most = max(sizes)
    assert layouts.count(board.with_target(None), 1) == (most, sizes[most])
    for target in range(most + 2):
        assert layouts.count(board.with_target(target), 1) == (most, sizes[target])


def test_published_counts():
    counted = [layouts.count(Diagonals.empty(n), 1) for n in range(1, 14)]
    assert counted == list(zip(MAXIMA, BEST_LAYOUTS))


def test_threads_share_a_large_table():
    assert layouts.count(Diagonals.empty(16), 3) == (136, 941558205279187913101914)


@pytest.mark.parametrize("target", [500, 497, 250, 1])
def test_counts_of_many_words_are_exact(target):
    """No two of these cells touch, so each chosen one takes either diagonal."""
    board = Diagonals([".#" * 500], target)
    assert layouts.count(board, 1) == (500, comb(500, target) * 2**target)


def test_refuses_what_is_past_its_limit():
    assert layouts.fits(Diagonals.empty(26))
    for board in (Diagonals.empty(27), Diagonals.empty(1000), Diagonals.empty(22, 1000), Diagonals.empty(22, target=9)):
        with pytest.raises(Refused, match="limit"):
            layouts.count(board, 1)
