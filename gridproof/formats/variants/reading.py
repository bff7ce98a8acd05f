"""One puzzle from an f-puzzles object, its JSON, a link, ISS's text or a Solo game ID."""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from gridproof.errors import InputError, require
from gridproof.formats.variants import lz
from gridproof.formats.variants.fpuzzles import read_fpuzzles
from gridproof.formats.variants.iss.reader import read_iss, read_iss_link
from gridproof.formats.variants.signs import ISS_LINK, SOLO, is_iss_text, unread_form
from gridproof.formats.variants.solo import read_solo
from gridproof.puzzles.sudoku import Sudoku
from gridproof.support.stored import parse_json

MAX_EXPANDED = 2_000_000
_DATA = re.compile(r"(?:[?&]load=|(?:^|[/=])fpuz(?:zles)?(?!\.)|^(?=N4Ig))([\w+/=$% -]*)")
_DRAWINGS = re.compile(r"(?:^|[/=])(scl|ctc)(?=N4Ig|[^?&#]{40})")
_ADVICE = "open the puzzle in f-puzzles, choose Export, and copy the long link, which has ?load= in it"


def read_variant(written: Any, ignore: Collection[str] = ()) -> Sudoku:
    """`ignore` names keys of f-puzzles JSON, or types of ISS, to do without."""
    if not isinstance(written, str):
        return read_fpuzzles(written, ignore)
    text = written.strip()
    if ISS_LINK.match(text):
        return read_iss_link(text, ignore)
    if not text.startswith("{") and is_iss_text(text):
        return read_iss(text, ignore)
    if not text.startswith("{") and (form := unread_form(text)):
        raise InputError(f"this is {form}, which gridproof does not read; give it as f-puzzles JSON or a link to that")
    if SOLO.match(text):
        return read_solo(unquote(text))
    try:
        document = parse_json(text if text.startswith("{") else _unpacked(text))
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("the f-puzzles JSON in it is broken") from None
    return read_fpuzzles(document, ignore)


def _unpacked(link: str) -> str:
    data, drawings = _DATA.search(link), _DRAWINGS.search(link)
    if drawings and (not data or drawings.start() < data.start()):
        raise InputError(f"SudokuPad's {drawings[1]} data holds drawings, not rules; {_ADVICE}")
    if not data:
        raise InputError(f"this short link only names a puzzle on a server, and gridproof stays offline; {_ADVICE}")
    require(data[1], "the link holds no puzzle")
    return lz.unpack(unquote(data[1]).replace(" ", "+").partition("=")[0], MAX_EXPANDED)
