"""The general translations. They serve a bare model, and any kind of puzzle that states one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from gridproof.contracts import Encoder
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp
from gridproof.puzzles.puzzle import Puzzle

if TYPE_CHECKING:
    from gridproof.modelling.flat import FlatModel


class ModelEncoder(Encoder):
    """By default, sums of different values go by their sets, and the sums that houses imply are added."""

    kind = "model"
    variants: tuple[str, ...] = ("sets", "totals", "bare")

    def honours(self, puzzle: Puzzle) -> frozenset[str]:
        return puzzle.modelled_rules

    def presolved(self, puzzle: Puzzle, variant: str) -> "FlatModel":
        from gridproof.models.implied import implied_sums
        from gridproof.models.presolve import presolved

        model = puzzle.flat_model()
        implied = () if variant == "bare" else (*model.implied, *implied_sums(model))
        return presolved(replace(model, implied=implied), sets=variant != "totals")


class AsClauses(ModelEncoder):
    name = "model"
    variants = ("sets", "totals", "chains", "bare")
    rank = -2

    def encode(self, puzzle: Puzzle, variant: str) -> Cnf:
        from gridproof.models.to_cnf import Clauses

        return Clauses(self.presolved(puzzle, variant), chains=variant == "chains").cnf


class AsRows(ModelEncoder):
    name = "model-linear"
    needs = frozenset({"linear"})
    rank = -3

    def encode(self, puzzle: Puzzle, variant: str) -> Cp:
        from gridproof.models.to_linear import Rows, with_safe_weights

        return with_safe_weights(Rows(self.presolved(puzzle, variant)).cp, self.name)


class AsIntegers(ModelEncoder):
    name = "model-cp"
    needs = frozenset({"linear", "all-different", "table", "automaton", "enforcement"})
    rank = -2

    def encode(self, puzzle: Puzzle, variant: str) -> Cp:
        from gridproof.models.to_cp import Integers

        return Integers(self.presolved(puzzle, variant)).cp


class SudokuAsClauses(AsClauses):
    """The same translation, under the name by which a variant's results and comparisons know it."""

    name, kind, rank = "primitives", "sudoku", -1


class SudokuAsRows(AsRows):
    name, kind, rank = "primitives-linear", "sudoku", -1


PLUGINS = [AsClauses(), AsRows(), AsIntegers(), SudokuAsClauses(), SudokuAsRows()]
