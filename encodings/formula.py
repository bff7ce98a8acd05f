"""A DIMACS formula is its own encoding. A soft clause gains a literal that excuses it, at the price of its weight."""

from collections import Counter

from gridproof.contracts import Encoder
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.cp import Cp
from gridproof.puzzles.formula import Formula

#: A sum in clauses has a literal for each value that it can take, so only small weights can be added up.
_MOST_EXTRA_WEIGHT = 10_000


class AsWritten(Encoder):
    name = "dimacs"
    kind = "formula"

    def encode(self, puzzle: Formula, variant: str) -> Cnf:
        cnf, prices = Cnf(clauses=list(map(list, puzzle.clauses))), Counter[int]()
        for cell in range(puzzle.variables):
            is_shown = puzzle.shown is None or cell + 1 in puzzle.shown
            (cnf.primary if is_shown else cnf.hidden)[cnf.new()] = (cell, 1)
        for weight, clause in puzzle.soft:
            if len(clause) == 1:
                excuse = -clause[0]
            else:
                cnf.add([*clause, excuse := cnf.new()])
            prices[excuse] += weight
        if puzzle.soft:
            cnf.tallies.append(Tally(puzzle.objective_ceiling, [(tuple(prices),)]))
            cnf.weights = {literal: price for literal, price in prices.items() if price > 1}
        return cnf

    def refusal(self, puzzle: Formula) -> str | None:
        too_heavy = puzzle.objective_ceiling - len(puzzle.soft) > _MOST_EXTRA_WEIGHT
        return "its weights are too large to count in clauses; use a backend that takes weights" if too_heavy else None


class Weighted(AsWritten):
    name = "weighted"
    needs = frozenset({"cnf", "weights"})
    rank = 1

    def refusal(self, puzzle: Formula) -> str | None:
        return None if puzzle.soft else "it has no soft clauses"


class Inequalities(Encoder):
    name = "inequalities"
    kind = "formula"
    needs = frozenset({"linear"})

    def encode(self, puzzle: Formula, variant: str) -> Cp:
        from gridproof.models.to_linear import cnf_as_linear

        return cnf_as_linear(AsWritten().encode(puzzle, variant))

    def refusal(self, puzzle: Formula) -> str | None:
        # Bounds come back from these solvers in floating point, and must still tell one point from the next.
        return "its weights add up to more than 10^9" if puzzle.objective_ceiling > 10**9 else None


PLUGINS = [AsWritten(), Weighted(), Inequalities()]
