"""Arrays as programs write them: in Python, C, Java or MiniZinc, or printed by NumPy or PyTorch.

Only the innermost brackets matter. Each holds a whole puzzle, or a row, and rows are gathered into grids.
"""

import re

from gridproof.formats.sudoku.entries import Broken, Entries, Fault, Flush, Found, Reading, Unused
from gridproof.formats.sudoku.keys import TEXT
from gridproof.formats.sudoku.records import is_one_puzzle, value_entry
from gridproof.formats.sudoku.symbols import SIDES
from gridproof.formats.sudoku.text_stream import MAX_RECORD, Block, Head, TextStream
from gridproof.formats.sudoku.unused import names_rule

_CELL = r"""(?:-?\d\d?\.?0*|[._]|None|null|nan|'.?'|".?"|np\.\w+\(\d\d?\))"""
_START_OF_ROW = re.compile(rf"[\[{{]\|?\s*(?:{_CELL}[\s,]+){{3}}{_CELL}[\s,\]}}|]")
_ROW_ALONE = re.compile(rf"\s*\[\s*(?:{_CELL},\s*){{3,48}}{_CELL}\s*\],?\s*")
_NOT_JSON = re.compile(r"\{\s*[{\d]|[\d.]\s+-?\d|'|None|nan|np\.|,\s*[\]}]|\d\.[\s,\]]|\[\||;|\.\.\.")

_COMMENT_OR_NUMPY_TYPE = re.compile(r"(#|(?<!:)//|%).*|\b(np|numpy)\.\w+")
_INNERMOST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_UNCLOSED = re.compile(r"[\[{][^\[\]{}]*\Z")
_ITEM = re.compile(r""""[^"]*"|'[^']*'|[^\s,;=()"']+""")
_ELIDED = "part of the array is left out as '...'; use numpy.save, or numpy.set_printoptions(threshold=sys.maxsize)"


def holds(head: Head, reading: Reading) -> bool:
    text = "".join(head.lines)[:MAX_RECORD]
    if re.search(r"""["']\s*:""", text):  # an object's key
        return False
    if re.match(r"\s*(\{|\[(?![A-Za-z]+\]))", text):
        without_strings = re.sub(r'"[^"]*"?', "", text)
        return bool(_ROW_ALONE.fullmatch(head.first) or _NOT_JSON.search(without_strings))
    is_beside_puzzles = re.search(r"[0-9.]{36}|^[^\[{]*\w,\w.*\n.*\"\[", text)
    return not is_beside_puzzles and bool(_START_OF_ROW.search(text) or re.match(r"\s*(array|tensor)\(\[", text))


def read(stream: TextStream, head: Head, reading: Reading) -> Entries:
    arrays, unclosed = _Arrays(reading), Block(1, "")
    for block in stream.blocks(MAX_RECORD):
        text = unclosed.text + _COMMENT_OR_NUMPY_TYPE.sub("", block.text)
        opening = _UNCLOSED.search(text)
        closed, unclosed = Block(unclosed.line, text).cut(opening.start() if opening else len(text))
        yield from arrays.read(closed, awaited=stream.paused)
        yield Flush()
        if len(unclosed.text) > MAX_RECORD:
            raise Broken(unclosed.line, f"a list past the limit of {MAX_RECORD:,} characters")
    yield from arrays.release_rows()
    if _items(unclosed.text[1:]):
        yield Fault(unclosed.line, "a bracket that is never closed")


class _Arrays:
    """`_rows` are held, each with its line, until they make a grid. Arrays after a rule's name are that rule's."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._follows_rule = reading, False
        self._rows: list[tuple[int, list[str]]] = []

    def read(self, block: Block, awaited: bool) -> Entries:
        line, parts = block.line, _INNERMOST.split(block.text)
        for outside, inside in zip(parts[::2], parts[1::2]):
            yield from self._outside(line, outside)
            line += outside.count("\n")
            items = _items(inside)
            is_dimension = len(items) < 4 and all(len(item) < 16 for item in items)  # as in `int grid[9][9]`
            if not self._follows_rule and not (is_dimension and not outside.rstrip().endswith(("[", "{", ","))):
                yield from self._inside(line, inside)
            line += inside.count("\n")
        yield from self._outside(line, parts[-1])
        if awaited and not is_one_puzzle([row for _, row in self._rows]):
            yield from self.release_rows()

    def _outside(self, line: int, text: str) -> Entries:
        _require_whole(line, text if self._rows or "]" in text or "[" in text else "")
        names = re.findall(r"[A-Za-z_]\w*", text)
        variables = re.findall(r"[A-Za-z_]\w*(?= *[=(\[]|\Z)", text)
        rules: dict[str, object] = dict.fromkeys(filter(names_rule, variables), True)
        if "]" in text or "}" in text or rules:
            yield from self.release_rows()
        if names:
            self._follows_rule = bool(rules)
            line += text.count("\n", 0, text.index(names[0]))
            yield Unused(line, rules or {TEXT: text.strip("[]{}(),; \n")})

    def _inside(self, line: int, text: str) -> Entries:
        """MiniZinc parts its rows by bars."""
        for row in text.split("|"):
            _require_whole(line, row)
            if items := _items(row):
                self._rows.append((line + row.count("\n", 0, len(row) - len(row.lstrip())), items))
                first = self._rows[0][1]
                is_row = len(first) in SIDES and all(len(item) <= 2 for item in first)
                if not is_row or len(self._rows) == len(first):
                    yield from self.release_rows()
            line += row.count("\n")
        if "|" in text:
            yield from self.release_rows()

    def release_rows(self) -> list[Found]:
        """They are one grid, or a puzzle each, or lists of puzzles as strings."""
        rows, self._rows = self._rows, []
        grid = [items for _, items in rows]
        if len(rows) > 1 and is_one_puzzle(grid):
            return [value_entry(rows[0][0], grid, self._reading)]
        puzzles = ((line, each) for line, items in rows for each in ([items] if is_one_puzzle(items) else items))
        return [value_entry(line, puzzle, self._reading) for line, puzzle in puzzles]


def _items(text: str) -> list[str]:
    """Without their quotes, and with 3 for 3.0."""
    words = (word[1:-1] if word[0] in "\"'" else re.sub(r"(?<=\d)\.0*$", "", word) for word in _ITEM.findall(text))
    return ["" if word in ("None", "null", "nan") else word for word in words]


def _require_whole(line: int, text: str) -> None:
    if not {"...", "…"}.isdisjoint(_ITEM.findall(text)):
        raise Broken(line, _ELIDED)
