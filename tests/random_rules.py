"""Seeded rules of every kind, and every small grid to try them on."""

from functools import cache
from itertools import permutations

from gridproof import InputError, Sudoku
from gridproof import rules as r
from gridproof.formats.variants import keys
from gridproof.puzzles.variants import storing

_IN_FPUZZLES = {*keys.KEY_OF, *map(type, (*keys.FLAGS.values(), *keys.NEGATIVES.values()))}
#: The rules that primitives and version 2 of certificates can state.
KINDS = {name: kind for name, kind in storing.KINDS.items() if kind in _IN_FPUZZLES or kind is r.OneOf}

JIGSAWS = {
    3: "AAB ABB CCC",
    4: "AAAB CABB CCDB CDDD",
    5: "AAABB AABBB CCCDD CEEDD CEEED",
    6: "AAAABB CAABBB CCCDDB CCEDDD EEEFFD EEFFFF",
}


def scattered(random, side, count):
    return random.sample([(row, column) for row in range(1, side + 1) for column in range(1, side + 1)], count)


def walk(random, side, length):
    """By king's moves. It may cross itself, and now and then it is closed into a loop."""
    cells = scattered(random, side, 1)
    while len(cells) < length:
        step = tuple(place + random.randint(-1, 1) for place in cells[-1])
        is_new = step not in cells or (step != cells[-1] and random.random() < 0.1)
        cells += [step] * (is_new and min(step) >= 1 and max(step) <= side)
    return cells + cells[:1] * (length > 2 and random.random() < 0.1)


def neighbours(random, side):
    pair = [(row := random.randint(1, side), column := random.randint(1, side - 1)), (row, column + 1)]
    return random.sample(pair if random.random() < 0.5 else [cell[::-1] for cell in pair], 2)


def random_rule(name, side, random):
    """It fits any grid of this side in which every cell has a region."""
    kind, digit = KINDS[name], lambda: random.randint(1, side)
    few = scattered(random, side, random.randint(1, min(side, 5)))
    line = walk(random, side, random.randint(getattr(kind, "fewest", 1), 6))
    edge = tuple(random.sample([random.choice([0, side + 1]), digit()], 2))
    clues = {
        r.Diagonal: lambda: [random.choice(["rising", "falling"])],
        r.Cage: lambda: [few, random.choice([None, *[sum(random.sample(range(1, side + 1), len(few)))] * 4, digit()])],
        r.Clone: lambda: [few[:2], scattered(random, side, len(few[:2]))],
        r.Difference: lambda: [neighbours(random, side), random.randint(1, 3)],
        r.Ratio: lambda: [neighbours(random, side), random.randint(2, 3)],
        r.XV: lambda: [neighbours(random, side), random.choice("XVV")],
        r.Quadruple: lambda: [scattered(random, side, 4), [digit() for _ in range(random.randint(1, 4))]],
        r.Whispers: lambda: [line, random.choice([None, 1, 2])],
        r.Sandwich: lambda: [edge, sum(random.sample(range(2, side), random.randint(0, side - 2)))],
        r.XSum: lambda: [edge, random.randint(1, side * (side + 1) // 2)],
        r.Skyscraper: lambda: [edge, digit()],
        r.OneOf: lambda: [few, [[digit() for _ in few] for _ in range(min(side ** len(few) // 2, 200))]],
        r.Arrow: lambda: [few[:2], walk(random, side, 5)] if side <= 9 and digit() == 1 else [few[:1], line[:3]],
    }
    if kind is r.LittleKiller:
        return _little_killer(random, side)
    if kind in clues:
        return kind(*clues[kind]())
    return kind(line if getattr(kind, "may_revisit", False) else few[:3]) if hasattr(kind, "fewest") else kind()


def _little_killer(random, side):
    layout = r.Layout(side, (), ())
    while True:
        at, direction = (random.randint(0, side + 1) for _ in "rc"), random.choice(["UL", "UR", "DL", "DR"])
        try:
            (probe := r.LittleKiller(tuple(at), direction, 1)).check(layout)
        except InputError:
            continue
        return r.LittleKiller(probe.at, direction, sum(random.randint(1, side) for _ in probe.sight(layout)))


def rule_true_of(grid, name, random, tries=200):
    """A rule of this kind that the filled puzzle obeys, or None."""
    drawn = (random_rule(name, grid.side, random) for _ in range(tries))
    return next((rule for rule in drawn if not any(grid.with_rules(rule).violations(grid.cells))), None)


@cache
def latin_squares(side):
    squares = [()]
    for _ in range(side):
        rows = list(permutations(range(1, side + 1)))
        squares = [
            (*square, row)
            for square in squares
            for row in rows
            if all(a != b for earlier in square for a, b in zip(earlier, row))
        ]
    return [bytes(digit for row in square for digit in row) for square in squares]


@cache
def _grids(side, regions):
    bare = Sudoku(bytes(side**2), regions=regions)
    return [grid for grid in latin_squares(side) if not any(bare.violations(grid))]


def brute_force(puzzle):
    """By the checker alone, for a side of 3 or 4."""
    return [grid for grid in _grids(puzzle.side, puzzle.regions) if not any(puzzle.violations(grid))]
