"""`gridproof sudoku candidates`."""

from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.flags import solver_choices
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.sources import only_puzzle
from gridproof.cli.terminal import show, show_json
from gridproof.cli.text import say_credit
from gridproof.errors import Interrupted
from gridproof.result import Status
from gridproof.sudoku.candidates import Candidates, candidates


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="SOURCE", help=flags.SOURCE)
    flags.reading(flag)
    flags.solving(flag)


def run(arguments: Namespace) -> int:
    puzzle, alphabet = only_puzzle(arguments)
    with PictureQueue(arguments.picture) as pictures:
        try:
            found = candidates(puzzle, certificate=arguments.certificate, **solver_choices(arguments))
        except Interrupted as interruption:
            if not isinstance(found := interruption.result, Candidates):
                raise
        if arguments.json:
            show_json(found.to_json())
        else:
            show("\n".join(found.lines(alphabet)))
            say_credit(found.result)
        pictures.alphabet = alphabet
        pictures.add([found])
    # Several solutions are what this command is for, so they are an answer.
    return exits.ANSWERED if found.complete and found.result.status == Status.MULTIPLE else exits.code_of(found.result)
