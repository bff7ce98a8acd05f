"""`--picture`: the answers that a command gathers to draw at its end."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from gridproof.cli.terminal import say
from gridproof.errors import GridproofError
from gridproof.pictures.saving import capacity, save_picture
from gridproof.result import Result, Status

_QUICK_TO_DRAW = 36


class PictureQueue:
    def __init__(self, path: str | None) -> None:
        #: Once `room` is below 0, nothing more is looked at.
        self.path, self.room = path, -1 if path is None else capacity(path)
        self.subjects: list[Any] = []
        self.alphabet: str | None = None

    def add(self, subjects: Iterable[Any]) -> None:
        for subject in subjects if self.room >= 0 else ():
            is_result = isinstance(subject, Result)
            if is_result and subject.status == Status.INVALID:
                continue
            panels = max(len(subject.found), 1) if is_result and subject.count else 1
            if self.room:
                self.subjects.append(replace(subject, found=subject.found[: self.room]) if panels > 1 else subject)
            self.room -= panels
            if self.room < 0:
                say(f"{self.path} holds only the first {capacity(str(self.path)):,}")
                return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """What was finished is drawn even if the command is stopped."""
        is_orderly = error is None or isinstance(error, KeyboardInterrupt | GridproofError | BrokenPipeError)
        if is_orderly and self.path and self.subjects:
            if len(self.subjects) > _QUICK_TO_DRAW:
                say(f"drawing {len(self.subjects):,} pictures in {self.path}")
            save_picture(self.subjects, self.path, alphabet=self.alphabet)
