"""Opening a source of Sudokus: a file, standard input, or a puzzle typed in place."""

import io
import os
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from typing import Any, TypedDict, Unpack

from gridproof.errors import InputError, prefixing, require
from gridproof.formats.sudoku.batches import Batcher, ParsedBatch
from gridproof.formats.sudoku.entries import Entries, Flush, Note, Reading
from gridproof.formats.sudoku.forms import read_entries
from gridproof.formats.sudoku.symbols import SIDE_OF, parse_alphabet
from gridproof.formats.sudoku.text_stream import TextStream
from gridproof.formats.sudoku.unused import without_unused
from gridproof.formats.variants.signs import variant_in
from gridproof.puzzles.sudoku import Box, BoxShape, Sudoku
from gridproof.puzzles.unreadable import Unreadable
from gridproof.support.files import PathLike, is_file, reading_bytes, source_name

#: A source that begins with this many unreadable entries is no Sudoku file.
MOST_LEADING_FAULTS = 10_000
MAX_OFFSET = 100
#: A second line, JSON, a link, or a grid among other fields.
_NO_NAME = re.compile(
    r"\n|^\s*(\{|\[(?!(?!null)[A-Za-z]))|://|\bwww\..*\?"
    r'|[0-9a-z]{162}|([0-9.][ ,;/|]{0,3}){64}|(?<![^\s,;"])[0-9.]{16,}[\s,;]'
)


class ReadingChoices(TypedDict, total=False):
    """`rules` are names such as anti-knight, to add to each puzzle. `ignore_rules` names keys to go without.

    `field` is the column or key that holds the puzzle, and an array's values are `offset` too high.
    """

    box: BoxShape | None
    alphabet: str | None
    rules: Collection[str]
    ignore_rules: Collection[str]
    field: str | None
    offset: int | None


def read_sudoku(source: PathLike, **how: Unpack[ReadingChoices]) -> Sudoku:
    """The one puzzle in a file, or written in the string itself; see `ReadingChoices` for the keywords."""
    return only_batch(source, **how)[0]


def read_sudokus(source: PathLike, **how: Unpack[ReadingChoices]) -> Iterator[Sudoku]:
    """Each puzzle in turn. An unreadable entry raises `InputError`; `solve_many` and `audit` go on past one."""
    return chain.from_iterable(readable_batches(source, **how))


def only_batch(source: PathLike, note: Note = warnings.warn, **how: Unpack[ReadingChoices]) -> ParsedBatch:
    first, *others = islice(readable_batches(source, note, **how), 2)
    require(len(first) == 1 and not others, f"{name_of(source)} holds more than one puzzle")
    return first


def readable_batches(
    source: PathLike, note: Note = warnings.warn, **how: Unpack[ReadingChoices]
) -> Iterator[ParsedBatch]:
    for batch in read_batches(source, note, **how):
        if isinstance(batch, Unreadable):
            raise InputError(str(batch))
        yield batch


def read_batches(
    source: PathLike, note: Note = warnings.warn, pause: Any = None, **how: Unpack[ReadingChoices]
) -> Iterator[ParsedBatch | Unreadable]:
    """Whatever has arrived is handed on before more is awaited. `pause`, if given, comes just before each wait."""
    name, reading = name_of(source), reading_of(source, note, how)
    faults, any_puzzle = 0, False
    with opened(source, reading) as (stream, entries):
        for batch in Batcher(name, reading).batches(entries):
            any_puzzle |= isinstance(batch, ParsedBatch)
            faults += isinstance(batch, Unreadable)
            require(any_puzzle or faults <= MOST_LEADING_FAULTS, f"no puzzle in its first {faults - 1:,} entries")
            if not isinstance(batch, Flush):
                yield batch
            elif stream.paused and pause is not None:
                yield pause
        require(any_puzzle or faults, "no puzzle found")


def reading_of(source: PathLike, note: Note, how: ReadingChoices) -> Reading:
    for keyword in how.keys() - ReadingChoices.__annotations__.keys():
        raise InputError(f"unknown keyword {keyword!r}; docs/python.md lists the keywords")
    name, box, alphabet = name_of(source), how.get("box"), how.get("alphabet")
    named = how.get("rules"), how.get("ignore_rules")
    rules, ignored = ([names] if isinstance(names, str) else names or () for names in named)
    require(isinstance(how.get("field"), str | None), "field is the name of a column or a key")
    if rules:
        from gridproof.puzzles.variants.switches import require_known  # it loads every rule

        require_known(rules)
    return Reading(
        note=lambda text: note(f"{name}: {text}"),
        box=None if box is None else Box.of(box),
        alphabet=None if alphabet is None else parse_alphabet(alphabet),
        rules=rules,
        ignored=ignored,
        field=how.get("field"),
        offset=checked_offset(how.get("offset")),
    )


def checked_offset(offset: int | None) -> int:
    is_whole = hasattr(offset, "__index__") and abs(offset or 0) <= MAX_OFFSET
    require(offset is None or is_whole, f"offset is a whole number from -{MAX_OFFSET} to {MAX_OFFSET}, not {offset!r}")
    return int(offset or 0)


@contextmanager
def opened(source: PathLike, reading: Reading) -> Iterator[tuple[TextStream, Entries]]:
    typed = nullcontext(io.BytesIO(str(source).encode(errors="replace"))) if _is_typed(source) else None
    with typed or reading_bytes(source) as file, prefixing(name_of(source)):
        stream = TextStream(file)
        yield stream, without_unused(read_entries(file, stream, reading), reading)


def name_of(source: PathLike) -> str:
    require(isinstance(source, str | os.PathLike), f"expected a file or a puzzle as text, not {type(source).__name__}")
    return "the typed puzzle" if _is_typed(source) else source_name(source)


def _is_typed(source: PathLike) -> bool:
    """A string that names no file is a puzzle, unless it looks like the name of one."""
    if not isinstance(source, str) or source == "-" or is_file(source):
        return False
    if _NO_NAME.search(source) or variant_in(source):
        return True
    has_a_grids_length = len(source) in SIDE_OF.keys() - {16, 36}
    looks_like_a_name = re.search(r"[/\\]\D|[g-wyz]{2}|\.[a-z]{2,}$", source) and not has_a_grids_length
    return len(source) >= 15 and not looks_like_a_name
