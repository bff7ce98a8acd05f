"""The text and links of Interactive Sudoku Solver (ISS), and `sudoku convert`."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import gridproof as gp
from gridproof import rules as r
from gridproof.formats.variants.iss import packing
from gridproof.formats.variants.iss.reader import read_iss
from gridproof.puzzles.variants import regex

SHARED = Path(__file__).parents[3] / "shared" / "variants"
SMALL = ".Shape~4x4"
#: Each count is also ISS's own.
COUNTS = {
    ".Shape~2x3.Var~A": 36,
    ".Shape~2x2~0-2~Raw.Var~L~~2x2.Replicate~P~VL1.~VL1_0_1.End.ConnectedValues~VL~1~3.Sum~1~R1C1~R1C2~R2C1~R2C2": 16,
    ".Shape~3x3.ChaosConstruction": 72,
    ".Shape~3x3.ChaosConstruction.ChaosArrow~R2C2": 24,
    ".Shape~3x3.ChaosConstruction.ChaosCount~R1C1.AllDifferent~CC5~CC6": 16,
    ".Shape~4x4~0-4.Doppelganger.~R1C1_0~DGC1_1~R1C2_2": 16,
    ".Shape~2x2~9.GlobalEntropy.~R1C1_1~R1C2_5": 36,
    ".Shape~2x2~0-8.GlobalMod.~R1C1_0~R1C2_3": 18,
    ".Shape~3x1~9.DutchFlatmates": 363,
    ".Shape~1x4~9.Entropic~R1C1~R1C2~R1C3~R1C4.~R1C1_1": 36,
    ".Shape~2x3~4.RegionSameValues": 48,
    ".Shape~4x4.XSum~R1~3~.XSum~R1~10~": 72,
    ".Shape~4x4.AntiConsecutive.WhiteDot~R1C1~R1C2": 0,
    ".Shape~4x4.NoBoxes.Jigsaw~AAABCABBCCDBCDDD.RegionSumLine~R1C1~R2C1~R3C1~R1C2~R1C1": 0,
}


def count(puzzle):
    return gp.solve(puzzle, count=True, backend="cadical195").count


def sample(name, step):
    if not (SHARED / name).exists():
        pytest.skip("the public sets are not here")
    return [json.loads(line) for line in (SHARED / name).read_text().splitlines()[::step]]


@pytest.mark.parametrize("text", COUNTS)
def test_counts(text):
    assert count(gp.read_sudoku(text)) == COUNTS[text]


def test_a_sample_of_the_public_counts():
    for case in sample("iss-counts.jsonl", 100):
        assert count(read_iss(case["text"])) == case["solutions"], case["text"]


def test_a_sample_of_the_public_solutions_passes_the_checker():
    for case in sample("iss.jsonl", 20):
        if "solution" in case and "extra" not in case:
            for puzzle in (read_iss(case.get("original", case["text"])), read_iss(gp.to_iss(read_iss(case["text"])))):
                assert not any(puzzle.violations(bytes(map(puzzle.symbols().index, case["solution"])))), case["name"]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (".Whisper~R1C1~R1C2", [r.Whispers("r1c1 r1c2", 5)]),
        (".Cage~~R1C1~R1C2", [r.Cage("r1c1 r1c2")]),
        (".Cage~5~R1C1~R1C1~R1C2", [r.Cage("r1c1 r1c2"), r.Sum("r1c1 r1c1 r1c2", 5)]),
        (".GreaterThan~R2C1~R1C2~R1C1", [r.Greater("r2c1 r1c1"), r.Greater("r1c2 r1c1")]),
        (".PillArrow~2~R1C2~R1C1~R2C1", [r.Arrow("r1c1 r1c2", "r2c1")]),
        (".Skyscraper~C2~1~2.Skyscraper~C2~~3", [r.Skyscraper("r0c2", 1), r.Skyscraper("r5c2", 3)]),
        (".LittleKiller~5~R2C4", [r.LittleKiller("r3c5", "UL", 5)]),
        (".Replicate~F.Thermo~R1C1~R2C1.End", [r.Thermo("r1c1 r2c1"), r.Thermo("r1c3 r2c3")]),
        (".Or.~R1C1_1~R2C2_1.X~R1C1~R1C2.End",
            [r.AnyOf([r.AllOf([r.OneOf("r1c1", [[1]]), r.OneOf("r2c2", [[1]])]), r.XV("r1c1 r1c2", "X")])]),
        (".Pair~C~_one%20two~R1C1~R1C2", [r.Pairs("r1c1 r1c2", [(1, 2)], label="one two")]),
        (".Regex~%5B12%5D*~R1C1~~R2C2", [r.Regex("r1c1", "[12]*"), r.Regex("r2c2", "[12]*")]),
    ],
)  # fmt: skip
def test_items_become_rules(text, stated):
    assert list(gp.read_sudoku(text + SMALL).rules) == stated


def test_a_file_is_one_puzzle_in_sections(tmp_path):
    text = "# Title: Mine\r\n1...\r\n..2.\r\n....\r\n....\r\n\r\nAAABCABBCCDBCDDD\r\n\r\n"
    text += "# a comment\r\n.Thermo~R1C2\r\n ~R1C3\r\n"
    (tmp_path / "mine.iss").write_bytes(text.encode())
    puzzle = gp.read_sudoku(tmp_path / "mine.iss")
    assert puzzle == gp.Sudoku([1, *[0] * 5, 2, *[0] * 9], regions="AAAB CABB CCDB CDDD", rules=[r.Thermo("r1c2 r1c3")])
    assert gp.to_fpuzzles(puzzle)["title"] == "Mine"


def test_both_killer_strings():
    rows = [r.Cage([(row, column) for column in range(1, 10)], 45) for row in range(1, 10)]
    assert list(gp.read_sudoku("j<<<<<<<<" * 9).rules) == rows
    numbered = "3x3:d:k:" + "".join(f"{45 * 256 + row}:" * 9 for row in range(9))
    assert list(gp.read_sudoku(numbered).rules) == [r.Diagonal("rising"), r.Diagonal("falling"), *rows]


def pattern(text):
    return f".Regex~{packing.encoded(text.encode())}~R1C1~R1C2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".Thermo~R1C1~R1C2.Thermos~R1C1", r"item 2, \.Thermos~R1C1: the type is unknown"),
        (".Thermo~R1C1~RaC1", "'RaC1' is no cell of this 9x9"),
        (".~R1C1_10", "no digit 10"),
        (".Cage~x~R1C1", "'x' is no whole number"),
        (".Or.AntiKing.End.~R1C1_1", "item 2, .AntiKing: a block cannot hold"),
        (".Or.~R1C1_1", "no .End closes"),
        (".~R1C1_1.End", "closes no block"),
        (".Shape~4x4.Shape~6x6", "contradicts"),
        (".Shape~4x4~~Raw.AntiKnight", "Raw grid"),
        (".WhiteDot~R1C1~R2C2", "share an edge"),
        (".StrictXV.Or.V~R1C1~R1C2.End", "inside an Or"),
        (".Replicate~C.~R1C9_1.End", "off the board"),
        (".ChaosConstruction.Thermo~CC1~CC2", "region's number"),
        (".PairX~C~R1C1~R1C2", "not symmetric"),
        ("1234\n\n.~R1C1_1", "section '1234'"),
        ("j^" + "<" * 79, "points off the grid"),
        ("><" + "1" * 79, "in a circle"),
        ("3x3::k:1:2:", "81 numbers"),
        (".And" * 17 + ".~R1C1_1" + ".End" * 17, "nest at most"),
        (".Replicate~_" * 15 + ".End" * 15, "expands past"),
        (".Var~A~~999", "1,000 cells"),
        (pattern("((1{99}){99}){99}"), "2,000 parts"),
        (pattern("(.?){400}"), "10,000 steps"),
        (pattern("(" * 40), "nest at most"),
        (pattern("1" + "*" * 200), "nests too deep"),
        (".NFA~P_______~R1C1", "16,384 states"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(gp.InputError, match=cause):
        gp.read_sudoku(text)


def test_a_table_may_read_the_numbers_of_regions():
    equal = packing.bit_string([0, 4, 8])
    puzzle = gp.read_sudoku(f".Shape~3x3.ChaosConstruction.Pair~{equal}~_~CC1~CC2")
    assert count(puzzle) == count(gp.read_sudoku(".Shape~3x3.ChaosConstruction.SameValues~2~CC1~CC2")) < 72
    assert "ISS may differ" in puzzle.origin.remarks[0]


def test_a_type_can_be_ignored():
    puzzle = gp.read_sudoku(SMALL + ".Novel~R1C1.Or.Novel.End", ignore_rules=["Novel"])
    assert "solved without Novel" in puzzle.origin.remarks[0] and count(puzzle) == 288


def test_damaged_text_is_read_or_refused():
    random = Random(21)
    machine = gp.to_iss(gp.Sudoku.empty("2x2", rules=[r.NFA("r1c1 r2c2", [0], [(0, 1, 1), (1, -1, 0)], [1], [1])]))
    more = ".Quad~R1C1~1~2.LookAndSay~1102~R1C1~R2C2.Indexing~C~R1C1.SameValues~2~R1C1~R3C3.SumLine~4~R1C1~R1C2~LOOP"
    blocks = ".Or.Sandwich~2~R1.LittleKiller~5~R1C1.FullRank~C1~3~.End.Windoku.DisjointSets.PillArrow~2~R1C1~R1C2~R3C3"
    seeds = [
        *COUNTS,
        machine,
        SMALL + more,
        SMALL + blocks,
        SMALL + pattern("[1-3](2|4){1,2}") + ".Pair~_f~_x~R1C1~R1C2",
    ]
    words = [
        *{word: None for text in seeds for word in re.split("([.~_])", text)},
        "",
        "-",
        "0",
        "-1",
        "9" * 30,
        "\n\n",
        "é",
        "%",
    ]
    read = 0
    for _ in range(300):
        parts = re.split("([.~_])", random.choice(seeds))
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(parts))
            parts[at : at + random.randint(0, 3)] = random.choices(words, k=random.randint(0, 2))
        with suppress(gp.InputError):
            puzzle = read_iss("".join(parts))
            read += 1
            assert puzzle.instructions() is not None and puzzle.flat_model().cells
    assert 10 < read < 150


def test_a_pattern_matches_as_pythons_does():
    random, matched = Random(5), 0
    for _ in range(2000):
        text = "".join(random.choices([*"12.(|)*+?", "[^1]", "{2}", "{1,2}"], k=random.randint(0, 6)))
        line = random.choices([1, 2], k=random.randint(0, 4))
        with suppress(gp.InputError):
            ours = regex.matches(regex.parsed(text, range(1, 3)), line)
            if not re.search(r"[*+?}][*+?{]", text):  # to Python these are lazy, possessive or wrong
                assert ours == bool(re.fullmatch(text, "".join(map(str, line)))), text
                matched += ours
    assert matched > 30


OWN = gp.Sudoku.empty("2x2", rules=[r.Predicate("r1c1 r2c2 r3c3", lambda a, b, c: a * b == c), r.Cage("r1c1 r1c2", 3)])


def test_a_setters_own_rule_travels_as_iss_text():
    assert count(gp.read_sudoku(gp.to_iss(OWN))) == count(gp.read_sudoku(gp.to_link(OWN, site="iss"))) == count(OWN) > 0


@pytest.mark.parametrize("form", ["fpuzzles", "link", "sudokupad", "iss", "iss-link"])
def test_convert_writes_what_was_read(cli, form):
    puzzle = gp.Sudoku([0, 2, *[0] * 14], rules=[r.Cage("r1c1 r1c2", 3), r.Thermo("r2c1 r3c1"), r.AntiKing()])
    source = json.dumps(gp.to_fpuzzles(puzzle) | {"title": "A + B & C", "author": "Someone"})
    ran = cli("sudoku", "convert", source, "--to", form)
    again = gp.read_sudoku(ran.out)
    assert (ran.code, ran.out.count("\n"), again.cells, set(again.rules)) == (0, 1, puzzle.cells, set(puzzle.rules))
    assert form == "iss" or (again.origin.notes["title"], again.origin.notes["author"]) == ("A + B & C", "Someone")
    assert set(gp.read_sudoku(cli("sudoku", "convert", source, "--to", form, "--json").out).rules) == set(puzzle.rules)


@pytest.mark.parametrize(("text", "name"), [(".Sum~5~R1C1~R2C2", "the sum r1c1"), (".Shape~4x4~0-3", "digits-0-3")])
def test_convert_refuses_by_name(cli, text, name):
    ran = cli("sudoku", "convert", text, "--to", "link")
    assert (ran.code, ran.out) == (2, "invalid\n") and f"f-puzzles cannot hold the rule {name}" in ran.err


THERMO = f"{SMALL}.Thermo~R1C1~R1C2"
LINK = f"https://sigh.github.io/Interactive-Sudoku-Solver/?q={THERMO}"


@pytest.mark.parametrize("line", ["<{}>", "[Monday]({})", '"{}",', "Monday,{}"])
def test_a_link_may_stand_in_brackets_or_quotes(line):
    assert list(gp.read_sudokus(f"{LINK}\n{line.format(LINK)}\n{LINK}\n")) == [read_iss(THERMO)] * 3


def test_a_link_does_not_swallow_the_text_below_it():
    with pytest.raises(gp.InputError, match="one puzzle, and a title in it needs #"):
        gp.read_sudoku(f"{LINK}&mode=all\n.Cage~3~R2C1~R2C2\n")
    assert gp.read_sudoku(f"  # Title: Monday\n{THERMO}\n").origin.notes == {"title": "Monday"}


@pytest.mark.parametrize(("key", "written"), [("text", THERMO), ("link", LINK)])
def test_a_record_is_pointed_to_its_field_and_keeps_its_credits(cli, key, written):
    record = json.dumps({"title": "Monday", "author": "Ann", key: written})
    refusal = cli("sudoku", "convert", record, "--to", "iss").err
    assert (f"--field {key}" in refusal, "--ignore-rule" in refusal) == (True, False)
    converted = cli("sudoku", "convert", record, "--to", "iss", "--json", "--field", key).out
    assert gp.read_sudoku(converted).origin.notes == {"title": "Monday", "author": "Ann"}
    assert f"--field {key}" in cli("sudoku", "solve", json.dumps({"puzzle": "." * 16, key: written})).err


def test_a_long_argument_counts_for_each_copy():
    with pytest.raises(gp.InputError, match="expands past the limit"):
        read_iss(f".Replicate~{'_' * 13}.Replicate~B{'A' * 300_000}.End.End")


def test_a_setters_own_x_still_exempts_its_pair():
    class Mine(r.XV):
        pass

    puzzle = gp.Sudoku.empty("2x2", rules=[Mine("r1c1 r1c2", "V"), r.NegativeXV()])
    assert ".StrictXV" not in gp.to_iss(puzzle)


@pytest.mark.parametrize(
    ("name", "items"),
    [
        ("RellikCage", ".RellikCage~3~R1C1~R1C2"),
        ("Jigsaw", ".Jigsaw~AAABCABBCCDBCDDD"),
        ("Arrow", ".Or.Arrow~R1C1~R1C2~R1C3.End"),
    ],
)
def test_a_record_may_list_the_types_that_its_text_has(name, items):
    assert gp.read_sudoku(json.dumps({"puzzle": SMALL + items, "types": [name]})) == read_iss(SMALL + items)
    with pytest.raises(gp.InputError, match="'types' states a rule"):
        gp.read_sudoku(json.dumps({"puzzle": THERMO, "types": [name]}))


def test_windows_go_by_the_grid_and_not_by_its_digits():
    assert gp.read_sudoku(f"{SMALL}~9", rules=["windoku"]) == read_iss(f"{SMALL}~9.Windoku")
    with pytest.raises(gp.InputError, match="square grid"):
        gp.read_sudoku(".Shape~4x9", rules=["windoku"])
