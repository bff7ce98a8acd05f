"""Naming a file that holds no Sudoku for what it is."""

import re

from gridproof.errors import InputError
from gridproof.formats.sudoku.text_stream import Head

_PICTURE = "a picture; only text and arrays are read"
_BY_BYTES = {
    rb"\x1f\x8b": "gzip data; unpack it, or give the file the ending .gz",
    rb"BZh\d1AY": "bzip2 data; unpack it, or give the file the ending .bz2",
    rb"\xfd7zXZ": "xz data; unpack it, or give the file the ending .xz",
    rb"\x28\xb5\x2f\xfd": "Zstandard data; unpack it, or give the file the ending .zst",
    rb".{257}ustar": "a tar archive; unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive; unpack it first",
    rb"\xd0\xcf\x11\xe0": "an Excel or Word file; save it as CSV",
    rb"%PDF-": "a PDF document; only text and arrays are read",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": _PICTURE,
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


def refuse_bytes(start: bytes) -> None:
    if re.match(rb"[0-9.]{81}[^\0]*\Z", start[:512]):  # the usual case need not compile the patterns
        return
    for pattern, what in _BY_BYTES.items():
        if re.match(pattern, start[:4096], re.DOTALL):
            raise InputError(f"it is {what}")


def refuse_text(head: Head) -> None:
    if header := re.search(r"^p +(w?cnf) +\d", head.text, re.MULTILINE):
        raise _formula(weighted=header[1] == "wcnf")
    clauses = [line for line in head.lines if not re.match(r"c\s", line)]
    if clauses and all(map(_CLAUSE.fullmatch, clauses)):
        has_hard = any(line.startswith("h") for line in clauses)
        negates = any(re.search(r"-(?!1\s)", line) for line in clauses)  # in a grid, -1 is a blank
        if has_hard or negates or len(clauses) < len(head.lines):
            raise _formula(weighted=has_hard)


def _formula(weighted: bool) -> InputError:
    kind = "a weighted MaxSAT formula (WCNF)" if weighted else "a formula in DIMACS CNF"
    return InputError(f"it is {kind}, not a Sudoku")
