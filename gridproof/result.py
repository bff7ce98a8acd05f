"""What a solve found out, and how far it can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Generic, NoReturn, Self, TypeVar

from gridproof.puzzles.puzzle import Puzzle

P = TypeVar("P", bound=Puzzle, covariant=True)

#: The name under which the first release recorded a comparison's objective. Runs still carry it.
FIRST_OBJECTIVE_NAME = "diagonals"


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    UNIQUE = "unique"
    MULTIPLE = "multiple"
    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"
    INVALID = "invalid"


@dataclass(frozen=True, repr=False)
class Result(Generic[P]):
    """Every solution in a result has passed the checker; `evidence` says what stands behind the rest.

    `count` is set if a count or a listing was asked for, and is a lower bound unless `complete`.
    `stopped` names the limit that left the question open: timeout, memory, effort or interrupt.
    `caveats` are those of the `notes` that say where the result is less than was asked for.
    A model that minimises has a `lower_bound` in place of the `upper_bound`.
    """

    puzzle: P
    status: Status
    found: tuple[bytes, ...] = ()
    upper_bound: int | None = None
    count: int | None = None
    complete: bool = False
    stopped: str | None = None
    evidence: str = "solver"
    backend: str | None = None
    encoding: str | None = None
    seconds: float = 0.0
    phases: Mapping[str, float] = field(default_factory=dict)
    statistics: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    lower_bound: int | None = None

    @property
    def solutions(self) -> list[P]:
        return [self.puzzle.filled(solution) for solution in self.found]

    @property
    def solution(self) -> P | None:
        return self.puzzle.filled(self.found[0]) if self.found else None

    @property
    def objective(self) -> int | None:
        """The value of the solution, if the puzzle has an objective."""
        return None if (score := self.score) is None else self.puzzle.objective_scale.objective(score)

    @property
    def score(self) -> int | None:
        """The `objective` as solvers see it: never negative, and the higher the better."""
        has_objective = self.puzzle.maximises or self.puzzle.objective_target is not None
        return self.puzzle.objective_value(self.found[0]) if self.found and has_objective else None

    @property
    def score_bound(self) -> int | None:
        """No `score` is higher."""
        bound = self.lower_bound if self.upper_bound is None else self.upper_bound
        return None if bound is None else self.puzzle.objective_scale.score(bound)

    def with_score_bound(self, bound: int | None) -> Self:
        bounds: dict[str, Any] = self.puzzle.objective_scale.bounds(bound)
        return replace(self, **bounds)

    @property
    def diagonals(self) -> int | None:
        """How many diagonals the layout has."""
        return self.objective if self.puzzle.kind == "diagonals" else None

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def with_caveat(self, caveat: str) -> Self:
        return replace(self.noting(caveat), caveats=(*self.caveats, caveat))

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        fields = self.puzzle.json_fields(str(self.status), next(iter(self.found), None), self.score_bound)
        if self.count is not None:
            fields |= {"count": str(self.count), "complete": self.complete}
        return fields | {
            "evidence": self.evidence,
            "backend": self.backend,
            "encoding": self.encoding,
            "seconds": round(self.seconds, 6),
            "stopped": self.stopped,
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        facts = [str(self.status)]
        if self.objective is not None:
            noun = self.puzzle.objective_noun
            facts.insert(
                0, f"objective {self.objective}" if self.puzzle.kind == "model" else plural(self.objective, noun)
            )
        if self.puzzle.maximises and self.status != Status.OPTIMAL and self.score_bound is not None:
            facts.append(f"at least {self.lower_bound}" if self.upper_bound is None else f"at most {self.upper_bound}")
        if self.count is not None:
            number = ("" if self.complete else "at least ") + plural(self.count, self.puzzle.solution_noun)
            facts.append(number if self.count or self.complete else "not counted")
        return ", ".join(facts)

    def __repr__(self) -> str:
        return f"<Result for {self.puzzle.title}: {self}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a Result has no truth value, since unknown is not impossible: test its status")

    def _repr_png_(self) -> bytes | None:
        from gridproof.pictures.saving import png

        return png(self)


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
