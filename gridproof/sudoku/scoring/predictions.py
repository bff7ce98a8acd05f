"""Puzzles with a prediction each, from one file, from two, or from arrays."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.answers import answer_values
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.entries import Entry, FastBlock, Flush, Note
from gridproof.formats.sudoku.sources import ReadingChoices, checked_offset, name_of, opened, read_batches, reading_of
from gridproof.formats.sudoku.symbols import Cells
from gridproof.puzzles.batch import as_grids
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import plural
from gridproof.sudoku.arrays import batches_of

#: An answer as it is written, or its values.
Written = Cells | bytes


def predicted_batches(
    puzzles: Any, predictions: Any, note: Note, how: ReadingChoices
) -> Iterator[ParsedBatch | Unreadable]:
    """Each batch has its `predicted`. A puzzle that cannot be read keeps its place, and uses up its prediction."""
    piped = [each for each in (puzzles, predictions) if isinstance(each, str) and each == "-"]
    require(len(piped) < 2, "only one of the two files can be standard input")
    batches = read_batches(puzzles, note, **how) if _is_source(puzzles) else _array_batches(puzzles, how)
    if predictions is None:
        return map(_with_its_own, batches)
    if _is_source(predictions):
        return _paired(batches, _read(predictions, note, how), name_of(predictions))
    require(isinstance(predictions, Iterable), "predictions are a file, an array, or a list of texts")
    offset = checked_offset(how.get("offset"))
    return _paired(batches, (_as_written(each, offset) for each in predictions), "the predictions")


def _is_source(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _array_batches(puzzles: Any, how: ReadingChoices) -> Iterator[ParsedBatch]:
    require(not how.get("rules"), "an array holds classic puzzles, and takes no rules")
    line = 1
    for batch in batches_of(puzzles, how.get("box"), how.get("offset")):
        yield ParsedBatch(batch.box, batch.givens, source="the array", lines=np.arange(line, line := line + len(batch)))


def _with_its_own(batch: ParsedBatch | Unreadable) -> ParsedBatch | Unreadable:
    if isinstance(batch, Unreadable):
        return batch
    place = f"{batch.source}, line {batch.lines[0]}"
    require(batch.predicted is not None, f"{place}: no prediction; name its column prediction, or give a second file")
    return batch


def _read(source: Any, note: Note, how: ReadingChoices) -> Iterator[Written]:
    with opened(source, replace(reading_of(source, note, how), answers=True, field=None)) as (_, entries):
        for found in entries:
            if isinstance(found, FastBlock):
                yield from map(bytes, found.givens)
            elif not isinstance(found, Flush):
                yield found.cells if isinstance(found, Entry) else "?"


def _as_written(prediction: Any, offset: int) -> Written:
    if prediction is None or isinstance(prediction, str):
        return prediction or ""
    if hasattr(prediction, "cells"):
        return bytes(prediction.cells)
    values = np.asarray(prediction)
    if values.dtype.kind not in "iuf":
        raise InputError(f"a prediction is text or numbers, not {repr(prediction)[:40]}")
    lowered = values - np.int64(offset)
    return np.where(np.isin(lowered, range(100)), lowered, 255).astype(np.uint8).tobytes()


def _paired(
    batches: Iterable[ParsedBatch | Unreadable], answers: Iterator[Written], name: str
) -> Iterator[ParsedBatch | Unreadable]:
    paired = 0
    for batch in batches:
        wanted = len(batch) if isinstance(batch, ParsedBatch) else 1
        paired += len(written := list(islice(answers, wanted)))
        require(len(written) == wanted, f"{name}: only {plural(paired, 'prediction')}, and there are more puzzles")
        if isinstance(batch, ParsedBatch):
            values = [_values(each, batch.box.side, batch.alphabet) for each in written]
            batch = replace(batch, predicted=as_grids(values, len(values[0])))
        yield batch
    require(not any(map(len, answers)), f"{name}: more predictions than the {plural(paired, 'puzzle')}")


def _values(written: Written, side: int, alphabet: str | None) -> bytes:
    if isinstance(written, bytes):
        return written if len(written) == side**2 else answer_values("?", side, None)
    return answer_values(written, side, alphabet)
