"""The queens of examples/ state a model, and so reach every family of solvers and a proof."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from support import ROOT, install

EXAMPLE = ROOT / "examples/queens"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queens")
    shutil.copy(EXAMPLE / "queens.py", folder)
    env = install(folder, tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"])

    def run(*arguments):
        done = subprocess.run([sys.executable, *arguments], capture_output=True, env=env, cwd=folder, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize("backend", ["cadical195", "cpsat"])
def test_it_is_solved_and_cross_checked(run, backend):
    answer = run("-m", "gridproof", "solve", "queens:3", "--backend", backend, "--cross-check", "--json")
    assert (answer["objective"], answer["status"], answer["evidence"]) == (2, "optimal", "cross-checked")


def test_its_optimum_is_certified(run):
    assert run("-m", "gridproof", "solve", "queens:5", "--certificate", "q.zip", "--json")["evidence"] == "certified"
    verdict = run("-m", "gridproof", "verify", "q.zip", "--json")
    assert (verdict["valid"], verdict["status"], verdict["objective"]) == (True, "optimal", 5)


def test_its_model_agrees_with_its_checker(run):
    assert run("-c", "import gridproof, queens; print(gridproof.check_model(queens.Queens(4), trials=200))") > 100
