"""Telling a variant's forms from the classic ones, without loading their readers."""

import re

SOLO = re.compile(r"\d{1,3}(x\d{1,3}|(?=[jxk]))[a-z][a-z\d]{0,9}[:#]|\d{1,3}x\d{1,3}[:#](?! )|\d{1,3}[jk][:#]")
_HOSTS = r"f-puzzles\.com|sudokupad\.\w+|sudokupad\.svencodes\.com|crackingthecryptic\.com|tinyurl\.com|bit\.ly|git\.io"
_LINK = re.compile(rf"(https?://)?([\w-]+\.)*({_HOSTS})[/?]|https?://\S*[/=]fpuz|(fpuzzles|fpuz|scl|ctc)?N4Ig", re.I)

_SITE = r"(https?://)?[\w.-]{0,99}"
_ISS_TEXT = r"(\.[A-Za-z]{0,30}){1,30}~[\w~%-]|(\.[A-Z][a-z][A-Za-z]{4,28})+\r?$"
_KILLER_STRING = r"(?=\S{0,80}[<^])[<>^v`',.\dA-Za-j]{81}(?!\S)|3x3:d?:k:"
ISS_LINK = re.compile(rf"{_SITE}/Interactive-Sudoku-Solver/\S*[?&]q=")
SUDOKUMAKER_LINK = re.compile(rf"{_SITE}sudokumaker\.app/?\S*[?&]puzzle=")
PENPA_LINK = re.compile(rf"{_SITE}/penpa(-edit)?[/?#]\S*[?&#]p=")
_OTHER_LINK = "|".join(link.pattern for link in (ISS_LINK, SUDOKUMAKER_LINK, PENPA_LINK))
_OTHER_FORM = re.compile(f"{_ISS_TEXT}|{_KILLER_STRING}|{_OTHER_LINK}")
_NEW_WORD = r"(?<![^\s\"'])"
_AFTER_WORDS = re.compile(rf"(\?load=|fpuzzles)N4Ig|{_NEW_WORD}(?:{_OTHER_FORM.pattern})|(?<=[<(,;])(?:{_OTHER_LINK})")
_WORD = re.compile(r"[\"'(]?([A-Z]?[a-z]{2,}(-[A-Za-z][a-z]*)*|([rR]\d+[cC]\d+)+)[\"').:]*")


def is_variant_text(text: str) -> bool:
    """Whether this is a link, a game ID or another solver's text, be it sound or not."""
    text = text.strip()
    return bool(_LINK.match(text) or SOLO.match(text) or _OTHER_FORM.match(text))


def is_iss_text(text: str) -> bool:
    """Whether dotted items, or one of ISS's two killer strings, stand anywhere in the text."""
    return bool(re.search(f"{_NEW_WORD}(?:{_ISS_TEXT}|{_KILLER_STRING})", text, re.M))


def variant_in(line: str) -> str | None:
    """The line from its variant on. That may follow a number, a title, a grid, a quotation mark or a bracket."""
    if is_variant_text(line):
        return line.strip()
    found = _AFTER_WORDS.search(line)
    return line[found.start() :].strip() if found else None


def words_after(link: str) -> str:
    """The words that follow a packed link. Its data may hold spaces too, but does not read as words."""
    _, *pieces = re.split(r"[\s,;]+", link.partition("N4Ig")[2])
    return " ".join(piece for piece in pieces if _WORD.fullmatch(piece))
