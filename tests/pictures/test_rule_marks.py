"""Every rule can be read from a picture in grey."""

import random
import re
from collections import defaultdict
from xml.etree import ElementTree

import pytest
from random_rules import KINDS, random_rule

import gridproof as gp
from gridproof import rules as r
from gridproof.puzzles.sketch import Lines, Text
from gridproof.puzzles.variants.lines import Line
from gridproof.puzzles.variants.outside import Outside


def sketch_of(*rules):
    puzzle = gp.Sudoku.empty("2x3", rules=rules)
    return puzzle.sketch(puzzle.givens)


def places(sketch):
    """Where each text stands."""
    return {shape.text: shape.at for shape in sketch.shapes if isinstance(shape, Text)}


def footer(sketch):
    return " ".join(text for text, (_, y) in places(sketch).items() if y > sketch.rows + sketch.margin)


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
    assert footer(sketch).split() == ["R:", "renban,", "W:", "whispers"]


@pytest.mark.parametrize(
    "rules",
    [
        [r.Thermo("r1c1 r1c3")],
        [r.Difference("r1c1 r3c1")],
        [r.Arrow("r1c2 r1c1", "r2c1 r3c1 r4c1")],
        [r.Clone("r1c1 r1c2", "r4c5 r4c4")],
        [r.Quadruple("r1c1 r1c2 r2c1 r2c2", [digit]) for digit in (1, 2)],
        [r.Cage("r1c1 r1c2", total) for total in range(3, 7)],
    ],
)
def test_a_rule_whose_mark_would_mislead_is_written_out(rules):
    assert footer(sketch_of(*rules)) == str(rules[-1])


def test_thousands_of_cages_make_no_more_shapes_than_fit():
    def crowded(count):
        return [r.Cage("r1c1 r1c2", total) for total in range(1, count)]

    assert len(sketch_of(*crowded(5000)).shapes) == len(sketch_of(*crowded(100)).shapes)
    assert footer(sketch_of(*crowded(100))).endswith("and more")


@pytest.mark.parametrize("label", ["bell\a", "half\ud800"])
def test_any_name_of_a_rule_can_be_drawn(label, tmp_path):
    class Named(r.AntiKing):
        name = label

    gp.save_picture(gp.Sudoku.empty("2x2", rules=[Named()]), tmp_path / "named.svg")
    assert ElementTree.parse(tmp_path / "named.svg").getroot().tag.endswith("svg")
