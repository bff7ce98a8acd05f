"""Deadly patterns: unique rectangles and loops, and the bivalue universal grave (BUG).

In such a pattern each cell has two values, and each unit has each value twice or never, so its solutions come in
pairs. The puzzle has only one, so some cell takes an *extra* value. The four types say what follows from that.
"""

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit
from gridproof.sudoku.rating.grid import BOX, Grid, need_of, unit_of
from gridproof.sudoku.rating.note import NOTHING, draft_each, offer, tell
from gridproof.sudoku.rating.scale import GRAVE, LOOP
from gridproof.sudoku.rating.sets import narrow, next_crowd, union
from gridproof.sudoku.rating.wings import CELLS, VALUES, draft_seeing_all

#: More rows of scratch space. `VALUES` holds each cell's extras.
_UNIT, _OPTIONS, _COLOUR, _COLOURS, _EXTRAS = range(2, 7)
_LONGEST_LOOP, _LARGEST_SET = 14, 6


@kernel
def loops(grid: Grid, work: Array, note: Array, rating: int) -> None:
    """Grow a pattern from each cell with two values: a unit with a cell of one colour needs one of the other."""
    side, left, cells, options, colours = grid.units.shape[1], grid.left, work[CELLS], work[_OPTIONS], work[_COLOURS]
    colours[: 3 * side] = 0
    for start in range(side * side):
        pair = left[start]
        depth = 0 if bit_count(pair) == 2 else -1
        work[_UNIT, 0], options[0], work[_COLOUR, 0], cells[0] = side + start // side, 1 << start % side, 1, NOTHING
        while depth >= 0:
            if cells[depth] != NOTHING:
                _toggle(grid, colours, cells[depth], work[_COLOUR, depth])
                cells[depth] = NOTHING
            if not options[depth]:
                depth -= 1
                continue
            cell = cells[depth] = grid.units[work[_UNIT, depth], lowest_bit(options[depth])]
            options[depth] &= options[depth] - 1
            work[VALUES, depth] = left[cell] ^ pair
            fits = _toggle(grid, colours, cell, work[_COLOUR, depth])
            tried_before = left[cell] == pair and cell < start
            if tried_before or not fits or not _promising(work, depth):
                continue
            unit = 0
            while unit < 3 * side and bit_count(colours[unit]) != 1:
                unit += 1
            if unit == 3 * side:
                longer = (depth - 3) // 2
                _escape(grid, work, note, depth + 1, LOOP + 4 * (longer > 0), rating + (longer if longer < 3 else 5))
            elif depth + 1 < _LONGEST_LOOP:
                depth += 1
                low, high = need_of(side, unit, lowest_bit(pair)), need_of(side, unit, lowest_bit(pair & pair - 1))
                work[_UNIT, depth], work[_COLOUR, depth] = unit, 3 ^ colours[unit]
                options[depth], cells[depth] = left[low] & left[high], NOTHING


@inline
def _toggle(grid: Grid, colours: Array, cell: int, colour: int) -> bool:
    """Add a cell's colour to its units, or take it back. Say whether it was new to all three."""
    side, new = grid.units.shape[1], True
    for kind in range(BOX, 4):
        unit = unit_of(side, grid.homes[cell * side, kind])
        new &= not colours[unit] & colour
        colours[unit] ^= colour
    return new


@inline
def _promising(work: Array, last: int) -> bool:
    """Whether the last cell is a new one, and the extras are still few enough for one of the types."""
    roofs = extras = repeats = 0
    for index in range(last + 1):
        roofs, extras = roofs + (work[VALUES, index] != 0), extras | work[VALUES, index]
        repeats += work[CELLS, index] == work[CELLS, last]
    return repeats == 1 and (roofs <= 2 or bit_count(extras) == 1)


@kernel
def grave(grid: Grid, work: Array, note: Array, rating: int) -> None:
    """The whole grid as one pattern: the extras are the candidates that are in no need of two."""
    side, left, extras, count = grid.units.shape[1], grid.left, work[_EXTRAS], 0
    extras[: len(left)] = 0
    for cell in range(side * side):
        for value in range(side):
            candidate, fewest = cell * side + value, side
            for kind in range(4):
                fewest = min(fewest, bit_count(left[grid.homes[candidate, kind]]))
            for kind in range(4 if left[cell] >> value & 1 and fewest > 2 else 0):
                extras[grid.homes[candidate, kind]] |= grid.seats[candidate, kind]
        if extras[cell]:
            work[CELLS, count], work[VALUES, count] = cell, extras[cell]
            count += 1
    for need in range(len(left)):
        if left[need] and bit_count(left[need] ^ extras[need]) != 2:
            return
    _escape(grid, work, note, count, GRAVE, rating + (count > 1))


@kernel
def _escape(grid: Grid, work: Array, note: Array, count: int, type_1: int, rating: int) -> None:
    """Offer what follows from one of the extras being true. The cells that have some are the *roofs*."""
    side, left = grid.units.shape[1], grid.left
    roofs = extras = roof = 0
    for index in range(count):
        if work[VALUES, index]:
            roofs, extras, roof = roofs + 1, extras | work[VALUES, index], work[CELLS, index]
    if roofs == 1:
        draft_each(note, grid.members[roof], left[roof] & ~extras)
        _offer(work, note, count, type_1, rating, (roof, 0, extras))
        return
    if bit_count(extras) == 1:
        draft_seeing_all(grid, work, note, count, extras)
        _offer(work, note, count, type_1 + 1, rating, (roof, 0, extras))
    for kind in range(BOX, 4):
        unit, places, in_all, in_any = unit_of(side, grid.homes[roof * side, kind]), 0, -1, 0
        for index in range(count):
            cell = work[CELLS, index]
            if work[VALUES, index] and grid.homes[cell * side, kind] == grid.homes[roof * side, kind]:
                own = left[cell] ^ work[VALUES, index]
                places, in_all, in_any = places | grid.seats[cell * side, kind], in_all & own, in_any | own
        if bit_count(places) < roofs:
            continue
        for value in range(side if roofs == 2 else 0):
            if in_all >> value & 1 and left[need_of(side, unit, value)] == places:
                for index in range(count):
                    cell, own = work[CELLS, index], left[work[CELLS, index]] ^ work[VALUES, index]
                    draft_each(note, grid.members[cell], own ^ 1 << value if work[VALUES, index] else 0)
                _offer(work, note, count, type_1 + 3, rating, (unit, 0, 1 << value))
        cells = grid.units[unit]
        others = narrow(left, cells, side) & ~places
        for size in range(1, min(bit_count(others), _LARGEST_SET + 1)):
            crowd = next_crowd(left, cells, others, size, size + 1, extras, 0)
            while crowd:
                values = extras | union(left, cells, crowd)
                for place in range(side):
                    if (others ^ crowd) >> place & 1:
                        draft_each(note, grid.members[cells[place]], left[cells[place]] & values)
                # Round a loop, the rest of the unit is then a hidden set, which may be the easier one to see.
                hidden = bit_count(others ^ crowd) - 1 if type_1 != GRAVE and not values & in_any else size
                _offer(work, note, count, type_1 + 2, rating + min(size, hidden), (unit, crowd, values))
                crowd = next_crowd(left, cells, others, size, size + 1, extras, crowd)


@kernel
def _offer(work: Array, note: Array, count: int, technique: int, rating: int, facts: tuple[int, int, int]) -> None:
    """Facts: a unit, places in it, and values, as far as the type has them; then each cell and its extras."""
    if offer(note, technique, rating, 0, NOTHING):
        for fact in facts:
            tell(note, fact)
        for index in range(count):
            tell(note, work[CELLS, index])
            tell(note, work[VALUES, index])
