"""That a unique Sudoku is minimal: no given, no cell's pencil marks and no rule can go."""

from collections.abc import Iterator
from dataclasses import replace

from gridproof.certificates.check.claim import Claim, demand
from gridproof.puzzles.puzzle import filled_cells, first_fault
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.result import Status


def check_minimal(claim: Claim) -> None:
    """Without each clue there is another solution; or, as under a negative rule, the solution is none any more."""
    demand(type(claim.puzzle) is Sudoku and claim.status == Status.UNIQUE, "only a unique Sudoku can be minimal")
    assert isinstance(claim.puzzle, Sudoku) and claim.alternatives is not None
    puzzle, (solution,), others = claim.puzzle, claim.witnesses, claim.alternatives
    marked = sum(len(marks) < puzzle.side for marks in puzzle.marks or ())
    clues = filled_cells(puzzle.cells) + marked + len(puzzle.rules)
    demand(len(others) == clues, f"it has {clues} clues but {len(others)} alternatives")
    for number, ((_, rest), other) in enumerate(zip(without_each_clue(puzzle), others, strict=True), 1):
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
