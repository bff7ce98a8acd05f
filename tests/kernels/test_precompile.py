"""`gridproof backends --compile` leaves nothing for a later run to compile."""

import subprocess
import sys

from support import ROOT

#: In a process of its own, so that only the warm-ups have called anything.
SCRIPT = """
from importlib import import_module
from gridproof.kernels.cache import TITLES
from gridproof.kernels.kernel import Kernel
from gridproof.kernels.fingerprint import ingredients
from gridproof.kernels.precompile import compile_kernels, modules_with

compile_kernels()
values = [value for name in modules_with("@kernel") + modules_with("@proof_kernel")
          for value in vars(import_module(name)).values()]
values += [cell.cell_contents for each in values for cell in getattr(each, "__closure__", None) or ()]  # proof kernels
kernels, reached = {each for each in values if isinstance(each, Kernel) and not each.inlined}, set()
list(ingredients(tuple(each for each in kernels if each.loaded), reached))
assert all(each.name.startswith(tuple(TITLES)) for each in kernels)
print(len(kernels), *sorted(each.name for each in kernels if each.__wrapped__ not in reached))
"""


def test_every_kernel_is_warmed_up_or_called_by_one_that_is():
    printed = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout
    number, *cold = printed.split()
    assert int(number) > 20
    assert cold == []


def test_only_the_compiler_imports_numba():
    sources = [path for folder in ("gridproof", "solvers", "encodings") for path in (ROOT / folder).rglob("*.py")]
    importers = [path.name for path in sources if {"import numba", "from numba"} & openings(path)]
    assert importers == ["compiler.py"]


def openings(path):
    return {" ".join(line.replace(".", " ").split()[:2]) for line in path.read_text(encoding="utf-8").splitlines()}
