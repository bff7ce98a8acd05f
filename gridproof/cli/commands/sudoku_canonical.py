"""`gridproof sudoku canonical`."""

import json
from argparse import Namespace

from gridproof.cli import exits, flags
from gridproof.cli.sources import Sources
from gridproof.cli.terminal import PROGRESS, say, show, show_json
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.symbols import spell_lines
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import plural
from gridproof.sudoku.auditing.canonical import canonical_forms, refusal

#: Between so many puzzles Ctrl-C is heard, even if they are full grids, which take longest.
_AT_ONCE = 256


def declare(flag: flags.Flag) -> None:
    flag("sources", nargs="+", metavar="SOURCE", help=flags.SOURCE)
    flags.reading(flag)


def run(arguments: Namespace) -> int:
    sources, code = Sources(arguments), exits.ANSWERED
    for batch in sources:
        if isinstance(batch, Unreadable):
            code = _refuse([batch], arguments.json)
        elif isinstance(batch, ParsedBatch) and (reason := refusal(batch[0])):
            code = _refuse([Unreadable(batch.source, line, reason) for line in batch.lines.tolist()], arguments.json)
        elif isinstance(batch, ParsedBatch):
            for start in range(0, len(batch), _AT_ONCE):
                _show_forms(batch.take(slice(start, start + _AT_ONCE)), arguments.json)
        PROGRESS(plural(sources.entries, "puzzle"))
    return max(code, sources.code)


def _show_forms(batch: ParsedBatch, as_json: bool) -> None:
    text = spell_lines(canonical_forms(batch.givens, batch.box), batch.box.side)
    if as_json:
        rows = zip(batch.lines.tolist(), spell_lines(batch.givens, batch.box.side).split(), text.split())
        text = "\n".join(json.dumps({"line": line, "puzzle": puzzle, "canonical": form}) for line, puzzle, form in rows)
    show(text)


def _refuse(entries: list[Unreadable], as_json: bool) -> int:
    """Each still gets a line, so that the output lines up with the input."""
    for entry in entries:
        say(f"gridproof: {entry}")
        show_json({"line": entry.line, "puzzle": None, "canonical": None}) if as_json else show("invalid")
    return exits.BAD_INPUT
