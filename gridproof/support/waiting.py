"""Waits that are nobody's solving, such as compiling: the user is told, and the time limit stands still."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: It hears the reason when a wait begins, and None when that is over.
Listener = Callable[[str | None], None]

_told: set[str] = set()


def _on_a_terminal(reason: str) -> None:
    """A library keeps out of its caller's logs."""
    if sys.stderr and sys.stderr.isatty():
        print(f"gridproof: {reason}", file=sys.stderr)


_speak: Callable[[str], None] = _on_a_terminal


def tell_user(reason: str | None) -> None:
    """Several children may wait for one thing, so each reason is given once."""
    if reason and reason not in _told:
        _told.add(reason)
        _speak(reason)


_listener: Listener = tell_user


@contextmanager
def waiting(reason: str = "") -> Iterator[None]:
    _listener(reason)
    try:
        yield
    finally:
        _listener(None)


def report_waits_to(listener: Listener) -> None:
    """For a child, whose parent has the terminal and the clock."""
    global _listener
    _listener = listener


def speak_through(speak: Callable[[str], None]) -> None:
    """For the command, which may have a progress line to wipe first."""
    global _speak
    _speak = speak
