"""The INSTANCE arguments of `solve`, `encode` and `compare`."""

import os
import random
import re
import warnings
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Unpack

from gridproof.errors import InputError, require
from gridproof.formats.boards import is_range, looks_like_board, read_boards
from gridproof.formats.dimacs import read_formula
from gridproof.formats.sudoku.sources import ReadingChoices as ReadingChoices
from gridproof.formats.sudoku.sources import name_of, readable_batches
from gridproof.puzzles.kinds import kinds
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.files import PathLike, blaming, ending, is_file, reading

_FORMULA_ENDINGS = (".cnf", ".wcnf", ".dimacs")
#: What benchmark folders keep beside their instances.
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|expected|notes?|(md5|sha\d+)sums?)\b|.*\.(md|pdf|toml|html|sh|py)$"
)


class Instance(NamedTuple):
    """Its `family` is the folder, the file of many or the seeded family that it came in; or else its kind."""

    name: str
    puzzle: Puzzle
    family: str

    @classmethod
    def alone(cls, name: str, puzzle: Puzzle) -> "Instance":
        return cls(name, puzzle, puzzle.kind)


def read_instances(written: PathLike, sample: int | None = None, **how: Unpack[ReadingChoices]) -> Iterator[Instance]:
    """Of a folder or a Sudoku file, `sample` takes the same instances every time."""
    text = str(written)
    kind, colon, rest = ("", "", "") if is_file(text) else text.partition(":")
    if colon and kind == "diagonals":
        return _boards(rest)
    if colon and kind == "sudoku":
        require(not how.get("rules"), "a family's grids obey only the classic rules, so it takes no --rule")
        return _family(rest)
    if colon and kind in kinds():
        return iter([Instance.alone(text, _of_kind(kind, rest))])
    if text and len(text) < 256 and Path(text).is_dir():
        return _folder(Path(text), sample, how)
    if ending(text) in _FORMULA_ENDINGS:
        return iter([Instance.alone(text, read_formula(written))])
    if _holds_board(text):
        return (Instance.alone(text, board) for board in read_boards(written))
    return _sampled(_sudokus(written, how), sample)


def built_in_suite() -> Iterator[Instance]:
    from gridproof.sudoku.generation.stream import generate

    yield from _boards("5..15/2")
    for box, count, difficulty in (("3x3", 6, "expert"), ("3x4", 2, None)):
        for number, made in enumerate(generate(count, box=box, seed=0, difficulty=difficulty), 1):
            yield Instance.alone(f"generated:{box}:{number}", made.puzzle)


def _boards(written: str) -> Iterator[Instance]:
    boards, equals, target = written.partition("=")
    require(not equals or re.fullmatch(r"\d{1,9}", target), f"the target in diagonals:{written} is no whole number")
    for board in read_boards(boards, target=int(target) if equals else None):
        size = f"{board.rows}x{board.columns}" if board.rows != board.columns else str(board.rows)
        yield Instance.alone(f"diagonals:{size if is_range(boards) else boards}{equals}{target}", board)


def _family(written: str) -> Iterator[Instance]:
    from gridproof.sudoku.families import members

    return (Instance(f"{family}:{number}", puzzle, family) for family, number, puzzle in members(written))


def _of_kind(kind: str, text: str) -> Puzzle:
    try:
        return kinds()[kind].from_argument(text)
    except ValueError as error:
        raise InputError(f"{kind}:{text}: {error}") from None


def _folder(folder: Path, sample: int | None, how: ReadingChoices) -> Iterator[Instance]:
    """Each folder inside it is a family of its own."""
    files = sorted(_files_below(folder))
    require(files, f"the folder {folder} holds no instances")
    if sample is not None:
        files = sorted(random.Random(0).sample(files, min(sample, len(files))))
    for file in files:
        for instance in read_instances(file, sample, **how):
            yield instance._replace(family=str(file.parent)) if instance.family == instance.puzzle.kind else instance


def _files_below(folder: Path) -> Iterator[Path]:
    """Not hidden files, nor a comparison's own folder. Paperwork is left out by name."""
    seen = set()
    with blaming(folder, "read"):
        for place, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
            if (real := Path(place).resolve()) in seen or {"settings.json", "runs.jsonl"} <= set(names):
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in (name for name in names if not name.startswith(".")):
                if _PAPERWORK.match(name.lower()) and ending(name) not in _FORMULA_ENDINGS:
                    warnings.warn(f"{Path(place, name)} is left out as paperwork", stacklevel=2)
                else:
                    yield Path(place, name)


def _raise(error: OSError) -> None:
    raise error


def _holds_board(name: str) -> bool:
    if not is_file(name):
        return False
    with reading(name) as file:
        return looks_like_board(file.read(4096))


def _sudokus(source: PathLike, how: ReadingChoices) -> Iterator[Instance]:
    is_named = name_of(source) == str(source)
    puzzles = ((line, puzzle) for batch in readable_batches(source, **how) for line, puzzle in zip(batch.lines, batch))
    first = list(islice(puzzles, 2))
    for line, puzzle in chain(first, puzzles):
        family = str(source) if is_named and len(first) > 1 else puzzle.kind
        yield Instance(f"{source}:{line}" if is_named else puzzle.title, puzzle, family)


def _sampled(instances: Iterable[Instance], size: int | None) -> Iterator[Instance]:
    if size is None:
        return iter(instances)
    draw = random.Random(0).random
    return (instance for _, instance in sorted(nsmallest(size, enumerate(instances), key=lambda _: draw())))
