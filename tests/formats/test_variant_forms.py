"""f-puzzles JSON, its links, and Solo game IDs."""

import json
import random
from contextlib import suppress
from urllib.parse import quote

import pytest
from random_rules import JIGSAWS, KINDS, random_rule
from support import KILLER, UNIQUE, shared

import gridproof as gp
from gridproof import rules as r
from gridproof.formats.variants import keys, lz


def document(**keys):
    return {"size": 4, "grid": [[{} for _ in range(4)] for _ in range(4)], **keys}


def read(fields, **how):
    return gp.read_sudoku(json.dumps(fields), **how)


def public(name):
    return [json.loads(line) for line in shared(f"variants/{name}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", sorted(KINDS.keys() - {"one-of"}))
def test_every_rule_is_written_and_read_back(name):
    rule = random_rule(name, 6, random.Random(name))
    puzzle = gp.Sudoku([3] + [0] * 35, regions=JIGSAWS[6], rules=[rule])
    for back in (read(gp.to_fpuzzles(puzzle)), gp.read_sudoku(gp.to_link(puzzle, site="sudokupad"))):
        assert (back.cells, back.regions, set(back.primitives())) == (
            puzzle.cells,
            puzzle.regions,
            set(puzzle.primitives()),
        )


def test_a_link_as_browsers_and_mail_leave_it():
    data = gp.to_link(KILLER).partition("load=")[2]
    for link in (
        f"f-puzzles.com/?load={data}",
        f"https://www.f-puzzles.com/?load={quote(data, safe='')}",
        f"https://sudokupad.app/fpuzzles{data.replace('+', ' ')}",
        f"https://sudokupad.app/?puzzleid=fpuzzles{data}&setting-digitoutlines=0",
    ):
        assert gp.read_sudoku(link) == KILLER


def test_a_file_may_mix_the_forms(cli, write):
    forms = [gp.to_link(KILLER), json.dumps(gp.to_fpuzzles(KILLER)), json.dumps({"puzzle": gp.to_link(KILLER)})]
    ran = cli("sudoku", "solve", write("\r\n".join([*forms, "2x2:1b4b1b1b4a2_1"])), "--json")
    assert [each["rules"] for each in ran.objects] == [["killer"]] * 3 + [[]]
    assert {each["status"] for each in ran.objects} == {"unique"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (document(wormhole=[{"cells": ["R1C1"]}]), "unknown key 'wormhole'"),
        (document(killercage=[{"cells": ["R1C1"], "value": "3", "twist": 1}]), "killercage 1: unknown key 'twist'"),
        (document(negative=["sums"]), "unknown key 'sums'"),
        (document(thermometer=[{"lines": [["R1C1", "R5C1"]]}]), "r5c1"),
        (document(cage=[{"cells": ["R1C2", "R1C3"], "value": "DR7"}]), "cage 1: DR7 is a digital root"),
        (document(thermometer=[{"lines": ["R1C1", "R1C2"]}]), "thermometer 1: lines is a list of lists"),
        (document(arrow=[{"cells": ["R1C1"], "lines": [["R1C2", "R1C3"]]}]), "starts at r1c2, not in its circle"),
        (document(arrow=[{"cells": [], "lines": [["R1C2", "R1C3"]]}]), "no circle"),
        (document(killercage=[{"cells": ["R1C1"], "value": 10**10}]), "its value is too large"),
        (document(metadata={"title": "Small", "antiknight": True}), "metadata: unknown key 'antiknight'"),
        (document() | {"grid": [[{"_region": 3}] * 4] * 4}, "`_region` differs"),
        ("https://f-puzzles.com/?load=" + lz.pack('{"odd":[],"size":4,"odd":[]}'), "'odd' comes twice"),
        (document(size=17), "size is from 3 to 16"),
        (document() | {"grid": [[{"region": 1}, {}, {}, {}]] + [[{}] * 4] * 3}, "has 3 cells, not 4"),
        ("https://sudokupad.app/abc123xyz0", "short link"),
        ("https://sudokupad.app/sclN4IgzglgXgpiBcBOANCA", "drawings"),
        ("https://f-puzzles.com/?load=" + lz.pack("[" * 3_000_000), "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_honoured_is_named(cli, source, message):
    ran = cli("sudoku", "solve", source if isinstance(source, str) else json.dumps(source))
    assert (ran.code, message in ran.err) == (2, True)


def test_a_key_is_ignored_only_on_request_and_the_answer_says_so(cli):
    fields = gp.to_fpuzzles(KILLER) | {"wormhole": [{}]}
    ran = cli("sudoku", "solve", json.dumps(fields), "--ignore-rule", "wormhole")
    assert (ran.code, "solved without wormhole" in ran.err) == (0, True)


def test_prose_is_mentioned_only_when_it_may_matter():
    assert not gp.solve(read(gp.to_fpuzzles(KILLER) | {"ruleset": "Frogs jump."})).caveats
    assert "were not read" in gp.solve(read(document(ruleset="Frogs jump."))).caveats[-1]


def test_rules_by_name(cli):
    ran = cli("sudoku", "solve", "." * 16, "--rule", "x", "--rule", "anti-knight", "--json")
    assert (ran.objects[0]["rules"], ran.objects[0]["status"]) == (["anti-knight", "diagonal"], "impossible")
    assert "unknown rule 'frog'" in cli("sudoku", "solve", UNIQUE, "--rule", "frog").err


def test_a_format_that_cannot_hold_a_rule_refuses(cli, tmp_path):
    with pytest.raises(gp.InputError, match="cannot hold"):
        gp.to_link(gp.Sudoku.empty(rules=[r.Predicate("r1c1 r1c2", lambda a, b: a < b)]))
    for flags in (["--format", "line"], ["--format", "csv"], ["-o", tmp_path / "a.npz"], ["-o", tmp_path / "a.csv"]):
        assert "cannot hold" in cli("sudoku", "generate", "--variant", "killer", *flags).err


def test_damaged_forms_raise_only_input_errors():
    draw, accepted = random.Random(0), 0
    whole = KILLER.with_rules(*(random_rule(name, 4, draw) for name in sorted(KINDS.keys() - {"one-of"})))
    for text in (json.dumps(gp.to_fpuzzles(whole)), gp.to_link(KILLER), "2x2k:p,_a_aa__a__aaa_a_a,3a7a7a3a3_7c3_7a"):
        for _ in range(300):
            at, junk = draw.randrange(len(text)), draw.choice(["", "0", "9", "[]", "null", '"', "-", "z", "1e9"])
            with suppress(gp.InputError):
                accepted += bool(gp.read_sudoku(text[:at] + junk + text[at + draw.randrange(4) :]))
    assert 0 < accepted < 900


@pytest.mark.parametrize("name", ["published", "solo"])
def test_the_public_sets(name):
    lines = public(name)
    puzzles = list(gp.read_sudokus(shared(f"variants/{name}.jsonl")))
    for line, puzzle, result in zip(lines, puzzles, gp.solve_many(puzzles), strict=True):
        assert result.status == "unique"
        assert str(result.solution) == line.get("solution", str(result.solution))
        assert gp.read_sudoku(line.get("link") or gp.to_link(puzzle)) == puzzle


@pytest.mark.parametrize("around", ["{} # note", "{}\tMy killer", '"{}"', "see <{}>", "1. {}", "title,link\nA,{}"])
def test_a_link_with_text_around_it(write, around):
    assert list(gp.read_sudokus(write(around.format(gp.to_link(KILLER)) + "\n"))) == [KILLER]


@pytest.mark.parametrize(
    ("beside", "refused"),
    [
        *((each, False) for each in ({"rules": ["killer"]}, {"variant": "Killer cages"}, {"antiking": False})),
        *((each, True) for each in ({"antiking": True}, {"rules": ["killer", "anti-king"]}, {"cages": [{"sum": 3}]})),
    ],
)
def test_a_key_beside_a_variant_may_describe_it_but_not_add_to_it(cli, beside, refused):
    ran = cli("sudoku", "solve", json.dumps({"puzzle": gp.to_link(KILLER)} | beside))
    assert (ran.code, "--ignore-rule" in ran.err) == (2 * refused, refused)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VRNb9sw", "Penpa"),
        ("https://sudokupad.app/sclN4IgxgpgNlDOIC4DaoBuBDKBXCiCMANCAE4D2A7orgAw0C", "SudokuPad's scl"),
    ],
)  # fmt: skip
def test_a_form_with_no_reader_is_refused_by_name(text, name, tmp_path):
    (tmp_path / "puzzle.txt").write_text(text + "\n")
    for source in (text, tmp_path / "puzzle.txt"):
        with pytest.raises(gp.InputError, match=name):
            gp.read_sudoku(source)


CAGE = {"cells": ["R1C1", "R1C2"], "value": "3"}
NUMBERED = [[{"region": box, "_region": box} for box in (top, top, top + 1, top + 1)] for top in (0, 0, 2, 2)]


@pytest.mark.parametrize(
    "fields",
    [
        document(killercage=[CAGE], metadata={"title": "Small", "source": "a notebook"}),
        document(killercage=[CAGE, {"cells": ["R2C2", "R2C3"], "value": "?"}]),
        document(killercage=[CAGE], grid=NUMBERED, parity=None),
    ],
)
def test_what_states_no_rule_is_read(fields):
    result = gp.solve(read(fields), count=True)
    assert result.count == 48
    assert not any("not read" in caveat for caveat in result.caveats)


def test_a_drawing_is_unread_unless_its_rule_is_stated():
    def has_prose(**stated):
        return read(
            document(line=[{"lines": [["R1C1", "R1C2"]], "fromConstraint": "Renban"}], **stated)
        ).origin.has_prose

    assert has_prose()
    assert has_prose(renban=[{"lines": [["R3C1", "R3C2"]]}])
    assert not has_prose(renban=[{"lines": [["R1C1", "R1C2"]]}])
    assert read(document(metadata={"rules": "Frogs jump."})).origin.has_prose


@pytest.mark.parametrize(("values", "differs"), [([3], True), ([2, 3], False), ([], False)])
def test_a_negative_ratio_says_its_reading_where_tools_differ(values, differs):
    dots = [{"cells": [f"R{value}C1", f"R{value}C2"], "value": value} for value in values]
    caveats = gp.solve(read(document(negative=["ratio"], ratio=dots))).caveats
    assert any("barring 2" in caveat for caveat in caveats) == differs


@pytest.mark.parametrize("name", sorted(KINDS.keys() - {"one-of"}))
def test_a_link_shows_every_rule_and_is_read_back_with_no_prose(name):
    rules = [random_rule(name, 6, random.Random(seed)) for seed in range(3)]
    puzzle = gp.Sudoku([0] * 36, marks=[{1, 2}] + [range(1, 7)] * 35, rules=rules)
    written = gp.to_fpuzzles(puzzle)
    assert rules[0].sentence in written["ruleset"]
    assert "holds one of 1, 2." in written["ruleset"]
    key = keys.KEY_OF.get(type(rules[0]))
    if key and key not in keys.DRAWN_BY_SUDOKUPAD:
        assert "text" in written or all(str(rule) in written["ruleset"] for rule in rules)
    assert not read(written).origin.has_prose
    assert not read(written).origin.notes


def test_a_link_draws_what_sudokupad_would_not():
    lines = r.SlowThermo("r2c2 r2c3"), r.DoubleArrow("r4c1 r4c2 r4c3"), r.Thermo("r6c1 r6c2")
    clues = r.XSum("r0c4", 8), r.Skyscraper("r0c4", 3), r.ColumnIndexer("r3c1")
    written = gp.to_fpuzzles(gp.Sudoku.empty("2x3", rules=[*lines, *clues]))
    texts = {text["value"]: text["cells"] for text in written["text"]}
    assert texts.keys() == {"S", "D", "XS", "8", "CI"}
    assert (texts["8"], texts["S"]) == (["R0C4"], ["R2C2", "R2C3"])
    assert [circle["cells"] for circle in written["circle"]] == [["R2C2"], ["R4C1"], ["R4C3"]]
    assert [line["lines"] for line in written["line"]] == [[["R2C2", "R2C3"]], [["R4C1", "R4C2", "R4C3"]]]
    assert "skyscraper 3 at r0c4" in written["ruleset"]  # its cell is taken


def test_a_setters_prose_survives_any_number_of_rewritings():
    once = gp.to_fpuzzles(read(document(ruleset="Frogs jump.", renban=[{"lines": [["R1C1", "R1C2"]]}])))
    assert once["ruleset"].startswith("Frogs jump.")
    assert gp.to_fpuzzles(read(once)) == once
