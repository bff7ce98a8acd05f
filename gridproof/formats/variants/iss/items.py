"""From ISS's text to its items. A section that is a grid, a map or a killer string becomes the items that it means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isqrt
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from gridproof.errors import InputError, require
from gridproof.formats.variants.iss.types import cell_names
from gridproof.rules import Cell, Shape

BLOCKS = ("And", "Or", "Replicate")
MAX_LENGTH = 2_000_000
#: An Or may make two levels of rules, since a branch with several is an AllOf.
MAX_NESTING = 16

_STEPS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0), "`": (-1, -1), "'": (-1, 1), ",": (1, -1), ".": (1, 1)}
_TOTALS = digits + ascii_uppercase + ascii_lowercase[:10]
_NAMES = cell_names(Shape(9, 9))


class Item(NamedTuple):
    number: int
    type: str
    arguments: list[str]
    inner: list["Item"]

    @property
    def text(self) -> str:
        return "~".join((self.type, *self.arguments))

    def __str__(self) -> str:
        text = self.text.removeprefix("Given") if self.arguments else self.text
        return f"item {self.number}, .{text[:40]}{'...' if len(text) > 40 else ''}"


def items_of(text: str) -> list[Item]:
    require(len(text) <= MAX_LENGTH, f"ISS's text is limited to {MAX_LENGTH:,} characters")
    sections = re.split(r"\n\s*\n", re.sub(r"(?m)^[ \t]*#.*", "", text.replace("\r\n", "\n")))
    open_blocks = [Item(0, "", [], [])]
    for number, written in enumerate("".join(map(_dotted, sections)).split(".")[1:], 1):
        name, *arguments = written.split("~")
        item = Item(number, name or "Given", arguments, [])
        if name == "End":
            require(len(open_blocks) > 1 and not arguments, f"{item}: it closes no block")
            open_blocks.pop()
            continue
        open_blocks[-1].inner.append(item)
        if name in BLOCKS:
            require(len(open_blocks) <= MAX_NESTING, f"{item}: blocks nest at most {MAX_NESTING} deep")
            open_blocks.append(item)
    require(len(open_blocks) == 1, f"{open_blocks[-1]}: no .End closes it")
    return open_blocks[0].inner


def _dotted(section: str) -> str:
    text = "".join(section.split())
    if text in ("", ".") or re.match(r"\..*~|(\.[A-Z][a-z][A-Za-z]*)+$", text):
        return text
    if text.startswith("3x3:"):
        return "".join(_numbered_killer(text))
    if len(text) == 81 and re.search("[<>^v`',]", text):
        return "".join(_pointing_killer(text))
    half = len(text) // 2
    if text.startswith("="):
        found = _grid(text[1:])
    elif (regions := _map(text[half:])) and len(text) == 2 * half:
        found = (givens := _grid(text[:half])) and givens + regions
    else:
        found = _map(text) or _grid(text) or _grid(re.sub(r"[-|+]", "", text)) or _pencil_marks(text)
    if not found:
        raise InputError(
            f"the section {' '.join(section.split())[:30]!r} is neither items that begin with a dot, nor a grid or a "
            "map; a file of ISS's text is one puzzle, and a title in it needs # before it"
        )
    return found


def _side(cells: int) -> int | None:
    return isqrt(cells) if isqrt(cells) ** 2 == cells and 2 <= isqrt(cells) <= 16 else None


def _map(text: str) -> str | None:
    side, sizes = _side(len(text)), Counter(text)
    if not side or set(sizes.values()) != {side}:
        return None
    letter = dict(zip(sizes, ascii_uppercase))
    return f".Shape~{side}x{side}.NoBoxes.Jigsaw~{''.join(map(letter.__getitem__, text))}"


def _grid(text: str) -> str | None:
    if not (side := _side(len(text))):
        return None
    value_of = dict(zip(digits[1:] if side <= 9 else ascii_uppercase, range(1, side + 1)))
    if len(set(text) - set(value_of)) > 1:  # only one symbol may be a blank
        return None
    names = cell_names(Shape(side, side)).values()
    return f".Shape~{side}x{side}." + "".join(
        f"~{at}_{value_of[each]}" for at, each in zip(names, text) if each in value_of
    )


def _pencil_marks(text: str) -> str | None:
    side = round(len(text) ** (1 / 3))
    if side**3 != len(text) or not 2 <= side <= 9 or not re.fullmatch(r"[1-9.]+", text):
        return None
    marks = (text[start : start + side].replace(".", "") for start in range(0, len(text), side))
    names = cell_names(Shape(side, side)).values()
    return f".Shape~{side}x{side}." + "".join(f"~{'_'.join((at, *each))}" for at, each in zip(names, marks))


def _pointing_killer(text: str) -> Iterator[str]:
    """Each cell points to a neighbour in its cage, or else holds the total."""
    symbols, cages = dict(zip(_NAMES, text)), defaultdict[Cell, list[str]](list)
    for cell in symbols:
        path = [cell]
        while (symbol := symbols[path[-1]]) in _STEPS:
            path.append(path[-1].moved(*_STEPS[symbol]))
            require(path[-1] in symbols, f"in the killer string, {path[-2]} points off the grid")
            require(path[-1] not in path[:-1], f"in the killer string, the arrows from {cell} run in a circle")
        require(symbol in _TOTALS, f"in the killer string, {symbol!r} at {path[-1]} is no total and no arrow")
        cages[path[-1]].append(_NAMES[cell])
    return (f".Cage~{_TOTALS.index(symbols[head])}~{'~'.join(cells)}" for head, cells in cages.items())


def _numbered_killer(text: str) -> Iterator[str]:
    """Each cell has 256 times its cage's total, plus the cage's number."""
    if not (match := re.fullmatch(r"3x3:(d?):k:((?:[0-9]{1,6}:){81})", text)):
        raise InputError("a killer string is 3x3::k: or 3x3:d:k:, and then 81 numbers that each end in a colon")
    if match[1]:
        yield ".Diagonal~1.Diagonal~-1"
    totals, cages = dict[int, int](), defaultdict[int, list[str]](list)
    for cell, number in zip(_NAMES, match[2].split(":")):
        total, cage = divmod(int(number), 256)
        if total:
            require(
                totals.setdefault(cage, total) == total, f"in the killer string, {cell} gives its cage a second total"
            )
            cages[cage].append(_NAMES[cell])
    yield from (f".Cage~{totals[cage]}~{'~'.join(cells)}" for cage, cells in cages.items())
