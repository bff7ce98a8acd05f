"""The table of commands. Only the one that is named has its module loaded and its flags declared."""

import argparse
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NoReturn

import gridproof
from gridproof.errors import InputError
from gridproof.support.files import require_apart

#: `gridproof sudoku solve` is `commands/sudoku_solve.py`.
COMMANDS = {
    "diagonals": "fit diagonals on a board so that no two touch",
    "sudoku": "solve, generate, check, rate or print Sudokus and their variants",
    "solve": "solve one instance of any kind, such as a plug-in's",
    "encode": "write an instance as a model for any solver",
    "decode": "check an outside solver's answer to such a model",
    "verify": "check a certificate, without any solver",
    "backends": "list the backends and the encodings",
    "compare": "run backends and encodings side by side",
}
SUDOKU_COMMANDS = {
    "solve": "solve puzzles and settle whether each is unique",
    "generate": "make puzzles with exactly one solution",
    "convert": "write puzzles as f-puzzles JSON, as ISS's text or as links",
    "audit": "find broken, ambiguous and repeated puzzles in a file",
    "explain": "say why a puzzle has no solution, or several",
    "candidates": "list the digits that each cell takes in some solution",
    "score": "judge a solver's predictions by the rules",
    "canonical": "print one form for all disguises of each puzzle",
    "rate": "grade puzzles by the hardest technique they need",
    "hint": "give the easiest next step from a position or pencil marks",
    "book": "set puzzles as a PDF that is ready to print",
}
_EXITS = """exit codes: 0 answered; 1 the answer is no; 2 bad input; 3 a limit left the question open;
4 a crash, or a wrong backend; 130 interrupted"""
_READ = ("source", "sources", "board", "instance", "instances", "model", "answer", "against", "predictions", "pattern")
_WRITTEN = ("certificate", "picture", "plot", "output")


class _Parser(argparse.ArgumentParser):
    def __init__(self, module: str | None = None, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)  # or a new flag could break a script
        self._module = module

    def parse_known_args(self, *arguments: Any, **keywords: Any) -> Any:
        if self._module == "sudoku":
            self.add_commands(SUDOKU_COMMANDS, prefix="sudoku_")
        elif self._module:
            command = import_module(f"gridproof.cli.commands.{self._module}")
            self.set_defaults(run=command.run)
            self.add_argument("--json", action="store_true", help="print one JSON object a line")
            command.declare(self.add_argument)
        return super().parse_known_args(*arguments, **keywords)

    def add_commands(self, table: Mapping[str, str], prefix: str = "") -> None:
        commands = self.add_subparsers(required=True, metavar="COMMAND")
        for name, about in table.items():
            commands.add_parser(name, help=about, description=about, module=prefix + name)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(words: Sequence[str] | None) -> argparse.Namespace:
    about = "N-diagonal and Sudoku puzzles, with every answer checked."
    top = _Parser(prog="gridproof", description=about, epilog=_EXITS)
    top.add_argument("--version", action="version", version=f"gridproof {gridproof.__version__}")
    top.add_commands(COMMANDS)
    given = vars(arguments := top.parse_args(words))
    inputs = [each for value in map(given.get, _READ) for each in (value if isinstance(value, list) else [value])]
    for output in _WRITTEN:
        require_apart(given.get(output), inputs)
    return arguments
