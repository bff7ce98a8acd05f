"""`gridproof sudoku score`."""

import json
from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.terminal import PROGRESS, say, show
from gridproof.result import plural
from gridproof.sudoku.choices import reading_and_solving
from gridproof.sudoku.scoring.predictions import predicted_batches
from gridproof.sudoku.scoring.score import NONE_READABLE, Tally, scored


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="FILE", help="the puzzles, with a prediction column unless --predictions is given")
    flag("--predictions", metavar="OTHER", help="a file with one prediction for each puzzle, in the same order")
    flags.reading(flag)
    flags.solving(flag, certificate=False, picture=False)


def run(arguments: Namespace) -> int:
    how, options = reading_and_solving(flags.source_choices(arguments))
    batches, tally = predicted_batches(arguments.source, arguments.predictions, say, how), Tally()
    try:
        for marks in scored(batches, options, lambda fault: say(f"gridproof: {fault}")):
            tally.add(marks)
            if arguments.json:
                show("\n".join(json.dumps(mark._asdict()) for mark in marks))
            PROGRESS(plural(tally.verdicts.total(), "puzzle"))
    except KeyboardInterrupt:
        _show_summary(tally, arguments.json)
        raise
    _show_summary(tally, arguments.json)
    if tally.none_readable:
        say(f"gridproof: {NONE_READABLE}")
        return exits.BAD_INPUT
    return exits.ANSWERED if tally.to_json()["puzzles"] == tally.verdicts.total() else exits.BAD_INPUT


def _show_summary(tally: Tally, beside_json: bool) -> None:
    for line in str(tally).splitlines():
        (say if beside_json else show)(line)
