"""What the small random models do not reach: long searches, long listings, awkward values and the limits."""

import random
from itertools import combinations, product

import pytest
from gridproof.solvers.propagate import state
from gridproof.solvers.propagate.network import Network
from gridproof.solvers.propagate.search import Search

import gridproof as gp
from gridproof import rules
from gridproof.modelling import Model, all_different, any_of, automaton, implies, one_set_of
from gridproof.models.implied import crowded_sums
from gridproof.puzzles.puzzle import as_puzzle

ENDLESS = 10**15


def queens(size):
    model = Model()
    columns = model.row(size, range(size))
    model.add(all_different([column + slope * row for row, column in enumerate(columns)]) for slope in (-1, 0, 1))
    return model


def finished(puzzle):
    search = Search(Network(as_puzzle(puzzle, "the test").flat_model()))
    search.advance(ENDLESS, None)
    assert search.finished
    return search


def test_a_count_goes_on_through_restarts_and_forgetting():
    search = finished(queens(10))
    assert (search.found, search.conflicts > 1000) == (724, True)


def test_a_full_store_of_clauses_is_emptied_and_not_overrun(monkeypatch):
    monkeypatch.setattr(state, "_LEARNT_CLAUSES", state.BLOCKED + 30)
    search = Search(Network(as_puzzle(queens(8), "the test").flat_model()))
    while not search.finished:
        search.advance(search.steps + 1, None)
        assert search._counters["clauses"] <= len(search._state.clauses)
    assert search.found == 92


def test_hidden_variables_multiply_no_count():
    model = Model()
    shown, spare = model.row(4, range(5)), [model.hidden(range(4)) for _ in range(3)]
    model.add(sum(shown) == 2 * sum(spare), all_different(spare))
    wanted = [row for row in product(range(5), repeat=4) if sum(row) in (6, 8, 10, 12)]
    result = gp.solve(model, every=True, backend="propagate")
    assert sorted(tuple(solution[shown]) for solution in result.solutions) == wanted


@pytest.mark.parametrize("values", [range(-3, 4), range(56, 63), range(1000, 1007), (-500, -1, 0, 7, 90, 91, 10**6)])
@pytest.mark.parametrize("seed", range(5))
def test_sums_of_values_that_differ_agree_with_brute_force(values, seed):
    draw, model = random.Random(seed), Model()
    x, planted = model.row(5, values), draw.sample(values, 5)
    weights = draw.choices([1, 1, 1, -1, -1, 3], k=5)

    def weighted(row):
        return sum(weight * each for weight, each in zip(weights, row))

    sets = draw.sample(list(combinations(values, 3)), 20)
    model.add(
        all_different(x[:4]), weighted(x) >= weighted(planted), implies(x[4] == planted[4], one_set_of(x[:3], sets))
    )
    model.add(any_of(sum(x[:3]) == sum(planted[:3]), sum(x[1:]) == sum(planted[1:])))
    wanted = [
        row
        for row in product(values, repeat=5)
        if len(set(row[:4])) == 4
        and (sum(row[:3]) == sum(planted[:3]) or sum(row[1:]) == sum(planted[1:]))
        and weighted(row) >= weighted(planted)
        and (row[4] != planted[4] or tuple(sorted(row[:3])) in sets)
    ]
    assert finished(model).found == len(wanted)


def test_conflicts_in_automata_lose_no_solution():
    def no_third_one(ones, value):
        return None if ones + value == 3 else ones + value

    model = Model()
    grid = model.grid(5, 5, (0, 1))
    model.add(automaton(line, 0, no_third_one, {2}) for line in (*grid, *zip(*grid)))
    search = finished(model)
    assert (search.found, search.conflicts > 0) == (2040, True)  # A001499


def test_a_maximum_is_proved():
    assert gp.solve(gp.Diagonals.empty(4, 4), backend="propagate").objective == 10


def test_too_many_values_are_refused_and_auto_goes_elsewhere():
    model = Model()
    model.add(model.variable(range(64)) >= 60)
    with pytest.raises(gp.InputError, match="up to 63 values, and one has 64"):
        gp.solve(model, backend="propagate")
    assert gp.solve(model, count=True).count == 4


@pytest.mark.parametrize("count", [False, True])
def test_a_cross_check_says_what_is_shared(count):
    result = gp.solve(queens(6), count=count, cross_check=True)
    assert result.evidence == "cross-checked"
    assert result.notes[-1].endswith("the two share the model and no translation")


def test_high_sums_that_share_boxes_are_added_up():
    clues = rules.LittleKiller("r0c5", "DL", 32), rules.LittleKiller("r0c6", "DL", 40)
    model = gp.Sudoku.empty((3, 3), rules=clues).flat_model()
    assert [(len(each.variables), each.low, each.high) for each in crowded_sums(model)] == [(9, 72, 72)]
