"""`gridproof sudoku audit`."""

from argparse import BooleanOptionalAction, Namespace
from collections import Counter

from gridproof.cli import exits, flags
from gridproof.cli.terminal import PROGRESS, printable, say, show, show_json
from gridproof.sudoku.auditing.findings import SPARE, Auditor, summary


def declare(flag: flags.Flag) -> None:
    flag("source", metavar="FILE", help="a file, or - for standard input")
    flag("--against", metavar="OTHER", help="also find the puzzles that OTHER holds, in any disguise")
    flag("--solutions", action="store_true", help="and those that share a solution grid with one of OTHER's")
    flag("--spare", action=BooleanOptionalAction, help="list the clues that can go (default: for variants)")
    flag("--minimal", action="store_true", help="a clue that can go is a fault; a certificate shows that none can")
    flags.reading(flag)
    flags.solving(flag, picture=False)


def run(arguments: Namespace) -> int:
    auditor = Auditor(flags.source_choices(arguments), arguments.spare, arguments.minimal, say, PROGRESS)
    kinds = Counter[str]()
    try:
        for finding in auditor.findings(**flags.picked(arguments, "source", "against", "solutions", "certificate")):
            kinds[finding.kind] += 1
            show_json(finding.to_json()) if arguments.json else show(printable(str(finding)))
    finally:
        if auditor.entries:
            (say if arguments.json else show)(summary(auditor.entries, kinds))
    faults = kinds.keys() if arguments.minimal else kinds.keys() - {SPARE}
    return exits.LEFT_OPEN if kinds["unknown"] else exits.NO if faults else exits.ANSWERED
