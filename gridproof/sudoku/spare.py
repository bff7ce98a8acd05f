"""The clues that a unique puzzle can do without."""

from dataclasses import replace
from typing import Unpack

from gridproof.engine.follow_up import FollowUp
from gridproof.engine.options import Options, SolverChoices
from gridproof.errors import GaveUp, Stop, require
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.result import Status
from gridproof.sudoku.clues import CellClue, without_each


def spare(puzzle: Sudoku, **choices: Unpack[SolverChoices]) -> tuple[CellClue | Rule, ...]:
    """The givens and rules of which any one, but perhaps no two, can go and leave the same one solution."""
    require(isinstance(puzzle, Sudoku), "spare takes a Sudoku; for text use read_sudoku")
    return spare_clues(puzzle, Options.of(choices, SolverChoices))


def spare_clues(puzzle: Sudoku, options: Options) -> tuple[CellClue | Rule, ...]:
    """The time limit is for all the solves together."""
    options = replace(options, many=True, progress=None)
    follow_up = FollowUp(puzzle, options.plan(puzzle), options)
    if not (whole := follow_up.result).stopped:
        require(whole.status == Status.UNIQUE, f"only a unique puzzle has clues to spare, and this is {whole.status}")
        # Without its dot a pair falls under a negative rule, which the solution then breaks.
        kept = ((clue, rest) for clue, rest in without_each(puzzle) if not any(rest.violations(whole.found[0])))
        with follow_up.asking("the clues that can go were not all found"):
            return tuple(clue for clue, rest in kept if follow_up.solve(rest).status == Status.UNIQUE)
    raise GaveUp(f"the clues that can go were not all found: {Stop(str(follow_up.result.stopped)).phrase}")
