"""A solver's own settings: what each may be, and reading what a user wrote."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from gridproof.errors import InputError, require

Value = bool | int | float | str
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Parameter(NamedTuple):
    """A `bool`, an `int` or `float` from `low` to `high`, a `str`, or one of the words in `choices`."""

    kind: type[Value] = str
    low: float = -inf
    high: float = inf
    choices: Sequence[str] = ()

    def read(self, given: object) -> Value | None:
        """The value that this text, or this Python value, stands for. None if it is not allowed."""
        text = as_text(given)
        if self.choices:
            return next((choice for choice in self.choices if choice.lower() == text.lower()), None)
        if self.kind is bool:
            return _TRUTHS.get(text.lower())
        if self.kind is str:
            return text if text.isprintable() else None
        with suppress(ValueError):
            number = int(text) if self.kind is int else float(text)
            if self.low <= number <= self.high and abs(number) != inf:
                return number
        return None

    def __str__(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        noun = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[self.kind]
        least = f" from {self.low}" if self.low > -inf else ""
        most = f" up to {self.high}" if self.high < inf else ""
        return noun + least + most


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def checked(solver: str, given: Mapping[str, object], known: Mapping[str, Parameter]) -> dict[str, Value]:
    require(known, f"{solver} takes no parameters")
    values = {}
    for name, written in given.items():
        if name not in known:
            from difflib import get_close_matches

            (nearest,) = get_close_matches(str(name)[:200], list(known), n=1, cutoff=0)
            raise InputError(f"{solver} has no parameter {name!r}; the nearest is {nearest}")
        if (value := known[name].read(written)) is None:
            raise InputError(f"the parameter {name} of {solver} is {known[name]}, not {written!r}")
        values[name] = value
    return values
