"""What `verify --extract` writes is enough for someone who trusts none of our code."""

import json
import os
import re
import shutil
import subprocess

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from support import KILLER, SAMPLES, UNIQUE, shared
from tampering import lrat_refutes

import gridproof as gp
from gridproof.modelling import Model

needs_cake_lpr = pytest.mark.skipif(not shutil.which("cake_lpr"), reason="needs cake_lpr")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_sample_extracts(version, tmp_path):
    verdicts = gp.verify(SAMPLES / f"certificate-v{version}.zip", extract=tmp_path)
    for number, verdict in enumerate(verdicts, 1):
        claim = json.loads((tmp_path / f"{number}.json").read_text())
        assert (claim["claim"], claim["witnesses"]) == (verdict.statement, list(map(list, verdict.claim.found)))
        assert claim["to_check"]
        assert (tmp_path / f"{number}.lrat").exists() == (verdict.proof == "drat")
        if verdict.proof == "drat":
            formula = CNF(from_file=tmp_path / f"{number}.cnf")
            assert formula.comments[0] == f"c claim: {verdict.statement}"
            assert lrat_refutes(formula.clauses, (tmp_path / f"{number}.lrat").read_text())


def one_solution():
    model = Model()
    x, y, z = model.variable((0, 1)), *model.row(2, range(5))
    model.add(x + y + z == 8, y < z)
    return model


@pytest.mark.parametrize("puzzle", [gp.read_sudoku(UNIQUE), KILLER, gp.Diagonals(["\\#", "#."], 2), one_solution()])
def test_the_legend_reads_the_witness_out_of_the_formula(puzzle, tmp_path):
    """Without its last clause, which rules the one solution out, the formula has just that solution."""
    (solution,) = gp.solve(puzzle, every=True, certificate=tmp_path / "c.zip").found
    gp.verify(tmp_path / "c.zip", extract=tmp_path)
    legend = re.findall(r"^c legend (-?\d+) cell (\d+) value (\d+)", (tmp_path / "1.cnf").read_text(), re.MULTILINE)
    with Solver(bootstrap_with=CNF(from_file=tmp_path / "1.cnf").clauses[:-1]) as solver:
        assert solver.solve()
        true = set(solver.get_model())
    assert len(legend) > 5
    assert all((int(literal) in true) == (solution[int(cell)] == int(value)) for literal, cell, value in legend)


def cake_lpr_accepts(stem):
    files, small = [f"{stem}.cnf", f"{stem}.lrat"], {"CML_HEAP_SIZE": "1000", "CML_STACK_SIZE": "200"}
    ran = subprocess.run(["cake_lpr", *files], capture_output=True, text=True, env=os.environ | small, check=False)
    return ran.stdout.strip() == "s VERIFIED UNSAT"


@needs_cake_lpr
def test_a_verified_checker_accepts_15x15_and_refuses_a_damaged_proof(tmp_path):
    gp.solve(gp.Diagonals.empty(15), backend="cadical195", certificate=tmp_path / "c.zip")
    assert gp.verify(tmp_path / "c.zip", extract=tmp_path)
    assert cake_lpr_accepts(tmp_path / "1")
    lines = (tmp_path / "1.lrat").read_text().splitlines(keepends=True)
    lines.remove(next(line for line in lines[len(lines) // 2 :] if " d " not in line))
    (tmp_path / "1.lrat").write_text("".join(lines))
    assert not cake_lpr_accepts(tmp_path / "1")


@needs_cake_lpr
def test_a_verified_checker_accepts_every_published_variant(tmp_path):
    results = list(gp.solve_many(shared("variants/published.jsonl"), certificate=tmp_path / "c.zip"))
    assert gp.verify(tmp_path / "c.zip", extract=tmp_path)
    refuted = [number for number, result in enumerate(results, 1) if result.status != "multiple"]
    assert refuted
    assert [number for number in refuted if not cake_lpr_accepts(tmp_path / str(number))] == []
