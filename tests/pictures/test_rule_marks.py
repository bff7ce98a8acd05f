"""Every rule can be read from a picture in grey."""

import random
import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from random_rules import KINDS, random_rule

import gridproof as gp
from gridproof import rules as r
from gridproof.puzzles.sketch import BLUE, Lines, Text
from gridproof.puzzles.variants.lines import Line
from gridproof.puzzles.variants.outside import Outside


def sketch_of(*rules):
    puzzle = gp.Sudoku.empty("2x3", rules=rules)
    return puzzle.sketch(puzzle.givens)


def places(sketch):
    """Where each text stands."""
    return {shape.text: shape.at for shape in sketch.shapes if isinstance(shape, Text)}


def footer(sketch):
    return " ".join(" ".join(sketch.words).split())


@pytest.mark.parametrize("name", sorted(KINDS))
def test_a_rule_has_a_sentence_that_names_its_tag_and_no_colour(name):
    rule = random_rule(name, 6, random.Random(1))
    words = gp.Sudoku.empty("2x3", rules=[rule]).instructions()
    assert rule.sentence in words
    assert rule.sentence or name == "one-of"
    assert not rule.tag or re.search(rf"(marked|such as) {rule.tag}\d?\b", words)
    assert not re.search(r"\b(grey|red|orange|peach|yellow|green|teal|blue|purple|pink|colour)\b", words)


def test_lines_and_outside_clues_have_tags_of_their_own():
    kinds_with = defaultdict(set)
    for kind in KINDS.values():
        if kind.tag or issubclass(kind, Line | Outside):
            kinds_with[kind.tag].add(kind)
    assert kinds_with.pop("") == {r.Thermo, r.Arrow, r.LittleKiller}  # their shapes tell them
    assert all(len(kinds) == 1 for kinds in kinds_with.values())


def test_the_totals_of_overlapping_cages_stand_in_cells_of_their_own():
    at = places(sketch_of(r.Cage("r1c1 r1c2", 5), r.Cage("r1c1 r2c1 r3c1", 6)))
    assert [(int(at[total][0]), int(at[total][1])) for total in "56"] == [(1, 0), (0, 1)]


def test_outside_clues_that_share_a_cell_stay_on_their_own_lines():
    clues = r.XSum("r0c3", 21), r.LittleKiller("r0c3", "DR", 12), r.LittleKiller("r0c3", "DL", 7)
    at = places(sketch_of(*clues))
    assert at["21"][0] == 2.5
    assert at["12"][0] - at["12"][1] == pytest.approx(3)
    assert sum(at["7"]) == pytest.approx(2)
    assert len({(x // 1, y // 1) for x, y in (at["21"], at["12"], at["7"])}) == 3


def test_lines_on_the_same_cells_run_side_by_side_and_the_key_names_them():
    sketch = sketch_of(r.Renban("r1c1 r1c2 r1c3"), r.Whispers("r1c1 r1c2 r1c3"))
    starts = {shape.paths[0][0] for shape in sketch.shapes if isinstance(shape, Lines) and shape.width > 0.1}
    assert len(starts) == 2
    assert places(sketch)["R"] != places(sketch)["W3"]
    assert footer(sketch).split() == ["R:", "renban;", "W:", "whispers"]


@pytest.mark.parametrize(
    "rules",
    [
        [r.Thermo("r1c1 r1c3")],
        [r.Difference("r1c1 r3c1")],
        [r.Cage("r1c1 r2c2", 5)],
        [r.Arrow("r1c2 r1c1", "r2c1 r3c1 r4c1")],
        [r.Clone("r1c1 r1c2", "r4c5 r4c4")],
        [r.Quadruple("r1c1 r1c2 r2c1 r2c2", [digit]) for digit in (1, 2)],
        [r.Cage("r1c1 r1c2", total) for total in range(3, 7)],
    ],
)
def test_a_rule_whose_mark_would_mislead_is_written_out(rules):
    assert footer(sketch_of(*rules)) == f"a: {rules[-1]}"


def test_thousands_of_cages_make_no_more_shapes_than_fit():
    def crowded(count):
        return [r.Cage("r1c1 r1c2", total) for total in range(1, count)]

    assert len(sketch_of(*crowded(5000)).shapes) == len(sketch_of(*crowded(100)).shapes)
    assert footer(sketch_of(*crowded(100))).endswith("more [cut]")


@pytest.mark.parametrize("label", ["bell\a", "half\ud800"])
def test_any_name_of_a_rule_can_be_drawn(label, tmp_path):
    class Named(r.AntiKing):
        name = label

    gp.save_picture(gp.Sudoku.empty("2x2", rules=[Named()]), tmp_path / "named.svg")
    assert ElementTree.parse(tmp_path / "named.svg").getroot().tag.endswith("svg")


def lettered(sketch, letter):
    """The cells, as (row, column), in which a letter stands."""
    texts = (shape for shape in sketch.shapes if isinstance(shape, Text) and shape.text == letter)
    return {(int(y // 1) + 1, int(x // 1) + 1) for x, y in (text.at for text in texts)}


RISING = [(a, b) for a in range(1, 7) for b in range(a + 1, 7)]


def test_a_rule_with_no_drawing_is_marked_on_its_cells_and_stated():
    sketch = sketch_of(r.Predicate("r1c1 r3c4", max, "mine"), r.AnyOf([r.OneOf("r2c2", [[3]]), r.XSum("r0c5", 9)]))
    assert (lettered(sketch, "a"), lettered(sketch, "b")) == ({(1, 1), (3, 4)}, {(2, 2), (0, 5)})
    assert footer(sketch).startswith("a: mine r1c1 r3c4 b: any of (r2c2 is 3; X-sum 9 at r0c5)")
    assert footer(sketch).endswith(r.XSum.sentence)
    assert sketch.margin == 1


def test_lines_with_one_meaning_share_a_letter_and_lines_with_another_do_not():
    lines = r.Pairs("r1c1 r1c2 r1c3", RISING), r.Pairs("r3c1 r4c2", RISING), r.Pairs("r6c5 r6c6", [(1, 2), (2, 1)])
    sketch = sketch_of(*lines)
    assert (len(lettered(sketch, "a")), len(lettered(sketch, "b"))) == (2, 1)
    assert "a: Along each line a (pairs), each digit and the next are one of 1-2, 1-3," in footer(sketch)
    assert "b: Along the line b (pairs), each digit and the next are one of 1-2, in either order" in footer(sketch)


def test_copies_of_a_rule_are_stated_once():
    def copies(starts):
        return sketch_of(*(r.Sum([(row, column), (row + 2, column)], 7) for row, column in starts))

    block = [(row, column) for row in (1, 2, 3) for column in (2, 3, 4)]
    assert footer(copies(block)).endswith("r1c2 + r3c2 = 7; and again with r1c2 moved to each cell from r1c2 to r3c4")
    del block[4]
    assert footer(copies(block)).endswith("moved to each cell marked a")
    assert lettered(copies(block), "a") == set(block)


def test_only_a_straight_run_of_cells_is_shortened():
    rule = r.Predicate("r1c1 r1c2 r1c3 r1c4 r2c4 r3c4 r6c1", max, "mine")
    assert footer(sketch_of(rule)) == "a: mine r1c1…r1c4 r2c4 r3c4 r6c1"


def test_a_rule_of_your_own_may_hold_anything():
    class Mine(r.Rule):
        def __init__(self):
            self.cells, self.table = "r1c1 r4c4", [{1: 2}]

        def violations(self, grid):
            return []

    assert lettered(sketch_of(Mine()), "a") == {(1, 1), (4, 4)}


def test_a_shape_is_told_and_its_extra_cells_stand_under_the_grid():
    shape = r.Shape(2, 3, range(4), raw=True, extras={"L": 2})
    sketch = gp.Sudoku.empty(shape=shape, rules=[r.Thermo("L:r1c1 L:r1c2")]).sketch(bytes([1, 1, 2, 2, 3, 3, 1, 4]))
    digits = [shape for shape in sketch.shapes if isinstance(shape, Text) and isinstance(shape.text, int)]
    assert "".join(sketch.spelt(digit.text) for digit in digits) == "00112203"
    assert [digit.at[1] > 2 for digit in digits] == [False] * 6 + [True] * 2
    assert footer(sketch) == "digits 0 to 3; rows and columns may repeat digits a: thermo L:r1c1 L:r1c2"


def test_a_chaos_construction_gets_a_wall_wherever_two_regions_are_known_to_meet():
    def walls(regions):
        puzzle = gp.Sudoku.empty(shape=r.Shape(2, 2, extras={"region": (2, 2)}), regions=(), rules=[r.Chaos()])
        shapes = puzzle.sketch(bytes(4) + bytes(regions)).shapes
        return [path for shape in shapes if isinstance(shape, Lines) and shape.colour == BLUE for path in shape.paths]

    assert walls([0, 0, 0, 0]) == []
    assert walls([1, 0, 2, 0]) == [[(0, 1), (1, 1)]]
    assert walls([1, 2, 1, 2]) == [[(1, 0), (1, 1)], [(1, 1), (1, 2)]]


@pytest.mark.parametrize("name", sorted(KINDS))
def test_no_rule_is_left_out_of_a_picture(name):
    rule = random_rule(name, 6, random.Random(2))
    sketch, bare = sketch_of(rule), sketch_of()
    assert sketch.words or len(sketch.shapes) > len(bare.shapes)


def test_a_book_and_a_hint_take_a_shape(tmp_path):
    rules = [r.Sum("r1c1 L:r1c1", 5), r.Regex("r1c1 r1c2", "2[01]"), r.Greater("r1c2 r1c3")]
    puzzle = gp.Sudoku.empty(shape=r.Shape(1, 3, range(4), extras={"L": 1}), rules=rules)
    assert gp.save_book([puzzle], tmp_path / "book.pdf") == 6
    assert any(step.sketch().extra_spots for step in gp.hints(puzzle))
