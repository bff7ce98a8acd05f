"""What the small random models do not reach: long searches, long listings, awkward values and the limits."""

import random
from itertools import combinations, product

import numpy as np
import pytest
from gridproof.solvers.propagate import areas, state
from gridproof.solvers.propagate.network import Network
from gridproof.solvers.propagate.search import Search
from gridproof.solvers.propagate.segments import segmented

import gridproof as gp
from gridproof import rules
from gridproof.modelling import Model, all_different, any_of, automaton, connected, implies, one_set_of, table
from gridproof.modelling.constraints import Connected
from gridproof.models.implied import crowded_sums
from gridproof.puzzles.kinds import from_stored, to_stored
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


def grid_neighbours(rows, columns):
    cells = list(product(range(rows), range(columns)))
    return tuple(tuple(at for at, (y, x) in enumerate(cells) if abs(y - r) + abs(x - c) == 1) for r, c in cells)


def count_with_areas(model, kept):
    search = Search(Network(as_puzzle(model, "the test").flat_model(areas=kept)))
    search.advance(ENDLESS, None)
    return search.found


@pytest.mark.parametrize("seed", range(30))
def test_areas_count_as_they_do_when_spelt_out(seed):
    draw, model = random.Random(seed), Model()
    cells, neighbours = model.row(16, range(3)), grid_neighbours(4, 4)
    for colour, size in enumerate(draw.choice([(None, None, 5), (5, 5, 6), (None, 4, None), (3, None, 7)])):
        area = Connected(tuple(cell == colour for cell in cells), neighbours, size)
        model.add(implies(cells[0] != 1, area) if colour == seed % 6 else area)
    model.add(one != other for one, other in (draw.sample(cells, 2) for _ in range(10)))
    model.add(cell != draw.randrange(3) for cell in draw.sample(cells, 6))
    assert count_with_areas(model, True) == count_with_areas(model, False)


@pytest.mark.parametrize("kept", [False, True])
def test_the_areas_of_a_square_are_as_many_as_published(kept):
    def count(size):
        model = Model()
        model.add(Connected(tuple(cell == 1 for cell in model.row(16, (0, 1))), grid_neighbours(4, 4), size))
        return count_with_areas(model, kept)

    counts = [count(size) for size in range(1, 18)]
    assert (counts[:3], counts[-2:], sum(counts), count(None)) == ([16, 24, 52], [1, 0], 11506, 11507)  # A059525


@pytest.mark.parametrize("size", [0, 1, 4, 6])
def test_an_area_loses_no_filling_and_its_reasons_allow_none(size):
    """A place is out with bit 0 and a member with bit 1."""
    draw, neighbours, model = random.Random(size), grid_neighbours(3, 4), Model()
    area = Connected(tuple(cell == 1 for cell in model.row(12, (0, 1))), neighbours, size or None)
    model.add(area)
    data = np.array(Network(model.flat(None, areas=True)).constraints[0].data)
    fillings = 1 << np.array([row for row in product((0, 1), repeat=12) if area.holds(row)])
    scratch, roots, failures = np.zeros(100, np.int64), np.full(12, 3), 0
    for _ in range(500):
        masks = np.array(draw.choices((1, 2, 3), weights=(3, 2, 5), k=12))
        possible, kept = fillings[(fillings & masks).all(axis=1)], masks.copy()
        if areas.area(kept, 12, data, scratch):
            assert (possible & kept).all()
            reasons = [(place, masks[place] & ~kept[place]) for place in np.flatnonzero(masks != kept)]
        else:
            reasons = [(0, masks[0])]
        for place, values in reasons:
            widened = masks.copy()
            widened[place] = values
            supposed = widened.copy()
            areas.widen_cut_off(widened, roots, 12, data, scratch)
            assert not (supposed & ~widened).any() and not (fillings & widened).all(axis=1).any()
            failures += 1
    assert failures > 100


@pytest.mark.parametrize("seed", range(8))
def test_wide_hidden_variables_agree_with_brute_force(seed):
    draw, model = random.Random(seed), Model()
    shown, hidden = model.row(4, range(5)), [model.hidden(range(100, 170)) for _ in range(4)]
    allowed = [{(draw.choice((100, 130, 131, 165, 169)), draw.randrange(5)) for _ in range(7)} for _ in shown]
    model.add(all_different(hidden), map(table, zip(hidden, shown), allowed))
    wanted = {tuple(own for _, own in rows) for rows in product(*allowed) if len({code for code, _ in rows}) == 4}
    search = Search(Network(model.flat(None)))
    search.advance(ENDLESS, None)
    assert search.found == len(wanted)


def test_a_wide_variable_in_a_sum_is_not_cut():
    model = Model()
    model.add(model.variable(range(3)) + model.hidden(range(70)) == 70)
    assert segmented(model.flat(None)).value_counts == {}


def test_a_chaos_construction_with_more_codes_than_a_mask_has_bits():
    shape = rules.Shape(8, 8, extras={"region": (8, 8)})
    result = gp.solve(gp.Sudoku.empty(shape=shape, regions=(), rules=[rules.Chaos()]), backend="propagate")
    assert result.status == "multiple"


def test_an_area_of_no_places_rules_out_nothing():
    model = Model()
    model.row(2, (0, 1))
    model.add(connected([]))
    assert gp.solve(model, count=True, backend="propagate").count == 4


def test_an_area_of_known_size_is_stored_with_it():
    model = gp.Sudoku.empty((2, 2), rules=[rules.Connected([1, 2, 3], size=12)]).model()
    stored = as_puzzle(model, "the test")
    assert from_stored(to_stored(stored)).flat_model(areas=True).areas == stored.flat_model(areas=True).areas != []
