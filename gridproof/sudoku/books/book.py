"""`save_book`: from puzzles to a book. Each is first shown to have exactly one solution, and graded."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from gridproof.engine import stream
from gridproof.engine.options import Options, SolverChoices
from gridproof.errors import GaveUp, InputError, lookup_failure, require
from gridproof.formats.sudoku.sources import ReadingChoices, name_of, readable_batches
from gridproof.pictures.pages import PAPERS, Paper
from gridproof.puzzles.sudoku import BoxShape, Sudoku
from gridproof.result import Result, Status, plural
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.support.files import PathLike, replacing, require_apart, require_writable

if TYPE_CHECKING:
    from gridproof.sudoku.books.typesetting import Entry

MAX_PUZZLES, MAX_TITLE = 5000, 200
PER_PAGE = (1, 2, 4, 6)
_VARIANTS, _MOST_NAMED = "Variants", 10
_SECTIONS = [*map(str.capitalize, DIFFICULTIES), _VARIANTS]


class _Listed(NamedTuple):
    puzzle: Sudoku
    place: str
    alphabet: str | None = None


class _Graded(NamedTuple):
    result: Result[Any]
    section: str = _VARIANTS
    rating: float = 0
    remark: str = ""


def save_book(
    puzzles: PathLike | Iterable[Any],
    path: PathLike,
    *,
    title: str = "Sudoku",
    paper: str = "a4",
    per_page: int | None = None,
    box: BoxShape | None = None,
    alphabet: str | None = None,
    rules: Collection[str] = (),
    ignore_rules: Collection[str] = (),
    field: str | None = None,
    offset: int | None = None,
    progress: Callable[[str], None] | None = None,
    **choices: Unpack[SolverChoices],
) -> int:
    """Set a file of puzzles, or a list of files, Sudokus and generated puzzles, as a PDF. Returns its number of pages.

    A puzzle that lacks exactly one solution is refused, and nothing is written.
    """
    from gridproof.sudoku.books.typesetting import Book, require_printable

    sources = [puzzles] if isinstance(puzzles, str | os.PathLike | Sudoku) else puzzles
    title, progress = " ".join(str(title).split()), progress or (lambda text: None)
    if paper not in PAPERS:
        raise lookup_failure("paper", paper, PAPERS)
    require(per_page is None or per_page in PER_PAGE, f"a page holds 1, 2, 4 or 6 puzzles, not {per_page}")
    require(0 < len(title) <= MAX_TITLE, f"a title has 1 to {MAX_TITLE} characters")
    require(str(path).lower().endswith(".pdf"), f"a book is a PDF; end the name {path} in .pdf")
    require_printable(title, "the title")
    require_writable(path)

    listed = []
    for each in _listed(
        sources,
        path,
        ReadingChoices(box=box, alphabet=alphabet, rules=rules, ignore_rules=ignore_rules, field=field, offset=offset),
    ):
        symbols = each.puzzle.symbols(each.alphabet)[1:]
        require_printable("".join(symbols) + each.puzzle.instructions(each.alphabet), each.place)
        listed.append(each)
        require(len(listed) <= MAX_PUZZLES, f"a book holds at most {MAX_PUZZLES:,} puzzles")
    require(listed, "there are no puzzles to make a book of")
    book = Book(title, Paper(*PAPERS[paper]), _entries(listed, Options.of(choices), progress), per_page)
    with replacing(path, "wb") as file:
        book.write(file, progress)
    return book.pages


def _listed(sources: Iterable[Any], path: PathLike, how: ReadingChoices) -> Iterator[_Listed]:
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            require_apart(path, [source])
            for page in readable_batches(source, **how):
                for line, puzzle in zip(page.lines, page):
                    yield _Listed(puzzle, f"{name_of(source)}, line {line}", page.alphabet)
        elif isinstance(puzzle := getattr(source, "puzzle", source), Sudoku):
            yield _Listed(puzzle, f"puzzle {number}")
        else:
            raise InputError(f"a book is made of Sudokus, not of {type(puzzle).__name__}")


def _entries(listed: Sequence[_Listed], options: Options, progress: Callable[[str], None]) -> list["Entry"]:
    """Easiest first. Variants have no grade, and keep their order."""
    from gridproof.sudoku.books.typesetting import Entry

    ordered = sorted(listed, key=lambda each: bool(each.puzzle.extra_rules))
    graded = []
    for each, grade in zip(ordered, _graded([each.puzzle for each in ordered], options)):
        graded.append((each, grade))
        progress(f"{plural(len(graded), 'puzzle')} checked")
    _require_unique([(each.place, grade.result) for each, grade in graded])
    for each, grade in graded:
        for caveat in grade.result.caveats:
            warnings.warn(f"{each.place}: {caveat}", stacklevel=3)
    graded.sort(key=lambda pair: (_SECTIONS.index(pair[1].section), pair[1].rating))
    return [
        Entry(each.puzzle, grade.result.found[0], grade.section, grade.remark, each.place, each.alphabet)
        for each, grade in graded
    ]


def _graded(puzzles: Sequence[Sudoku], options: Options) -> Iterator[_Graded]:
    """The classic puzzles come first."""
    from gridproof.sudoku.rating.steps import rate_all

    for rating in rate_all(stream.batched(each for each in puzzles if not each.extra_rules), options, measured=True):
        remark = "" if rating.rating is None else f"rated {rating.rating:.1f}{'+' if rating.lower_bound else ''}"
        yield _Graded(rating.result, str(rating.difficulty).capitalize(), rating.rating or 0, remark)
    yield from map(_Graded, stream.results(stream.solve_all([each for each in puzzles if each.extra_rules], options)))


def _require_unique(results: Sequence[tuple[str, Result[Any]]]) -> None:
    faults = {Status.MULTIPLE: "has several solutions", Status.IMPOSSIBLE: "has no solution"}
    if broken := [f"{place} {faults[result.status]}" for place, result in results if result.status in faults]:
        if len(broken) > _MOST_NAMED:
            broken[_MOST_NAMED:] = [f"and {len(broken) - _MOST_NAMED:,} more"]
        raise InputError(f"a book takes only puzzles with one solution: {'; '.join(broken)}")
    for place, result in results:
        if result.status != Status.UNIQUE:
            raise GaveUp(f"{place} was not shown to be unique: {', '.join(result.notes)}")
