"""An entry from a data set's record, or from a value: a string, a list of cells, or a list of rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from gridproof.errors import InputError
from gridproof.formats.sudoku.entries import Declared, Entry, Fault, Reading, Variant
from gridproof.formats.sudoku.fields import parse_line
from gridproof.formats.sudoku.keys import PREDICTION_NAMES, PUZZLE_NAMES, SOLUTION_NAMES, keys_of, missing_field
from gridproof.formats.sudoku.symbols import BELOW_OFFSET, BLANK_WORDS, SIDE_OF, SIDES, Cells, could_be_small
from gridproof.formats.sudoku.unused import may_name_rule, objection
from gridproof.formats.variants.signs import variant_in
from gridproof.puzzles.sudoku import SYMBOLS, Box

_BARE = re.compile(r"[0-9.]{81}")
_DIGITS = b"0123456789".ljust(256, b"!")
#: A larger number is a grid that was taken for one.
_LARGEST_LABEL = 10**12


def take_puzzle(record: Mapping[str, Any], reading: Reading) -> tuple[Any, dict[str, Any]]:
    """The value that holds the puzzle, and the keys that are left unused.

    A puzzle's usual names may also hold a number, or a saved game's finished board.
    """
    keys = keys_of(tuple(record), reading.answers, reading.field)
    unused = {name: record[name] for name in keys.others}
    if not keys.puzzles:
        return _taken(unused, reading.field.split(".")) if reading.field else (None, unused)
    best, *rivals = keys.puzzles
    if rivals:
        best, *rivals = sorted(keys.puzzles, key=lambda name: (not holds_cells(record[name]), _is_full(record[name])))
        unused |= {name: record[name] for name in rivals}
    return record[best], unused


def _taken(value: Any, path: Sequence[str]) -> tuple[Any, Any]:
    """What the path leads to, and the value without it. A list's members go by their numbers."""
    if not path:
        return value, None
    members = members_of(value)
    if path[0] not in members:
        return None, value
    found, members[path[0]] = _taken(members[path[0]], path[1:])
    return found, members


def members_of(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(place): member for place, member in enumerate(value)}
    return dict(value) if isinstance(value, dict) else {}


def record_entry(
    line: int, record: Mapping[str, Any], reading: Reading, usual: int | None = None
) -> Entry | Variant | Fault:
    keys, (puzzle, unused) = keys_of(tuple(record), reading.answers, reading.field), take_puzzle(record, reading)
    if reading.answers:
        _require_no_rival(line, record, keys.puzzles, reading)
        return Entry(line, _answer(puzzle, reading))
    stated = None if keys.stated is None else _answer(record[keys.stated], reading)
    predicted = None if keys.predicted is None else _answer(record[keys.predicted], reading)
    if is_variant(puzzle):
        return Variant(line, puzzle, stated, predicted, [unused])
    if puzzle is None and reading.field and not keys.puzzles:
        return Fault(line, missing_field(reading.field, record, "key") + field_advice(record, reading))
    if cause := objection(unused, reading):
        return Fault(line, cause + field_advice(unused, reading))
    try:
        box = _box(None if keys.box is None else record[keys.box])
    except InputError as error:
        return Fault(line, str(error))
    entry = value_entry(line, puzzle, reading, box, usual)
    if isinstance(entry, Fault):
        return Fault(line, entry.cause + field_advice(record, reading))
    if isinstance(entry, Entry) and (stated is not None or predicted is not None):
        return entry._replace(stated=entry.stated if stated is None else stated, predicted=predicted)
    return entry


def field_advice(record: Mapping[str, Any], reading: Reading) -> str:
    """For a record whose puzzle was not found: where else it holds one."""
    return next((f"; there is a puzzle under --field {path[:80]}" for path in _puzzle_paths(record, reading)), "")


def _puzzle_paths(value: Any, reading: Reading, prefix: str = "") -> Iterator[str]:
    for name, member in members_of(value).items():
        if name.lower() in (*SOLUTION_NAMES, *PREDICTION_NAMES):
            continue
        if not is_one_puzzle(member):
            yield from _puzzle_paths(member, reading, f"{prefix}{name}.")
        elif _is_unsolved(value_entry(0, member, reading)):
            yield prefix + name


def _is_unsolved(entry: Entry | Variant | Fault) -> bool:
    """Neither a solution, nor a word or a hash that happens to be as long as a grid."""
    if not isinstance(entry, Entry):
        return isinstance(entry, Variant)
    return not {*BLANK_WORDS, "0"}.isdisjoint(entry.cells) and not re.search("[a-w]", "".join(entry.cells))


def _require_no_rival(line: int, record: Mapping[str, Any], chosen: Sequence[str], reading: Reading) -> None:
    """Without a prediction column the solutions are scored, and they may be the truth beside a solver's own column."""
    if len(record.keys() - {"box"}) > 1 and chosen and chosen[0].strip().lower() not in PREDICTION_NAMES:
        for name in keys_of(tuple(record)).others:
            text = str(record[name])
            is_other_data = may_name_rule(name) or name.lower() in ("steps", "moves", "history", "notes")
            is_hash_or_number = re.search(r"[a-f]\d|\d\.\d+$", text)
            if len(re.findall("[0-9]", text)) >= 16 and not is_hash_or_number and not is_other_data:
                raise InputError(
                    f"line {line}: {chosen[0]!r} or {name!r} may hold the predictions; name theirs prediction"
                )
        reading.note_once(f"the predictions are taken from {chosen[0]!r}")


def value_entry(
    line: int, value: Any, reading: Reading, box: Box | None = None, usual: int | None = None
) -> Entry | Variant | Fault:
    if is_variant(value):
        return Variant(line, value)
    if isinstance(value, list) and value:
        return _list_entry(line, value, reading.offset, box)
    text = _word(value)
    if _BARE.fullmatch(text):
        return Entry(line, text, box=box)
    # A record that names its box is one of our own, so its symbols are the standard ones.
    standard = SYMBOLS[: box.side] if box and "0" not in text else None
    return parse_line(line, text, box.side**2 if box else usual, Declared(box, standard))


def is_variant(value: Any) -> bool:
    if isinstance(value, dict):
        return "size" in value and isinstance(value.get("grid"), list) and has_cell_objects(value["grid"])
    return isinstance(value, str) and not _BARE.fullmatch(value) and bool(variant_in(value))


def has_cell_objects(value: list[Any]) -> bool:
    """Rows of objects, or a grid's worth of objects with values."""
    if value and isinstance(value[0], list):
        return bool(value[0]) and all(isinstance(cell, dict) for cell in value[0]) and not holds_cells(value[0])
    return len(value) in SIDE_OF and all(isinstance(cell, dict) and "value" in cell for cell in value)


def is_one_puzzle(value: Any) -> bool:
    """A row is too short to be a puzzle itself, unless its cells all fit a small one."""
    if isinstance(value, int | float):
        return value > _LARGEST_LABEL
    if not isinstance(value, list) or not value:
        return isinstance(value, str) or is_variant(value)
    if _digits(value) or all(map(_is_cell, value)):
        return True
    if not all(isinstance(row, str) or (isinstance(row, list) and all(map(_is_cell, row))) for row in value):
        return False
    width = sorted(map(len, value))[len(value) // 2]
    rows_are_puzzles = width in SIDE_OF and all(could_be_small(map(_word, row), SIDE_OF[width]) for row in value)
    return width in SIDES and not rows_are_puzzles and not any(map(is_variant, value))


def holds_cells(value: Any) -> bool:
    """Tells puzzles, and collections of them, from metadata."""
    if isinstance(value, dict):
        return any(name.lower() in PUZZLE_NAMES or holds_cells(member) for name, member in value.items())
    if isinstance(value, list):
        return len(_cells(value)) >= 16 if is_one_puzzle(value) else any(map(holds_cells, value))
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9A-Z.*_-]{16,}", value))


def _list_entry(line: int, value: list[Any], offset: int, box: Box | None) -> Entry | Fault:
    if not offset and (digits := _digits(value)):
        return Entry(line, digits, box=box)
    if not is_one_puzzle(value):
        return Fault(line, "expected a list of cells, or a list of rows")
    for place, row in enumerate(() if _is_cell(value[0]) else value, 1):
        if len(row) != len(value):
            return Fault(line, f"row {place} of {len(value)} has {len(row)} cells")
    if len(cells := _cells(value)) not in SIDE_OF:
        return Fault(line, f"{len(cells)} cells, which is no Sudoku")
    return Entry(line, _lowered(cells, offset), box=box)


def _lowered(words: list[str], offset: int) -> list[str]:
    def lowered(word: str) -> str:
        if not re.fullmatch(r"-?[0-9]{1,9}", word):
            return word
        return str(int(word) - offset) if int(word) >= offset else BELOW_OFFSET

    return list(map(lowered, words)) if offset else words


def _digits(value: list[Any]) -> str | None:
    """The usual 9x9 of small integers, converted in one step."""
    has_rows = len(value) == 9 and all(type(row) is list and len(row) == 9 for row in value)
    cells = list(chain.from_iterable(value)) if has_rows else value
    if len(cells) == 81 and set(map(type, cells)) == {int}:
        with suppress(ValueError):
            text = bytes(cells).translate(_DIGITS).decode()
            return None if "!" in text else text
    return None


def _answer(value: Any, reading: Reading) -> Cells:
    """As it is written. Only the puzzle can say how many cells it should have."""
    if isinstance(value, list) and value:
        if not reading.offset and (digits := _digits(value)):
            return digits
        return _lowered(_cells(value), reading.offset) if is_one_puzzle(value) else _word(value)
    return "" if value == [] else _word(value)


def _box(value: Any) -> Box | None:
    shape = "x".join(map(_word, value)) if isinstance(value, list) else _word(value)
    if shape == "3x3":  # the usual case need not be parsed
        return Box(3, 3)
    return Box.of(shape) if shape else None


def _is_full(value: Any) -> bool:
    cells = _cells(value) if isinstance(value, list) and is_one_puzzle(value) else value
    return isinstance(cells, str | list) and bool(cells) and {*BLANK_WORDS, "0"}.isdisjoint(map(str, cells))


def _is_cell(value: Any) -> bool:
    return not isinstance(value, list | dict) and not (isinstance(value, str) and len(value) > 2)


def _cells(value: list[Any]) -> list[str]:
    return list(map(_word, value if all(map(_is_cell, value)) else chain.from_iterable(value)))


def _word(value: Any) -> str:
    """A data frame with gaps in it has 3.0 for 3, and NaN for a gap."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or value != value else str(value).removesuffix(".0")
