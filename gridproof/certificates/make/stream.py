"""A stream of solves, each filed in a certificate as it finishes if one is wanted."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from gridproof.engine.options import Options
from gridproof.engine.stream import Outcome, Piece, solve_all
from gridproof.support.files import PathLike, require_writable

if TYPE_CHECKING:
    from gridproof.certificates.make.proving import Certified


def solve_and_file(
    pieces: Iterable[Piece],
    options: Options,
    certificate: PathLike | None,
    certify: "Callable[..., Certified] | None" = None,
) -> Generator[tuple[Piece, Outcome], None, None]:
    """`certify` takes the place of `solve_certified`, to claim more than a solve does."""
    if certificate is None:
        yield from solve_all(pieces, options)
        return

    from gridproof.certificates import archive
    from gridproof.certificates.make.proving import Certified, solve_certified

    require_writable(certificate)
    with (
        archive.writing(certificate) as writer,
        closing(solve_all(pieces, options, certify or solve_certified)) as solved,
    ):
        for piece, outcome in solved:
            yield piece, outcome.filed(writer) if isinstance(outcome, Certified) else outcome
