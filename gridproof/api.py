"""`solve` and `solve_many`."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Unpack, overload

from gridproof.engine import task
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options, SolveChoices
from gridproof.processes import pool
from gridproof.processes.signals import heeded_at_first, heeding_ctrl_c
from gridproof.puzzles.puzzle import P, Puzzle, as_puzzle
from gridproof.result import Result
from gridproof.support.files import PathLike, require_apart, require_writable

if TYPE_CHECKING:
    from gridproof.modelling import Model
    from gridproof.puzzles.model import ModelPuzzle
    from gridproof.puzzles.sudoku import BoxShape


@overload
def solve(puzzle: P, *, certificate: PathLike | None = None, **choices: Unpack[SolveChoices]) -> Result[P]: ...
@overload
def solve(
    puzzle: "Model", *, certificate: PathLike | None = None, **choices: Unpack[SolveChoices]
) -> "Result[ModelPuzzle]": ...
@heeding_ctrl_c()
def solve(puzzle: Any, *, certificate: PathLike | None = None, **choices: Unpack[SolveChoices]) -> Result[Any]:
    """Find the maximum or meet the target on a board; solve a Sudoku and settle whether it is unique.

    `first` stops at one solution, `count` counts them and `every` lists them, the last two up to `limit`.
    docs/python.md describes the other choices. Ctrl-C raises `Interrupted`, which holds the result so far.
    """
    puzzle = as_puzzle(puzzle, "solve")
    options = Options.of(choices, resident=certificate is None)  # a proof takes a SAT solver anyway
    pool.start_early(task.__name__)
    plan = options.plan(puzzle)
    if certificate is None:
        return solve_checked(puzzle, plan, options)

    from gridproof.certificates import archive  # these load NumPy
    from gridproof.certificates.make import proving

    require_writable(certificate)
    certified = proving.solve_certified(puzzle, plan, options)
    with archive.writing(certificate) as writer:
        return certified.filed(writer)


@heeding_ctrl_c()
def solve_many(
    puzzles: "PathLike | Iterable[Puzzle | Model]",
    *,
    box: "BoxShape | None" = None,
    alphabet: str | None = None,
    field: str | None = None,
    offset: int | None = None,
    certificate: PathLike | None = None,
    **choices: Unpack[SolveChoices],
) -> Iterator[Result[Any]]:
    """Solve the puzzles of a Sudoku file, or any others, on all cores. The results come lazily and in order.

    An unreadable entry has the status `invalid`. The certificate is complete once the results have run out.
    """
    from gridproof.certificates.make.stream import solve_and_file
    from gridproof.engine import stream
    from gridproof.formats.sudoku.sources import read_batches

    options = Options.of(choices)
    require_apart(certificate, [puzzles])
    pieces = (
        read_batches(puzzles, box=box, alphabet=alphabet, field=field, offset=offset)
        if isinstance(puzzles, str | os.PathLike)
        else stream.batched(puzzles)
    )
    return heeded_at_first(stream.results(solve_and_file(pieces, options, certificate)))
