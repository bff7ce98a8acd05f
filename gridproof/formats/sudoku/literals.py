"""Arrays as programs write them: in Python, C, Java or MiniZinc, or printed by NumPy or PyTorch.

Only the innermost brackets matter. Each holds a whole puzzle, or a row, and rows are gathered into grids.
"""

import re
from collections.abc import Iterator

from gridproof.formats.sudoku.entries import MAX_RECORD, SIDES, Broken, Entries, Fault, Found, Reading
from gridproof.formats.sudoku.keys import names_rule, refusal
from gridproof.formats.sudoku.records import is_one_puzzle, value_entry
from gridproof.formats.sudoku.text_stream import Block, Head, TextStream

_TOKEN = re.compile(r"""(?:#|//|%).*|\[\||[\[\]{}|]|"[^"]*"|'[^']*'|[^\s,;=\[\]{}|()"']+""")
_CELL = r"""(?:-?\d\d?\.?0*|[._]|None|null|nan|'.?'|".?"|np\.\w+\(\d\d?\))"""
_ROW = re.compile(rf"[\[{{]\|?\s*(?:{_CELL}[\s,]+){{3}}{_CELL}[\s,\]}}|]")
_ROW_ALONE = re.compile(rf"\s*\[\s*(?:{_CELL},\s*){{3,48}}{_CELL}\s*\],?\s*")
_NOT_JSON = re.compile(r"\{\s*[{\d]|[\d.]\s+-?\d|'|None|nan|np\.|,\s*[\]}]|\d\.[\s,\]]|\[\||;|\.\.\.")
_ELIDED = "part of the array is left out as '...'; use numpy.save, or numpy.set_printoptions(threshold=sys.maxsize)"


def holds(head: Head, reading: Reading) -> bool:
    text = "".join(head.lines)[:MAX_RECORD]
    if re.search(r"""["']\s*:""", text):  # an object's key
        return False
    if re.match(r"\s*(\{|\[(?![A-Za-z]+\]))", text):
        return bool(_ROW_ALONE.fullmatch(head.first) or _NOT_JSON.search(re.sub(r'"[^"]*"?', "", text)))
    is_beside_puzzles = re.search(r"[0-9.]{36}|^[^\[{]*\w,\w.*\n.*\"\[", text)
    return not is_beside_puzzles and bool(_ROW.search(text) or re.match(r"\s*(array|tensor)\(\[", text))


def read(stream: TextStream, head: Head, reading: Reading) -> Iterator[Entries]:
    literals = _Literals(reading)
    for block in stream.blocks(MAX_RECORD):
        yield literals.read(block, awaited=stream.dry)
        if literals.is_broken:
            return
    yield literals.finish()


class _Literals:
    def __init__(self, reading: Reading) -> None:
        self._reading, self.is_broken = reading, False
        self._depth, self._has_bars, self._is_rule = 0, False, False
        #: The words since the last opening bracket; None once that is closed.
        self._words: list[str] | None = None
        self._line = 0
        self._rows: list[tuple[int, list[str]]] = []

    def read(self, block: Block, awaited: bool) -> Iterator[Found]:
        try:
            for number, line in block.lines():
                for token in _TOKEN.findall(line):
                    yield from self._take(number, token)
        except Broken as broken:
            self.is_broken = True
            yield broken.fault
        if awaited and not is_one_puzzle([row for _, row in self._rows]):
            yield from self._release_rows()

    def finish(self) -> Iterator[Found]:
        yield from self._release_rows()
        if self._words:
            yield Fault(self._line, "a bracket that is never closed")

    def _take(self, number: int, token: str) -> Entries:
        if token in ("[", "{", "[|"):
            self._depth, self._words, self._has_bars = self._depth + 1, [], token == "[|"
        elif token in ("]", "}"):
            return self._close()
        elif token == "|":
            return self._end_row(then=[]) if self._has_bars else ()
        elif token in ("...", "…") and self._depth:
            raise Broken(number, _ELIDED)
        elif token.startswith(("#", "//", "%", "np.", "numpy.")):
            pass
        elif self._words is not None:
            self._add(number, token)
        elif not self._depth and names_rule(token):
            self._is_rule = True
            cause = refusal(token, self._reading)
            return [Fault(number, cause)] if cause else ()
        return ()

    def _add(self, number: int, token: str) -> None:
        assert self._words is not None
        self._line = self._line if self._words else number
        if len(self._words) > MAX_RECORD >> 4:
            raise Broken(self._line, f"a list past the limit of {MAX_RECORD >> 4:,} items")
        is_quoted = token[0] in "\"'"
        word = token[1:-1] if is_quoted else re.sub(r"(?<=\d)\.0*$", "", token)
        self._words.append("" if word in ("None", "null", "nan") else word)

    def _close(self) -> list[Found]:
        was_outer = self._words is None or self._has_bars
        found = self._end_row(then=None) + (list(self._release_rows()) if was_outer else [])
        self._depth, self._has_bars = max(self._depth - 1, 0), False
        if was_outer and not self._depth:
            self._is_rule = False
        return found

    def _end_row(self, then: list[str] | None) -> list[Found]:
        words, self._words = self._words or [], then
        is_dimension = self._depth == 1 and len(words) < 4 and all(len(word) < 16 for word in words)
        if not words or is_dimension or self._is_rule:
            return []
        self._rows.append((self._line, words))
        width = len(self._rows[0][1])
        is_row = width in SIDES and all(len(word) <= 2 for word in self._rows[0][1])
        return [] if is_row and len(self._rows) < width else list(self._release_rows())

    def _release_rows(self) -> Iterator[Found]:
        rows, self._rows = self._rows, []
        grid = [words for _, words in rows]
        if len(rows) > 1 and is_one_puzzle(grid):
            yield value_entry(rows[0][0], grid)
            return
        for line, words in rows:
            yield from (value_entry(line, each) for each in ([words] if is_one_puzzle(words) else words))
