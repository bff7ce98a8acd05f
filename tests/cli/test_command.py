"""The command as scripts and people meet it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import CLASHING, COMMAND, FORMS, SIX_SOLUTIONS, SOLUTION, UNIQUE

from gridproof import Diagonals, generate, read_sudoku, save_picture, solve
from gridproof.support.files import replacing

COMMANDS = ["", "diagonals", "sudoku", "encode", "decode", "verify", "backends", "compare"]
COMMANDS += [f"sudoku {name}" for name in ("solve", "generate", "audit", "explain", "rate")]


def test_the_sixteen_diagonals(cli):
    ran = cli("diagonals", 5, "--json")
    expected = {"rows": 5, "columns": 5, "status": "optimal", "diagonals": 16, "upper_bound": 16, "evidence": "solver"}
    assert ran.code == 0
    assert ran.objects[0].items() >= expected.items()
    assert ran.objects[0].keys() >= {"board", "backend", "encoding", "seconds"}
    assert cli("diagonals", 5, "--target", 17)[:2] == (1, "impossible\n")
    listed = cli("diagonals", 5, "--target", 16, "--backend", "backtrack", "--format", "list")
    assert listed.out == "[1, 1, 1, 0, 2, 0, 0, 1, 0, 2, 2, 2, 0, 2, 2, 2, 0, 1, 0, 0, 2, 0, 1, 1, 1]\n"


def test_counting_and_listing(cli):
    assert cli("diagonals", 4, "--count", "--json").objects[0].items() >= {"count": "108", "complete": True}.items()
    assert len({tuple(each["board"]) for each in cli("diagonals", 3, "--all", "--json").objects}) == 28
    ran = cli("diagonals", 3, "--all", "--limit", 2)
    assert (ran.code, ran.out.count("\n\n"), ran.lines[-1]) == (0, 2, "6 diagonals, optimal, at least 2 layouts")


def test_an_unproved_maximum_exits_3(cli, write):
    ran = cli("diagonals", write("#" + "." * 10 + "\n" + ("." * 11 + "\n") * 10), "--backend", "construct")
    assert (ran.code, ran.lines[-1]) == (3, "67 diagonals, feasible, at most 68")


@pytest.mark.parametrize(("board", "target"), [("4", 11), ("3x2", 5), ("5", 17), ("5", 19)])
def test_a_target_past_the_maximum_is_impossible(cli, board, target):
    assert cli("diagonals", board, "--target", target)[:2] == (1, "impossible\n")


def test_touching_diagonals_are_impossible(cli, write):
    ran = cli("diagonals", write("\\.\n.\\\n"))
    assert ran[:2] == (1, "impossible\n")
    assert "row 1, column 1 and row 2, column 2 touch" in ran.err


@pytest.mark.parametrize("backend", ["auto", "cadical195"])
def test_one_line_for_each_puzzle(cli, write, backend):
    path = write("\n".join([UNIQUE, SIX_SOLUTIONS, CLASHING, SOLUTION]))
    ran = cli("sudoku", "solve", path, "--backend", backend)
    assert (ran.code, [line.split()[0] for line in ran.lines]) == (1, [SOLUTION, "multiple", "impossible", SOLUTION])
    objects = cli("sudoku", "solve", path, "--backend", backend, "--first", "--json").objects
    assert [(each["puzzle"], each["status"]) for each in objects] == [
        (UNIQUE, "solved"),
        (SIX_SOLUTIONS, "solved"),
        (CLASHING, "impossible"),
        (SOLUTION, "solved"),
    ]
    assert [each["solution"] for each in objects][::3] == [SOLUTION] * 2
    counted = cli("sudoku", "solve", path, "--backend", backend, "--count", 5, "--cross-check", "--json").objects
    assert [(each["count"], each["complete"]) for each in counted] == [
        ("1", True),
        ("5", False),
        ("0", True),
        ("1", True),
    ]


def test_a_count_of_one_does_not_look_unique(cli):
    assert cli("sudoku", "solve", SIX_SOLUTIONS, "--count", 1).out.startswith("solved ")


def test_the_input_is_never_overwritten(cli, write):
    path = write(UNIQUE)
    for command in (("sudoku", "solve", path, "--certificate"), ("sudoku", "audit", path, "--certificate")):
        assert "also the input" in cli(*command, path).err
    assert path.read_text() == UNIQUE


def test_a_missing_file_does_not_stop_the_others(cli):
    assert cli("sudoku", "solve", "missing.txt", UNIQUE)[:2] == (2, SOLUTION + "\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("diagonals 0", "1 to 1000"),
        ("diagonals 1001", "1 to 1000"),
        ("diagonals 5x", "such as 5 or 7x9"),
        ("diagonals missing.txt", "cannot read missing.txt"),
        ("diagonals RAGGED", "row 2 has 1 cells, 2 expected"),
        ("diagonals STRANGE", "unknown symbol 'o' at row 1, column 2"),
        ("diagonals 5 --backend cadical195 --encoding points", "does not fit"),
        ("diagonals 5 --backend abacus", "unknown backend"),
        ("diagonals 5 --backend bitboard", "cannot solve"),
        ("diagonals 5 --backend exec:no-such-program", "no program"),
        ("diagonals 101 --backend cadical195", "10,000 cells"),
        ("diagonals 101 --backend sweep", "limited to 100"),
        ("diagonals 5 --memory 8", "such as 500M"),
        ("diagonals 5 --target x", "--target"),
        ("diagonals 5 --picture a.gif", ".svg"),
        ("diagonals 5 --certificate no/such/folder.zip", "no folder"),
        ("sudoku", "required"),
        (f"sudoku solve {UNIQUE[1:]}", "80 cells"),
        (f"sudoku solve {UNIQUE} --box 2x3", "36"),
        (f"sudoku solve {UNIQUE} --count 0", "from 1 up"),
        ("sudoku explain MANY", "more than one"),
        ("sudoku generate --clues 16", "17"),
        ("encode diagonals:5 -o a.cnf", "needs a target"),
        ("encode diagonals:5=3 -o a.cnf --encoding points", "does not fit"),
        ("verify missing.zip", "cannot read"),
        ("compare diagonals:9..5", "empty"),
        ("compare diagonals:5..9/0", "step"),
        ("encode diagonals:5=16 --target 3 -o a.cnf", "another target"),
        ("diagonals 5 --backend construct --count", "cannot count"),
        ("compare --rebuild missing", "cannot read"),
    ],
)
def test_bad_input_gets_one_line(cli, write, arguments, cause):
    files = {"RAGGED": write("..\n.\n", "a"), "STRANGE": write(".o\n", "b"), "MANY": FORMS / "euler-96.txt"}
    ran = cli(*(files.get(word, word) for word in arguments.split()))
    (message,) = [line for line in ran.err.splitlines() if not line.startswith("by ")]
    assert ran.code == 2
    assert cause in message


def test_a_program_that_fails_exits_4_and_is_never_given_to_a_shell(cli, tmp_path):
    ran = cli("diagonals", 3, "--backend", f"exec:{sys.executable} -c exit(7) ; touch {tmp_path}/made")
    assert (ran.code, "exit code 7" in ran.err, list(tmp_path.iterdir())) == (4, True, [])


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_80_columns(cli, capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match="0"):
        cli(*command.split(), "--help")
    assert 20 < max(map(len, capsys.readouterr().out.splitlines())) <= 80


def test_backends_are_listed(cli):
    assert {"cadical195", "exec:COMMAND", "box-line"} <= set(re.findall(r"[\w:-]+", cli("backends").out))
    assert (
        "proofs"
        not in next(each for each in cli("backends", "--json").objects if each.get("backend") == "maplesat")[
            "abilities"
        ]
    )


@pytest.mark.parametrize("colour", [True, False])
def test_drawing_on_a_terminal(cli, monkeypatch, colour):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "" if colour else "1")
    output = cli("diagonals", 5).out + cli("sudoku", "solve", UNIQUE).out
    assert ("\x1b[" in output) == colour
    assert output.count("╲") == output.count("╱") == 8
    assert "│ 3 5 6 │ 7 8 9 │ 1 4 2 │" in re.sub(r"\x1b\[\d+m", "", output)


def test_a_closed_pipe_ends_quietly(write):
    command = [*COMMAND, "sudoku", "solve", write(f"{UNIQUE}\n" * 20_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().strip() == SOLUTION
        process.stdout.close()
        assert [line for line in process.stderr if not line.startswith("[")] == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk():
    with Path("/dev/full").open("w") as full:
        for flags, output in (([], full), (["--certificate", "/dev/full"], subprocess.DEVNULL)):
            ran = subprocess.run([*COMMAND, "diagonals", "4", *flags], stdout=output, stderr=subprocess.PIPE, text=True)
            assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
            assert "No space left" in ran.stderr


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert (os.listdir(tmp_path), path.read_text()) == ([path.name], "old")  # noqa: PTH208


@pytest.mark.parametrize(("suffix", "magic"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_pictures(cli, tmp_path, suffix, magic):
    for number, arguments in enumerate((["diagonals", 5, "--all"], ["sudoku", "solve", FORMS / "bad-short-line.sdm"])):
        cli(*arguments, "--picture", path := tmp_path / f"{number}.{suffix}")
        assert path.read_bytes().startswith(magic)


def test_a_booklet_has_its_solutions_at_the_back(tmp_path):
    save_picture(generate(13, seed=0), tmp_path / "book.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "book.pdf").read_bytes())) == 3 + 2


def test_a_picture_says_when_it_is_full(cli, tmp_path):
    assert "holds only the first 36" in cli("diagonals", 4, "--all", "--picture", tmp_path / "all.svg").err


def test_jupyter_shows_boards():
    for subject in (Diagonals(["#/"]), solve(Diagonals.empty(3)), read_sudoku(FORMS / "hodoku-pencilmarks.txt")):
        assert subject._repr_png_().startswith(b"\x89PNG")
