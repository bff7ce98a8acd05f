"""`check_model` passes every rule, and catches a model that errs in either direction."""

from random import Random

import pytest
from random_models import random_case
from random_rules import KINDS, random_rule

import gridproof as gp
from gridproof.modelling import Model, any_of
from gridproof.rules import OnCells


@pytest.mark.parametrize("name", sorted(KINDS))
def test_every_rule(name):
    random = Random(name)
    for box in ("2x2", "2x3"):
        empty = gp.Sudoku.empty(box)
        assert gp.check_model(empty.with_rules(random_rule(name, empty.side, random)), trials=60) > 30


def test_boards_and_bare_models():
    assert gp.check_model(gp.Diagonals(["..#", "/..", "..."]), trials=200) > 100
    assert all(gp.check_model(random_case(seed).model, trials=30) for seed in range(30))


class EitherSum(OnCells):
    totals, implied_most = (3, 7), 6

    def violations(self, grid):
        if (total := sum(grid.read(self.cells))) not in (3, 7):
            yield f"they sum to {total}"

    def constraints(self, grid):
        yield any_of(sum(grid.read(self.cells)) == total for total in self.totals)
        grid.model.implied(grid[self.cells[0]] <= self.implied_most)


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [({"totals": (3,)}, "too strict"), ({"totals": (3, 4, 7)}, "too loose"), ({"implied_most": 3}, "does not follow")],
)
def test_a_wrong_rule(slip, complaint):
    assert gp.check_model(EitherSum("r1c1 r2c3"), trials=200)
    with pytest.raises(gp.WrongAnswer, match=complaint):
        gp.check_model(type("Slipped", (EitherSum,), slip)("r1c1 r2c3"), trials=200)


def test_a_slip_that_a_small_grid_cannot_show():
    class OnlyLowDigits(EitherSum):
        implied_most = 4  # true of a 4x4, but 6 and 1 make 7 too

    with pytest.raises(gp.WrongAnswer, match="does not follow"):
        gp.check_model(OnlyLowDigits("r1c1 r2c3"), trials=200)


def test_a_bare_model_s_counterexample_is_in_its_own_values():
    model = Model()
    model.implied(model.variable([-7, 900]) > 0)
    with pytest.raises(gp.WrongAnswer, match=r"rules out the values \[-7\]"):
        gp.check_model(model, trials=20)


def test_a_wrong_objective():
    class CountsSlashes(gp.Diagonals):
        kind = "slashes"

        def objective_value(self, solution):
            return solution.count(2)

    with pytest.raises(gp.WrongAnswer, match="objective"):
        gp.check_model(CountsSlashes(["..", ".."]))
