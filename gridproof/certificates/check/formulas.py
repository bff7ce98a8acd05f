"""The formula that any counterexample to a claim satisfies. Like the three writers that it draws on, it is frozen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, cast

from gridproof.certificates.check.claim import Claim, Refused, demand
from gridproof.errors import InputError
from gridproof.models.cnf import Cnf
from gridproof.puzzles.kinds import is_built_in
from gridproof.puzzles.puzzle import Puzzle

if TYPE_CHECKING:
    from gridproof.puzzles.diagonals import Diagonals
    from gridproof.puzzles.sudoku import Sudoku

_ABOVE_ANY_SCORE = 1 << 62
_CLASSIC_KEYS = {"box", "cells", "marks"}
_VERSION_2_KEYS = {*_CLASSIC_KEYS, "regions", "rules"}
#: The stored rules that formula_v2.py states, by the fields that they have.
_VERSION_2_RULES = {
    "": "anti-knight anti-king disjoint-groups non-consecutive negative-ratio negative-xv",
    "direction": "diagonal",
    "cells": "extra-region row-indexer column-indexer box-indexer odd even minimum maximum thermo slow-thermo "
    "palindrome renban nabner between lockout entropic modular double-arrow zipper region-sum",
    "cells total": "killer xv",
    "cells value": "difference ratio",
    "cells copies": "clone",
    "allowed cells": "one-of",
    "cells digits": "quadruple",
    "cells gap": "whispers",
    "cells circle": "arrow",
    "at total": "sandwich x-sum",
    "at count": "skyscraper",
    "at direction total": "little-killer",
}


def writer_version(puzzle: Puzzle) -> int:
    """1 and 2 serve only the very rules that they were written for. For anything else, 3 states the puzzle's model."""
    if is_built_in(puzzle, "diagonals"):
        return 1
    stored = puzzle.to_stored() if is_built_in(puzzle, "sudoku") else {}
    if stored.keys() == _CLASSIC_KEYS:
        return 1
    if stored.keys() == _VERSION_2_KEYS:
        rules = ((rule["rule"], " ".join(sorted(rule.keys() - {"rule"}))) for rule in stored["rules"])
        if all(name in _VERSION_2_RULES.get(fields, "").split() for name, fields in rules):
            return 2
    return 3


def lists_all(claim: Claim) -> bool:
    """Whether the claim's refutation is of any solution, or any best one, that is not among its witnesses."""
    counts_the_best = claim.puzzle.maximises and claim.complete and bool(claim.witnesses)
    return claim.candidates is None and (claim.upper_bound is None or counts_the_best)


def counterexample(claim: Claim) -> Cnf:
    """`primary` has the (cell, value) of each literal that says one, except in the formula of a classic Sudoku."""
    known = claim.witnesses if lists_all(claim) else ()
    least = claim.upper_bound if claim.upper_bound is None or lists_all(claim) else claim.upper_bound + 1
    if writer_version(claim.puzzle) == 3:
        return _of_model(claim, least, known)
    if claim.puzzle.kind == "sudoku":
        return _of_sudoku(claim, cast("Sudoku", claim.puzzle))
    return _of_board(claim, least, known)


def _of_board(claim: Claim, least: int | None, known: Sequence[bytes]) -> Cnf:
    """Without a `least`, the layouts are those that meet the target."""
    from gridproof.certificates.check import formula_v1

    target, board = claim.puzzle.objective_target, cast("Diagonals", claim.puzzle)
    cnf = formula_v1.counterexample(replace(claim, upper_bound=((target or 0) if least is None else least) - 1))
    cnf.primary = dict(enumerate(product(range(len(board.givens)), (1, 2)), 1))
    if least is None and target is not None:
        line = 2 * board.columns
        formula_v1._count(cnf, [[*range(row * line + 1, (row + 1) * line + 1)] for row in range(board.rows)], target)
    for layout in known:
        cnf.add(-variable if layout[cell] == value else variable for variable, (cell, value) in cnf.primary.items())
    return cnf


def _of_sudoku(claim: Claim, puzzle: "Sudoku") -> Cnf:
    if claim.candidates is None and writer_version(puzzle) == 1:
        from gridproof.certificates.check import formula_v1

        return formula_v1.counterexample(claim)
    from gridproof.certificates.check import formula_v2

    instance = {"regions": None, "rules": [], **puzzle.to_stored()}
    cnf = formula_v2.another_solution(instance, claim.witnesses if claim.candidates is None else ())
    choices = ((cell, digit) for cell in range(len(puzzle.cells)) for digit in puzzle.allowed(cell))
    cnf.primary = dict(enumerate(choices, 1))
    if claim.candidates is not None:
        shown = claim.choices_shown
        cnf.add(variable for variable, choice in cnf.primary.items() if choice not in shown)
    return cnf


def _of_model(claim: Claim, least: int | None, known: Sequence[bytes]) -> Cnf:
    from gridproof.certificates.check.formula_v3 import FALSE, TRUE, Formula

    puzzle, target = claim.puzzle, claim.puzzle.objective_target
    demand(least is None or puzzle.maximises, "only what is maximised can have a bound")
    unstated = ", ".join(sorted(puzzle.extra_rules - puzzle.modelled_rules))
    demand(not unstated, f"the model of a {puzzle.kind} instance lacks the rule {unstated}")
    try:
        formula = Formula(model := puzzle.flat_model())
    except InputError as lack:
        raise Refused(str(lack)) from None
    is_better = FALSE
    if model.objective and least is not None:
        formula.state(model.objective.between(least, _ABOVE_ANY_SCORE))
        if known and model.shown < len(model.cells):  # with other hidden values, a witness might score more
            formula.state(model.objective.between(least + 1, _ABOVE_ANY_SCORE), -(is_better := formula.new()))
    if model.objective and target is not None:
        formula.state(model.objective.between(target, target))
    for solution in known:
        formula.add([is_better, *(-own.get(value, FALSE) for own, value in zip(formula.cells, solution))])
    choices = [(literal, (cell, value)) for cell, own in enumerate(formula.cells) for value, literal in own.items()]
    if claim.candidates is not None:
        shown = claim.choices_shown
        formula.add(literal for literal, choice in choices if choice not in shown)
    primary = {literal: choice for literal, choice in choices if literal not in (TRUE, FALSE)}
    return Cnf(formula.variables, formula.clauses, primary)
