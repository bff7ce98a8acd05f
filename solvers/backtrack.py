r"""Plain backtracking for diagonals: the reference that everything faster is checked against.

Visit the cells left to right, bottom row first, and try `\`, then `/`, then nothing.
"""

from collections.abc import Iterator
from itertools import islice, product

from gridproof.contracts import Run, SearchBackend
from gridproof.puzzles.diagonals import BACKSLASH, EMPTY, SLASH, Diagonals


class Backtrack(SearchBackend):
    name = "backtrack"
    takes = frozenset({"diagonals"})

    def solutions(self, problem: Diagonals, limit: int | None, run: Run) -> None:
        assert problem.target is not None
        for layout in islice(Search(problem).layouts(problem.target), limit):
            run.found(layout)

    def maximise(self, problem: Diagonals, run: Run) -> None:
        search = Search(problem)
        run.bound(search.placed + search.room[0])
        wanted = search.placed
        while layout := next(search.layouts(wanted), None):
            run.found(layout)
            wanted += 1
        run.bound(wanted - 1)


class Search:
    def __init__(self, puzzle: Diagonals) -> None:
        self.rows, self.columns = puzzle.rows, puzzle.columns
        self.given = puzzle.visiting_order()
        self.placed = sum(map(bool, self.given))
        self.options = self._options("".join(reversed(puzzle.board)))
        self.room = self._room()
        #: For a position and the cells behind it that still matter: a number of diagonals known not to fit.
        self.too_many: dict[tuple[int, bytes], int] = {}

    def layouts(self, wanted: int) -> Iterator[bytes]:
        """Every layout with exactly this many diagonals."""
        cells = bytearray()
        missing, found = wanted - self.placed, 0
        # For each cell reached: the values left to try, and how many layouts had been found on arrival.
        stack: list[tuple[Iterator[int], int]] = []
        while True:
            if missing == 0:
                found += 1
                yield self._layout(cells)
            elif missing <= self.room[len(cells)] and missing < self.too_many.get(self._state(cells), wanted + 1):
                stack.append((iter([v for v in self.options[len(cells)] if self._fits(cells, v)]), found))
            while stack:
                if len(cells) == len(stack):
                    missing += cells.pop() != EMPTY
                untried, found_before = stack[-1]
                if (value := next(untried, None)) is not None:
                    cells.append(value)
                    missing -= value != EMPTY
                    break
                if found == found_before:
                    self.too_many[self._state(cells)] = missing
                stack.pop()
            else:
                return

    def _fits(self, cells: bytearray, value: int) -> bool:
        """The rules, which look only at cells already visited."""
        row, column = divmod(len(cells), self.columns)

        def at(down: int, right: int) -> int:
            inside = row >= down and 0 <= column + right < self.columns
            return cells[len(cells) - down * self.columns + right] if inside else EMPTY

        if value == BACKSLASH:
            return SLASH not in (at(0, -1), at(1, 0)) and at(1, 1) != BACKSLASH
        if value == SLASH:
            return BACKSLASH not in (at(0, -1), at(1, 0)) and at(1, -1) != SLASH
        return True

    def _options(self, drawing: str) -> list[list[int]]:
        """What each cell may hold once the placed diagonals have ruled out all that would touch them."""
        options = [[BACKSLASH, SLASH, EMPTY] if symbol == "." else [EMPTY] for symbol in drawing]
        for cell, value in enumerate(self.given):
            (row, column), other_kind = divmod(cell, self.columns), BACKSLASH + SLASH - value
            for up, right in product((-1, 0, 1), repeat=2) if value else ():
                in_line, beside = up * right == (1 if value == SLASH else -1), up * right == 0
                banned = value if in_line else other_kind if beside else None
                if 0 <= row + up < self.rows and 0 <= column + right < self.columns:
                    neighbour = cell + up * self.columns + right
                    options[neighbour] = [option for option in options[neighbour] if option != banned]
        return options

    def _room(self) -> list[int]:
        """For each position, a bound on the diagonals from there on: two rows share one line of points."""
        width, size = self.columns, len(self.given)
        room = [0] * (size + 2 * width + 1)
        for cell in reversed(range(size)):
            one_more = room[cell + 1] + (len(self.options[cell]) > 1)
            room[cell] = min(one_more, width + 1 + room[cell - cell % width + 2 * width])
        return room

    def _state(self, cells: bytearray) -> tuple[int, bytes]:
        return len(cells), bytes(cells[-self.columns - 1 :])

    def _layout(self, cells: bytearray) -> bytes:
        merged = bytes(map(max, cells.ljust(len(self.given), b"\0"), self.given))
        return b"".join(merged[row * self.columns :][: self.columns] for row in reversed(range(self.rows)))


PLUGINS = [Backtrack()]
