"""The SOURCE arguments of the Sudoku commands."""

from argparse import Namespace
from collections.abc import Iterator

from gridproof.cli import exits
from gridproof.cli.flags import reading_choices
from gridproof.cli.terminal import say
from gridproof.errors import InputError
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.sources import only_batch, read_batches
from gridproof.processes.pool import PAUSE
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.unreadable import Unreadable


class Sources:
    """The batches of several sources. One that cannot be read is reported, and the others are still used.

    When the input pauses, so do the batches, and whoever solves them answers all that came before.
    """

    def __init__(self, arguments: Namespace) -> None:
        self._arguments, self.code, self.entries = arguments, exits.ANSWERED, 0

    def __iter__(self) -> Iterator[ParsedBatch | Unreadable]:
        for source in self._arguments.sources:
            try:
                for batch in read_batches(source, say, PAUSE, **reading_choices(self._arguments)):
                    self.entries += len(batch) if isinstance(batch, ParsedBatch) else batch is not PAUSE
                    yield batch
            except InputError as error:
                say(f"gridproof: {error}")
                self.code = exits.BAD_INPUT


def only_puzzle(arguments: Namespace) -> tuple[Sudoku, str | None]:
    """The puzzle of a command that takes one, and its alphabet."""
    batch = only_batch(arguments.source, say, **reading_choices(arguments))
    return batch[0], batch.alphabet
