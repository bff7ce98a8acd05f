"""Seeded rules of every kind, and every small grid to try them on."""

from contextlib import suppress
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


def rule_on(layout, kind, random):
    """A rule of any kind for a small grid of any shape. It may well not fit, so that `check` refuses it."""
    digits, everywhere = list(layout.digits), [cell for cell in layout.shape.cells if cell.board != "region"]

    def digit():
        return random.choice(digits)

    def cell():
        return random.choice(everywhere)

    def few(least=1):
        return random.sample(everywhere, random.randint(least, min(4, len(everywhere))))

    def line(least=1, cells=everywhere):
        return (
            random.choices(cells, k=random.randint(least, 4))
            if random.random() < 0.2
            else random.sample(cells, random.randint(least, 4))
        )

    def total():
        return digit() + digit() * random.randint(0, 2)

    def coin():
        return random.random() < 0.5

    def inner():
        kinds = [r.Cage, r.Sum, r.Lunchbox, r.XSum, r.Difference, r.Regex, r.Quadruple, r.AnyOf, r.AllOf, r.OneOf]
        return [rule_on(layout, random.choice(kinds), random) for _ in range(random.choice([0, 1, 2, 2]))]

    def pattern(depth):
        if not depth:
            return random.choice([".", ".", str(digit()), f"[^{digit()}]", f"[{digits[0]}-{digit()}]"])
        one, other = pattern(depth - 1), pattern(depth - 1)
        return random.choice(
            [one + other, f"({one}|{other})", f"({one}){random.choice(['*', '+', '?', '{1,2}', '{2,}'])}"]
        )

    def automaton():
        moves = [
            (state, each, random.randrange(3))
            for state in (0, 1, 2, 0)
            for each in (*digits, -1)
            if random.random() < 0.8
        ]
        return [
            line(),
            random.sample(range(3), random.randint(1, 2)),
            moves,
            [random.randrange(3)],
            [1] * random.randrange(3),
        ]

    def groups():
        size = random.randint(1, 2)
        return [random.sample(everywhere, size) for _ in range(random.randint(2, 3))]

    start = random.choice(layout.cells)
    pair = [start, random.choice(layout.neighbours(start))] if coin() else random.sample(everywhere, 2)
    rows, columns = layout.shape.rows, layout.shape.columns
    edge = random.choice([(start.row, 0), (start.row, columns + 1), (0, start.column), (rows + 1, start.column)])
    clues = {
        r.Diagonal: lambda: [random.choice(["rising", "falling"])],
        r.NonConsecutive: lambda: [coin()],
        r.EverySquare: lambda: [[random.sample(digits, 2), [digit()]]],
        r.Cage: lambda: [few(), random.choice([None, total()])],
        r.Clone: lambda: [pair, random.sample(everywhere, 2)],
        r.XV: lambda: [pair, 5],
        r.Greater: lambda: [pair],
        r.Quadruple: lambda: [few(), [digit() for _ in range(random.randint(1, 3))]],
        r.Modular: lambda: [line(), random.randint(1, 4)],
        r.SumLine: lambda: [line(), total(), coin()],
        r.Sum: lambda: [cells := line(), total(), random.choice([None, [random.randint(-2, 2) for _ in cells]])],
        r.Arrow: lambda: [few()[: random.randint(1, 2)], line()],
        r.LittleKiller: lambda: [edge, random.choice(["UL", "UR", "DL", "DR"]), total()],
        r.FullRank: lambda: [edge, random.randint(1, 4 * rows), coin()],
        r.OneOf: lambda: [cells := few(), [[digit() for _ in cells] for _ in range(3 ** len(cells))]],
        r.Counts: lambda: [line(), {digit(): random.randint(0, 2), digit(): 1}, coin()],
        r.CountDistinct: lambda: [cell(), line()],
        r.ValueIndexer: lambda: [cell(), cell(), line()],
        r.Pairs: lambda: [line(), [(digit(), digit()) for _ in range(12)], coin()],
        r.Regex: lambda: [line(), pattern(3)],
        r.NFA: automaton,
        r.Connected: lambda: [
            random.sample(digits, 2),
            random.choice(["", "", "A"]),
            random.choice([None, None, 2, 4, 6]),
        ],
        r.ChaosArrow: lambda: [
            cell(),
            [[start, *line(cells=layout.cells)[:2]] for _ in range(2)],
            random.randint(0, 1),
        ],
        r.ChaosCount: lambda: [cell(), line(cells=layout.cells), random.randint(0, 1)],
        **dict.fromkeys([r.Difference, r.Ratio], lambda: [pair, random.randint(1, 2)]),
        **dict.fromkeys([r.Whispers, r.Lockout], lambda: [line(2), random.choice([None, 1, 2])]),
        **dict.fromkeys([r.Lunchbox, r.RellikCage], lambda: [few(), total() * coin()]),
        **dict.fromkeys([r.Sandwich, r.XSum], lambda: [edge, total() * coin()]),
        **dict.fromkeys([r.Skyscraper, r.HiddenSkyscraper, r.NumberedRoom], lambda: [edge, digit()]),
        **dict.fromkeys([r.SameDigits, r.EqualSums], lambda: [groups()]),
        **dict.fromkeys([r.AnyOf, r.AllOf], lambda: [inner()]),
    }
    if kind in clues:
        return kind(*clues[kind]())
    return kind(line(kind.fewest) if kind.may_revisit else few()) if hasattr(kind, "fewest") else kind()


def puzzles_with(kind, grids, random, each=1):
    """So many puzzles for each of the grids that can take a rule of this kind."""
    for grid in grids:
        made = []
        for _ in range(10 * each):
            with suppress(InputError):
                made += [grid.with_rules(rule_on(grid.layout, kind, random))] if len(made) < each else []
        yield from made
