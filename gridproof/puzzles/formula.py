"""A plain CNF or weighted CNF formula as a puzzle, so that DIMACS files can be solved, checked and compared."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from gridproof.errors import InputError
from gridproof.puzzles.puzzle import Puzzle

Clause = tuple[int, ...]


class Soft(NamedTuple):
    weight: int
    clause: Clause


@dataclass(frozen=True)
class Formula(Puzzle):
    """Cell v - 1 holds 1 if the variable v is true, else 0. Each true `soft` clause scores its weight in points.

    If some variables are `shown`, assignments that agree on those are one solution.
    """

    variables: int
    clauses: tuple[Clause, ...]
    assignment: bytes = b""
    soft: tuple[Soft, ...] = ()
    shown: frozenset[int] | None = None
    kind: ClassVar[str] = "formula"
    objective_noun: ClassVar[str] = "point"

    @property
    def givens(self) -> bytes:
        return bytes(self.variables)

    def filled(self, solution: bytes) -> Self:
        return replace(self, assignment=solution)

    def shown_part(self, solution: bytes) -> bytes:
        return solution if self.shown is None else bytes(solution[variable - 1] for variable in sorted(self.shown))

    def violations(self, solution: bytes) -> Iterator[str]:
        if len(solution) != self.variables or max(solution, default=0) > 1:
            yield f"an assignment is {self.variables} values, each 0 or 1"
            return
        true = set(_literals(solution))
        for number, clause in enumerate(self.clauses, 1):
            if true.isdisjoint(clause):
                yield f"clause {number} is false"

    @property
    def maximises(self) -> bool:
        return bool(self.soft)

    @property
    def objective_ceiling(self) -> int:
        return sum(weight for weight, _ in self.soft)

    @property
    def is_scored_by_cost(self) -> bool:
        return self.maximises

    def objective_value(self, solution: bytes) -> int:
        return self.objective_ceiling - self.cost(solution)

    def cost(self, solution: bytes) -> int:
        """The weight of the false soft clauses, which is what MaxSAT solvers print."""
        true = set(_literals(solution))
        return sum(weight for weight, clause in self.soft if true.isdisjoint(clause))

    def to_stored(self) -> dict[str, Any]:
        raise InputError("a DIMACS formula is a model already, and is neither exported nor certified")

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        fields = super().json_fields(status, solution, upper_bound)
        return fields | {"cost": None if solution is None else self.cost(solution)} if self.soft else fields

    def __str__(self) -> str:
        """The assignment as a solver would print it."""
        cost = f"o {self.cost(self.assignment)}\n" if self.soft else ""
        return cost + " ".join(map(str, ["v", *_literals(self.assignment), 0]))


def _literals(assignment: bytes) -> Iterator[int]:
    return (variable if value else -variable for variable, value in enumerate(assignment, 1))
