"""A stream of solves, each filed in a certificate as it finishes if one is wanted."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from gridproof.engine.options import Options
from gridproof.engine.stream import Outcome, Piece, solve_all
from gridproof.result import Result
from gridproof.support.files import PathLike, require_writable

if TYPE_CHECKING:
    from gridproof.certificates.make.proving import Certified


def solve_and_file(
    pieces: Iterable[Piece],
    options: Options,
    certificate: PathLike | None,
    certify: "Callable[..., Certified] | None" = None,
    solve: Callable[..., Result[Any]] | None = None,
) -> Generator[tuple[Piece, Outcome], None, None]:
    """`solve` takes the place of `solve_checked`, and `certify` that of `solve_certified`, to claim more."""
    if certificate is None:
        yield from solve_all(pieces, options, solve)
        return

    from gridproof.certificates import archive
    from gridproof.certificates.make.proving import Certified, solve_certified

    require_writable(certificate)
    with (
        archive.writing(certificate) as writer,
        closing(solve_all(pieces, options, certify or partial(solve_certified, solve=solve))) as solved,
    ):
        for piece, outcome in solved:
            yield piece, outcome.filed(writer) if isinstance(outcome, Certified) else outcome
