"""From a puzzle to a model and back. Built-in backends and exported files both go this way."""

from collections.abc import Iterable

from gridproof.engine.plan import Encoding
from gridproof.errors import WrongAnswer
from gridproof.models.cardinality import exactly_value
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp, Linear
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.collecting import without_collecting


def translate(puzzle: Puzzle, encoding: Encoding) -> Cnf | Cp:
    with without_collecting():
        model = encoding.encoder.encode(puzzle, encoding.variant)
    if (target := puzzle.objective_target) is None:
        return model
    if isinstance(model, Cnf):
        return exactly_value(model, target)
    model.linear.append(Linear(model.objective or {}, target - model.offset, target - model.offset))
    model.objective = None
    return model


def written_in(puzzle: Puzzle, choices: Iterable[tuple[int, int]]) -> bytes:
    """The givens with a model's (cell, value) choices added. It has not been checked yet."""
    cells, chosen = bytearray(puzzle.givens), dict[int, int]()
    for cell, value in choices:
        if chosen.setdefault(cell, value) != value:
            raise WrongAnswer(f"it puts two values in cell {cell + 1}")
        cells[cell] = value
    return bytes(cells)
