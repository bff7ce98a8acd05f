"""`gridproof sudoku solve`."""

import sys
import time
from argparse import Namespace
from collections import Counter
from contextlib import closing

from gridproof.certificates.make.stream import solve_and_file
from gridproof.cli import exits, flags
from gridproof.cli.answers import answer_text
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.sources import Sources
from gridproof.cli.terminal import PROGRESS, say, show
from gridproof.cli.text import say_credit
from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, plural

_FEW = 9


def declare(flag: flags.Flag) -> None:
    flag("sources", nargs="+", metavar="SOURCE", help=flags.SOURCE)
    flag("--first", action="store_true", help="stop at the first solution")
    flag("--count", dest="limit", type=int, metavar="LIMIT", help="count solutions up to LIMIT")
    flag("--trace", action="store_true", help="report each pruning and split of superposition")
    flag("--format", choices=("grid", "line"), help="default: grids for a few puzzles on a terminal")
    flags.reading(flag)
    flags.solving(flag)


def run(arguments: Namespace) -> int:
    trace = (lambda text, _: say(text)) if arguments.trace else None
    choices = flags.solver_choices(arguments) | flags.picked(arguments, "first", "limit")
    options = Options(progress=PROGRESS, trace=trace, count=arguments.limit is not None, **choices)
    sources, tally, start = Sources(arguments), _Tally(), time.monotonic()
    with (
        PictureQueue(arguments.picture) as pictures,
        closing(solve_and_file(sources, options, arguments.certificate)) as solved,
    ):
        for piece, outcome in solved:
            alphabet = pictures.alphabet = piece.alphabet if isinstance(piece, ParsedBatch) else pictures.alphabet
            show(answer_text(outcome, _style(arguments, sources.entries), alphabet))
            pictures.add(stream.results([(piece, outcome)]))
            _remark(piece, outcome, alone=sources.entries == 1, quiet=arguments.json)
            tally.add(outcome)
            PROGRESS(plural(tally.statuses.total(), "puzzle"))
    if tally.statuses.total() > 1 and not arguments.json:
        say(f"{tally} in {time.monotonic() - start:.2f} s")
    return max(sources.code, tally.code)


def _style(arguments: Namespace, puzzles: int) -> str:
    usual = "grid" if sys.stdout.isatty() and puzzles <= _FEW else "line"
    return "json" if arguments.json else arguments.format or usual


def _remark(piece: stream.Piece, outcome: stream.Outcome, *, alone: bool, quiet: bool) -> None:
    """What standard error has to add to an answer."""
    if isinstance(piece, Unreadable):
        say(f"gridproof: {piece}")
    elif isinstance(outcome, Result) and isinstance(piece, ParsedBatch) and not quiet:
        if alone:
            say_credit(outcome)
        else:
            for caveat in outcome.caveats:
                say(f"{piece.source}, line {piece.lines[0]}: {caveat}")


class _Tally:
    def __init__(self) -> None:
        self.statuses, self.evidence = Counter[str](), Counter[str]()
        self.backends: list[str] = []
        self.code = exits.ANSWERED

    def add(self, outcome: stream.Outcome) -> None:
        for result, number in [(outcome, 1)] if isinstance(outcome, Result) else outcome.samples():
            self.statuses[result.status] += number
            if result.evidence != "solver":
                self.evidence[result.evidence] += number
            if result.backend and result.backend not in ("checker", *self.backends):
                self.backends.append(result.backend)
            self.code = max(self.code, exits.code_of(result))

    def __str__(self) -> str:
        counts = ", ".join(f"{number} {kind}" for kind, number in (*self.statuses.items(), *self.evidence.items()))
        credit = f"; by {' and '.join(self.backends)}" if self.backends else ""
        return f"{plural(self.statuses.total(), 'puzzle')}: {counts}{credit}"
