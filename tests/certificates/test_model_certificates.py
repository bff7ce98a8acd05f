"""Certificates for models, whose frozen formula shares nothing with the translations."""

import json
import random
import zipfile
from dataclasses import replace
from hashlib import sha256
from itertools import product

import pytest
from pysat.solvers import Solver
from random_models import random_case
from support import KILLER, SAMPLES
from tampering import reason, verdicts_in_process, with_claim

import gridproof as gp
from gridproof.certificates import archive
from gridproof.certificates.check import formula_v3, formulas
from gridproof.modelling import Model, all_different, any_of
from gridproof.modelling.flat import Among, Automaton, Cell, DigitSet, Distinct, FlatModel, Linear, Table
from gridproof.puzzles.kinds import from_stored
from gridproof.puzzles.model import ModelPuzzle
from gridproof.puzzles.puzzle import Puzzle, as_puzzle
from gridproof.puzzles.variants.storing import KINDS


def admitted(formula):
    """The bytes of the shown cells in each model of the formula."""
    found, true = set(), {formula_v3.TRUE}
    with Solver("minisat22", bootstrap_with=formula.clauses) as solver:
        solver.add_clause([formula.variables + 1])  # so that a model has a value for every variable
        while solver.solve():
            model = true.union(solver.get_model())
            (solution,) = product(
                *([byte for byte, literal in own.items() if literal in model] for own in formula.cells)
            )
            found.add(solution)
            solver.add_clause([-own[byte] for own, byte in zip(formula.cells, solution) if own[byte] not in true])
    return found


@pytest.fixture(params=["as it is", "as for large models"])
def each_encoding(request, monkeypatch):
    """What only large sums and long lists reach is tried on small ones too."""
    if request.param != "as it is":
        limits = {"_MOST_IN_PAIRS": 2, "_GROUP": 2, "_MOST_UNARY_VALUES": 3, "_MOST_ROWS": 0, "_MOST_SETS": 0}
        for name, value in limits.items():
            monkeypatch.setattr(formula_v3, name, value)


def test_the_formula_admits_exactly_the_solutions(each_encoding):
    for seed in range(100):
        case = random_case(seed, objective=False)
        puzzle = as_puzzle(case.model, "the test")
        flat = puzzle.flat_model()
        values = [{byte: value for value, byte in cell.byte_of.items()} for cell in flat.cells]
        found = {tuple(own[byte] for own, byte in zip(values, each)) for each in admitted(formula_v3.Formula(flat))}
        assert found == case.solutions, seed


def flat_of(domains, *constraints):
    cells = [Cell(variable, {value: value for value in domain}) for variable, domain in enumerate(domains)]
    return FlatModel(list(map(tuple, domains)), constraints, cells, len(cells))


def test_long_sums_admit_exactly_their_solutions(each_encoding):
    draw = random.Random(0)
    for _ in range(80):
        domains = [sorted(draw.sample(range(-2, 6), draw.randint(1, 3))) for _ in range(draw.randint(2, 7))]
        weights = draw.choice([[1], [-2], [1, 2, -1, -3, 1000]])
        weights, variables = tuple(draw.choices(weights, k=len(domains) - 1)), tuple(range(1, len(domains)))
        totals = {each: sum(w * v for w, v in zip(weights, each[1:])) for each in product(*domains)}
        low, high = sorted(draw.choices([*totals.values(), -9999, 9999], k=2))
        differ, when = draw.random() < 0.3, draw.choice([(), (Among(0, frozenset(domains[0][:1])),)])
        constraints = [Linear(variables, weights, low, high, when), *([Distinct(variables)] if differ else [])]
        wanted = {each for each, total in totals.items() if low <= total <= high or (when and each[0] != domains[0][0])}
        wanted = {each for each in wanted if not differ or len(set(each[1:])) == len(variables)}
        assert admitted(formula_v3.Formula(flat_of(domains, *constraints))) == wanted, constraints


@pytest.mark.parametrize("seed", range(5))
def test_a_random_model_is_certified_with_its_count(seed, tmp_path):
    case, path = random_case(seed), tmp_path / "model.zip"
    for counting in (False, True):
        result = gp.solve(case.model, count=counting, backend="cadical195", certificate=path)
        (verdict,) = gp.verify(path)
        assert (result.evidence, verdict.valid, str(verdict.claim)) == ("certified", True, str(result))
        assert verdict.claim.objective == case.optimum
        assert ("the puzzle's model" in verdict.trusted) == (verdict.proof == "drat")
    assert (verdict.claim.count, case.read(replace(result, found=verdict.claim.found))) == (
        len(case.solutions),
        case.solutions,
    )


def test_large_weights_and_many_values(tmp_path):
    model, draw = Model(), random.Random(0)
    taken, spare = model.row(10, (0, 1)), model.variable(range(300))
    weights, prices = ([draw.randrange(10**9) for _ in taken] for _ in range(2))
    model.add(sum(w * x for w, x in zip(weights, taken)) <= 2 * 10**9, spare + 20 * sum(taken) <= 320)
    model.maximise(sum(p * x for p, x in zip(prices, taken)) + spare)
    fitting = (each for each in product((0, 1), repeat=10) if sum(w * x for w, x in zip(weights, each)) <= 2 * 10**9)
    best = max(sum(p * x for p, x in zip(prices, each)) + min(299, 320 - 20 * sum(each)) for each in fitting)
    result = gp.solve(model, backend="cpsat", certificate=tmp_path / "c.zip")
    assert (result.objective, result.evidence, gp.verify(tmp_path / "c.zip").valid) == (best, "certified", True)


def test_a_false_implied_constraint_cannot_reach_a_certificate(tmp_path):
    model = Model()
    x, y = model.row(2, (1, 2))
    model.add(x != y)
    formula = formula_v3.Formula(model.flat(None)).clauses
    model.implied(any_of(x + y + model.hidden((0, 1)) == 9, x < y))
    assert formula_v3.Formula(model.flat(None)).clauses == formula
    assert gp.solve(model).status == "unique"
    with pytest.raises(gp.WrongAnswer, match="found a counterexample"):
        gp.solve(model, certificate=tmp_path / "c.zip")


def test_hidden_variables_tell_no_witnesses_apart(tmp_path):
    model, path = Model(), tmp_path / "c.zip"
    model.add(model.variable((1, 2)) + model.hidden((0, 1)) >= 2)
    assert gp.solve(model, count=True, certificate=path).count == 2
    assert "a witness twice" in reason(with_claim(path, witnesses=[[1, 1], [2, 0], [2, 1]], count="3"))


def test_a_witness_does_not_hide_a_better_solution_that_looks_the_same(tmp_path):
    model, path = Model(), tmp_path / "c.zip"
    model.maximise(model.variable((1,)) + model.hidden((0, 1)))
    assert gp.solve(model, count=True, certificate=path).objective == 2
    assert "proof" in reason(with_claim(path, witnesses=[[1, 0]], upper_bound=1))


def test_a_changed_model_or_bound_is_refused(tmp_path):
    model, path = Model(), tmp_path / "c.zip"
    x, y, z = model.row(3, range(1, 5))
    model.add(all_different(x, y, z))
    model.minimise(x + y + z)
    assert (gp.solve(model, certificate=path).objective, gp.verify(path)[0].claim.lower_bound) == (6, 6)
    stored = json.loads(zipfile.ZipFile(path).read("1/claim.json"))
    assert "proof" in reason(with_claim(path, witnesses=[[1, 2, 4]], upper_bound=stored["upper_bound"] - 1))
    assert "proof" in reason(with_claim(path, instance=stored["instance"] | {"constraints": []}))
    assert "proof" in reason(with_claim(path, witnesses=[], status="impossible", upper_bound=None))
    targeted = {"instance": stored["instance"] | {"target": 4}, "witnesses": [], "status": "impossible"}
    assert "only what is maximised" in reason(with_claim(path, **targeted, upper_bound=3))


def test_a_models_target_is_part_of_its_formula(tmp_path):
    model, path = Model(), tmp_path / "c.zip"
    model.maximise(2 * sum(model.row(3, (0, 1))))
    for target, count in ((2, 3), (3, 0)):
        result = gp.solve(as_puzzle(model, "the test").with_objective_target(target), count=True, certificate=path)
        assert (result.evidence, verdicts_in_process(path)[0].claim.count) == ("certified", count)
    instance = json.loads(zipfile.ZipFile(path).read("1/claim.json"))["instance"]
    assert "proof" in reason(with_claim(path, instance=instance | {"target": 4}))


def test_only_a_sudoku_has_candidates_or_is_minimal(tmp_path):
    (model := Model()).variable([1])
    gp.solve(model, certificate=(path := tmp_path / "c.zip"))
    assert "only a Sudoku" in reason(with_claim(path, candidates=[[1]], complete=True))
    assert "only a unique Sudoku" in reason(with_claim(path, minimal=True, alternatives=[]))


def test_a_model_that_lacks_a_rule_refutes_nothing(monkeypatch):
    monkeypatch.setattr(ModelPuzzle, "extra_rules", frozenset({"twist"}))
    assert "lacks the rule twist" in verdicts_in_process(SAMPLES / "certificate-v3.zip")[0].reason


def test_a_kind_without_a_model_has_no_refutation(monkeypatch):
    monkeypatch.setattr(ModelPuzzle, "flat_model", Puzzle.model)
    assert "has no model" in verdicts_in_process(SAMPLES / "certificate-v3.zip")[0].reason


def test_only_the_rules_and_shapes_of_version_2_go_to_its_formula(monkeypatch):
    every_rule = json.loads((SAMPLES / "every-rule-v2.json").read_text())
    cage = KILLER.to_stored()["rules"][0]
    for instance, version in (
        (every_rule, 2),
        (every_rule | {"values": [0, 8]}, 3),
        (every_rule | {"rules": [cage | {"repeats": True}]}, 3),
        (every_rule | {"rules": [cage | {"rule": "sum"}]}, 3),
    ):
        monkeypatch.setattr(gp.Sudoku, "to_stored", lambda _, instance=instance: instance)
        assert formulas.writer_version(KILLER) == version


def digest(value):
    return sha256(repr(value).encode()).hexdigest()[:16]


def test_the_formula_of_version_3_is_frozen():
    when = (Among(0, frozenset({1, 2, 3})),)
    flat = flat_of(
        [*[range(1, 7)] * 6, *[(0, 1)] * 20, range(2000)],
        Table((5,), frozenset({(1,), (2,), (4,)})),
        Distinct((0, 1, 2, 3, 4, 5)),
        Distinct(tuple(range(6, 27)), when),
        DigitSet((1, 2), (frozenset({1, 2}), frozenset({2, 5})), when),
        Table((1, 2), frozenset({(1, 2), (2, 5), (5, 2)}), when),
        Table((1, 2, 3), frozenset({(1, 2, 3), (2, 1, 3), (2, 5, 6)})),
        Automaton((3, 4), (((0, 1, 0), (0, 2, 0), (0, 3, 1)), ((0, 4, 0), (1, 5, 0))), when),
        Linear((0, 1, 2), (1, 1, 1), 9, 9),
        Linear((0, 1, 2, 3, 6), (1, -1, 2, 1, 5), 7, 12, when),
        Linear(tuple(range(6, 26)), (1,) * 20, 4, 99),
        Linear((0, 26), (700, 1), 900, 3000),
    )
    assert digest(formula_v3.Formula(flat).clauses) == "4a87ba141bc87d52"


def test_version_3_still_verifies_and_its_formulas_are_frozen():
    verdicts = gp.verify(SAMPLES / "certificate-v3.zip")
    assert verdicts.valid
    assert [verdict.statement.rpartition(": ")[2] for verdict in verdicts] == [
        "unique",
        "objective 1, optimal",
        "objective 1, optimal, 1 solution",
        "impossible",
        "objective 599, optimal",
        "16 diagonals, optimal, 2 layouts",
        "2 diagonals, feasible, 42 layouts",
        "multiple, 6 solutions",
        "multiple, at least 3 solutions",
        "multiple, with exactly 30 candidates",
        "unique, minimal",
        "36 diagonals, optimal, 7914054 layouts",
    ]
    with archive.opened(SAMPLES / "certificate-v3.zip") as reader:
        claims = [claim for claim in map(reader.claim, reader.numbers) if claim.proof == "drat"]
    assert digest([formulas.counterexample(claim).clauses for claim in claims]) == "da5dc3c8ac00a702"


def test_the_constraints_of_every_rule_are_frozen():
    """Stored proofs rest on them. What only helps a solver belongs in `implied`."""
    samples = [json.loads(line) for line in (SAMPLES / "every-rule-v3.jsonl").read_text().splitlines()]
    assert {rule["rule"] for sample in samples for rule in sample["instance"]["rules"]} == KINDS.keys()
    for sample in samples:
        formula = formula_v3.Formula(from_stored(sample["instance"]).flat_model())
        assert digest(formula.clauses) == sample["formula"], sample["instance"]["rules"]
