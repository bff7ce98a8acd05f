"""Each lowering against its rule's `violations`, in both directions.

A lowering that removes solutions would make every solver agree on a false "unique", and no checker could tell.
"""

from dataclasses import replace
from itertools import permutations, product
from random import Random

import pytest
from random_rules import JIGSAWS, KINDS, brute_force, random_rule

from gridproof import Sudoku
from gridproof import rules as r
from gridproof.rules import primitives as p

#: These rules' lowerings may rely on the houses, or read the whole grid.
OUTSIDE = ("sandwich", "x-sum", "skyscraper")
WHOLE_GRID = (
    "diagonal", "anti-knight", "anti-king", "disjoint-groups", "non-consecutive", "negative-ratio", "negative-xv",
    "row-indexer", "column-indexer", "box-indexer", "minimum", "maximum", "little-killer", *OUTSIDE,
)  # fmt: skip


def obeys(grid, primitive):
    """What each primitive means."""
    digits = [grid[cell] for cell in getattr(primitive, "cells", ())]
    match primitive:
        case p.Allowed(cell, allowed):
            return grid[cell] in allowed
        case p.Distinct():
            return len(set(digits)) == len(digits)
        case p.Table(_, rows):
            return tuple(digits) in rows
        case p.Sum(_, weights, total, when):
            return any(grid[cell] != digit for cell, digit in when) or sum(map(int.__mul__, digits, weights)) == total
        case p.DistinctSum(_, total):
            return len(set(digits)) == len(digits) and sum(digits) == total
        case p.DigitSet(_, sets):
            return len(set(digits)) == len(digits) and set(digits) in sets
        case p.AtLeast(_, digit, times):
            return digits.count(digit) >= times
    state = 0
    for digit, layer in zip(digits, primitive.layers, strict=True):
        state = next((to for start, read, to in layer if (start, read) == (state, digit)), None)
    return state == 0


def verdicts(puzzle, grids):
    """The pairs (the rules accept, the primitives accept) that occur."""
    layout, lowered = puzzle.layout, puzzle.primitives()
    assert all(len(set(each.cells)) == len(each.cells) for each in lowered if hasattr(each, "cells"))
    filled = (r.Grid(layout.side, layout.regions, layout.rules, grid) for grid in grids)
    return {
        (not any(any(rule.violations(grid)) for rule in puzzle.rules), all(obeys(grid.values, x) for x in lowered))
        for grid in filled
    }


def fillings(side, cells, rows):
    grid = [1] * side**2
    for digits in rows:
        for (row, column), digit in zip(cells, digits):
            grid[(row - 1) * side + column - 1] = digit
        yield grid


AGREE = {(True, True), (False, False)}


@pytest.mark.parametrize("name", sorted(KINDS.keys() - set(WHOLE_GRID)))
def test_on_every_filling_of_a_rule_s_cells(name):
    random, seen = Random(name), set()
    for side in (3, 4, 5, 6, 9, 16):
        tried = 0
        for rule in (random_rule(name, side, random) for _ in range(40)):
            cells = sorted({*rule.cells, *getattr(rule, "circle", ()), *getattr(rule, "copies", ())})
            if tried + side ** len(cells) <= (4100 if name in ("between", "lockout", "double-arrow") else 1500):
                tried += side ** len(cells)
                rows = product(range(1, side + 1), repeat=len(cells))
                seen |= verdicts(
                    Sudoku(bytes(side**2), regions=JIGSAWS.get(side), rules=[rule]), fillings(side, cells, rows)
                )
    assert seen == AGREE


@pytest.mark.parametrize("name", WHOLE_GRID)
def test_on_every_small_grid(name):
    random, seen = Random(name), set()
    for side, regions in ((3, JIGSAWS[3]), (4, None), (4, JIGSAWS[4]), *[(4, ())] * (name[:3] not in ("dis", "box"))):
        bare = Sudoku(bytes(side**2), regions=regions)
        for rule in {random_rule(name, side, random) for _ in range(3)}:
            seen |= verdicts(bare.with_rules(rule), brute_force(bare))
    assert seen <= AGREE
    assert (False, False) in seen


@pytest.mark.parametrize(
    ("kind", "clues"), [(r.Sandwich, range(16)), (r.XSum, range(1, 23)), (r.Skyscraper, range(1, 8))]
)
def test_every_outside_clue_on_every_row(kind, clues):
    row, seen = [(2, column) for column in range(1, 7)], set()
    for clue in clues:
        puzzle = Sudoku.empty("2x3", rules=[kind((2, 7 * (clue % 2)), clue)])
        seen |= verdicts(puzzle, fillings(6, row, permutations(range(1, 7))))
    assert seen == AGREE


@pytest.mark.parametrize(
    ("rules", "background"),
    [
        ([r.NonConsecutive()], (1, 3)),
        ([r.NonConsecutive(), r.Ratio("r1c1 r1c2")], (1, 3)),
        ([r.NonConsecutive(), r.Difference("r2c1 r1c1")], (1, 3)),
        ([r.NegativeRatio(), r.Difference("r1c1 r1c2", 2)], (5, 7)),
        ([r.NegativeRatio(), r.Ratio("r1c2 r1c1", 3)], (5, 7)),
        ([r.NegativeXV(), r.XV("r1c1 r1c2", "X")], (1, 2)),
        ([r.Minimum("r1c1"), r.Minimum("r1c2")], (5, 7)),
        ([r.Maximum("r1c1 r1c2"), r.Minimum("r2c1")], (5, 7)),
    ],
    ids=str,
)
def test_rules_that_look_at_other_rules(rules, background):
    """A corner takes every filling, against a chequered background that breaks none of them."""

    def grids():
        for a, b, c in product(range(1, 10), range(1, 10), (2, 4, 6, 9)):
            grid = [background[cell % 2] for cell in range(81)]
            grid[0], grid[1], grid[9] = a, b, c
            yield grid

    assert verdicts(Sudoku.empty(rules=rules), grids()) == AGREE


@pytest.mark.parametrize(("rule", "steps"), [(r.AntiKnight(), {(1, 2), (2, 1)}), (r.AntiKing(), {(1, 1)})], ids=str)
def test_moves_on_a_full_size_grid(rule, steps):
    puzzle, places = Sudoku.empty(rules=[rule]), [divmod(cell, 9) for cell in range(81)]
    pairs = ((a, b) for a, b in permutations(range(81), 2) if a < b)
    wanted = {(a, b) for a, b in pairs if tuple(abs(x - y) for x, y in zip(places[a], places[b])) in steps}
    assert {tuple(sorted(each.cells)) for each in puzzle.primitives()} == wanted


@pytest.mark.parametrize(("step", "fault"), [(2, (True, False)), (0, (False, True))])
def test_a_wrong_lowering_is_caught_whichever_way_it_errs(step, fault):
    class Wrong(r.Thermo):
        def lower(self, layout):
            yield r.lowering.relation(layout, self.cells, lambda a, b: a + step <= b)

    puzzle = Sudoku.empty("2x2", rules=[Wrong("r2c2 r3c3")])
    assert verdicts(puzzle, brute_force(replace(puzzle, rules=()))) - AGREE == {fault}
