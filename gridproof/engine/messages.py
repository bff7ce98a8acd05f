"""What a backend's reports become on their way to the ledger."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from gridproof.puzzles.puzzle import Puzzle


class Found(NamedTuple):
    cells: bytes


class Bound(NamedTuple):
    """No solution has a higher objective. Below 0, there is no solution."""

    value: int


class Counted(NamedTuple):
    number: int


class Activity(NamedTuple):
    text: str


class Effort(NamedTuple):
    """How much a backend with a head start has spent, in the unit of `Run.effort`. Only built-in ones send it."""

    spent: float


class Step(NamedTuple):
    text: str
    state: Puzzle


class Statistics(NamedTuple):
    figures: Mapping[str, float]


class Size(NamedTuple):
    variables: int
    constraints: int


class Phase(NamedTuple):
    name: str
    seconds: float


class CutShort:
    """The backend was asked for one solution where more were wanted, since it can find no more."""


Report = Found | Bound | Counted | Activity | Effort | Statistics | Size | Phase | CutShort

#: `Run.send` is part of the plug-in contract and passes a word and a value. Here each word becomes a type.
FROM_RUN: dict[str, Callable[[Any], Report | Step]] = {
    "solution": Found,
    "bound": Bound,
    "count": Counted,
    "progress": Activity,
    "effort": Effort,
    "step": lambda value: Step(*value),
    "statistics": Statistics,
    "size": lambda value: Size(**value),
    "phase": lambda value: Phase(*value),
}
