"""However a run ends, it leaves no process and no folder behind."""

import importlib
import os
import random
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support import ROOT, UNIQUE, running, stopped, wait_until

import gridproof as gp
from gridproof.processes.cleanup import temporary_folder
from gridproof.processes.signals import interruptible

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
INTERRUPTS = runpy.run_path(str(ROOT / "benchmarks/interrupts.py"))


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    INTERRUPTS["prepare"](folder := tmp_path_factory.mktemp("interrupts"))
    return folder


@pytest.mark.parametrize("job", INTERRUPTS["JOBS"])
def test_ctrl_c_at_a_seeded_moment(prepared, job):
    assert not INTERRUPTS["trial"](prepared, job, random.Random(job))


@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_solver_in_a_group_of_its_own_and_its_folder_go_too(tmp_path, write, how):
    (scratch := tmp_path / "tmp").mkdir()
    begun = tmp_path / "begun"
    script = f"import os, time\nos.setpgid(0, 0)\nopen({str(begun)!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)"
    arguments = ["diagonals", 5, "--target", 16, "--backend", f"exec:{sys.executable} {write(script, 'solver.py')}"]
    stopped(
        arguments,
        lambda _: begun.exists() and begun.read_text(),
        getattr(signal, how),
        os.environ | {"TMPDIR": str(scratch)},
    )
    pid = int(begun.read_text())
    assert not running([psutil.Process(pid)] if psutil.pid_exists(pid) else [])
    wait_until(lambda: not any(scratch.iterdir()), 60)
    assert not any(scratch.iterdir())


@pytest.mark.parametrize(
    "stream",
    [
        "gp.solve_many([gp.Diagonals.empty(3), gp.Diagonals.empty(61)], backend='cadical195', jobs=2)",
        "gp.generate(seed=1, box='3x4', jobs=2)",
    ],
)
def test_an_abandoned_stream_does_not_block_exit(stream):
    script = f"import gridproof as gp; stream = {stream}; print(bool(next(stream).solution))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=True).stdout == b"True\n"
    )


def test_a_reloaded_plug_in_runs_its_new_code(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source = """from gridproof.contracts import SearchBackend
class Reloaded(SearchBackend):
    name, takes = "reloaded", frozenset(["sudoku"])
    def solutions(self, problem, limit, run): {}
"""
    puzzle = gp.read_sudoku(UNIQUE)
    write(source.format("pass"), "reloaded.py")
    module = importlib.import_module("reloaded")
    assert gp.solve(puzzle, backend=module.Reloaded()).status == "impossible"
    write(source.format(f"run.found({gp.solve(puzzle).found[0]})"), "reloaded.py")
    assert gp.solve(puzzle, backend=importlib.reload(module).Reloaded()).status == "unique"


def test_a_run_is_charged_only_its_own_processor_time(write):
    formula = write("p cnf 20000 20000\n" + "".join(f"{n} 0\n" for n in range(1, 20001)), "units.cnf")
    for run in gp.compare([formula], backends=["kissat404"], seeds=range(8), jobs=1, timeout=120).runs:
        assert run["cpu_seconds"] <= 2 * run["seconds"] + 0.1  # one thread cannot use more time than passes


GREEDY = """import signal
def swallow():
    try:
        signal.raise_signal(signal.SIGINT)
    except BaseException:
        pass
class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
"""
HOSTILE = """import os, signal, time, gridproof as gp
from greedy import *
signal.signal(signal.SIGINT, signal.default_int_handler)
os.kill = lambda *_: os._exit(2)  # as on Windows
def puzzles():
    {}
    for _ in range(6000):
        (lambda: time.sleep(0.01))()
    yield
try:
    list(gp.solve_many(puzzles()))
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("moment", ["import swallowing", "Finalised()", "signal.raise_signal(signal.SIGINT)"])
def test_ctrl_c_is_not_lost_in_an_import_or_a_finaliser(write, tmp_path, moment):
    write(GREEDY, "greedy.py")
    write("import greedy; greedy.swallow()", "swallowing.py")
    write(HOSTILE.format(moment), "program.py")
    ran = subprocess.run([sys.executable, "-c", "import program"], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("interrupted\n", "")


def test_ctrl_c_just_as_a_temporary_folder_is_closed_is_no_failed_write(monkeypatch):
    def close_and_interrupt(descriptor, close=os.close):
        close(descriptor)
        monkeypatch.undo()
        signal.raise_signal(signal.SIGINT)

    folder = temporary_folder()
    with pytest.raises(KeyboardInterrupt), interruptible(last_act=False), folder:
        monkeypatch.setattr(os, "close", close_and_interrupt)
    assert not Path(folder.name).exists()


def test_the_next_run_removes_a_dead_runs_folder_and_spares_a_live_ones(tmp_path):
    def start():
        script = "from gridproof.processes.cleanup import *; print(temporary_root(), flush=True); sys.stdin.read()"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes)

    with start() as first:
        live = Path(first.stdout.readline().strip())
        (dead := live.with_name(f"{live.name}-dead")).mkdir()
        with start() as second:
            second.stdout.readline()
            assert live.exists()
            assert not dead.exists()
    assert not any(tmp_path.iterdir())
