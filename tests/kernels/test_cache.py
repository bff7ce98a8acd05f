"""Machine code on disk, as several processes see it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import COMMAND, SOLUTION, UNIQUE

from gridproof import InputError
from gridproof.kernels import cache, fingerprint, loader, precompile
from gridproof.support import waiting

CALLEE = "from gridproof.kernels.kernel import inline\n@inline\ndef helper(value):\n    return value + {}\n"
SCRIPT = """
import sys
from callee import helper
from gridproof.kernels.kernel import kernel
from gridproof.support import waiting
waiting.listener = lambda reason: print(reason or "", file=sys.stderr)
print(kernel(lambda value: 2 * helper(value))(20), "numba" in sys.modules)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDPROOF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_one_of_several_cold_processes_compiles_and_a_changed_callee_is_noticed(tmp_path):
    def run(_=None):
        return subprocess.run([sys.executable, "-Bc", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=True)

    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    with ThreadPoolExecutor(4) as threads:
        runs = list(threads.map(run, range(4)))
    assert sorted(each.stdout for each in runs) == ["42 False\n"] * 3 + ["42 True\n"]
    assert all(line.startswith("compiling") for each in runs for line in each.stderr.splitlines() if line)
    warm = run()
    assert (warm.stdout, warm.stderr) == ("42 False\n", "")
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert run().stdout == "44 True\n"


def kept(folder):
    assert cache.fetch("name", "key", lambda: b"first") == b"first"
    assert cache.fetch("name", "key", lambda: b"second") == b"first"
    return folder / "name-key"


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-1], lambda old: old[:-1] + b"?"])
def test_a_damaged_file_is_built_again(folder, damage):
    path = kept(folder)
    path.write_bytes(damage(path.read_bytes()))
    assert cache.fetch("name", "key", lambda: b"again") == b"again"
    assert cache.fetch("name", "key", lambda: b"never") == b"again"


def test_a_file_under_the_wrong_name_is_not_used(folder):
    kept(folder).rename(folder / "name-other")
    assert cache.fetch("name", "other", lambda: b"own") == b"own"


def test_the_cache_is_private_and_what_others_can_write_is_not_run(folder):
    before = os.umask(0)
    try:
        path = kept(folder)
    finally:
        os.umask(before)
    assert not [each for each in (folder, *folder.iterdir()) if each.stat().st_mode & 0o077]
    path.chmod(0o666)
    assert cache.fetch("name", "key", lambda: b"again") == b"again"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_another_users_file_is_not_run(folder):
    os.chown(kept(folder), 12345, -1)
    assert cache.fetch("name", "key", lambda: b"again") == b"again"


def test_an_interrupted_build_leaves_nothing_and_holds_no_lock(folder):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.fetch("name", "key", interrupted)
    assert [each.name for each in folder.iterdir()] == ["name.lock"]
    kept(folder)


def test_it_works_with_nowhere_to_write(folder, cli, monkeypatch):
    monkeypatch.setattr(waiting, "listener", (said := []).append)
    folder.write_text("a file is in the way")
    assert cache.fetch("homeless", "key", lambda: b"code") == b"code"
    with cache.announcing("homeless"):
        assert "GRIDPROOF_CACHE_DIR" in said[-1]
    refused = cli("backends", "--compile")
    assert refused.code == 2
    assert f"cannot make the folder {folder}" in refused.err


def test_compiling_ahead_fails_if_the_code_cannot_be_kept(folder, monkeypatch):
    (folder / "name-key").mkdir(parents=True)
    monkeypatch.setattr(precompile, "modules_with", lambda _: [])
    monkeypatch.setattr(precompile, "WARM_UPS", [lambda: cache.fetch("name", "key", lambda: b"code")])
    with pytest.raises(InputError, match="cannot write to"):
        precompile.compile_kernels()


def test_a_link_in_the_cache_is_never_written_through(folder, write):
    folder.mkdir()
    (folder / "name-key").symlink_to(precious := write("precious"))
    kept(folder)
    assert precious.read_text() == "precious"


@pytest.mark.parametrize("change", [{"name": "generic"}, {"features": "-avx512f"}])
def test_the_key_follows_the_compilers_target(monkeypatch, change):
    from llvmlite import binding as llvm

    here, other = fingerprint.fingerprint(), loader.processor()._replace(**change)
    monkeypatch.setattr(loader, "processor", lambda: other)
    monkeypatch.setattr(fingerprint, "_toolchain", fingerprint._toolchain.__wrapped__)
    monkeypatch.setattr(llvm.Target, "create_target_machine", lambda _, *target, **__: target)
    assert fingerprint.fingerprint() != here
    assert loader.target_machine() == (other.name, other.features)


def test_the_jobs_of_a_cold_command_compile_once_and_it_says_so(write):
    puzzles = write(f"{UNIQUE}\n" * 20)
    command = [*COMMAND, "sudoku", "solve", puzzles, "--backend", "bitmask", "--jobs", "2", "--count", "2"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ran.stdout.split() == [SOLUTION] * 20
    assert "gridproof: compiling the Sudoku solver, once for this machine\n" in ran.stderr
    assert ran.stderr.count("gridproof:") == 1
