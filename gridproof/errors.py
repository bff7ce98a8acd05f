"""What can go wrong, sorted by whose fault it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from math import inf
from numbers import Real
from typing import Any


class Stop(StrEnum):
    """The limit that left a question open."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    EFFORT = "effort"
    INTERRUPT = "interrupt"

    @property
    def phrase(self) -> str:
        return {"timeout": "out of time", "memory": "out of memory", "interrupt": "interrupted"}.get(self, "gave up")


class GridproofError(Exception):
    """The base of every error that gridproof raises on purpose."""


class InputError(GridproofError, ValueError):
    """Bad input, a request past a stated limit, or a backend that cannot do what was asked."""


class BackendError(GridproofError):
    """A backend crashed."""


class WrongAnswer(BackendError):
    """A backend's answer broke the rules, or contradicted itself or another backend."""


class KernelError(BackendError):
    """Compiled code cannot be built or run here. What needs no kernel, such as a SAT engine, may still work."""


class GaveUp(GridproofError):
    """A limit other than the clock left the question open. If anything was finished, `result` holds it."""

    result: Any = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best result so far in `result`."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def require(condition: object, complaint: str) -> None:
    """Refuse input that fails a condition."""
    if not condition:
        raise InputError(complaint)


@contextmanager
def prefixing(place: str) -> Iterator[None]:
    """An `InputError` in the block gains the name of its place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def require_seconds(name: str, value: Any) -> None:
    fine = value is None or (isinstance(value, Real) and 0 < float(value) < inf)
    require(fine, f"{name.replace('_', '-')} is a number of seconds above 0, not {value!r}")


def require_whole(name: str, value: Any, least: int, most: float = inf) -> None:
    fine = value is None or (hasattr(value, "__index__") and not isinstance(value, bool) and least <= value <= most)
    require(fine, f"{name} is a whole number from {least} {'up' if most == inf else f'to {most}'}, not {value!r}")


def lookup_failure(what: str, name: object, known: Any) -> InputError:
    """The error for a name that is not among the known ones."""
    return InputError(f"unknown {what} {name!r}; choose from {', '.join(known)}")
