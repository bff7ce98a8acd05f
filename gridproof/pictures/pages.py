"""Where grids go on a page, in a book or in a booklet of pictures. Lengths are in points, from the bottom left."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridproof.puzzles.sketch import Sketch

INCH, MILLIMETRE = 72, 72 / 25.4
PAPERS = {
    "a4": (210 * MILLIMETRE, 297 * MILLIMETRE),
    "a5": (148 * MILLIMETRE, 210 * MILLIMETRE),
    "letter": (8.5 * INCH, 11 * INCH),
    "6x9": (6 * INCH, 9 * INCH),
}
#: Columns and rows, by the number of grids on a page.
ARRANGEMENTS = {12: (3, 4), 6: (2, 3), 4: (2, 2), 2: (1, 2), 1: (1, 1)}
#: How many puzzles a user may ask for on a page.
PER_PAGE = (1, 2, 4, 6)
#: The smallest cells that are pleasant to write in, and to read.
_TO_WRITE, _TO_READ = 7.5 * MILLIMETRE, 4.5 * MILLIMETRE
OUTER, HEAD, FOOT, GAP, CAPTION = 0.55 * INCH, 0.95 * INCH, 0.8 * INCH, 18, 16


class Panel(NamedTuple):
    sketch: Sketch
    caption: str = ""


class Slot(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Paper(NamedTuple):
    width: float
    height: float
    pages: int = 0

    def frame(self, page: int) -> Slot:
        """Odd pages are on the right. A thicker book swallows more of each page."""
        inner = OUTER + (0.2 + min(self.pages, 800) / 2500) * INCH
        left = inner if page % 2 else OUTER
        return Slot(left, self.height - HEAD, self.width - inner - OUTER, self.height - HEAD - FOOT)

    def slots(self, page: int, per_page: int) -> Iterator[Slot]:
        frame, (across, down) = self.frame(page), ARRANGEMENTS[per_page]
        width, height = (frame.width + GAP) / across, (frame.height + GAP) / down
        for row in range(down):
            for column in range(across):
                yield Slot(frame.left + column * width, frame.top - row * height, width - GAP, height - GAP)

    def fullest(self, choices: Sequence[int], side: float, *, solved: bool) -> int:
        """The first of these numbers of grids on a page that leaves the cells large enough, or else the last."""
        for per_page in choices:
            slot = next(self.slots(1, per_page))
            if min(slot.width, slot.height - CAPTION) >= side * (_TO_READ if solved else _TO_WRITE):
                break
        return per_page
