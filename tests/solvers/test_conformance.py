"""Every encoder with every backend that fits it, against brute force. New plug-ins are picked up."""

from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import OUTSIDE, if_installed
from support import (
    EXPECTED,
    IMPOSSIBLE,
    MAXIMA,
    SIX_SOLUTIONS,
    SOLUTION,
    UNIQUE,
    all_solutions,
    boards,
    size,
    small_sudokus,
    wanted_layouts,
)

from gridproof import Diagonals, InputError, Sudoku, read_sudoku, solve, solve_many
from gridproof.contracts import Ability, Question
from gridproof.engine import catalog, choosing

BUILT_IN = {name: each for name, each in catalog.backends().items() if each.version() and not name.endswith(":")}


def pairs(puzzle):
    """A program of each family gets its default encoding, since it is started afresh for each solution."""
    for (name, solver), encoding in product(BUILT_IN.items(), [None, *catalog.encoders()]):
        encoder = catalog.encoders().get(encoding)
        if encoder.kind == puzzle.kind and encoder.needs <= solver.takes if encoder else puzzle.kind in solver.takes:
            yield pytest.param({"backend": name, "encoding": encoding}, id=f"{name}-{encoding}")
    for name, backend in OUTSIDE.items():
        yield pytest.param({"backend": backend}, id=name, marks=if_installed(backend))


def variants(kind, *backends):
    """Each encoding in each variant that keeps every solution, and these backends with their defaults."""
    choices = [{"backend": backend} for backend in backends]
    for name, encoder in catalog.encoders().items():
        if encoder.kind == kind and encoder.keeps_every_solution:
            backend = "glucose4" if "cnf" in encoder.needs else "cpsat"
            choices += [
                {"backend": backend, "encoding": f"{name}:{each}" if each else name}
                for each in encoder.variants or [""]
            ]
    return pytest.mark.parametrize("choices", choices, ids=lambda each: each.get("encoding", each["backend"]))


def able(puzzle, question, choices):
    with suppress(InputError):
        return choosing.choose(puzzle, question, **choices)


@pytest.mark.parametrize("choices", list(pairs(Diagonals.empty(3))))
def test_diagonals(choices):
    n = 4 if choices["backend"] == "construct" else 3  # counting alone settles only an even side
    best, most = solve(Diagonals.empty(n), **choices), MAXIMA[n - 1]
    assert (best.status, best.diagonals, best.upper_bound) == ("optimal", most, most)
    assert solve(Diagonals.empty(n, target=4), **choices).diagonals == 4
    assert solve(Diagonals.empty(n, target=most + 1), **choices).status == "impossible"
    board = Diagonals(["/..", "..#"])
    if able(board, Question(None), choices):
        listed = solve(board, every=True, seed=3, **choices)
        assert listed.complete
        assert sorted(listed.found) == sorted(wanted_layouts(board))


@pytest.mark.parametrize("choices", list(pairs(Sudoku.empty())))
def test_sudoku(choices):
    unique = solve(read_sudoku(UNIQUE), **choices)
    assert (unique.status, str(unique.solution)) == ("unique", SOLUTION)
    assert solve(read_sudoku(IMPOSSIBLE), **choices).status == "impossible"
    assert solve(read_sudoku(SOLUTION), **choices).status == "unique"
    counted = solve(read_sudoku(SIX_SOLUTIONS), count=True, **choices)
    assert (counted.status, counted.count, counted.complete) == ("multiple", 6, True)
    # A solver that is kept must forget what it blocked.
    repeated = solve_many(
        [read_sudoku(text) for text in (UNIQUE, SIX_SOLUTIONS, UNIQUE, IMPOSSIBLE)], jobs=1, **choices
    )
    assert [result.status for result in repeated] == ["unique", "multiple", "unique", "impossible"]


@variants("diagonals", "backtrack", "sweep", "rc2", "auto")
@given(board=boards(3, 3))
def test_random_boards(choices, board):
    layouts, result = wanted_layouts(board), solve(board, count=True, limit=60, **choices)
    assert (result.count, result.complete) == (min(len(layouts), 60), len(layouts) < 60)
    assert result.status == ("impossible" if not layouts else "optimal" if board.maximises else "feasible")
    assert result.diagonals == (size(min(layouts)) if layouts else None)


@variants("sudoku", "superposition", "bitmask", "rc2", "auto")
@given(puzzle=small_sudokus())
def test_random_sudokus(choices, puzzle):
    solutions, result = all_solutions(puzzle), solve(puzzle, every=True, **choices)
    assert sorted(result.found) == sorted(solutions)
    assert result.status == ["impossible", "unique", "multiple"][min(len(solutions), 2)]


@variants("sudoku", "superposition", "bitmask")
def test_boxes_that_are_not_square(choices):
    text = "4...5...3.....6..2....1.2.1..4..4..."
    solutions = {"2x3": "412653563241146532325416251364634125", "3x2": "462153523461136542345216251634614325"}
    for box, solution in solutions.items():
        result = solve(read_sudoku(text, box=box), **choices)
        assert (result.status, str(result.solution)) == ("unique", solution)


@given(st.randoms(use_true_random=False), st.booleans())
def test_bitboard_counts_as_a_sat_solver_does(random, pencilled):
    solution, keep = read_sudoku(SOLUTION).cells, random.sample(range(81), 30)
    cells = [solution[cell] if cell in keep else 0 for cell in range(81)]
    cells[random.randrange(81)] = random.randrange(10)
    marks = [set(range(1, 10)) - {random.randrange(1, 200)} for _ in cells] if pencilled else None
    counts = {
        solve(Sudoku(cells, marks=marks), count=True, limit=200, backend=each).count
        for each in ("bitboard", "bitmask", "glucose4")
    }
    assert len(counts) == 1


@pytest.mark.parametrize(
    ("backend", "encoding", "n"),
    [
        ("cadical195", "classes", 13),
        ("cadical195", "mirrored", 11),
        ("cpsat", "points", 13),
        ("scip", "points", 7),
        ("rc2", "holes", 7),
        ("backtrack", None, 6),
    ],
)
def test_published_maxima(backend, encoding, n):
    for side in range(1, n + 1, 2 if encoding == "mirrored" else 1):
        result = solve(Diagonals.empty(side), backend=backend, encoding=encoding)
        assert (result.status, result.diagonals) == ("optimal", MAXIMA[side - 1])


def test_the_largest_grid():
    cells = [(7 * (row % 7) + row // 7 + column) % 49 + 1 for row in range(49) for column in range(49)]
    puzzle = Sudoku([value if cell % 5 else 0 for cell, value in enumerate(cells)])
    assert read_sudoku(str(puzzle)) == puzzle
    assert solve(puzzle, first=True, cross_check=True).evidence == "cross-checked"


def test_engines_that_claim_proofs_write_valid_ones(tmp_path):
    for name, backend in catalog.backends().items():
        if Ability.PROOFS in backend.abilities:
            for puzzle in (Diagonals.empty(5), read_sudoku(EXPECTED["euler-96.txt"][0]["puzzle"])):
                result = solve(puzzle, backend=name, certificate=tmp_path / "proof.zip")
                assert (result.evidence, result.notes) == ("certified", ()), name
