"""What a user of the modelling layer writes, and the errors for what cannot be meant."""

import copy
import json
import random
import sys
from itertools import product

import numpy as np
import pytest
from support import ROOT

import gridproof as gp
from gridproof.contracts import Encoder
from gridproof.modelling import (
    Model,
    all_different,
    all_of,
    any_of,
    automaton,
    connected,
    implies,
    relation,
    sum_of,
    table,
)
from gridproof.modelling.constraints import MAX_DEPTH
from gridproof.models.cnf import Cnf
from gridproof.models.sums import _add_in_binary, sum_between
from gridproof.models.to_cnf import Clauses

BACKENDS = ["cadical195", "rc2", "cpsat", "scip"]


def example(name):
    sys.path.insert(0, str(ROOT / "examples"))
    try:
        return __import__(name)
    finally:
        sys.path.pop(0)


@pytest.fixture
def pair():
    model = Model()
    return model, model.variable(range(-2, 3)), model.variable(range(5))


def test_a_result_is_read_by_variable_and_outlives_the_model_s_growth(pair):
    model, x, y = pair
    gap = model.hidden(range(9))
    model.add(y - x == gap, gap == 6)
    result = gp.solve(model)
    model.add(x == 0)
    assert (result.status, result.solution[x], result.solution[[x, [y, gap]]]) == ("unique", -2, [-2, [4, 6]])
    assert (result.solution[2 * x + y], str(result.solution)) == (0, "-2\n 4")
    assert json.loads(json.dumps(result.to_json()))["solution"] == [-2, 4]
    assert gp.solve(model).status == "impossible"


@pytest.mark.parametrize("backend", BACKENDS)
def test_bounds_are_stated_as_the_objective_is(pair, backend):
    model, x, y = pair
    highest = model.copy()
    model.minimise(3 * x - y + 1)
    highest.maximise(x - y - 10)
    least, most = (gp.solve(each, backend=backend) for each in (model, highest))
    assert (str(least), least.lower_bound, least.upper_bound) == ("objective -9, optimal", -9, None)
    assert (most.objective, most.lower_bound, most.upper_bound) == (-8, None, -8)
    assert [least.to_json()[key] for key in ("objective", "lower_bound", "upper_bound")] == [-9, -9, None]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_variable_of_more_than_a_byte(backend):
    model = Model()
    wide, sparse = model.variable(range(-300, 300)), model.variable([-1000, 7, 5000])
    model.add(wide.among(range(-300, 300, 199)), wide + sparse > 0, wide + sparse < 400)
    found = gp.solve(model, every=True, backend=backend).solutions
    assert sorted(each[[wide, sparse]] for each in found) == [[98, 7], [297, 7]]


@pytest.mark.parametrize("backend", ["cadical195", "cpsat"])
def test_a_knapsack_of_heavy_weights(backend):
    generator = random.Random(1)
    items = [(generator.randint(10**5, 10**6), generator.randint(10**5, 10**6)) for _ in range(10)]
    model = Model()
    taken = model.row(len(items), (0, 1))
    model.add(sum(weight * x for (weight, _), x in zip(items, taken)) <= 2 * 10**6)
    model.maximise(sum(np.int64(price) * x for (_, price), x in zip(items, taken)))
    loads = (np.array(choice) @ np.array(items) for choice in product((0, 1), repeat=len(items)))
    assert gp.solve(model, backend=backend).objective == max(price for weight, price in loads if weight <= 2 * 10**6)


@pytest.mark.parametrize("in_binary", [False, True])
def test_the_clauses_of_a_sum_allow_just_its_totals(in_binary):
    from pysat.solvers import Solver

    generator = random.Random(in_binary)
    for _ in range(150):
        model = Model()
        terms = [model.variable(generator.sample(range(-4, 9), generator.randint(2, 3))) for _ in range(4)]
        clauses = Clauses(model.flat(None))
        numbers = [clauses._number(term.index) for term in terms]
        least, most = sum_of(terms).bounds()
        low, high = sorted(generator.choice([least, most, generator.randint(least, most)]) for _ in "lh")
        if in_binary:
            _add_in_binary(clauses.cnf, numbers, low - least, high - least)
        else:
            sum_between(clauses.cnf, numbers, low, high)
        with Solver("minisat22", bootstrap_with=clauses.cnf.clauses + clauses._definitions) as solver:
            for values in product(*(term.values for term in terms)):
                chosen = [literals[value] for literals, value in zip(clauses.literals, values)]
                assert solver.solve(chosen) == (low <= sum(values) <= high)


def test_hidden_variables_tell_no_solutions_apart_even_when_they_are_many():
    model = Model()
    model.add(model.variable(range(3)) <= sum(model.hidden((0, 1)) for _ in range(30)))
    assert [gp.solve(model, count=True, backend=backend).count for backend in BACKENDS] == [3] * 4


@pytest.mark.parametrize(("backend", "side", "areas"), [("cadical195", 3, 218), ("cpsat", 2, 13)])
def test_the_connected_areas_of_a_small_grid(backend, side, areas):
    model = Model()
    model.add(connected(model.grid(side, side, (0, 1))))
    assert gp.solve(model, count=True, backend=backend).count == areas + 1  # and the empty one


def test_every_consequence_in_a_list_follows(pair):
    model, x, y = pair
    model.add(x == 1, implies(x > 0, [y > 1, y < 3]))
    assert [each[y] for each in gp.solve(model, every=True).solutions] == [2]


def test_numpy_s_arrays_hold_variables(pair):
    model, x, y = pair
    both = np.array([x, y])
    model.add(np.array([1, 2]) @ both == 10, np.int64(0) <= 1)
    assert gp.solve(model).solution[np.array([both, both - 1])] == [[2, 4], [1, 3]]


def test_a_copy_grows_alone_and_solutions_are_equal_by_their_values(pair):
    model, x, y = pair
    copy.copy(model).add(x == y)
    result = gp.solve(model, every=True)
    assert (len(set(result.solutions + result.solutions)), result.solutions.index(result.solution)) == (25, 0)


def test_a_comparison_that_python_made_false_is_named(pair):
    model, x, y = pair
    model.add(x < y, (x, y) == 1)
    result = gp.solve(model)
    assert (result.status, result.notes[0][:29]) == ("impossible", "constraint 2 is plainly False")


@pytest.mark.parametrize("encoding", ["model-linear", "model"])
def test_weights_that_floating_point_would_blur_are_refused(pair, encoding):
    model, x, y = pair
    model.maximise(10**10 * x + y)
    with pytest.raises(gp.InputError, match="takes weights up to 1,000,000"):
        gp.solve(model, backend="scip", encoding=encoding)


def test_a_decoded_solution_is_read_by_the_variables_of_the_model_that_was_exported(pair, tmp_path):
    from pysat.formula import CNF
    from pysat.solvers import Solver

    model, x, y = pair
    model.add(y - x == 6)
    gp.encode(model, tmp_path / "model.cnf")
    with Solver("minisat22", bootstrap_with=CNF(from_file=str(tmp_path / "model.cnf"))) as solver:
        assert solver.solve()
        (tmp_path / "answer").write_text(f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n")
    solution = gp.decode(tmp_path / "model.cnf", tmp_path / "answer").solution
    assert solution[[x, y]] == [-2, 4]
    with pytest.raises(gp.InputError, match="not of the model"):
        solution[Model().variable([1])]


def test_the_deepest_nesting_is_solved_and_stored(pair, tmp_path):
    model, x, y = pair
    nested = x + y == 6
    for depth in range(MAX_DEPTH):
        nested = all_of(nested, x != y + 9) if depth % 2 else any_of(nested, x + y == 50 + depth)
    model.add(nested)
    assert gp.solve(model).solution[[x, y]] == [2, 4]
    assert gp.encode(model, tmp_path / "deep.cnf")
    with pytest.raises(gp.InputError, match="200 deep"):
        any_of(nested, x + y == 0)


@pytest.mark.parametrize(
    ("misuse", "complaint"),
    [
        (lambda model, x, y: x * y, "cannot multiply x0 by x1"),
        (lambda model, x, y: 1 if x == y else 2, "no truth value"),
        (lambda model, x, y: 0 < x < y, "no truth value"),
        (lambda model, x, y: x == 1 or y == 1, "no truth value"),
        (lambda model, x, y: max(x, y), "no truth value"),
        (lambda model, x, y: not x, "until the model is solved"),
        (lambda model, x, y: (x == y) | (x < y), "any_of"),
        (lambda model, x, y: sum([x == y, x < y]), "cannot be counted"),
        (lambda model, x, y: y + (x == y), "cannot be counted"),
        (lambda model, x, y: (x < y) == (x + y > 2), "nor compared"),
        (lambda model, x, y: (x < y) != 1, "nor compared"),
        (lambda model, x, y: all_different(x, y) == (x == 1), "nor compared"),
        (lambda model, x, y: (x < y) <= 1, "nor compared"),
        (lambda model, x, y: model.row(2, range(3)) != 0, "one by one"),
        (lambda model, x, y: model.grid(2, 2, range(3))[0][1:] == 0, "one by one"),
        (lambda model, x, y: model.grid(2, 2, range(3)) == x, "one by one"),
        (lambda model, x, y: np.array([x, y]) == 1, "item by item"),
        (lambda model, x, y: automaton([x], 0, {(0, 1): 1}, 1), "a function or a set"),
        (lambda model, x, y: table([x], 3), "a list of rows"),
        (lambda model, x, y: connected([x == 1], [(0,)]), "joins no two"),
        (lambda model, x, y: abs(x - y), "linear"),
        (lambda model, x, y: x % 2, "linear"),
        (lambda model, x, y: x * 0.5, "whole numbers, not 0.5"),
        (lambda model, x, y: x == "1", "whole numbers"),
        (lambda model, x, y: model.add(x + y), "x0 \\+ x1 is no constraint"),
        (lambda model, x, y: model.add(x == Model().variable(range(5))), "another model"),
        (lambda model, x, y: model.add(any_of(x == y, all_different(x, Model().hidden([1])))), "another model"),
        (lambda model, x, y: model.maximise(Model().variable([1])), "another model"),
        (lambda model, x, y: gp.solve(model).solution[Model().variable([1])], "not of the model"),
        (lambda model, x, y: [model.maximise(x), model.minimise(y)], "objective already"),
        (lambda model, x, y: model.variable([]), "from 1 to 65,536 values"),
        (lambda model, x, y: model.variable(range(10**15)), "from 1 to 65,536 values"),
        (lambda model, x, y: model.variable(9), "list or a range"),
        (lambda model, x, y: model.grid(10**5, 10**5, range(9)), "values in all"),
        (lambda model, x, y: 10**12 * x + y == 1, "limit for a sum"),
        (lambda model, x, y: table([x, y], [(1, 2, 3)]), "needs 2 values"),
        (lambda model, x, y: relation([y] * 9, max), "fillings"),
        (lambda model, x, y: automaton([model.hidden(range(9000))] * 2, 0, max), "moves"),
        (lambda model, x, y: connected([[x, y]]), "no condition"),
        (lambda model, x, y: connected([x == 1] * 200, product(range(200), repeat=2)), "too many edges"),
    ],
)
def test_misuse(pair, misuse, complaint):
    with pytest.raises(gp.InputError, match=complaint):
        misuse(*pair)


class Forgetful(Encoder):
    """A translation that drops the last constraint, or adds one."""

    name, kind = "forgetful", "model"

    def __init__(self, change):
        self.change = change

    def encode(self, puzzle, variant) -> Cnf:
        model = puzzle.flat_model()
        self.change(model.constraints)
        return Clauses(model).cnf


def test_a_wrong_translation_is_caught_either_way(pair):
    model, x, y = pair
    model.add(x < y, x + y == 3)
    with pytest.raises(gp.WrongAnswer, match="breaks constraint 2, x0 \\+ x1 == 3"):
        gp.solve(model, count=True, encoding=Forgetful(list.pop))
    too_strict = Forgetful(lambda constraints: constraints.append(constraints[0]._replace(high=-3)))
    assert gp.solve(model, count=True, encoding=too_strict).count == 2
    with pytest.raises(gp.WrongAnswer, match="disagree"):
        gp.solve(model, count=True, encoding=too_strict, cross_check=True)


def test_models_are_streamed_and_compared(pair):
    model, x, y = pair
    model.add(x + y == 6)
    assert [result.status for result in gp.solve_many([model, Model()])] == ["unique", "unique"]
    runs = gp.compare([model], backends=["cadical195", "cpsat"]).frame()
    assert list(runs.status) == ["unique", "unique"]


@pytest.mark.parametrize("encoding", ["model", "model-cp", "model-linear", "classes", "holes", "heights:totalizer"])
def test_a_board_reaches_a_constraint_solver_through_any_encoding(encoding):
    board = gp.Diagonals(["...", ".#.", "..\\"])
    result = gp.solve(board, backend="cpsat", encoding=encoding, count=True, cross_check=True)
    assert (result.status, result.encoding, result.evidence) == ("optimal", encoding, "cross-checked")


def test_futoshiki_is_certified_unique(tmp_path):
    futoshiki = example("futoshiki")
    result = gp.solve(futoshiki.futoshiki(5, futoshiki.GIVENS, futoshiki.LESS), certificate=tmp_path / "proof.zip")
    assert (result.status, result.evidence, gp.verify(tmp_path / "proof.zip").valid) == ("unique", "certified", True)


def test_the_cubes():
    assert [gp.solve(example("cubes").cubes(side), backend="cpsat").objective for side in (1, 2, 3)] == [1, 7, 22]


def test_what_flattening_adds_is_limited_too(pair, monkeypatch):
    model, x, y = pair
    model.add(all_different(x + y, x - y))
    monkeypatch.setattr("gridproof.modelling.flattening.MAX_ADDED_VALUES", 17)
    with pytest.raises(gp.InputError, match="hidden variables of over 17 values"):
        model.flat(None)
