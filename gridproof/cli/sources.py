"""The SOURCE arguments of the Sudoku commands."""

from argparse import Namespace
from collections.abc import Iterator

from gridproof.cli import exits
from gridproof.cli.flags import reading_choices
from gridproof.cli.terminal import say
from gridproof.errors import InputError
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.sources import only_page, read_pages
from gridproof.processes.pool import PAUSE
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.unreadable import Unreadable


class Sources:
    """The pages of several sources. One that cannot be read is reported, and the others are still used.

    When the input pauses, so do the pages, and whoever solves them answers all that came before.
    """

    def __init__(self, arguments: Namespace) -> None:
        self._arguments, self.code, self.entries = arguments, exits.ANSWERED, 0

    def __iter__(self) -> Iterator[ParsedBatch | Unreadable]:
        for source in self._arguments.sources:
            try:
                for page in read_pages(source, say, PAUSE, **reading_choices(self._arguments)):
                    self.entries += len(page) if isinstance(page, ParsedBatch) else page is not PAUSE
                    yield page
            except InputError as error:
                say(f"gridproof: {error}")
                self.code = exits.BAD_INPUT


def only_puzzle(arguments: Namespace) -> tuple[Sudoku, str | None]:
    """The puzzle of a command that takes one, and its alphabet."""
    page = only_page(arguments.source, say, **reading_choices(arguments))
    return page[0], page.alphabet
