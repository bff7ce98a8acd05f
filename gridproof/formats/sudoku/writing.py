"""Writing a data set, a batch at a time, in the form that the file's ending names."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import require
from gridproof.formats.sudoku.entries import Declared
from gridproof.formats.sudoku.parquet import load_pyarrow
from gridproof.formats.sudoku.symbols import spell_lines
from gridproof.processes.signals import uninterrupted
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.sudoku import SYMBOLS, Box
from gridproof.support.files import PathLike, compression, ending, replacing, require_writable

Columns = dict[str, NDArray[Any]]

_GRIDS = ("puzzle", "solution")
_ROW_GROUP = 1 << 16


@dataclass
class Writer:
    """What `writing` hands out. `count` puzzles have been written, each of them whole."""

    file: IO[bytes]
    box: Box
    alphabet: str | None
    count: int = 0
    damaged: bool = False
    #: For the forms that store whole columns.
    _held: list[Columns] = field(default_factory=list)

    def write(self, puzzles: Grids, solutions: Grids | None = None, **columns: Any) -> None:
        """The grids are shaped (n, cells). A column has a value for each puzzle, or one value for all."""
        if not len(puzzles):
            return
        grids = {"puzzle": puzzles} if solutions is None else {"puzzle": puzzles, "solution": solutions}
        others = {name: _column(name, values, len(puzzles)) for name, values in columns.items()}
        with self._whole(len(puzzles)):
            self._add(grids | others)

    def write_line(self, puzzle: str) -> None:
        """For a puzzle that is no mere grid, such as a link. The file must be one of lines."""
        with self._whole(1):
            self._add_line(puzzle)

    @contextmanager
    def _whole(self, puzzles: int) -> Iterator[None]:
        with uninterrupted():
            self.damaged = True
            yield
            self.count, self.damaged = self.count + puzzles, False

    def finish(self) -> None:
        """Write what was held back."""

    def _add(self, columns: Columns) -> None:
        self._held.append({name: array.copy() for name, array in columns.items()})

    def _take_held(self) -> Columns:
        held, self._held = self._held or [{"puzzle": np.empty((0, self.box.side**2), np.uint8)}], []
        return {name: np.concatenate([part[name] for part in held]) for name in held[0]}

    def _records(self, columns: Columns) -> dict[str, list[Any]]:
        """A record names its box, so its grids are in the standard symbols."""
        grids = {name: spell_lines(columns[name], self.box.side).splitlines() for name in _GRIDS if name in columns}
        others = {name: array.tolist() for name, array in columns.items() if name not in grids}
        return grids | {"box": [str(self.box)] * len(grids["puzzle"])} | others

    def _add_line(self, text: str) -> None:
        self.file.write(f"{text}\n".encode())


class _Lines(Writer):
    def _add(self, columns: Columns) -> None:
        """A header lets the file be read back without flags, if it would need any."""
        side, alphabet = self.box.side, self.alphabet
        if not self.count and (alphabet or self.box not in ((2, 2), (3, 3))):
            standard = SYMBOLS[:side] if 9 < side <= len(SYMBOLS) else None
            self._add_line(str(Declared(self.box, alphabet or standard)))
        self._add_line(spell_lines(columns["puzzle"], side, alphabet))


class _Csv(Writer):
    def _add(self, columns: Columns) -> None:
        records, text = self._records(columns), io.StringIO()
        table = csv.writer(text, lineterminator="\n")
        if not self.count:
            table.writerow(records)
        table.writerows(zip(*records.values()))
        self.file.write(text.getvalue().encode())


class _JsonLines(Writer):
    def _add(self, columns: Columns) -> None:
        records = self._records(columns)
        self._add_line("\n".join(json.dumps(dict(zip(records, row))) for row in zip(*records.values())))


class _Npy(Writer):
    def finish(self) -> None:
        np.save(self.file, self._take_held()["puzzle"], allow_pickle=False)


class _Npz(Writer):
    def finish(self) -> None:
        arrays: Any = {f"{name}s" if name in _GRIDS else name: array for name, array in self._take_held().items()}
        np.savez_compressed(self.file, box=np.array(self.box), **arrays)


@dataclass
class _Parquet(Writer):
    _arrow: Any = field(default_factory=load_pyarrow)
    _groups: Any = None
    _stored: int = 0

    def _add(self, columns: Columns) -> None:
        super()._add(columns)
        if self.count + len(columns["puzzle"]) - self._stored >= _ROW_GROUP:
            self._store_group()

    def finish(self) -> None:
        if self._held or not self._groups:
            self._store_group()
        self._groups.close()

    def _store_group(self) -> None:
        table = self._arrow.table(self._records(self._take_held()))
        self._groups = self._groups or self._arrow.parquet.ParquetWriter(self.file, table.schema, compression="zstd")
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


def _column(name: str, values: Any, length: int) -> NDArray[Any]:
    array = np.asarray(values)
    require(array.shape in ((), (length,)), f"the column {name} needs one value, or one for each of {length} puzzles")
    return np.broadcast_to(array.astype(str) if array.dtype == object else array, length)  # objects would be pickled
