"""The most queens that fit on an n by n board: a kind of puzzle, an encoding and a solver for gridproof."""

from dataclasses import dataclass, replace
from itertools import combinations, product

from gridproof.contracts import Encoder, SearchBackend
from gridproof.models.cnf import Cnf, Tally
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

    def filled(self, solution: bytes):
        return replace(self, shown=solution)

    def to_stored(self):
        return {"side": self.side}

    @classmethod
    def from_argument(cls, text: str):
        return cls(int(text))

    def sketch(self, solution: bytes) -> Sketch:
        sketch = Sketch(self.side, self.side)
        sketch.grid()
        sketch.shade((cell for cell, value in enumerate(solution) if value), "black", side=0.6)
        return sketch


class Rows(Encoder):
    name, kind = "queen-rows", "queens"

    def encode(self, puzzle: Queens, variant: str) -> Cnf:
        cnf, n = Cnf(), puzzle.side
        queen = dict(zip(product(range(n), repeat=2), cnf.choices((cell, 1) for cell in range(n * n)).values()))
        for (r, c), (s, d) in combinations(queen, 2):
            if r == s or c == d or r + c == s + d or r - c == s - d:
                cnf.add([-queen[r, c], -queen[s, d]])
        empty = cnf.block(range(n))
        cnf.clauses += ([empty[r], *(queen[r, c] for c in range(n))] for r in range(n))
        cnf.tallies.append(Tally(n, [(tuple(empty.values()),)]))  # queens = n - empty rows
        return cnf


class Exhaustive(SearchBackend):
    name, takes = "queen-search", frozenset({"queens"})

    def rank(self, puzzle: Queens, question) -> int:
        return 10 if puzzle.side <= 8 else 0

    def solutions(self, problem: Queens, limit: int | None, run) -> None:
        for layout in layouts(problem.side)[:limit]:
            run.found(layout)

    def maximise(self, problem: Queens, run) -> None:
        run.found(best := max(layouts(problem.side), key=sum))
        run.bound(sum(best))


def layouts(n: int) -> list[list[int]]:
    found = [[]]
    for r in range(n):
        found += [[*it, (r, c)] for it in found for c in range(n) if all(abs(c - d) not in (0, r - s) for s, d in it)]
    return [[int(divmod(cell, n) in queens) for cell in range(n * n)] for queens in found]
