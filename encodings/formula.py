"""A DIMACS formula is its own encoding. A soft clause gains a literal that excuses it, at the price of its weight."""

from collections import Counter

from gridproof.contracts import Encoder
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.cp import Cp
from gridproof.puzzles.formula import Formula

#: A counter takes a literal once for each unit of its weight, so only small weights can be counted.
_MOST_REPEATS = 10_000


class AsWritten(Encoder):
    name = "dimacs"
    kind = "formula"

    def encode(self, puzzle: Formula, variant: str) -> Cnf:
        cnf, prices = _excused(puzzle)
        if puzzle.soft:
            cnf.tallies.append(Tally(puzzle.objective_ceiling, [(tuple(prices.elements()),)]))
        return cnf

    def refusal(self, puzzle: Formula) -> str | None:
        too_heavy = puzzle.objective_ceiling - len(puzzle.soft) > _MOST_REPEATS
        return "its weights are too large to count in clauses; use a backend that takes weights" if too_heavy else None


class Weighted(Encoder):
    name = "weighted"
    kind = "formula"
    needs = frozenset({"cnf", "weights"})
    rank = 1

    def encode(self, puzzle: Formula, variant: str) -> Cnf:
        cnf, prices = _excused(puzzle)
        if puzzle.soft:
            cnf.tallies, cnf.weights = [Tally(puzzle.objective_ceiling, [(tuple(prices),)])], prices
        return cnf

    def refusal(self, puzzle: Formula) -> str | None:
        return None if puzzle.soft else "it has no soft clauses"


class Inequalities(Encoder):
    name = "inequalities"
    kind = "formula"
    needs = frozenset({"linear"})

    def encode(self, puzzle: Formula, variant: str) -> Cp:
        from gridproof.models.to_linear import cnf_as_linear

        return cnf_as_linear(Weighted().encode(puzzle, variant))

    def refusal(self, puzzle: Formula) -> str | None:
        # Bounds come back from these solvers in floating point, and must still tell one point from the next.
        return "its weights add up to more than 10^9" if puzzle.objective_ceiling > 10**9 else None


def _excused(formula: Formula) -> tuple[Cnf, Counter[int]]:
    """The clauses, and the price of each literal that excuses a soft one."""
    cnf, prices = Cnf(clauses=list(map(list, formula.clauses))), Counter[int]()
    for cell in range(formula.variables):
        is_shown = formula.shown is None or cell + 1 in formula.shown
        (cnf.primary if is_shown else cnf.hidden)[cnf.new()] = (cell, 1)
    for weight, clause in formula.soft:
        if len(clause) == 1:
            excuse = -clause[0]
        else:
            cnf.add([*clause, excuse := cnf.new()])
        prices[excuse] += weight
    return cnf, prices


PLUGINS = [AsWritten(), Weighted(), Inequalities()]
