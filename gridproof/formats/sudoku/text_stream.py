"""A source's text as it arrives: in large pieces from a file, and as far as it has come from a pipe."""

import codecs
import io
import os
import re
import select
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any, NamedTuple

from gridproof.formats.sudoku.entries import Broken, Declared
from gridproof.formats.sudoku.symbols import SHEET_ERROR

MAX_LINE, MAX_RECORD = 1 << 16, 1 << 20
#: A whole batch of 9x9 grids, one a line.
PIECE = 82 * 4096
HEAD_LINES = 64
#: Seconds of silence that make a pause. The first is longer, so that a short input is seen whole with its end.
_FIRST_PAUSE, _PAUSE = 0.02, 0.001
_CHATTER = re.compile(
    r"([-=*_~])\1{9,}|[A-Z][A-Za-z /]+:? +[\w.]{1,15}( [a-z]+)?|The(re are| solution to) .*|\[\w+\]"
    r"|\d+ puzzles? (generated|solved) in .*|\d+\. Round: .*"
)


def is_chatter(line: str) -> bool:
    """Rules, and the titles and statistics that other programs put between their puzzles."""
    return bool(_CHATTER.fullmatch(line.strip()))


def is_comment(line: str) -> bool:
    """Markdown's fences count too, and the hint that Excel puts above a CSV file."""
    return line.lstrip().startswith(("#", "//", "%", "```", "sep=")) and not SHEET_ERROR.match(line)


def most_common(sizes: Iterable[int], default: int) -> int:
    """A damaged line is outvoted by its neighbours."""
    return next((size for size, _ in Counter(sizes).most_common(1)), default)


class Block(NamedTuple):
    """Whole lines, the first of which has the number `line`."""

    line: int
    text: str

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(io.StringIO(self.text), self.line)

    def cut(self, at: int) -> tuple["Block", "Block"]:
        before = self.text[:at]
        return Block(self.line, before), Block(self.line + before.count("\n"), self.text[at:])


class Head(NamedTuple):
    """The start of a source. `lines` are its first that are neither blank nor comments.

    It is `final` unless it was cut short by a pause.
    """

    text: str
    lines: list[str]
    final: bool

    @classmethod
    def of(cls, text: str, final: bool) -> "Head":
        whole = text if final else text[: text.rfind("\n") + 1]
        telling = (line[:MAX_LINE] for line in io.StringIO(whole) if line.strip() and not is_comment(line))
        lines = list(islice(telling, HEAD_LINES))
        return cls(whole, lines, final or len(lines) == HEAD_LINES)

    @property
    def first(self) -> str:
        return self.lines[0] if self.lines else ""

    @property
    def declared(self) -> Declared:
        return Declared().after(self.text[:200])


class TextStream:
    """`paused` means that the next `read` would wait for the writer. `tidy` rewrites each block's text.

    The next `read` gives the text in `unread` first, so a caller that only looked can put it back there.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file: Any = file
        self._pipe, self._pause = _pipe_of(file), _FIRST_PAUSE
        self._decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("replace"), True)
        self.tidy: Callable[[str], str] = str
        self.paused = self.at_end = False
        self.start = self._gather()
        self.unread = self._decoder.decode(self.start, self.at_end)

    @property
    def exhausted(self) -> bool:
        return self.at_end and not self.unread

    def read(self) -> str:
        """The next piece, which may be empty, with every line ending as a newline."""
        text, self.unread = self.unread, ""
        return text or self._decoder.decode(self._gather(), self.at_end)

    def blocks(self, longest: int = MAX_LINE) -> Iterator[Block]:
        rest = Block(1, "")
        while not self.exhausted:
            text = rest.text + self.read()
            if self.exhausted and text and not text.endswith("\n"):
                text += "\n"
            overlong = _start_of_long_line(text, longest)
            block, rest = Block(rest.line, text).cut(text.rfind("\n") + 1 if overlong is None else overlong)
            yield block._replace(text=self.tidy(block.text))
            if overlong is not None:
                raise Broken(rest.line, f"longer than the limit of {longest:,} characters")

    def _gather(self) -> bytes:
        data = bytearray()
        self.paused = False
        while len(data) < PIECE and not self.at_end and not self.paused:
            self._has_input(None)  # a thread that waited inside `read1` would hold its lock when Python exits
            more = self._file.read1(PIECE - len(data))
            data += more
            self.at_end = not more
            self.paused = bool(more) and not self._has_input(self._pause)
        self._pause = _PAUSE
        return bytes(data)

    def _has_input(self, seconds: float | None) -> bool:
        if self._pipe is None:
            return True
        return os.name == "posix" and bool(select.select([self._pipe], [], [], seconds)[0])  # Windows cannot tell


def _pipe_of(file: IO[bytes]) -> int | None:
    """The descriptor, if reading it could wait."""
    try:
        return None if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else file.fileno()
    except io.UnsupportedOperation:
        return None


def _start_of_long_line(text: str, longest: int) -> int | None:
    start = 0
    while len(text) - start > longest:
        end = text.rfind("\n", start, start + longest + 1)
        if end < 0:
            return start
        start = end + 1
    return None
