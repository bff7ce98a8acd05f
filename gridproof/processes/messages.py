"""The conversation between a parent and its child. Any other object that a task sends goes to the task's caller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Send = Callable[[Any], None]


@dataclass(frozen=True)
class Ready:
    """The preparation is over, and the task's clock starts. Only a timed task says so."""


@dataclass(frozen=True)
class Waiting:
    """The clock stops for this reason or, with None, runs again."""

    reason: str | None


@dataclass(frozen=True)
class Imported:
    """The modules whose code the child now holds, but for the large libraries."""

    names: list[str]


@dataclass(frozen=True)
class Used:
    cpu_seconds: float
    peak_memory: int


@dataclass(frozen=True)
class Done:
    value: Any
    seconds: float


@dataclass(frozen=True)
class Failed:
    error: BaseException


@dataclass(frozen=True)
class Died:
    """The child's end of the pipe has closed."""


@dataclass(frozen=True)
class Tick:
    """The parent's own, to the task's caller: the task is still running."""
