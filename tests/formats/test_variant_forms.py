"""f-puzzles JSON, its links, and Solo game IDs."""

import json
import random
from contextlib import suppress
from urllib.parse import quote

import pytest
from random_rules import JIGSAWS, random_rule
from support import KILLER, UNIQUE, shared

import gridproof as gp
from gridproof import rules as r
from gridproof.formats.variants import lz
from gridproof.puzzles.variants.storing import KINDS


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
        (document(size=17), "size is from 3 to 16"),
        (document() | {"grid": [[{"region": 1}, {}, {}, {}]] + [[{}] * 4] * 3}, "has 3 cells, not 4"),
        ("https://sudokupad.app/abc123xyz0", "short link"),
        ("https://sudokupad.app/sclN4IgzglgXgpiBcBOANCA", "drawings"),
        ("https://f-puzzles.com/?load=" + lz.pack("[" * 3_000_000), "limit"),
    ],
    ids=range(9),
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
        (".Thermo~R1C1~R1C2", "text of Interactive Sudoku Solver"),
        (".~R1C1_5~R1C2_3", "text of Interactive Sudoku Solver"),
        (".AntiKnight.Windoku", "text of Interactive Sudoku Solver"),
        ("https://sigh.github.io/Interactive-Sudoku-Solver/?q=.AntiKing", "link to Interactive Sudoku Solver"),
        ("j<<<<<<<<" * 9, "killer Sudoku in 81 characters"),
        ("3x3::k:" + "11521:" * 81, "killer Sudoku in the form"),
        ("https://sudokumaker.app/?puzzle=N4IgZg9g", "SudokuMaker"),
        ("https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VRNb9sw", "Penpa"),
        ("https://sudokupad.app/sclN4IgxgpgNlDOIC4DaoBuBDKBXCiCMANCAE4D2A7orgAw0C", "SudokuPad's scl"),
    ],
)  # fmt: skip
def test_a_form_with_no_reader_is_refused_by_name(text, name, tmp_path):
    (tmp_path / "puzzle.txt").write_text(text + "\n")
    for source in (text, tmp_path / "puzzle.txt"):
        with pytest.raises(gp.InputError, match=name):
            gp.read_sudoku(source)
