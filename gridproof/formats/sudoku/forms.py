"""Telling from a source's first bytes and lines which form it has. Its name plays no part."""

import re
from importlib import import_module
from typing import IO, Any

from gridproof.errors import require
from gridproof.formats.sudoku import foreign
from gridproof.formats.sudoku.entries import Broken, Entries, Reading, Variant
from gridproof.formats.sudoku.text_stream import MAX_RECORD, Head, TextStream
from gridproof.formats.variants.signs import variant_in

#: The modules that read text. The first that `holds` the head is asked to `read`; later ones are not loaded.
TEXT_FORMS = ("opensudoku", "literals", "documents", "tables", "savetxt", "lines", "grids")
_WITH_FIELDS, _WITH_ARRAYS = ("documents", "tables"), ("literals", "documents")
#: The modules that read what starts with these bytes.
BINARY_FORMS = {b"\x93NUMPY": "numpy_files", b"PK\x03\x04": "numpy_files", b"PAR1": "parquet"}
_LONGEST_HEAD = 2 << 20
_USUAL_LINE = re.compile(r"[^\[{<]{0,80}[0-9.]{81}")


def read_entries(file: IO[bytes], stream: TextStream, reading: Reading) -> Entries:
    try:
        for magic, name in BINARY_FORMS.items():
            if stream.start.startswith(magic):
                yield from _form(name).read(file, stream.start, reading)
                return
        foreign.refuse_bytes(stream.start)
        name, head = _await_form(stream, reading)
        require(name in _WITH_FIELDS or not reading.field, f"it has no column or key {reading.field!r}")
        if reading.offset and name not in _WITH_ARRAYS:
            reading.note("this is no array, so --offset is not applied to it")
        if name not in _WITH_FIELDS and not reading.answers and any(map(_is_dotted_text, head.lines)):
            yield Variant(1, _whole_text(stream))
        else:
            yield from _form(name).read(stream, head, reading)
    except Broken as broken:
        yield broken.fault


def _is_dotted_text(line: str) -> bool:
    """For Interactive Sudoku Solver, all of a file with such a line is one puzzle."""
    return (variant_in(line) or "").startswith(".")


def _whole_text(stream: TextStream) -> str:
    text = ""
    for block in stream.blocks(MAX_RECORD):
        text += block.text
        require(len(text) <= MAX_RECORD, f"one variant in dotted text, past the limit of {MAX_RECORD:,} characters")
    return text


def _await_form(stream: TextStream, reading: Reading) -> tuple[str, Head]:
    """At a pause in the input, a few lines settle the form if they hold a puzzle, which then must be answered."""
    text = ""
    while True:
        text += stream.read()
        head = Head.of(text, final=stream.at_end or len(text) > _LONGEST_HEAD)
        if not (head.final or stream.dry):
            continue
        if _USUAL_LINE.match(head.first):
            form: str | None = "lines"
        else:
            if _form("savetxt").has_floats(head):
                stream.tidy = _form("savetxt").whole_numbers
                head = Head.of(stream.tidy(head.text), head.final)
            foreign.refuse_text(head)
            form = next((name for name in TEXT_FORMS if _form(name).holds(head, reading)), None)
        if form:
            stream.put_back(text)
            return form, head


def _form(name: str) -> Any:
    return import_module(f"{__package__}.{name}")
