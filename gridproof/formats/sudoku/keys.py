"""Which of a data set's columns, or of an object's keys, hold the puzzle and what goes with it."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gridproof.errors import require

PUZZLE_NAMES = (
    "puzzle", "puzzles", "quiz", "quizzes", "question", "problem", "sudoku", "grid", "board", "givens", "mission"
)  # fmt: skip
SOLUTION_NAMES = ("solution", "solutions", "answer", "answers")
PREDICTION_NAMES = ("prediction", "predictions", "predicted")
#: The key under which text with no name of its own is judged, and can be ignored.
TEXT = "text"


class Keys(NamedTuple):
    """A record's keys by their part. Of `puzzles`, the likeliest comes first, and only one is used."""

    puzzles: tuple[str, ...]
    stated: str | None
    predicted: str | None
    box: str | None
    others: tuple[str, ...]


@lru_cache(maxsize=64)
def keys_of(names: tuple[str, ...], answers: bool = False, field: str | None = None) -> Keys:
    """In a file of `answers`, those take the puzzles' place. The user's `field` overrules the usual names."""
    spelled = {normal_name(name): name for name in reversed(names)}

    def among(wanted: Iterable[str]) -> tuple[str, ...]:
        return tuple(spelled[name] for name in wanted if name in spelled)

    if answers:
        return Keys(among((*PREDICTION_NAMES, *SOLUTION_NAMES, *PUZZLE_NAMES))[:1], None, None, None, ())
    puzzles = among([normal_name(field)] if field else PUZZLE_NAMES)
    solutions, predictions = among(SOLUTION_NAMES), among(PREDICTION_NAMES)
    stated, predicted, box = (next(iter(each), None) for each in (solutions, predictions, among(["box"])))
    others = tuple(name for name in names if name not in (*puzzles, *solutions, *predictions, box))
    return Keys(puzzles, stated, predicted, box, others)


def normal_name(name: str) -> str:
    return name.strip(' \t"\ufeff\n').lower()


def require_distinct(names: Iterable[str], noun: str) -> None:
    """Two of one name could say different things."""
    for name, times in Counter(map(normal_name, names)).items():
        require(times == 1 or not name, f"the {noun} {name[:40]!r} comes twice")


def missing_field(field: str | None, names: Iterable[str], noun: str) -> str:
    listed = ", ".join(names)[:200]
    return f"none of its {noun}s ({listed}) is named {field or 'puzzle'!r}; name the puzzle's {noun} by --field"
