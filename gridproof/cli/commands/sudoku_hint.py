"""`gridproof sudoku hint`."""

from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.flags import solver_choices
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.sources import only_puzzle
from gridproof.cli.terminal import show, show_json
from gridproof.sudoku.rating import hints


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="SOURCE", help=f"a position or pencil marks: {flags.SOURCE}")
    flags.reading(flag)
    flags.solving(flag, certificate=False)


def run(arguments: Namespace) -> int:
    puzzle, alphabet = only_puzzle(arguments)
    with PictureQueue(arguments.picture) as pictures:
        hint = hints.hint(puzzle, alphabet=alphabet, **solver_choices(arguments))
        if arguments.json:
            show_json(hint.to_json())
        else:
            show(hint)
        pictures.alphabet = alphabet
        pictures.add([hint])
    return exits.code_of(hint.result)
