"""What each format of exported model provides."""

from abc import ABC, abstractmethod
from signal import SIGINT
from typing import IO, Any

from gridproof.formats.dimacs import MAX_CHARACTERS
from gridproof.formats.models.answers import Answer
from gridproof.formats.models.legend import Legend
from gridproof.support.files import PathLike, read_text, source_name


class ModelFormat(ABC):
    suffix: str
    #: The kinds of constraint that it can state, as in `Encoder.needs`.
    holds: frozenset[str]
    #: The file's number for a variable, less the model's.
    shift = 0

    def refusal(self, maximises: bool) -> str | None:
        return None

    @abstractmethod
    def write(self, model: Any, legend: Legend, file: IO[bytes]) -> None: ...

    @abstractmethod
    def read(self, model: PathLike, answer: PathLike) -> tuple[Legend, Answer]:
        """The answer's `objective` comes in the puzzle's terms, and is None where the format has checked it itself."""


class TextFormat(ModelFormat):
    """A format with comments, which hold the legend. `exec:` calls `text` and `answer` directly."""

    comment: str
    #: The customs of its solvers: whether all can optimise, the signal at which they print their best solution, and
    #: how they exit after a refutation.
    optimises = True
    stop_signal = SIGINT
    refuting_codes: tuple[int, ...] = (0, 20)

    @abstractmethod
    def text(self, model: Any) -> str: ...

    @abstractmethod
    def answer(self, output: str, source: str, text: str) -> Answer:
        """What a solver's output says of the model with this text."""

    def write(self, model: Any, legend: Legend, file: IO[bytes]) -> None:
        first, _, rest = self.text(model).partition("\n")  # OPB wants its own comment first
        file.writelines(map(str.encode, [first + "\n", *legend.comments(self.comment), rest]))

    def read(self, model: PathLike, answer: PathLike) -> tuple[Legend, Answer]:
        text = read_text(model, MAX_CHARACTERS)
        legend = Legend.from_comments(text, self.comment, str(model))
        return legend, self.answer(read_text(answer, MAX_CHARACTERS), source_name(answer), text)
