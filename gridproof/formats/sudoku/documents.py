"""JSON and JSON Lines: puzzles, records with a puzzle, and any arrays and objects that hold those."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from gridproof.formats.sudoku.cursor import LONG, Cursor
from gridproof.formats.sudoku.entries import (
    MAX_RECORD,
    Broken,
    Entries,
    Fault,
    Found,
    Reading,
    Variant,
    is_comment,
)
from gridproof.formats.sudoku.keys import PREDICTION_NAMES, SOLUTION_NAMES, keys_of, unread_rule
from gridproof.formats.sudoku.records import (
    has_cell_objects,
    holds_cells,
    is_one_puzzle,
    puzzle_in,
    record_entry,
    value_entry,
)
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream
from gridproof.formats.variants.signs import is_variant_text

MAX_NESTING = 20
#: Not the `[Puzzle]` of an .sdk file.
OPENING = re.compile(r"\s*(\{|\[(?!(?!null|NaN)[A-Za-z]))")
_CHAT_KEYS = ("messages", "conversations", "conversation", "prompt", "instruction")
_TOO_DEEP = f"JSON nested past the limit of {MAX_NESTING} levels"


def holds(head: Head, reading: Reading) -> bool:
    has_cells = head.final or any(re.search(r"[\d}]", line) for line in head.lines)
    return has_cells and bool(OPENING.match(head.first))


def read(stream: TextStream, head: Head, reading: Reading) -> Iterator[Entries]:
    if _has_a_value_a_line(head):
        yield from (_read_lines(block, reading) for block in stream.blocks(MAX_RECORD))
        return
    cursor = Cursor("", stream=stream)
    document = _Document(cursor, reading)
    while not document.is_broken and cursor.ahead():
        yield document.values_at_hand()


def read_json_line(number: int, line: str, reading: Reading) -> Iterator[Found]:
    return _Document(Cursor(line.rstrip(), number), reading).values_at_hand()


def _has_a_value_a_line(head: Head) -> bool:
    """Then a broken line, even the first, costs only itself."""
    for line in head.lines[:2]:
        with suppress(ValueError, RecursionError):
            json.loads(line)
            return line[0] in "[{" and (line is head.first or not re.fullmatch(r"[\s\[{]*", head.first))
    return False


def _read_lines(block: Block, reading: Reading) -> Iterator[Found]:
    for number, line in block.lines():
        if is_variant_text(line):
            yield Variant(number, line.strip())
        elif not is_comment(line):
            yield from read_json_line(number, line, reading)


class _Document:
    def __init__(self, cursor: Cursor, reading: Reading) -> None:
        self._cursor, self._reading, self.is_broken = cursor, reading, False

    def values_at_hand(self) -> Iterator[Found]:
        try:
            while self._cursor.at_hand():
                yield from self._value(_anything, depth=0)
        except (Broken, RecursionError) as error:
            self.is_broken = True
            yield error.fault if isinstance(error, Broken) else Fault(self._cursor.line, _TOO_DEEP)

    def _value(self, wanted: Callable[[Any], bool], depth: int) -> Iterator[Found]:
        """A long value cannot be judged whole, so each of its parts must be `wanted`."""
        if depth > MAX_NESTING:
            raise Broken(self._cursor.line, _TOO_DEEP)
        value = self._cursor.peek()
        if value is LONG:
            yield from self._members(wanted, depth)
        elif not wanted(value):
            self._cursor.skip()
        elif found := self._single(self._cursor.line, value):
            self._cursor.skip()
            yield found
        else:
            yield from self._members(_anything, depth)

    def _members(self, wanted: Callable[[Any], bool], depth: int) -> Iterator[Found]:
        for key in self._cursor.members():
            if key is None or wanted is _nothing:
                yield from self._value(wanted, depth + 1)
            elif cause := self._rule_at(key):
                yield Fault(self._cursor.line, cause)
                yield from self._value(_nothing, depth + 1)
            else:
                yield from self._value(self._wanted_under(key), depth + 1)

    def _rule_at(self, key: str) -> str | None:
        if not keys_of((key,), self._reading.answers).rules:
            return None
        value = self._cursor.peek()
        return unread_rule({key: [[value]] if value is LONG else value}, self._reading)

    def _wanted_under(self, key: str) -> Callable[[Any], bool]:
        """Tells the collections in an object from its metadata."""
        if keys_of((key,), self._reading.answers).puzzles:
            return _no_scalar
        if key.lower() in (*SOLUTION_NAMES, *PREDICTION_NAMES):
            return _nothing
        return holds_cells if key.isdecimal() else _collection  # pandas numbers the rows of each column

    def _single(self, line: int, value: Any) -> Found | None:
        """None for a collection."""
        answers = self._reading.answers
        if is_one_puzzle(value) or (answers and value in (None, [])):
            return record_entry(line, {"answer": value}, self._reading) if answers else value_entry(line, value)
        if isinstance(value, dict):
            return self._object(line, value)
        if isinstance(value, list) and value and not has_cell_objects(value):
            return None
        return _no_puzzle(line, value)

    def _object(self, line: int, record: dict[str, Any]) -> Found | None:
        puzzle = puzzle_in(record, self._reading)
        if is_one_puzzle(puzzle):
            return record_entry(line, record, self._reading)
        if cause := unread_rule({key: record[key] for key in keys_of(tuple(record), False).rules}, self._reading):
            return Fault(line, cause)
        if any(self._wanted_under(key)(member) for key, member in record.items() if key not in _CHAT_KEYS):
            return None
        return _no_puzzle(line, record)


def _no_puzzle(line: int, value: Any) -> Fault:
    if isinstance(value, list) and value:
        return Fault(line, "an object for each cell; these are read only in f-puzzles JSON, with 'size' and 'grid'")
    for key in _CHAT_KEYS if isinstance(value, dict) else ():
        if key in value:
            return Fault(line, f"a language model's prompt or chat, in {key!r}; put the grid alone in a 'puzzle' field")
    return Fault(line, "no puzzle here: expected a string, an array, or an object with a 'puzzle'")


def _anything(value: Any) -> bool:
    return True


def _nothing(value: Any) -> bool:
    return False


def _no_scalar(value: Any) -> bool:
    return isinstance(value, list | dict | str)


def _collection(value: Any) -> bool:
    return isinstance(value, list | dict) and holds_cells(value)
