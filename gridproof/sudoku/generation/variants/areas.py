"""Killer cages and jigsaw regions: connected areas of a solved grid, with no digit twice. A cell is its index."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from gridproof.puzzles.sudoku import Sudoku

from .chance import Chance

#: Cages first grow to one of these sizes. A cell that is left alone may then make one larger, up to the last.
_SIZES, _LARGEST = (2, 2, 3, 3, 3, 4, 4, 5), 5
_ROUNDS_FOR_EACH_DIGIT = 12

Cages = list[frozenset[int]]


def cages(solution: bytes, side: int, image: Sequence[int], chance: Chance) -> list[list[int]]:
    """They cover the grid. `image` is where the symmetry takes each cell."""
    cage_of = [frozenset([cell]) for cell in range(side**2)]
    largest = min(_LARGEST, side - 1)
    for edge in chance.shuffled(edges(side)):
        cage_of = _joined(cage_of, edge, image, solution, min(chance.one_of(_SIZES), largest))
    for size in range(3, largest + 1):
        for edge in chance.shuffled(edges(side)):
            if any(len(cage_of[cell]) == 1 for cell in edge):
                cage_of = _joined(cage_of, edge, image, solution, size)
    return sorted(map(sorted, set(cage_of)))


def _joined(before: Cages, edge: tuple[int, int], image: Sequence[int], solution: bytes, largest: int) -> Cages:
    """Without the wall at this edge and its images; or as before, if a cage would be too large or repeat a digit."""
    cage_of, (one, other) = list(before), edge
    while cage_of[one] != cage_of[other]:
        cage = cage_of[one] | cage_of[other]
        if len(cage) > largest or len({solution[cell] for cell in cage}) < len(cage):
            return before
        for cell in cage:
            cage_of[cell] = cage
        one, other = image[one], image[other]
    return cage_of


def jigsaw(boxed: Sudoku, solution: bytes, chance: Chance) -> tuple[Sudoku, bytes] | None:
    """The boxes trade cells, so there is always a solution. None if a region is still a box, a row or a column."""
    side, grid = boxed.side, list(solution)
    plain = [set(house) for house in boxed.houses()]
    regions = [set(box) for box in plain[2 * side :]]
    for _ in range(_ROUNDS_FOR_EACH_DIGIT * side):
        _trade(regions, grid, side, plain, chance)
        swapped = _kempe_swapped(regions, grid, side, chance)
        if not boxed.rules or not any(_divided(boxed, regions).violations(bytes(swapped))):
            grid = swapped
    return None if any(region in plain for region in regions) else (_divided(boxed, regions), bytes(grid))


def _divided(boxed: Sudoku, regions: list[set[int]]) -> Sudoku:
    letters = {cell: chr(ord("A") + number) for number, region in enumerate(regions) for cell in region}
    return Sudoku(boxed.cells, regions="".join(letters[cell] for cell in sorted(letters)), rules=boxed.rules)


def _trade(regions: list[set[int]], grid: list[int], side: int, plain: list[set[int]], chance: Chance) -> None:
    """Neighbouring regions swap their cells of one digit, if both stay in one piece. A swap for the worse is rare."""
    beside = neighbours(side)
    home = {cell: region for region in regions for cell in region}
    for given, touched in chance.shuffled((cell, other) for cell in range(side**2) for other in beside[cell]):
        giver, taker = home[given], home[touched]
        if giver is taker:
            continue
        taken = next(cell for cell in taker if grid[cell] == grid[given])
        after = giver ^ {given, taken}, taker ^ {given, taken}
        if giver.isdisjoint(beside[taken]) or not all(_in_one_piece(region, side) for region in after):
            continue
        gain = sum(_shape_score(region, side, plain) for region in after)
        gain -= sum(_shape_score(region, side, plain) for region in (giver, taker))
        if chance.fraction() < 2.0**gain:
            giver ^= {given, taken}
            taker ^= {given, taken}
            home[given], home[taken] = taker, giver


def _shape_score(region: set[int], side: int, plain: list[set[int]]) -> int:
    """A region should be compact, and yet differ in a third of its cells from each box, row and column."""
    inner_edges = sum(other in region for cell in region for other in neighbours(side)[cell]) // 2
    likeness = max(len(region & house) for house in plain)
    return inner_edges - 3 * max(likeness - 2 * side // 3, 0)


def _kempe_swapped(regions: list[set[int]], grid: list[int], side: int, chance: Chance) -> list[int]:
    """Swap two digits in every house that one cell's change reaches (a Kempe chain). That opens new trades."""
    grid = list(grid)
    home = {cell: region for region in regions for cell in region}
    for _ in range(side):
        start = chance.one_of(range(side**2))
        pair = grid[start], chance.one_of(range(1, side + 1))
        holders = [cell for cell, digit in enumerate(grid) if digit in pair]

        def seen_from(cell: int, holders: list[int] = holders) -> Iterator[int]:
            for other in holders:
                if other // side == cell // side or other % side == cell % side or other in home[cell]:
                    yield other

        for cell in _reached(start, seen_from):
            grid[cell] = sum(pair) - grid[cell]
    return grid


def _in_one_piece(region: set[int], side: int) -> bool:
    return _reached(min(region), lambda cell: region.intersection(neighbours(side)[cell])) == region


def _reached(start: int, steps: Callable[[int], Iterable[int]]) -> set[int]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(steps(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def edges(side: int) -> list[tuple[int, int]]:
    """Each two cells that share an edge, once."""
    across = [(cell, cell + 1) for cell in range(side**2) if (cell + 1) % side]
    return across + [(cell, cell + side) for cell in range(side**2 - side)]


@cache
def neighbours(side: int) -> list[list[int]]:
    beside: list[list[int]] = [[] for _ in range(side**2)]
    for one, other in edges(side):
        beside[one].append(other)
        beside[other].append(one)
    return beside
