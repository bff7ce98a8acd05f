"""`--picture`: the answers that a command gathers to draw at its end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gridproof.cli.terminal import say
from gridproof.errors import GridproofError
from gridproof.pictures.saving import capacity, save_picture
from gridproof.result import Result, Status

_QUICK_TO_DRAW = 36


class PictureQueue:
    def __init__(self, path: str | None) -> None:
        self.path, self.room = path, 0 if path is None else capacity(path)
        self.subjects: list[Any] = []
        self.alphabet: str | None = None
        self._full = path is None

    def add(self, subjects: Iterable[Any]) -> None:
        for subject in () if self._full else subjects:
            listed = isinstance(subject, Result) and bool(subject.count) and len(subject.found) > 1
            self._full = (len(subject.found) if listed else 1) > self.room
            if self.room and not (isinstance(subject, Result) and subject.status == Status.INVALID):
                self.subjects.append(replace(subject, found=subject.found[: self.room]) if listed else subject)
                self.room -= min(len(subject.found), self.room) if listed else 1
            if self._full:
                say(f"{self.path} holds only the first {capacity(str(self.path)):,}")
                return

    def save(self) -> None:
        if self.path and self.subjects:
            if len(self.subjects) > _QUICK_TO_DRAW:
                say(f"drawing {len(self.subjects):,} pictures in {self.path}")
            save_picture(self.subjects, self.path, alphabet=self.alphabet)


@contextmanager
def album(path: str | None) -> Iterator[PictureQueue]:
    """What was finished is drawn even if the command is stopped."""
    pages = PictureQueue(path)
    try:
        yield pages
    except (KeyboardInterrupt, GridproofError, BrokenPipeError):
        pages.save()
        raise
    pages.save()
