"""Finding a grid among the fields of one line, which may also hold a hash, a rating, a comment or its solution."""

import re
from collections import Counter
from itertools import pairwise

from gridproof.formats.sudoku.entries import Declared, Entry, Fault
from gridproof.formats.sudoku.symbols import BLANKS, SHEET_ERROR, SIDE_OF, Cells
from gridproof.formats.sudoku.unused import LINK

#: In a map of regions, at least this share of the cells are like the next one. In a solution almost none are.
REGION_NEIGHBOURS = 1 / 3
ROUNDED = re.compile(r"\d+(\.\d+)?[eE]\+\d\d+")
#: Joining files on Windows leaves byte order marks and Ctrl-Z in the text.
_FIELD = re.compile(r"""[^\s\ufeff\x1a,;:|/"'=()\[\]{}]+""")
_PENCIL_MARKS = re.compile("(?:" + "".join(f"[{digit}.0]" for digit in range(1, 10)) + "){81}")
_ROWS_BETWEEN_DOTS = re.compile(r"\d{9}(\.\d{9}){8}")
_COMMENT = re.compile(r"#|\s//")
_HODOKU = re.compile(r"\s*:[\w-]+:[^:]*:(?P<grid>[0-9.+]{81,}):(?P<deleted>[^:]*):")


def fields_of(line: str) -> list[str]:
    return _FIELD.findall(line.partition("#")[0])


def grids_among(fields: list[str]) -> list[Cells]:
    """The ways to find a grid's worth of cells: in a field each, in equal groups, or in one field."""
    lengths = set(map(len, fields))
    if len(fields) in SIDE_OF and max(lengths) <= 2:
        return [fields]
    if len(fields) > 3 and len(lengths) == 1 and len(joined := "".join(fields)) in SIDE_OF:
        return [joined]
    found: list[Cells] = [field for field in fields if len(field) in SIDE_OF and not ROUNDED.fullmatch(field)]
    for field in fields:
        if len(field) / 2 in SIDE_OF and len(field) > 200 and field.isdecimal():
            found.append([field[at : at + 2] for at in range(0, len(field), 2)])
        elif len(field) == 89 and _ROWS_BETWEEN_DOTS.fullmatch(field):
            found.append(field.replace(".", ""))
    return found


def parse_line(number: int, line: str, usual: int | None, declared: Declared) -> Entry | Fault:
    """With no `usual` number of cells, the line stands alone and may have any."""
    if cause := _hodoku_position(line):
        return Fault(number, cause)
    fields = fields_of(line)
    found = grids_among(fields)
    if not (size := _puzzle_size(found, fields, usual)):
        return Fault(number, _cause(line, fields, usual or 81))
    cells, *others = (each for each in found if len(each) == size)
    beside = _beside(line, found)
    if isinstance(cells, str) and _PENCIL_MARKS.fullmatch(cells):
        marks = [re.sub("[.0]", "", cells[at : at + 9]) for at in range(0, 729, 9)]
        return Entry(number, marks, next((each for each in found if len(each) == 81), None), marks=True, beside=beside)
    if others and any(map(_is_region_map, (cells, *others))):
        return Fault(number, "a map of regions beside the puzzle; give a jigsaw as a link, ISS's text or a Solo ID")
    stated = others[0] if others else _mangled_grid(line, fields, size)
    if not others and stated is not None and not _has_blanks(cells):  # the solution must not pass for the puzzle
        return Fault(number, _cause("", ["".join(stated)], size))
    if stated and _has_blanks(stated):
        if _has_blanks(cells):
            return Fault(number, "two puzzles on one line")
        cells, stated = stated, cells
    return Entry(number, cells, stated or None, box=declared.box, alphabet=declared.alphabet, beside=beside)


def _beside(line: str, grids: list[Cells]) -> str:
    """The line without its grids and its comment. A link that holds the grid has been used, so its words remain."""
    rest = _COMMENT.split(line, 1)[0]
    for grid in (grid for grid in grids if isinstance(grid, str)):
        if "/" in rest and (link := LINK.search(rest)) and grid in link[0]:
            rest = rest[: link.start()] + rest[link.end("site") :]
        rest = rest.replace(grid, " ")
    return rest.strip()


def _puzzle_size(found: list[Cells], fields: list[str], usual: int | None) -> int | None:
    sizes = {len(cells) for cells in found}
    if usual in sizes:
        return usual
    size, longest = max(sizes, default=0), max(map(len, fields), default=0)
    likelier_damaged = usual and _is_near(size, usual)
    beside_a_longer_field = size < longest and longest not in (2 * size, 89)
    return None if likelier_damaged or beside_a_longer_field else size


def _is_near(length: int, size: int) -> bool:
    return size / 1.5 < length < size * 1.5 and length != size


def _hodoku_position(line: str) -> str | None:
    """HoDoKu's library format can state more than the givens."""
    match = _HODOKU.match(line)
    if match and match["deleted"].strip():
        return f"a HoDoKu position with deleted candidates ({match['deleted'][:20]}); copy it as a grid of pencil marks"
    if match and "+" in match["grid"]:
        return "a HoDoKu position in which '+' marks placed digits; delete each '+' to take them as givens"
    return None


def _is_region_map(cells: Cells) -> bool:
    like_the_next = sum(a == b for a, b in pairwise(cells))
    return like_the_next >= REGION_NEIGHBOURS * len(cells) and set(Counter(cells).values()) == {SIDE_OF[len(cells)]}


def _mangled_grid(line: str, fields: list[str], size: int) -> str | None:
    """A field that was a second grid until it lost cells, was rounded, or was emptied."""
    for field in fields if size > 16 else ():
        lost_cells = _is_near(len(field), size) and re.fullmatch(r"[0-9.]+", field)
        if (lost_cells and not _ROWS_BETWEEN_DOTS.fullmatch(field)) or ROUNDED.fullmatch(field):
            return field
    return "" if line.startswith((",", ";")) else None


def _has_blanks(cells: Cells) -> bool:
    """Only up to 9x9 is 0 surely a blank, and x never surely."""
    return not set(cells).isdisjoint(BLANKS[:-2] + ("0" if len(cells) <= 81 else ""))


def _cause(line: str, fields: list[str], expected: int) -> str:
    if link := LINK.search(line):
        return f"a link to {link['site'][:60]} in a form that is not read; give the grid, or the editor's long link"
    if error := SHEET_ERROR.search(line):
        return f"a spreadsheet's error, {error[0]}, in place of {expected} cells"
    if any(re.fullmatch(r"(?=.*[a-z])([SX]9B)?[0-9a-z]{162}", field) for field in fields):
        return "SudokuWiki's packed form of 162 characters, which is not read; export the 81 cells instead"
    if any(map(ROUNDED.fullmatch, fields)):
        return f"a number in scientific notation, not {expected} cells; a spreadsheet has rounded the puzzle"
    longest = max(map(len, fields), default=0)
    return f"{len(fields) if 0 < longest <= 2 else longest} cells, {expected} expected"
