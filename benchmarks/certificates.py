"""Certifying and verifying puzzles, against another checkout: python benchmarks/certificates.py FILE CHECKOUT"""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import GRIDPROOF, best_of, heading, row

source, checkouts = Path(sys.argv[1]).resolve(), [Path(__file__).parents[1], Path(sys.argv[2])]


def command(checkout, *arguments):
    """`python -m` imports from the folder that it runs in. Exit 1 says that some puzzle is not unique."""

    def run():
        ran = subprocess.run([*GRIDPROOF, *arguments], cwd=checkout, capture_output=True, text=True, check=False)
        assert ran.returncode in ((0,) if arguments[0] == "verify" else (0, 1)), ran.stderr

    return run


with tempfile.TemporaryDirectory() as folder:
    files = [Path(folder, f"{number}.zip") for number in range(2)]
    certify = best_of(
        2, *(command(at, "sudoku", "solve", source, "--certificate", to) for at, to in zip(checkouts, files))
    )
    verify = best_of(2, *(command(at, "verify", file) for at, file in zip(checkouts, files)))
    heading("", "this checkout", "the other", "ratio")
    for name, (ours, theirs) in (
        ("certify, s", certify),
        ("verify, s", verify),
        ("both, s", map(sum, zip(certify, verify))),
        ("certificate, MB", [file.stat().st_size / 1e6 for file in files]),
    ):
        row(name, ours, theirs, ours / theirs)
