"""Writing a data set, a batch at a time, in the form that the file's ending names."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import require
from gridproof.formats.sudoku.entries import Declared
from gridproof.formats.sudoku.parquet import load_pyarrow
from gridproof.processes.signals import uninterrupted
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.sudoku import SYMBOLS, Box, spell
from gridproof.support.files import PathLike, compression, ending, replacing, require_writable

Columns = dict[str, NDArray[Any]]

_ROW_GROUP = 1 << 16


class Writer:
    """What `writing` hands out. `count` puzzles have been written, each of them whole."""

    def __init__(self, file: IO[bytes], box: Box, alphabet: str | None) -> None:
        self._file, self._box, self._alphabet = file, box, alphabet
        self.count, self.damaged = 0, False

    def write(self, puzzles: Grids, solutions: Grids | None = None, **columns: Any) -> None:
        """The grids are shaped (n, cells). A column has a value for each puzzle, or one value for all."""
        if not len(puzzles):
            return
        grids = {"puzzle": puzzles} if solutions is None else {"puzzle": puzzles, "solution": solutions}
        others = {name: _column(name, values, len(puzzles)) for name, values in columns.items()}
        with self._whole(len(puzzles)):
            self._add(grids, others)

    def write_line(self, puzzle: str) -> None:
        """For a puzzle that is no mere grid, such as a link. The file must be one of lines."""
        with self._whole(1):
            self._add_lines([puzzle])

    @contextmanager
    def _whole(self, puzzles: int) -> Iterator[None]:
        with uninterrupted():
            self.damaged = True
            yield
            self.count, self.damaged = self.count + puzzles, False

    def finish(self) -> None:
        """Write what was held back."""

    def _add(self, grids: Columns, others: Columns) -> None:
        raise NotImplementedError

    def _records(self, grids: Columns, others: Columns) -> dict[str, list[Any]]:
        """A record names its box, so its grids are in the standard symbols."""
        spelled = {name: spell_all(array, self._box.side) for name, array in grids.items()}
        boxes = [str(self._box)] * len(grids["puzzle"])
        return spelled | {"box": boxes} | {name: array.tolist() for name, array in others.items()}

    def _add_lines(self, lines: list[str]) -> None:
        self._file.write(("\n".join(lines) + "\n").encode())


class _Lines(Writer):
    def _add(self, grids: Columns, others: Columns) -> None:
        if not self.count and (header := line_header(self._box, self._alphabet)):
            self._add_lines([header])
        self._add_lines(spell_all(grids["puzzle"], self._box.side, self._alphabet))


class _Csv(Writer):
    def _add(self, grids: Columns, others: Columns) -> None:
        records, text = self._records(grids, others), io.StringIO()
        table = csv.writer(text, lineterminator="\n")
        if not self.count:
            table.writerow(records)
        table.writerows(zip(*records.values()))
        self._file.write(text.getvalue().encode())


class _JsonLines(Writer):
    def _add(self, grids: Columns, others: Columns) -> None:
        records = self._records(grids, others)
        self._add_lines([json.dumps(dict(zip(records, row))) for row in zip(*records.values())])


class _Gathering(Writer):
    """For the forms that store whole columns."""

    def __init__(self, file: IO[bytes], box: Box, alphabet: str | None) -> None:
        super().__init__(file, box, alphabet)
        self._held: list[Columns] = []

    def _add(self, grids: Columns, others: Columns) -> None:
        self._held.append({name: array.copy() for name, array in (grids | others).items()})

    def _gathered(self) -> tuple[Columns, Columns]:
        held, self._held = self._held or [{"puzzle": np.empty((0, self._box.side**2), np.uint8)}], []
        others = {name: np.concatenate([part[name] for part in held]) for name in held[0]}
        grids: Columns = {name: others.pop(name) for name in ("puzzle", "solution") if name in others}
        return grids, others


class _Npy(_Gathering):
    def finish(self) -> None:
        grids, _ = self._gathered()
        np.save(self._file, grids["puzzle"], allow_pickle=False)


class _Npz(_Gathering):
    def finish(self) -> None:
        grids, others = self._gathered()
        arrays: dict[str, Any] = {f"{name}s": array for name, array in grids.items()} | others
        np.savez_compressed(self._file, box=np.array(self._box), **arrays)


class _Parquet(_Gathering):
    def __init__(self, file: IO[bytes], box: Box, alphabet: str | None) -> None:
        super().__init__(file, box, alphabet)
        self._arrow, self._stored = load_pyarrow(), 0
        self._groups: Any = None

    def _add(self, grids: Columns, others: Columns) -> None:
        super()._add(grids, others)
        if self.count + len(grids["puzzle"]) - self._stored >= _ROW_GROUP:
            self._store_group()

    def finish(self) -> None:
        if self._held or not self._groups:
            self._store_group()
        self._groups.close()

    def _store_group(self) -> None:
        table = self._arrow.table(self._records(*self._gathered()))
        self._groups = self._groups or self._arrow.parquet.ParquetWriter(self._file, table.schema, compression="zstd")
        self._groups.write_table(table)
        self._stored += len(table)


#: These also serve standard output.
TEXT_FORMS = {".txt": _Lines, ".csv": _Csv, ".jsonl": _JsonLines}
_FORMS: dict[str, type[Writer]] = {**TEXT_FORMS, ".npy": _Npy, ".npz": _Npz, ".parquet": _Parquet}


@contextmanager
def writing(path: PathLike, box: Box, alphabet: str | None = None) -> Iterator[Writer]:
    """The file appears when the block ends. If that is by Ctrl-C or an error, it holds what was finished.

    `.txt` and `.npy` have room for the puzzles alone, and only `.txt` uses the `alphabet`.
    """
    known = ending(path) in (TEXT_FORMS if compression(path) else _FORMS)
    endings = f"{', '.join(_FORMS)}; the first three may be followed by .gz, .bz2, .xz or .zst"
    require(known, f"cannot write {path}: its ending must be one of {endings}")
    require_writable(path)
    with ExitStack() as draft:
        writer = _FORMS[ending(path)](draft.enter_context(replacing(path, "wb")), box, alphabet)
        ended_well = False
        try:
            yield writer
            ended_well = True
        finally:
            if ended_well or (writer.count and not writer.damaged):
                with uninterrupted():
                    writer.finish()
                    draft.close()


def line_header(box: Box, alphabet: str | None) -> str | None:
    """The comment that lets a file of lines be read back without flags, if it needs one."""
    if not alphabet and box in ((2, 2), (3, 3)):
        return None
    return str(Declared(box, alphabet or (SYMBOLS[: box.side] if 9 < box.side <= len(SYMBOLS) else None)))


def spell_all(grids: Grids, side: int, alphabet: str | None = None) -> list[str]:
    """`spell` for each row of an array."""
    if not alphabet and side > len(SYMBOLS):
        return [spell(grid.tobytes(), side) for grid in grids]
    symbols = ("." + (alphabet or SYMBOLS)).encode().ljust(256)
    text, cells = grids.tobytes().translate(symbols).decode(), side * side
    return [text[start : start + cells] for start in range(0, len(text), cells)]


def _column(name: str, values: Any, length: int) -> NDArray[Any]:
    array = np.asarray(values)
    require(array.shape in ((), (length,)), f"the column {name} needs one value, or one for each of {length} puzzles")
    return np.broadcast_to(array.astype(str) if array.dtype == object else array, length)  # objects would be pickled
