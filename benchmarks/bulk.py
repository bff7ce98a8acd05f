"""9x9 Sudoku in bulk, beside tdoku and qqwing: python benchmarks/bulk.py SETS_FOLDER TDOKU_LIBRARY

The library is any shared object that exports tdoku's TdokuSolverDpllTriadSimd. qqwing must be on the path.
"""

import ctypes
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numba
import numpy as np
from harness import best_of, gridproof, heading, row

from gridproof import generate
from gridproof.engine import catalog, stream
from gridproof.engine.options import Options
from gridproof.formats.sudoku.sources import read_batches
from gridproof.puzzles.batch import Batch

sets, tdoku = Path(sys.argv[1]), ctypes.CDLL(sys.argv[2]).TdokuSolverDpllTriadSimd
tdoku.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p]
tdoku.restype = ctypes.c_size_t
bitboard = catalog.find_backend("bitboard")
bitboard.load()


@numba.njit
def tdoku_counts(lines):
    """Called from compiled code, so that tdoku pays nothing for Python."""
    counts, solution, guesses = np.empty(len(lines), np.int64), np.empty(82, np.uint8), np.empty(1, np.uint64)
    for i in range(len(lines)):
        counts[i] = tdoku(lines[i].ctypes.data, 2, 0, solution.ctypes.data, guesses.ctypes.data)
    return counts


def through_the_pipeline(pages, jobs):
    assert all((answers.counts == 1).all() for _, answers in stream.solve_all(pages, Options(jobs=jobs)))


heading("set", "bitboard, µs", "tdoku, µs", "qqwing, µs", "time against tdoku", "speed against qqwing")
for name in ("17-clue", "top1465", "hardest-11plus"):
    pages = list(read_batches(sets / f"{name}.txt"))
    batch = Batch(pages[0].box, np.vstack([page.givens for page in pages]))
    lines = np.pad(np.frombuffer(b".123456789", np.uint8)[batch.givens], ((0, 0), (0, 1)), constant_values=10)
    assert (bitboard.solve_many(batch, 2)[0] == tdoku_counts(lines)).all()
    command = ["qqwing", "--solve", "--count-solutions", "--one-line"]
    qqwing = partial(subprocess.run, command, input=lines[:300].tobytes(), capture_output=True, check=True)
    times = best_of(3, partial(bitboard.solve_many, batch, 2), partial(tdoku_counts, lines), qqwing)
    mine, fastest, slow = np.array(times) / [len(batch), len(batch), 300] * 1e6
    row(name, mine, fastest, slow, mine / fastest, slow / mine)

heading("hardest-11plus three times, solved and checked", "one job, s", "two jobs, s", "speed-up")
one, two = best_of(3, *(partial(through_the_pipeline, pages * 3, jobs) for jobs in (1, 2)))
row("", one, two, one / two)

heading("command", "s", "MB, all processes")
easy = [f"{made.puzzle}\n" for made in generate(5000, seed=0, difficulty="easy")]
with tempfile.TemporaryDirectory() as folder:
    for number in (100_000, 1_000_000):
        (path := Path(folder, "easy.txt")).write_text("".join(islice(cycle(easy), number)))
        row(f"solve {number:,} easy puzzles", *gridproof("sudoku", "solve", path, keep=False)[:2])
gridproof("sudoku", "audit", sets / "top1465.txt")  # compiles
row("audit 17-clue.txt", *gridproof("sudoku", "audit", sets / "17-clue.txt")[:2])
