"""Rules that are made of other rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gridproof.errors import InputError, require
from gridproof.modelling import Constraint, all_of, any_of
from gridproof.puzzles.variants.layout import Grid, Layout
from gridproof.puzzles.variants.rule import Rule, rules_in
from gridproof.puzzles.variants.variables import Variables

MAX_NESTING = 32


@dataclass(frozen=True, init=False, repr=False)
class Block(Rule):
    rules: tuple[Rule, ...]

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._set(rules=rules_in(rules))
        self._set(nesting=1 + max((getattr(rule, "nesting", 0) for rule in self.rules), default=0))
        require(vars(self)["nesting"] <= MAX_NESTING, f"rules nest at most {MAX_NESTING} deep")

    def check(self, layout: Layout) -> None:
        for rule in self.rules:
            try:
                rule.check(layout)
            except InputError as fault:
                raise fault if isinstance(rule, Block) else InputError(f"{rule}: {fault}") from None

    def _listed(self) -> str:
        return f"({'; '.join(map(str, self.rules))})"

    def _described(self, opening: str, layout: Layout) -> str:
        """A rule inside a block is not drawn, so its sentence follows only to say what its name means."""
        meanings = dict.fromkeys(rule.describe(layout) for rule in leaves_of(self.rules) if rule.sentence)
        return " ".join([f"{opening}: {self._listed()[1:-1] or 'none'}.", *meanings])

    def __repr__(self) -> str:
        return f"<{self}>"


class AllOf(Block):
    """Each of the rules holds. It makes one branch of an `AnyOf`."""

    def violations(self, grid: Grid) -> Iterator[str]:
        return (f"{rule}: {fault}" for rule in self.rules for fault in rule.violations(grid))

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        return (constraint for rule in self.rules for constraint in grid.stated_by(rule))

    def describe(self, layout: Layout) -> str:
        return self._described("All of these hold", layout)

    def __str__(self) -> str:
        return f"all of {self._listed()}"


class AnyOf(Block):
    """At least one of the rules holds. With no rules, the puzzle is impossible."""

    def violations(self, grid: Grid) -> Iterator[str]:
        if all(next(iter(rule.violations(grid)), None) is not None for rule in self.rules):
            yield "none of them holds"

    def constraints(self, grid: Variables) -> Iterator[Constraint]:
        implied = len(grid.model.implied_constraints)
        branches = [all_of(grid.stated_by(rule)) for rule in self.rules]
        del grid.model.implied_constraints[implied:]  # what a branch implies need not be true of the puzzle
        yield any_of(branches)

    def describe(self, layout: Layout) -> str:
        return self._described("At least one of these holds", layout)

    def __str__(self) -> str:
        return f"any of {self._listed()}"


STORED = (AllOf, AnyOf)


def leaves_of(rules: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, with each block replaced by all that it holds."""
    for rule in rules:
        yield from leaves_of(rule.rules) if isinstance(rule, Block) else [rule]
