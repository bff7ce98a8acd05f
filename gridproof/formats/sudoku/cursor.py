"""Walking through JSON of any length, with only a window of it in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gridproof.errors import InputError
from gridproof.formats.sudoku.entries import Broken
from gridproof.formats.sudoku.text_stream import MAX_RECORD, TextStream, is_comment
from gridproof.support.stored import without_repeats

#: Stands for an array or an object that is too long to be one record, and so must be walked through.
LONG = object()
_DECODER = json.JSONDecoder(object_pairs_hook=without_repeats)
_CONTENT = re.compile(r"[^ \t\n\r\ufeff\x1a]")
_LONGEST_WORD = len("-Infinity")


class Cursor:
    """A place in `text`, which the `stream` continues. `line` is the place's."""

    def __init__(self, text: str, line: int = 1, stream: TextStream | None = None) -> None:
        self._text, self._at, self._end, self._stream = text, 0, 0, stream
        self.line, self._lost_columns = line, 0

    def _at_hand(self) -> str:
        """The next character that is no space, if it has arrived."""
        content = _CONTENT.search(self._text, self._at)
        self._move(content.start() if content else len(self._text))
        return content[0] if content else ""

    def must_read(self) -> bool:
        return self._stream is not None and not self._at_hand()

    def ahead(self) -> str:
        """The next character that is no space, waiting for it if need be. It is empty only at the end."""
        while not (character := self._at_hand()) and self._read_more():
            pass
        return character

    def peek(self) -> Any:
        """The value that starts here, or `LONG`. `skip` then moves past it."""
        opening = self.ahead()
        while True:
            try:
                value, self._end = _DECODER.raw_decode(self._text, self._at)
                may_go_on = opening in "-0123456789" and self._end + 2 >= len(self._text)
                if not (may_go_on and self._read_more()):
                    return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos + _LONGEST_WORD > len(self._text)
                if cut_short and len(self._text) - self._at > MAX_RECORD:
                    if opening != '"':
                        return LONG
                    raise Broken(self.line, f"a string longer than the limit of {MAX_RECORD:,} characters") from None
                if not (cut_short and self._read_more()):
                    raise self.broken(error.msg.removesuffix(" at"), error.pos) from None
            except InputError as error:
                raise Broken(self.line, str(error)) from None
            except ValueError:
                raise self.broken("a number with too many digits") from None

    def skip(self) -> None:
        self._move(self._end)

    def skip_comment(self) -> bool:
        """Moves past the rest of the line, if that is a comment."""
        if found := is_comment(self._text[self._at : self._at + 8]):
            end = self._text.find("\n", self._at)
            self._move(len(self._text) if end < 0 else end)
        return found

    def members(self) -> Iterator[str | None]:
        """Stops at each value of the array or object that starts here, giving its key. The caller moves past it."""
        closing = "]" if self.ahead() == "[" else "}"
        self._move(self._at + 1)
        more = self.ahead() != closing
        keys = set[str]()
        while more:
            yield self._key(keys) if closing == "}" else None
            if more := self.ahead() != closing:
                self._expect(",")
        self._expect(closing)

    def broken(self, cause: str, at: int | None = None) -> Broken:
        at = self._at if at is None else at
        line = self.line + self._text.count("\n", self._at, at)
        return Broken(line, f"broken JSON at column {self._column(at) + 1}: {cause}")

    def _key(self, earlier: set[str]) -> str:
        if self.ahead() != '"':
            raise self.broken("Expecting property name enclosed in double quotes")
        key = str(self.peek())
        if key in earlier:
            raise Broken(self.line, f"the key {key[:40]!r} comes twice")
        earlier.add(key)
        self.skip()
        self._expect(":")
        return key

    def _expect(self, mark: str) -> None:
        if self.ahead() != mark:
            raise self.broken(f"Expecting {mark!r} delimiter")
        self._move(self._at + 1)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _column(self, at: int) -> int:
        newline = self._text.rfind("\n", 0, at)
        return at - newline - 1 + (self._lost_columns if newline < 0 else 0)

    def _read_more(self) -> bool:
        if self._stream is None or self._stream.exhausted:
            return False
        self._lost_columns = self._column(self._at)
        self._text, self._at = self._text[self._at :] + self._stream.read(), 0
        return True
