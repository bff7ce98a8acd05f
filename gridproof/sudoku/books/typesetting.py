"""Setting a book's pages as PDF."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO, NamedTuple

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from gridproof.errors import InputError, require
from gridproof.pictures import vector
from gridproof.pictures.pages import ARRANGEMENTS, CAPTION, FOOT, Paper, Slot
from gridproof.pictures.vector import BOLD, REGULAR
from gridproof.puzzles.sketch import GREY, INK, PALE, Sketch
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.lettering import cells_named, has_own_drawing
from gridproof.puzzles.variants.picture import CUT
from gridproof.result import plural

_HOW_TO_PLAY = (
    "Fill each grid so that every row, every column and every outlined region holds each digit once. "
    "Further rules, if there are any, stand above and under the grid. Each puzzle has exactly one solution."
)
#: The title, its back and the contents come first.
CONTENTS_PAGE = 3
_LEADING = 1.28
#: The rules above a variant take the first size at which they leave the grid most of the room.
_RULE_SIZES, _RULE_SHARE = (9.5, 8.5, 7.5, 6.5, 5.5), 0.3


class Entry(NamedTuple):
    """`place` is where it was read, and `remark` what stands beside its number."""

    puzzle: Sudoku
    place: str
    alphabet: str | None = None
    solution: bytes = b""
    section: str = "Variants"
    rating: float = 0
    remark: str = ""


class _Sheet(NamedTuple):
    """One page of grids, each with its number in the book."""

    heading: str
    per_page: int
    entries: Sequence[tuple[int, Entry]]
    solved: bool


def _sheets(entries: Sequence[Entry], paper: Paper, per_page: int | None) -> Iterator[_Sheet]:
    """The pages after the contents. Each section begins on a new one."""
    numbered = list(enumerate(entries, 1))
    sections = [(name, list(members)) for name, members in groupby(numbered, lambda each: each[1].section)]
    for heading, members in (*sections, ("Solutions", numbered)):
        solved = members is numbered
        choices = list(ARRANGEMENTS) if solved else [per_page] if per_page else [4, 2, 1]
        widest = max(_cells_across(entry, solved) for _, entry in members)
        room = paper.fullest(choices, widest, solved=solved)
        for start in range(0, len(members), room):
            yield _Sheet(heading, room, members[start : start + room], solved)


def _cells_across(entry: Entry, solved: bool) -> float:
    """A variant needs about two cells more, for its rules and its clues outside, or more for what stands under it."""
    if not entry.puzzle.is_variant:
        return entry.puzzle.side
    sketch = _sketch_of(entry, solved)
    height, width = (length - 2 * sketch.margin for length in sketch.extent)
    return max(sketch.rows + 2, sketch.columns + 2, width, height + 1)


def _sketch_of(entry: Entry, solved: bool) -> Sketch:
    sketch = entry.puzzle.sketch(entry.solution if solved else entry.puzzle.givens)
    sketch.symbols = entry.puzzle.symbols(entry.alphabet)
    is_whole = not any(line.endswith(CUT) for line in sketch.words)
    require(is_whole, f"{entry.place}: too many of its rules cannot be drawn")
    if solved:
        sketch.words = []
    else:
        require_printable("".join(sketch.words), entry.place)
    return sketch


def require_printable(text: str, what: str) -> None:
    vector.register_fonts()
    if missing := vector.missing_glyph(text, BOLD):
        raise InputError(f"{what} has the character {missing!r}, which the book's font, DejaVu Sans, lacks")


class Book:
    def __init__(self, title: str, paper: Paper, entries: Sequence[Entry], per_page: int | None) -> None:
        self._title, self._sheets = title, dict(enumerate(_sheets(entries, paper, per_page), CONTENTS_PAGE + 1))
        last = max(self._sheets)
        self.pages = last + last % 2  # a leaf has two sides
        self._paper = paper._replace(pages=self.pages)
        self._page_of = {
            (number, sheet.solved): page for page, sheet in self._sheets.items() for number, _ in sheet.entries
        }

    def write(self, file: IO[bytes], progress: Callable[[str], None]) -> None:
        vector.register_fonts()
        size = self._paper.width, self._paper.height
        self._canvas = canvas = Canvas(file, size, initialFontName=REGULAR, invariant=True, lang="en")
        canvas.setTitle(self._title)
        canvas.setCreator("gridproof")
        canvas.setAuthor("")
        canvas.setSubject("")
        for page in range(1, self.pages + 1):
            canvas.bookmarkPage(str(page))
            if page == 1:
                self._title_page()
            elif page == CONTENTS_PAGE:
                self._contents()
            elif page in self._sheets:
                self._sheet(page, self._sheets[page])
            canvas.showPage()
            progress(f"page {page:,} of {self.pages:,}")
        canvas.save()

    def _title_page(self) -> None:
        frame = self._paper.frame(1)
        middle, y = frame.left + frame.width / 2, frame.top - 0.22 * frame.height
        longest = max(self._canvas.stringWidth(word, BOLD, 1) for word in self._title.split())
        size = min(frame.width / 12, frame.width / longest, 4 * frame.width / len(self._title))
        for line in simpleSplit(self._title, BOLD, size, frame.width):
            self._text(middle, y, line, size, font=BOLD, align=0.5)
            y -= size * _LEADING
        self._rule(middle - 40, middle + 40, y + size / 3)
        self._text(middle, y - 22, f"{plural(len(self._page_of) // 2, 'puzzle')} with solutions", 13, GREY, align=0.5)

    def _contents(self) -> None:
        frame = self._heading(CONTENTS_PAGE, "Contents")
        y, right = frame.top - 30, frame.left + frame.width
        for heading in dict.fromkeys(sheet.heading for sheet in self._sheets.values()):
            pages = [page for page, sheet in self._sheets.items() if sheet.heading == heading]
            first, last = self._sheets[pages[0]].entries[0][0], self._sheets[pages[-1]].entries[-1][0]
            self._text(frame.left, y, heading, 12, font=BOLD)
            numbers = f"puzzle {first}" if first == last else f"puzzles {first} to {last}"
            self._text(frame.left + 90, y, numbers, 10, GREY)
            self._link(right, y, str(pages[0]), 12, INK, pages[0])
            self._canvas.addOutlineEntry(heading, str(pages[0]))
            y -= 26
        self._text(frame.left, y - 30, "How to play", 12, font=BOLD)
        self._paragraph(frame.left, y - 40, simpleSplit(_HOW_TO_PLAY, REGULAR, 10, frame.width), 10)

    def _sheet(self, page: int, sheet: _Sheet) -> None:
        self._heading(page, sheet.heading)
        placed = zip(sheet.entries, self._paper.slots(page, sheet.per_page))
        for _, row in groupby(placed, lambda each: each[1].top):
            set_out = [(*numbered, slot, _Rules.above(numbered[1], slot, sheet.solved)) for numbered, slot in row]
            tallest = max(rules.height for *_, rules in set_out)  # so that the grids of a row line up
            for number, entry, slot, rules in set_out:
                self._entry(number, entry, slot, rules, CAPTION + tallest, sheet.solved)

    def _entry(self, number: int, entry: Entry, slot: Slot, rules: "_Rules", above: float, solved: bool) -> None:
        sketch = _sketch_of(entry, solved)
        width = _text_width(slot)
        left = slot.left + (slot.width - width) / 2

        y, other = slot.top - 10, self._page_of[number, not solved]
        self._text(left, y, str(number), 9 if solved else 11, font=BOLD)
        if not solved:
            self._text(left + self._canvas.stringWidth(f"{number}  ", BOLD, 11), y, entry.remark, 7.5, GREY)
        self._link(left + width, y, f"{'puzzle' if solved else 'solution'}: page {other}", 7.5, GREY, other)
        self._paragraph(left, slot.top - CAPTION, *rules)
        down, across = sketch.extent
        cell = min(width / across, (slot.height - above) / down)
        indent = (width - cell * across) / 2 + cell * sketch.margin
        vector.draw(self._canvas, sketch, left + indent, slot.top - above - cell * sketch.margin, cell)

    def _heading(self, page: int, heading: str) -> Slot:
        """The heading and the page's number stand at the outer edge."""
        frame, on_right = self._paper.frame(page), page % 2
        edge = frame.left + frame.width * on_right
        self._text(edge, frame.top + 19, heading, 12, font=BOLD, align=on_right)
        self._rule(frame.left, frame.left + frame.width, frame.top + 12)
        self._text(edge, FOOT - 24, str(page), 9, align=on_right)
        return frame

    def _paragraph(self, left: float, top: float, lines: Sequence[str], size: float) -> None:
        for number, line in enumerate(lines):
            self._text(left, top - size - number * size * _LEADING, line, size)

    def _link(self, right: float, y: float, text: str, size: float, colour: str, page: int) -> None:
        self._text(right, y, text, size, colour, align=1)
        area = right - self._canvas.stringWidth(text, REGULAR, size), y - 2, right, y + size
        self._canvas.linkAbsolute("", str(page), area, thickness=0)

    def _rule(self, left: float, right: float, y: float) -> None:
        self._canvas.setStrokeColor(PALE)
        self._canvas.line(left, y, right, y)

    def _text(
        self, x: float, y: float, text: str, size: float, colour: str = INK, font: str = REGULAR, align: float = 0
    ) -> None:
        self._canvas.setFont(font, size)
        self._canvas.setFillColor(colour)
        self._canvas.drawString(x - align * self._canvas.stringWidth(text, font, size), y, text)


class _Rules(NamedTuple):
    """The words above a grid, in the largest type that leaves the grid its share of the room."""

    lines: list[str]
    size: float

    @classmethod
    def above(cls, entry: Entry, slot: Slot, solved: bool) -> "_Rules":
        words = "" if solved else _instructions(entry)
        width = _text_width(slot)
        sized = [cls(simpleSplit(words, REGULAR, size, width) if words else [], size) for size in _RULE_SIZES]
        rules = next((each for each in sized if each.height <= _RULE_SHARE * slot.height), sized[-1])
        crowded = f"{entry.place}: its rules leave no room for its grid; put fewer on a page"
        require(CAPTION + rules.height < 0.6 * slot.height, crowded)
        return rules

    @property
    def height(self) -> float:
        return (len(self.lines) + 0.5) * self.size * _LEADING if self.lines else 0.0


def _instructions(entry: Entry) -> str:
    """A rule on some cells that has no general sentence is stated under the grid instead."""
    puzzle = entry.puzzle
    general = tuple(rule for rule in puzzle.rules if rule.sentence or not cells_named(rule) or has_own_drawing(rule))
    return (puzzle if general == puzzle.rules else replace(puzzle, rules=general)).instructions(entry.alphabet)


def _text_width(slot: Slot) -> float:
    """What is written above a grid is as wide as the grid would be without it."""
    return min(slot.width, slot.height - CAPTION)
