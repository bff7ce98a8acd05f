"""`gridproof sudoku convert`."""

import json
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from gridproof.cli import exits, flags
from gridproof.cli.sources import Sources
from gridproof.cli.terminal import say, show, show_json
from gridproof.errors import InputError
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.variants.iss.writer import to_iss
from gridproof.formats.variants.writing import to_fpuzzles, to_link
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.unreadable import Unreadable

_WRITERS: dict[str, Callable[[Sudoku], Any]] = {
    "fpuzzles": to_fpuzzles,
    "link": to_link,
    "sudokupad": partial(to_link, site="sudokupad"),
    "iss": to_iss,
    "iss-link": partial(to_link, site="iss"),
}


def declare(flag: flags.Flag) -> None:
    flag("sources", nargs="+", metavar="SOURCE", help=flags.SOURCE)
    flag("--to", required=True, choices=tuple(_WRITERS), help="the form to write, one line a puzzle")
    flags.reading(flag)


def run(arguments: Namespace) -> int:
    sources, codes = Sources(arguments), {exits.ANSWERED}
    for batch in sources:
        if isinstance(batch, Unreadable):
            codes.add(_refuse(batch, arguments.json))
        elif isinstance(batch, ParsedBatch):
            codes.update(
                _convert(puzzle, batch.source, line, arguments) for line, puzzle in zip(batch.lines.tolist(), batch)
            )
    if arguments.to == "iss" and sources.entries > 1 and not arguments.json:
        say("a file of ISS's text is read as one puzzle; to keep several in one file, use --json or --to iss-link")
    return max(sources.code, *codes)


def _convert(puzzle: Sudoku, source: str, line: int, arguments: Namespace) -> int:
    try:
        written = _WRITERS[arguments.to](puzzle)
    except InputError as refusal:
        return _refuse(Unreadable(source, line, str(refusal)), arguments.json)
    notes = puzzle.origin.notes if puzzle.origin else {}
    if arguments.to.startswith("iss") and puzzle.origin and puzzle.origin.has_prose:
        say(f"{source}, line {line}: ISS will not show the setter's prose and drawings, which may hold a rule")
    elif puzzle.origin and puzzle.origin.lacks_drawings:
        say(f"{source}, line {line}: the setter's drawings are left out, and may hold a rule")
    if arguments.json:
        show_json({"line": line, "puzzle": written, "title": notes.get("title"), "author": notes.get("author")})
    else:
        show(written if isinstance(written, str) else json.dumps(written, separators=(",", ":")))
    return exits.ANSWERED


def _refuse(entry: Unreadable, as_json: bool) -> int:
    """It still gets a line, so that the output lines up with the input."""
    say(f"gridproof: {entry}")
    show_json({"line": entry.line, "puzzle": None, "title": None, "author": None}) if as_json else show("invalid")
    return exits.BAD_INPUT
