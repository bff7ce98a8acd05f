"""A kind that was written against a release, with an encoder and a solver of its own but no model."""

import json
import shutil
import subprocess
import sys
import tomllib
from itertools import combinations

import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from support import ROOT, install

from gridproof import InputError, WrongAnswer, load_comparison, solve
from gridproof.engine import catalog
from gridproof.processes import pool
from gridproof.puzzles.kinds import kinds

EXAMPLE = ROOT / "tests/puzzles/released_queens"
LIARS = """
from queens import Exhaustive

class Modest(Exhaustive):
    name = "modest"

    def maximise(self, problem, run):
        run.found([1] + [0] * (problem.side**2 - 1))
        run.bound(1)

class Overflows(Exhaustive):
    name = "overflows"

    def maximise(self, problem, run):
        run.found([1, 0, 0, 0, 0, 1])
        run.bound(2)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queens")
    shutil.copy(EXAMPLE / "queens.py", folder)
    (folder / "liars.py").write_text(LIARS)
    env = install(folder, tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"])

    def forget():
        for found in (kinds, catalog.backends, catalog.encoders):
            found.cache_clear()
        pool.stop_all()

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", env["PYTHONPATH"])
        forget()
        yield __import__("queens")
    del sys.modules["queens"]
    forget()


pytestmark = pytest.mark.usefixtures("installed")


def most_queens(side):
    cells = [divmod(cell, side) for cell in range(side * side)]

    def peaceful(queens):
        return all(r != s and c != d and abs(r - s) != abs(c - d) for (r, c), (s, d) in combinations(queens, 2))

    return max(number for number in range(side + 1) if any(map(peaceful, combinations(cells, number))))


def test_every_backend_that_fits_agrees_with_brute_force(installed):
    present = {name: each for name, each in catalog.backends().items() if not name.endswith(":") and each.version()}
    names = [name for name, each in present.items() if each.takes & {"cnf", "linear", "queens"}]
    assert {"queen-search", "cadical195", "rc2"} <= set(names)
    for side in range(1, 5):
        results = [solve(installed.Queens(side), backend=name) for name in ("auto", *names)]
        assert {(result.status, result.objective) for result in results} == {("optimal", most_queens(side))}


def test_the_command_solves_and_cross_checks_it(installed):
    command = [sys.executable, "-m", "gridproof", "solve", "queens:6", "--cross-check", "--json"]
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (answer["objective"], answer["status"], answer["evidence"]) == (6, "optimal", "cross-checked")
    assert answer["notes"] == ["cross-checked by queen-search"]


def test_a_lie_about_the_optimum_is_caught(installed):
    liars = __import__("liars")
    assert str(solve(installed.Queens(4), backend=liars.Modest())) == "1 queen, optimal"
    with pytest.raises(WrongAnswer, match="disagree"):
        solve(installed.Queens(4), backend=liars.Modest(), cross_check=True)
    with pytest.raises(WrongAnswer, match="6 cells, not 4"):
        solve(installed.Queens(2), backend=liars.Overflows())


def test_it_is_compared(cli, tmp_path):
    backends = ["--backend", "queen-search", "--backend", "glucose4"]
    ran = cli("compare", "queens:3", "queens:5", *backends, "--out", tmp_path / "out")
    runs = load_comparison(tmp_path / "out").frame()
    assert (ran.code, list(runs.status), sorted(runs.objective)) == (0, ["optimal"] * 4, [2, 2, 5, 5])


def test_it_is_exported_and_decoded(cli, tmp_path, write):
    cli("encode", "queens:3", "-o", model := tmp_path / "queens.wcnf")
    with RC2(WCNF(from_file=str(model))) as solver:
        literals = " ".join(map(str, solver.compute()))
    assert cli("decode", model, write(f"s OPTIMUM FOUND\no 1\nv {literals}\n")).lines[-1] == "2 queens, optimal"


def test_its_witness_is_certified_and_its_optimum_is_not(cli, tmp_path):
    ran = cli("solve", "queens:5", "--certificate", tmp_path / "proof.zip", "--json")
    (answer,) = ran.objects
    assert (ran.code, answer["status"], answer["evidence"], answer["stopped"]) == (3, "optimal", "solver", "effort")
    assert answer["notes"][0].startswith("not certified")
    (verdict,) = cli("verify", tmp_path / "proof.zip", "--json").objects
    assert [verdict[key] for key in ("valid", "status", "objective", "proof")] == [True, "feasible", 5, "witness"]


def test_it_is_drawn(cli, tmp_path):
    assert cli("solve", "queens:4", "--picture", tmp_path / "queens.svg").code == 0
    assert "4 queens, optimal" in (tmp_path / "queens.svg").read_text()


def test_what_it_cannot_have_is_refused_by_name(installed, cli, tmp_path):
    with pytest.raises(InputError, match="a queens instance takes no target"):
        solve(installed.Queens(4), count=True)
    assert "propagate cannot solve a queens instance" in cli("solve", "queens:4", "--backend", "propagate").err
    assert "is for model, not queens" in cli("encode", "queens:4", "-o", tmp_path / "m.lp", "--encoding", "model").err
    ran = cli("solve", "queens:many")
    assert (ran.code, "queens:many" in ran.err) == (2, True)
