"""One round of deductions, in every lane.

A band is three rows, and a word has bit 9 * row + column for each of its cells. `board[3 * digit + band]` holds
the digit's candidates there, and `board[OPEN + band]` the cells that have more than one.

In a band, a digit takes one stretch of three cells in each row and in each box. So its stretches form a 3x3
matrix, and a stretch is possible only if it lies on a permutation of that matrix. The same goes for a stack's
columns and boxes. That one test finds all locked candidates, and turns every hidden single into one in a row.
"""

from gridproof.kernels.kernel import Array, inline
from gridproof.kernels.vectors import Vector, least, load, store, without, zero_lanes

OPEN, WORDS = 27, 30
BAND = (1 << 27) - 1
#: In octal, each digit is a stretch and each three digits are a row.
_ROW_STARTS, _ROW_ENDS, _STRETCH_STARTS = 0o001_001_001, 0o400_400_400, 0o111_111_111


@inline
def propagate(board: Array, scratch: Array) -> tuple[int, int]:
    """Which lanes met a contradiction, and which solved no further cell. `scratch[OPEN + band]` gets the pairs."""
    open_0, open_1, open_2 = load(board, OPEN), load(board, OPEN + 1), load(board, OPEN + 2)
    taken_0 = taken_1 = taken_2 = broken = open_0 & 0
    fewest = broken | BAND
    for digit in range(0, 27, 3):
        band_0 = _locked_in_band(_naked_singles(load(board, digit), open_0))
        band_1 = _locked_in_band(_naked_singles(load(board, digit + 1), open_1))
        band_2 = _locked_in_band(_naked_singles(load(board, digit + 2), open_2))
        columns_0, columns_1, columns_2 = _columns(band_0), _columns(band_1), _columns(band_2)
        band_0 &= _locked_in_stacks(columns_1, columns_2)
        band_1 &= _locked_in_stacks(columns_2, columns_0)
        band_2 &= _locked_in_stacks(columns_0, columns_1)
        fewest = least(fewest, band_0)  # a digit that has no place in one band now has none in the others
        taken_0, broken = _hidden_singles(board, scratch, digit, band_0, taken_0, broken)
        taken_1, broken = _hidden_singles(board, scratch, digit + 1, band_1, taken_1, broken)
        taken_2, broken = _hidden_singles(board, scratch, digit + 2, band_2, taken_2, broken)
    broken |= _settle(board, scratch, 0, taken_0) | _settle(board, scratch, 1, taken_1)
    broken |= _settle(board, scratch, 2, taken_2)
    solved = load(board, OPEN) ^ open_0 | load(board, OPEN + 1) ^ open_1 | load(board, OPEN + 2) ^ open_2
    return zero_lanes(fewest) | ~zero_lanes(broken), zero_lanes(solved)


@inline
def _naked_singles(cells: Vector, open_: Vector) -> Vector:
    """In a row where the digit is some cell's only candidate, keep it only there, and only in the first."""
    singles = without(cells, open_)
    before = (singles | _ROW_ENDS) - _ROW_STARTS
    return without(cells, _rows_with(singles)) | without(singles, before)


@inline
def _rows_with(cells: Vector) -> Vector:
    """All of each row that has one of these cells."""
    ends = ((cells | _ROW_ENDS) - _ROW_STARTS | cells) & _ROW_ENDS
    return ends - (ends >> 8) | ends


@inline
def _locked_in_band(cells: Vector) -> Vector:
    stretches = (cells | cells >> 1 | cells >> 2) & _STRETCH_STARTS
    next_row, last_row = stretches >> 9 | stretches << 18, stretches >> 18 | stretches << 9
    possible = _next_box(next_row & _next_box(last_row) | last_row & _next_box(next_row))
    return cells & (possible << 3) - possible


@inline
def _next_box(stretches: Vector) -> Vector:
    return stretches >> 3 & 0o077_077_077 | stretches << 6 & ~0o077_077_077


@inline
def _columns(cells: Vector) -> Vector:
    return cells | cells >> 9 | cells >> 18


@inline
def _locked_in_stacks(second: Vector, third: Vector) -> Vector:
    """The cells of a band that the columns open to the other two bands leave possible."""
    return (_next_column(second & _next_column(third) | third & _next_column(second)) & 0o777) * _ROW_STARTS


@inline
def _next_column(columns: Vector) -> Vector:
    return columns >> 1 & 0o333 | columns << 2 & ~0o333


@inline
def _hidden_singles(
    board: Array, scratch: Array, word: int, cells: Vector, taken: Vector, broken: Vector
) -> tuple[Vector, Vector]:
    """Note the cells that are alone in their rows. Two digits that both need one cell break the puzzle."""
    alone = without(cells, _rows_with(cells & (cells | _ROW_ENDS) - _ROW_STARTS))
    store(board, word, cells)
    store(scratch, word, alone)
    return taken | alone, broken | taken & alone


@inline
def _settle(board: Array, scratch: Array, band: int, taken: Vector) -> Vector:
    """Clear the other digits from cells that one has taken, and count candidates. Returns the cells with none."""
    once = twice = thrice = taken & 0
    for word in range(band, 27, 3):
        cells = without(load(board, word), taken) | load(scratch, word)
        store(board, word, cells)
        thrice |= twice & cells
        twice |= once & cells
        once |= cells
    store(board, OPEN + band, twice)
    store(scratch, OPEN + band, without(twice, thrice))
    return once ^ BAND
