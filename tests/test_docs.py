"""The examples in the README and the docs run as they stand, and print what they show.

A line `...` stands for any lines, and `...` within a line for any text on it, such as a time.
No output may be all dots.
"""

import argparse
import doctest
import re
import shlex
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest
from support import ROOT

import gridproof
from gridproof.cli.arguments import COMMANDS, SUDOKU_COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|pycon|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OUTSIDE_PROGRAM = re.compile(r"(?:^\$ |exec:)(cadical|clasp|cbc|glpsol|fzn-gecode|z3)\b", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, example in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(example, names)
        elif language == "pycon":
            session, report = doctest.DocTestParser().get_doctest(example, names, page.name, None, 0), []
            outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                session, out=report.append, clear_globs=False
            )
            assert not outcome.failed, "".join(report)
            names = session.globs
        elif all(map(shutil.which, OUTSIDE_PROGRAM.findall(example))):
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", example, re.MULTILINE):
                output = run(command, cli)
                assert not shown or shown.strip(".\n"), f"{command} shows none of its output"
                assert re.fullmatch(pattern_of(shown), output), f"$ {command}\n{output}"


def pattern_of(shown):
    lines = (re.escape(line).replace(r"\.\.\.", ".*") + r"\n" for line in shown.splitlines())
    return "".join(r"(?:.*\n)*?" if line == r".*\n" else line for line in lines)


def test_the_dots_hide_no_more_than_they_say():
    assert re.fullmatch(pattern_of("...\nin ... s\n"), "a\nb\nin 3 s\n")
    assert not re.fullmatch(pattern_of("in ... s\n"), "in 3\nmore s\n")
    assert not re.fullmatch(pattern_of("16 diagonals\n"), "16 diagonals\nand more\n")


def run(line, cli):
    command, _, target = line.partition(" > ")
    program, *arguments = shlex.split(command)
    if program == "gridproof":
        code, output, messages = cli(*arguments)
        assert code in (0, 1, 3), messages
    else:
        output = subprocess.run([program, *arguments], capture_output=True, text=True).stdout
    if target:
        Path(target).write_text(output)
    return "" if target else output


def flags_by_command():
    flags = {}
    for command in (*(set(COMMANDS) - {"sudoku"}), *(f"sudoku {name}" for name in SUDOKU_COMMANDS)):
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"gridproof.cli.commands.{command.replace(' ', '_')}").declare(parser.add_argument)
        flags[command] = [action.option_strings for action in parser._actions if action.option_strings]
    return flags


def test_every_command_flag_and_public_name_is_in_the_manual():
    words = set(re.findall(r"-*\w[\w-]*", " ".join(map(text_of, PAGES))))
    for command, flags in flags_by_command().items():
        assert command in text_of(ROOT / "docs/commands.md")
        assert [names for names in flags if words.isdisjoint(names)] == [], command
    assert set(gridproof.__all__) - words == set()


def test_the_shared_flags_name_the_commands_that_take_them():
    """Their table's last column is "all", "all but" a list, or a list."""
    flags = {command: {name for names in each for name in names} for command, each in flags_by_command().items()}
    section = text_of(ROOT / "docs/commands.md").split("## Wherever something is solved")[1].split("\n## ")[0]
    solving = {command for command, names in flags.items() if "--backend" in names and command != "compare"}
    rows = re.findall(r"^\| `(--[\w-]+).* \| (.*) \|$", section, re.MULTILINE)
    assert len(rows) >= 10
    for flag, where in rows:
        listed = set(re.findall(r"`(.*?)`", where))
        claimed = solving - listed if where.startswith("all") else listed
        assert claimed == {command for command in solving if flag in flags[command]}, flag


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
