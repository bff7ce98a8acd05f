"""`save_book`: from puzzles to a book. Each is first shown to have exactly one solution, and graded."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Unpack

from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.errors import GaveUp, InputError, lookup_failure, require
from gridproof.formats.sudoku.sources import ReadingChoices, name_of, readable_batches
from gridproof.pictures.pages import PAPERS, PER_PAGE, Paper
from gridproof.puzzles.sudoku import Sudoku
from gridproof.result import Result, Status, plural
from gridproof.sudoku.books.typesetting import Book, Entry, require_printable
from gridproof.sudoku.choices import SourceChoices, reading_and_solving
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.steps import rate_all
from gridproof.support.files import PathLike, replacing, require_apart, require_writable

MAX_PUZZLES, MAX_TITLE = 5000, 200
_MOST_NAMED = 10
_SECTIONS = [*map(str.capitalize, DIFFICULTIES), "Variants"]


def save_book(
    puzzles: PathLike | Iterable[Any],
    path: PathLike,
    *,
    title: str = "Sudoku",
    paper: str = "a4",
    per_page: int | None = None,
    progress: Callable[[str], None] | None = None,
    **choices: Unpack[SourceChoices],
) -> int:
    """Set a file of puzzles, or a list of files, Sudokus and generated puzzles, as a PDF. Returns its number of pages.

    A puzzle that lacks exactly one solution is refused, and nothing is written.
    """
    sources = [puzzles] if isinstance(puzzles, str | os.PathLike | Sudoku) else puzzles
    title, progress = " ".join(str(title).split()), progress or (lambda text: None)
    if paper not in PAPERS:
        raise lookup_failure("paper", paper, PAPERS)
    require(per_page is None or per_page in PER_PAGE, f"a page holds 1, 2, 4 or 6 puzzles, not {per_page}")
    require(0 < len(title) <= MAX_TITLE, f"a title has 1 to {MAX_TITLE} characters")
    require(str(path).lower().endswith(".pdf"), f"a book is a PDF; end the name {path} in .pdf")
    require_printable(title, "the title")
    require_writable(path)

    how, options = reading_and_solving(choices)
    listed = []
    for each in _listed(sources, path, how):
        symbols = each.puzzle.symbols(each.alphabet)[1:]
        require_printable("".join(symbols) + each.puzzle.instructions(each.alphabet), each.place)
        listed.append(each)
        require(len(listed) <= MAX_PUZZLES, f"a book holds at most {MAX_PUZZLES:,} puzzles")
    require(listed, "there are no puzzles to make a book of")
    book = Book(title, Paper(*PAPERS[paper]), _easiest_first(listed, options, progress), per_page)
    with replacing(path, "wb") as file:
        book.write(file, progress)
    return book.pages


def _listed(sources: Iterable[Any], path: PathLike, how: ReadingChoices) -> Iterator[Entry]:
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            require_apart(path, [source])
            for batch in readable_batches(source, **how):
                for line, puzzle in zip(batch.lines, batch):
                    yield Entry(puzzle, f"{name_of(source)}, line {line}", batch.alphabet)
        elif isinstance(puzzle := getattr(source, "puzzle", source), Sudoku):
            yield Entry(puzzle, f"puzzle {number}")
        else:
            raise InputError(f"a book is made of Sudokus, not of {type(puzzle).__name__}")


def _easiest_first(listed: list[Entry], options: Options, progress: Callable[[str], None]) -> list[Entry]:
    """With their solutions. Variants have no grade, and keep their order."""
    graded = []
    for entry, result in _graded(listed, options):
        graded.append((entry, result))
        progress(f"{plural(len(graded), 'puzzle')} checked")
    _require_unique([(entry.place, result) for entry, result in graded])
    for entry, result in graded:
        for caveat in result.caveats:
            warnings.warn(f"{entry.place}: {caveat}", stacklevel=3)
    solved = (entry._replace(solution=result.found[0]) for entry, result in graded)
    return sorted(solved, key=lambda entry: (_SECTIONS.index(entry.section), entry.rating))


def _graded(listed: list[Entry], options: Options) -> Iterator[tuple[Entry, Result[Any]]]:
    classics = [entry for entry in listed if not entry.puzzle.extra_rules]
    variants = [entry for entry in listed if entry.puzzle.extra_rules]
    for entry, rated in zip(classics, rate_all(stream.batched(e.puzzle for e in classics), options, measured=True)):
        section = str(rated.difficulty).capitalize()
        remark = "" if rated.rating is None else f"rated {rated.rating:.1f}{'+' if rated.lower_bound else ''}"
        yield entry._replace(section=section, rating=rated.rating or 0, remark=remark), rated.result
    yield from zip(variants, stream.results(stream.solve_all([entry.puzzle for entry in variants], options)))


def _require_unique(results: Sequence[tuple[str, Result[Any]]]) -> None:
    faults = {Status.MULTIPLE: "has several solutions", Status.IMPOSSIBLE: "has no solution"}
    if broken := [f"{place} {faults[result.status]}" for place, result in results if result.status in faults]:
        if len(broken) > _MOST_NAMED:
            broken[_MOST_NAMED:] = [f"and {len(broken) - _MOST_NAMED:,} more"]
        raise InputError(f"a book takes only puzzles with one solution: {'; '.join(broken)}")
    for place, result in results:
        if result.status != Status.UNIQUE:
            raise GaveUp(f"{place} was not shown to be unique: {', '.join(result.notes)}")
