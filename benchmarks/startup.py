"""Whole commands and single calls, beside a release, tdoku and qqwing.

    python benchmarks/startup.py SETS_FOLDER RELEASE_CHECKOUT [SECTION...]

The section `warm` holds each command to its allowance: 60 ms or a fifth more than the release takes. The section
`tdoku` needs tdoku's example `solve` on the path, named `tdoku`, and `generating` needs qqwing. It all needs Linux.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness import best_of, heading, row

SETS, RELEASE = (Path(each).absolute() for each in sys.argv[1:3])
NOW = Path(__file__).absolute().parents[1]
PUZZLE = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
WARM = [
    "diagonals 5 --backend cadical195 --cross-check",
    "diagonals 9 --backend sweep",
    f"sudoku solve {PUZZLE}",
    "sudoku solve top1465.txt",
    "sudoku solve killer.jsonl",
    "sudoku solve few.txt --certificate new.zip",
    "verify old.zip",
    "sudoku generate -n 1 --seed 1",
    "sudoku generate -n 1 --seed 1 --variant killer",
    "sudoku rate few.txt",
    f"sudoku hint {PUZZLE}",
    "sudoku audit few.txt",
]

LOOP = """
import sys, time, gridproof as gp
puzzles = list(gp.read_sudokus(sys.argv[1]))
def call(number): {}
call(0)
start, calls = time.perf_counter(), 0
while time.perf_counter() - start < 1.5:
    call(calls := calls + 1)
print((time.perf_counter() - start) / calls)
"""
EASY_MILLION = """
import numpy as np, gridproof as gp
made = [each.puzzle for each in gp.generate(2000, seed=0, difficulty="easy")]
np.save("easy.npy", np.tile(np.array([list(puzzle.cells) for puzzle in made], np.uint8), (500, 1)))
"""
SOLVE_ARRAY = "import numpy as np, gridproof as gp; assert (gp.solve_array(np.load('easy.npy')).counts == 1).all()"


def run(*command, stdin=os.devnull, keep=False):
    with Path(stdin).open("rb") as given:
        output = subprocess.PIPE if keep else subprocess.DEVNULL
        words = list(map(str, command))
        return subprocess.run(words, stdin=given, stdout=output, stderr=subprocess.DEVNULL, check=True).stdout


def python(checkout, *arguments, **settings):
    return partial(run, "env", f"PYTHONPATH={checkout}", sys.executable, *arguments, **settings)


def command(checkout, *arguments, **settings):
    return python(checkout, "-m", "gridproof", *arguments, **settings)


def both(*arguments, **settings):
    return [command(checkout, *arguments, **settings) for checkout in (NOW, RELEASE)]


def against(name, times):
    ours, theirs = times
    row(name, ours, theirs, ours / theirs)


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def warm():
    Path("top1465.txt").symlink_to(SETS / "top1465.txt")
    for words in (
        "sudoku generate -n 5 --seed 1 -o few.txt",
        "sudoku generate -n 1 --seed 1 --variant killer -o killer.jsonl",
        "sudoku solve few.txt --certificate old.zip",
    ):
        command(RELEASE, *words.split())()
    heading("warm command", "now, ms", "release, ms", "allowed, ms", "within it")
    for words in WARM:
        ours, theirs = (1000 * seconds for seconds in best_of(9, *both(*words.split())))  # the first turn may compile
        allowed = max(theirs + 60, theirs * 1.2)
        row(words.replace(PUZZLE, "PUZZLE"), ours, theirs, allowed, "yes" if ours <= allowed else "NO")


def cold():
    heading("with an empty cache", "now, s", "release, s", "ratio")
    commands = [each.args for each in both("sudoku", "generate", "-n", 1, "--seed", 1)]
    tasks = [partial(run, "env", f"GRIDPROOF_CACHE_DIR={tempfile.mkdtemp(dir='.')}", *words) for words in commands]
    against("generate -n 1", best_of(1, *tasks))


def tdoku():
    heading("whole command, one core", "now, s", "tdoku, s", "ratio")
    with one_core():
        for name, repeats in (("17-clue", 5), ("hardest-11plus", 2)):
            path = SETS / f"{name}.txt"
            ours, theirs = command(NOW, "sudoku", "solve", path), partial(run, "tdoku", 2, stdin=path)
            against(f"solve {name}", best_of(repeats, ours, theirs))


def calls():
    heading("in a loop", "now, ms", "release, ms", "ratio")
    for name, body in (
        ("gp.solve, top1465", "assert gp.solve(puzzles[number % len(puzzles)]).status == 'unique'"),
        ("next(gp.generate(1))", "next(gp.generate(1, seed=number))"),
    ):
        printed = (python(each, "-c", LOOP.format(body), SETS / "top1465.txt", keep=True)() for each in (NOW, RELEASE))
        against(name, [1000 * float(seconds) for seconds in printed])


def generating():
    heading("minimal 9x9, one core", "now, a second", "qqwing, a second", "ratio")
    ours, released = both("sudoku", "generate", "--seed", 1, "-n", 3000, keep=True)
    assert ours() == released(), "the seed gives other puzzles"
    with one_core():
        many = command(NOW, "sudoku", "generate", "--seed", 1, "-n", 50_000)
        now, qqwing = best_of(1, many, partial(run, "qqwing", "--generate", 1000, "--one-line"))
    against("generate -n 50000", [50_000 / now, 1000 / qqwing])


def arrays():
    heading("solve_array on a million easy puzzles, whole process", "now, s", "release, s", "ratio")
    python(NOW, "-c", EASY_MILLION)()
    against("solved and checked", best_of(3, *(python(each, "-c", SOLVE_ARRAY) for each in (NOW, RELEASE))))


def filtering():
    lines = [line for line in (SETS / "top1465.txt").read_bytes().splitlines(keepends=True) if len(line) in (82, 83)]
    words = command(NOW, "sudoku", "solve", "-").args
    with subprocess.Popen(words, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as solver:

        def ask(some):
            for line in some:
                solver.stdin.write(line)
                assert len(solver.stdout.read(82)) == 82

        ask(lines[:1])
        heading("as a filter", "ms from a puzzle to its answer")
        row("top1465", 1000 * best_of(1, partial(ask, lines))[0] / len(lines))


SECTIONS = {each.__name__: each for each in (warm, cold, tdoku, calls, generating, arrays, filtering)}

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)  # in a checkout, both would import that checkout
    for name in sys.argv[3:] or SECTIONS:
        SECTIONS[name]()
