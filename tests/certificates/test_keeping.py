"""Finished claims and verdicts outlast an interrupt, a limit and a kill."""

import json
import signal
import subprocess
import sys
import zipfile

import pytest
from support import CLASHING

from gridproof import Diagonals, InputError, Interrupted, read_sudoku, solve, solve_many, verify
from gridproof.certificates import archive, verifying

PUZZLE = read_sudoku(CLASHING)


@pytest.mark.parametrize("write", range(3, 9))
def test_ctrl_c_inside_the_archive_keeps_the_claims(tmp_path, monkeypatch, write):
    original, calls = zipfile._ZipWriteFile.write, []

    def interrupted(handle, data):
        calls.append(data)
        if len(calls) == write:
            signal.raise_signal(signal.SIGINT)
        return original(handle, data)

    monkeypatch.setattr(zipfile._ZipWriteFile, "write", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(solve_many([PUZZLE] * 20, certificate=tmp_path / "proof.zip"))
    finally:
        signal.signal(signal.SIGINT, previous)
    verdicts = verify(tmp_path / "proof.zip")
    assert (verdicts.valid, len(verdicts)) == (True, write)
    assert [path.name for path in tmp_path.iterdir()] == ["proof.zip"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_killed_run_leaves_a_draft_that_verifies(tmp_path):
    script = f"""
import itertools, os, gridproof as gp
results = gp.solve_many([gp.read_sudoku({CLASHING!r})] * 50, certificate="proof.zip")
list(itertools.islice(results, 7))
os.kill(os.getpid(), 9)"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    with pytest.raises(InputError, match=r"finished claims in .*proof\.zip\.part"):
        verify(tmp_path / "proof.zip")
    draft = tmp_path / "proof.zip.part"
    assert list(map(bool, verify(draft))) == [True] * 7
    draft.write_bytes(draft.read_bytes()[:-5])
    assert list(map(bool, verify(draft))) == [True] * 6


def test_ctrl_c_on_verify_keeps_the_verdicts_reached(tmp_path, monkeypatch, cli):
    list(solve_many([PUZZLE] * 5, certificate=tmp_path / "proof.zip"))
    original = verifying.verify_each

    def interrupted(path, extract, take, progress, **limits):
        taken = []

        def take_two(verdict):
            taken.append(take(verdict))
            if len(taken) == 2:
                raise KeyboardInterrupt

        original(path, extract, take_two, progress, **limits)

    monkeypatch.setattr(verifying, "verify_each", interrupted)
    with pytest.raises(Interrupted) as interruption:
        verify(tmp_path / "proof.zip")
    assert list(map(bool, interruption.value.result)) == [True, True, False]
    ran = cli("verify", tmp_path / "proof.zip", "--json")
    assert (ran.code, [json.loads(line)["valid"] for line in ran.lines]) == (130, [True, True])


@pytest.mark.parametrize("limit", ["MAX_MEMBER", "MAX_UNPACKED"])
def test_the_writer_keeps_to_the_limits_of_the_reader(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 600)
    result = solve(Diagonals.empty(7), backend="cadical195", certificate=tmp_path / "proof.zip")
    assert (result.evidence, result.stopped) == ("solver", "effort")
    assert "not certified" in result.notes[-1]
    with archive.opened(tmp_path / "proof.zip") as reader:
        assert reader.claim(1).proof != "drat"
