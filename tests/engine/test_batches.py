"""Batches that are solved without a child, and streams that pause."""

import os
import subprocess
import sys
import threading
import zipfile

import pytest
from gridproof.solvers.bitboard import Bitboard, search
from support import CLASHING, IMPOSSIBLE, SIX_SOLUTIONS, SOLUTION, UNIQUE, install

import gridproof as gp
from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.processes import pool
from gridproof.puzzles.batch import Batch

PUZZLES = [gp.read_sudoku(each) for each in (UNIQUE, SIX_SOLUTIONS, IMPOSSIBLE, CLASHING)]
STATUSES = ["unique", "multiple", "impossible", "impossible"]


@pytest.fixture
def tasks(monkeypatch):
    """The tasks that go to children."""
    sent, run = [], pool.run
    monkeypatch.setattr(pool, "run", lambda task, *more, **named: sent.append(task) or run(task, *more, **named))
    return sent


def statuses(**choices):
    return [result.status for result in gp.solve_many(PUZZLES, **choices)]


def test_a_batch_needs_a_child_only_for_a_tight_limit_on_memory(tasks):
    assert (statuses(memory=1 << 30), len(tasks)) == (STATUSES, 0)
    assert (statuses(memory=399 << 20, jobs=1), len(tasks)) == (STATUSES, 1)


class Erases(Bitboard):
    def solve_many(self, batch, limit):
        counts, solutions = super().solve_many(batch, limit)
        return counts, solutions * 0


def test_a_subclass_is_asked_in_its_own_way():
    with pytest.raises(gp.WrongAnswer):
        statuses(backend=Erases())


def test_answers_found_here_are_checked_too(monkeypatch, tasks):
    advance = search.Search.advance

    def swapping(self, rounds):
        unfinished = advance(self, rounds)
        self.solutions[:] = self.solutions[..., ::-1]
        return unfinished

    Bitboard().load()
    monkeypatch.setattr(search.Search, "advance", swapping)
    with pytest.raises(gp.WrongAnswer, match="bitboard gave a wrong answer"):
        statuses()
    assert not tasks


def endless_batches(monkeypatch, meanwhile=lambda: None):
    monkeypatch.setattr(Bitboard, "load", lambda self: None)
    monkeypatch.setattr(search.Search, "advance", lambda self, rounds: meanwhile() or True)


def test_a_batch_that_runs_out_of_time_here_is_tried_one_by_one(monkeypatch, tasks):
    endless_batches(monkeypatch)
    assert len(statuses(timeout=0.05)) == len(PUZZLES)
    assert len(tasks) == 3  # a clash needs no solver


def test_a_batch_that_is_cancelled_here_stops(monkeypatch, tasks):
    begun = threading.Event()
    endless_batches(monkeypatch, begun.set)

    def interrupted_input():
        yield from [Batch.of(PUZZLES)] * 2
        begun.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(stream.solve_all(interrupted_input(), Options()))
    assert not tasks


@pytest.mark.parametrize("backend", ["auto", "cadical195"])
def test_all_before_a_pause_is_answered_before_more_is_read(backend):
    answered = []

    def slow_input():
        for number, puzzle in enumerate(PUZZLES):
            assert answered == STATUSES[:number]
            yield from (Batch.of([puzzle]), pool.PAUSE)

    for result in stream.results(stream.solve_all(slow_input(), Options(backend=backend, jobs=2))):
        answered.append(result.status)
    assert answered == STATUSES


def test_a_warm_command_loads_no_compiler(write):
    script = "import sys; from gridproof.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "sudoku", "solve", write(f"{UNIQUE}\n" * 2)]
    Bitboard().load()
    *answers, loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert answers == [SOLUTION] * 2
    assert not {"numba", "numpy.ma", "matplotlib", "pysat"} & set(loaded.split())


def test_a_plug_in_in_an_archive_is_still_found(tmp_path):
    environment = install(tmp_path, {"gridproof.backends": {"hangs": "faulty:Hangs"}})
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in tmp_path.glob("*.dist-info/*"):
            archive.write(path, path.relative_to(tmp_path))
    environment["PYTHONPATH"] = environment["PYTHONPATH"].replace(os.pathsep, f"/all.zip{os.pathsep}", 1)
    script = "from gridproof.engine.catalog import backends; assert 'hangs' in backends()"
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
