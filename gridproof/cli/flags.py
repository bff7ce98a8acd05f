"""The flags that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any

from gridproof.errors import InputError

#: A parser's `add_argument`.
Flag = Callable[..., Any]

SOURCE = "a file; a puzzle, f-puzzles link or Solo game ID typed in place; or - for standard input"
SWITCHES = "x, anti-knight, anti-king, non-consecutive, disjoint-groups or windoku"
INSTANCE = (
    "diagonals:9, diagonals:9=47 (a target), diagonals:5..15, sudoku:5x5,blank=0.55,n=20, a plug-in's KIND:TEXT, "
    "a board file, a Sudoku source, a .cnf or .wcnf file, or a folder of such files"
)


def reading(flag: Flag) -> None:
    flag("--box", metavar="RxC", help="rows by columns of one box")
    flag("--alphabet", metavar="SYMBOLS", help="the symbols in order, or a range such as 0-F")
    flag("--field", metavar="NAME", help="the column or key that holds the puzzle; a.b reaches into a record")
    flag("--offset", type=int, metavar="N", help="an array's values are N too high, blanks included")
    flag("--rule", dest="rules", action="append", metavar="NAME", help=f"repeatable; adds {SWITCHES}")
    flag("--ignore-rule", dest="ignore_rules", action="append", metavar="KEY", help="repeatable; drop this key")


def solving(flag: Flag, *, certificate: bool = True, picture: bool = True, memory: bool = True) -> None:
    flag("--backend", default="auto", metavar="NAME", help="[LABEL=]NAME[key=value,...] (default: auto)")
    flag("--encoding", metavar="NAME", help="NAME or NAME:VARIANT")
    flag("--seed", type=int, metavar="N", help="makes the run repeatable")
    flag("--cross-check", action="store_true", help="solve again with an independent solver")
    if memory:
        flag("--cross-check-timeout", type=float, metavar="SECONDS", help="default: 10, or ten times the solve")
    if certificate:
        flag("--certificate", metavar="FILE", help="write a proof for gridproof verify")
    if picture:
        flag("--picture", metavar="FILE", help="draw the answer as .svg, .png or .pdf")
    limits(flag, "for each puzzle (default: none)", memory=memory)


def limits(flag: Flag, timeout: str, *, memory: bool = True) -> None:
    flag("--timeout", type=float, metavar="SECONDS", help=timeout)
    flag("--jobs", type=int, metavar="N", help="default: the number of cores")
    if memory:
        flag("--memory", type=_memory, metavar="SIZE", help="such as 500M or 8G (default: what is free)")


def _memory(written: str) -> int:
    from gridproof.engine.options import parse_memory

    try:
        return parse_memory(written)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def picked(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def reading_choices(arguments: argparse.Namespace) -> dict[str, Any]:
    return picked(arguments, "box", "alphabet", "field", "offset", "rules", "ignore_rules")


def solver_choices(arguments: argparse.Namespace) -> dict[str, Any]:
    of_limits = "timeout", "cross_check_timeout", "jobs", "memory"
    return picked(arguments, "backend", "encoding", "seed", "cross_check", *of_limits)


def source_choices(arguments: argparse.Namespace) -> dict[str, Any]:
    return reading_choices(arguments) | solver_choices(arguments)
