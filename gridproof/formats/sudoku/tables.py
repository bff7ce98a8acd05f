"""Data sets as CSV: a header names the column of puzzles, and perhaps of solutions, predictions and boxes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest

from gridproof.formats.sudoku.entries import Entries, Fault, Flush, Reading, Unused
from gridproof.formats.sudoku.fields import fields_of, grids_among
from gridproof.formats.sudoku.keys import TEXT, keys_of, normal_name, require_distinct
from gridproof.formats.sudoku.lines import fast_block, usual_size
from gridproof.formats.sudoku.records import is_variant, record_entry
from gridproof.formats.sudoku.text_stream import MAX_RECORD, Block, Head, TextStream, is_chatter, is_comment
from gridproof.formats.sudoku.unused import may_name_rule

_MOST_TITLES = 8


def holds(head: Head, reading: Reading) -> bool:
    return (head.final or len(head.lines) > 1) and _header(head, reading) is not None


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    header, delimiter = _header(head, reading) or ("", "")
    table, is_below_header = _Table(header, delimiter, usual_size(head, reading), reading), False
    for block in _whole_records(stream.blocks()):
        if not is_below_header:
            line = re.search(f"^{re.escape(header.rstrip())}.*\n", block.text, re.MULTILINE)
            above = block.cut(line.start())[0] if line else block
            yield from (Unused.title(number, title) for number, title in above.lines() if not is_comment(title))
            block, is_below_header = block.cut(line.end() if line else len(block.text))[1], bool(line)
        yield from table.read(block)
        yield Flush()


def _header(head: Head, reading: Reading) -> tuple[str, str] | None:
    """The header and its delimiter. Only titles may stand above it, and no sheet with a cell in each field below."""
    for place, line in enumerate(head.lines[:_MOST_TITLES]):
        if re.search(r"[0-9.]{16}", line):
            break
        for delimiter in ",;\t|":
            names, below = line.split(delimiter), head.lines[place + 1 :]
            may_be_alone = (reading.answers or reading.field) and not re.search("[,;\t|]", line)
            if (len(names) > 1 or may_be_alone) and max(map(len, names)) < 36:
                keys = keys_of(tuple(names), reading.answers, reading.field)
                # Whatever the puzzle's column is called, these must not be lost with a header taken for a title.
                matters = keys.predicted or keys.box or any(map(may_name_rule, keys.others))
                if keys.puzzles or (matters and not reading.field and _is_row_of(below[:1], len(names), delimiter)):
                    return None if _is_sheet(below, delimiter) else (line, delimiter)
    return None


def _is_row_of(lines: list[str], columns: int, delimiter: str) -> bool:
    cells = "".join(lines).split(delimiter)
    return len(cells) >= columns and any(map(_holds_puzzle, cells))


def _holds_puzzle(cell: str) -> bool:
    return is_variant(cell) or any(not re.search("[a-w]{2}", "".join(grid)) for grid in grids_among(fields_of(cell)))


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
        self._names = list(map(normal_name, next(csv.reader([header], delimiter=delimiter))))
        require_distinct(self._names, "column")
        self._keys = keys_of(tuple(self._names), reading.answers, reading.field)
        self._may_be_fast = reading.is_standard() and self._names == [*self._keys.puzzles, self._keys.stated]

    def read(self, block: Block) -> Entries:
        fast = fast_block(block, self._delimiter) if self._may_be_fast else None
        if fast and fast.stated is not None:
            yield fast
            return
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
            elif len(row) == 1 and is_chatter(row[0]):
                yield Unused.title(number, row[0])

    def _is_record(self, row: list[str]) -> bool:
        """Joined files repeat their header."""
        if not any(map(str.strip, row)) or is_comment(row[0]):
            return False
        if len(row) == 1:
            return not is_chatter(row[0]) and row[0].strip() != "\x1a"
        return len(row[0]) > 36 or list(map(normal_name, row)) != self._names

    def _record(self, row: list[str]) -> dict[str, str]:
        """Less the quotes with which spreadsheets keep digits as text."""
        if len(self._names) == 1:  # then the delimiters are between an answer's cells
            row = [" ".join(row)]
        cells = [cell.strip(" ='\"") for cell in row] + [""] * (len(self._names) - len(row))
        record = dict(zip(self._names, cells))
        if len(cells) > len(self._names) or "" in record:
            unnamed = [cell for name, cell in zip_longest(self._names, cells) if not name]
            record.pop("", None)
            record[TEXT] = " ".join([record.get(TEXT, ""), *unnamed]).strip()
        if not self._keys.puzzles:  # it is found as in a line with no header
            columns = [name for name in record if name in self._keys.others and not may_name_rule(name)]
            record["puzzle"] = " ".join(record.pop(name) for name in columns if _holds_puzzle(record[name]))
        return record
