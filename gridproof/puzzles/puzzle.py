"""All that the layers above know of any puzzle. A new kind subclasses `Puzzle`; see docs/puzzle-kinds.md."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from gridproof.errors import InputError, require
from gridproof.puzzles.sketch import Sketch as Sketch  # a new kind takes it from here

if TYPE_CHECKING:
    from gridproof.modelling.flat import FlatModel
    from gridproof.modelling.model import Model


class Scale(NamedTuple):
    """Solvers maximise a score that is never negative. The objective that a user reads is `zero + sign * score`."""

    sign: int = 1
    zero: int = 0

    def objective(self, score: int) -> int:
        return self.zero + self.sign * score

    def score(self, objective: int) -> int:
        return self.sign * (objective - self.zero)

    def bounds(self, score_bound: int | None) -> dict[str, int | None]:
        """The `upper_bound` and `lower_bound` of the objective that follow from a bound on the score."""
        bound = None if score_bound is None else self.objective(score_bound)
        return {"upper_bound": bound} if self.sign > 0 else {"upper_bound": None, "lower_bound": bound}


class Puzzle(ABC):
    """Cells to fill. A solution is `bytes`: one value for each cell, row by row from the top.

    Only `kind` and the three abstract members are needed. Each other default is harmless, or refuses by name.
    """

    kind: ClassVar[str]
    #: As in "16 diagonals, optimal, 2 layouts".
    objective_noun: ClassVar[str] = "filled cell"
    solution_noun: ClassVar[str] = "solution"
    #: Whether a plain solve looks for a second solution.
    asks_uniqueness: ClassVar[bool] = False

    # The rules

    @property
    @abstractmethod
    def givens(self) -> bytes:
        """The values fixed in advance, with 0 elsewhere."""

    @abstractmethod
    def violations(self, solution: bytes) -> Iterator[str]:
        """Each way in which a proposed solution breaks the rules."""

    @abstractmethod
    def filled(self, solution: bytes) -> Self:
        """The same puzzle with a solution written in."""

    def clashes(self) -> Iterator[str]:
        """Each reason, plain without any search, why there is no solution."""
        return iter(())

    @property
    def extra_rules(self) -> frozenset[str]:
        """The names of the rules that this instance has beyond its kind's. Whatever does not declare them refuses it.

        A subclass that keeps its parent's `kind` but not its checker has a rule that nothing else can know.
        """
        own = type(self)
        founder: Any = next((each for each in own.__mro__ if "kind" in vars(each)), own)
        changed = (name for name in ("violations", "clashes", "objective_value") if _differ(own, founder, name))
        return frozenset(f"{own.__name__}.{name}" for name in changed)

    def shown_part(self, solution: bytes) -> bytes:
        """What tells a solution from the others. Any other cells are there only for the checker."""
        return solution

    # The model

    def model(self) -> "Model":
        """The rules once more, for every solver and for proofs. Its variables that are not hidden are the cells."""
        raise InputError(f"a {self.kind} instance has no model")

    @property
    def forms(self) -> frozenset[str]:
        """What an encoder's `kind`, or something that a native backend `takes`, must be to fit this instance."""
        return frozenset({self.kind, "model"} if _differ(type(self), Puzzle, "model") else {self.kind})

    @property
    def modelled_rules(self) -> frozenset[str]:
        """Those of the `extra_rules` that `model` states."""
        return frozenset()

    def flat_model(self, *, areas: bool = False) -> "FlatModel":
        """The model with the givens, and without any target. With `areas`, those are not spelt out."""
        model, givens = self.model().copy(), self.givens
        cells = [variable for row in model.rows for variable in row]
        its_model = f"the model of a {self.kind} instance"
        require(len(cells) == len(givens), f"{its_model} shows {len(cells)} variables for {len(givens)} cells")
        require(
            all(0 <= cell.values[0] <= cell.values[-1] < 256 for cell in cells), f"{its_model} has a cell past 0 to 255"
        )
        has_objective = self.maximises or self.objective_target is not None
        agree = has_objective == (model.objective is not None) and not model.minimises
        require(agree, f"{its_model} must maximise `objective_value` just if the instance maximises or has a target")
        model.add(cell.among([given]) for cell, given in zip(cells, givens) if given)
        return model.flat(model.objective, areas=areas)

    # The objective

    @property
    def maximises(self) -> bool:
        """Whether the aim is the solution with the highest `objective_value`."""
        return False

    def objective_value(self, solution: bytes) -> int:
        """Never below 0."""
        return filled_cells(solution)

    @property
    def objective_scale(self) -> Scale:
        """How results state the `objective_value`."""
        return Scale()

    @property
    def objective_ceiling(self) -> int | None:
        """A value that plainly no solution exceeds."""
        return None

    @property
    def known_maximum(self) -> int | None:
        """The highest value, whatever the target, where a theorem gives it. Comparisons check claims against it."""
        return None

    @property
    def is_scored_by_cost(self) -> bool:
        """Whether its field states a result by how far it falls short of `objective_ceiling`, as MaxSAT does."""
        return False

    @property
    def objective_target(self) -> int | None:
        """The value that a solution must have, in an instance that does not maximise."""
        return None

    def with_objective_target(self, target: int) -> Self:
        """The instance whose solutions have exactly this value. Counting or listing the best ones needs it."""
        raise InputError(f"a {self.kind} instance takes no target, so its best solutions cannot be counted or listed")

    @property
    def bound_if_impossible(self) -> int | None:
        """The upper bound that follows if no solution meets the target."""
        return None

    # Symmetry

    def images(self, solution: bytes) -> list[bytes]:
        """What each of the instance's symmetries, the identity too, makes of a solution or of the givens."""
        raise InputError(f"a {self.kind} instance declares no symmetries, so nothing can be counted as distinct")

    def symmetric_parts(self) -> "Sequence[Puzzle]":
        """For each symmetry but the identity, the instance whose solutions are those that it leaves unchanged."""
        raise InputError(f"a {self.kind} instance cannot count its symmetric solutions; list the distinct ones")

    # Text, files and pictures

    @property
    def title(self) -> str:
        """A few words that name the instance."""
        return self.kind

    @property
    def restrictions(self) -> dict[str, int]:
        """What the title leaves out, and without which a verdict would seem to be about a plainer instance."""
        return {}

    @classmethod
    def from_argument(cls, text: str) -> Self:
        """The instance that `KIND:TEXT` names on the command line."""
        raise InputError(f"a {cls.kind} instance cannot be named on the command line")

    def to_stored(self) -> dict[str, Any]:
        """Everything that constrains the instance, as JSON. Certificates and exported models need it."""
        raise InputError(f"a {self.kind} instance cannot be stored: {type(self).__name__} has no to_stored")

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `to_stored`. The caller refuses any field that does not come back the same."""
        return cls(**fields)

    def json_fields(self, status: str, solution: bytes | None, upper_bound: int | None) -> dict[str, Any]:
        """How the JSON of a result begins."""
        fields = {"kind": self.kind, "status": status, "solution": None if solution is None else list(solution)}
        if not self.maximises:
            return fields
        scale = self.objective_scale
        value = None if solution is None else scale.objective(self.objective_value(solution))
        return fields | {"objective": value} | scale.bounds(upper_bound)

    def caveats(self, status: str, found: Sequence[bytes]) -> Iterator[str]:
        """What the puzzle's author should know about an answer. It joins the result's notes."""
        return iter(())

    def sketch(self, solution: bytes) -> Sketch | None:
        """The picture of a solution, or of the givens alone. None if this kind has none."""
        return None

    def _repr_png_(self) -> bytes | None:
        from gridproof.pictures.saving import png

        return png(self)

    # Streams

    @property
    def batch_key(self) -> Hashable:
        """Instances with one key other than None differ only in givens and marks, and can travel as a `Batch`."""
        return None


P = TypeVar("P", bound=Puzzle)


def as_puzzle(problem: Any, taker: str) -> Puzzle:
    """A model is copied, so that a result stays true however the model grows afterwards."""
    if isinstance(problem, Puzzle):
        return problem
    from gridproof.modelling.model import Model
    from gridproof.puzzles.model import ModelPuzzle

    if not isinstance(problem, Model):
        raise InputError(f"{taker} takes a puzzle or a model, not {type(problem).__name__}; for text use read_sudoku")
    return ModelPuzzle(problem.copy())


def first_fault(puzzle: Puzzle, solution: bytes) -> str | None:
    """Why a proposed solution is none. What holds for every kind is checked here, lest a kind's checker forget it."""
    if fault := next(iter(puzzle.violations(solution)), None):
        return fault
    if len(solution) != len(puzzle.givens):
        return f"it has {len(solution)} cells, not {len(puzzle.givens)}"
    target = puzzle.objective_target
    if target is not None and (value := puzzle.objective_value(solution)) != target:
        return f"its value is {value}, not {target}"
    return None


def _differ(one: type, other: type, name: str) -> bool:
    return getattr(one, name, None) is not getattr(other, name, None)


def filled_cells(solution: bytes) -> int:
    return len(solution) - solution.count(0)


def cell_name(row: int, column: int) -> str:
    return f"row {row + 1}, column {column + 1}"
