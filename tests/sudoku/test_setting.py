"""What a setter asks of a variant, and generating them."""

import json
import random
from dataclasses import replace
from hashlib import sha256
from itertools import pairwise

import pytest
from random_rules import brute_force, random_rule
from support import KILLER, SAMPLES

import gridproof as gp
from gridproof import rules as r
from gridproof.errors import Stop
from gridproof.processes.process import Stopped, Worker
from gridproof.sudoku.generation.request import Request
from gridproof.sudoku.generation.variants import VARIANTS, making, solver

SEEDED = json.loads((SAMPLES / "release-2.json").read_text())


def mixed(seed):
    draw = random.Random(seed)
    names = draw.sample(["killer", "thermo", "arrow", "whispers", "renban", "xv", "sandwich"], 3)
    return gp.Sudoku([draw.randint(1, 4)] + [0] * 15, rules=[random_rule(name, 4, draw) for name in names])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("backend", ["auto", "cadical195"])
def test_candidates_are_the_digits_of_the_solutions(seed, backend):
    puzzle = mixed(seed)
    expected = [sorted({grid[cell] for grid in brute_force(puzzle)}) for cell in range(16)]
    assert gp.candidates(puzzle, backend=backend).to_json()["candidates"] == expected


def test_a_clash_is_minimal():
    broken = [puzzle for puzzle in map(mixed, range(30)) if not brute_force(puzzle)]
    assert len(broken) > 5
    for explanation in map(gp.explain, broken):
        core = explanation.puzzle
        assert not brute_force(core)
        assert all(brute_force(core.without_rules(rule)) for rule in core.rules)
        assert not explanation.conflict or brute_force(replace(core, cells=bytes(16)))


def test_the_commands_speak_a_setters_words(cli):
    broken = KILLER.with_rules(r.Thermo("r1c1 r1c2 r1c3 r1c4"), r.Odd("r1c2"))
    assert "  thermo r1c1 r1c2 r1c3 r1c4" in cli("sudoku", "explain", gp.to_link(broken)).lines
    loose = gp.to_link(KILLER.without_rules(KILLER.rules[0]))
    assert "the two differ at r" in cli("sudoku", "solve", loose).err
    assert len(cli("sudoku", "candidates", loose, "--json").objects[0]["candidates"]) == 16
    assert str(KILLER.rules[0]) in cli("sudoku", "solve", gp.to_link(KILLER), "--format", "grid").lines


def test_audit_lists_the_clues_that_can_go(cli, write):
    given = replace(KILLER, cells=gp.solve(KILLER).found[0][:1] + bytes(15))
    assert not gp.spare(KILLER)
    ran = cli("sudoku", "audit", write(f"{gp.to_link(KILLER)}\n{gp.to_link(given)}\n"), "--json")
    assert (ran.code, [(each["line"], each["kind"]) for each in ran.objects]) == (0, [(2, "spare")])
    assert f"given {given.cells[0]} at r1c1" in ran.objects[0]["message"]


def test_equal_givens_under_other_rules_are_no_duplicates(write):
    turned = replace(KILLER, rules=KILLER.rules[::-1])
    links = map(gp.to_link, (KILLER, KILLER.with_rules(r.Cage("r1c1 r1c2")), turned))
    assert [(each.line, each.kind) for each in gp.audit(write("\n".join(links)), spare=False).findings] == [
        (3, "duplicate")
    ]


def test_what_knows_only_the_classic_rules_refuses(cli):
    for command in (
        ["canonical"],
        ["rate"],
        ["solve", "--backend", "bitmask"],
        ["solve", "--backend", "superposition"],
    ):
        ran = cli("sudoku", *command, gp.to_link(KILLER))
        assert (ran.code, "killer" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "variant", [*([name] for name in VARIANTS if name != "windoku"), ["killer", "thermo", "x"]], ids="+".join
)
def test_generated_variants_are_unique_by_another_solver(variant):
    for made in gp.generate(2, box="2x3", variant=variant, seed=1):
        result = gp.solve(made.puzzle, backend="cadical195")
        assert (result.status, result.solution, made.puzzle.is_variant) == ("unique", made.solution, True)


@pytest.mark.parametrize("more", [(), ("windoku",)])
def test_rules_that_no_grid_obeys_are_refuted_in_few_steps(monkeypatch, more):
    monkeypatch.setattr(solver, "_MOST_STEPS", 500_000)
    with pytest.raises(gp.InputError, match="no grid with box 3x3"):
        making.make(Request(gp.Sudoku.empty().box, 0, variants=("anti-king", "anti-knight", "x", *more)), 0)


def is_connected(cells):
    reached = [cells[0]]
    for row, column in reached:
        reached += [cell for cell in cells if cell not in reached and abs(cell[0] - row) + abs(cell[1] - column) == 1]
    return len(reached) == len(cells)


def test_they_look_like_a_setters():
    killer, jigsaw, thermo = (
        next(gp.generate(1, variant=name, seed=2)).puzzle for name in ("killer", "jigsaw", "thermo")
    )
    assert not any(killer.cells)
    assert sorted(cell for cage in killer.rules for cell in cage.cells) == sorted(killer.layout.cells)
    assert all(map(is_connected, [*(cage.cells for cage in killer.rules), *jigsaw.layout.regions]))
    steps = [step for line in thermo.rules for step in (*pairwise(line.cells), *zip(line.cells, line.cells))]
    middles = [(a.row + b.row, a.column + b.column) for a, b in steps]
    assert len(set(middles)) == len(middles)


@pytest.mark.parametrize("flags", SEEDED)
def test_a_seed_gives_the_same_puzzles(cli, flags):
    output = cli("sudoku", "generate", *flags.split()).out
    stored = [puzzle.to_stored() for puzzle in gp.read_sudokus(output)]
    assert sha256(json.dumps(stored).encode()).hexdigest()[:16] == SEEDED[flags]


class Rising(r.Rule):
    cells = "r1c1 r1c2"

    def __init__(self, digits):
        self.digits = digits

    def violations(self, grid):
        first, second = self.digits(grid)
        return ["they fall"] * (first > second)


def test_a_rule_of_ones_own_reads_its_cells_in_any_way_and_no_others():
    for digits in (
        lambda grid: grid.read("r1c1 r1c2"),
        lambda grid: grid.values[:2],
        lambda grid: (grid[1, 1], grid.values[-15]),
    ):
        assert gp.solve(gp.Sudoku.empty("2x2", rules=[Rising(digits)]), count=True).count == 144
    with pytest.raises(gp.InputError, match="reads r1c3"):
        gp.solve(gp.Sudoku.empty("2x2", rules=[Rising(lambda grid: list(grid.values)[:2])]))
    assert gp.solve(gp.Sudoku.empty("2x2", rules=[r.Predicate("r1c1 r1c2", max)]), count=True).count == 288


def test_audit_and_book_say_what_was_not_read(cli, write, tmp_path):
    loose = gp.to_fpuzzles(gp.Sudoku.empty("2x2")) | {"ruleset": "Frogs jump."}
    assert "were not read" in cli("sudoku", "audit", write(json.dumps(loose))).err
    odd = write(json.dumps(gp.to_fpuzzles(KILLER) | {"frog": True}))
    with pytest.warns(UserWarning, match="solved without frog"):
        gp.save_book(odd, tmp_path / "book.pdf", ignore_rules=["frog"])


@pytest.mark.parametrize("backend", ["cadical195", "propagate"])
def test_a_limit_after_the_first_solve_leaves_the_answer_marked(monkeypatch, backend):
    loose, run = KILLER.without_rules(KILLER.rules[0]), Worker.run

    def only_the_first_is_in_time(worker, prepare, task, limits, receive, usage):
        if usage.seconds:
            raise Stopped(Stop.TIMEOUT)
        return run(worker, prepare, task, limits, receive, usage)

    monkeypatch.setattr(Worker, "run", only_the_first_is_in_time)
    found, explanation = gp.candidates(loose, backend=backend), gp.explain(loose)
    assert (found.complete, found.result.stopped, explanation.result.stopped) == (False, "timeout", "timeout")
    assert "not explained: out of time" in explanation.result.caveats
    with pytest.raises(gp.GaveUp, match="not all found: out of time"):
        gp.spare(KILLER, backend=backend)
