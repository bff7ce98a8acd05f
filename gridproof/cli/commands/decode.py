"""`gridproof decode`."""

from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.solving import show_result
from gridproof.cli.terminal import say, show_json
from gridproof.engine import decoding


def declare(flag: flags.Flag) -> None:
    flag("model", metavar="FILE", help="the file that encode wrote")
    flag("answer", metavar="SOLVER_OUTPUT", help="a file, or - for standard input")
    flag("--picture", metavar="FILE", help="draw the answer as .svg, .png or .pdf")


def run(arguments: Namespace) -> int:
    with PictureQueue(arguments.picture) as pictures:
        result = decoding.decode(arguments.model, arguments.answer)
        if arguments.json:
            show_json(result.to_json())
        else:
            show_result(result, listing=False)
            for note in result.notes:
                say(note)
        pictures.add([result])
    return exits.code_of(result)
