"""The comparison harness."""

import json
import shutil
import signal
import subprocess
import sys
import threading

import psutil
import pytest
from faulty import EatsMemory, FalseUnsat, Hangs, Segfaults, WrongLayout
from support import FORMS, SAMPLES, UNIQUE, running, stopped, wait_until

from gridproof import GaveUp, InputError, compare, load_comparison
from gridproof.comparison import cluster as clusters


def answers(comparison):
    return sorted(
        (run["instance"], run["backend"], run["seed"], run["status"], run["diagonals"]) for run in comparison.runs
    )


def lines_of(folder):
    return (folder / "runs.jsonl").read_text().count("\n") if (folder / "runs.jsonl").exists() else 0


def test_faulty_backends_are_recorded_and_leave_nothing_behind(tmp_path):
    backends = [Hangs(tmp_path / "pids"), Segfaults(), EatsMemory(), WrongLayout(), FalseUnsat(), "glucose4"]
    comparison = compare(["diagonals:4=10"], backends=backends, timeout=3, memory=200 << 20)
    assert {run["backend"]: run["status"] for run in comparison.runs} == {
        "hangs": "timeout",
        "segfaults": "crashed",
        "eats-memory": "memory",
        "wrong-layout": "wrong",
        "false-unsat": "impossible",
        "glucose4": "feasible",
    }
    assert len(comparison.conflicts) == 2
    assert str(comparison).startswith("CONFLICT")
    assert "false-unsat + classes says impossible, but glucose4 + classes found a solution of value 10" in str(
        comparison
    )
    ((_, _, scores),) = comparison.rankings()
    assert [score.solver for score in scores if score.times] == ["virtual best", "glucose4 + classes"]
    pids = map(int, (tmp_path / "pids").read_text().split())
    assert not running([psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)])


def test_a_conflict_exits_4_and_a_timeout_0(cli, write, tmp_path):
    liar = write("print('s UNSATISFIABLE')", "liar.py")
    ran = cli(
        "compare", UNIQUE, "--backend", f"exec:{sys.executable} {liar}", "--backend", "bitmask", "--out", tmp_path / "a"
    )
    assert (ran.code, ran.lines[0].split()[0]) == (4, "CONFLICT")
    ran = cli("compare", "diagonals:25", "--backend", "kissat404", "--timeout", 0.3, "--out", tmp_path / "b", "--json")
    assert (ran.code, ran.objects[0]["status"]) == (0, "timeout")


def test_a_matrix_from_toml(write, tmp_path):
    shutil.copy(FORMS / "collection-crlf.sdm", tmp_path)
    write("p cnf 2 2\n1 2 0\n-1 0\n", "tiny.cnf")
    config = write(
        'instances = ["diagonals:3..5/2", "collection-crlf.sdm", "tiny.cnf"]\n'
        'backends = ["glucose4", "cpsat", "backtrack"]\n'
        'encodings = ["holes", "points"]\nseeds = [1, 2]\nsample = 2\nmemory = "2G"\n',
        "suite.toml",
    )
    comparison = compare(config=config)
    frame = comparison.frame()
    assert frame.groupby("kind").size().to_dict() == {"diagonals": 16, "formula": 4, "sudoku": 8}
    assert set(frame.status) == {"optimal", "unique", "solved"}
    assert (frame[["seconds", "solve_seconds", "check_seconds", "cpu_seconds", "peak_memory"]] > 0).all().all()
    assert (frame[frame.backend != "backtrack"][["encode_seconds", "load_seconds", "variables"]] > 0).all().all()
    assert "glucose4 does not fit the encoding points" in str(comparison)
    assert answers(compare(config=config)) == answers(comparison)


@pytest.mark.parametrize(
    "text",
    [
        "timeout = 'long'",
        "backend = 'x'",
        "seeds = [1.5]",
        "instances = [3]",
        "= =",
        "memory = 'lots'",
        "backends = []",
    ],
)
def test_bad_settings_name_their_file(write, text):
    with pytest.raises(InputError, match=r"suite\.toml"):
        compare(config=write(text, "suite.toml"))


@pytest.mark.parametrize("how", [signal.SIGINT, getattr(signal, "SIGKILL", signal.SIGINT)])
def test_resuming_does_only_what_is_missing(cli, tmp_path, how):
    arguments = [
        "compare",
        "diagonals:3..9",
        "--backend",
        "glucose4",
        "--out",
        tmp_path,
        *(f"--seed={n}" for n in range(15)),
    ]
    assert stopped(arguments, lambda _: lines_of(tmp_path) >= 5, how)[0] in (130, -how)
    kept = (tmp_path / "runs.jsonl").read_text().splitlines()
    assert len(kept) < 105
    (tmp_path / "runs.jsonl").write_text("\n".join(kept)[:-40])
    assert cli(*arguments).code == 0
    lines = (tmp_path / "runs.jsonl").read_text().splitlines()
    assert lines[: len(kept) - 1] == kept[:-1]
    assert len({(run["instance"], run["seed"]) for run in map(json.loads, lines)}) == len(lines) == 105


def test_other_settings_are_never_mixed_in(write, tmp_path):
    board, choices = write("...\n...\n", "board.txt"), {"backends": ["backtrack"], "out": tmp_path / "out"}
    compare([board], **choices)
    with pytest.raises(InputError, match=r"other settings \(timeout\)"):
        compare([board], timeout=5, **choices)
    with pytest.raises(InputError, match=r"other settings \(instances\)"):
        compare([write("..#\n...\n", "board.txt")], **choices)
    (tmp_path / "out/settings.json").unlink()
    with pytest.raises(InputError, match=r"no settings\.json"):
        compare([board], **choices)
    assert lines_of(tmp_path / "out") == 1


def test_version_1_still_opens_and_rebuilds(cli, tmp_path):
    shutil.copytree(SAMPLES / "comparison-v1", tmp_path / "old")
    assert cli("compare", "--rebuild", tmp_path / "old").code == 0
    assert (tmp_path / "old/report.html").exists()
    assert {run["status"] for run in load_comparison(tmp_path / "old").runs} == {"optimal", "unique", "timeout"}


def test_a_cluster_gives_the_same_answers_and_survives_losing_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    choices = {
        "instances": ["diagonals:3..9", FORMS / "kaggle-quizzes.csv"],
        "backends": ["glucose4"],
        "seeds": range(6),
    }
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--host=127.0.0.1",
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
        ]
        workers = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=90)
            killer = threading.Thread(
                target=lambda: (wait_until(lambda: lines_of(tmp_path / "out") >= 5), workers[0].kill())
            )
            killer.start()
            remote = compare(scheduler=cluster.scheduler_address, out=tmp_path / "out", **choices)
            killer.join()
            assert workers[0].wait(10)
        finally:
            for worker in workers:
                worker.kill()
    assert len(remote.runs) == 60
    assert answers(remote) == answers(compare(**choices))


def test_a_cluster_that_has_lost_every_worker_is_given_up(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **addresses) as cluster:

        def dismiss(text):
            monkeypatch.setattr(clusters, "PATIENCE_SECONDS", 0.5)
            cluster.scale(0)

        backends = [Hangs(), "glucose4"]
        with pytest.raises(GaveUp, match="no worker"):
            compare(
                ["diagonals:3..40"],
                backends=backends,
                timeout=0.2,
                scheduler=cluster.scheduler_address,
                out=tmp_path,
                progress=dismiss,
            )
    assert lines_of(tmp_path)
