"""Arguments about a few cells' values: wings of every size, and aligned exclusion."""

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit
from gridproof.sudoku.rating.grid import BOX, Grid, clash, need_of, unit_of
from gridproof.sudoku.rating.note import NOTHING, cheaper, draft, draft_each, offer, tell
from gridproof.sudoku.rating.scale import ALIGNED, WING
from gridproof.sudoku.rating.sets import narrow, next_crowd, union

#: Rows of scratch space: the cells of a pattern, and the values that count in each.
CELLS, VALUES = 0, 1
_SEEN, _MASK_BITS = 2, 63


@kernel
def wings(grid: Grid, work: Array, note: Array, size: int, rating: int) -> None:
    """An almost locked set (`size` cells of a unit, with one value more) and a cell with two of its values.

    If that cell sees all of the set's x, then it is z or else the set is locked and holds z. If it sees all the z
    too, every value is locked. Facts: the unit, the set's places there, the cell, and the values so linked.
    """
    side, left = grid.units.shape[1], grid.left
    for unit in range(3 * side):
        cells = grid.units[unit]
        eligible = narrow(left, cells, size + 1)
        places = next_crowd(left, cells, eligible, size, size + 1, 0, 0)
        while places:
            values, count, widest = union(left, cells, places), 0, 0
            for place in range(side):
                if places >> place & 1:
                    work[CELLS, count], work[VALUES, count] = cells[place], left[cells[place]]
                    count, widest = count + 1, max(widest, bit_count(left[cells[place]]))
            technique, cost = WING + (widest - 2 if size == 2 else size - 1), rating + _surcharge(size, widest)
            for cell in range(side * side if bit_count(values) > size and cheaper(note, cost, 0) else 0):
                pair = left[cell]
                if bit_count(pair) != 2 or pair & ~values:
                    continue
                linked = _linked(grid, unit, places, cell)
                if linked:
                    work[CELLS, size], work[VALUES, size] = cell, pair
                    draft_seeing_all(grid, work, note, size + 1, values if linked == pair else pair ^ linked)
                    if offer(note, technique, cost, 0, NOTHING):
                        for fact in (unit, places, cell, linked):
                            tell(note, fact)
            places = next_crowd(left, cells, eligible, size, size + 1, 0, places)


@inline
def _surcharge(size: int, widest: int) -> int:
    """The scale rates a wing by its widest cell: an XYZ-wing above an XY-wing, and then three candidates highest."""
    if size == 2:
        return 2 * (widest - 2)
    return size - 2 - abs(widest - 3) if size <= 4 else 0


@inline
def _linked(grid: Grid, unit: int, places: int, cell: int) -> int:
    """The values of a cell outside the unit for which it sees each of these places that has them."""
    side, seen, linked, values = grid.units.shape[1], 0, 0, grid.left[cell]
    for kind in range(BOX, 4):
        seen |= grid.shared[unit, unit_of(side, grid.homes[cell * side, kind])]
    while values and bit_count(seen) < side:
        if not grid.left[need_of(side, unit, lowest_bit(values))] & places & ~seen:
            linked |= values & -values
        values &= values - 1
    return linked


@kernel
def draft_seeing_all(grid: Grid, work: Array, note: Array, count: int, values: int) -> None:
    """Each of the values is in one of the pattern's cells, so not in a cell that sees all those that may have it."""
    side = grid.units.shape[1]
    while values:
        value, values = lowest_bit(values), values & values - 1
        for row in range(side, 2 * side):
            need = need_of(side, row, value)
            places = grid.left[need]
            while places:
                victim, places = grid.members[need, lowest_bit(places)], places & places - 1
                for index in range(count):
                    holds = work[VALUES, index] >> value & 1
                    if holds and not clash(grid.homes, victim, work[CELLS, index] * side + value):
                        break
                else:
                    draft(note, victim)


@kernel
def aligned(grid: Grid, work: Array, note: Array, size: int, rating: int) -> None:
    """Two or three cells cannot take values that would empty a cell that they all see. Facts: the cells.

    A pair is a triple whose last two cells are the same one.
    """
    side, left, seen, count = grid.units.shape[1], grid.left, work[_SEEN], 0
    seen[: side * side] = 0
    for small in range(side * side):
        if 0 < bit_count(left[small]) <= size and count < _MASK_BITS:
            for cell in range(side * side):
                seen[cell] |= (left[cell] != 0 and clash(grid.homes, cell * side, small * side)) << count
            work[CELLS, count], count = small, count + 1
    for one in range(side * side):
        for two in range(one):
            both = seen[one] & seen[two]
            for three in range(two if size == 2 else 0, two + (size == 2) if bit_count(both) > 1 else 0):
                if bit_count(both & seen[three]) > 1:
                    _draft_excluded(grid, work, note, (one, two, three), both & seen[three])
                    if offer(note, ALIGNED + size - 2, rating, 0, NOTHING):
                        for cell in (one, two, three):
                            tell(note, cell)
                        return


@inline
def _draft_excluded(grid: Grid, work: Array, note: Array, cells: tuple[int, int, int], watchers: int) -> None:
    side, left, (one, two, three) = grid.units.shape[1], grid.left, cells
    possible_one = possible_two = possible_three = 0
    for first in range(side):
        for second in range(side if left[one] >> first & 1 else 0):
            for third in range(side if left[two] >> second & 1 else 0):
                a, b, c = one * side + first, two * side + second, three * side + third
                if not left[three] >> third & 1:
                    continue
                if clash(grid.homes, a, b) or clash(grid.homes, a, c) or clash(grid.homes, b, c):
                    continue
                taken, rest = 1 << first | 1 << second | 1 << third, watchers
                while rest and left[work[CELLS, lowest_bit(rest)]] & ~taken:
                    rest &= rest - 1
                if not rest:
                    possible_one |= 1 << first
                    possible_two |= 1 << second
                    possible_three |= 1 << third
    for cell, possible in ((one, possible_one), (two, possible_two), (three, possible_three)):
        draft_each(note, grid.members[cell], left[cell] & ~possible)
