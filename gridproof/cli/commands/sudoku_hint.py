"""`gridproof sudoku hint`."""

from argparse import Namespace
from typing import cast

from gridproof.cli import exits, flags
from gridproof.cli.flags import solver_choices
from gridproof.cli.terminal import show, show_json
from gridproof.processes import pool


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="SOURCE", help=f"a position or pencil marks: {flags.SOURCE}")
    flag("--all", action="store_true", help="every step to the solution")
    flags.reading(flag)
    flags.solving(flag, certificate=False)


def run(arguments: Namespace) -> int:
    # Most of a hint's time goes on imports, so the child makes its own while these are made.
    pool.start_early("gridproof.engine.task", "gridproof.kernels.kernel", "gridproof.sudoku.hinting.deducing")
    from gridproof.cli.picture_queue import PictureQueue
    from gridproof.cli.sources import only_puzzle
    from gridproof.engine.options import SolverChoices
    from gridproof.sudoku.hinting.hints import Hint, walk

    puzzle, alphabet = only_puzzle(arguments)
    with PictureQueue(arguments.picture) as pictures:
        pictures.alphabet = alphabet

        def tell(hint: Hint) -> None:
            if arguments.json:
                show_json(hint.to_json())
            else:
                show(hint)
            pictures.add([hint])

        hints = walk(puzzle, cast(SolverChoices, solver_choices(arguments)), alphabet, arguments.all, tell)
    return exits.code_of(hints[-1].result)
