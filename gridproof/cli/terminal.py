"""Writing to the user: results on standard output, messages and progress on standard error."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from gridproof.processes.signals import uninterrupted

_QUIET_SECONDS = 1.0
#: A pipe takes so many bytes whole or not at all.
_ATOMIC_WRITE = 4096


class Progress:
    """On a terminal, one line that rewrites itself and stays below the results. In a log, a line every ten seconds."""

    def __init__(self) -> None:
        self._shown = ""
        self._lock = threading.RLock()
        self.restart()

    def restart(self) -> None:
        self._start = time.monotonic()
        self._due = self._start + (_QUIET_SECONDS if sys.stderr and sys.stderr.isatty() else 10)

    def __call__(self, text: str) -> None:
        if (now := time.monotonic()) < self._due:
            return
        line = f"[{now - self._start:.0f} s] {printable(text)}"
        with self._lock, suppress(OSError):
            if sys.stderr.isatty():
                self._due = now + 0.2
                self._draw(line[: _width() - 1])
            else:
                self._due = now + 10
                print(line, file=sys.stderr)

    def clear(self) -> None:
        with self._lock:
            self._draw("")

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make room for other text on the terminal, and come back below it."""
        with self._lock:
            line = self._shown
            self._draw("")
            yield
            self._draw(line)

    def _draw(self, line: str) -> None:
        if line or self._shown:
            with suppress(OSError):  # a terminal that has hung up must not cost the results
                sys.stderr.write(f"\r{line.ljust(len(self._shown))}" + ("" if line else "\r"))
                sys.stderr.flush()
            self._shown = line


def _width() -> int:
    """That of standard error's terminal, since standard output may be a file."""
    with suppress(OSError, ValueError):
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return 80


PROGRESS = Progress()


def show(text: object, end: str = "\n") -> None:
    """One Ctrl-C never cuts a line in two."""
    whole = f"{text}{end}"
    with (
        PROGRESS.aside() if sys.stdout.isatty() else nullcontext(),
        uninterrupted(patience=1) if len(whole) > _ATOMIC_WRITE else nullcontext(),
    ):
        sys.stdout.write(whole)
        sys.stdout.flush()


def show_json(fields: Any) -> None:
    show(json.dumps(fields))


def say(message: str) -> None:
    with PROGRESS.aside():
        print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """One line in which a user's text cannot steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def can_draw() -> bool:
    return sys.stdout.isatty() and sys.stdout.encoding.lower() == "utf-8"


def styled(text: str, code: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{code}m{text}\x1b[0m" if coloured else text
