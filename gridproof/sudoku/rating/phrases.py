"""Lists in words, for the steps of classics and of variants."""

from collections.abc import Iterable


def listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def strikes(struck: Iterable[tuple[str, str]]) -> str:
    """From pairs of a value and a cell, in order. Values that leave the same cells are named together."""
    cells_of: dict[str, list[str]] = {}
    for value, cell in struck:
        cells_of.setdefault(value, []).append(cell)
    values_of: dict[str, list[str]] = {}
    for value, cells in cells_of.items():
        values_of.setdefault(listed(cells), []).append(value)
    return "; ".join(f"{listed(values)} from {cells}" for cells, values in values_of.items())
