"""N-diagonal and Sudoku puzzles through SAT, CP-SAT and native solvers, with every answer checked."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if not (Path(__file__).parent / "solvers").is_dir():  # a checkout keeps the plug-ins beside the core
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:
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
    from gridproof.formats.variants.writing import to_fpuzzles, to_link
    from gridproof.kernels.precompile import compile_kernels
    from gridproof.pictures.saving import save_picture
    from gridproof.puzzles.diagonals import Diagonals
    from gridproof.puzzles.sudoku import Sudoku
    from gridproof.result import Result, Status
    from gridproof.sudoku.arrays import solve_array
    from gridproof.sudoku.auditing.canonical import canonical
    from gridproof.sudoku.auditing.findings import audit
    from gridproof.sudoku.books.book import save_book
    from gridproof.sudoku.candidates import candidates
    from gridproof.sudoku.explaining import explain
    from gridproof.sudoku.generation.stream import generate, generate_array
    from gridproof.sudoku.rating.hints import hint
    from gridproof.sudoku.rating.steps import rate
    from gridproof.sudoku.scoring.score import score
    from gridproof.sudoku.spare import spare

#: Each name loads on first use, so that the command and its solver processes start quickly.
_HOMES = {
    "api": ["solve", "solve_many"],
    "certificates.verifying": ["verify"],
    "comparison.folders": ["load_comparison", "merge_comparisons"],
    "comparison.running": ["compare"],
    "engine.catalog": ["inventory"],
    "engine.decoding": ["decode"],
    "engine.exporting": ["encode"],
    "errors": ["BackendError", "GaveUp", "GridproofError", "InputError", "Interrupted", "WrongAnswer"],
    "formats.board_tables": ["BoardTable"],
    "formats.boards": ["read_board", "read_boards"],
    "formats.sudoku.sources": ["read_sudoku", "read_sudokus"],
    "formats.variants.writing": ["to_fpuzzles", "to_link"],
    "pictures.saving": ["save_picture"],
    "puzzles.diagonals": ["Diagonals"],
    "puzzles.sudoku": ["Sudoku"],
    "result": ["Result", "Status"],
    "sudoku.arrays": ["solve_array"],
    "sudoku.auditing.canonical": ["canonical"],
    "sudoku.auditing.findings": ["audit"],
    "sudoku.books.book": ["save_book"],
    "sudoku.candidates": ["candidates"],
    "sudoku.explaining": ["explain"],
    "sudoku.generation.stream": ["generate", "generate_array"],
    "sudoku.rating.hints": ["hint"],
    "sudoku.rating.steps": ["rate"],
    "sudoku.scoring.score": ["score"],
    "sudoku.spare": ["spare"],
    "kernels.precompile": ["compile_kernels"],
}

__all__ = [
    "BackendError", "BoardTable", "Diagonals", "GaveUp", "GridproofError", "InputError", "Interrupted", "Result",
    "Status", "Sudoku", "WrongAnswer", "audit", "candidates", "canonical", "compare", "compile_kernels", "decode",
    "encode", "explain", "generate", "generate_array", "hint", "inventory", "load_comparison", "merge_comparisons",
    "rate", "read_board", "read_boards", "read_sudoku", "read_sudokus", "save_book", "save_picture", "score", "solve",
    "solve_array", "solve_many", "spare", "to_fpuzzles", "to_link", "verify",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "rules":
        return import_module("gridproof.rules")
    for home, names in _HOMES.items():
        if name in names:
            from gridproof.processes.signals import heeding_ctrl_c

            with heeding_ctrl_c():
                globals()[name] = getattr(import_module(f"gridproof.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'gridproof' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
