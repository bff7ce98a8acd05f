"""A model: its variables, its constraints and its objective."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from gridproof.errors import InputError, require
from gridproof.modelling.constraints import MAX_VALUES, as_constraint, unpacked
from gridproof.modelling.expressions import (
    MAX_MAGNITUDE,
    Constraint,
    Expression,
    Operand,
    Variable,
    as_expression,
    brief,
    whole,
    wholes,
    within_limits,
)
from gridproof.modelling.flat import FlatModel, Objective
from gridproof.modelling.flattening import Flattener

#: Of all the variables together: every translation has a literal for each.
MAX_VALUES_IN_ALL = 4_000_000
MAX_CONSTRAINTS = 2_000_000


class Line(list[Any]):
    """A row of variables, or a list of rows. To a plain list, `row != 0` is just True, and would constrain nothing."""

    def __eq__(self, other: object) -> bool:
        require(isinstance(other, list), "a list of variables cannot be compared as a whole; compare them one by one")
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        return Line(found) if isinstance(place, slice) else found


class Model:
    """Make variables, `add` constraints, perhaps `maximise`, and hand the model to `gridproof.solve`."""

    def __init__(self) -> None:
        self.variables: list[Variable] = []
        #: The variables that are not hidden, in the order of a solution's cells, and the shape in which to print them.
        self.rows: list[list[Variable]] = []
        self.constraints: list[Constraint] = []
        self.implied_constraints: list[Constraint] = []
        self.objective: Expression | None = None
        self.minimises = False
        self._values = 0

    def variable(self, values: Iterable[int]) -> Variable:
        """One more cell of a solution."""
        return self.grid(1, 1, values)[0][0]

    def row(self, length: int, values: Iterable[int]) -> list[Variable]:
        return self.grid(1, length, values)[0]

    def grid(self, rows: int, columns: int, values: Iterable[int]) -> list[list[Variable]]:
        """Rows of variables, each of which takes one of the values."""
        require(0 <= whole(rows) <= MAX_VALUES_IN_ALL and whole(columns) >= 0, f"a grid cannot be {rows} by {columns}")
        made = iter(self._new(rows * columns, values))
        grid = Line(Line(islice(made, columns)) for _ in range(rows))
        self.rows += map(list, grid)
        return grid

    def hidden(self, values: Iterable[int]) -> Variable:
        """A variable that helps to state a constraint, and tells no two solutions apart."""
        return self._new(1, values)[0]

    def add(self, *constraints: Constraint | Iterable[Constraint]) -> None:
        """Demand each of these, and each member of any list among them."""
        self.constraints += self._checked(constraints)

    def implied(self, *constraints: Constraint | Iterable[Constraint]) -> None:
        """State what follows from the other constraints, to speed up solvers. No certificate takes it on trust."""
        self.implied_constraints += self._checked(constraints)

    def maximise(self, objective: Operand) -> None:
        require(self.objective is None, "the model has an objective already")
        expression = within_limits(as_expression(objective))
        self._require_own(expression)
        self.objective = expression

    def minimise(self, objective: Operand) -> None:
        self.maximise(objective)
        self.minimises = True

    def owns(self, variable: Variable) -> bool:
        return variable.index < len(self.variables) and self.variables[variable.index] is variable

    def copy(self) -> "Model":
        """A model with the same variables, which can grow without changing this one."""
        copy = Model()
        vars(copy).update({name: list(held) if isinstance(held, list) else held for name, held in vars(self).items()})
        return copy

    __copy__ = copy

    def flat(self, score: Expression | None, carried: Iterable[Variable] = (), *, areas: bool = False) -> FlatModel:
        """`score` is what solvers are to maximise. The hidden variables that are `carried` get cells too."""
        flattener = Flattener(self.variables, areas)
        shown = [cell for row in self.rows for variable in row for cell in flattener.cells(variable)]
        cells = shown + [cell for variable in carried for cell in flattener.cells(variable)]
        for constraint in self.constraints:
            flattener.state(constraint)
        objective = None if score is None else Objective(*flattener.weighted(score), score.constant)
        stated = len(flattener.constraints)
        for constraint in self.implied_constraints:
            flattener.state(constraint)
        constraints, implied = flattener.constraints[:stated], flattener.constraints[stated:]
        return FlatModel(flattener.domains, constraints, cells, len(shown), objective, implied, flattener.areas)

    def __repr__(self) -> str:
        return f"<Model of {len(self.variables)} variables and {len(self.constraints)} constraints>"

    def _new(self, count: int, values: Iterable[int]) -> list[Variable]:
        domain = tuple(sorted(set(listed := list(islice(wholes(values, "a variable"), MAX_VALUES + 1)))))
        require(0 < len(listed) <= MAX_VALUES, f"a variable has from 1 to {MAX_VALUES:,} values")
        require(max(-domain[0], domain[-1]) <= MAX_MAGNITUDE, f"a value is limited to ±{MAX_MAGNITUDE:,}")
        in_all = self._values + count * len(domain)
        require(in_all <= MAX_VALUES_IN_ALL, f"a model's variables are limited to {MAX_VALUES_IN_ALL:,} values in all")
        made = [Variable(len(self.variables) + place, domain) for place in range(count)]
        self.variables += made
        self._values = in_all
        return made

    def _checked(self, stated: Iterable[Any]) -> list[Constraint]:
        room = MAX_CONSTRAINTS - len(self.constraints) - len(self.implied_constraints)
        constraints = list(map(as_constraint, islice(unpacked(stated), room + 1)))
        require(len(constraints) <= room, f"a model is limited to {MAX_CONSTRAINTS:,} constraints")
        for constraint in constraints:
            self._require_own(constraint)
        return constraints

    def _require_own(self, stated: Constraint | Expression) -> None:
        for variable in stated.variables():
            if not self.owns(variable):
                raise InputError(f"{brief(stated)} has a variable of another model, {variable!r}")
