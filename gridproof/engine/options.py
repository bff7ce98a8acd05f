"""The choices that a user can make about a solve."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypedDict

from gridproof.contracts import Ability, Backend, Encoder, Question
from gridproof.engine.choosing import choose
from gridproof.engine.plan import Plan
from gridproof.errors import InputError, require, require_seconds, require_whole
from gridproof.processes.process import Limits
from gridproof.processes.resources import MAX_JOBS, free_memory, usable_cores
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.files import PathLike


class SolverChoices(TypedDict, total=False):
    """The keywords of everything that solves; see `Options`."""

    backend: str | Backend
    encoding: str | Encoder | None
    timeout: float | None
    seed: int | None
    jobs: int | None
    memory: int | None
    cross_check: bool
    cross_check_timeout: float | None


class SolveChoices(SolverChoices, total=False):
    first: bool
    count: bool
    every: bool
    distinct: bool
    limit: int | None
    checkpoint: PathLike | None
    progress: Callable[[str], None] | None
    trace: Callable[[str, Any], None] | None


@dataclass(frozen=True)
class Options:
    backend: str | Backend = "auto"
    encoding: str | Encoder | None = None
    timeout: float | None = None
    seed: int | None = None
    jobs: int | None = None
    memory: int | None = None
    cross_check: bool = False
    cross_check_timeout: float | None = None
    first: bool = False
    count: bool = False
    every: bool = False
    distinct: bool = False
    limit: int | None = None
    checkpoint: PathLike | None = None
    progress: Callable[[str], None] | None = None
    trace: Callable[[str, Any], None] | None = None
    # The rest are set by the package itself.
    diagrams: Path | None = None
    many: bool = False
    resident: bool = False
    patient: bool = False
    isolated: str | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        for name in ("timeout", "cross_check_timeout"):
            require_seconds(name, getattr(self, name))
        require_whole("seed", self.seed, 0)
        require_whole("jobs", self.jobs, 1, MAX_JOBS)
        require_whole("memory", self.memory, 1)
        require_whole("limit", self.limit, 1)
        require(type(self.count) is not int, "count is True or False; to stop counting at a number, add limit=")
        questions = self.first + self.count + self.every
        require(questions <= 1, "ask for only one of: the first solution, a count, a listing")
        require(self.limit is None or self.count or self.every, "a limit needs a count or a listing")
        require(not self.distinct or self.count or self.every, "distinct needs a count or a listing")
        object.__setattr__(self, "jobs", self.jobs or usable_cores())
        object.__setattr__(self, "memory", self.memory or free_memory())

    @classmethod
    def of(cls, choices: Mapping[str, Any], known: Any = SolveChoices, **own: Any) -> Self:
        """Options from a user's keywords, and the package's own."""
        for name in choices.keys() - known.__annotations__.keys():
            raise InputError(f"unknown keyword {name!r}; docs/python.md lists the keywords")
        return cls(**choices, **own)

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.memory, self.isolated, self.patient, self.cancel)

    def question(self, puzzle: Puzzle) -> Question:
        usual = 2 if puzzle.asks_uniqueness and not self.first else 1
        limit = self.limit if self.count or self.every else usual
        return Question(limit, self.count, self.many, self.memory, self.resident)

    def plan(self, puzzle: Puzzle) -> Plan:
        option_for = {Ability.TRACE: self.trace, Ability.CHECKPOINTS: self.checkpoint}
        needs = [ability for ability, option in option_for.items() if option is not None]
        return choose(puzzle, self.question(puzzle), self.backend, self.encoding, needs)


def parse_memory(written: str) -> int:
    """Bytes from `500M` or `8G`, counted in powers of 1024."""
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *([KMGT]?)I?B?", written.strip().upper())
    amount = int(float(size[1]) * 1024 ** " KMGT".index(size[2] or " ")) if size else 0
    require(amount >= 1 << 20, f"memory is a size from 1M up, such as 500M or 8G, not {written!r}")
    return amount
