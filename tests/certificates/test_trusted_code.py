"""What `verify` loads, and that the manual names and counts the trusted files rightly."""

import json
import re
import subprocess
import sys

import pytest
from support import ROOT, SAMPLES

CHECK = ROOT / "gridproof/certificates/check"
#: For each row of the manual's table, a claim of that kind: its sample's version and its number there.
CLAIMS = [(1, 10), (2, 3), (1, 6), (2, 4), (1, 4), (3, 12), (1, 1), (2, 1), (3, 2), (3, 11)]
#: The command, with its child's work done in this process.
SCRIPT = """
import json, sys
from gridproof.certificates import archive, verifying
from gridproof.cli.main import main
from gridproof.processes import pool

def one_claim(call, limits, receive):
    with archive.opened(sys.argv[1]) as reader:
        receive(verifying._verdict(reader, int(sys.argv[2]), None, 1))

pool.run = one_claim
assert main(["verify", sys.argv[1]]) == 0
print(json.dumps([name for name in sys.modules if name.startswith(("gridproof.", "pysat", "ortools", "numpy"))]))
"""


def rows_of_the_manual():
    section = (ROOT / "docs/certificates.md").read_text().split("## What you trust")[1].split("\n## ")[0]
    rows = re.findall(r"^\|.*\| (.*\.py.*) \| (\d+) \|$", section, re.MULTILINE)
    return [(set(re.findall(r"`(\w+)\.py`", files)), int(lines)) for files, lines in rows]


def test_the_manual_counts_the_lines_of_every_trusted_file():
    rows = rows_of_the_manual()
    counted = [sum(len((CHECK / f"{name}.py").read_text().splitlines()) for name in files) for files, _ in rows]
    assert [lines for _, lines in rows] == counted
    assert set().union(*(files for files, _ in rows)) == {path.stem for path in CHECK.glob("[a-z]*.py")}
    assert len(rows) == len(CLAIMS)


@pytest.mark.parametrize(("row", "claim"), list(enumerate(CLAIMS)))
def test_verify_loads_what_the_manual_says_and_no_solver(row, claim):
    (version, number), rows = claim, rows_of_the_manual()
    command = [sys.executable, "-c", SCRIPT, SAMPLES / f"certificate-v{version}.zip", str(number)]
    *verdict, modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    loaded = [name.split(".") for name in json.loads(modules)]
    trusted = {name[3] for name in loaded if name[1:3] == ["certificates", "check"] and len(name) == 4}
    beside = rows[7][0] if verdict[0].endswith("minimal") else set()  # the refutation that shows it unique
    assert trusted == rows[0][0] | rows[row][0] | beside

    layers = {"certificates", "cli", "errors", "kernels", "modelling", "models", "processes", "puzzles", "result"}
    assert {name[1] for name in loaded if name[0] == "gridproof"} <= {*layers, "support"}
    assert {name[2] for name in loaded if name[:2] == ["gridproof", "models"] and len(name) > 2} == {"cnf"}
    assert not [name for name in loaded if "make" in name or name[0] in ("pysat", "ortools")]
    assert (["gridproof", "puzzles", "sudoku"] in loaded) == (row in (0, 6, 7, 9))
    assert (["gridproof", "modelling"] in loaded) == (row in (7, 8, 9))
    assert (["numpy"] in loaded) == (row > 1)
