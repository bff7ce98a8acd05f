"""Every model and every solver of variants, against brute force over the checker and against each other."""

from dataclasses import replace
from random import Random

import pytest
from random_rules import JIGSAWS, KINDS, brute_force, random_rule, rule_true_of

import gridproof as gp
from gridproof import rules as r
from gridproof.contracts import Question, Run, SatBackend
from gridproof.engine import catalog, search
from gridproof.engine.pairing import pair
from gridproof.engine.translation import translate, written_in
from gridproof.models.implied import implied_sums

ENCODINGS = [
    f"{name}:{variant}" for name in ("primitives", "primitives-linear") for variant in catalog.encoders()[name].variants
] + ["model-cp"]


def admitted(puzzle, encoding, limit=None):
    """What the model itself allows, with no checker behind it to hide a missing rule."""
    model, found = translate(puzzle, catalog.find_encoding(encoding)), []
    run = Run(send=lambda kind, value: kind == "solution" and found.append(written_in(puzzle, model.read(value))))
    backend = catalog.find_backend("cpsat" if "linear" in encoding or "cp" in encoding else "glucose4")
    search.solutions(backend, model, limit, run) if isinstance(backend, SatBackend) else backend.solutions(
        model, limit, run
    )
    return sorted(found)


def willing(puzzle):
    for name, backend in catalog.backends().items():
        try:
            pair(puzzle, Question(None, counting=True), backend, None)
        except gp.InputError:
            continue
        if catalog.installed(name) and not name.endswith(":"):
            yield name


def small(name, random):
    """Two givens keep the listing short."""
    bare = gp.Sudoku(bytes(16), regions=random.choice([None, None, JIGSAWS[4]]))
    puzzle = bare.with_rules(random_rule(name, 4, random))
    grid, shown = random.choice(brute_force(puzzle) or brute_force(bare)), random.sample(range(16), 2)
    return replace(puzzle, cells=[digit * (cell in shown) for cell, digit in enumerate(grid)])


@pytest.mark.parametrize("name", sorted(KINDS))
def test_each_model_admits_exactly_a_rule_s_solutions(name):
    random = Random(name)
    for puzzle in (small(name, random) for _ in range(3)):
        wanted = brute_force(puzzle)
        for encoding in ENCODINGS:
            assert admitted(puzzle, encoding) == wanted, (encoding, puzzle.rules)


@pytest.mark.parametrize("name", sorted(KINDS))
def test_every_backend_counts_what_brute_force_does(name):
    puzzle = small(name, Random(f"count {name}"))
    counts = {backend: gp.solve(puzzle, backend=backend, count=True).count for backend in willing(puzzle)}
    assert {"cadical195", "cpsat"} <= counts.keys()
    assert set(counts.values()) == {len(brute_force(puzzle))}, counts


def mix(seed):
    """Rules that one grid obeys, with a third of its digits."""
    random = Random(seed)
    side, regions = random.choice([(5, JIGSAWS[5]), (6, None), (6, JIGSAWS[6]), (9, None)])
    grid = gp.solve(gp.Sudoku(bytes(side**2), regions=regions), first=True, seed=seed, backend="glucose4").solution
    for name in random.sample(sorted(KINDS), 14):
        grid = grid.with_rules(*filter(None, [rule_true_of(grid, name, random, 15)]))
    return replace(grid, cells=[digit * (random.random() < side / 24) for digit in grid.cells]), grid.cells


@pytest.mark.parametrize("seed", range(12))
def test_mixes_of_rules_agree_everywhere(seed):
    puzzle, grid = mix(seed)
    listed = admitted(puzzle, ENCODINGS[0], 2000)
    assert grid in listed
    assert not any(any(puzzle.violations(each)) for each in listed)
    assert all(admitted(puzzle, encoding) == listed for encoding in ENCODINGS[1:])
    assert sorted(gp.solve(puzzle, every=True).found) == listed


@pytest.mark.parametrize("seed", range(4))
def test_implied_sums_hold_in_the_solution_even_when_cages_overlap(seed):
    random, side = Random(seed), 6
    grid = gp.solve(gp.Sudoku(bytes(36), regions=JIGSAWS[6] if seed % 2 else None), first=True, seed=seed).solution
    pairs = random.sample(grid.layout.pairs((0, 1), (1, 0)), 30)
    cages = [r.Cage(cells, sum(grid.cells[at] for at in grid.layout.indices(cells))) for cells in pairs]
    implied = implied_sums(grid.blank().with_rules(*cages).flat_model())
    assert len(implied) > side
    for each in implied:
        assert sum(grid.cells[cell] * weight for cell, weight in zip(each.variables, each.weights)) == each.low


@pytest.mark.parametrize(
    "rules",
    [
        [r.Cage("r1c1 r1c2 r1c3 r1c4 r2c1")],
        [r.Cage("r1c1 r2c3", 9)],
        [r.Odd("r1c1"), r.Even("r1c1"), r.Arrow("r1c1", "r2c2 r3c3 r4c4")],
        [r.Quadruple("r1c1 r2c2", [1, 1, 1])],
        [r.Skyscraper("r0c1", 5)],
        [r.Thermo("r1c1 r1c2 r1c1")],
        [r.DoubleArrow("r1c1 r1c1 r1c2")],
        [r.OneOf("r1c1 r1c2 r2c1 r2c2", [])],
    ],
    ids=str,
)
def test_rules_that_cannot_hold(rules):
    puzzle = gp.Sudoku.empty("2x2", rules=rules)
    assert not any(admitted(puzzle, encoding) for encoding in ENCODINGS)
    assert {gp.solve(puzzle, backend=backend).status for backend in willing(puzzle)} == {"impossible"}
