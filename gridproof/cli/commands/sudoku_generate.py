"""`gridproof sudoku generate`."""

import io
import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, cast

from gridproof.cli import exits, flags
from gridproof.cli.picture_queue import PictureQueue
from gridproof.cli.terminal import PROGRESS, say, show
from gridproof.errors import require
from gridproof.formats.sudoku.symbols import parse_alphabet
from gridproof.formats.sudoku.writing import TEXT_FORMS, Writer, writing
from gridproof.result import Status, plural
from gridproof.sudoku.generation.batches import GeneratedBatch
from gridproof.sudoku.generation.request import SPLITS, Request
from gridproof.sudoku.generation.stream import Generated, GenerateOptions, batches, each_puzzle
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.support.files import ending

_ENDINGS = {"line": ".txt", "csv": ".csv", "jsonl": ".jsonl", "fpuzzles": ".jsonl", "link": ".txt"}
_GRIDS_ALONE = (".txt", ".npy")


def declare(flag: flags.Flag) -> None:
    flag("-n", "--number", type=int, default=1, metavar="N", help="how many (default 1)")
    flag("--box", metavar="RxC", help="rows by columns of one box (default 3x3)")
    flag("--symmetry", default="none", metavar="NAME", help="none, rotational, quarter-turn, mirror or diagonal")
    flag("--difficulty", metavar="NAME", help=", ".join(DIFFICULTIES))
    flag("--rating", metavar="RANGE", help="on Sudoku Explainer's scale: 7.2, 7.0..8.0 or 8.0..")
    flag("--clues", metavar="RANGE", help="givens: 30 or 24..28 (default: minimal)")
    flag("--pattern", metavar="FILE", help="the shape of the givens, drawn with x and .")
    variants = "killer, jigsaw, thermo, arrow, kropki or a rule"
    flag("--variant", action="append", metavar="NAME", help=f"repeatable; {variants}")
    flag("--full", action="store_true", help="solved grids, not puzzles")
    flag("--split", metavar="NAME", help=f"{', '.join(SPLITS)}; no two share a solution grid")
    flag("--skip", type=int, default=0, metavar="N", help="leave out the first N of the seed's sequence")
    flag("-o", "--output", metavar="FILE", help=".txt, .csv, .jsonl (also .gz, .xz, .zst), .npy, .npz or .parquet")
    flag("--format", choices=list(_ENDINGS), metavar="NAME", help=f"{', '.join(_ENDINGS)} (default: line or fpuzzles)")
    flag("--alphabet", metavar="SYMBOLS", help="symbols for lines and pictures, such as 0-F")
    flags.solving(flag, memory=False)


def run(arguments: Namespace) -> int:
    require(not arguments.skip or arguments.seed is not None, "--skip needs the --seed whose sequence it skips")
    names = GenerateOptions.__annotations__.keys() & vars(arguments).keys()
    keywords = cast(GenerateOptions, flags.picked(arguments, *names) | {"progress": PROGRESS})
    named = "jsonl" if arguments.json else arguments.format
    form = _form(arguments.output, named)
    write_whole = _with_rules(form, named) if arguments.variant or named in ("fpuzzles", "link") else None
    graded = form not in _GRIDS_ALONE or bool(arguments.picture)
    request = replace(Request.of(keywords), graded=graded)
    alphabet = None if arguments.alphabet is None else parse_alphabet(arguments.alphabet)
    require(not alphabet or len(alphabet) == request.box.side, f"the alphabet needs {request.box.side} symbols")
    with (
        PictureQueue(arguments.picture) as pictures,
        _destination(arguments.output, form, request, alphabet) as (writer, deliver),
        closing(batches(request, arguments.number, keywords)) as stream,
    ):
        pictures.alphabet = alphabet
        if arguments.seed is None:
            say(f"seed {request.seed}")
        for batch in stream:
            if write_whole:
                for made in each_puzzle(batch):
                    writer.write_line(write_whole(made))
            else:
                writer.write(batch.puzzles, batch.solutions, **({} if form in _GRIDS_ALONE else _columns(batch, form)))
            deliver()
            pictures.add(each_puzzle(batch))
    return exits.ANSWERED


def _form(path: str | None, named: str | None) -> str:
    """The ending of the file that is written, or that standard output would have."""
    if path is None or path == "-":
        return _ENDINGS[named or "line"]
    form = ending(path)
    fitting = (".txt", ".jsonl") if named == "fpuzzles" else (_ENDINGS[named],) if named else (form,)
    require(form in fitting, f"the format {named} does not fit the ending of {path}; use {fitting[-1]}")
    return form


def _with_rules(form: str, named: str | None) -> Callable[[Generated], str]:
    """How to write a line that holds the rules too. A form that would lose them is refused."""
    from gridproof.formats.variants.writing import to_fpuzzles, to_link

    advice = "use fpuzzles, link or jsonl, in a .txt or .jsonl file"
    require(named != "line" and form in (".txt", ".jsonl"), f"that format cannot hold a variant's rules; {advice}")
    if named == "link":
        return lambda made: to_link(made.puzzle, made.solution)
    return lambda made: json.dumps(made.to_json() if named == "jsonl" else to_fpuzzles(made.puzzle, made.solution))


@contextmanager
def _destination(
    path: str | None, form: str, request: Request, alphabet: str | None
) -> Iterator[tuple[Writer, Callable[[], None]]]:
    """A writer, and what to call after each write."""
    if path is None or path == "-":
        pending = io.BytesIO()

        def deliver() -> None:
            show(pending.getvalue().decode(), end="")
            pending.truncate(pending.seek(0))

        yield TEXT_FORMS[form](pending, request.box, alphabet), deliver
        return
    with writing(path, request.box, alphabet) as writer:
        try:
            yield writer, lambda: None
        except BaseException:
            if writer.count and not writer.damaged:
                say(f"keeping {plural(writer.count, 'puzzle')} in {path}")
            raise


def _columns(batch: GeneratedBatch, form: str) -> dict[str, Any]:
    rating = {} if batch.ratings is None else {"rating": batch.ratings}
    claim = {"status": str(Status.UNIQUE), "evidence": batch.evidence} if form == ".jsonl" else {}
    return {"clues": batch.clues, "difficulty": batch.difficulties, **rating, "seed": batch.seed, **claim}
