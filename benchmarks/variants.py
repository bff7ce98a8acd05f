"""Variant Sudoku on one core beside Interactive Sudoku Solver: python benchmarks/variants.py SETS_FOLDER ISS_FOLDER

Each program settles the uniqueness of every puzzle in one process, after a warm-up. Reading is off both clocks, and a
puzzle that is not settled counts as the time limit. A line of the sets has the puzzle as `iss` text, with its f-puzzles
form as `puzzle` and its number of `solutions`; or else only as `text`, perhaps with a `verdict`. It needs Node.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import time
from pathlib import Path

import psutil
from harness import heading, row

import gridproof as gp

FILES = ("published", "hard", "iss", "iss-slow")
VERDICTS = {"impossible": 0, "none": 0, "unique": 1, "multiple": 2}
PEER = """
globalThis.self = globalThis; globalThis.VERSION_PARAM = "";
const { SimpleSolver } = await import(process.argv[1]), fs = await import("node:fs"), vm = await import("node:vm");
const [limit, puzzles] = JSON.parse(fs.readFileSync(0, "utf8")), solver = new SimpleSolver();
for (const puzzle of puzzles) {
  globalThis.settle = () => solver.countSolutions(puzzle, 2);
  let count = null;
  const start = performance.now();
  try { count = await vm.runInThisContext("settle()", { timeout: Math.ceil(1000 * limit) }); }
  catch (error) { if (error.code != "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error; }
  console.log(JSON.stringify([count, (performance.now() - start) / 1000]));
}
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sets", type=Path)
parser.add_argument("peer", type=Path)
parser.add_argument("--file", action="append", choices=FILES, help="run only this file; may be repeated")
parser.add_argument("--only", action="append", default=[], metavar="SET", help="run only this set of hard.jsonl")
parser.add_argument("--without", action="append", default=[], metavar="SET", help="leave out a set of any file")
parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth puzzle of each file")
parser.add_argument("--limit", type=float, default=60, metavar="SECONDS", help="for each puzzle and program")
parser.add_argument("--copy", choices=("transposed", "mirrored"), help="give gridproof such copies of hard.jsonl")
arguments = parser.parse_args()
if arguments.copy and arguments.file != ["hard"]:
    parser.error("--copy needs --file hard, whose rules all keep their meaning")


def lines_of(name):
    return [json.loads(line) for line in (arguments.sets / f"{name}.jsonl").read_text().splitlines()]


def chosen(name):
    lines = [line for line in lines_of(name) if line.get("set") not in arguments.without]
    if name == "hard" and arguments.only:
        lines = [line for line in lines if line["set"] in arguments.only]
    return lines[:: arguments.every]


def transposed(puzzle):
    text = json.dumps(puzzle | {"grid": list(zip(*puzzle["grid"]))})
    return exchanged(re.sub(r'"R(\d+)C(\d+)"', r'"R\2C\1"', text), ("UR", "DL"))


def mirrored(puzzle):
    text = json.dumps(puzzle | {"grid": [cells[::-1] for cells in puzzle["grid"]]})
    text = re.sub(r'"R(\d+)C(\d+)"', lambda cell: f'"R{cell[1]}C{puzzle["size"] + 1 - int(cell[2])}"', text)
    return exchanged(text, ("UL", "UR"), ("DL", "DR"), ("diagonal+", "diagonal-"))


def exchanged(text, *pairs):
    other = dict(pairs) | {second: first for first, second in pairs}
    return re.sub(r'"([^"]*)"', lambda word: f'"{other.get(word[1], word[1])}"', text)


COPIES = {"transposed": transposed, "mirrored": mirrored}


def ours(lines):
    for line in lines:
        written = COPIES.get(arguments.copy, json.dumps) if "set" in line else json.dumps
        puzzle = gp.read_sudoku(written(line["puzzle"]) if "puzzle" in line else line["text"])
        start = time.perf_counter()
        result = gp.solve(puzzle, jobs=1, timeout=arguments.limit)
        yield None if result.stopped else len(result.found), time.perf_counter() - start


def theirs(lines):
    module = (arguments.peer / "js/sandbox/simple_solver.js").absolute().as_uri()
    command = ["node", "--input-type=module", "-e", PEER, module]
    request = json.dumps([arguments.limit, [line.get("iss") or line["text"] for line in lines]])
    printed = subprocess.run(command, input=request, capture_output=True, text=True, check=True).stdout
    return map(json.loads, printed.splitlines())


def measured(lines, solver):
    """For each line: whether it was settled, and in how many seconds."""
    _, *answers = solver([lines_of("published")[0], *lines])
    for line, (count, _) in zip(lines, answers, strict=True):
        expected = min(line["solutions"], 2) if "solutions" in line else VERDICTS.get(line.get("verdict"), count)
        if count not in (None, expected):
            print(f"{solver.__name__}: {count} solutions, not {expected}, for {line.get('name')}")
    return [(count is not None, min(seconds, arguments.limit)) for count, seconds in answers]


def report(name, mine, peer):
    (settled, seconds), (peer_settled, peer_seconds) = (map(sum, zip(*each)) for each in (mine, peer))
    row(name, len(mine), settled, peer_settled, seconds, peer_seconds, seconds / peer_seconds)


os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
heading("set", "puzzles", "settled", "by ISS", "gridproof, s", "ISS, s", "ratio")
for name in arguments.file or FILES:
    lines = chosen(name)
    mine, peer = measured(lines, ours), measured(lines, theirs)
    report(name, mine, peer)
    for part in dict.fromkeys(line["set"] for line in lines) if name == "hard" else ():
        places = [place for place, line in enumerate(lines) if line["set"] == part]
        report(f"of which {part}", [mine[place] for place in places], [peer[place] for place in places])
children = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(f"\nmemory: {own / 1e6:.0f} MB at most, and {children / 1e6:.0f} MB in children")
