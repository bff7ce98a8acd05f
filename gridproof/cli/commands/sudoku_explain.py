"""`gridproof sudoku explain`."""

import sys
from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.flags import solver_choices
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.sources import only_puzzle
from gridproof.cli.terminal import show, show_json
from gridproof.cli.text import grid_text, say_credit
from gridproof.sudoku import explaining


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="SOURCE", help=flags.SOURCE)
    flags.reading(flag)
    flags.solving(flag, certificate=False)


def run(arguments: Namespace) -> int:
    puzzle, alphabet = only_puzzle(arguments)
    with PictureQueue(arguments.picture) as pictures:
        explanation = explaining.explain(puzzle, **solver_choices(arguments))
        if arguments.json:
            show_json(explanation.to_json())
        else:
            show("\n".join(explanation.lines(alphabet)))
            if sys.stdout.isatty() and (explanation.conflict or explanation.clues):
                show(grid_text(explanation.puzzle, explanation.puzzle.cells, alphabet))
            say_credit(explanation.result)
        pictures.alphabet = alphabet
        pictures.add([explanation])
    return exits.code_of(explanation.result)
