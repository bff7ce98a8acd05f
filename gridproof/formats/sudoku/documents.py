"""JSON and JSON Lines: puzzles, records with a puzzle, and any arrays and objects that hold those."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gridproof.formats.sudoku.cursor import LONG, Cursor
from gridproof.formats.sudoku.entries import Broken, Entries, Fault, Flush, Found, Reading, Unused, Variant
from gridproof.formats.sudoku.keys import PREDICTION_NAMES, SOLUTION_NAMES, keys_of
from gridproof.formats.sudoku.records import (
    field_advice,
    has_cell_objects,
    holds_cells,
    is_one_puzzle,
    is_variant,
    members_of,
    record_entry,
    take_puzzle,
    value_entry,
)
from gridproof.formats.sudoku.text_stream import MAX_RECORD, Head, TextStream
from gridproof.formats.sudoku.unused import may_name_rule, objection
from gridproof.formats.variants.signs import is_variant_text

MAX_NESTING = 20
#: Not the `[Puzzle]` of an .sdk file.
_OPENING = re.compile(r"\s*(\{|\[(?!(?!null|NaN)[A-Za-z]))")
_CHAT_KEYS = ("messages", "conversations", "conversation", "prompt", "instruction")
_NO_PUZZLE = "no puzzle here: expected a string, an array, or an object with a 'puzzle'"
_TOO_DEEP = f"JSON nested past the limit of {MAX_NESTING} levels"


def holds(head: Head, reading: Reading) -> bool:
    has_cells = head.final or any(re.search(r"[\d}]", line) for line in head.lines)
    return has_cells and bool(_OPENING.match(head.first))


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    if not _has_a_value_a_line(head):
        yield from _Document(Cursor("", stream=stream), reading).values()
        return
    for block in stream.blocks(MAX_RECORD):
        for number, line in block.lines():
            if not line.startswith("{") and is_variant_text(line):
                yield Variant(number, line.strip())
            else:
                yield from read_json_line(number, line, reading)
        yield Flush()


def read_json_line(number: int, line: str, reading: Reading) -> Entries:
    return _Document(Cursor(line.rstrip(), number), reading).values()


def _has_a_value_a_line(head: Head) -> bool:
    """Then a broken line, even the first, costs only itself."""
    for line in head.lines[:2]:
        with suppress(ValueError, RecursionError):
            json.loads(line)
            return line[0] in "[{" and (line is head.first or not re.fullmatch(r"[\s\[{]*", head.first))
    return False


class _Document:
    def __init__(self, cursor: Cursor, reading: Reading) -> None:
        self._cursor, self._reading = cursor, reading

    def values(self) -> Entries:
        try:
            while self._cursor.ahead():
                if not self._cursor.skip_comment():
                    yield from self._value(_anything, depth=0)
                if self._cursor.must_read():
                    yield Flush()
        except (Broken, RecursionError) as error:
            yield error.fault if isinstance(error, Broken) else Fault(self._cursor.line, _TOO_DEEP)

    def _value(self, wanted: Callable[[Any], bool], depth: int) -> Entries:
        """A long value cannot be judged whole, so each of its parts must be `wanted`."""
        if depth > MAX_NESTING:
            raise Broken(self._cursor.line, _TOO_DEEP)
        value = self._cursor.peek()
        if value is LONG:
            yield from self._members(wanted, depth, is_long=True)
        elif not wanted(value):
            self._cursor.skip()
        elif found := self._single(self._cursor.line, value):
            self._cursor.skip()
            yield found
        else:
            yield from self._members(_anything, depth, is_long=False)

    def _members(self, wanted: Callable[[Any], bool], depth: int, *, is_long: bool) -> Entries:
        """The unused keys of a long object are only judged as they come."""
        for key in self._cursor.members():
            if key is None or wanted is _nothing:
                yield from self._value(wanted, depth + 1)
                continue
            is_scalar = not self._cursor.ahead().startswith(("[", "{"))
            if is_long and not key.isdecimal() and (is_scalar or may_name_rule(key)):
                value = self._cursor.peek()
                if objection(fields := {key: [0] if value is LONG else value}, self._reading):
                    yield Unused(self._cursor.line, fields)
            yield from self._value(self._wanted_under(key), depth + 1)

    def _wanted_under(self, key: str) -> Callable[[Any], bool]:
        """Tells the collections in an object from its metadata."""
        if may_name_rule(key):
            return _nothing
        if self._reading.field:
            return self._holds_field
        if keys_of((key,), self._reading.answers).puzzles:
            return lambda value: isinstance(value, list | dict | str)
        if key.lower() in (*SOLUTION_NAMES, *PREDICTION_NAMES):
            return _nothing
        if key.isdecimal():  # pandas numbers the rows of each column
            return holds_cells
        return lambda value: isinstance(value, list | dict) and holds_cells(value)

    def _holds_field(self, value: Any) -> bool:
        if isinstance(value, dict):
            return take_puzzle(value, self._reading)[0] is not None or any(map(self._holds_field, value.values()))
        return isinstance(value, list) and any(map(self._holds_field, value))

    def _single(self, line: int, value: Any) -> Found | None:
        """None for a collection."""
        if self._reading.answers and (is_one_puzzle(value) or value in (None, [])):
            return record_entry(line, {"answer": value}, self._reading)
        if is_one_puzzle(value):
            return value_entry(line, value, self._reading)
        if isinstance(value, dict):
            return self._object(line, value)
        if _is_chat(value):
            chat = members_of(value)
            advice = field_advice(chat, self._reading)
            return record_entry(line, chat, self._reading) if self._reading.field else Fault(line, f"a chat{advice}")
        if isinstance(value, list) and has_cell_objects(value):
            return Fault(line, "an object for each cell; these are read only in f-puzzles JSON, with 'size' and 'grid'")
        return None if isinstance(value, list) and value else Fault(line, _NO_PUZZLE)

    def _object(self, line: int, record: dict[str, Any]) -> Found | None:
        puzzle, unused = take_puzzle(record, self._reading)
        if is_one_puzzle(puzzle) or (self._reading.field and not self._holds_field(list(record.values()))):
            return record_entry(line, record, self._reading)
        chats = [key for key, member in record.items() if key in _CHAT_KEYS or _is_chat(member)]
        collections = {key for key, member in record.items() if key not in chats and self._wanted_under(key)(member)}
        beside = {key: member for key, member in unused.items() if key not in collections and key not in chats}
        if collections:
            return Fault(line, cause) if (cause := objection(beside, self._reading)) else None
        advice = field_advice(record, self._reading)
        if cause := objection({key: member for key, member in beside.items() if not is_variant(member)}, self._reading):
            return Fault(line, cause + advice)
        cause = f"a language model's prompt or chat, in {chats[0][:40]!r}" if chats else _NO_PUZZLE
        return Fault(line, cause + (advice or "; name the puzzle's key by --field"))


def _is_chat(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and ({"role", "content"} <= first.keys() or {"from", "value"} <= first.keys())


def _anything(value: Any) -> bool:
    return True


def _nothing(value: Any) -> bool:
    return False
