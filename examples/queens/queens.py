"""The most queens that fit on an n by n board, as a kind of puzzle: `gridproof solve queens:8`."""

from dataclasses import dataclass, replace
from itertools import combinations

from gridproof.modelling import Model
from gridproof.puzzles.puzzle import Puzzle, Sketch


@dataclass(frozen=True)
class Queens(Puzzle):
    side: int
    shown: bytes = b""
    kind, maximises, objective_noun = "queens", True, "queen"

    @property
    def givens(self) -> bytes:
        return bytes(self.side**2)

    def violations(self, solution: bytes):
        queens = [divmod(cell, self.side) for cell, value in enumerate(solution) if value]
        for (r, c), (s, d) in combinations(queens, 2):
            if r == s or c == d or abs(r - s) == abs(c - d):
                yield f"the queens in rows {r + 1} and {s + 1} attack each other"

    def model(self) -> Model:
        model, lines = Model(), {}
        board = model.grid(self.side, self.side, values=(0, 1))
        for r, row in enumerate(board):
            for c, queen in enumerate(row):
                for line in (("row", r), ("column", c), ("rising", r + c), ("falling", r - c)):
                    lines.setdefault(line, []).append(queen)
        model.add(sum(queens) <= 1 for queens in lines.values())
        model.maximise(sum(map(sum, board)))
        return model

    def filled(self, solution: bytes):
        return replace(self, shown=solution)

    def to_stored(self):
        return {"side": self.side}

    @classmethod
    def from_argument(cls, text: str):
        return cls(int(text))

    def __str__(self) -> str:
        cells = ["Q" if value else "." for value in self.shown or self.givens]
        return "\n".join(" ".join(cells[start : start + self.side]) for start in range(0, len(cells), self.side))

    def sketch(self, solution: bytes) -> Sketch:
        sketch = Sketch(self.side, self.side)
        sketch.grid()
        sketch.shade((cell for cell, value in enumerate(solution) if value), "black", side=0.6)
        return sketch
