"""Parquet, through the optional pyarrow."""

from collections.abc import Iterator
from typing import IO, Any

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.entries import Entries, Reading
from gridproof.formats.sudoku.keys import keys_of
from gridproof.formats.sudoku.records import record_entry

_BATCH = 4096


def load_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("a Parquet file needs pyarrow: pip install 'gridproof[parquet]'") from None
    return pyarrow


def read(file: IO[bytes], start: bytes, reading: Reading) -> Iterator[Entries]:
    require(file.seekable(), "a Parquet file, which cannot be read from a pipe or a compressed file")
    arrow, line = load_pyarrow(), 1
    try:
        table = arrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        keys = keys_of(tuple(names), reading.answers)
        require(keys.puzzles, f"none of its columns ({', '.join(names)[:200]}) is named 'puzzle'")
        used = [name for name in (*keys.puzzles, keys.stated, keys.predicted, keys.box, *keys.rules) if name]
        for batch in table.iter_batches(_BATCH, columns=used, use_threads=False):
            records = batch.to_pylist()
            yield [record_entry(number, record, reading) for number, record in enumerate(records, line)]
            line += len(records)
    except (arrow.ArrowException, UnicodeError) as error:
        raise InputError(f"a damaged Parquet file: {str(error).splitlines()[0][:200]}") from None
