"""Telling from a source's first bytes and lines which form it has. Its name plays no part."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import IO, Protocol, cast

from gridproof.formats.sudoku import foreign, lines
from gridproof.formats.sudoku.entries import Broken, Entries, Reading
from gridproof.formats.sudoku.text_stream import HEAD_LINES, Head, TextStream

#: The modules that read text. The first that `holds` the head is used, and only those up to it are loaded.
TEXT_FORMS = ("opensudoku", "literals", "documents", "tables", "savetxt", "lines", "grids")
#: The modules that read what starts with these bytes.
BINARY_FORMS = {b"\x93NUMPY": "npy", b"PK\x03\x04": "npz", b"PAR1": "parquet"}
_LONGEST_HEAD = 2 << 20
_USUAL_LINE = re.compile(r"[^\[{<]{0,80}[0-9.]{81}")


class TextForm(Protocol):
    def holds(self, head: Head, reading: Reading) -> bool: ...

    def read(self, stream: TextStream, head: Head, reading: Reading) -> Iterator[Entries]: ...


def read_entries(file: IO[bytes], stream: TextStream, reading: Reading) -> Iterator[Entries]:
    try:
        for magic, name in BINARY_FORMS.items():
            if stream.start.startswith(magic):
                yield from import_module(f"{__package__}.{name}").read(file, stream.start, reading)
                return
        foreign.refuse_bytes(stream.start)
        form, head = _await_form(stream, reading)
        yield from form.read(stream, head, reading)
    except Broken as broken:
        yield [broken.fault]


def _await_form(stream: TextStream, reading: Reading) -> tuple[TextForm, Head]:
    """At a pause in the input, a few lines settle the form if they hold a puzzle, which then must be answered."""
    text = ""
    while True:
        text += stream.read()
        head = Head.of(text, final=stream.at_end or len(text) > _LONGEST_HEAD)
        if len(head.lines) == HEAD_LINES:
            head = head._replace(final=True)
        if not (head.final or stream.dry):
            continue
        if _USUAL_LINE.match(head.first):
            form: TextForm | None = lines
        else:
            head = _with_whole_numbers(head, stream)
            foreign.refuse_text(head)
            form = next((form for form in map(_form, TEXT_FORMS) if form.holds(head, reading)), None)
        if form:
            stream.put_back(text)
            return form, head


def _with_whole_numbers(head: Head, stream: TextStream) -> Head:
    from gridproof.formats.sudoku import savetxt

    if not savetxt.has_floats(head):
        return head
    stream.tidy = savetxt.whole_numbers
    return Head.of(stream.tidy(head.text), head.final)


def _form(name: str) -> TextForm:
    return cast(TextForm, import_module(f"{__package__}.{name}"))
