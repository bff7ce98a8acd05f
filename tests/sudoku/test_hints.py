"""Hints for variants, all the steps of any Sudoku, and the repairs of a broken one."""

import random
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
import random_rules
from random_rules import brute_force, random_rule
from support import KILLER, ROOT, UNIQUE

import gridproof as gp
from gridproof import rules as r
from gridproof.errors import Stop
from gridproof.processes.process import Stopped
from gridproof.puzzles.sketch import Circle, Text
from gridproof.puzzles.variants.outside import Outside
from gridproof.sudoku.clues import without_each
from gridproof.sudoku.hinting import deducing, hints

sys.path.append(str(ROOT / "benchmarks"))
from hints import faults

KINDS = [
    "killer",
    "thermo",
    "arrow",
    "whispers",
    "renban",
    "xv",
    "sandwich",
    "x-sum",
    "row-indexer",
    "skyscraper",
    "little-killer",
]


def made_unique(seed):
    draw = random.Random(seed)
    grids = []
    while not grids:
        puzzle = gp.Sudoku.empty("2x2", rules=[random_rule(name, 4, draw) for name in draw.sample(KINDS, 3)])
        grids = brute_force(puzzle)
    cells, solution = bytearray(16), grids[0]
    while len(grids) > 1:
        cell = next(cell for cell in range(16) if grids[1][cell] != solution[cell])
        cells[cell], grids = solution[cell], [grid for grid in grids if grid[cell] == solution[cell]]
    return replace(puzzle, cells=bytes(cells)), list(solution)


@pytest.mark.parametrize("seed", range(20))
def test_each_step_follows_from_its_reasons_alone(seed):
    puzzle, solution = made_unique(seed)
    found = gp.hints(puzzle)
    assert not list(faults(puzzle, solution, [hint.step for hint in found]))
    assert all(hint.after == following.puzzle for hint, following in pairwise(found))
    assert list(found[-1].after.cells) == solution


@pytest.mark.parametrize("name", [name for name, kind in random_rules.KINDS.items() if not issubclass(kind, Outside)])
def test_no_rule_leans_on_a_house_that_its_hints_do_not_name(name):
    """Its constraints must allow all that its checker does, even where a house has a repeat."""
    draw, allowed = random.Random(0), 0
    for _ in range(3):
        rule = random_rule(name, 6, draw)
        puzzle = gp.Sudoku.empty("2x3", rules=[rule])
        constraints = list(r.Variables.of(puzzle.layout).stated_by(rule))
        digits, fewest = ([1, 2] * 3 + [3, 4] * 3) * 3, 36**2
        for _ in range(500):  # a random walk that never breaks the rule in more ways than before
            changed = [draw.randint(1, 6) if draw.random() < 0.05 else digit for digit in digits]
            if (broken := len(list(rule.violations(puzzle.grid(bytes(changed)))))) <= fewest:
                digits, fewest = changed, broken
            if not broken:
                allowed += 1
                assert all(constraint.holds(digits) for constraint in constraints), (rule, digits)
    assert allowed


def test_steps_that_need_many_reasons_have_none_to_spare():
    made = next(gp.generate(1, rating=4.2, seed=1))  # it needs an XY-wing
    puzzle, solution = made.puzzle.with_rules(r.Cage("r1c1 r1c2")), list(made.solution.cells)
    steps = [hint.step for hint in gp.hints(puzzle)]
    assert not list(faults(puzzle, solution, steps))
    place, step = next((place, step) for place, step in enumerate(steps) if len(step.because) > 2)
    for reason in step.because:
        fewer = replace(step, because=tuple(each for each in step.because if each != reason))
        assert "could be" in next(faults(puzzle, solution, [*steps[:place], fewer]))


def test_one_rule_comes_before_two_and_is_told_in_a_setters_words(cli):
    puzzle = gp.Sudoku.empty("2x2", rules=[r.Thermo("r1c1 r1c2 r1c3 r1c4"), r.Thermo("r4c4 r4c3 r4c2 r4c1")])
    assert cli("sudoku", "hint", gp.to_link(puzzle)).lines == [
        "r1c1 is 1, r1c2 is 2, r1c3 is 3 and r1c4 is 4, because of",
        "  thermo r1c1 r1c2 r1c3 r1c4",
        f"  ({r.Thermo.sentence})",
    ]
    step = cli("sudoku", "hint", gp.to_link(puzzle), "--json").objects[0]["step"]
    assert (step["because"], step["placed"]) == (["thermo r1c1 r1c2 r1c3 r1c4"], [[0, 1], [1, 2], [2, 3], [3, 4]])
    assert gp.hint(puzzle).step.because == puzzle.rules[:1]


def test_a_rule_of_ones_own_needs_no_code_for_hints():
    first = gp.solve(KILLER).found[0][0]
    own = r.Predicate("r1c1", lambda digit: digit == first)
    step = gp.hint(KILLER.with_rules(own)).step
    assert (step.because, step.placed) == ((own,), ((0, first),))


def test_all_the_steps_of_a_classic_are_those_of_its_rating(cli):
    told = cli("sudoku", "hint", UNIQUE, "--all", "--json").objects
    assert [each["step"]["text"] for each in told] == [step.text for step in gp.rate(gp.read_sudoku(UNIQUE)).steps]
    assert told[-1]["marks"].replace(".", "") == told[-1]["solution"]


def test_a_variant_without_a_step(cli):
    loose, solved = KILLER.without_rules(KILLER.rules[0]), gp.solve(KILLER).solution
    for puzzle, code, word in ((loose, 1, "multiple"), (solved, 0, "solved")):
        ran = cli("sudoku", "hint", gp.to_link(puzzle), "--all")
        assert (ran.code, ran.out.split(":")[0]) == (code, word)


def test_a_limit_keeps_the_steps_so_far(monkeypatch):
    def one_step_in_time(follow_up, solver, task, receive):
        deducing.deduce(*task.arguments[:2], False, receive)
        raise Stopped(Stop.TIMEOUT)

    monkeypatch.setattr(hints.FollowUp, "run", one_step_in_time)
    first, last = gp.hints(KILLER)
    assert (last.step, last.puzzle, last.result.stopped) == (None, first.after, "timeout")
    assert str(last) == "no further step was found: out of time"


def test_the_picture_has_the_rules_and_the_step():
    hint = gp.hint(KILLER)
    shapes = hint.sketch().shapes
    assert str(KILLER.rules[0].total) in {shape.text for shape in shapes if isinstance(shape, Text)}
    assert sum(isinstance(shape, Circle) for shape in shapes) == len(hint.step.placed or hint.step.struck)


def broken(seed):
    draw = random.Random(seed)
    while True:
        rules = [random_rule(name, 4, draw) for name in draw.sample(KINDS, 3)]
        if not brute_force(puzzle := gp.Sudoku([draw.randint(1, 4)] + [0] * 15, rules=rules)):
            return puzzle


@pytest.mark.parametrize("seed", range(10))
def test_the_repairs_are_all_the_clues_whose_removal_gives_a_solution(seed):
    puzzle = broken(seed)
    assert list(gp.explain(puzzle).repairs) == [clue for clue, rest in without_each(puzzle) if brute_force(rest)]


def test_a_repair_may_lie_outside_the_conflict():
    """The dot of ratio 3 makes the negative rule bar 1 beside 3."""
    dot = r.Ratio("r4c4 r4c5", 3)
    puzzle = gp.Sudoku([1, 3] + [0] * 34, rules=[r.NegativeRatio(), dot])
    explanation = gp.explain(puzzle)
    assert dot not in explanation.rules
    assert dot in explanation.repairs


def test_one_wrong_total_is_named(cli):
    cage, *others = KILLER.rules
    wrong = r.Cage(cage.cells, cage.total + 1)
    link = gp.to_link(replace(KILLER, rules=(wrong, *others)))
    assert cli("sudoku", "explain", link).lines[-2:] == ["to mend it, remove this:", f"  {wrong}"]
    assert cli("sudoku", "explain", link, "--json").objects[0]["repairs"] == [str(wrong)]


SHAPES = {
    "rectangle": r.Shape(2, 4),
    "from-0": r.Shape(4, 4, range(4)),
    "more-digits": r.Shape(2, 3, range(1, 6)),
    "raw": r.Shape(2, 2, range(3), raw=True),
    "extra-cells": r.Shape(2, 3, range(3), extras={"A": 2}),
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_the_tools_follow_any_shape(shape, tmp_path):
    last, lowest = shape.cells[-1], shape.digits[0]
    loose = gp.Sudoku.empty(shape=shape, rules=[r.Thermo(["r1c1", "r1c2"]), r.Thermo([last, "r1c2"])])
    grids = gp.solve(loose, every=True).found
    digits = tuple(tuple(sorted(set(map(loose.digit, values)))) for values in zip(*grids))
    found = gp.candidates(loose)
    assert (found.digits, str(found)[0]) == (digits, str(lowest))
    assert gp.candidates(found.puzzle, backend="cpsat").digits == digits

    unique = gp.explain(loose).puzzle
    (solution,) = gp.solve(unique).found
    assert all(isinstance(clue, r.Rule) for clue in gp.spare(unique))
    given = replace(unique, cells=unique.cells[:-1] + solution[-1:], rules=(*unique.rules, r.Thermo([last, "r1c2"])))
    assert given.rules[-1] in gp.spare(given)

    start = replace(unique, cells=b"\0" + unique.cells[1:], marks=[{solution[0]}, *found.puzzle.marks[1:]])
    steps = gp.hints(start)
    assert steps[-1].after.cells == solution
    assert all(digit == unique.digit(solution[cell]) for hint in steps for cell, digit in hint.step.placed)
    assert all(hint.sketch() and hint.to_json()["marks"] is None for hint in steps)

    highest = replace(loose, cells=bytes(len(solution) - 1) + bytes([loose.side]))
    explanation = gp.explain(highest)
    assert list(map(str, explanation.repairs)) == [f"given {shape.digits[-1]} at {last}", str(loose.rules[1])]
    assert (explanation.puzzle.cells, explanation.puzzle.rules) == (highest.cells, loose.rules[1:])

    for classic_only in (gp.rate, gp.canonical):
        with pytest.raises(gp.InputError, match=min(shape.oddities)):
            classic_only(unique)


def test_the_regions_of_a_chaos_construction_are_cells_like_any_other():
    loose = gp.read_sudoku(".Shape~4x4.NoBoxes.ChaosConstruction.ChaosArrow~R1C1.ChaosCount~R3C3")
    unique = gp.explain(loose).puzzle
    steps = gp.hints(unique)
    assert (steps[-1].after.cells,) == gp.solve(unique).found
    assert any("region:r" in hint.step.text for hint in steps)
    assert "region:" in gp.candidates(loose).lines()
    alone_in_its_region = replace(loose, cells=bytes(10) + b"\1" + bytes(21))
    assert "given 1 at r3c3" in map(str, gp.explain(alone_in_its_region).repairs)
