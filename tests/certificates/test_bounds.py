"""The proofs `theorem` and `weights`."""

import json
import random
import re
import shutil
import subprocess
import zipfile
from itertools import product

import numpy as np
import pytest
from gridproof.solvers.construct import PLUGINS
from hypothesis import given
from support import MAXIMA, ROOT, boards, shared, size, wanted_layouts
from tampering import reason, with_claim

import gridproof as gp
from gridproof.certificates.check import theorem, weights
from gridproof.certificates.check.claim import Refused
from gridproof.contracts import Run

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="needs Coq")


def test_the_formula_gives_the_published_squares():
    assert [theorem.maximum(n, n) for n in range(1, len(MAXIMA) + 1)] == MAXIMA


def test_the_sweep_agrees_wherever_it_reaches_quickly():
    sizes = [*product(range(1, 14), repeat=2), *product(range(15, 42, 2), (3, 7, 11))]
    for sides, result in zip(sizes, gp.solve_many([gp.Diagonals.empty(*each) for each in sizes], backend="sweep")):
        assert (result.status, result.diagonals) == ("optimal", theorem.maximum(*sides))


def test_the_construction_meets_it():
    draw = random.Random(0)
    sizes = [*product(range(1, 46), repeat=2), *((draw.randint(1, 1000), draw.randint(1, 1000)) for _ in range(12))]
    for rows, columns in sizes:
        sent = {}
        PLUGINS[0].maximise(board := gp.Diagonals.empty(rows, columns), Run(send=sent.__setitem__))
        assert not any(board.violations(layout := bytes(sent["solution"])))
        assert len(layout) - layout.count(0) == sent["bound"] == theorem.maximum(rows, columns)


@needs_coq
def test_coq_computes_the_same_bound(tmp_path):
    sizes = [*product(range(24), repeat=2), (101, 101), (31, 41), (75, 199)]
    listed = "; ".join(f"bound {rows} {columns}" for rows, columns in sizes)
    proof = (ROOT / "proofs/Diagonals.v").read_text()
    (tmp_path / "Values.v").write_text(f"{proof}\nEval vm_compute in [{listed}].\n")
    printed = subprocess.run(["coqc", "Values.v"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert list(map(int, re.findall(r"\d+", printed.partition("= [")[2]))) == [theorem.maximum(*each) for each in sizes]


def test_a_theorem_certificate_fits_only_its_instance(tmp_path):
    path = tmp_path / "c.zip"
    assert gp.solve(gp.Diagonals.empty(101, target=5169), certificate=path).status == "impossible"
    assert [verdict.proof for verdict in gp.verify(path)] == ["theorem"]
    instance = json.loads(zipfile.ZipFile(path).read("1/claim.json"))["instance"]
    assert "proves at most 5168" in reason(with_claim(path, upper_bound=5167))
    assert "shows only unknown" in reason(with_claim(path, instance=instance | {"target": 5168}))
    assert "proves at most" in reason(with_claim(path, instance=instance | {"board": ["." * 102] * 101}))
    sudoku = {"kind": "sudoku", **gp.Sudoku.empty().to_stored()}
    assert "says nothing of this sudoku" in reason(with_claim(path, instance=sudoku))


def test_a_weights_certificate_fits_only_its_instance(tmp_path):
    draw = random.Random(0)
    board = gp.Diagonals(["".join(draw.choices(".#", (9, 1), k=20)) for _ in range(20)])
    result = gp.solve(board, backend="anneal", certificate=(path := tmp_path / "c.zip"))
    assert (result.evidence, [verdict.proof for verdict in gp.verify(path)]) == ("certified", ["weights"])
    instance = json.loads(zipfile.ZipFile(path).read("1/claim.json"))["instance"]
    lowered = {"status": "unknown", "witnesses": []}
    assert "proves at most" in reason(with_claim(path, **lowered, upper_bound=result.upper_bound - 1))
    assert "too light" in reason(with_claim(path, instance=instance | {"board": ["." * 20] * 20}))
    assert "for a 20x20 board" in reason(with_claim(path, **lowered, instance=instance | {"board": ["." * 21] * 20}))


def by_definition(board, unit, places, rings):
    """The bound that some weights prove, or None, in plain loops."""
    line, points = board.columns + 1, (board.rows + 1) * (board.columns + 1)

    def taken_by(row, column, symbol):
        corners = (0, line + 1) if symbol == "\\" else (1, line)
        return {*(row * line + column + corner for corner in corners), points + row * board.columns + column}

    cells = [(row, column, symbol) for row, text in enumerate(board.board) for column, symbol in enumerate(text)]
    placed = [taken_by(*cell) for cell in cells if cell[2] in "/\\"]
    for (row, column, symbol), kind in product(cells, "/\\"):
        taken = taken_by(row, column, kind)
        weight = sum(places[place] for place in taken)
        weight += sum(own for own, entries in rings if sum(entry in taken for entry in entries) >= 2)
        if symbol == "." and not any(taken & other for other in placed) and weight < unit:
            return None
    return len(placed) + (sum(places) + sum(own * (len(entries) // 2) for own, entries in rings)) // unit


def stored(board, unit, places, rings):
    ring_parts = [own for own, _ in rings] + [len(entries) for _, entries in rings]
    numbers = [board.rows, board.columns, unit, len(rings), *places, *ring_parts]
    return np.array(numbers + [entry for _, entries in rings for entry in entries], "<u4").tobytes()


def verdict(board, data):
    try:
        return weights.upper_bound(board, lambda name: data)
    except Refused:
        return None


@given(boards())
def test_random_weights_get_the_verdict_of_the_definition(board):
    draw, count = random.Random(str(board)), (board.rows + 1) * (board.columns + 1) + len(board.givens)
    best = max(map(size, wanted_layouts(board.with_target(None))), default=None)
    for _ in range(60 if best is not None else 0):
        rings = [
            (draw.randint(0, 4), draw.choices(range(count), k=draw.randint(0, 12))) for _ in range(draw.randrange(5))
        ]
        proof = draw.randint(1, 5), [draw.randint(0, 3) for _ in range(count)], rings
        assert (bound := verdict(board, stored(board, *proof))) == by_definition(board, *proof)
        assert bound is None or bound >= best


def test_malformed_weights_are_refused(monkeypatch):
    board, places = gp.Diagonals.empty(1, 2), [1] * 8
    good = stored(board, 3, places, [(0, [7])])
    assert verdict(board, good) == 2
    other_boards = (stored(gp.Diagonals.empty(*each), 3, places, []) for each in ((2, 1), (1, 1), (2, 2)))
    for data in (b"", good[:12], good[:16], good[:-1], good[:-4], good + bytes(4), *other_boards):
        assert verdict(board, data) is None
    assert verdict(board, stored(board, 0, places, [])) is verdict(board, stored(board, 3, places, [(0, [8])])) is None
    assert weights.MAX_NUMBERS == 1 << 24  # the stated limit, which keeps every sum within 64 bits
    for limit, bound in ((len(good) // 4, 2), (len(good) // 4 - 1, None)):
        monkeypatch.setattr(weights, "MAX_NUMBERS", limit)
        assert verdict(board, good) == bound


def test_a_public_board_is_certified(tmp_path):
    result = gp.solve(gp.read_board(shared("boards/blocked-60-10.txt")), certificate=tmp_path / "c.zip")
    assert (result.status, result.diagonals, result.evidence) == ("optimal", 1823, "certified")
