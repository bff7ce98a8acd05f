"""`save_picture`, and the pictures that Jupyter shows."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from gridproof.errors import InputError, require
from gridproof.pictures.pages import Panel
from gridproof.puzzles.puzzle import Puzzle
from gridproof.puzzles.sketch import Sketch
from gridproof.result import Result, Status
from gridproof.support.files import PathLike, replacing, require_writable

#: How many boards or grids each format takes.
CAPACITY = {".svg": 36, ".png": 36, ".pdf": 1000}
_DOTS_PER_INCH = 144


def capacity(path: PathLike) -> int:
    """Refuses a name that no picture can be saved under."""
    suffix = Path(path).suffix.lower()
    require(suffix in CAPACITY, f"cannot tell the format of {path}; end its name in {', '.join(CAPACITY)}")
    require_writable(path)
    return CAPACITY[suffix]


def save_picture(subject: Any, path: PathLike, *, alphabet: str | None = None) -> None:
    """Draw a puzzle, a result, a generated puzzle, a hint, or a list of these.

    Several go side by side in an SVG or PNG, and on pages in a PDF, with generated puzzles' solutions at the back.
    """
    from gridproof.pictures.sheets import write_booklet, write_sheet

    most, suffix = capacity(path), Path(path).suffix.lower()
    subjects = list(islice(subject, most + 1)) if isinstance(subject, Iterable) else [subject]
    panels = list(islice(_panels(subjects, alphabet), most + 1))
    require(panels, f"there is nothing to draw in {path}")
    require(len(panels) <= most, f"a {suffix} picture holds at most {most:,} boards or grids")
    answers = [
        _panel(each.puzzle, each.solution.cells, panel.caption, alphabet)
        for panel, each in zip(panels, subjects)
        if hasattr(each, "clues") and each.puzzle != each.solution
    ]
    with replacing(path, "wb") as file:
        if suffix == ".pdf" and (answers or len(panels) > 1):
            write_booklet(file, _puzzle_of(subjects[0]).kind.capitalize(), panels, answers)
        else:
            write_sheet(file, panels, suffix[1:], _DOTS_PER_INCH)


def png(subject: Any) -> bytes | None:
    """None for a kind that has no picture."""
    if (puzzle := _puzzle_of(subject)).sketch(puzzle.givens) is None:
        return None

    from gridproof.pictures.sheets import write_sheet

    picture = io.BytesIO()
    write_sheet(picture, list(islice(_panels([subject], None), 12)), "png", dots_per_inch=80)
    return picture.getvalue()


def _panels(subjects: list[Any], alphabet: str | None) -> Iterator[Panel]:
    for number, subject in enumerate(subjects, 1):
        label, puzzle = f"{number}.  " if len(subjects) > 1 else "", _puzzle_of(subject)
        if hasattr(subject, "caption"):  # it draws itself, as a hint does
            yield _spelt(subject.sketch(), label + subject.caption, alphabet)
        elif not isinstance(subject, Result):
            yield _panel(puzzle, puzzle.givens, label + (getattr(subject, "difficulty", None) or ""), alphabet)
        elif subject.count and len(subject.found) > 1:
            total = f"{subject.count}{'' if subject.complete else '+'}"
            for place, solution in enumerate(subject.found, 1):
                yield _panel(puzzle, solution, f"{label}{place} of {total}", alphabet)
        elif subject.status != Status.INVALID:
            yield _panel(puzzle, next(iter(subject.found), puzzle.givens), f"{label}{subject}", alphabet)


def _panel(puzzle: Puzzle, values: bytes, caption: str, alphabet: str | None) -> Panel:
    if (sketch := puzzle.sketch(values)) is None:
        raise InputError(f"a {puzzle.kind} instance cannot be drawn: {type(puzzle).__name__} has no sketch")
    return _spelt(sketch, caption, alphabet)


def _spelt(sketch: Sketch, caption: str, alphabet: str | None) -> Panel:
    if alphabet and len(alphabet) + 1 == len(sketch.symbols):
        sketch.symbols = [sketch.symbols[0], *alphabet]
    return Panel(sketch, caption)


def _puzzle_of(subject: Any) -> Puzzle:
    if not isinstance(puzzle := getattr(subject, "puzzle", subject), Puzzle):
        raise InputError(f"cannot draw a {type(subject).__name__}")
    return puzzle
