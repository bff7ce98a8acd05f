"""Telling from a source's first bytes and lines which form it has, or what else it is. Its name plays no part."""

import re
from importlib import import_module
from typing import IO, Any

from gridproof.errors import InputError, require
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
#: Files that hold no Sudoku, by their first bytes.
_OTHER_FILES = {
    rb"\x1f\x8b": "gzip data; unpack it, or give the file the ending .gz",
    rb"BZh\d1AY": "bzip2 data; unpack it, or give the file the ending .bz2",
    rb"\xfd7zXZ": "xz data; unpack it, or give the file the ending .xz",
    rb"\x28\xb5\x2f\xfd": "Zstandard data; unpack it, or give the file the ending .zst",
    rb".{257}ustar": "a tar archive; unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive; unpack it first",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word file; save it as CSV",
    rb"%PDF-": "a PDF document; only text and arrays are read",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; only text and arrays are read",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code; save the puzzles with numpy.save",
    rb"\x89HDF": "an HDF5 file; save the puzzles as .npz, Parquet or CSV",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow file; save the puzzles as Parquet or CSV",
    rb"SQLite format 3": "an SQLite database; save the puzzles as CSV",
    rb"version https://git-lfs": "a Git LFS pointer, not the data itself; run git lfs pull",
    rb"\s*(?i:<!doctype html|<html)": "a web page; download the raw file",
    rb"\* #variable=": "a pseudo-Boolean formula (OPB), not a Sudoku",
    rb"[^\0]*\0": "binary or UTF-16, not plain text; save it as UTF-8",
}
_CLAUSE = re.compile(r"\s*(h\s+)?(-?\d+\s+)+0\s*")


def read_entries(file: IO[bytes], stream: TextStream, reading: Reading) -> Entries:
    try:
        for magic, name in BINARY_FORMS.items():
            if stream.start.startswith(magic):
                yield from _form(name).read(file, stream.start, reading)
                return
        _refuse_other_file(stream.start)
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


def _refuse_other_file(start: bytes) -> None:
    if re.match(rb"[0-9.]{81}[^\0]*\Z", start[:512]):  # the usual case need not compile the patterns
        return
    for pattern, what in _OTHER_FILES.items():
        require(not re.match(pattern, start[:4096], re.DOTALL), f"it is {what}")


def _refuse_formula(head: Head) -> None:
    header = re.search(r"^p +(w?cnf) +\d", head.text, re.MULTILINE)
    clauses = [line for line in head.lines if not re.match(r"c\s", line)]
    if not header and not (clauses and all(map(_CLAUSE.fullmatch, clauses))):
        return
    is_weighted = header[1] == "wcnf" if header else any(line.startswith("h") for line in clauses)
    negates = any(re.search(r"-(?!1\s)", line) for line in clauses)  # in a grid, -1 is a blank
    if header or is_weighted or negates or len(clauses) < len(head.lines):
        kind = "a weighted MaxSAT formula (WCNF)" if is_weighted else "a formula in DIMACS CNF"
        raise InputError(f"it is {kind}, not a Sudoku")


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
        if not (head.final or stream.paused):
            continue
        if _USUAL_LINE.match(head.first):
            form: str | None = "lines"
        else:
            if _form("savetxt").has_floats(head):
                stream.tidy = _form("savetxt").whole_numbers
                head = Head.of(stream.tidy(head.text), head.final)
            _refuse_formula(head)
            form = next((name for name in TEXT_FORMS if _form(name).holds(head, reading)), None)
        if form:
            stream.unread = text
            return form, head


def _form(name: str) -> Any:
    return import_module(f"{__package__}.{name}")
