"""`verify --extract`: a claim and its proof as files that other people's programs can check."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from gridproof.certificates.check import formulas
from gridproof.certificates.check.checking import trusted
from gridproof.certificates.check.claim import Claim, Proof
from gridproof.certificates.check.lrat import Lists, Refutation
from gridproof.certificates.steps import drat_lines, lrat_lines
from gridproof.formats.dimacs import cnf_lines
from gridproof.models.cnf import Cnf
from gridproof.puzzles.diagonals import Diagonals
from gridproof.puzzles.puzzle import cell_name
from gridproof.puzzles.sudoku import Sudoku
from gridproof.support.files import replacing

_HOW_TO_CHECK = {
    Proof.WITNESS: "Nothing more is claimed.",
    Proof.CLASH: "See that the instance breaks a rule as it stands.",
    Proof.COUNTING: "Each diagonal has one end on an even line of points and one on an odd line, and likewise for "
    "columns. So count the ends that the lines of each parity can hold, as counting_bound in board.py does.",
    Proof.THEOREM: "Work out `bound` of proofs/Diagonals.v for the board's sides, and run proofs/check.",
    Proof.WEIGHTS: "Take {number}/weights from the certificate, which is a zip archive. See that each diagonal weighs "
    "at least the unit, and divide the total weight by the unit. docs/certificates.md gives the format.",
    Proof.SWEEP: "Take the diagrams {number}/top-k and {number}/bottom-k from the certificate, which is a zip archive, "
    "and confirm the three conditions of the diagram proof. docs/certificates.md gives them and the format.",
    Proof.RECOUNT: "Count the layouts with a program of your own, such as a transfer matrix with a bit for each point "
    "of the frontier. No proof is stored: layouts.py works the maximum and the count out again in that way.",
    Proof.DRAT: "See that any counterexample would satisfy {number}.cnf, and have a checker of LRAT, such as cake_lpr, "
    "confirm that {number}.lrat refutes it.",
}


def write_claim(claim: Claim, statement: str, stem: Path) -> None:
    steps = ["Check each witness against the rules."] if claim.witnesses else []
    steps.append(_HOW_TO_CHECK[claim.proof].format(number=stem.name))
    if claim.alternatives is not None:
        steps.append(
            "Take out each clue in turn: cell by cell the given and then the pencil marks, and after those the rules. "
            "Its alternative is then another solution; where that is null, the witness is no solution any more."
        )
    fields = {"claim": statement, **claim.to_stored(), "trusted": trusted(claim), "to_check": steps}
    with replacing(stem.with_suffix(".json")) as file:
        file.write(json.dumps(fields) + "\n")


def write_refutation(claim: Claim, statement: str, formula: Lists, proof: Refutation, stem: Path) -> None:
    cnf = formulas.counterexample(claim)
    with replacing(stem.with_suffix(".cnf")) as file:
        file.writelines(f"c {line}\n" for line in _comments(claim, statement, cnf, stem.name))
        file.writelines(cnf_lines(cnf))
    for suffix, lines in ((".lrat", lrat_lines), (".drat", drat_lines)):
        with replacing(stem.with_suffix(suffix)) as file:
            file.writelines(lines(formula, proof))


def _comments(claim: Claim, statement: str, cnf: Cnf, number: str) -> Iterator[str]:
    puzzle = claim.puzzle
    yield f"claim: {json.dumps(statement)[1:-1]}"
    yield f"{number}.json has the instance and the witnesses."
    yield f"This formula is satisfiable if there is {_counterexample(claim)}."
    yield "Each line of the legend has a literal and its meaning, with cells numbered from 0 as in a witness."
    if isinstance(puzzle, Diagonals):
        yield "The value 1 is a backslash and 2 a slash. The next variables say, row by row, that a point is unused."
    yield "Any other variable is a helper, whose meaning gridproof/certificates/check/formula_v*.py gives."
    legend = cnf.primary
    if isinstance(puzzle, Sudoku) and formulas.writer_version(puzzle) == 1 and claim.candidates is None:
        legend = _classic_legend(puzzle)
    for literal, (cell, value) in legend.items():
        yield f"legend {literal} cell {cell} value {value}{_place(claim, cell)}"


def _counterexample(claim: Claim) -> str:
    noun, bound = claim.puzzle.solution_noun, claim.upper_bound
    if claim.candidates is not None:
        return f"a {noun} in which some cell has none of its candidates"
    if not formulas.lists_all(claim):
        return f"a {noun} with a score above {bound}"
    score = "" if bound is None else f" with a score of at least {bound}"
    return f"a {noun}{score}" + (" that is not among the witnesses" if claim.witnesses else "")


def _place(claim: Claim, cell: int) -> str:
    if isinstance(claim.puzzle, Diagonals):
        return f" ({cell_name(*divmod(cell, claim.puzzle.columns))})"
    return f" ({claim.puzzle.name(cell)})" if isinstance(claim.puzzle, Sudoku) else ""


def _classic_legend(puzzle: Sudoku) -> dict[int, tuple[int, int]]:
    """The formula of version 1 numbers only what the givens leave open."""
    seen = [set[int]() for _ in puzzle.cells]
    for house in puzzle.houses():
        for cell, other in product(house, repeat=2):
            seen[cell].add(puzzle.cells[other])
    blanks = (cell for cell, given in enumerate(puzzle.cells) if not given)
    open_choices = ((cell, digit) for cell in blanks for digit in puzzle.allowed(cell) if digit not in seen[cell])
    return dict(enumerate(open_choices, 1))
