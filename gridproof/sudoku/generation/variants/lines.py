"""Thermometers and arrows that fit a solved grid. No two touch a cell or cross, and none turns back sharply."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product

from .chance import Chance

Line = tuple[int, ...]
#: Given the digits along a line, a test says whether they may go on, or whether they are complete.
Test = Callable[[list[int]], bool]

_STEPS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
_LONGEST = 7


class Lines:
    def __init__(self, solution: bytes, side: int, chance: Chance) -> None:
        self._solution, self._side, self._chance = solution, side, chance
        self._taken: set[tuple[int, int]] = set()

    def thermometers(self) -> Iterator[Line]:
        return self._drawn(lambda digits: digits[-2] < digits[-1], lambda digits: len(digits) >= 3)

    def arrows(self) -> Iterator[Line]:
        """The first cell is the circle."""
        return self._drawn(
            lambda digits: sum(digits[1:]) <= digits[0],
            lambda digits: sum(digits[1:]) == digits[0] and len(digits) >= 3,
        )

    def _drawn(self, may_go_on: Test, complete: Test) -> Iterator[Line]:
        """Long and straight lines first, each where it finds its cells still free."""
        starts = [(cell,) for cell in range(self._side**2)]
        lines = [line for start in starts for line in self._grown(start, may_go_on) if complete(self._digits(line))]
        for line in sorted(lines, key=self._cost):
            if self._taken.isdisjoint(self._points(line)):
                self._taken.update(self._points(line))
                yield line

    def _grown(self, line: Line, may_go_on: Test) -> Iterator[Line]:
        yield line
        if len(line) == _LONGEST:
            return
        row, column = divmod(line[-1], self._side)
        last_down, last_right = self._steps(line)[-1] if len(line) > 1 else (0, 0)
        for down, right in _STEPS:
            inside = 0 <= row + down < self._side and 0 <= column + right < self._side
            longer = (*line, line[-1] + down * self._side + right)
            turns_back = down * last_down + right * last_right < 0
            if inside and not turns_back and may_go_on(self._digits(longer)):
                points = self._points(longer)
                if len(set(points)) == len(points):
                    yield from self._grown(longer, may_go_on)

    def _digits(self, line: Line) -> list[int]:
        return [self._solution[cell] for cell in line]

    def _steps(self, line: Line) -> list[tuple[int, int]]:
        return [(b // self._side - a // self._side, b % self._side - a % self._side) for a, b in pairwise(line)]

    def _cost(self, line: Line) -> float:
        steps = self._steps(line)
        bends, slants = sum(one != other for one, other in pairwise(steps)), sum(map(all, steps))
        return bends + slants - 4 * len(line) + 4 * self._chance.fraction()

    def _points(self, line: Line) -> list[tuple[int, int]]:
        """The centres of the cells and of the steps, in half cells. Two steps that cross have one centre."""
        couples = [*zip(line, line), *pairwise(line)]
        return [(a // self._side + b // self._side, a % self._side + b % self._side) for a, b in couples]
