"""Solve and certify ISS's puzzles on one core: python benchmarks/iss.py ISS.jsonl [SECONDS]

It lists each puzzle that is not certified within the limit, or whose verdict or solution is not the one on its line.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import heading, row

import gridproof as gp

limit = float(sys.argv[2]) if sys.argv[2:] else 60
tally = Counter()
heading("line", "name", "status", "ISS's verdict", "evidence", "s")
with tempfile.TemporaryDirectory() as folder:
    for number, line in enumerate(map(json.loads, Path(sys.argv[1]).read_text().splitlines()), 1):
        start = time.perf_counter()
        result = gp.solve(gp.read_sudoku(line["text"]), jobs=1, timeout=limit, certificate=Path(folder, "proof.zip"))
        is_same_grid = result.status != "unique" or result.to_json()["solution"] == line["solution"]
        agrees = result.status == line["verdict"] and is_same_grid
        certified = result.evidence == "certified" and not result.stopped
        tally.update(puzzles=1, agree=agrees, certified=certified)
        if not agrees or not certified:
            row(number, line["name"], result.status, line["verdict"], result.evidence, time.perf_counter() - start)
heading(*tally)
row(*tally.values())
