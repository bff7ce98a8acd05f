"""Parquet, through the optional pyarrow."""

from itertools import count
from typing import IO, Any

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.entries import Entries, Flush, Reading
from gridproof.formats.sudoku.keys import keys_of, missing_field, require_distinct
from gridproof.formats.sudoku.records import record_entry

_BATCH = 4096


def load_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("a Parquet file needs pyarrow: pip install 'gridproof[parquet]'") from None
    return pyarrow


def read(file: IO[bytes], start: bytes, reading: Reading) -> Entries:
    require(file.seekable(), "a Parquet file, which cannot be read from a pipe or a compressed file")
    arrow, numbers = load_pyarrow(), count(1)
    try:
        table = arrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        require_distinct(names, "column")
        is_nested = reading.field and reading.field.partition(".")[0] in names
        has_puzzles = keys_of(tuple(names), reading.answers, reading.field).puzzles
        require(has_puzzles or is_nested, missing_field(reading.field, names, "column"))
        for batch in table.iter_batches(_BATCH, use_threads=False):
            for record in batch.to_pylist():
                yield record_entry(next(numbers), record, reading)
            yield Flush()
    except (arrow.ArrowException, UnicodeError) as error:
        raise InputError(f"a damaged Parquet file: {str(error).splitlines()[0][:200]}") from None
