"""How the command ends, and which release it says that it is."""

import json
import os
import subprocess

import pytest
from support import COMMAND, ROOT

import gridproof
from gridproof.cli.commands import backends


@pytest.mark.parametrize("crash", [ZeroDivisionError("two\nlines"), SystemExit(1), SystemExit("no"), BaseException()])
def test_a_crash_is_one_line_and_never_means_no(cli, monkeypatch, crash):
    def run(_):
        raise crash

    monkeypatch.setattr(backends, "run", run)
    ran = cli("backends")
    (line,) = ran.err.splitlines()
    assert ran.code == 4
    assert line.startswith(f"gridproof: crashed with {type(crash).__name__}")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize("closed", [">&-", "2>&-"])
def test_a_closed_stream_leaves_the_exit_code_alone(closed):
    assert subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *COMMAND, "diagonals", "3"]).returncode == 0


def test_this_release_has_a_number_of_its_own():
    lines = [
        line
        for path in ROOT.glob("tests/samples/comparison-v[12]/runs.jsonl")
        for line in path.read_text().splitlines()
    ]
    released = {json.loads(line)["machine"]["gridproof"] for line in lines}
    assert "0.1.0" in released
    assert gridproof.__version__ not in released
    printed = subprocess.run([*COMMAND, "--version"], capture_output=True, text=True, check=True).stdout
    assert printed == f"gridproof {gridproof.__version__}\n"
    (run,) = gridproof.compare(["diagonals:2"], backends=["glucose4"], encodings=["classes"]).runs
    assert run["machine"]["gridproof"] == gridproof.__version__
