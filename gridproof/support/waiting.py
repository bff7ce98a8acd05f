"""Waits that are nobody's solving, such as compiling: the user is told, and the time limit stands still."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def _on_a_terminal(reason: str | None) -> None:
    """A library keeps out of its caller's logs."""
    if reason and sys.stderr and sys.stderr.isatty():
        print(f"gridproof: {reason}", file=sys.stderr)


#: It hears the reason when a wait begins, and None when that is over. The command and each child set their own.
listener: Callable[[str | None], object] = _on_a_terminal
_given: set[str] = set()


def report(reason: str | None) -> None:
    """Several children may wait for one thing, so a reason that has been given is from then on empty."""
    is_repeated = reason in _given
    if reason:
        _given.add(reason)
    listener("" if is_repeated else reason)


def tell_user(note: str) -> None:
    report(note)
    report(None)


@contextmanager
def waiting(reason: str = "") -> Iterator[None]:
    report(reason)
    try:
        yield
    finally:
        report(None)
