"""Data sets as CSV: a header names the column of puzzles, and perhaps of solutions, predictions and boxes."""

import csv
import io
import re
from collections.abc import Iterator

from gridproof.formats.sudoku.entries import MAX_RECORD, Entries, Fault, Found, Reading, is_chatter, is_comment
from gridproof.formats.sudoku.fast_block import fast_block
from gridproof.formats.sudoku.keys import keys_of
from gridproof.formats.sudoku.lines import usual_size
from gridproof.formats.sudoku.records import record_entry
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream

_MOST_TITLES = 8


def holds(head: Head, reading: Reading) -> bool:
    return (head.final or len(head.lines) > 1) and _header(head, reading) is not None


def read(stream: TextStream, head: Head, reading: Reading) -> Iterator[Entries]:
    found = _header(head, reading)
    assert found
    header, delimiter = found
    table, blocks = _Table(header, delimiter, usual_size(head, reading), reading), _whole_records(stream.blocks())
    for block in blocks:
        if line := re.search(f"^{re.escape(header.rstrip())}.*\n", block.text, re.MULTILINE):
            yield table.read(block.cut(line.end())[1])
            break
    yield from map(table.read, blocks)


def _header(head: Head, reading: Reading) -> tuple[str, str] | None:
    """The header and its delimiter. Only titles may stand above it, and no sheet with a cell in each field below."""
    for place, line in enumerate(head.lines[:_MOST_TITLES]):
        if re.search(r"[0-9.]{16}", line):
            break
        for delimiter in ",;\t|":
            names = line.split(delimiter)
            fewest = 1 if reading.answers and not re.search("[,;\t|]", line) else 2
            if len(names) >= fewest and max(map(len, names)) < 36 and keys_of(tuple(names), reading.answers).puzzles:
                below = head.lines[place + 1 :]
                return None if _is_sheet(below, delimiter) else (line, delimiter)
    return None


def _is_sheet(lines: list[str], delimiter: str) -> bool:
    rows = [[cell.strip(' "\n') for cell in line.split(delimiter)] for line in lines]
    of_cells = [row for row in rows if len(row) >= 4 and max(map(len, row)) <= 2]
    return len(of_cells) >= 4 and not any(len(cell) >= 16 and " " not in cell for row in rows for cell in row)


def _whole_records(blocks: Iterator[Block]) -> Iterator[Block]:
    """A quoted field may run on into the next block."""
    held: Block | None = None
    for block in blocks:
        block = Block(held.line, held.text + block.text) if held else block
        held = block if block.text.count('"') % 2 and len(block.text) < MAX_RECORD else None
        if not held:
            yield block
    if held:
        yield held


class _Table:
    def __init__(self, header: str, delimiter: str, usual: int, reading: Reading) -> None:
        self._delimiter, self._usual, self._reading = delimiter, usual, reading
        self._names = _names(next(csv.reader([header], delimiter=delimiter)))
        keys = keys_of(tuple(self._names), reading.answers)
        self._may_be_fast = reading.allows_standard and self._names == [*keys.puzzles, keys.stated]

    def read(self, block: Block) -> Entries:
        fast = fast_block(block, self._delimiter) if self._may_be_fast else None
        return [fast] if fast and fast.stated is not None else self._singly(block)

    def _singly(self, block: Block) -> Iterator[Found]:
        rows = csv.reader(io.StringIO(block.text), delimiter=self._delimiter, strict=True)
        while True:
            number = block.line + rows.line_num
            try:
                row = next(rows)
            except StopIteration:
                return
            except csv.Error as error:
                yield Fault(number, f"broken CSV up to line {block.line + rows.line_num - 1}: {error}")
                continue
            if self._reading.answers or self._is_record(row):
                yield record_entry(number, self._record(row), self._reading, self._usual)

    def _is_record(self, row: list[str]) -> bool:
        """Joined files repeat their header."""
        if not any(map(str.strip, row)) or is_comment(row[0]):
            return False
        if len(row) == 1:
            return not is_chatter(row[0]) and row[0].strip() != "\x1a"
        return len(row[0]) > 36 or _names(row) != self._names

    def _record(self, row: list[str]) -> dict[str, str]:
        """Less the quotes with which spreadsheets keep digits as text."""
        if len(self._names) == 1:  # then the delimiters are between an answer's cells
            row = [" ".join(row)]
        cells = [cell.strip(" ='\"") for cell in row] + [""] * (len(self._names) - len(row))
        return dict(zip(self._names, cells))


def _names(fields: list[str]) -> list[str]:
    """Of two columns with one name, the first is meant."""
    names = [field.strip().strip('"\ufeff').lower() for field in fields]
    return [f"{name} {place}" if name in names[:place] else name for place, name in enumerate(names)]
