"""An object of a link's JSON. Reading a key takes it out, so whatever is left can be refused by name."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from gridproof.errors import InputError, prefixing, require
from gridproof.puzzles.variants.cells import is_whole

MAX_LISTED = 5_000
WAY_ROUND = "to go on without it, use --ignore-rule"


class Ignoring:
    """The names that the user asks to do without, and which of them were `met`."""

    def __init__(self, names: Collection[str]) -> None:
        self._names, self.met = names, set[str]()

    def drops(self, name: str) -> bool:
        if name in self._names:
            self.met.add(name)
        return name in self._names


class Fields:
    def __init__(self, written: Any, ignoring: Ignoring) -> None:
        require(isinstance(written, dict), f"expected an object, not {_shown(written)}")
        self._left = {key: value for key, value in written.items() if value is not None and not ignoring.drops(key)}
        self._ignoring = ignoring

    def __contains__(self, key: str) -> bool:
        return key in self._left

    def number(self, key: str, default: int | None = None) -> int:
        require(key in self or default is not None, f"it lacks {key!r}")
        return whole(self._left.pop(key, default), key)

    def flag(self, key: str) -> bool:
        return bool(self._taken(key, False, "true or false"))

    def text(self, key: str) -> str:
        return str(self._taken(key, "", "text"))

    def items(self, key: str) -> list[Any]:
        return listed(self._left.pop(key, []), key)

    def numbers(self, key: str) -> list[int]:
        return [whole(each, f"each of {key}") for each in self.items(key)]

    def inner(self, key: str) -> "Fields":
        with prefixing(key):
            return Fields(self._left.pop(key, {}), self._ignoring)

    def each(self, key: str) -> Iterator["Fields"]:
        """The objects of a list. Each must be read in full before the next."""
        for written in self.items(key):
            yield (fields := Fields({} if written is None else written, self._ignoring))
            fields.finish()

    def skip(self, *keys: str) -> None:
        """These state no rule."""
        for key in keys:
            self._left.pop(key, None)

    def finish(self) -> None:
        for key, value in self._left.items():
            require(
                value is False or value in ("", [], {}), f"unknown key {key[:40]!r}, which may be a rule; {WAY_ROUND}"
            )

    def _taken(self, key: str, default: object, form: str) -> object:
        value = self._left.pop(key, default)
        require(type(value) is type(default), f"{key} is {form}, not {_shown(value)}")
        return value


def whole(written: Any, what: str) -> int:
    if not is_whole(written) or abs(written) > 10**9:
        raise InputError(f"{what} is a whole number of up to nine digits, not {_shown(written)}")
    return int(written)


def listed(written: Any, what: str) -> list[Any]:
    if not isinstance(written, list):
        raise InputError(f"{what} is a list, not {_shown(written)}")
    require(len(written) <= MAX_LISTED, f"{what} is past the limit of {MAX_LISTED:,} items")
    return written


def _shown(written: Any) -> str:
    if isinstance(written, dict | list):
        return "an object" if isinstance(written, dict) else "a list"
    return json.dumps(written)[:40]
