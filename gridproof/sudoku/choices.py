"""The keywords of the tools that read a file of Sudokus and solve them."""

from collections.abc import Mapping
from typing import Any

from gridproof.engine.options import Options, SolverChoices
from gridproof.formats.sudoku.sources import ReadingChoices


class SourceChoices(ReadingChoices, SolverChoices):
    """How to read, and how to solve."""


def reading_and_solving(choices: Mapping[str, Any]) -> tuple[ReadingChoices, Options]:
    how: Any = {name: value for name, value in choices.items() if name in ReadingChoices.__annotations__}
    return how, Options.of({name: value for name, value in choices.items() if name not in how}, SolverChoices)
