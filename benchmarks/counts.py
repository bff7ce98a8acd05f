"""Counting best layouts: python benchmarks/counts.py --certify 1 25 --verify 20 25 --beside OTHER_CHECKOUT"""

import argparse
import tempfile
from pathlib import Path

from harness import GRIDPROOF, gridproof, heading, row, timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--certify", type=int, nargs=2, default=(1, 0), metavar="N", help="the first and the last square")
parser.add_argument("--verify", type=int, nargs="*", default=[], metavar="N", help="those of them to verify again")
parser.add_argument("--beside", type=Path, help="a checkout of another version, to time `diagonals N --count` against")
parser.add_argument("--boards", nargs="*", default=[5, 8, 10, 13, 14, 15, 16, 17, 18, 19, 20, 21, 23])
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()
jobs = ("--jobs", arguments.jobs) if arguments.jobs else ()


def costs(command):
    return command.seconds, command.cpu_seconds, command.megabytes


def count_in(checkout, board):
    return timed(
        "env", "-C", checkout, f"PYTHONPATH={checkout}", *GRIDPROOF, "diagonals", board, "--count", "--json", *jobs
    )


with tempfile.TemporaryDirectory() as folder:
    certificate = Path(folder, "certificate.zip")
    gridproof("diagonals", 9, "--count", "--certificate", certificate)  # compiles
    if squares := range(arguments.certify[0], arguments.certify[1] + 1):
        heading("n", "maximum", "best layouts", "certify, s", "CPU, s", "MB", "verify, s", "CPU, s", "MB")
    for n in squares:
        certified = gridproof("diagonals", n, "--count", "--certificate", certificate, "--json", *jobs)
        claim, verifying = certified.json, ("", "", "")
        assert claim["evidence"] == "certified" and claim["complete"]
        if n in arguments.verify:
            verified = gridproof("verify", certificate, "--json")
            assert verified.json["valid"] and verified.json["count"] == claim["count"]
            verifying = costs(verified)
        row(n, claim["diagonals"], claim["count"], *costs(certified), *verifying)

if arguments.beside:
    checkouts = arguments.beside.resolve(), Path(__file__).resolve().parents[1]
    count_in(checkouts[0], 9)  # compiles
    heading("board", "other, s", "CPU, s", "MB", "this, s", "CPU, s", "MB", "time ratio", "CPU ratio")
    for board in arguments.boards:
        other, this = (count_in(checkout, board) for checkout in checkouts)
        assert this.json["complete"] and this.json["count"] == other.json["count"]
        row(board, *costs(other), *costs(this), this.seconds / other.seconds, this.cpu_seconds / other.cpu_seconds)
