"""SudokuMaker's links. The meaning of each type is written out again here, and compared on every 4x4 grid."""

import copy
import json
import random
from functools import cache
from itertools import pairwise, permutations, product
from urllib.parse import quote

import pytest
from support import shared

import gridproof as gp
from gridproof import rules as r
from gridproof.formats.variants import lz
from gridproof.formats.variants.sudokumaker.constraints import TYPES

CODE = {name: code for code, name in TYPES.items()}
BOXES = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3]
NEIGHBOURS = [(a, b) for a in range(16) for b in range(16) if b - a == 4 or (b - a == 1 and b % 4)]


def of(type, **fields):
    return {"type": CODE[type], **fields}


def document(*constraints, regions=BOXES, **fields):
    usual = [of("Givens"), *([of("Regions", regions=regions)] if regions else [])]
    board = {} if "width" in fields else {"size": 4}
    puzzle = board | {"cells": [{}] * 16, "constraints": [*usual, *constraints]} | fields
    return {"formatVersion": "1.5.0", "puzzle": puzzle}


def link(written):
    return "https://sudokumaker.app/?puzzle=" + lz.pack(json.dumps(written)).rstrip("=").replace("/", "-")


def read(*constraints, **fields):
    return gp.read_sudoku(link(document(*constraints, **fields)))


def mask(*digits):
    return sum(1 << digit for digit in digits)


@cache
def squares():
    """Every Latin square of side 4, so that a rule is tried on grids that break the boxes too."""
    rows = [[]]
    for _ in range(4):
        longer = ([*above, row] for above in rows for row in permutations(range(1, 5)))
        rows = [each for each in longer if all(len(set(column)) == len(each) for column in zip(*each))]
    return [sum(each, ()) for each in rows]


def unmarked(grid, *marked):
    return [sorted((grid[a], grid[b])) for a, b in NEIGHBOURS if (a, b) not in marked]


def is_run(digits):
    return sorted(digits) == list(range(min(digits), min(digits) + len(digits)))


MEANINGS = [
    (of("DiagonalMinus"), lambda g: len({g[0], g[5], g[10], g[15]}) == 4),
    (of("DiagonalPlus"), lambda g: len({g[3], g[6], g[9], g[12]}) == 4),
    (of("Even", cells=[1, 6]), lambda g: g[1] % 2 == g[6] % 2 == 0),
    (of("Odd", cells=[4]), lambda g: g[4] % 2),
    (of("Maximum", cells=[0, 1]), lambda g: g[0] > g[4] and g[1] > max(g[2], g[5])),
    (of("Minimum", cells=[3]), lambda g: g[3] < min(g[2], g[7])),
    (of("Difference", clues=[{"edge": 1, "value": 2}]), lambda g: abs(g[0] - g[1]) == 2),
    (of("Ratio", clues=[{"edge": 14}]), lambda g: g[6] == 2 * g[10] or g[10] == 2 * g[6]),
    (of("XV", clues=[{"edge": 9, "value": 5}]), lambda g: g[4] + g[5] == 5),
    (of("XV", clues=[], negative=[3]), lambda g: [1, 2] not in unmarked(g)),
    (of("Difference", clues=[], negative=[3]), lambda g: [1, 4] not in unmarked(g)),
    (
        of("Ratio", clues=[{"edge": 1, "value": 2}], negative=[3]),
        lambda g: sorted(g[:2]) in ([1, 2], [2, 4]) and [1, 3] not in unmarked(g, (0, 1)),
    ),
    (of("Thermometer", thermometers=[[0, 1, 6]]), lambda g: g[0] < g[1] < g[6]),
    (of("Thermometer", thermometers=[[0, 1, 6]], slow=True), lambda g: g[0] <= g[1] <= g[6]),
    (of("KillerCages", cages=[{"cells": [1, 6], "value": 6}]), lambda g: {g[1], g[6]} == {2, 4}),
    (of("KillerCages", cages=[{"cells": [1, 6], "value": 0}]), lambda g: g[1] != g[6]),
    (of("Clone", groups=[[0, 6, 9], [3]]), lambda g: g[0] == g[6] == g[9]),
    (of("Quadruple", clues=[{"corner": 7, "digits": [1, 1]}]), lambda g: [g[1], g[2], g[5], g[6]].count(1) == 2),
    (of("Quadruple", clues=[{"corner": 1, "digits": [3]}]), lambda g: 3 in g[:2]),
    (
        of("LookAndSayCages", cages=[{"cells": [1, 2, 5, 6], "value": "1203"}]),
        lambda g: [g[1], g[2], g[5], g[6]].count(2) == 1 and 3 not in (g[1], g[2], g[5], g[6]),
    ),
    (of("DifferentValues", cells=[0, 6, 11]), lambda g: len({g[0], g[6], g[11]}) == 3),
    (of("CountingCircles", cells=[0, 6, 7]), lambda g: sorted((g[0], g[6], g[7])) == [1, 2, 2]),
    (of("Renban", lines=[[1, 6], [6, 11]]), lambda g: is_run([g[1], g[6], g[11]])),
    (of("Renban", lines=[[0, 1], [6, 11]]), lambda g: is_run(g[:2]) and is_run([g[6], g[11]])),
    (of("Whisper", lines=[[0, 1, 6]], minDifference=3), lambda g: abs(g[0] - g[1]) == abs(g[1] - g[6]) == 3),
    (of("Palindrome", lines=[[1, 5, 6]]), lambda g: g[1] == g[6]),
    (of("BetweenLines", lines=[[0, 1, 6], [8, 9]]), lambda g: g[0] < g[1] < g[6] or g[0] > g[1] > g[6]),
    (of("Sequence", lines=[[0, 1, 6, 11]]), lambda g: g[1] - g[0] == g[6] - g[1] == g[11] - g[6]),
    (
        of("LockoutLines", lines=[[0, 1, 6]]),
        lambda g: abs(g[0] - g[6]) >= 2 and not min(g[0], g[6]) <= g[1] <= max(g[0], g[6]),
    ),
    (of("DoubleArrow", lines=[[0, 1, 6, 7]]), lambda g: g[0] + g[7] == g[1] + g[6]),
    (
        of("Arrow", bulbsWithArrows=[{"bulbCells": [5], "arrows": [[5, 6, 7], [5, 8]]}]),
        lambda g: g[5] == g[6] + g[7] == g[8],
    ),
    (
        of("Arrow", bulbsWithArrows=[{"bulbCells": [1, 0], "arrows": [[1, 4, 5, 6, 7, 11]]}]),
        lambda g: 10 * g[0] + g[1] == 10 + g[11],
    ),
    (
        of("EntropyLines", lines=[[0, 1, 6]], groups=[mask(0, 2, 4), mask(1, 3)]),
        lambda g: g[0] % 2 != g[1] % 2 != g[6] % 2,
    ),
    (
        of("EntropyLines", lines=[[0, 1, 6]], groups=[mask(1), mask(2, 3, 4)]),
        lambda g: (g[0] == 1) != (g[1] == 1) != (g[6] == 1),
    ),
    (
        of("EntropyLines", lines=[[0, 1, 6, 11]], groups=[mask(1), mask(2), mask(3, 4)]),
        lambda g: all({min(g[cell], 3) for cell in run} == {1, 2, 3} for run in ([0, 1, 6], [1, 6, 11])),
    ),
    (
        of("EntropyLines", lines=[[0, 1, 6]], groups=[mask(1), mask(2, 3), mask(4)]),
        lambda g: {1, 4} < {g[0], g[1], g[6]},
    ),
    (
        of("GlobalEntropy", groups=[mask(1, 2), mask(3, 4)]),
        lambda g: all(len({g[at + step] > 2 for step in (0, 1, 4, 5)}) == 2 for at in range(11) if at % 4 < 3),
    ),
    (of("LittleKillers", clues=[{"outerCell": 2, "diagonal": -1, "value": 4}]), lambda g: g[2] + g[7] == 4),
    (of("LittleKillers", clues=[{"outerCell": 3, "diagonal": 1, "value": 4}]), lambda g: g[1] + g[4] == 4),
    (of("SandwichSums", clues=[{"outerCell": 6, "value": 0}]), lambda g: abs(g.index(1) - g.index(4)) == 1),
    (of("XSums", clues=[{"outerCell": 11, "value": 5}, {"outerCell": 1}]), lambda g: (g[3], g[2]) == (2, 3)),
    (of("XSums", clues=[{"outerCell": 0, "diagonal": -1, "value": 6}]), lambda g: sum(g[::5][: g[0]]) == 6),
    (of("Skyscrapers", clues=[{"outerCell": 31, "value": 1}]), lambda g: g[12] == 4),
    (of("NumberedRooms", clues=[{"outerCell": 6, "value": 3}]), lambda g: g[g[0] - 1] == 3),
    (of("RowIndexer", cells=[4]), lambda g: g[4 * g[4] - 4] == 2),
    (of("ColumnIndexer", cells=[2]), lambda g: g[g[2] - 1] == 3),
]


def allowed(puzzle):
    return {grid for grid in squares() if not any(puzzle.violations(bytes(grid)))}


@pytest.mark.parametrize(("constraint", "holds"), MEANINGS, ids=[TYPES[each["type"]] for each, _ in MEANINGS])
def test_a_constraint_allows_the_grids_that_it_should(constraint, holds):
    expected = set(filter(holds, squares()))
    assert 0 < len(expected) < len(squares())
    assert allowed(read(constraint, regions=None)) == expected


@pytest.mark.parametrize(
    ("lines", "is_pooled", "holds"),
    [
        ([[0, 1, 2]], False, lambda g: g[0] + g[1] == g[2]),
        ([[0, 1, 2], [2, 5, 8]], False, lambda g: g[0] + g[1] == g[2] == g[5] == g[8]),
        ([[0, 1], [1, 2], [1, 6]], False, lambda g: g[0] + g[1] == g[2] == g[6]),
        ([[1, 2, 5]], True, lambda g: g[1] + g[5] == g[2]),
        ([[1, 2, 6, 5, 1]], False, lambda g: g[1] + g[5] == g[2] + g[6]),
    ],
)
def test_region_sum_lines_that_meet_are_one(lines, is_pooled, holds):
    puzzle = read(of("RegionSumLine", lines=lines, singleRegionTotals=is_pooled))
    assert allowed(puzzle) == set(filter(holds, allowed(read())))


WHITE, BLACK = {"clues": [{"edge": 1, "value": 1}]}, {"clues": [{"edge": 2, "value": 2}]}


@pytest.mark.parametrize(
    ("constraints", "negative"),
    [
        ([of("Nonconsecutive"), of("Difference", **WHITE)], r.NonConsecutive()),
        ([of("Nonconsecutive"), of("Ratio", **BLACK, overrideNegativeDifferences=True)], r.NonConsecutive()),
        ([of("Nonconsecutive"), of("Ratio", **BLACK)], r.NonConsecutive(despite_dots=True)),
        (
            [of("Ratio", **BLACK, negative=[2]), of("Difference", **WHITE, overrideNegativeRatios=True)],
            r.NegativeRatio(),
        ),
        ([of("XV", negative=[10, 5])], r.NegativeXV()),
    ],
)
def test_a_negative_constraint_is_the_usual_rule_where_that_says_the_same(constraints, negative):
    assert read(*constraints).rules[-1] == negative


def test_a_white_dot_that_overrides_nothing_leaves_its_edge_under_the_negative_ratio():
    puzzle = read(of("Ratio", **BLACK, negative=[2]), of("Difference", **WHITE))
    barred = {puzzle.layout.indices(rule.cells) for rule in puzzle.layout.rules_of(r.Pairs)}
    assert barred == set(NEIGHBOURS) - {(1, 2)}


def test_flags_and_usual_lines_keep_their_own_rules():
    nine = {"size": 9, "cells": [{}] * 81, "regions": [row // 3 * 3 + at // 3 for row in range(9) for at in range(9)]}
    thirds, remainders = [mask(1, 2, 3), mask(4, 5, 6), mask(7, 8, 9)], [mask(3, 6, 9), mask(1, 4, 7), mask(2, 5, 8)]
    lines = [of("EntropyLines", lines=[[0, 1, 2]], groups=groups) for groups in (thirds, remainders)]
    flags, cells = [of("Antiking"), of("Antiknight"), of("DisjointGroups")], "r1c1 r1c2 r1c3"
    expected = r.AntiKing(), r.AntiKnight(), r.DisjointGroups(), r.Entropic(cells), r.Modular(cells), r.RegionSum(cells)
    assert read(*flags, *lines, of("RegionSumLine", lines=[[0, 1, 2]]), **nine) == gp.Sudoku.empty(rules=expected)


def custom(*constraints, width=3, height=1, regions=None, **fields):
    cells = [{}] * (width * height)
    return read(
        *constraints, regions=regions, **{"type": "custom", "width": width, "height": height, "cells": cells} | fields
    )


def count(puzzle):
    return gp.solve(puzzle, count=True, backend="cadical195").count


def test_a_custom_board_has_nine_digits_and_only_the_rules_that_it_lists():
    assert custom().shape == r.Shape(1, 3, range(1, 10), raw=True)
    assert count(custom(maxDigit=3)) == 27
    assert count(custom(of("SudokuRules"), minDigit=0, maxDigit=3)) == 24
    assert count(custom(width=4, maxDigit=2, regions=[0, 0, 1, -1])) == 8
    assert str(custom(minDigit=0, cells=[{"given": True, "value": 0}, {"value": 5}, None])) == "0.."


@pytest.mark.parametrize("total", range(5))
def test_an_x_sum_where_digits_repeat_and_start_at_0(total):
    puzzle = custom(of("XSums", clues=[{"outerCell": 5, "value": total}]), minDigit=0, maxDigit=3)
    assert count(puzzle) == sum(sum(row[: row[0]]) == total for row in product(range(4), repeat=3))


def test_a_sandwich_on_a_short_line_has_the_lowest_and_highest_digits_of_the_puzzle():
    assert count(custom(of("SudokuRules"), of("SandwichSums", clues=[{"outerCell": 5, "value": 3}]))) == 2


SCRIPT = of("Custom", definition={"name": "Knight sums", "backend": {"type": "code", "code": "throw 1"}})


@pytest.mark.parametrize(
    ("written", "message", "way_round"),
    [
        (document(SCRIPT), "constraint 3: 'Knight sums' is custom JavaScript", "Custom"),
        (document({"type": 777}), "the type 777 is unknown", "777"),
        (document(of("Renban", lines=[], wraps=True)), r"\(Renban\): unknown key 'wraps'", "wraps"),
        (document(of("KillerCages", cages=[{"cells": [0], "repeats": 1}])), "unknown key 'repeats'", "repeats"),
        (document(of("SudokuRules", areas=[{"x": 0}])), "unknown key 'areas'", "areas"),
        (document(cells=[{}] * 15 + [{"allowed": 6}]), "cells: unknown key 'allowed'", "allowed"),
        (document(toroidal=True), "unknown key 'toroidal'", "toroidal"),
    ],
)
def test_what_may_be_a_rule_is_refused_by_name_unless_it_is_ignored(written, message, way_round):
    with pytest.raises(gp.InputError, match=f"{message}.*--ignore-rule"):
        gp.read_sudoku(link(written))
    puzzle = gp.read_sudoku(link(written), ignore_rules=[way_round])
    assert puzzle.origin.remarks == (f"solved without {way_round}, as asked",)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (document() | {"formatVersion": "2.0.0"}, "only version 1"),
        (document(cells=[{}] * 15), "there are 15, not 16"),
        (document(cells=[{"given": True, "value": 5}] * 16), "the given 5 is outside 1 to 4"),
        (document(cells=[{"given": True, "value": 1}] * 16, constraints=[]), "Givens is switched off"),
        (document(of("Odd", cells=[-1])), "no cell -1"),
        (document(of("XV", clues=[{"edge": 0, "value": 5}])), "the edge 0 is not between two cells"),
        (document(of("Maximum", cells=[0]), of("Maximum", cells=[1])), "touches"),
        (document(of("EntropyLines", groups=[6, 12])), "a digit is in two groups"),
        (document(of("LookAndSayCages", cages=[{"cells": [0], "value": "123"}])), "pairs of digits"),
        (document(*[of("Antiking")] * 500), "limit of 500 constraints"),
        (document(of("Sequence", lines=[[0, 1] * 1000] * 3)), "limit of 5,000 rules"),
        (document(of("Odd", cells=[0] * 5001)), "limit of 5,000 items"),
    ],
)
def test_a_faulty_link_names_its_fault(written, message):
    with pytest.raises(gp.InputError, match=message):
        gp.read_sudoku(link(written))


def test_a_link_may_expand_only_so_far(monkeypatch):
    monkeypatch.setattr("gridproof.formats.variants.reading.MAX_EXPANDED", 1000)
    with pytest.raises(gp.InputError, match="expands past the limit of 1,000"):
        read(comment="a" * 2000)


def test_constraints_that_are_off_state_nothing():
    puzzle = read(SCRIPT | {"disabled": True}, of("Antiking", solverIgnored=True), of("FogLights", lightCells=[0]))
    assert puzzle == gp.Sudoku.empty("2x2")
    assert puzzle.origin.remarks == ("solved without Antiking, which the link hides from the solver",)


def test_the_notes_travel_and_unread_drawings_are_named(cli):
    solution = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]
    cells = [{"value": digit, "given": at == 0, "colors": 2} for at, digit in enumerate(solution)]
    text = link(document(of("CosmeticCage", cages=[]), cells=cells, name="Small", author="A setter", comment="Mine."))
    assert "prose and drawings were not read" in cli("sudoku", "solve", text, "--json").out
    ran = cli("sudoku", "convert", text, "--to", "fpuzzles")
    notes = {"title": "Small", "author": "A setter", "ruleset": "Mine.", "solution": solution}
    assert json.loads(ran.out).items() >= notes.items()
    assert "drawings are left out" in ran.err


def test_a_link_is_read_as_people_paste_it(tmp_path):
    text = link(document(*(each for each, _ in MEANINGS[:8])))
    assert "+" in text or "-" in text
    site, data = text.split("=")
    for pasted in (f"{site}={quote(data)}", text.removeprefix("https://"), f"{text}&tab=1", f"Small: {text}"):
        (tmp_path / "links.txt").write_text(pasted + "\n")
        assert gp.read_sudoku(tmp_path / "links.txt") == gp.read_sudoku(text)


def places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places(holder[key])


def test_no_damage_to_a_link_gives_a_traceback():
    from gridproof.formats.variants.reading import read_variant
    from gridproof.formats.variants.sudokumaker.reader import read_sudokumaker

    chance, outcomes = random.Random(1), set()
    junk = [None, True, -1, 0, 1, 3, 17, 10**9, 10**30, 1.5, "", "12", [], [[]], [0, 0], [[0, 0, 0]], {}, [{}], *TYPES]
    for _ in range(600):
        board = chance.choice([{}, {"type": "custom", "width": 8, "height": 2, "minDigit": 0, "maxDigit": 7}])
        written = copy.deepcopy(document(chance.choice(MEANINGS)[0], **board))
        holder, key = chance.choice([*places(written["puzzle"]["constraints"][2:])] * 9 + [*places(written)])
        holder[key] = copy.deepcopy(chance.choice(junk))
        try:
            outcomes.add(type(read_sudokumaker(written)))
        except gp.InputError as refusal:
            outcomes.add(type(refusal))
    assert outcomes == {gp.Sudoku, gp.InputError}
    text = link(document(MEANINGS[6][0]))
    for start, end in pairwise(range(40, len(text), 3)):
        with pytest.raises(gp.InputError):
            read_variant(text[:start] + text[end + 20 :][:-5])


def test_published_links_are_read_and_the_checker_accepts_their_solutions():
    for line in map(json.loads, shared("variants/sudokumaker.jsonl").read_text().splitlines()):
        puzzle = gp.read_sudoku(line["link"])
        assert puzzle.origin.notes["author"] == line["author"]
        assert "solution" not in line or not any(puzzle.violations(bytes(map(int, line["solution"]))))
