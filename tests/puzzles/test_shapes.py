"""Grids that are not classic: rectangles, other digits, raw grids and extra cells."""

import json
import pickle

import pytest

import gridproof as gp
from gridproof import rules
from gridproof.errors import InputError
from gridproof.puzzles import kinds
from gridproof.rules import Shape

SHAPES = {
    Shape(2, 3): 12,  # Latin rectangles
    Shape(2, 4): 96,  # two boxes, each of which holds every digit
    Shape(4, 4, range(4)): 288,
    Shape(2, 2, range(1, 4)): 18,  # proper colourings of a square
    Shape(2, 2, range(2), raw=True): 16,
    Shape(1, 2, extras={"A": 1, "B": (2, 1)}): 16,
}


def count(puzzle):
    return gp.solve(puzzle, count=True, backend="cadical195").count


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: "+".join(sorted(shape.oddities)))
def test_a_shape_is_counted_stored_drawn_and_refused_by_name(shape):
    puzzle = gp.Sudoku.empty(shape=shape)
    assert count(puzzle) == SHAPES[shape]
    assert kinds.from_stored(json.loads(json.dumps(kinds.to_stored(puzzle)))) == puzzle
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle.blank() == puzzle
    assert puzzle.sketch(gp.solve(puzzle, backend="cadical195").found[0]).shapes
    for refusing in (gp.to_fpuzzles, gp.rate, gp.canonical, gp.Sudoku.primitives):
        with pytest.raises(InputError, match=min(shape.oddities)):
            refusing(puzzle)
    with pytest.raises(gp.GridproofError, match=min(shape.oddities)):
        gp.solve(puzzle, backend="bitmask")


def test_a_classic_shape_makes_a_classic_grid():
    assert gp.Sudoku.empty(shape=Shape(6, 6)) == gp.Sudoku.empty("2x3")
    assert gp.Sudoku.empty(shape=Shape(5, 5)) == gp.Sudoku(bytes(25), regions=())


def test_digits_from_0_are_shifted_in_bytes_and_nowhere_else():
    sums = [rules.Cage("r1c1 r1c2", 1), rules.Thermo("r1c1 r1c2 A:r1c1"), rules.Even("A:r1c1")]
    puzzle = gp.Sudoku.empty(shape=Shape(1, 3, range(3), extras={"A": 1}), rules=sums)
    result = gp.solve(puzzle)
    assert result.status == "unique" and result.found[0] == bytes([1, 2, 3, 3])
    assert (result.to_json()["solution"], result.to_json()["extra"]) == ("012", {"A": "2"})
    assert str(result.solution) == "012 A=2"
    assert next(gp.Sudoku([1, 1, 0], shape=Shape(1, 3, range(3))).clashes()).startswith("value 0 is twice in row 1")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Shape(17, 3), "1 to 16 rows"),
        (lambda: Shape(4, 4, range(2, 6)), "from 0 or 1"),
        (lambda: Shape(4, 4, range(3)), "3 digits cannot fill"),
        (lambda: Shape(4, 4, extras={"A": 990}), "1,000 cells"),
        (lambda: Shape(4, 4, extras={"A1": 1}), "16 letters"),
        (lambda: gp.Sudoku.empty(shape=Shape(2, 4), rules=[rules.Diagonal("rising")]), "square"),
        (lambda: gp.Sudoku.empty(shape=Shape(2, 4), rules=[rules.Odd("A:r1c1")]), "no extra cell A:r1c1"),
        (lambda: gp.Sudoku.empty(shape=Shape(4, 4, raw=True), rules=[rules.XSum("r0c1", 3)]), "raw"),
        (lambda: gp.Sudoku.empty("2x2", rules=[rules.Quadruple("r1c1 r1c2", [0])]), "no digit 0"),
    ],
)
def test_what_does_not_fit_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
