"""NumPy's .npz, whose arrays are named like a data set's columns. Other zip archives are named for what they are."""

import zlib
from collections.abc import Iterator
from itertools import zip_longest
from math import prod
from typing import IO
from zipfile import BadZipFile, ZipFile

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.entries import Entries, Reading
from gridproof.formats.sudoku.keys import keys_of, missing_field, require_distinct
from gridproof.formats.sudoku.npy import StoredArray, array_entries
from gridproof.formats.sudoku.unused import objection
from gridproof.puzzles.sudoku import Box

#: What training scripts call the puzzles and the solutions.
_ALIASES = {"x": "puzzle", "inputs": "puzzle", "y": "solution", "labels": "solution", "targets": "solution"}


def read(file: IO[bytes], start: bytes, reading: Reading) -> Iterator[Entries]:
    require(file.seekable(), "a zip archive or .npz, which cannot be read from a pipe or a compressed file")
    try:
        with ZipFile(file) as archive:
            yield from _read_arrays(archive, reading)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"a damaged zip archive or .npz: {error}") from None


def _read_arrays(archive: ZipFile, reading: Reading) -> Iterator[Entries]:
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    require(names, f"it is {_other_archive(archive.namelist())}")
    require_distinct(names, "array")
    stored = {name if name == reading.field else _ALIASES.get(name.lower(), name): name for name in names}
    if len(names) == 1 and not reading.field:
        stored = {"puzzle": names[0]}
    keys = keys_of(tuple(stored), reading.answers, reading.field)
    if cause := objection(dict.fromkeys(keys.others, "unread"), reading):
        raise InputError(cause)
    require(keys.puzzles, missing_field(reading.field, names, "array"))

    def array(key: str) -> StoredArray:
        return StoredArray(archive.open(f"{stored[key]}.npy"))

    box = _box(array(keys.box)) if keys.box else None
    used = [key for key in (keys.puzzles[0], keys.stated, keys.predicted) if key]
    line = 1
    for batches in zip_longest(*(array(key).batches() for key in used), fillvalue=()):
        require(
            len(set(map(len, batches))) == 1,
            f"the arrays {' and '.join(map(stored.__getitem__, used))} differ in length",
        )
        yield array_entries(line, dict(zip(used, batches)), box, reading)
        line += len(batches[0])


def _box(array: StoredArray) -> Box:
    require(prod(array.shape) <= 2, "its array 'box' must be one shape for all the puzzles, such as [2, 3]")
    return Box.of("x".join(map(str, array.whole().ravel().tolist())))


def _other_archive(names: list[str]) -> str:
    if "certificate.json" in names:
        return "a certificate; check it with gridproof verify"
    if "xl/workbook.xml" in names or "content.xml" in names:
        return "a spreadsheet's own file; save it as CSV"
    if any(name.endswith("data.pkl") for name in names):
        return "a PyTorch file, which could run code; save the puzzles with numpy.save"
    return "a zip archive; unpack it first"
