"""Whatever is read is used, or is known to state no rule, or stops its entry."""

import json

import numpy as np
import pandas as pd
import pytest
from support import KILLER, SOLUTION, UNIQUE

import gridproof as gp
from gridproof.formats.sudoku.sources import read_batches
from gridproof.formats.variants import reading
from gridproof.puzzles.unreadable import Unreadable

ROWS = [UNIQUE[at : at + 9] for at in range(0, 81, 9)]
GRID, ZEROS = "\n".join(ROWS) + "\n", UNIQUE.replace(".", "0")
NUMBERS = np.array(list(map(int, ZEROS))).reshape(9, 9)
SOLVED = np.array(list(map(int, SOLUTION))).reshape(9, 9)
SHEET = "".join(",".join(row) + "\n" for row in ROWS).replace(".", "")
#: Each place where text can stand beside a puzzle.
PLACES = {
    "above a line": lambda text: f"{text}\n\n{UNIQUE}\n",
    "after the grid": lambda text: f"{UNIQUE} {text}\n",
    "above a drawing": lambda text: f"{text}\nPuzzle 1\n{GRID}",
    "below a drawing": lambda text: f"{GRID}\n{text}\n",
    "above a sheet": lambda text: f"{text},,,,,,,,\n{SHEET}",
    "above a header": lambda text: f"{text}\nid,puzzle\n1,{UNIQUE}\n",
    "past the header": lambda text: f"id,puzzle\n1,{UNIQUE},{text}\n",
    "above an array": lambda text: f"{text}\ngrid = {NUMBERS.tolist()}\n",
    "inside a value": lambda text: json.dumps({"puzzle": f"{UNIQUE} {text}"}),
}


def entries(source, **how):
    """Each puzzle as text, and each unreadable entry as its cause."""
    batches = read_batches(source, lambda note: None, **how)
    return [each for batch in batches for each in ([batch.cause] if isinstance(batch, Unreadable) else map(str, batch))]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("text", ["Sunday puzzle no. 12", "By Ann King", "Needs an X-wing", "Diagonal symmetry"])
def test_a_title_stays_a_title(place, text):
    assert entries(PLACES[place](text)) == [UNIQUE]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("text", "named"),
    [("Both R1C1 and R1C2 are prime", "R1C1"), ("Killer Sudoku 12", "Killer"), ("Variant: frogs", "frogs")],
)
def test_text_that_may_state_a_rule_stops_its_puzzle(place, text, named):
    (cause,) = entries(PLACES[place](text))
    assert named in cause
    ignored = cause.partition("--ignore-rule ")[2]
    assert entries(PLACES[place](text), ignore_rules=[ignored]) == [UNIQUE]


def test_a_rule_between_puzzles_stops_both_and_no_others():
    found = entries(f"One\n{GRID}Two\n{GRID}Cages: r1c1 r1c2\n{GRID}Four\n{GRID}")
    assert [each == UNIQUE for each in found] == [True, False, False, True]
    assert "on line 21" in found[1]
    assert UNIQUE not in entries("Anti-knight puzzles\n" + f"{UNIQUE}\n" * 9000)


def test_a_title_may_describe_a_variant_but_not_add_to_it():
    assert list(gp.read_sudokus(f"Killer puzzles\n{gp.to_link(KILLER)}\n")) == [KILLER]
    assert "Anti-king" in entries(f"Anti-king puzzles\n{gp.to_link(KILLER)}\n")[0]


def test_titles_in_a_table_and_comments():
    found = entries(f"id,puzzle\n1,{UNIQUE}\n2,{UNIQUE}\nKiller 1\n3,{UNIQUE}\n")
    assert [each == UNIQUE for each in found] == [True, False, False]
    assert entries(f"# Killer, r1c1\n{UNIQUE} // r1c1 first\n{UNIQUE} # a cage\n") == [UNIQUE] * 2
    labels = ",".join(f"r{row}c{column}" for row in range(1, 10) for column in range(1, 10))
    assert entries(f"{labels}\n{','.join(ZEROS)}\n") == [UNIQUE]
    assert entries(f"id,start,type\n1,{UNIQUE},easy\n") == entries(f"Type: easy, mode\n{GRID}") == [UNIQUE]


def test_links():
    assert entries(f"https://www.sudokuwiki.org/sudoku.htm?bd={ZEROS}") == [UNIQUE]
    assert "names a rule (sudoku x)" in entries(f"https://www.sudokuwiki.org/sudokux.aspx?bd={ZEROS}")[0]
    first, second, grid = entries(f"https://example.org/a\nhttps://example.org/b\n{UNIQUE}\n")
    assert ("a link to example.org" in first, first == second, grid) == (True, True, UNIQUE)
    assert "holds a link" in entries(f"From https://example.org/a\n{GRID}")[0]
    assert entries(f"puzzle,image\n{UNIQUE},https://example.org/a.png\n") == [UNIQUE]
    assert "variant of its own" in entries(f"puzzle,url\n{UNIQUE},{gp.to_link(KILLER)}\n")[0]


@pytest.mark.parametrize(
    "text",
    [f".Thermo~R1C1~R1C2\n\n{UNIQUE}\n", f"{UNIQUE} .Thermo~R1C1~R1C2\n", f"# mine\n{GRID}\n.Thermo~R1C1~R1C2\n"],
)
def test_dotted_text_reaches_the_variants_reader_whole(monkeypatch, text):
    sources, given = (text, json.dumps({"puzzle": text})), []
    monkeypatch.setattr(reading, "read_variant", lambda written, *_: given.append(written) or KILLER)
    assert [gp.read_sudoku(source) for source in sources] == [KILLER] * 2
    assert given == [text] * 2


@pytest.mark.parametrize("column", ["puzzle", "initial_board"])
@pytest.mark.parametrize(
    ("key", "value"),
    [("rules", "The corners sum to 20."), ("cages", "3 4"), ("variant", "x"), ("description", "r1c1 is even")],
)
def test_a_rule_is_named_whatever_the_puzzle_is_called(tmp_path, column, key, value):
    frame = pd.DataFrame([{"name": "first", column: UNIQUE, key: value, "type": "easy"}])
    frame.to_parquet(path := tmp_path / "a.parquet")
    for source in (frame.to_csv(index=False), frame.to_json(orient="records", lines=True)):
        (cause,) = entries(source)
        assert f"--ignore-rule {key}" in cause
    assert f"--ignore-rule {key}" in entries(path, field=column)[0]
    assert entries(frame.to_csv(index=False), ignore_rules=[key]) == [UNIQUE]


def test_rules_in_the_other_forms(tmp_path):
    np.savez(tmp_path / "a.npz", start=NUMBERS, rules=np.array(["x"]))
    with pytest.raises(gp.InputError, match="'rules' states a rule"):
        entries(tmp_path / "a.npz")
    assert "'cage'" in entries(f'<opensudoku>\n<game data="{ZEROS}"><cage/></game></opensudoku>')[0]
    assert "Cages" in entries(f"[Puzzle]\n{GRID}[Cages]\n112233445\n")[0]
    program = f"grid = {NUMBERS.tolist()}\ncage_sums = [[3, 0, 1], [7, 2, 3]]\n"
    assert ["cage_sums" in each for each in entries(program)] == [True]
    assert entries(program, ignore_rules=["cage_sums"]) == [UNIQUE]
    for puzzles in (1, 20_000):
        batches = read_batches(json.dumps({"title": "Killers", "puzzles": [UNIQUE] * puzzles}))
        assert "names a rule (killers)" in next(batches).cause


@pytest.mark.parametrize(
    "beside",
    [
        {"rules": "Normal sudoku rules apply."},
        {"rules": "Each row, column and 3x3 box must contain the digits 1 to 9."},
        {"variant": "classic", "type": "daily", "source": "https://example.org"},
        {"reasoning": "r1c1 must be 5", "techniques": ["skyscraper"], "symmetry": "diagonal"},
    ],
)
def test_keys_that_state_no_rule(beside):
    assert entries(json.dumps({"puzzle": UNIQUE} | beside)) == [UNIQUE]


def test_a_repeated_key_or_column(write):
    twice = f'{{"puzzle": "{UNIQUE}", "meta": {{"a": 1, "a": 2}}}}\n'
    assert entries(f'{twice}"{UNIQUE}"\n') == ["the key 'a' comes twice", UNIQUE]
    long = json.dumps([UNIQUE] * 20_000)
    assert entries(write(f'{{"easy": {long}, "easy": []}}'))[-1] == "the key 'easy' comes twice"
    with pytest.raises(gp.InputError, match="the column 'puzzle' comes twice"):
        entries(f"puzzle,Puzzle\n{UNIQUE},{UNIQUE}\n")
    assert entries(f"puzzle,,\n{UNIQUE},,\n") == [UNIQUE]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#DIV/0!,,,4\n,,1,\n,1,,\n4,,2,1\n", "#DIV/0! at row 1, column 1 is a spreadsheet's error"),
        (f"puzzle,solution\n#VALUE!,{SOLUTION}\n", "a spreadsheet's error, #VALUE!"),
        ("0m4e4cog1121k084g4" * 9, "SudokuWiki"),
        ("https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VRRb9o", "Penpa+"),
    ],
)
def test_the_cause_is_named(text, cause):
    assert [cause in each for each in entries(text)] == [True]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_fenced_document(indent):
    assert gp.read_sudoku(f"```json\n{json.dumps(gp.to_fpuzzles(KILLER), indent=indent)}\n```\n") == KILLER


@pytest.mark.parametrize("label", ["Row {}: ", "r{}:", "{}: "])
@pytest.mark.parametrize("between", ["", " ", ","])
def test_rows_with_labels(label, between):
    rows = "".join(f"{label.format(number)}{between.join(row)}\n" for number, row in enumerate(ROWS, 1))
    assert entries(f"Puzzle 1: easy\n{rows}") == [UNIQUE]


@pytest.mark.parametrize("line", ["{} ED=7.1/1.2/1.2 first try", "monday/easy,{}", "www.example.org/?bd={}"])
def test_a_line_can_be_typed_in_place(line):
    assert entries(line.format(UNIQUE)) == [UNIQUE]


CHAT = [{"role": "user", "content": f"Solve this: {ZEROS}"}, {"role": "assistant", "content": SOLUTION}]


@pytest.mark.parametrize(
    ("record", "field"),
    [
        ({"question": f"Fill this in:\n{GRID[:30]}", "metadata": {"puzzle": NUMBERS.tolist()}}, "metadata.puzzle"),
        ({"id": 1, "start": UNIQUE}, "start"),
        ({"question": CHAT}, "question.0.content"),
        (CHAT, "0.content"),
    ],
)
def test_the_message_names_the_field(cli, record, field):
    ran = cli("sudoku", "solve", json.dumps(record))
    assert (ran.code, f"--field {field}" in ran.err) == (2, True)
    assert cli("sudoku", "solve", json.dumps(record), "--field", field)[:2] == (0, SOLUTION + "\n")
    assert str(next(gp.solve_many(json.dumps(record), field=field)).solution) == SOLUTION


def test_a_variant_under_another_name():
    record = json.dumps({"name": "Killer", "link": gp.to_link(KILLER)})
    assert "--field link" in entries(record)[0]
    assert gp.read_sudoku(record, field="link") == KILLER


def test_a_field_in_each_form(tmp_path):
    np.savez(tmp_path / "a.npz", puzzle=SOLVED, start=NUMBERS)
    pd.DataFrame([{"start": {"cells": UNIQUE}}]).to_parquet(tmp_path / "a.parquet")
    table, document = f"puzzle,Start\n{SOLUTION},{UNIQUE}\n", json.dumps({"data": [{"start": UNIQUE}]})
    for source in (tmp_path / "a.npz", table, document):
        assert entries(source, field="start") == [UNIQUE]
    assert entries(tmp_path / "a.parquet", field="start.cells") == [UNIQUE]
    assert "is named 'begin'" in entries(document, field="begin")[0]
    with pytest.raises(gp.InputError, match="no column or key 'begin'"):
        entries(table, field="begin")


def test_an_offset(cli, write, tmp_path):
    np.save(puzzles := tmp_path / "inputs.npy", NUMBERS.reshape(1, 81) + 1)
    np.save(labels := tmp_path / "labels.npy", SOLVED.reshape(1, 81) + 1)
    for source in (puzzles, write(UNIQUE)):
        ran = cli("sudoku", "score", source, "--predictions", labels)
        assert (ran.code, "--offset 1" in ran.err) == (2, True)
        ran = cli("sudoku", "score", source, "--predictions", labels, "--offset", 1)
        assert (ran.code, "1 correct" in ran.out) == (0, True)
    assert entries(str((NUMBERS + 1).tolist()), offset=1) == entries(str(NUMBERS + 1), offset=1) == [UNIQUE]
    assert "less than --offset" in entries(str(NUMBERS.tolist()), offset=1)[0]
    assert gp.score([NUMBERS + 1], [SOLVED + 1], offset=1).summary["accuracy"] == 1
    assert (gp.solve_array([NUMBERS + 1], offset=1).solutions == SOLVED).all()


def test_the_final_answer_counts():
    wrong, rows = SOLUTION[1::-1] + SOLUTION[2:], [" ".join(map(str, row)) for row in SOLVED]
    drawn, labelled = "\n".join(rows), "\n".join(f"{letter} | {row}" for letter, row in zip("ABCDEFGHI", rows))
    finals = [
        f"<ANSWER>{SOLUTION}</ANSWER> and not\n{wrong}",
        f"<answer>{wrong}</answer> No: <answer>\n{drawn}\n</answer>",
        f"The answer is \\boxed{{{SOLUTION}}}.",
        f"The answer is {SOLUTION}.",
        f"That repeats a digit in column 1.\n```\n{drawn}\n```\nAll 9 rows check out.",
        "So:\n" + "\n".join(f"Row {number}: {row}" for number, row in enumerate(rows, 1)),
        f"With labels:\n{labelled}\nDone.",
        json.dumps({"solution": SOLVED.tolist()}),
        f"\n{drawn}",
    ]
    answers = [f"A first try:\n{wrong}\n{final}" for final in finals] + [f"{SOLUTION}\n<answer>{wrong}</answer>"]
    marks = gp.score([NUMBERS] * len(answers), answers).marks
    assert [mark.verdict for mark in marks] == ["correct"] * len(finals) + ["wrong"]


@pytest.mark.parametrize("gap", ["\t", "&setting=1 "])
def test_words_after_a_link_are_judged_as_those_before_it_are(write, gap):
    link = gp.to_link(gp.Sudoku.empty("2x2", rules=[gp.rules.Cage("r1c1 r1c2", 3)]))
    assert gp.read_sudoku(write(f"{link}{gap}a gentle killer\n")).rule_names == {"killer"}
    with pytest.raises(gp.InputError, match="anti knight"):
        gp.read_sudoku(write(f"{link}{gap}with anti-knight\n"))
