"""N-diagonal and Sudoku puzzles through SAT, CP-SAT and native solvers, with every answer checked."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if not (Path(__file__).parent / "solvers").is_dir():  # a checkout keeps the plug-ins beside the core
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:  # at run time each name loads on first use, so that the command and its children start quickly
    from gridproof.api import solve, solve_many
    from gridproof.certificates.verifying import verify
    from gridproof.comparison.folders import load_comparison, merge_comparisons
    from gridproof.comparison.running import compare
    from gridproof.engine.catalog import inventory
    from gridproof.engine.decoding import decode
    from gridproof.engine.exporting import encode
    from gridproof.errors import BackendError, GaveUp, GridproofError, InputError, Interrupted, WrongAnswer
    from gridproof.formats.board_tables import BoardTable
    from gridproof.formats.boards import read_board, read_boards
    from gridproof.formats.sudoku.sources import read_sudoku, read_sudokus
    from gridproof.formats.variants.iss.writer import to_iss
    from gridproof.formats.variants.writing import to_fpuzzles, to_link
    from gridproof.kernels.precompile import compile_kernels
    from gridproof.model_check import check_model
    from gridproof.pictures.saving import save_picture
    from gridproof.puzzles.diagonals import Diagonals
    from gridproof.puzzles.sudoku import Sudoku
    from gridproof.result import Result, Status
    from gridproof.sizes import count_sizes
    from gridproof.sudoku.arrays import solve_array
    from gridproof.sudoku.auditing.canonical import canonical
    from gridproof.sudoku.auditing.findings import audit
    from gridproof.sudoku.books.book import save_book
    from gridproof.sudoku.candidates import candidates
    from gridproof.sudoku.explaining import explain
    from gridproof.sudoku.generation.stream import generate, generate_array
    from gridproof.sudoku.hinting.hints import hint, hints
    from gridproof.sudoku.rating.steps import rate
    from gridproof.sudoku.scoring.score import score
    from gridproof.sudoku.spare import spare

__all__ = [
    "BackendError", "BoardTable", "Diagonals", "GaveUp", "GridproofError", "InputError", "Interrupted", "Result",
    "Status", "Sudoku", "WrongAnswer", "audit", "candidates", "canonical", "check_model", "compare", "compile_kernels",
    "count_sizes", "decode", "encode", "explain", "generate", "generate_array", "hint", "hints", "inventory",
    "load_comparison", "merge_comparisons", "rate", "read_board", "read_boards", "read_sudoku", "read_sudokus",
    "save_book", "save_picture", "score", "solve", "solve_array", "solve_many", "spare", "to_fpuzzles", "to_iss",
    "to_link", "verify",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "rules":
        return import_module("gridproof.rules")
    if name not in __all__:
        raise AttributeError(f"module 'gridproof' has no attribute {name!r}")
    from gridproof.processes.signals import heeding_ctrl_c

    with heeding_ctrl_c():
        globals()[name] = getattr(import_module(_home_of(name)), name)
    return globals()[name]


def _home_of(name: str) -> str:
    """The module that the imports above take this name from."""
    import ast

    source = ast.parse(Path(__file__).read_bytes())
    imports = (node for node in ast.walk(source) if isinstance(node, ast.ImportFrom))
    return next(str(node.module) for node in imports if name in (alias.name for alias in node.names))


def __dir__() -> list[str]:
    return __all__
