"""`encode`: the model that the built-in backends solve, as a file."""

from typing import TYPE_CHECKING

from gridproof.contracts import Encoder
from gridproof.engine import catalog, pairing
from gridproof.engine.translation import translate
from gridproof.errors import InputError, require
from gridproof.formats.models.legend import Legend
from gridproof.formats.models.table import format_for
from gridproof.puzzles.kinds import to_stored
from gridproof.puzzles.puzzle import Puzzle, as_puzzle
from gridproof.support.files import PathLike, replacing, require_writable

if TYPE_CHECKING:
    from gridproof.modelling import Model


def encode(
    puzzle: "Puzzle | Model", path: PathLike, *, encoding: str | Encoder | None = None, format: str | None = None
) -> tuple[int, int]:
    """Write a .cnf, .wcnf, .opb, .lp, .mps, .fzn, .smt2, .pb or .pbtxt file; return its variables and constraints.

    The ending picks the format. `format="wcnf2022"` asks for the WCNF that has no header.
    """
    written = format_for(path, format)
    puzzle = as_puzzle(puzzle, "encode")
    to_stored(puzzle)  # a kind that cannot be stored refuses before the work
    if refusal := written.refusal(puzzle.maximises):
        raise InputError(refusal)
    chosen = catalog.find_encoding(encoding) if encoding else pairing.default_encoding(puzzle, written.holds)
    if chosen is None:
        raise InputError(f"no encoding of a {puzzle.kind} instance fits a {written.suffix} file")
    chosen = chosen.fitted_to(written.holds)
    pairing.require_fit(chosen, puzzle)
    require(chosen.encoder.needs <= written.holds, f"the encoding {chosen.name} does not fit a {written.suffix} file")
    if puzzle.objective_target is None and (clash := next(puzzle.clashes(), None)):
        raise InputError(f"the puzzle has no model, since {clash}")
    require_writable(path)

    model = translate(puzzle, chosen)
    meanings = [(v + written.shift, choice) for v, choice in (*model.primary.items(), *model.hidden.items())]
    with replacing(path, "wb") as file:
        written.write(model, Legend(puzzle, chosen.name, dict(meanings)), file)
    return model.size
