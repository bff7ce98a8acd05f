"""What kind of puzzle is wanted, how it is made, and how much effort that gets."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self, TypedDict

from gridproof.errors import InputError, lookup_failure, require, require_whole
from gridproof.puzzles.sudoku import Box, BoxShape
from gridproof.sudoku.generation import patterns
from gridproof.sudoku.generation.spans import Span, SpanLike, clue_span, rating_span
from gridproof.sudoku.rating import DIFFICULTIES

#: Where each symmetry takes a cell, when `last` is the number of the last row.
SYMMETRIES: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, last: (row, column),
    "rotational": lambda row, column, last: (last - row, last - column),
    "quarter-turn": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}
SPLITS = ("train", "validation", "test")
MAX_SIDE = 25
#: A fresh seed is short enough for a spreadsheet, or any reader of JSON, to keep exact.
_SEEDS = 10**11
#: Random removal hardly ever gets a 9x9 down to so few clues.
_FEW_CLUES = 20
#: In tenths: the easiest technique that each difficulty can need, and its hardest.
_RATINGS = dict(zip(DIFFICULTIES, [(0, 23), (17, 34), (25, 54), (40, 93)]))


class RequestKeywords(TypedDict, total=False):
    """The keywords that say which puzzles are wanted; docs/generating.md describes them."""

    box: BoxShape | None
    seed: int | None
    symmetry: str
    clues: SpanLike | None
    difficulty: str | None
    rating: SpanLike | None
    pattern: patterns.PatternLike | None
    split: str | None
    variant: str | Iterable[str] | None
    full: bool


class Effort(NamedTuple):
    """Grids tried in one round; rounds in a row that may bring nothing new; guesses for one test of uniqueness.

    A seed's puzzles depend on the first and the last, so those must never change.
    """

    grids: int
    patience: int
    guesses: int | None


#: By the largest side that each is for.
_EFFORTS = {9: Effort(256, 400, None), 12: Effort(4, 500, None), MAX_SIDE: Effort(1, 40, 1000)}


@dataclass(frozen=True)
class Request:
    """`rating` is in tenths. Unless the puzzles are to be `graded`, only a wanted difficulty is worked out."""

    box: Box
    seed: int
    symmetry: str = "none"
    clues: Span | None = None
    difficulty: str | None = None
    rating: Span | None = None
    pattern: bytes | None = None
    split: str | None = None
    variants: tuple[str, ...] = ()
    full: bool = False
    searching: bool = False
    graded: bool = True

    @classmethod
    def of(cls, kind: RequestKeywords) -> Self:
        """A request from a user's keywords, unless it is plain that no puzzle meets it."""
        drawn, shape, seed = kind.get("pattern"), kind.get("box"), kind.get("seed")
        clues, rating, variant = kind.get("clues"), kind.get("rating"), kind.get("variant") or ()
        require_whole("seed", seed, 0)
        pattern = None if drawn is None else patterns.read_pattern(drawn)
        box = patterns.box_for(pattern) if shape is None else Box.of(shape)
        request = cls(
            box,
            secrets.randbelow(_SEEDS) if seed is None else int(seed),
            kind.get("symmetry", "none"),
            None if clues is None else clue_span(clues, box.side**2),
            kind.get("difficulty"),
            None if rating is None else rating_span(rating),
            pattern,
            kind.get("split"),
            (variant,) if isinstance(variant, str) else tuple(sorted(set(variant))),
            bool(kind.get("full")),
        )
        request._require_known()
        request._require_compatible()
        request._require_possible()
        return replace(request, searching=request._is_rare)

    @property
    def orbits(self) -> list[tuple[int, ...]]:
        """The sets of cells that the symmetry keeps or clears together."""
        return _orbits(self.box.side, self.symmetry)

    @property
    def effort(self) -> Effort:
        if self.variants:
            return Effort(1, 200, None)
        effort = next(effort for largest, effort in _EFFORTS.items() if self.box.side <= largest)
        return effort._replace(patience=12) if self.searching else effort

    @property
    def tries(self) -> int:
        """The parts of a round that can be had without the rest."""
        return 1 if self.searching else self.effort.grids

    @property
    def runs_in_process(self) -> bool:
        """Whether a round takes milliseconds and fixed memory, so that it needs no process to kill."""
        return self.box.side <= 9 and not (self.searching or self.variants)

    @property
    def never_misses(self) -> bool:
        """Whether each try gives a new puzzle, so that one can be found by its number."""
        return self == Request(Box(3, 3), self.seed, self.symmetry, graded=self.graded)

    @property
    def _is_rare(self) -> bool:
        """An exact number of clues is sought by removal even if it is rare, since old seeds keep their puzzles."""
        few = self.box == (3, 3) and self.clues and self.clues.least < self.clues.most <= _FEW_CLUES
        return bool(self.rating or self.pattern or (few and not self.variants))

    def _require_known(self) -> None:
        side = self.box.side
        limit = f"generating is limited to {MAX_SIDE}x{MAX_SIDE} grids"
        require(side <= MAX_SIDE, f"{limit}; a box of {self.box} makes {side}x{side}")
        if self.symmetry not in SYMMETRIES:
            raise lookup_failure("symmetry", self.symmetry, SYMMETRIES)
        if self.difficulty not in (None, *DIFFICULTIES):
            raise lookup_failure("difficulty", self.difficulty, DIFFICULTIES)
        if self.split not in (None, *SPLITS):
            raise lookup_failure("split", self.split, SPLITS)

    def _require_compatible(self) -> None:
        for name in ("clues", "difficulty", "rating", "pattern", "variants"):
            require(not (self.full and getattr(self, name)), f"full grids take no {name}")
        for name in ("difficulty", "rating", "pattern"):
            require(not (self.variants and getattr(self, name)), f"variants take no {name}")
        require(not self.rating or self.box == (3, 3), "only 9x9 puzzles have a rating; ask for a difficulty")
        if self.rating and self.difficulty:
            least, most = _RATINGS[self.difficulty]
            overlap = self.rating.least <= most and least <= self.rating.most
            require(overlap, f"a puzzle that is {self.difficulty} is rated from {least / 10} to {most / 10}")
        if self.pattern is not None:
            require(not self.clues and self.symmetry == "none", "a pattern already fixes the clues and the symmetry")

    def _require_possible(self) -> None:
        side, clues = self.box.side, self.clues
        if self.variants:
            from gridproof.sudoku.generation import variants

            variants.require_possible(self)
            return
        if self.pattern is not None:
            patterns.require_possible(self.pattern, self.box)
            clues = Span(sum(self.pattern), sum(self.pattern))
        if clues is None:
            return
        require(clues.most >= side - 1, f"with fewer than {side - 1} clues, two values are missing and can swap")
        require(side != 9 or clues.most >= 17, "no 9x9 puzzle with under 17 clues is unique (McGuire et al., 2014)")
        totals = 1  # a bit for each number of cells that whole orbits can add up to
        for orbit in self.orbits:
            totals |= totals << len(orbit)
        if not any(totals >> total & 1 for total in range(clues.least, clues.most + 1)):
            wanted = " to ".join(map(str, sorted(set(clues))))
            raise InputError(f"{wanted} clues cannot have {self.symmetry} symmetry on this grid")


@cache
def _orbits(side: int, symmetry: str) -> list[tuple[int, ...]]:
    found = set()
    for cell in range(side * side):
        images = [divmod(cell, side)]
        for _ in range(3):
            images.append(SYMMETRIES[symmetry](*images[-1], side - 1))
        found.add(tuple(sorted({row * side + column for row, column in images})))
    return sorted(found)
