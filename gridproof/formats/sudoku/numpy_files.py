"""NumPy's .npy and .npz, a batch of rows at a time. Nothing is ever unpickled."""

import io
import zlib
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from math import prod
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.entries import Entries, FastBlock, Flush, Reading
from gridproof.formats.sudoku.keys import keys_of, missing_field, require_distinct
from gridproof.formats.sudoku.records import record_entry
from gridproof.formats.sudoku.symbols import SIDE_OF, SIDES
from gridproof.formats.sudoku.text_stream import MAX_LINE
from gridproof.formats.sudoku.unused import objection
from gridproof.puzzles.sudoku import Box

#: An array in Fortran's order has to be read whole.
MAX_WHOLE = 256 << 20
BATCH = 1024
#: What training scripts call the puzzles and the solutions.
_ALIASES = {"x": "puzzle", "inputs": "puzzle", "y": "solution", "labels": "solution", "targets": "solution"}


def read(file: IO[bytes], start: bytes, reading: Reading) -> Entries:
    if not start.startswith(b"PK"):
        require(not reading.field, "a single array, with no fields for --field to choose from")
        yield from _entries({"puzzle": _StoredArray(file, start)}, None, reading)
        return
    require(file.seekable(), "a zip archive or .npz, which cannot be read from a pipe or a compressed file")
    try:
        with ZipFile(file) as archive:
            yield from _read_archive(archive, reading)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"a damaged zip archive or .npz: {error}") from None


def _read_archive(archive: ZipFile, reading: Reading) -> Entries:
    """Its arrays are named like a data set's columns."""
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
    used = filter(None, (keys.puzzles[0], keys.stated, keys.predicted, keys.box))
    arrays = {key: _StoredArray(archive.open(f"{stored[key]}.npy")) for key in used}
    box = _box(arrays.pop(keys.box)) if keys.box else None
    yield from _entries(arrays, box, reading)


def _entries(arrays: Mapping[str, "_StoredArray"], box: Box | None, reading: Reading) -> Entries:
    keys, line = keys_of(tuple(arrays), reading.answers, reading.field), 1
    is_9x9, offset = reading.is_standard(box), np.int16(reading.offset)
    for columns in zip_longest(*(array.batches() for array in arrays.values()), fillvalue=np.empty(0)):
        require(len(set(map(len, columns))) == 1, f"the arrays {' and '.join(arrays)} differ in length")
        lines = np.arange(line, line := line + len(columns[0]))
        if is_9x9 and all(_are_digits(column, reading.offset) for column in columns):
            grids = {name: (column - offset).astype(np.uint8, order="C") for name, column in zip(arrays, columns)}
            stated, predicted = grids.get(keys.stated or ""), grids.get(keys.predicted or "")
            yield FastBlock(lines, grids[keys.puzzles[0]], stated, predicted)
        else:
            for number, *row in zip(lines.tolist(), *(column.tolist() for column in columns)):
                yield record_entry(number, dict(zip(arrays, row), box=box and str(box)), reading)
        yield Flush()


def _box(array: "_StoredArray") -> Box:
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


def _are_digits(grids: NDArray[Any], offset: int) -> bool:
    is_numeric = grids.dtype.kind in "iuf"
    return grids.shape[1:] == (81,) and is_numeric and bool(np.isin(grids, range(offset, offset + 10)).all())


class _StoredArray:
    """An array of which only the header has been read. `start` is what was already taken from the file."""

    def __init__(self, file: IO[bytes], start: bytes = b"") -> None:
        self._parts = [io.BytesIO(start), file]
        try:
            first_version = np.lib.format.read_magic(self) == (1, 0)
            header = np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
            self.shape, self._by_columns, self._type = header(self)
        except (ValueError, SyntaxError, TypeError, TokenError) as error:
            raise InputError(f"a damaged NumPy array: {str(error).splitlines()[0][:100]}") from None

    def read(self, size: int = 0, /) -> bytes:
        limit = f"it must be read whole, but is past the limit of {MAX_WHOLE >> 20} MiB"
        require(0 <= size <= MAX_WHOLE, f"{limit}; save numpy.ascontiguousarray of it")
        data = self._parts[0].read(size)
        return data + self._parts[1].read(size - len(data))

    def whole(self) -> NDArray[Any]:
        return self._take(prod(self.shape)).reshape(self.shape, order="F" if self._by_columns else "C")

    def batches(self) -> Iterator[NDArray[Any]]:
        """A row for each puzzle: its cells, or one string."""
        shape = self.shape[:-1] if self.shape[-1:] == (1,) and len(self.shape) > 1 else self.shape  # one channel
        is_text = self._type.kind in "SU" and len(shape) <= 1
        self._require_cells()
        if is_text:
            count, row = prod(shape), tuple[int, ...]()
        elif len(shape) == 2 and shape[0] == shape[1] and shape[0] in SIDES:
            grid = self.whole().reshape(shape)
            rows_are_puzzles = len(grid) in SIDE_OF and self._type.kind in "iuf" and grid.max() <= SIDE_OF[len(grid)]
            yield grid if rows_are_puzzles else grid.reshape(1, -1)
            return
        else:
            count, row = _rows_of(shape)
        whole = self.whole().reshape(count, *row) if self._by_columns else None
        for start in range(0, count, BATCH):
            rows = min(BATCH, count - start)
            yield self._take(rows * prod(row)).reshape(rows, *row) if whole is None else whole[start : start + rows]

    def _require_cells(self) -> None:
        require(not self._type.hasobject, "an array of Python objects, which could run code; save integers or strings")
        usable = self._type.kind in "iufSU" and 0 < self._type.itemsize <= MAX_LINE
        require(usable, f"an array of {str(self._type)[:60]}; expected integers or strings")

    def _take(self, count: int) -> NDArray[Any]:
        self._require_cells()
        data = self.read(count * self._type.itemsize)
        require(len(data) == count * self._type.itemsize, "the array is cut short")
        return np.frombuffer(data, self._type)


def _rows_of(shape: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """The number of puzzles, and the flat shape of each."""
    if len(shape) == 1 and shape[0] in SIDE_OF:
        return 1, shape
    is_flat = len(shape) == 2 and shape[1] in SIDE_OF
    is_square = len(shape) == 3 and shape[1] == shape[2] and shape[1] in SIDES
    require(is_flat or is_square, f"an array of shape {shape}; expected (n, 81) or (n, 9, 9), with 0 for a blank")
    return shape[0], (prod(shape[1:]),)
