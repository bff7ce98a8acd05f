"""What the benchmarks share: timing a whole command, and printing a Markdown table."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

GRIDPROOF = [sys.executable, "-m", "gridproof"]


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float

    @property
    def json(self):
        return json.loads(self.output.splitlines()[0])


def timed(*command, stdin=None, keep=True):
    """Wall time, and the peak memory and CPU time of the command and its children, sampled 20 times a second."""
    start, peak, finished = time.perf_counter(), 0, threading.Event()
    output = subprocess.PIPE if keep else subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command)), stdin=stdin, stdout=output, stderr=subprocess.DEVNULL, text=True)

    cpu = {}

    def watch():
        nonlocal peak
        while not finished.wait(0.05):
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu.update((each.pid, sum(each.cpu_times()[:2])) for each in family)

    threading.Thread(target=watch, daemon=True).start()
    text = process.communicate()[0]
    finished.set()
    return Timed(time.perf_counter() - start, peak / 1e6, text, sum(list(cpu.values())))


def gridproof(*arguments, **settings):
    return timed(*GRIDPROOF, *arguments, **settings)


def best_of(repeats, *tasks):
    """The shortest time of each task. They take turns, so that a busy spell hits all alike."""
    times = [[] for _ in tasks]
    for _ in range(repeats):
        for own, task in zip(times, tasks):
            start = time.perf_counter()
            task()
            own.append(time.perf_counter() - start)
    return list(map(min, times))


def heading(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print(f"| {' | '.join(map(_text, cells))} |", flush=True)


def _text(cell):
    return f"{cell:{'.3g' if cell < 999 else '.0f'}}" if isinstance(cell, float) else str(cell)
