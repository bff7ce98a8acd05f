"""Seeded families such as `sudoku:5x5,blank=0.55,n=20`: random full grids with a share of their cells cleared."""

import re
from collections.abc import Iterator
from decimal import Decimal
from random import Random

from gridproof.errors import InputError, lookup_failure, prefixing, require
from gridproof.puzzles.sudoku import Box, Sudoku
from gridproof.sudoku.generation.stream import generate

MAX_MEMBERS = 100_000
_SHARE = r"\d?\.\d{1,4}|[01]"
_SETTINGS = {
    "blank": (rf"({_SHARE})(?:\.\.({_SHARE})/({_SHARE}))?", "a share such as 0.55, or a range such as 0.4..0.7/0.05"),
    "n": (r"[1-9]\d{0,8}", "a whole number from 1 up"),
    "seed": (r"\d{1,18}", "a whole number"),
}


def members(written: str) -> Iterator[tuple[str, int, Sudoku]]:
    """The family, the number in it and the puzzle, for what follows `sudoku:`. A larger `n` only adds members."""
    with prefixing(f"sudoku:{written}"):
        box, shares, size, seed = _parsed(written)
    grids = [made.solution.cells for made in generate(size, box=box, full=True, seed=seed)]
    require(len(grids) == size, f"sudoku:{written}: there are not so many grids")
    for share in shares:
        family = f"sudoku:{box},blank={share.normalize():f}" + (f",seed={seed}" if seed else "")
        for number, grid in enumerate(grids, 1):
            draw = Random(f"{seed} {number}").random  # the one method whose values Python promises to keep
            cleared = set(sorted(range(len(grid)), key=lambda _: draw())[: round(share * len(grid))])
            yield family, number, Sudoku([0 if cell in cleared else value for cell, value in enumerate(grid)], box)


def _parsed(written: str) -> tuple[Box, list[Decimal], int, int]:
    shape, *pairs = "".join(written.split()).split(",")
    box, given = Box.of(shape), dict[str, re.Match[str]]()
    for key, _, value in (pair.partition("=") for pair in pairs):
        if key not in _SETTINGS:
            raise lookup_failure("setting", key, _SETTINGS)
        pattern, form = _SETTINGS[key]
        require(key not in given, f"{key} is set twice")
        if (match := re.fullmatch(pattern, value)) is None:
            raise InputError(f"{key} is {form}, not {value!r}")
        given[key] = match
    require("blank" in given, "a family needs the share of cells to clear, as in sudoku:5x5,blank=0.55,n=20")
    first, last, step = given["blank"].groups()
    least, most, stride = Decimal(first), Decimal(last or first), Decimal(step or 1)
    require(least <= most <= 1 and stride, "blank runs upwards, within 0 to 1, in steps above 0")
    shares = [least + stride * steps for steps in range(int((most - least) / stride) + 1)]
    size, seed = (int(given[key][0]) if key in given else usual for key, usual in (("n", 1), ("seed", 0)))
    require(size * len(shares) <= MAX_MEMBERS, f"past the limit of {MAX_MEMBERS:,} puzzles")
    return box, shares, size, seed
