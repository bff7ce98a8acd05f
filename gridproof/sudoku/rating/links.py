"""Strong links on one value, grouped or not: skyscrapers, kites, turbot fish, empty rectangles and longer ones.

A *link* is a base unit that has the value only where it crosses two others, its entry and its exit. So if the entry
has the value outside the base, the exit has it inside. Follow links from one unit to another: a candidate in both
would rule itself out.
"""

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit
from gridproof.sudoku.rating.grid import BOX, COLUMN, ROW, Grid, need_of, unit_of
from gridproof.sudoku.rating.note import NOTHING, cheaper, draft_each, offer, tell
from gridproof.sudoku.rating.scale import LINKS

#: Rows of scratch space. The links that enter a unit start at `_FIRST[unit]`.
_ENTRY, _BASE, _EXIT, _FIRST, _PATH = range(5)


@kernel
def strong_links(grid: Grid, work: Array, note: Array, size: int, rating: int) -> None:
    """Facts: the value, then the entry, base and exit of each link."""
    side, path, first = grid.units.shape[1], work[_PATH], work[_FIRST]
    for value in range(side):
        count, depth, path[0] = _list_links(grid, work, value), 0, -1
        while depth >= 0:
            link = path[depth] = path[depth] + 1
            if link >= (first[work[_EXIT, path[depth - 1]] + 1] if depth else count):
                depth -= 1
                continue
            entry, base = work[_ENTRY, link], work[_BASE, link]
            near = grid.left[need_of(side, entry, value)] & grid.shared[entry, base]
            if depth and near & grid.shared[entry, work[_BASE, path[depth - 1]]]:
                continue  # one candidate could serve both bases
            if depth + 1 < size:
                depth += 1
                path[depth] = first[work[_EXIT, link]] - 1
                continue
            start = work[_ENTRY, path[0]]
            need, inside = (
                need_of(side, start, value),
                grid.shared[start, work[_BASE, path[0]]] | grid.shared[start, base],
            )
            victims = grid.left[need] & grid.shared[start, work[_EXIT, link]] & ~inside
            if victims:
                shape, extra = _shape(grid, work, value, size)
                if cheaper(note, rating + extra, 0):
                    draft_each(note, grid.members[need], victims)
                    offer(note, LINKS + shape, rating + extra, 0, NOTHING)
                    tell(note, value)
                    for fact in range(3 * size):
                        tell(note, work[fact % 3, path[fact // 3]])


@inline
def _list_links(grid: Grid, work: Array, value: int) -> int:
    side, count = grid.units.shape[1], 0
    for entry in range(3 * side):
        work[_FIRST, entry] = count
        for base in range(3 * side if grid.left[need_of(side, entry, value)] else 0):
            need = need_of(side, base, value)
            far = grid.left[need] & ~grid.shared[base, entry]
            for kind in range(BOX, 4 if far and far != grid.left[need] else BOX):
                out = unit_of(side, grid.homes[grid.members[need, lowest_bit(far)], kind])
                if out != base and not far & ~grid.shared[base, out]:
                    work[_ENTRY, count], work[_BASE, count], work[_EXIT, count] = entry, base, out
                    count += 1
    work[_FIRST, 3 * side] = count
    return count


@inline
def _shape(grid: Grid, work: Array, value: int, size: int) -> tuple[int, int]:
    """The path's place in its family, and what it adds to the rating: parallel lines are the easiest to see."""
    side, kinds, grouped = grid.units.shape[1], 0, 0
    for depth in range(size):
        base = work[_BASE, work[_PATH, depth]]
        kinds |= 1 << BOX + base // side
        grouped |= bit_count(grid.left[need_of(side, base, value)]) > 2
    boxed, crossed = kinds >> BOX & 1, kinds >> ROW & kinds >> COLUMN & 1
    name = size if size > 2 else 2 if boxed else crossed
    return 2 * name + grouped, 3 if grouped else boxed + crossed
