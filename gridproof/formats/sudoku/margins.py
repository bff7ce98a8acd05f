"""What a spreadsheet or a table puts around a grid: labels, and empty rows and columns."""

from collections.abc import Sequence
from string import ascii_uppercase

from gridproof.formats.sudoku.rows import Row
from gridproof.formats.sudoku.symbols import SIDES
from gridproof.formats.sudoku.text_stream import most_common


def width_of(rows: Sequence[Row]) -> int:
    return most_common((len(row.cells) for row in rows), 0)


def is_empty(row: Row) -> bool:
    return not any(row.cells)


def without_margins(rows: list[Row]) -> list[Row]:
    return _without_empty_rows(_without_empty_columns(_without_labels(rows)))


def _without_labels(rows: list[Row]) -> list[Row]:
    """Column labels stand above the rows, and perhaps below. Numbers beside the rows are dropped only with them."""
    header, *body = rows
    has_footer = len(body) - 1 in SIDES and body[-1].cells == header.cells and width_of(body) >= len(body) - 1
    if has_footer:
        body.pop()
    side = len(body)
    if side in SIDES and len(header.cells) <= side + 2:
        has_header = _are_labels(header.cells[:side], side) or _are_labels(header.cells[1 : side + 1], side)
        if has_header and width_of(bare := _without_row_labels(body)) == side:
            return bare
    has_letters = len(rows) in SIDES and len(rows) <= 9 and header.cells[0] in ("A", "a")
    return _without_row_labels(rows) if has_letters else rows


def _without_row_labels(rows: list[Row]) -> list[Row]:
    """They stand on the left, and perhaps again on the right."""
    side, width = len(rows), width_of(rows)
    if width not in (side + 1, side + 2) or not _are_labels([row.cells[0] for row in rows], side):
        return rows
    if width == side + 1:
        return _columns(rows, slice(1, None))
    return _columns(rows, slice(1, -1)) if _are_labels([row.cells[-1] for row in rows], side) else rows


def _are_labels(words: Sequence[str], side: int) -> bool:
    """0, 1, 2 or 1, 2, 3, perhaps after a name; or A, B, C, perhaps without I."""
    name = words[0][:-1] if words else ""
    numbers = [f"{name}{number}" for number in range(side + 1)]
    letters = list(ascii_uppercase[:side]), list(ascii_uppercase.replace("I", "")[:side])
    return list(words) in (numbers[:-1], numbers[1:]) or [word.upper() for word in words] in letters


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    """A delimiter may end each row, and a 9x9 may not have been typed from the first column."""
    side, width = len(rows), width_of(rows)
    if side in SIDES and width == side + 1 and not any(row.cells[-1] for row in rows[:-1]):
        return [row._replace(cells=[*row.cells[:side], *filter(None, row.cells[side:])]) for row in rows]
    margin = width - 9
    if margin > 0 and all(len(row.cells) > margin and not any(row.cells[:margin]) for row in rows):
        are_digits = all(cell in tuple("0123456789") for row in rows for cell in row.cells if cell)
        return _columns(rows, slice(margin, None)) if are_digits else rows
    return rows


def _without_empty_rows(rows: list[Row]) -> list[Row]:
    """A sheet saves the empty rows around its grids just like those in them. Drop them where there is no doubt."""
    side = width_of(rows)
    between_grids = rows[side :: side + 1]
    if between_grids and (len(rows) + 1) % (side + 1) == 0 and all(map(is_empty, between_grids)):
        return [row for place, row in enumerate(rows, 1) if place % (side + 1)]
    used = [place for place, row in enumerate(rows) if not is_empty(row)]
    if used and len(rows) % side:
        earliest_start, latest_start = max(used[-1] + 1 - side, 0), min(used[0], len(rows) - side)
        if earliest_start == latest_start:
            return rows[earliest_start : earliest_start + side]
    return rows


def _columns(rows: list[Row], kept: slice) -> list[Row]:
    return [row._replace(cells=row.cells[kept]) for row in rows]
