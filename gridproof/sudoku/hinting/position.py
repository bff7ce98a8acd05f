"""A variant's digits and candidates, and the steps that change them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.sudoku.rating.phrases import listed, strikes

#: A cell and a value, as the puzzle holds it.
Candidate = tuple[int, int]


class Deduction(NamedTuple):
    """The houses and rules numbered `because` force `ruled_out`, which leaves `placed`. `struck` is all that goes."""

    because: tuple[int, ...]
    cells: tuple[int, ...]
    ruled_out: list[Candidate]
    placed: list[Candidate]
    struck: list[Candidate]


@dataclass(frozen=True)
class VariantStep:
    """`struck` and `placed` have cells and digits. They are forced `because` of these rules and named houses."""

    text: str
    struck: tuple[tuple[int, int], ...]
    placed: tuple[tuple[int, int], ...]
    because: tuple[Rule | str, ...]
    cells: tuple[int, ...]
    #: What the rules among `because` say, each kind once, unless its name says it all.
    sentences: tuple[str, ...]
    chains: ClassVar[tuple[()]] = ()

    @classmethod
    def of(cls, deduction: Deduction, puzzle: Sudoku, alphabet: str | None) -> Self:
        parts: list[Rule | str] = [*puzzle.named_houses(), *puzzle.rules]
        because = sorted((parts[number] for number in deduction.because), key=lambda part: isinstance(part, str))
        symbols, names = puzzle.symbols(alphabet), list(map(str, puzzle.layout.shape.cells))
        filled = dict(deduction.placed)
        others = sorted((digit, cell) for cell, digit in deduction.ruled_out if cell not in filled)
        claims = [f"{names[cell]} is {symbols[filled[cell]]}" for cell in filled]
        conclusions = [listed(claims)] if claims else []
        if others:
            conclusions.append(f"strike {strikes((symbols[digit], names[cell]) for digit, cell in others)}")
        rules = [part for part in because if isinstance(part, Rule)]
        described = ((str(rule), rule.describe(puzzle.layout)) for rule in rules)
        sentences = dict.fromkeys(sentence for name, sentence in described if name.lower() != sentence[:-1].lower())
        struck = tuple((cell, puzzle.digit(value)) for cell, value in deduction.struck)
        placed = tuple((cell, puzzle.digit(value)) for cell, value in deduction.placed)
        return cls("; ".join(conclusions), struck, placed, tuple(because), deduction.cells, tuple(sentences))

    @property
    def caption(self) -> str:
        kinds = list(dict.fromkeys(part if isinstance(part, str) else part.name for part in self.because))
        return f"{len(self.because)} rules and houses" if len(kinds) > 3 else listed(kinds or ["last candidate"])

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"because": list(map(str, self.because))}

    def __str__(self) -> str:
        if not self.because:
            return f"{self.text}, as no other candidate is left"
        return "\n  ".join([f"{self.text}, because of", *map(str, self.because), *(f"({s})" for s in self.sentences)])


class Position:
    """As for a classic Sudoku, it goes without saying that a filled cell's digit is no candidate in its houses."""

    def __init__(self, puzzle: Sudoku) -> None:
        self.digits, self._houses = bytearray(puzzle.cells), list(puzzle.named_houses().values())
        self.candidates = [set(puzzle.allowed(cell)) for cell in range(len(self.digits))]
        self._strike(self._seen_by([(cell, digit) for cell, digit in enumerate(self.digits) if digit]))

    @property
    def open_cells(self) -> list[int]:
        return [cell for cell, digit in enumerate(self.digits) if not digit]

    def placed_by(self, ruled_out: Sequence[Candidate]) -> list[Candidate]:
        """The digits that would be the last of an open cell."""
        left = {cell: set(self.candidates[cell]) for cell in self.open_cells}
        for cell, digit in ruled_out:
            left[cell].remove(digit)
        return [(cell, min(digits)) for cell, digits in left.items() if len(digits) == 1]

    def take(self, ruled_out: list[Candidate], because: tuple[int, ...], cells: tuple[int, ...]) -> Deduction:
        placed = self.placed_by(ruled_out)
        for cell, digit in placed:
            self.digits[cell] = digit
        self._strike(struck := sorted({*ruled_out, *self._seen_by(placed)}))
        return Deduction(because, cells, ruled_out, placed, struck)

    def _seen_by(self, placed: Sequence[Candidate]) -> list[Candidate]:
        seen = ((other, digit) for cell, digit in placed for other in self._peers(cell))
        return [(cell, digit) for cell, digit in seen if digit in self.candidates[cell]]

    def _peers(self, cell: int) -> set[int]:
        return {other for house in self._houses if cell in house for other in house} - {cell}

    def _strike(self, struck: Sequence[Candidate]) -> None:
        for cell, digit in struck:
            self.candidates[cell].discard(digit)
