"""Where a kernel cannot be built or run, there is one line that says why, and never a crash or a hang."""

import os
import subprocess
import sys

import pytest
from support import UNIQUE

FORBID_NEW_CODE = "import ctypes; ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) and sys.exit(77)"  # PR_SET_MDWE
TINY = """
from gridproof.errors import KernelError
from gridproof.kernels.kernel import checked_kernel
try:
    print(checked_kernel(lambda value: value + 1)(1))
except KernelError as error:
    print(error)
"""
FORK = """
import os, threading, time
from gridproof.kernels.kernel import kernel
from gridproof.support import waiting

def compile_slowly(reason):
    if reason and not compiling.is_set():
        compiling.set()
        time.sleep(0.3)

compiling, double = threading.Event(), kernel(lambda value: 2 * value)
waiting.listener = compile_slowly
threading.Thread(target=double, args=[1]).start()
compiling.wait()
if not os.fork():
    import faulthandler
    faulthandler.dump_traceback_later(60, exit=True)
    print(double(21), double(0.25), flush=True)
    os._exit(0)
os.wait()
"""


@pytest.fixture
def python(tmp_path):
    """Run a script with a cache that is empty at first."""

    def run(script, *arguments, **settings):
        settings = os.environ | {"GRIDPROOF_CACHE_DIR": str(tmp_path / "cache")} | settings
        command = [sys.executable, "-c", f"import sys\n{script}", *map(str, arguments)]
        ran = subprocess.run(command, env=settings, capture_output=True, text=True)
        if ran.returncode == 77:
            pytest.skip("this system cannot forbid new code")
        return ran

    return run


@pytest.mark.parametrize(
    ("damage", "settings", "cause"),
    [
        ("", {"NUMBA_DISABLE_JIT": "1"}, "NUMBA_DISABLE_JIT is set"),
        ("", {"NUMBA_BOUNDSCHECK": "0"}, "NUMBA_BOUNDSCHECK=0"),
        ("sys.modules['numba'] = None", {}, "numba"),
        ("sys.modules['llvmlite'] = None", {}, "llvmlite"),
        ("import numba.core.codegen; del numba.core.codegen.JITCodeLibrary", {}, "JITCodeLibrary"),
    ],
)
def test_a_broken_compiler_is_named(python, damage, settings, cause):
    ran = python(damage + TINY, **settings)
    (line,) = ran.stdout.splitlines()
    assert "cannot compile or load" in line
    assert cause in line


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_system_that_forbids_new_code_is_named_whether_or_not_the_code_is_cached(python):
    assert "executable memory" in python(FORBID_NEW_CODE + TINY).stdout
    assert python(TINY).stdout == "2\n"
    assert "executable memory" in python(FORBID_NEW_CODE + TINY).stdout


def test_the_error_of_a_child_ends_the_command_with_one_line(python):
    command = "from gridproof.cli.main import main; sys.exit(main())"
    ran = python(command, "sudoku", "solve", UNIQUE, "--backend", "bitmask", NUMBA_DISABLE_JIT="1")
    (line,) = (each for each in ran.stderr.splitlines() if not each.startswith("["))  # but for any progress
    assert ran.returncode == 4
    assert "cannot compile or load the Sudoku solver: NUMBA_DISABLE_JIT is set" in line


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_another_thread_compiles_does_not_hang(python):
    assert python(FORK).stdout == "42 0.5\n"
