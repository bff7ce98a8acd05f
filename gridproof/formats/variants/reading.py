"""One puzzle from an f-puzzles object, its JSON, a link, ISS's text or a Solo game ID."""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from gridproof.errors import InputError, require
from gridproof.formats.variants import lz
from gridproof.formats.variants.fpuzzles import read_fpuzzles
from gridproof.formats.variants.iss.reader import read_iss, read_iss_link
from gridproof.formats.variants.signs import ISS_LINK, PENPA_LINK, SOLO, SUDOKUMAKER_LINK, is_iss_text
from gridproof.formats.variants.solo import read_solo
from gridproof.formats.variants.sudokumaker.reader import read_sudokumaker
from gridproof.puzzles.sudoku import Sudoku
from gridproof.support.stored import parse_json

MAX_EXPANDED = 2_000_000
_DATA = re.compile(r"(?:[?&]load=|(?:^|[/=])fpuz(?:zles)?(?!\.)|^(?=N4Ig))([\w+/=$% -]*)")
_DRAWINGS = re.compile(r"(?:^|[/=])(scl|ctc)(?=N4Ig|[^?&#]{40})")
_CLOSING_MARKS = "\"'>),;"
_ADVICE = "open the puzzle in f-puzzles, choose Export, and copy the long link, which has ?load= in it"


def read_variant(written: Any, ignore: Collection[str] = ()) -> Sudoku:
    """`ignore` names keys of the JSON, or types of ISS or SudokuMaker, to do without."""
    if not isinstance(written, str):
        return read_fpuzzles(written, ignore)
    text = written.strip()
    link = "" if "\n" in text else text.rstrip(_CLOSING_MARKS)  # a link must not swallow the lines below it
    if ISS_LINK.match(link):
        return read_iss_link(link, ignore)
    if start := SUDOKUMAKER_LINK.match(link):
        data = re.split("[&#\"']", unquote(link[start.end() :]))[0]
        return read_sudokumaker(_parsed(_expanded(data.replace("-", "/")), "SudokuMaker"), ignore)
    if text.startswith("{"):
        return read_fpuzzles(_parsed(text, "f-puzzles"), ignore)
    if is_iss_text(text):
        return read_iss(text, ignore)
    require(not PENPA_LINK.match(text), "a Penpa+ link holds drawings, not rules; set it in f-puzzles or ISS")
    if SOLO.match(text):
        return read_solo(unquote(text))
    return read_fpuzzles(_parsed(_unpacked(text), "f-puzzles"), ignore)


def _parsed(text: str, editor: str) -> Any:
    try:
        return parse_json(text)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"the {editor} JSON in it is broken") from None


def _unpacked(link: str) -> str:
    data, drawings = _DATA.search(link), _DRAWINGS.search(link)
    if drawings and (not data or drawings.start() < data.start()):
        raise InputError(f"SudokuPad's {drawings[1]} data holds drawings, not rules; {_ADVICE}")
    if not data:
        raise InputError(f"this short link only names a puzzle on a server, and gridproof stays offline; {_ADVICE}")
    return _expanded(unquote(data[1]))


def _expanded(data: str) -> str:
    require(data, "the link holds no puzzle")
    return lz.unpack(data.replace(" ", "+").partition("=")[0], MAX_EXPANDED)
