"""Solving one instance for a command, and showing all that was found even after Ctrl-C."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gridproof.api import solve
from gridproof.cli import exits
from gridproof.cli.flags import picked, solver_choices
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.terminal import PROGRESS, show, show_json
from gridproof.cli.text import say_credit, solution_text
from gridproof.errors import Interrupted
from gridproof.puzzles.puzzle import Puzzle
from gridproof.result import Result


def show_result(result: Result[Any], listing: bool) -> None:
    for solution in result.found:
        show(solution_text(result.puzzle.filled(solution)), end="\n\n" if listing else "\n")
    show(result)


def solve_and_show(
    puzzle: Puzzle, arguments: Namespace, as_text: Callable[[Result[Any], bool], None] = show_result, **more: Any
) -> int:
    choices = solver_choices(arguments) | picked(arguments, "count", "every", "limit", "certificate") | more
    with PictureQueue(arguments.picture) as pictures:
        try:
            code = exits.code_of(result := solve(puzzle, progress=PROGRESS, **choices))
        except Interrupted as interruption:
            code, result = exits.INTERRUPTED, interruption.result
        if not arguments.json:
            as_text(result, arguments.every)
            say_credit(result)
        elif not result.found:
            show_json(result.to_json())
        else:
            for solution in result.found:
                show_json(replace(result, found=(solution,)).to_json())
        pictures.add([result])
    return code
