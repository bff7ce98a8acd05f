"""`gridproof sudoku rate`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from gridproof.cli import exits, flags
from gridproof.cli.sources import Sources
from gridproof.cli.terminal import PROGRESS, say, show, show_json
from gridproof.engine.options import Options
from gridproof.result import Status, plural
from gridproof.sudoku.rating.steps import Rating, rate_all


def declare(flag: flags.Flag) -> None:
    flag("sources", nargs="+", metavar="SOURCE", help=flags.SOURCE)
    flag("--rating", action="store_true", help="add the rating on Sudoku Explainer's scale (default on a terminal)")
    flag("--steps", action="store_true", help="print the deductions in words")
    flags.reading(flag)
    flags.solving(flag, certificate=False, picture=False)


def run(arguments: Namespace) -> int:
    sources, code = Sources(arguments), exits.ANSWERED
    numbers = arguments.rating or arguments.json or sys.stdout.isatty()  # scripts read the name alone on its line
    options = Options(**flags.solver_choices(arguments))
    for count, rating in enumerate(rate_all(sources, options, measured=numbers), 1):
        if arguments.json:
            steps = {"steps": [step.to_json() for step in rating.steps]} if arguments.steps else {}
            show_json(rating.to_json() | steps)
        else:
            show("\n  ".join(_lines(rating, numbers, arguments.steps)))
        if rating.result.status == Status.INVALID:
            say(f"gridproof: {rating.result.puzzle}")
        code = max(code, exits.code_of(rating.result))
        PROGRESS(plural(count, "puzzle"))
    return max(code, sources.code)


def _lines(rating: Rating, numbers: bool, steps: bool) -> Iterator[str]:
    if numbers and rating.difficulty:
        yield f"{rating} {rating.rating}{'+' if rating.lower_bound else ''} {rating.technique or 'nothing to fill'}"
    else:
        yield str(rating)
    for step in rating.steps if steps else ():
        yield f"{step.rating} {step}" if numbers else str(step)
