"""Hints for variants: python benchmarks/hints.py PUZZLES.jsonl [--every N] [--only time|steps] [--timeout SECONDS]

It times `gridproof sudoku hint` as a whole command on each 9x9 of the file. Then it walks each to its solution, and
checks every step with the certificates' formula, which states the rules afresh and shares nothing with the model.
Each line of the file has the `puzzle` as f-puzzles JSON, and its `solution` if there is just one.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from pathlib import Path

from harness import gridproof, heading, row
from pysat.solvers import Cadical195

import gridproof as gp
from gridproof.certificates.check import formula_v2


class Reasons(formula_v2._Rules):
    """Some houses and rules of a puzzle, over the candidates so far."""

    def __init__(self, stored, candidates, houses, rules):
        self.houses, self.is_ready = [], False
        super().__init__(stored | {"cells": [0] * len(candidates), "marks": candidates})
        self.is_ready = True
        for number in houses:
            self.distinct(self.houses[number])
        for rule in map(stored["rules"].__getitem__, rules):
            fields = {k: formula_v2._line(v) if k in formula_v2._CELL_FIELDS else v for k, v in rule.items()}
            getattr(self, "state_" + fields.pop("rule").replace("-", "_"))(**fields)

    def distinct(self, cells):
        """The parent class states every house first; they are kept back."""
        if self.is_ready:
            super().distinct(cells)
        else:
            self.houses.append(cells)


def faults(puzzle, solution, steps, is_whole=True):
    """What is wrong with a walk. A filled cell's digit leaves its houses without a reason being given."""
    stored, side, digits = puzzle.to_stored(), puzzle.side, list(puzzle.cells)
    candidates = [set(puzzle.allowed(cell)) for cell in range(side**2)]
    houses = [[(r - 1) * side + c - 1 for r, c in house] for house in Reasons(stored, candidates, [], []).houses]

    def seen_by(placed):
        return {
            (other, d) for cell, d in placed for house in houses if cell in house for other in house if other != cell
        }

    for cell, digit in seen_by([(cell, digit) for cell, digit in enumerate(digits) if digit]):
        candidates[cell].discard(digit)
    for step in steps:
        named = [part.split() for part in step.because if isinstance(part, str)]
        numbers = [side * {"row": 0, "column": 1}.get(noun, 2) + int(number) - 1 for noun, number in named]
        rules = [puzzle.rules.index(part) for part in step.because if not isinstance(part, str)]
        reasons = Reasons(stored, candidates, numbers, rules)
        claimed = set(step.struck) - seen_by(step.placed)
        claimed |= {(cell, other) for cell, digit in step.placed for other in candidates[cell] - {digit}}
        if (not step.placed and not claimed) or any(digit not in candidates[cell] for cell, digit in step.struck):
            yield f"it is no progress: {step}"
            return
        with Cadical195(bootstrap_with=reasons.cnf.clauses) as solver:
            for cell, digit in sorted(claimed):
                if solver.solve([reasons.holds[reasons.cells[cell]][digit]]):
                    yield f"{reasons.cells[cell]} could be {digit}: {step}"
        for cell, digit in step.struck:
            candidates[cell].remove(digit)
        for cell, digit in step.placed:
            digits[cell] = digit
        if any(right not in left for right, left in zip(solution, candidates)):
            yield f"it contradicts the solution: {step}"
    if is_whole and digits != solution:
        yield "the steps do not end in the solution"


def time_the_command(lines):
    gridproof("sudoku", "hint", lines[0]["link"])
    heading("whole command", "puzzles", "median, s", "nine in ten, s", "slowest, s")
    for command in ("solve", "hint"):
        runs = [gridproof("sudoku", command, line["link"], "--json") for line in lines]
        assert all(run.json["status"] == "unique" and run.json.get("step", True) for run in runs)
        times = sorted(run.seconds for run in runs)
        row(command, len(times), statistics.median(times), times[len(times) * 9 // 10], times[-1])


def check_the_steps(lines, timeout):
    sizes, times, wrong, finished = Counter(), [], [], 0
    for line in lines:
        puzzle, start = gp.read_sudoku(json.dumps(line["puzzle"])), time.perf_counter()
        hints = gp.hints(puzzle, timeout=timeout)
        times.append(time.perf_counter() - start)
        steps, is_whole = [hint.step for hint in hints if hint.step], not hints[-1].result.stopped
        finished += is_whole
        sizes.update(len(step.because) for step in steps)
        found = faults(puzzle, list(map(int, line["solution"])), steps, is_whole)
        wrong += (f"{line['name']}: {fault}" for fault in found)
    heading("walks", "finished", "median, s", "steps", "up to 1 reason", "2", "3 to 5", "more", "most", "false")
    bands = [sum(sizes[size] for size in band) for band in (range(2), [2], range(3, 6), range(6, max(sizes) + 1))]
    row(len(lines), finished, statistics.median(times), sizes.total(), *bands, max(sizes), len(wrong))
    if wrong:
        raise SystemExit("\n".join(wrong))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth puzzle")
    parser.add_argument("--only", choices=("time", "steps"))
    parser.add_argument("--timeout", type=float, default=10, help="for each walk; the steps so far are checked")
    arguments = parser.parse_args()
    entries = map(json.loads, arguments.puzzles.read_text().splitlines())
    chosen = [each for each in entries if each["puzzle"]["size"] == 9 and each["solutions"] == 1][:: arguments.every]
    chosen = [each for each in chosen if gp.read_sudoku(json.dumps(each["puzzle"])).is_variant]
    if arguments.only != "steps":
        time_the_command(chosen)
    if arguments.only != "time":
        check_the_steps(chosen, arguments.timeout)
