"""That a unique Sudoku is minimal: no given, no cell's pencil marks and no rule can go."""

from collections.abc import Iterator
from dataclasses import replace

from gridproof.certificates.check.claim import Claim, demand
from gridproof.puzzles.puzzle import first_fault
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.result import Status


def check_minimal(claim: Claim) -> None:
    """Without each clue there is another solution; or, as under a negative rule, the solution is none any more."""
    demand(type(claim.puzzle) is Sudoku and claim.status == Status.UNIQUE, "only a unique Sudoku can be minimal")
    assert isinstance(claim.puzzle, Sudoku) and claim.alternatives is not None
    (solution,), rests = claim.witnesses, list(without_each_clue(claim.puzzle))
    demand(
        len(claim.alternatives) == len(rests), f"it has {len(rests)} clues but {len(claim.alternatives)} alternatives"
    )
    for number, ((_, rest), other) in enumerate(zip(rests, claim.alternatives), 1):
        is_needed = first_fault(rest, solution) if other is None else other != solution and not first_fault(rest, other)
        demand(is_needed, f"it claims to be minimal, but shows no other solution without clue {number}")


def without_each_clue(puzzle: Sudoku) -> Iterator[tuple[tuple[int, int] | Rule, Sudoku]]:
    """Cell by cell, the given as (cell, value) and then the pencil marks as (cell, 0); after those, the rules."""
    values = frozenset(range(1, puzzle.side + 1))
    for cell, given in enumerate(puzzle.cells):
        if given:
            cells = puzzle.cells[:cell] + b"\0" + puzzle.cells[cell + 1 :]
            yield (cell, given), replace(puzzle, cells=cells)
        if puzzle.marks and puzzle.marks[cell] != values:
            marks = (*puzzle.marks[:cell], values, *puzzle.marks[cell + 1 :])
            yield (cell, 0), replace(puzzle, marks=marks)
    for place, rule in enumerate(puzzle.rules):
        yield rule, replace(puzzle, rules=puzzle.rules[:place] + puzzle.rules[place + 1 :])
