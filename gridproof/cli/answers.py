"""Answers to Sudokus as lines, drawn grids or JSON."""

import json
from typing import Any

import numpy as np

from gridproof.cli.terminal import printable
from gridproof.cli.text import grid_text
from gridproof.engine import stream
from gridproof.engine.batches import Answers
from gridproof.formats.sudoku.symbols import spell_lines
from gridproof.puzzles.sudoku import SYMBOLS, Sudoku
from gridproof.result import Result, Status, plural

_PLAIN = (Status.UNIQUE, Status.SOLVED)


def answer_text(outcome: stream.Outcome, style: str, alphabet: str | None) -> str:
    """The style is `line`, `grid` or `json`."""
    if isinstance(outcome, Result):
        return _text(outcome, style, alphabet)
    if style == "grid" or outcome.batch.marks is not None or outcome.batch.box.side > len(SYMBOLS):
        return "\n".join(_text(result, style, alphabet) for result in outcome)
    if style == "line" and (outcome.counts == 1).all():
        return spell_lines(outcome.solutions[0], outcome.batch.box.side, alphabet)
    return "\n".join(_texts_by_pattern(outcome, style, alphabet))


def _text(result: Result[Sudoku], style: str, alphabet: str | None) -> str:
    if style == "json":
        return json.dumps(result.to_json())
    if style == "grid" and result.status != Status.INVALID:
        return f"{grid_text(result.puzzle, next(iter(result.found), result.puzzle.cells), alphabet)}\n{result}"
    words = [result.puzzle.spelt(solution, alphabet) for solution in result.found[:1]]
    if result.status in _PLAIN and not result.stopped and (result.count is None or result.complete):
        return words[0]
    if result.count:
        words.append(f"({'' if result.complete else 'at least '}{plural(result.count, 'solution')})")
    if reason := _reason(result):
        words.append(f"({printable(reason)})")
    return " ".join([result.status, *words])


def _reason(result: Result[Any]) -> str:
    """A clash among the givens; or else why the search stopped, or why there was none."""
    unfinished = result.stopped or not result.backend
    return str(next(result.puzzle.clashes(), result.notes[0] if unfinished else ""))


def _texts_by_pattern(answers: Answers, style: str, alphabet: str | None) -> list[str]:
    """The lines of puzzles with equally many solutions differ only in their grids, so one serves as a pattern."""
    side, symbols = answers.batch.box.side, None if style == "json" else alphabet
    texts = np.empty(len(answers), object)
    for count in range(1, answers.limit + 1):
        if not len(rows := np.flatnonzero(answers.counts == count)):
            continue
        solutions = spell_lines(answers.solutions[0, rows], side, symbols).split()
        before, _, after = _text(answers[rows[0]], style, alphabet).rpartition(solutions[0])
        if style == "json":
            puzzles = spell_lines(answers.batch.givens[rows], side, symbols).split()
            start, _, middle = before.partition(puzzles[0])
            texts[rows] = [f"{start}{puzzle}{middle}{solution}{after}" for puzzle, solution in zip(puzzles, solutions)]
        else:
            texts[rows] = [before + solution for solution in solutions]
    for row in np.flatnonzero(answers.counts == 0).tolist():
        texts[row] = _text(answers[row], style, alphabet)
    return list(texts)
