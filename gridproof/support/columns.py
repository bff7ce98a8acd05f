"""Columns of text."""

from collections.abc import Container, Iterator, Sequence


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    pads = [str.rjust if column in right else str.ljust for column in range(len(widths))]
    for row in rows:
        yield "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
