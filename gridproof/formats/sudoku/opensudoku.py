"""OpenSudoku's XML: the `data` of each `game`."""

import re

from gridproof.errors import InputError, require
from gridproof.formats.sudoku.entries import Broken, Declared, Entries, Entry, Fault, Flush, Found, Reading, Unused
from gridproof.formats.sudoku.fields import parse_line
from gridproof.formats.sudoku.text_stream import MAX_RECORD, Head, TextStream
from gridproof.formats.sudoku.unused import names_rule, objection

_MAX_NESTING = 20


def holds(head: Head, reading: Reading) -> bool:
    return head.first.lstrip().startswith("<")


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    from xml.parsers import expat

    parser, open_elements, games = expat.ParserCreate(), list[str](), list[Found]()
    root, unbroken, any_game = "", 0, False

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal root, unbroken, any_game
        root, unbroken = root or name, 0
        open_elements.append(name)
        require(len(open_elements) <= _MAX_NESTING, f"XML nested past the limit of {_MAX_NESTING} levels")
        line, data = parser.CurrentLineNumber, attributes.pop("data", "")
        if name == "game":
            any_game, cause = True, objection(attributes, reading)
            games.append(Fault(line, cause) if cause else _game(line, data))
        else:
            games.append(Unused(line, {name: True} if names_rule(name) else attributes))

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.EntityDeclHandler = lambda *_: require(False, "XML that declares entities is not read")
    while not stream.exhausted:
        if unbroken > MAX_RECORD:
            raise Broken(parser.CurrentLineNumber, f"no element within the limit of {MAX_RECORD:,} characters")
        text = stream.read()
        unbroken += len(text)
        try:
            parser.Parse(text, stream.exhausted)
        except expat.ExpatError as error:
            yield from [*games, Fault(error.lineno, f"broken XML: {expat.ErrorString(error.code)}")]
            return
        yield from [*games, Flush()]
        games.clear()
    if not any_game and root != "opensudoku":
        raise InputError(f'it is XML about <{root[:40]}>; the only XML that is read is OpenSudoku\'s <game data="...">')


def _game(line: int, data: str) -> Entry | Fault:
    """An exported game has each cell's value, notes, and whether the player may edit it. The givens may not be."""
    export = re.match(r"version: \d+\s+(.*)", data, re.DOTALL)
    if not export:
        return parse_line(line, data, 81, Declared())
    fields = [field for field in export[1].strip().split("|") if field]
    for each in (3, 4):  # later versions have two kinds of note
        values, editable = fields[::each], fields[each - 1 :: each]
        if len(fields) == 81 * each and set(editable) <= {"0", "1"}:
            return Entry(line, [value if flag == "0" else "0" for value, flag in zip(values, editable)])
    return Fault(line, f"an exported game with {len(fields)} fields, not three or four for each of 81 cells")
