"""`gridproof compare`."""

from argparse import Namespace
from pathlib import Path

from gridproof.cli import exits, flags
from gridproof.cli.flags import picked
from gridproof.cli.terminal import PROGRESS, printable, say, show, show_json
from gridproof.comparison.folders import load_comparison, merge_comparisons
from gridproof.comparison.journal import REPORT
from gridproof.comparison.outcome import Comparison
from gridproof.comparison.running import compare
from gridproof.errors import Interrupted, require

_RUNS = ("instances", "backends", "encodings", "seeds", "first", "check_proofs", "extend", "config")
_OTHERS = ("sample", "timeout", "memory", "expected", "out", "jobs", "scheduler")


def declare(flag: flags.Flag) -> None:
    flag("instances", nargs="*", metavar="INSTANCE", help=f"{flags.INSTANCE} (default: a built-in suite)")
    flag(
        "--backend", dest="backends", action="append", metavar="NAME", help="repeatable; LABEL=NAME[key=value], or all"
    )
    flag("--encoding", dest="encodings", action="append", metavar="NAME", help="repeat for more, or all")
    flag("--seed", dest="seeds", action="append", type=int, metavar="N", help="repeat for more (default 0)")
    flag("--sample", type=int, metavar="N", help="take N instances of each file and folder")
    flag("--first", action="store_true", default=None, help="one solution, without settling uniqueness")
    flag("--expected", metavar="FILE", help="CSV with the columns instance and status, and perhaps objective or cost")
    flag("--check-proofs", action="store_true", default=None, help="an UNSAT counts only if its DRAT proof checks")
    flag("--config", metavar="FILE", help="read these settings from TOML")
    flag("--out", default="comparison", metavar="DIR", help="where the runs are kept (default: comparison)")
    flag("--extend", action="store_true", help="add to what that folder has, and run only what it lacks")
    flag("--merge", nargs="+", metavar="DIR", help="run nothing; join these folders into --out")
    flag("--rebuild", metavar="DIR", help="run nothing; write this folder's tables, plots and report again")
    flag("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    flags.reading(flag)
    flags.limits(flag, "for each run (default 10)")


def run(arguments: Namespace) -> int:
    try:
        code, comparison = exits.ANSWERED, _comparison(arguments)
    except Interrupted as interruption:
        code, comparison = exits.INTERRUPTED, interruption.result
    if arguments.json:
        for conflict in comparison.conflicts:
            say(f"CONFLICT {conflict}")
        for record in comparison.verdicts():
            show_json(record)
    else:
        show("\n".join(map(printable, str(comparison).split("\n"))))
    say(f"report: {Path(arguments.rebuild or arguments.out, REPORT)}")
    return max(code, exits.BACKEND_FAULT if comparison.conflicts else exits.ANSWERED)


def _comparison(arguments: Namespace) -> Comparison:
    if arguments.merge:
        asked = [name for name, value in picked(arguments, *_RUNS, "expected", "rebuild").items() if value]
        require(not asked, f"--merge runs nothing, so it takes no {', '.join(asked)}; merge first, then extend")
        return merge_comparisons(arguments.merge, arguments.out)
    if arguments.rebuild:
        return load_comparison(arguments.rebuild, rebuild=True, expected=arguments.expected)
    return compare(progress=PROGRESS, **picked(arguments, *_RUNS, *_OTHERS), **flags.reading_choices(arguments))
