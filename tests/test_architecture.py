"""The layers, the independence of the checkers, and the public names."""

import ast
import re
import subprocess
import sys

from support import ROOT

import gridproof

#: From the top down. A module may import its own layer and those below.
LAYERS = [
    "__main__",
    "cli",
    "comparison",
    "instances",
    "sudoku",
    "sizes",
    "api",
    "model_check",
    "certificates",
    "engine",
    "formats",
    "pictures",
    "contracts",
    "result",
    "rules",
    "models",
    "puzzles",
    "modelling",
    "processes",
    "kernels",
    "support",
    "errors",
]
#: Jupyter asks a puzzle or a result for its picture, so these reach up when they are displayed.
DISPLAY_HOOKS = {"puzzles/puzzle.py", "result.py"}
CORE = ROOT / "gridproof"


def imports(path):
    """Every name that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layers_imported(path):
    return {name.split(".")[1] for name in imports(path) if name.startswith("gridproof.")}


def down_from(layer):
    return set(LAYERS[LAYERS.index(layer) :])


def test_imports_point_down():
    for path in set(CORE.rglob("*.py")) - {CORE / "__init__.py"}:
        place = path.relative_to(CORE)
        allowed = down_from(place.parts[0].removesuffix(".py"))
        if place.as_posix() in DISPLAY_HOOKS:
            allowed.add("pictures")
        if place.parts[:2] == ("sudoku", "generation") or place.parts[:2] == ("sudoku", "rating"):
            allowed.add("solvers")  # their kernels call the native solvers' kernels
        assert layers_imported(path) <= allowed, path


def test_plug_ins_know_nothing_of_the_engine():
    for path in (*(ROOT / "solvers").rglob("*.py"), *(ROOT / "encodings").rglob("*.py")):
        is_table = path.name == "auto.py"  # it is written in the engine's terms
        assert layers_imported(path) <= down_from("engine" if is_table else "formats"), path
        assert not {name.split(".")[0] for name in imports(path)} & {"solvers", "encodings"}


def test_the_proof_checkers_know_no_solver_and_never_unpickle():
    for path in (CORE / "certificates/archive.py", *(CORE / "certificates/check").glob("*.py")):
        assert layers_imported(path) <= {"certificates", "formats", *down_from("result")}, path
        assert not [each for each in imports(path) if "pickle" in each or "pysat" in each or ".make" in each], path


def test_the_encodings_folder_does_not_hide_the_standard_library():
    assert not (ROOT / "encodings/__init__.py").exists()


def test_small_work_loads_nothing_heavy():
    script = "import sys, gridproof as g; g.inventory(); g.solve(g.read_board(5)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "numba", "ortools", "matplotlib", "pandas", "distributed"} & set(loaded)


def test_every_package_is_shipped():
    listed = (ROOT / "pyproject.toml").read_text()
    for path in (*CORE.glob("*/**/__init__.py"), *(ROOT / "solvers").glob("*/__init__.py")):
        assert f'.{path.parent.name}",' in listed


def test_the_public_names():
    assert all(getattr(gridproof, name).__name__ == name for name in gridproof.__all__)


def test_the_core_names_no_kind_of_puzzle():
    archive = [CORE / "certificates" / name for name in ("archive.py", "members.py", "verifying.py")]
    for path in (*(CORE / "engine").rglob("*.py"), *(CORE / "comparison").rglob("*.py"), *archive):
        assert not re.search("sudoku|diagonals", path.read_text(encoding="utf-8"), re.IGNORECASE), path
