"""Strict reading of the JSON in stored files: what a reader does not know, it refuses."""

import json
from collections.abc import Collection
from typing import Any

from gridproof.errors import InputError, require


def parse_json(text: str | bytes) -> Any:
    """A key that comes twice is an error, since the two could say different things."""
    return json.loads(text, object_pairs_hook=without_repeats)


def require_keys(fields: Any, known: Collection[str], what: str, optional: Collection[str] = ()) -> None:
    require(isinstance(fields, dict), f"{what} is no JSON object")
    for key in fields:
        require(key in known or key in optional, f"{what} has the unknown key {key[:40]!r}")
    for key in known:
        require(key in fields, f"{what} lacks the key {key!r}")


def require_same(fields: Any, rewritten: dict[str, Any], what: str) -> None:
    """Refuse what was read unless writing it again gives the same, so that nothing in it can have been ignored."""
    require_keys(fields, rewritten, what)
    for key, value in rewritten.items():
        # As text, because in Python 1, 1.0 and true are equal.
        same = json.dumps(fields[key], sort_keys=True) == json.dumps(value, sort_keys=True)
        require(same, f"{what} has a malformed {key!r}")


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key[:40]!r} comes twice")
        fields[key] = value
    return fields
