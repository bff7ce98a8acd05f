"""What the readers of the several forms are given, and what they hand on."""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import InputError
from gridproof.formats.sudoku.keys import TEXT
from gridproof.formats.sudoku.symbols import Cells
from gridproof.puzzles.batch import Grids
from gridproof.puzzles.sudoku import SYMBOLS, Box

Note = Callable[[str], None]


@dataclasses.dataclass(frozen=True)
class Reading:
    """What the user asked for. With `answers`, the file holds a solver's output, and no entry is judged or skipped."""

    note: Note
    box: Box | None = None
    alphabet: str | None = None
    rules: Collection[str] = ()
    ignored: Collection[str] = ()
    field: str | None = None
    offset: int = 0
    answers: bool = False
    _noted: set[str] = dataclasses.field(default_factory=set)

    @property
    def side(self) -> int | None:
        return self.box.side if self.box else len(self.alphabet) if self.alphabet else None

    def is_standard(self, box: Box | None = None, alphabet: str | None = None) -> bool:
        """Whether the user's box and alphabet, and these of a file, leave 81 digits their usual meaning."""
        return {box, self.box} <= {None, (3, 3)} and {alphabet, self.alphabet} <= {None, SYMBOLS[:9]}

    def note_once(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self.note(text)


class Entry(NamedTuple):
    """One puzzle as it is written. `stated` and `predicted` are None if the file has no place for them.

    With `marks`, each word lists a cell's candidates. `row_lines` places each row of a drawn grid. `beside` is the
    rest of the puzzle's line.
    """

    line: int
    cells: Cells
    stated: Cells | None = None
    predicted: Cells | None = None
    box: Box | None = None
    alphabet: str | None = None
    marks: bool = False
    row_lines: Sequence[int] = ()
    beside: str = ""


class FastBlock(NamedTuple):
    """Well-formed 9x9 puzzles, converted in one step."""

    lines: NDArray[np.int64]
    givens: Grids
    stated: Grids | None = None
    predicted: Grids | None = None


class Variant(NamedTuple):
    """Text or an object for the readers of variants, with the keys and titles around it."""

    line: int
    written: str | dict[str, Any]
    stated: Cells | None = None
    predicted: Cells | None = None
    unused: Sequence[Mapping[str, Any]] = ()


class Unused(NamedTuple):
    """What stands between puzzles, such as a title."""

    line: int
    fields: Mapping[str, Any]

    @classmethod
    def title(cls, line: int, text: str) -> "Unused":
        return cls(line, {TEXT: text.strip()})


class Fault(NamedTuple):
    line: int
    cause: str


class Flush:
    """The reader is about to ask for more input, so all that it has found must be answered first."""


Found = Entry | FastBlock | Variant | Unused | Fault | Flush
Entries = Iterator[Found]


class Broken(InputError):
    """A fault that ends the reading. The entries before it are still answered."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.fault = Fault(line, cause)


class Declared(NamedTuple):
    """What a header line says of the puzzles after it."""

    box: Box | None = None
    alphabet: str | None = None

    def after(self, comment: str) -> "Declared":
        """Our own `box=` is rows by columns; CPMpy's, which follows `size=`, is width by height."""
        if ours := re.match(r"#\s*gridproof box=(\d+x\d+)(?: alphabet=(\S+))?", comment):
            return Declared(Box.of(ours[1]), ours[2])
        if cpmpy := re.match(r"#\s*size=\d+\s+box=(\d+)x(\d+)", comment):
            return Declared(Box.of(f"{cpmpy[2]}x{cpmpy[1]}"))
        return self

    def __str__(self) -> str:
        return f"# gridproof box={self.box}" + (f" alphabet={self.alphabet}" if self.alphabet else "")
