"""Sudoku files as people save them."""

import io
import json
import random
import sys
from contextlib import suppress

import pytest
from support import EXPECTED, FORMS, SOLUTION, UNIQUE

from gridproof import InputError, read_board, read_sudoku, read_sudokus
from gridproof.formats.dimacs import read_formula
from gridproof.formats.models.answers import competition_answer
from gridproof.formats.sudoku.batches import ParsedBatch
from gridproof.formats.sudoku.sources import read_batches
from gridproof.formats.sudoku.text_stream import MAX_LINE

ROWS = [UNIQUE[at : at + 9] for at in range(0, 81, 9)]
NUMBERS = [[int(cell.replace(".", "0")) for cell in row] for row in ROWS]
GRID, ZEROS = "\n".join(ROWS) + "\n", UNIQUE.replace(".", "0")
BIG = EXPECTED["16x16-1-to-G.txt"][0]["puzzle"]
SMALL = "1..4..1..1..4..1"


def entries(source, **choices):
    """Each puzzle as text, and each unreadable entry as (line, cause)."""
    batches = read_batches(source, note=lambda text: None, **choices)
    return [
        each
        for batch in batches
        for each in (map(str, batch) if isinstance(batch, ParsedBatch) else [(batch.line, batch.cause)])
    ]


def drawn(join, rows=ROWS):
    return "\n".join(map(join, rows)) + "\n"


@pytest.mark.parametrize("name", [name for name, expected in EXPECTED.items() if isinstance(expected, list)])
def test_samples(cli, name):
    ran = cli("sudoku", "solve", FORMS / name, "--json")
    assert ran.code == 0
    assert [{field: each[field] for field in ("puzzle", "solution")} for each in ran.objects] == EXPECTED[name]
    assert ("--box 3x2" in ran.err) == name.startswith("ambiguous")


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("bad-short-line.sdm", 2, "line 2: 80 cells, 81 expected"),
        ("bad-conflicting-givens.sdk", 1, "9 is twice in row 1: at row 1, column 2 and row 1, column 8"),
        ("bad-letter-o.txt", 2, "line 5: symbol 'O' at row 4, column 5"),
        ("bad-ragged-sheet.csv", 2, "row 5 has 8 cells, 9 expected"),
        ("bad-out-of-range.json", 2, "value 10 at row 3, column 7 is outside 1 to 9"),
        ("bad-spreadsheet-rounded.csv", 2, "line 2: a number in scientific notation"),
        ("bad-only-comments.txt", 2, "no puzzle found"),
        ("ambiguous-16x16-no-0-no-G.txt", 2, "0-F or 1-G (neither 0 nor G appears); use --alphabet"),
    ],
)
def test_bad_samples(cli, name, code, message):
    ran = cli("sudoku", "solve", FORMS / name)
    assert ran.code == code
    assert message in ran.err


@pytest.mark.parametrize(
    "text",
    [
        *(UNIQUE.replace(".", blank) for blank in "0-*_xX?·"),
        f"My puzzles, 2024\n\n{UNIQUE}  \r\n",
        f"1\n{UNIQUE}\n",
        f'"{UNIQUE}",hard',
        f"{SOLUTION},{UNIQUE}",
        f"0123456789abcdef {UNIQUE} 1.2",
        f"{UNIQUE}\nThe solution to the puzzle is unique.\nNumber of Givens: 26\nDifficulty: Easy\n",
        " ".join(ROWS),
        "/".join(ROWS),
        ",".join(ZEROS),
        f"sep=;\nid;Solution;Puzzle\n7;{SOLUTION};{UNIQUE}\n;;\n",
        f'puzzle\tnote\n="{ZEROS}"\t"two\nlines"\n',
        f"puzzle\n{UNIQUE}\n",
        GRID.replace("\n", "\r"),
        GRID.replace("\n", "\n\n"),
        GRID.replace(".", "-"),
        "Puzzle 123\n" + GRID,
        "2024-01-15\n" + GRID,
        *(f"{rule}\n{UNIQUE}\n{rule}\n" for rule in ("-" * 16, "-" * 80, "*" * 81)),
        f"\ufeff{UNIQUE}\n\x1a",
        f"{UNIQUE}\n1. Round: 1 - Mark given (Row: 1 - Column: 6 - Value: 1)\n1 puzzle solved in 0.02 seconds.\n",
        f"Puzzle,\n{UNIQUE},\n1 puzzle generated in 0.02 seconds.\n",
        ",".join(f"c{cell}" for cell in range(81)) + "\n" + ",".join(ZEROS),
        ",0,1,2,3,4,5,6,7,8\n" + "".join(f"{n},{','.join(row)}\n" for n, row in enumerate(ROWS)).replace(".", "0"),
        "V1,V2,V3,V4,V5,V6,V7,V8,V9\n" + drawn(",".join),
        "," * 11 + "\n" + drawn(lambda row: ",,," + ",".join(row)).replace(".", ""),
        drawn(lambda row: f"| {' | '.join(row)} |", ["ABCDEFGHI", *ROWS]).replace("\n", "\n" + "|---" * 9 + "|\n", 1),
        drawn(lambda row: f"| {' | '.join(' '.join(row[at : at + 3]) for at in (0, 3, 6))} |").replace(".", " "),
        json.dumps({"puzzle": 7, "board": SOLUTION, "mission": UNIQUE}),
        json.dumps({"puzzle": SOLUTION, "grid": NUMBERS}),
        json.dumps({"tags": ["daily", "classic"], "size": [3, 3], "data": [UNIQUE], "solutions": [SOLUTION]}),
        GRID[:40] + "  \n" + GRID[40:],
        f"puzzle,note\n  \n{UNIQUE},\n",
        drawn(lambda row: ",".join("" if cell == "." else f"{cell}.0" for cell in row)),
        drawn(" ".join).replace(".", "_"),
        drawn("\t".join).replace(".", ""),
        drawn(lambda row: ", ".join(row) + ",").replace(".", "0"),
        drawn(lambda row: ",".join(f'"{cell}"' for cell in row)).replace(".", ""),
        drawn(lambda row: f"{row[:3]} {row[3:6]} {row[6:]}"),
        drawn(lambda row: f"| {' | '.join(row)} |\n" + "+---" * 9 + "+").replace(".", " "),
        "*-----------*\n" + drawn(lambda row: f"|{row[:3]}|{row[3:6]}|{row[6:]}|") + "*-----------*\n",
        "\n\n".join(drawn(str, ROWS[at : at + 3]) for at in (0, 3, 6)),
        json.dumps(NUMBERS),
        json.dumps([NUMBERS], indent=1).replace("0", "null"),
        json.dumps([cell for row in NUMBERS for cell in row]),
        json.dumps(ROWS),
        json.dumps([list(row) for row in ROWS]),
        json.dumps({"name": "x", "puzzles": [{"id": 1, "puzzle": UNIQUE}]}, indent=2),
        json.dumps({"board": NUMBERS, "solution": SOLUTION}),
    ],
)
def test_forms_without_a_sample(write, text):
    assert entries(write("\ufeff" + text)) == [UNIQUE]


@pytest.mark.parametrize("damaged", [UNIQUE[1:], ZEROS.lstrip("0"), "5.30070E+80", ""])
def test_a_solution_is_not_taken_for_its_damaged_puzzle(damaged):
    good, (line, cause) = entries(f"{UNIQUE},{SOLUTION}\n{damaged},{SOLUTION}\n")
    assert (good, line) == (UNIQUE, 2)
    assert "81" in cause


def test_every_collection_of_a_json_object_is_read():
    text = json.dumps({"easy": [UNIQUE], "medium": [{"puzzle": SMALL}], "hard": [UNIQUE[1:]]}, indent=1)
    assert entries(text) == [UNIQUE, SMALL, (11, "80 cells, 81 expected")]


def test_a_grid_among_lines_is_not_taken_for_titles():
    assert entries(GRID + UNIQUE) == [*((line, "9 cells, 81 expected") for line in range(1, 10)), UNIQUE]


def test_a_4x4_in_letters():
    letters = SMALL.replace("1", "A").replace("4", "D")
    assert entries(letters, alphabet="ABCD") == entries(f"# gridproof box=2x2 alphabet=ABCD\n{letters}\n") == [SMALL]


def test_alphabets():
    letters = BIG.translate(str.maketrans("123456789ABCDEFG.", "ABCDEFGHIJKLMNOP-"))
    rows = [letters[at : at + 16] for at in range(0, 256, 16)]
    assert (
        entries(drawn(str, rows)) == entries(letters) == entries(BIG.lower()) == entries(BIG.replace(".", "0")) == [BIG]
    )
    assert entries(UNIQUE.translate(str.maketrans("123456789", "ABCDEFGHI")), alphabet="A-I") == [UNIQUE]
    assert [len(each) for each in entries(FORMS / "ambiguous-16x16-no-0-no-G.txt", alphabet="0-F")] == [256]


def test_solutions_keep_the_alphabet_of_the_file(cli):
    solution = EXPECTED["16x16-0-to-F.txt"][0]["solution"].translate(
        str.maketrans("123456789ABCDEFG", "0123456789ABCDEF")
    )
    assert cli("sudoku", "solve", FORMS / "16x16-0-to-F.txt").lines == [solution]


def test_sixteen_lines_of_sixteen():
    assert entries(f"{SMALL}\n" * 16) == [SMALL] * 16
    assert entries(drawn(str, [BIG[at : at + 16] for at in range(0, 256, 16)])) == [BIG]
    assert entries(f"{SMALL}\n{UNIQUE}\n{BIG}\n") == [SMALL, UNIQUE, BIG]


def test_tall_boxes_are_never_assumed():
    tall = EXPECTED["6x6-tall-boxes-drawn.txt"][0]["puzzle"]
    with pytest.raises(InputError, match="--box 3x2"):
        read_sudoku(tall)
    assert read_sudoku(tall, box="3x2").box == (3, 2)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"{UNIQUE}\n{UNIQUE[:64]}\n{UNIQUE}\n", 2, "64 cells, 81 expected"),
        (f"{UNIQUE}\nhello there\n{UNIQUE}\n", 2, "81 expected"),
        (f"{UNIQUE}\n{UNIQUE} {UNIQUE}\n{UNIQUE}\n", 2, "two puzzles"),
        (f"{UNIQUE}\n{UNIQUE[:80]}é\n{UNIQUE}\n", 2, "symbol 'é' at row 9, column 9"),
        (f"puzzle,solution\n{UNIQUE},\n,{SOLUTION}\n{UNIQUE},\n", 3, "0 cells"),
        (f"{GRID}\n{GRID[10:]}\n{GRID}", 11, "8 rows of 9 cells"),
        (f'{{"puzzle": "{UNIQUE}"}}\n{{"puzzle": \n"{UNIQUE}"\n', 2, "broken JSON"),
        (json.dumps([{"id": "a", "grid": UNIQUE}, {"id": "b"}, UNIQUE], indent=1), 6, "no puzzle here"),
    ],
)
def test_an_unreadable_entry_keeps_its_place(cli, write, text, line, cause):
    ran = cli("sudoku", "solve", path := write(text))
    assert (ran.code, ran.lines[::2], ran.lines[1].split()[0]) == (2, [SOLUTION] * 2, "invalid")
    assert f"{path}, line {line}: " in ran.err
    assert cause in ran.err


def test_empty_rows_around_the_grids_of_a_sheet():
    sheet, spacer = drawn(",".join).replace(".", ""), ",,,,,,,,\n"
    assert entries("My Sudoku" + spacer * 2 + sheet + spacer * 3) == [UNIQUE]
    for number in (2, 10):  # ten grids and their spacers are as many rows as eleven grids
        assert entries(spacer.join([sheet] * number)) == [UNIQUE] * number
    ((_, cause),) = entries(spacer + sheet.partition("\n")[2] + spacer)
    assert cause == "10 rows of 9 cells, 9 rows expected; delete the empty rows that are not part of a grid"


def test_limits(write):
    assert entries(write(f"{UNIQUE} #".ljust(MAX_LINE) + "\n")) == [UNIQUE]
    assert entries(write(f"{UNIQUE}\n" + "1" * (MAX_LINE + 1))) == [
        UNIQUE,
        (2, "longer than the limit of 65,536 characters"),
    ]
    assert entries(write("[" * 20 + f'"{UNIQUE}"' + "]" * 20)) == [UNIQUE]
    assert "nested past the limit" in entries(write("[" * 100_000))[0][1]
    assert entries(write(json.dumps([UNIQUE] * 2000))) == [UNIQUE] * 2000
    with pytest.raises(InputError, match="limit of 4,194,304 characters"):
        entries(write(GRID * 50_000))
    with pytest.raises(InputError, match="UTF-16"):
        entries(write(UNIQUE.encode("utf-16")))
    with pytest.raises(InputError, match="entities"):
        entries(write('<!DOCTYPE a [<!ENTITY b "c">]><opensudoku/>'))


@pytest.mark.parametrize("header", ["", "quizzes,solutions\n"])
def test_standard_input_streams(monkeypatch, header):
    data = io.BytesIO((header + f"{UNIQUE},{SOLUTION}\n" * 20_000).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    puzzles = read_sudokus("-")
    assert str(next(puzzles)) == UNIQUE
    assert data.tell() < len(data.getvalue()) / 4


def test_its_own_output_reads_back(cli, write):
    for flags in (["--json"], ["--format", "grid"]):
        source = FORMS / "12x12-tall-boxes-header.sdk.txt"
        assert read_sudoku(write(cli("sudoku", "solve", source, *flags).out)).box == (4, 3)


def mutated(data, draw):
    for _ in range(draw.randint(1, 4)):
        start = draw.randrange(len(data) + 1)
        end = start + draw.choice((0, 1, 1, 5, 90))
        junk = draw.choice(
            [
                b"",
                data[start:end] * 2,
                draw.randbytes(1),
                *(each.encode() for each in [*'\n,;\t "|[]{}<#0-:٣²', "99", "null", "1e9"]),
            ]
        )
        data = data[:start] + junk + data[end:]
    return data


@pytest.mark.parametrize("name", EXPECTED)
def test_fuzzed_sudoku_files_raise_only_input_errors(write, name):
    draw, data = random.Random(name), (FORMS / name).read_bytes()
    for _ in range(150):
        with suppress(InputError):
            assert entries(write(mutated(data, draw)))


@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (read_board, b"..#\n./.\n\\..\n"),
        (read_formula, b"c hello\np cnf 3 2\n1 -2 0\n2 3\n0\n%\n"),
        (
            lambda path: competition_answer(path.read_text(errors="replace"), "it"),
            b"c x\ns SATISFIABLE\nv 1 -2\nv 3 0\n",
        ),
    ],
)
def test_other_fuzzed_files_raise_only_input_errors(write, read, sample):
    draw, accepted = random.Random(0), 0
    for _ in range(1500):
        with suppress(InputError):
            accepted += read(write(mutated(sample, draw))) is not None
    assert 0 < accepted < 1500


def test_a_wrong_dimacs_header_is_refused(write):
    with pytest.raises(InputError, match="3 clauses, but the header declares 2"):
        read_formula(write("p cnf 2 2\n-1 -2 0\n1 0\n2 0\n"))


def test_a_board_as_typed_or_pasted(write):
    assert read_board(write("\ufeff\r\n· ╲ #  \r\n╱ . .\r\n\r\n")).board == (".\\#", "/..")
