"""Certificates for variant Sudoku, whose frozen formula shares nothing with the rules' lowerings."""

import json
import random
import zipfile
from hashlib import sha256
from itertools import product

import pytest
from pysat.solvers import Solver
from random_rules import JIGSAWS, KINDS, brute_force, random_rule, rule_true_of
from support import KILLER, SAMPLES
from tampering import changed, reason, with_claim

import gridproof as gp
from gridproof import rules as r
from gridproof.certificates.check.formula_v2 import another_solution


@pytest.fixture
def certificate(tmp_path):
    result = gp.solve(KILLER, certificate=tmp_path / "killer.zip")
    assert (result.status, result.evidence) == ("unique", "certified")
    return tmp_path / "killer.zip"


def satisfiable(puzzle, known):
    with Solver("cadical195") as solver:
        clauses = another_solution(puzzle.to_stored(), known).clauses
        solver.append_formula(filter(None, clauses))
        return all(clauses) and solver.solve()


@pytest.mark.parametrize("name", sorted(KINDS))
def test_the_formula_admits_exactly_the_solutions(name):
    draw = random.Random(name)
    for regions in (None, None, JIGSAWS[4]):
        puzzle = gp.Sudoku(bytes(16), regions=regions, rules=[random_rule(name, 4, draw)])
        solutions = brute_force(puzzle)
        assert not satisfiable(puzzle, solutions)
        for kept in draw.sample(solutions, min(len(solutions), 25)):
            assert satisfiable(gp.Sudoku(kept, regions=regions, rules=puzzle.rules), [])


@pytest.mark.parametrize("side", [5, 8, 9])
@pytest.mark.parametrize("kind", [r.Whispers, r.Lockout, r.Entropic, r.Modular, r.Between, r.Nabner, r.Renban])
def test_lines_mean_the_same_on_larger_grids(kind, side):
    """The three cells share no row or column, so any digits can stand in them."""
    rule, cells = kind("r1c1 r2c2 r3c3"), [0, side + 1, 2 * side + 2]
    puzzle = gp.Sudoku(bytes(side**2), regions=(), rules=[rule])
    with Solver("minisat22", bootstrap_with=another_solution(puzzle.to_stored(), []).clauses) as solver:
        for digits in product(range(1, side + 1), repeat=3):
            grid = r.Grid(side, (), (rule,), dict(zip(cells, digits)))
            consistent, _ = solver.propagate([cell * side + digit for cell, digit in zip(cells, digits)])
            assert consistent == (not any(rule.violations(grid))), digits


@pytest.mark.parametrize("side", [5, 8, 9])
def test_every_rule_means_the_same_on_larger_grids(side):
    draw, values = random.Random(side), range(side)
    regions = JIGSAWS.get(side)
    solved = gp.solve(gp.Sudoku(bytes(side**2), regions=regions), backend="minisat22", first=True).found[0]
    for name in sorted(KINDS):
        digits = [0, *(1 + value for value in draw.sample(values, side))]
        grid = gp.Sudoku([digits[digit] for digit in solved], regions=regions)
        rules = [random_rule(name, side, draw), *(rule_true_of(grid, name, draw, tries=15) for _ in range(2))]
        for puzzle in map(grid.with_rules, filter(None, rules)):
            assert satisfiable(puzzle, []) == (not any(puzzle.violations(grid.cells))), puzzle.rules


def test_every_rule_that_the_proof_needs_is_needed(certificate):
    instance = json.loads(zipfile.ZipFile(certificate).read("1/claim.json"))["instance"]
    rules = instance["rules"]
    for place, rule in enumerate(rules):
        for instead in ([], [rule | {"total": None}]):
            edited = instance | {"rules": [*rules[:place], *instead, *rules[place + 1 :]]}
            assert "proof" in reason(with_claim(certificate, instance=edited))
        edited = instance | {"rules": [*rules[:place], rule | {"total": rule["total"] + 1}, *rules[place + 1 :]]}
        assert "witness is wrong" in reason(with_claim(certificate, instance=edited))
    assert reason(with_claim(certificate, instance=instance | {"rules": [*rules, {"rule": "wormhole"}]}))
    assert reason(with_claim(certificate, instance=instance | {"rules": [rules[0] | {"twist": 1}, *rules[1:]]}))
    assert reason(changed(certificate, "1/proof.drat", lambda data: None))


def test_a_wrong_lowering_cannot_reach_a_certificate(tmp_path):
    class Strict(r.Rule):
        """Its lowering forbids what its checker allows, so every solver would call the puzzle unique."""

        cells = "r1c1"

        def violations(self, grid):
            return ()

        def lower(self, layout):
            return [r.primitives.Allowed(cell, frozenset([digit])) for cell, digit in enumerate(solution)]

    solution = gp.solve(KILLER).found[0]
    with pytest.raises(gp.WrongAnswer, match="could not be proved"):
        gp.solve(gp.Sudoku.empty("2x2", rules=[Strict()]), certificate=tmp_path / "c.zip")


def test_a_rule_of_ones_own_and_an_impossible_puzzle(tmp_path):
    puzzle = KILLER.with_rules(r.Predicate("r1c1 r2c1", lambda a, b: a == b))
    assert gp.solve(puzzle, certificate=tmp_path / "c.zip").evidence == "certified"
    assert [(each.valid, each.claim.status) for each in gp.verify(tmp_path / "c.zip")] == [(True, "impossible")]


def test_version_2_still_verifies_and_its_formula_is_frozen():
    verdicts = gp.verify(SAMPLES / "certificate-v2.zip")
    assert verdicts.valid
    assert {verdict.proof for verdict in verdicts} == {"drat", "theorem", "weights"}
    instance = json.loads((SAMPLES / "every-rule-v2.json").read_text())
    assert {rule["rule"] for rule in instance["rules"]} >= KINDS.keys()
    assert sha256(repr(another_solution(instance, []).clauses).encode()).hexdigest()[:16] == "070e79a4d85fba13"


def test_a_model_with_a_legend_of_version_2_still_decodes():
    result = gp.decode(SAMPLES / "model-v2.cnf", SAMPLES / "answer-v2.txt")
    assert (result.puzzle, result.found) == (KILLER, gp.solve(KILLER).found)
