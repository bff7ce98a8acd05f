"""`rate` and `hint`: the scale, the steps, and their logic replayed on plain sets."""

import hashlib
import random
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from support import CLASHING, IMPOSSIBLE, SIX_SOLUTIONS, SOLUTION, UNIQUE, shared

from gridproof import GaveUp, InputError, Sudoku, WrongAnswer, generate, hint, rate, read_sudoku, save_picture
from gridproof.puzzles.batch import Batch
from gridproof.puzzles.sketch import Circle
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.solver import rate_batch

EXAMPLES = [line.split(maxsplit=3) for line in Path(__file__).with_name("rated.txt").read_text().splitlines()[1:]]
BY_TECHNIQUE = {technique: puzzle for puzzle, _, _, technique in EXAMPLES}
#: By Arto Inkala.
BEYOND_THE_LADDER = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def replay(rating):
    """Take the steps on a set of (cell, value) pairs, checking each chain by the rules alone."""
    puzzle, solution = rating.result.puzzle, set(enumerate(rating.result.found[0]))
    cells, values = range(puzzle.side**2), range(1, puzzle.side + 1)
    groups = [{(cell, value) for value in values} for cell in cells]
    groups += [{(cell, value) for cell in house} for house in puzzle.houses() for value in values]
    homes = {}
    for group in groups:
        for pair in group:
            homes.setdefault(pair, []).append(group)

    def rivals(pair):
        return set().union(*homes[pair]) - {pair}

    placed = {(cell, value) for cell, value in enumerate(puzzle.cells) if value}
    left = {(cell, value) for cell in cells for value in puzzle.allowed(cell)}.difference(*map(rivals, placed))
    for step in rating.steps:
        for chain in step.chains:
            assert not chain[0].because
            for number, link in enumerate(chain[1:], 1):
                pair, causes = (link.cell, link.value), {(chain[i].cell, chain[i].value) for i in link.because}
                assert all(i < number and chain[i].holds != link.holds for i in link.because)
                if link.holds:
                    assert any(group & left == causes | {pair} for group in homes[pair])
                else:
                    assert causes and causes <= rivals(pair)
        assert set(step.placed) <= solution - placed and set(step.struck) <= left - solution
        assert step.placed or step.struck
        assert all(rivals(pair) & left <= set(step.struck) for pair in step.placed)
        left -= set(step.struck)
        placed |= set(step.placed)
    assert placed == left == solution


def made_batch(count, **choices):
    made = list(generate(count, seed=1, jobs=1, **choices))
    return Batch.of([each.puzzle for each in made]), Batch.of([each.solution for each in made]).givens


@pytest.mark.parametrize(("text", "theirs", "ours", "technique"), EXAMPLES, ids=list(BY_TECHNIQUE))
def test_each_technique(text, theirs, ours, technique):
    rating = rate(read_sudoku(text))
    assert (rating.rating, rating.technique, rating.lower_bound) == (float(ours), technique, False)
    assert rating.rating == pytest.approx(float(theirs), abs=0.11)
    hardest = max(rating.steps, key=lambda step: step.rating)
    assert (hardest.rating, hardest.technique) == (rating.rating, technique)
    assert bool(hardest.chains) == any(word in technique for word in ("cycle", "chain", "Nishio", "dynamic"))
    replay(rating)


def test_ratings_are_pinned_since_seeds_depend_on_them():
    ratings = rate_batch(*made_batch(1000))
    assert hashlib.sha256(bytes(ratings.tenths.tolist())).hexdigest()[:16] == "0f5d26fab70f9956"


def test_agreement_with_sukaku_explainer(cli):
    path = shared("puzzle-sets/rated.txt")
    theirs = np.array([float(line.split()[1]) for line in path.read_text().splitlines()])
    ours = np.array([each["rating"] for each in cli("sudoku", "rate", path, "--json").objects])
    assert (ours == theirs).mean() > 0.98


@pytest.mark.parametrize("ceiling", [9, 23, 42, 65, 71, 80, 90])
def test_a_ceiling_changes_no_rating_below_it(ceiling):
    batch, solutions = made_batch(150)
    whole, cut = rate_batch(batch, solutions), rate_batch(batch, solutions, ceiling)
    assert (cut.lower_bound == (whole.tenths > ceiling)).all()
    assert np.where(
        cut.lower_bound, (ceiling < cut.tenths) & (cut.tenths <= whole.tenths), cut.tenths == whole.tenths
    ).all()


def test_a_step_that_contradicts_the_solution_is_an_error():
    batch, solutions = made_batch(2)
    with pytest.raises(WrongAnswer, match="contradicts the solution"):
        rate_batch(batch, solutions[::-1])


def test_a_rating_can_be_cancelled():
    (cancel := threading.Event()).set()
    with pytest.raises(GaveUp):
        rate_batch(*made_batch(1), cancel=cancel)


def test_a_trial_says_so_and_bounds_the_rating(cli):
    rating = rate(read_sudoku(BEYOND_THE_LADDER))
    assert (rating.rating, rating.technique, rating.lower_bound) == (9.3, "trial", True)
    assert "a search finds no solution with" in next(step.text for step in rating.steps if step.technique == "trial")
    replay(rating)
    assert cli("sudoku", "rate", BEYOND_THE_LADDER, "--rating").lines == ["expert 9.3+ trial"]


@pytest.mark.parametrize(("box", "count"), [("2x2", 3), ("2x3", 40), ("4x2", 30), ("3x3", 40), ("3x4", 2)])
def test_every_size_reaches_its_solution(box, count):
    for made in generate(count, box=box, seed=1, jobs=1):
        rating = rate(made.puzzle)
        assert rating.difficulty == made.difficulty
        assert max(DIFFICULTIES.index(step.difficulty) for step in rating.steps) >= DIFFICULTIES.index(made.difficulty)
        replay(rating)


@pytest.mark.parametrize("width", [4, 5, 7])
def test_the_largest_grids_too(width):
    side, draw = width**2, random.Random(1)
    full = [(width * row + row // width + column) % side + 1 for row in range(side) for column in range(side)]
    rating = rate(Sudoku([value * (draw.random() > 0.08) for value in full]))
    assert rating.difficulty == "easy" and rating.rating <= 1.5
    replay(rating)


def test_pencil_marks_constrain_the_steps():
    """With no givens at all, deadly patterns must respect the marks."""
    draw, found = random.Random(1), 0
    while found < 4:
        marks = [{int(value), *draw.sample(range(1, 10), 4)} for value in SOLUTION]
        if (rating := rate(Sudoku(bytes(81), marks=marks))).difficulty:
            replay(rating)
            found += 1


def test_the_plain_output_is_the_name_alone(cli):
    nearly = "." + SOLUTION[1:]
    assert cli("sudoku", "rate", nearly, "--steps").lines == ["easy", "  naked single: r1c1 can only be 3"]
    numbered = ["easy 1.0 naked single", "  1.0 naked single: r1c1 can only be 3"]
    assert cli("sudoku", "rate", nearly, "--steps", "--rating").lines == numbered
    assert cli("sudoku", "rate", SIX_SOLUTIONS, CLASHING, "--rating")[:2] == (1, "multiple\nimpossible\n")


def test_json(cli, write):
    path = write("\n".join([BY_TECHNIQUE["forcing chain"], SIX_SOLUTIONS, SOLUTION, UNIQUE[1:]]))
    ran = cli("sudoku", "rate", path, "--json", "--steps")
    assert ran.code == 2
    assert [(each["difficulty"], each["rating"], each["technique"], each["lower_bound"]) for each in ran.objects] == [
        ("expert", 7.1, "forcing chain", False),
        (None, None, None, False),
        ("easy", 0.0, None, False),
        (None, None, None, False),
    ]
    chain = next(step for step in ran.objects[0]["steps"] if step["technique"] == "forcing chain")
    assert list(chain) == ["technique", "difficulty", "text", "struck", "placed", "rating", "cells", "chains"]
    assert list(chain["chains"][0][0]) == ["cell", "value", "holds", "because"]


def test_a_variant_is_refused_by_name():
    with pytest.raises(InputError, match="only the classic rules, not jigsaw"):
        rate(Sudoku(bytes(16), regions="AAAB" "ACBB" "CCDB" "CDDD"))  # fmt: skip
    for function in (rate, hint):
        with pytest.raises(InputError, match="for text use read_sudoku"):
            function(UNIQUE)


def test_hints_lead_to_the_solution_through_pencil_marks(cli):
    position, techniques = BY_TECHNIQUE["XY-wing"], []
    while (answer := cli("sudoku", "hint", position, "--json").objects[0])["step"]:
        position = answer["marks"]
        techniques.append(answer["step"]["technique"])
    assert "XY-wing" in techniques
    assert position.replace(".", "") == answer["solution"]


def test_a_hint_is_the_first_step():
    puzzle = read_sudoku(BY_TECHNIQUE["X-wing"])
    first, second, *_ = rate(puzzle).steps
    assert (hint(puzzle).step, hint(hint(puzzle).after).step) == (first, second)


@pytest.mark.parametrize(
    ("position", "code", "word"),
    [(SOLUTION, 0, "solved"), (IMPOSSIBLE, 1, "impossible"), (SIX_SOLUTIONS, 1, "multiple")],
)
def test_a_position_without_a_hint(cli, position, code, word):
    ran = cli("sudoku", "hint", position)
    assert (ran.code, ran.out.split(":")[0]) == (code, word)


def test_a_hint_draws_its_chain(tmp_path):
    current = hint(read_sudoku(BY_TECHNIQUE["forcing chain"]))
    while not current.step.chains:
        current = hint(current.after)
    circles = [shape for shape in current.sketch().shapes if isinstance(shape, Circle)]
    assert len(circles) == len(current.step.chains[0]) + len(current.step.placed or current.step.struck)
    save_picture(current, tmp_path / "hint.svg")
    assert f"{current.step.technique}, {current.step.rating}" in (tmp_path / "hint.svg").read_text()


def test_plain_generating_loads_no_stronger_technique():
    script = "import sys, gridproof.sudoku.generation.removal, gridproof.sudoku.generation.stream; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "gridproof.sudoku.rating.grading" in loaded and "gridproof.sudoku.rating.solver" not in loaded
