"""A puzzle over several lines: bare rows, drawn with frames, in pencil marks, or saved from a spreadsheet."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from gridproof.errors import require
from gridproof.formats.sudoku.entries import Declared, Entries, Entry, Fault, Flush, Found, Reading, Unused, Variant
from gridproof.formats.sudoku.margins import is_empty, width_of, without_margins
from gridproof.formats.sudoku.rows import Other, Row, Style
from gridproof.formats.sudoku.symbols import SIDES
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream, is_comment, most_common
from gridproof.formats.variants.signs import is_variant_text
from gridproof.puzzles.sudoku import Box

#: Rows with no gap between them are held until their number is known.
MAX_UNBROKEN = 4 << 20
_STYLE_LINES = 400


def holds(head: Head, reading: Reading) -> bool:
    """This is the last resort, so it waits until the head is long or holds a grid."""
    found = _Grids(head.text).read(Block(1, head.text), awaited=True)
    return head.final or any(not isinstance(each, Unused) for each in found)


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    grids = _Grids(head.text)
    for block in stream.blocks():
        yield from grids.read(block, awaited=stream.paused)
        yield Flush()
    yield from grids.finish()


def drawn_grids(text: str) -> list[Found]:
    grids = _Grids(text)
    return [*grids.read(Block(1, text + "\n"), awaited=False), *grids.finish()]


@dataclass
class _Part:
    """Rows with no blank line or title between them. `frames` holds the line number of each frame line."""

    declared: Declared
    titled: bool
    rows: list[Row] = field(default_factory=list)
    frames: list[int] = field(default_factory=list)
    #: The number of rows before the first blank line, once other parts have joined this one.
    band: int | None = None

    def joined(self, part: "_Part") -> "_Part | None":
        """Blank lines may part a grid, but only evenly or in two, so that a missing row cannot shift later grids."""
        side, band = width_of(self.rows), self.band or len(self.rows)
        is_next_band = len(part.rows) == band and len(self.rows) < side and 2 * band <= side
        is_second_half = self.band is None and len(self.rows) + len(part.rows) == side
        if part.titled or not (is_next_band or is_second_half):
            return None
        frames = self.frames + ([self.rows[-1].line + 1] if is_next_band else part.frames)
        return replace(self, rows=self.rows + part.rows, frames=frames, band=band)

    def is_whole(self) -> bool:
        rows = without_margins(self.rows)
        return width_of(rows) in SIDES and len(rows) % width_of(rows) == 0


class _Grids:
    """`_open` takes the rows that come. `_held` is the part before it, which it may yet turn out to continue."""

    def __init__(self, start: str) -> None:
        lines = start.split("\n", _STYLE_LINES)[:_STYLE_LINES]
        self._style = Style([line for line in lines if line.strip(" ") and not is_comment(line)])
        self._open, self._size, self._is_skipping = _Part(Declared(), titled=True), 0, False
        self._held: _Part | None = None

    def read(self, block: Block, awaited: bool) -> Entries:
        """If the writer `awaited` an answer, a grid that looks whole is taken to be."""
        for number, line in block.lines():
            rows = self._open.rows
            inside_grid = len(rows) % self._style.side > 0 and not is_empty(rows[0])
            row = self._style.read(number, line, inside_grid=inside_grid)
            if row is Other.FRAME:
                self._open.frames.append(number)
            elif isinstance(row, Other):
                yield from self._close(line.strip(), titled=row is Other.TITLE)
                if row is Other.TITLE and not is_comment(line):
                    yield from self._release()
                    yield Variant(number, line) if is_variant_text(line) else Unused.title(number, line)
            elif not self._is_skipping:
                rows.append(row)
                self._size += len(line)
        require(
            self._size <= MAX_UNBROKEN,
            f"rows run on past the limit of {MAX_UNBROKEN:,} characters; put a blank line after each grid",
        )
        if awaited and (last := self._last()) and last.is_whole():
            yield from self.finish()

    def finish(self) -> Iterator[Entry | Fault]:
        yield from self._close("", titled=False)
        yield from self._release()

    def _release(self) -> Iterator[Entry | Fault]:
        if self._held:
            yield from _entries(self._held)
        self._held = None

    def _last(self) -> _Part | None:
        if not self._open.rows:
            return self._held
        return (self._held and self._held.joined(self._open)) or self._open

    def _close(self, line: str, titled: bool) -> Iterator[Entry | Fault]:
        closed, last = self._open, self._last()
        if last is closed:
            yield from self._release()
        self._held, self._size = last, 0
        self._open = _Part(closed.declared.after(line), titled or (closed.titled and not closed.rows))
        if section := re.fullmatch(r"\[(\w+)\]", line):  # an .sdk file also saves the player's state
            self._is_skipping = section[1].lower() != "puzzle"


def _entries(part: _Part) -> Iterator[Entry | Fault]:
    rows = without_margins(part.rows)
    side = width_of(rows)
    if len(rows) in SIDES and max(len(row.cells) for row in rows) == len(rows):  # some rows have lost their ends
        side = len(rows)
    if side in SIDES and len(rows) % side == 0:
        yield from (_entry(rows[start : start + side], part) for start in range(0, len(rows), side))
    elif not all(map(is_empty, rows)):
        yield Fault(rows[0].line, _misfit(rows, side))


def _misfit(rows: Sequence[Row], side: int) -> str:
    found = f"{len(rows)} {'row' if len(rows) == 1 else 'rows'} of {side} cells"
    cause = f"{found}, {side} rows expected" if side in SIDES else f"{found}, which is no Sudoku"
    may_be_spacers = len(rows) > side and any(map(is_empty, rows))
    return f"{cause}; delete the empty rows that are not part of a grid" if may_be_spacers else cause


def _entry(rows: Sequence[Row], part: _Part) -> Entry | Fault:
    side = len(rows)
    for place, row in enumerate(rows, 1):
        if len(row.cells) != side:
            return Fault(row.line, f"row {place} has {len(row.cells)} cells, {side} expected")
    cells = [cell for row in rows for cell in row.cells]
    text = "".join(cells)
    marks = side <= 9 and len(text) > len(cells) and all(re.fullmatch("[1-9]+", cell) for cell in cells)
    is_digits = side == 9 and len(text) == len(cells) and all(cells)
    return Entry(
        rows[0].line,
        text if is_digits else cells,
        box=part.declared.box or _drawn_box(rows, part.frames),
        alphabet=part.declared.alphabet,
        marks=marks,
        row_lines=[row.line for row in rows],
    )


def _drawn_box(rows: Sequence[Row], frames: Sequence[int]) -> Box | None:
    """The bars in the rows tell the box's shape, or else the first frame line between them does."""
    side = len(rows)
    if width := most_common((row.box_width for row in rows), 0):
        height = side // width
    else:
        inner = bisect(frames, rows[0].line)
        height = sum(row.line < frames[inner] for row in rows) if inner < len(frames) else side
    return Box(height, side // height) if 1 < height < side and side % height == 0 else None
