"""A Sudoku's model part by part, for asking which parts a conclusion rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from gridproof.modelling import Constraint, all_different
from gridproof.modelling.flat import Among, FlatConstraint, FlatModel, When
from gridproof.modelling.flattening import Flattener
from gridproof.models.implied import implied_sums
from gridproof.models.presolve import presolved
from gridproof.models.to_cnf import Clauses
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.puzzles.variants.variables import Variables

Part = Sequence[FlatConstraint]
_ON = frozenset({1})


class Parts:
    """The constraints of each house and each rule, over the variables of `model`.

    That has no givens, and no constraints but those by which the rules define hidden variables.
    """

    def __init__(self, puzzle: Sudoku, only: Sequence[Rule] | None = None) -> None:
        grid = Variables.of(puzzle.layout)
        houses = [[all_different([grid.values[cell] for cell in house])] for house in puzzle.named_houses().values()]
        rules = [list(grid.stated_by(rule)) for rule in (puzzle.rules if only is None else only)]
        bare = grid.model.flat(None)
        domains = list(bare.domains)

        def flattened(constraints: Iterable[Constraint]) -> Part:
            flattener = Flattener(())  # a new one, so that no part leans on a variable that another defines
            flattener.domains = domains
            for constraint in constraints:
                flattener.state(constraint)
            return flattener.constraints

        self.houses, self.rules = list(map(flattened, houses)), list(map(flattened, rules))
        value_of = {digit: value for value, digit in enumerate(puzzle.layout.digits, 1)}
        cells = [cell._replace(byte_of=value_of) for cell in bare.cells]
        self.model = replace(bare, domains=domains, cells=cells, implied=())

    def with_definitions(self, part: Part) -> Part:
        """The part, and the constraints of the model that it reaches through hidden variables."""
        constraints, waiting = list(part), dict(self._definitions)
        for constraint in constraints:
            for variable in variables_of([constraint]):
                constraints += waiting.pop(variable, ())
        return list(dict.fromkeys(constraints))

    @cached_property
    def _definitions(self) -> dict[int, list[FlatConstraint]]:
        shown, definitions = {cell.variable for cell in self.model.cells}, dict[int, list[FlatConstraint]]()
        for constraint in self.model.constraints:
            for variable in variables_of([constraint]) - shown:
                definitions.setdefault(variable, []).append(constraint)
        return definitions


def switched(model: FlatModel, parts: Sequence[Part]) -> tuple[Clauses, list[int]]:
    """The model as clauses, with each part holding only while its literal does. So do the sums that parts imply."""
    switches = range(len(model.domains), len(model.domains) + len(parts))
    stated: list[tuple[FlatConstraint, When]] = [(constraint, ()) for constraint in model.constraints]
    stated += [(constraint, (Among(switch, _ON),)) for switch, part in zip(switches, parts) for constraint in part]
    when_of = dict(reversed(stated))
    sums = implied_sums(replace(model, constraints=[constraint for constraint, _ in stated]))
    stated += [(total, tuple(on for reason in reasons for on in when_of[reason])) for total, reasons in sums.items()]
    constraints = [constraint._replace(when=(*constraint.when, *when)) for constraint, when in stated]
    domains = [*model.domains, *[(0, 1)] * len(parts)]
    clauses = Clauses(presolved(replace(model, domains=domains, constraints=constraints)))
    return clauses, [clauses.literals[switch][1] for switch in switches]


def variables_of(part: Part) -> set[int]:
    conditions = {variable for constraint in part for variable, _ in constraint.when}
    return conditions.union(*(constraint.variables for constraint in part))
