"""Compiling every kernel ahead of time, for containers and clusters."""

from importlib import import_module
from pathlib import Path

from gridproof.kernels import cache
from gridproof.kernels.kernel import WARM_UPS
from gridproof.support.files import blaming


def compile_kernels() -> Path:
    """Compile whatever this machine's cache lacks, so that no later run has to. Returns the cache's folder."""
    with blaming(cache.folder(), "make the folder"):
        folder = cache.make_folder()
    for name in modules_with("@warm_up"):
        import_module(name)
    cache.failures.clear()
    for run_on_tiny_input in WARM_UPS:
        run_on_tiny_input()
        with blaming(folder, "write to"):
            if cache.failures:
                raise cache.failures[0]
    return folder


def modules_with(decorator: str) -> list[str]:
    """Found by their text, since importing every module would load every solver's library."""
    names = []
    for package in ("gridproof", "gridproof.solvers"):
        root = Path(next(iter(import_module(package).__path__)))
        for path in root.rglob("*.py"):
            if decorator in path.read_text(encoding="utf-8").splitlines():
                names.append(".".join([package, *path.relative_to(root).with_suffix("").parts]))
    return sorted({name.removesuffix(".__init__") for name in names})
