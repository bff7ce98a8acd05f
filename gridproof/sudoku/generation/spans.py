"""Ranges of clues and of ratings, as people write them."""

import re
from numbers import Real
from typing import Any, NamedTuple

from gridproof.errors import InputError, require

#: One value, `"24..28"`, `"8.0.."`, or a pair whose ends both count and may be None.
SpanLike = float | str | range | tuple[float | None, float | None]
#: The Sudoku Explainer scale, in tenths.
EASIEST, HARDEST = 10, 119


class Span(NamedTuple):
    least: int
    most: int

    def gap(self, values: Any) -> Any:
        """How far each of an array's values lies outside."""
        return abs(values - values.clip(self.least, self.most))


def clue_span(written: SpanLike, cells: int) -> Span:
    form = f"clues is a whole number from 0 to {cells}, or a range such as 24..28"
    span = _span(written, Span(0, cells), 1, form)
    require(0 <= span.least <= span.most <= cells, f"{form}, not {written!r}")
    return span


def rating_span(written: SpanLike) -> Span:
    """In tenths. An end past the scale is the scale's end."""
    form = "rating is a number from 1.0 to 11.9 with one decimal, or a range such as 7.0..8.0 or 8.0.."
    least, most = _span(written, Span(EASIEST, HARDEST), 10, form)
    span = Span(max(least, EASIEST), min(most, HARDEST))
    require(span.least <= span.most, f"{form}, not {written!r}")
    return span


def _span(written: Any, widest: Span, scale: int, form: str) -> Span:
    ends = written if isinstance(written, tuple | list) else (written, written)
    if isinstance(written, range) and written.step == 1:
        ends = written.start, written.stop - 1
    elif isinstance(written, str) and re.fullmatch(r"\s*(\d+(\.\d+)?)?\s*(\.\.\s*(\d+(\.\d+)?)?)?\s*", written):
        first, dots, last = (word.strip() for word in written.partition(".."))
        ends = [float(word) if word else None for word in (first, last if dots else first)]
    given = [end for end in ends if end is not None]
    if len(ends) != 2 or not given or not all(_fits(end, scale) for end in given):
        raise InputError(f"{form}, not {written!r}")
    return Span(*(default if end is None else round(end * scale) for end, default in zip(ends, widest)))


def _fits(number: Any, scale: int) -> bool:
    if isinstance(number, bool) or not isinstance(number, Real) or not number < 10**9 or number < -(10**9):
        return False
    return abs(float(number) * scale - round(float(number) * scale)) < 1e-4
