"""Cycles and forcing chains of every kind, all read off one breadth-first search of the implications.

A *literal* is `2 * candidate + 1` if the candidate is on (true), and `2 * candidate` if it is off. On puts the other
members of its needs off (a weak link). Off puts on a need's only other member (a strong link); in a *dynamic* search,
the only member that the search has not put off. A proof's *nodes* are the literals that it rests on.
"""

from typing import NamedTuple

import numpy as np

from gridproof.kernels.kernel import Array, bit_count, inline, kernel, lowest_bit
from gridproof.sudoku.rating.grid import BOX, CELL, Grid, clash
from gridproof.sudoku.rating.note import HEAD, NODES, NOTHING, RATING, cheaper, draft, found, offer, tell
from gridproof.sudoku.rating.scale import CHAIN, CYCLE, DYNAMIC, FORCING, NISHIO

#: The strong links in use: those on one value, those within a cell, or both.
X, Y, XY = range(3)
#: A proof's rating rises by a tenth for each of these that its nodes exceed.
_LENGTHS = (6, 8, 10, 14, 18, 26, 34, 50, 66, 98, 130, 194, 258)
#: What cycles and chains of each kind add to the family's rating.
_CYCLE_COSTS, _CHAIN_COSTS = (0, 0, 5), (1, 5, 5)
_FAR = 9999
#: Rows of scratch space.
_QUEUE, _LEFT, _ANCESTORS, _COUNTED, _CASES = range(5)


class Searches(NamedTuple):
    """[search, literal]. The cause of an off is a literal; of an on, a need; of the assumption, `NOTHING`."""

    nodes: Array
    causes: Array


def new_searches(side: int, count: int) -> Searches:
    return Searches(*(np.empty((count, 2 * side**3), np.int16) for _ in range(2)))


@kernel
def _search(
    grid: Grid, work: Array, searches: Searches, row: int, start: int, links: int, dynamic: int, most: int
) -> int:
    """Queue and count what follows from a literal within `most` nodes. A contradiction ends a dynamic search."""
    nodes, causes, queue, left = searches.nodes[row], searches.causes[row], work[_QUEUE], work[_LEFT]
    nodes[:] = _FAR
    for need in range(len(grid.left) if dynamic else 0):
        left[need] = grid.left[need]
    queue[0], nodes[start], causes[start] = start, 1, NOTHING
    done, count = 0, 1
    while done < count:
        literal, done = queue[done], done + 1
        if nodes[literal] >= most:
            continue
        candidate, on = literal >> 1, literal & 1
        for kind in range(CELL if links == XY or (links == Y and not on) else BOX, BOX if links == Y and not on else 4):
            need = grid.homes[candidate, kind]
            others = grid.left[need] & ~grid.seats[candidate, kind]
            joint = not on and bit_count(others) > 1
            if dynamic and not on:
                others = left[need] = left[need] & others
            if not on and bit_count(others) > 1:
                continue
            while others:
                new, others = 2 * grid.members[need, lowest_bit(others)] + 1 - on, others & others - 1
                if nodes[new] == _FAR:
                    queue[count], causes[new], count = new, literal if on else need, count + 1
                    nodes[new] = _count_nodes(grid, work, causes, new) if joint else nodes[literal] + 1
                    if dynamic and nodes[new ^ 1] != _FAR:
                        return count
    return count


@inline
def _count_nodes(grid: Grid, work: Array, causes: Array, end: int) -> int:
    ancestors, counted = work[_ANCESTORS], work[_COUNTED]
    ancestors[0], done, count = end, 0, 1
    while done < count:
        literal, done = ancestors[done], done + 1
        cause = causes[literal]
        parents = 0 if cause == NOTHING else grid.left[cause] if literal & 1 else 1
        while parents:
            parent = 2 * grid.members[cause, lowest_bit(parents)] if literal & 1 else cause
            parents &= parents - 1
            if parent != literal ^ 1 and not counted[parent]:
                ancestors[count], counted[parent], count = parent, 1, count + 1
    for index in range(count):
        counted[ancestors[index]] = 0
    return count


@inline
def _rated(rating: int, nodes: int) -> int:
    for length in _LENGTHS:
        rating += nodes > length
    return rating


@inline
def _longest(note: Array, rating: int) -> int:
    """The most nodes that a proof of this base rating could have, and still be cheaper than the one kept."""
    spare = note[HEAD, RATING] - rating
    return _FAR if spare >= len(_LENGTHS) else 0 if spare < 0 else _LENGTHS[spare]


@kernel
def chains(grid: Grid, work: Array, searches: Searches, note: Array, rating: int) -> None:
    """If A being off puts B on, one of the two is true. Facts: the search, and B's literal.

    If they are the same, it is placed. If they share a unit, the chain closes into a cycle, and each of its weak
    links has one end true. Otherwise, whatever clashes with both is struck.
    """
    side, row = grid.units.shape[1], 0
    for links in range(3):
        cycle_cost, chain_cost = rating + _CYCLE_COSTS[links], rating + _CHAIN_COSTS[links]
        for first in range(side**3):
            most = _longest(note, cycle_cost)
            if not most or not grid.left[grid.homes[first, CELL]] & grid.seats[first, CELL]:
                continue
            count = _search(grid, work, searches, row, 2 * first, links, 0, most)
            nodes, causes, kept = searches.nodes[row], searches.causes[row], False
            for index in range(count):
                end = work[_QUEUE, index]
                last, length, improved = end >> 1, nodes[end], False
                if not end & 1 or length < 4:
                    continue
                one_value = last % side == first % side
                if one_value and clash(grid.homes, first, last) and cheaper(note, _rated(cycle_cost, length), length):
                    _draft_cycle(grid, note, causes, first, last)
                    improved = offer(note, CYCLE + links, _rated(cycle_cost, length), length, NOTHING)
                length += 2 * (last != first)  # the candidate struck is a node at each end
                if links != Y and cheaper(note, _rated(chain_cost, length), length):
                    if last != first:
                        _draft_between(grid, note, first, last)
                    placed = first if last == first else NOTHING
                    improved |= offer(note, CHAIN + (links == XY), _rated(chain_cost, length), length, placed)
                if improved:
                    kept = True
                    tell(note, row)
                    tell(note, end)
            row ^= kept  # the next searches must not overwrite this one


@inline
def _draft_cycle(grid: Grid, note: Array, causes: Array, first: int, last: int) -> None:
    on, off = last, first
    while True:
        if grid.homes[on, CELL] != grid.homes[off, CELL]:
            _draft_between(grid, note, on, off)
        need = causes[2 * on + 1]
        places = grid.left[need]
        off = grid.members[need, lowest_bit(places)] + grid.members[need, lowest_bit(places & places - 1)] - on
        if off == first:
            return
        on = causes[2 * off] >> 1


@kernel
def _draft_between(grid: Grid, note: Array, one: int, other: int) -> None:
    for kind in range(4):
        need = grid.homes[one, kind]
        places = grid.left[need] & ~grid.seats[one, kind]
        while places:
            victim, places = grid.members[need, lowest_bit(places)], places & places - 1
            if clash(grid.homes, victim, other):
                draft(note, victim)


@kernel
def forcing(grid: Grid, work: Array, searches: Searches, note: Array, family: int, rating: int) -> None:
    """Assume each literal in turn, in the search of that number. Facts: for each branch, its search and its end.

    An assumption that contradicts itself is false. What follows in each of a complete set of cases is true: the
    cases are a need's members, or one candidate on and off.
    """
    side, cases = grid.units.shape[1], work[_CASES]
    links, dynamic = X if family == NISHIO else XY, int(family != FORCING)
    work[_COUNTED, : 2 * side**3] = 0
    for start in range(2 * side**3):
        candidate, on = start >> 1, start & 1
        if not grid.left[grid.homes[candidate, CELL]] & grid.seats[candidate, CELL] or not (on or dynamic):
            continue
        most = note[HEAD, NODES] if found(note) else _FAR
        count = _search(grid, work, searches, start, start, links, dynamic, most)
        end = work[_QUEUE, count - 1]
        nodes = searches.nodes[start, end] + searches.nodes[start, end ^ 1]
        if dynamic and nodes < _FAR and _conclude(note, family + 3 * (family == DYNAMIC), rating, nodes, start ^ 1):
            for fact in (start, end | 1, start, end & ~1):
                tell(note, fact)
        if family == NISHIO or not on:
            continue
        if dynamic:
            cases[0], cases[1] = start, start ^ 1
            _converge(work, searches, note, count, 2, family + 2, rating)
        for kind in range(4):
            need = grid.homes[candidate, kind]
            places, size = grid.left[need], 0
            if places < 2 * grid.seats[candidate, kind]:  # the need's last member: all its searches are done
                while places:
                    cases[size] = 2 * grid.members[need, lowest_bit(places)] + 1
                    places, size = places & places - 1, size + 1
                _converge(work, searches, note, count, size, family + (kind != CELL), rating)


@kernel
def _converge(work: Array, searches: Searches, note: Array, count: int, size: int, technique: int, rating: int) -> None:
    """Offer each literal of the latest search that follows in all the cases."""
    for index in range(count):
        end, nodes = work[_QUEUE, index], 0
        for case in range(size):
            nodes += searches.nodes[work[_CASES, case], end]
        if nodes < _FAR and _conclude(note, technique, rating, nodes, end):
            for case in range(size):
                tell(note, work[_CASES, case])
                tell(note, end)


@kernel
def _conclude(note: Array, technique: int, rating: int, nodes: int, literal: int) -> bool:
    if not literal & 1:
        draft(note, literal >> 1)
    return offer(note, technique, _rated(rating, nodes), nodes, literal >> 1 if literal & 1 else NOTHING)
