"""A bare model as a puzzle. Its checker evaluates the constraints as they were written, before any flattening."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from gridproof.errors import InputError, require
from gridproof.modelling import stored
from gridproof.modelling.constraints import AnyOf
from gridproof.modelling.expressions import Expression, Variable, as_expression, brief
from gridproof.modelling.flat import FlatModel
from gridproof.modelling.flattening import byte_codes
from gridproof.modelling.model import Model
from gridproof.puzzles.puzzle import Puzzle, Scale


@dataclass(frozen=True, eq=False, repr=False)
class ModelPuzzle(Puzzle):
    """A solution has a byte or two for each variable, the hidden ones last. `puzzle[x]` is the value of x in it."""

    stated: Model
    target: int | None = None
    assignment: bytes | None = None
    #: Read from a file, so its variables only stand for those that its user holds.
    is_restored: bool = False
    kind: ClassVar[str] = "model"
    objective_noun: ClassVar[str] = "point"
    asks_uniqueness: ClassVar[bool] = True

    @cached_property
    def _shown(self) -> list[Variable]:
        return [variable for row in self.stated.rows for variable in row]

    @cached_property
    def _hidden(self) -> list[Variable]:
        shown = set(self._shown)
        return [variable for variable in self.stated.variables if variable not in shown]

    @cached_property
    def givens(self) -> bytes:
        return bytes(sum(map(_width, self.stated.variables)))

    @cached_property
    def _hidden_bytes(self) -> int:
        return sum(map(_width, self._hidden))

    def shown_part(self, solution: bytes) -> bytes:
        return solution[: len(solution) - self._hidden_bytes]

    def model(self) -> Model:
        return self.stated

    def flat_model(self, *, areas: bool = False) -> FlatModel:
        return self.stated.flat(self._score, self._hidden, areas=areas)

    def violations(self, solution: bytes) -> Iterator[str]:
        if (values := self._values(solution)) is None:
            yield "it does not give each variable one of its values"
            return
        for number, constraint in enumerate(self.stated.constraints, 1):
            if not constraint.holds(values):
                yield f"it breaks constraint {number}, {brief(constraint)}"

    def _values(self, solution: bytes) -> list[int] | None:
        if len(solution) != len(self.givens):
            return None
        values, codes = [0] * len(self.stated.variables), iter(solution)
        for variable in (*self._shown, *self._hidden):
            code = next(codes) if _width(variable) == 1 else 256 * next(codes) + next(codes)
            if code not in (known := byte_codes(variable)):
                return None
            values[variable.index] = variable.values[known.index(code)]
        return values

    def filled(self, solution: bytes) -> Self:
        return replace(self, assignment=solution)

    @cached_property
    def _solved(self) -> list[int]:
        values = None if self.assignment is None else self._values(self.assignment)
        if values is None:
            raise InputError("the model has no values yet; read them from a result's solution")
        return values

    def __getitem__(self, wanted: Any) -> Any:
        """The value of a variable or of a sum; or for a list or an array of them, a list of the same shape."""
        if isinstance(wanted, Iterable) and not isinstance(wanted, str):
            return [self[each] for each in wanted]
        expression = as_expression(wanted)
        if not all(map(self._knows, expression.variables())):
            raise InputError(f"{brief(wanted)} is not of the model that was solved")
        return expression.value(self._solved)

    def _knows(self, variable: Variable) -> bool:
        own = self.stated.variables
        if self.is_restored:
            return variable.index < len(own) and own[variable.index].values == variable.values
        return self.stated.owns(variable)

    __iter__ = None  # or Python would iterate by asking for items 0, 1, 2 and so on, without end

    @cached_property
    def objective_scale(self) -> Scale:
        if self.stated.objective is None:
            return Scale()
        low, high = self.stated.objective.bounds()
        return Scale(-1, high) if self.stated.minimises else Scale(1, min(low, 0))

    @cached_property
    def _score(self) -> Expression | None:
        sign, zero = self.objective_scale
        return None if self.stated.objective is None else (self.stated.objective - zero) * sign

    @property
    def maximises(self) -> bool:
        return self.stated.objective is not None and self.target is None

    def objective_value(self, solution: bytes) -> int:
        values = self._values(solution)
        return 0 if self._score is None or values is None else self._score.value(values)

    @property
    def objective_ceiling(self) -> int | None:
        return None if self._score is None else self._score.bounds()[1]

    @property
    def objective_target(self) -> int | None:
        return self.target

    def with_objective_target(self, target: int) -> Self:
        require(self._score is not None and type(target) is int, "a target is a whole number, and needs an objective")
        return replace(self, target=target)

    @property
    def title(self) -> str:
        return repr(self.stated).strip("<>").lower()

    @property
    def restrictions(self) -> dict[str, int]:
        return {} if self.target is None else {"target": self.objective_scale.objective(self.target)}

    def to_stored(self) -> dict[str, Any]:
        return stored.to_stored(self.stated) | {"target": self.target}

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        puzzle = cls(stored.from_stored(fields), is_restored=True)
        return puzzle if fields["target"] is None else puzzle.with_objective_target(fields["target"])

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        values = None if solution is None else self.filled(solution)[self._shown]
        return super().json_fields(status, solution, upper_bound) | {"solution": values}

    def caveats(self, status: str, found: Sequence[bytes]) -> Iterator[str]:
        for number, constraint in enumerate(self.stated.constraints if status == "impossible" else (), 1):
            if isinstance(constraint, AnyOf) and not constraint.parts:
                yield f"constraint {number} is plainly False, as Python makes of `[x, y] == 1` or `sum([]) == 1`"
                return

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelPuzzle) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash((self.target, self.assignment))

    @property
    def _identity(self) -> tuple[object, ...]:
        return self.stated, self.target, self.assignment

    def __str__(self) -> str:
        if self.assignment is None:
            return self.title
        rows = self[self.stated.rows]
        width = max((len(str(value)) for row in rows for value in row), default=0)
        return "\n".join(" ".join(f"{value:>{width}}" for value in row) for row in rows)

    def __repr__(self) -> str:
        return f"<{self.title}>" if self.assignment is None else f"<Solution {brief(self[self.stated.rows])}>"


def _width(variable: Variable) -> int:
    return 1 if len(variable.values) <= 256 else 2
