"""Every rule on small grids of every shape: its model, its checker, its stored form and its text in ISS agree."""

import json
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver
from random_rules import puzzles_with

import gridproof as gp
from gridproof import rules as r
from gridproof.formats.variants.iss.reader import read_iss
from gridproof.models.presolve import presolved
from gridproof.models.to_cnf import Clauses
from gridproof.puzzles import kinds
from gridproof.puzzles.variants.storing import KINDS
from gridproof.rules import Shape

GRIDS = [
    gp.Sudoku.empty(shape=Shape(4, 4, range(4))),
    gp.Sudoku.empty(shape=Shape(2, 4)),
    gp.Sudoku.empty(shape=Shape(3, 2, range(1, 5))),
    gp.Sudoku.empty(shape=Shape(2, 2, range(3), raw=True, extras={"A": 1})),
    gp.Sudoku([1, 0, 0, 0, 2, 0, 0, 0, 0], shape=Shape(3, 3, range(4))),
]
CHAOS = gp.Sudoku.empty(shape=Shape(3, 3, extras={"region": (3, 3)}), rules=[r.Chaos()])
LACKING = Shape(4, 4, range(5), extras={"row": 4})
#: These fit none of the grids above.
SPECIAL = {
    r.Chaos: [gp.Sudoku.empty(shape=Shape(2, 2, range(3), extras={"region": (2, 2)}))],
    r.ChaosArrow: [CHAOS] * 3,
    r.ChaosCount: [CHAOS] * 3,
    r.Doppelganger: [gp.Sudoku([1, 2, 3, 4, 4, 0, 0, 0, 2, *[0] * 7, 5, 0, 3, 4], shape=LACKING)],
    r.DutchFlatmates: [gp.Sudoku.empty(shape=Shape(3, 1, range(1, 10)))],
}


def solutions(puzzle):
    cnf, found = Clauses(presolved(puzzle.flat_model())).cnf, set()
    with Solver("glucose4", bootstrap_with=cnf.clauses) as solver:
        while solver.solve():
            chosen = [literal for literal in solver.get_model() if literal in cnf.primary]
            found.add(bytes(value for _, value in sorted(map(cnf.primary.get, chosen))))
            solver.add_clause([-literal for literal in chosen])
    return found


@cache
def fillings(grid):
    return solutions(grid)


@pytest.mark.parametrize("name", sorted(KINDS.keys() - {"modelled"}))
def test_the_model_allows_just_what_the_checker_does(name):
    puzzles = list(puzzles_with(KINDS[name], SPECIAL.get(KINDS[name], GRIDS), Random(name)))
    assert puzzles
    for puzzle in puzzles:
        bare = replace(puzzle, rules=puzzle.rules[:-1])
        allowed = {grid for grid in fillings(bare) if not any(puzzle.rules[-1].violations(puzzle.grid(grid)))}
        assert solutions(puzzle) == allowed, puzzle.rules
        assert kinds.from_stored(json.loads(json.dumps(kinds.to_stored(puzzle)))) == puzzle
        assert puzzle.instructions() and puzzle.sketch(min(fillings(bare))).shapes
        try:
            again = read_iss(gp.to_iss(puzzle))
        except gp.InputError as refusal:
            assert "ISS cannot hold the rule" in str(refusal)
        else:
            assert again == puzzle or {grid[: len(puzzle.cells)] for grid in solutions(again)} == allowed, puzzle.rules
    assert gp.check_model(puzzles[0], trials=10)


def test_a_partition_is_one_solution():
    """A 3x3 grid falls into three trominoes in 10 ways."""
    loose = gp.Sudoku.empty(shape=Shape(3, 3, range(1, 10), extras={"region": (3, 3)}), rules=[r.Chaos()])
    assert len(solutions(replace(loose, cells=bytes([*range(1, 10), *[0] * 9])))) == 10
    square = min(fillings(CHAOS))[:9]
    accepted = [
        labels for labels in product([1], *[(1, 2, 3)] * 8) if not any(CHAOS.violations(square + bytes(labels)))
    ]
    assert {square + bytes(labels) for labels in accepted} == {grid for grid in fillings(CHAOS) if grid[:9] == square}


def test_what_a_branch_implies_does_not_bind_the_puzzle():
    class Low(r.OnCells):
        def violations(self, grid):
            return ["too high"] if grid[self.cells[0]] > 1 else []

        def constraints(self, grid):
            grid.model.implied(grid[self.cells[0]] < 3)
            yield grid[self.cells[0]] == 1

    puzzle = gp.Sudoku.empty(shape=Shape(1, 3), rules=[r.AnyOf([Low("r1c1"), r.Even("r1c3")])])
    assert len(solutions(puzzle)) == 3
    assert solutions(kinds.from_stored(kinds.to_stored(puzzle))) == solutions(puzzle)


def test_a_rule_keeps_its_stored_form_until_it_uses_a_new_field():
    def stored(rule):
        return kinds.to_stored(gp.Sudoku.empty("2x2", rules=[rule]))["rules"][0]

    assert stored(r.Modular("r1c1")) == {"rule": "modular", "cells": ["r1c1"]}
    assert stored(r.NonConsecutive()) == {"rule": "non-consecutive"}
    for rule, field in (
        (r.Modular("r1c1", 2), "modulus"),
        (r.Lockout("r1c1 r1c2", 3), "gap"),
        (r.NonConsecutive(True), "despite_dots"),
    ):
        assert field in stored(rule)
        with pytest.raises(gp.InputError, match="f-puzzles cannot hold"):
            gp.to_fpuzzles(gp.Sudoku.empty("2x2", rules=[rule]))


def test_a_checker_from_a_subclass_or_a_mixin_outdates_the_parents_model():
    class Anything:
        def violations(self, grid):
            return ()

    class Mixed(Anything, r.Thermo):
        pass

    class Lenient(r.Predicate):
        violations = Anything.violations

    for rule in (Mixed("r1c1 r1c2"), Lenient("r1c1 r1c2", lambda a, b: a < b)):
        assert len(solutions(gp.Sudoku.empty(shape=Shape(1, 3), rules=[rule]))) == 6
