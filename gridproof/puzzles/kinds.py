"""The kinds of puzzle by name, and an instance of any of them as JSON."""

import json
from functools import cache
from importlib import import_module
from typing import Any, cast

from gridproof.errors import InputError, require
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.plugins import with_installed
from gridproof.support.stored import require_same

#: Each is in the module of its name, which is loaded only for an instance of that kind.
_BUILT_IN = {"diagonals": "Diagonals", "formula": "Formula", "model": "ModelPuzzle", "sudoku": "Sudoku"}


@cache
def kinds() -> dict[str, type[Puzzle]]:
    return with_installed({name: find_kind(name) for name in _BUILT_IN}, "gridproof.puzzles", _named)


def find_kind(name: str) -> type[Puzzle]:
    if name in _BUILT_IN:
        return cast(type[Puzzle], getattr(import_module(f"gridproof.puzzles.{name}"), _BUILT_IN[name]))
    if (kind := kinds().get(name)) is None:
        raise InputError(f"no installed package has the kind of puzzle {name[:40]!r} in gridproof.puzzles")
    return kind


def is_built_in(puzzle: Puzzle, kind: str) -> bool:
    """Whether it is of that very kind. A subclass may have rules of its own."""
    return puzzle.kind == kind and kind in _BUILT_IN and type(puzzle) is find_kind(kind)


def to_stored(puzzle: Puzzle) -> dict[str, Any]:
    """Refuses an instance that would come back with other rules."""
    fields = {"kind": puzzle.kind, **puzzle.to_stored()}
    if not is_built_in(puzzle, puzzle.kind):
        restored = from_stored(json.loads(json.dumps(fields)))
        lost = ", ".join(sorted(puzzle.extra_rules - restored.extra_rules))
        comparable = type(restored) is type(puzzle) and type(puzzle).__eq__ is not object.__eq__
        require(not lost, f"a {puzzle.kind} instance cannot be stored with the rule {lost}")
        require(restored == puzzle or not comparable, f"to_stored leaves out part of this {puzzle.kind} instance")
    return fields


def from_stored(fields: Any) -> Puzzle:
    require(isinstance(fields, dict) and isinstance(fields.get("kind"), str), "its instance is malformed")
    kind = find_kind(fields["kind"])
    try:
        puzzle = kind.from_stored({key: value for key, value in fields.items() if key != "kind"})
        rewritten = {"kind": puzzle.kind, **puzzle.to_stored()}
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("its instance is malformed") from None
    require_same(fields, rewritten, "its instance")
    return puzzle


def _named(kind: Any) -> tuple[str, type[Puzzle]]:
    require(isinstance(kind, type) and issubclass(kind, Puzzle), "it is no subclass of Puzzle")
    return kind.kind, kind
