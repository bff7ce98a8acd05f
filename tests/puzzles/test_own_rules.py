"""A rule of one's own is honoured or refused, and never dropped."""

from dataclasses import dataclass

import numpy as np
import pytest

import gridproof as gp
from gridproof.rules import AntiKnight, Difference, NonConsecutive, Odd, Rule, Thermo, lowering


class NotFour(Rule):
    cells = "r1c1"

    def __init__(self, wrapped):
        self.wrapped = wrapped

    def violations(self, grid):
        if grid["r1c1"] == 4:
            yield "a 4"

    def lower(self, layout):
        return self.wrapped(lowering.listed(layout, layout.cells[:1], [(1,), (2,), (3,)]))


@pytest.mark.parametrize("backend", ["propagate", "cadical195"])
@pytest.mark.parametrize("slip", [lambda one: [[one]], lambda one: [None], lambda one: one])
def test_what_is_no_primitive_is_an_error(slip, backend):
    with pytest.raises(gp.InputError, match="`lower` of the rule not-four"):
        gp.solve(gp.Sudoku.empty("2x2", rules=[NotFour(slip)]), count=True, backend=backend, jobs=1)


def test_the_same_rule_without_the_slip_holds():
    assert gp.solve(gp.Sudoku.empty("2x2", rules=[NotFour(lambda one: [one])]), count=True).count == 216


@dataclass(frozen=True)
class Named(Rule):
    label: str = ""

    def violations(self, grid):
        return ()


@pytest.mark.parametrize(("parent", "arguments"), [(Thermo, ["r1c1 r1c2"]), (AntiKnight, []), (Named, [])])
def test_rules_that_differ_only_in_an_attribute_of_their_own_both_hold(parent, arguments):
    class Own(parent):
        def __init__(self, value):
            super().__init__(*arguments)
            vars(self)["value"] = value

    puzzle = gp.Sudoku.empty("2x2").with_rules(Own(2)).with_rules(Own(3), Own(2))
    assert [rule.value for rule in puzzle.rules] == [2, 3]
    assert [rule.value for rule in puzzle.without_rules(Own(2)).rules] == [3]
    assert len(puzzle.with_rules(Own(np.arange(2))).with_rules(Own(np.ones(2))).rules) == 4


class Dot(Difference):
    pass


def test_a_rule_is_not_stored_as_a_table_if_that_changes_another():
    dotted = gp.Sudoku.empty("2x2", rules=[Dot("r1c1 r1c2"), Odd("r1c1")])
    assert [rule["rule"] for rule in dotted.to_stored()["rules"]] == ["one-of", "odd"]
    with pytest.raises(gp.InputError, match="non-consecutive depends on a rule of your own"):
        dotted.with_rules(NonConsecutive()).to_stored()


def test_a_subclass_with_its_own_check_is_not_told_in_its_parents_words():
    class Falling(Thermo):
        def violations(self, grid):
            return ()

    assert gp.Sudoku.empty("2x2", rules=[Falling("r1c1 r1c2")]).instructions() == "Falling r1c1 r1c2."


def test_a_rule_with_lower_may_have_a_method_of_its_own_called_constraints():
    class Older(NotFour):
        def constraints(self):
            return [(1,), (2,), (3,)]

        def lower(self, layout):
            yield lowering.listed(layout, layout.cells[:1], self.constraints())

    class Heir(Older):
        pass

    class Newer(Older):
        def constraints(self, grid):
            yield grid["r1c1"] != 4

    for kind in (Older, Heir, Newer):
        assert gp.solve(gp.Sudoku.empty("2x2", rules=[kind(None)]), count=True, backend="cadical195").count == 216
