"""Every translation of a model agrees with brute force."""

import json

import pytest
from random_models import random_case

import gridproof as gp
from gridproof.puzzles.kinds import from_stored, to_stored
from gridproof.puzzles.puzzle import as_puzzle

PAIRS = [
    ("propagate", None, 300),
    ("cadical195", "model", 200),
    ("cadical195", "model:chains", 40),
    ("glucose4", "model:totals", 40),
    ("rc2", "model", 40),
    ("cpsat", "model-cp", 60),
    ("cpsat", "model-linear", 20),
    ("scip", "model-linear", 15),
    ("scip", "model", 5),
]


@pytest.mark.parametrize(("backend", "encoding", "cases"), PAIRS)
def test_each_backend_lists_what_brute_force_does(backend, encoding, cases):
    for seed in range(cases):
        case = random_case(f"{backend} {encoding} {seed}")
        result = gp.solve(case.model, every=True, backend=backend, encoding=encoding)
        assert result.complete, seed
        assert (case.read(result), result.count, result.objective) == (
            case.solutions,
            len(case.solutions),
            case.optimum,
        ), seed


def test_the_cases_are_of_every_sort():
    cases = [random_case(seed) for seed in range(200)]
    assert {min(len(case.solutions), 2) for case in cases} == {0, 1, 2}
    assert {(case.model.minimises, case.optimum < 0) for case in cases if case.optimum} == {
        (minimises, is_negative) for minimises in (True, False) for is_negative in (True, False)
    }


def test_a_stored_model_comes_back_with_the_same_flat_form():
    for seed in range(200):
        puzzle = as_puzzle(random_case(seed).model, "the test")
        assert from_stored(json.loads(json.dumps(to_stored(puzzle)))).flat_model() == puzzle.flat_model()
