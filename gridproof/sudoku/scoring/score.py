"""`score`: each prediction is judged by the rules, and its cells are compared with a solution."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from gridproof.engine import stream
from gridproof.engine.options import Options
from gridproof.errors import GaveUp
from gridproof.formats.sudoku.answers import ABSENT, EMPTY
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.symbols import OFFSET_ADVICE
from gridproof.puzzles.unreadable import Unreadable
from gridproof.result import Result, plural
from gridproof.sudoku.choices import SourceChoices, reading_and_solving
from gridproof.sudoku.rating import DIFFICULTIES
from gridproof.sudoku.rating.grading import grade
from gridproof.sudoku.scoring.predictions import predicted_batches
from gridproof.support.columns import aligned

VERDICTS = ("correct", "wrong", "incomplete", "unreadable")
NONE_READABLE = f"no prediction can be read as a grid; {OFFSET_ADVICE}"


class Mark(NamedTuple):
    """`right` of the puzzle's `blanks` were filled rightly. Only a unique classic puzzle has a `difficulty`.

    If the puzzle itself cannot be read, it has no `clues`, and counts in no accuracy.
    """

    line: int
    verdict: str
    clues: int | None
    difficulty: str | None
    blanks: int
    right: int


class Tally:
    """The summary of any number of marks, in fixed memory."""

    def __init__(self, marks: Iterable[Mark] = ()) -> None:
        self.verdicts = Counter[str]()
        self._sums = defaultdict[tuple[str | None, int], Counter[str]](Counter)
        self.add(marks)

    def add(self, marks: Iterable[Mark]) -> None:
        for (verdict, clues, difficulty, blanks, right), times in Counter(mark[1:] for mark in marks).items():
            self.verdicts[verdict] += times
            if clues is None:
                continue
            sums, correct = self._sums[difficulty, clues], times if verdict == "correct" else 0
            sums.update(puzzles=times, correct=correct, blanks=times * blanks, right=times * right)

    @property
    def none_readable(self) -> bool:
        """Then the fault is likelier in the file's form than in the solver."""
        return bool(self._sums) and self.verdicts["unreadable"] == self.verdicts.total()

    def to_json(self) -> dict[str, Any]:
        by_difficulty, by_clues = defaultdict[str, Counter[str]](Counter), defaultdict[int, Counter[str]](Counter)
        for (difficulty, clues), sums in self._sums.items():
            by_difficulty[difficulty or ""].update(sums)
            by_clues[clues].update(sums)
        return _accuracy(sum(by_clues.values(), Counter[str]())) | {
            "verdicts": {verdict: self.verdicts[verdict] for verdict in VERDICTS},
            "by_difficulty": {name: _accuracy(by_difficulty[name]) for name in DIFFICULTIES if name in by_difficulty},
            "by_clues": {clues: _accuracy(by_clues[clues]) for clues in sorted(by_clues)},
        }

    def __str__(self) -> str:
        summary = self.to_json()
        groups = {"all": summary, **summary["by_difficulty"]}
        groups |= {plural(clues, "clue"): figures for clues, figures in summary["by_clues"].items()}
        rows = [
            [name, f"{each['puzzles']:,}", f"{each['accuracy']:.1%}", f"{each['cell_accuracy']:.1%}"]
            for name, each in groups.items()
        ]
        verdicts = ", ".join(f"{number} {verdict}" for verdict, number in summary["verdicts"].items() if number)
        table = aligned([["", "puzzles", "correct", "blank cells right"], *rows], right=(1, 2, 3))
        return "\n".join([f"{plural(self.verdicts.total(), 'prediction')}: {verdicts}", *table])


def _accuracy(sums: Counter[str]) -> dict[str, Any]:
    by_puzzle = sums["correct"] / max(sums["puzzles"], 1)
    by_cell = sums["right"] / sums["blanks"] if sums["blanks"] else by_puzzle
    return {"puzzles": sums["puzzles"], "accuracy": by_puzzle, "cell_accuracy": by_cell}


@dataclass(frozen=True, repr=False)
class Score:
    """A mark for each puzzle, in order. `summary` has the accuracy in all, by difficulty and by number of clues."""

    marks: list[Mark]
    summary: dict[str, Any]

    def frame(self) -> Any:
        """A pandas frame with a row for each puzzle."""
        import pandas

        return pandas.DataFrame(self.marks, columns=Mark._fields)

    def __repr__(self) -> str:
        return str(Tally(self.marks))


def score(puzzles: Any, predictions: Any = None, **choices: Unpack[SourceChoices]) -> Score:
    """Judge a file's `prediction` column; or else a second file, an array or a list of texts, in the same order.

    The puzzles are a file or an array.
    """
    how, options = reading_and_solving(choices)
    batches = predicted_batches(puzzles, predictions, warnings.warn, how)
    marks = [mark for some in scored(batches, options, warnings.warn) for mark in some]
    tally = Tally(marks)
    if tally.none_readable:
        warnings.warn(NONE_READABLE, stacklevel=2)
    return Score(marks, tally.to_json())


def scored(
    batches: Iterable[ParsedBatch | Unreadable], options: Options, note: Callable[[str], None]
) -> Iterator[list[Mark]]:
    for batch, outcome in stream.solve_all(batches, options):
        if isinstance(batch, Unreadable):
            note(str(batch))
            yield [Mark(batch.line, "unreadable", None, None, 0, 0)]
            continue
        assert isinstance(batch, ParsedBatch) and batch.predicted is not None
        if isinstance(outcome, Result) and outcome.stopped:
            raise GaveUp(f"{batch.source}, line {batch.lines[0]} was not solved: {outcome.notes[0]}")
        counts, solutions = stream.as_arrays(outcome)
        predicted, blank = batch.predicted, batch.givens == 0
        correct, missing = batch.solved_by(predicted), np.isin(predicted[:, 0], (ABSENT, EMPTY))
        unreadable = (predicted > batch.box.side).any(axis=1) & ~missing
        incomplete = (predicted == 0).any(axis=1) | missing
        verdicts = np.select([correct, unreadable, incomplete], ["correct", "unreadable", "incomplete"], "wrong")
        exists = counts > np.arange(len(solutions))[:, None]
        agreeing = ((solutions == predicted) & blank).sum(axis=2) * exists
        blanks = blank.sum(axis=1)
        right = np.where(correct, blanks, agreeing.max(axis=0))
        columns = batch.lines, verdicts, blank.shape[1] - blanks, _difficulties(batch, counts == 1), blanks, right
        yield list(map(Mark._make, zip(*(column.tolist() for column in columns))))


def _difficulties(batch: ParsedBatch, unique: NDArray[np.bool_]) -> NDArray[np.object_]:
    names = np.full(len(batch), None)
    if not batch[0].extra_rules:
        names[unique] = np.array(DIFFICULTIES, object)[grade(batch.take(unique))]
    return names
