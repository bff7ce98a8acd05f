"""The fast path: a block in which every line is 81 digits and dots, perhaps with a solution after them."""

import numpy as np

from gridproof.formats.sudoku.entries import FastBlock
from gridproof.formats.sudoku.fields import REGION_NEIGHBOURS
from gridproof.formats.sudoku.text_stream import Block

_VALUES = bytes(b"0123456789".find(code) % 256 if code != ord(".") else 0 for code in range(256))
_ALONE, _WITH_SOLUTION = 82, 164


def fast_block(block: Block, delimiters: str) -> FastBlock | None:
    """None if any line needs a closer look."""
    width = block.text.find("\n") + 1
    if width not in (_ALONE, _WITH_SOLUTION):
        return None
    data = block.text.rstrip("\n").encode() + b"\n"
    if len(data) % width or (b"0" in data and b"." in data):  # beside another blank, 0 may be a value
        return None
    text, values = (np.frombuffer(each, np.uint8).reshape(-1, width) for each in (data, data.translate(_VALUES)))
    givens = values[:, :81].copy()
    if givens.max() > 9 or (text[:, -1] != ord("\n")).any():
        return None
    if width == _ALONE:
        return FastBlock(block.line, givens)
    stated = values[:, _ALONE:-1].copy()
    parted = set(text[:, 81].tobytes()) <= set(delimiters.encode())
    might_be_regions = (stated[:, 1:] == stated[:, :-1]).sum(axis=1).max() >= REGION_NEIGHBOURS * 81
    if not parted or might_be_regions or stated.min() < 1 or stated.max() > 9:
        return None
    return FastBlock(block.line, givens, stated)
