"""`heights`: the rules, and the lemma behind the theorem as constraints. The solver has to draw the conclusion.

On a board with odd sides, group the points into s by t blocks of four. The diagonals of one parity link the blocks
that have no loop of that parity into q chains, and number st - q. By the lemma (docs/theorem.md, section 3) these
chains have a height: a function of the blocks' corners that is 0 on two borders and min(i, j, q) on the other two,
never drops, and rises across each block by at most 1, and by 1 where there is no loop. Every layout has one for each
parity, so none is lost. With an even side the lemma says less than counting does, and is left out.

The blocks where a height rises past one level form a path, of a known length. The paths of both parities cover every
block, so only the length that is left over can go to blocks where two paths meet. The CNF states that count too, since
clause learning cannot find it. That any two paths do meet is only a conjecture, which the solver has to prove.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import product

from gridproof.models.cardinality import unary_count
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.cp import Cp, Linear
from gridproof.puzzles.diagonals import BACKSLASH, SLASH, Diagonals

from ._points import Diagonal, meetings
from .diagonals_cnf import Classes
from .diagonals_cp import Points


class _Height:
    """In the order encoding. Backslash loops belong to the mirror image, whose columns run from the right."""

    def __init__(self, puzzle: Diagonals, loop: int, drawn: Mapping[Diagonal, int], new: Callable[[], int]) -> None:
        self.s, self.t = (puzzle.rows + 1) // 2, (puzzle.columns + 1) // 2
        columns = range(0, puzzle.columns, 2)[:: 1 if loop == SLASH else -1]
        self._loops = [[drawn[2 * i * puzzle.columns + column, loop] for column in columns] for i in range(self.s)]
        #: As many of these hold as there are chains, or all if there are more.
        self.chains = [new() for _ in range(min(self.s, self.t))]
        inner = product(range(1, self.s), range(1, self.t))
        self._levels = {(i, j): [new() for _ in range(min(i, j))] for i, j in inner}

    def clauses(self) -> Iterator[list[int]]:
        for i, j in product(range(self.s), range(self.t)):
            before, after = self.at(i, j), self.at(i + 1, j + 1)
            for side in (self.at(i, j + 1), self.at(i + 1, j)):
                yield from ([-lower, higher] for lower, higher in zip(side, after) if lower != higher)
            yield from ([-higher, lower] for lower, higher in zip(before, after[1:]))
            yield [self._loops[i][j], after[0]]
            yield from ([self._loops[i][j], -lower, higher] for lower, higher in zip(before, after[1:]))

    @property
    def lengths(self) -> list[int]:
        """Path v has one block on each diagonal of more than v blocks."""
        return [self.s + self.t - 1 - 2 * level for level in range(len(self.chains))]

    def at(self, i: int, j: int) -> list[int]:
        """Literal v says that the height at this corner is more than v."""
        return self._levels.get((i, j), self.chains[: min(i, j)])


def _has_odd_sides(puzzle: Diagonals) -> bool:
    return puzzle.rows % 2 == puzzle.columns % 2 == 1


def _drawn(model: Cnf | Cp) -> dict[Diagonal, int]:
    return {(cell, value): variable for variable, (cell, value) in model.primary.items() if value}


class HeightsCp(Points):
    name = "heights"
    rank = 0

    def encode(self, puzzle: Diagonals, variant: str) -> Cp:
        cp = super().encode(puzzle, variant)
        if not _has_odd_sides(puzzle):
            return cp
        drawn = _drawn(cp)
        hole = {}
        for point, ending in meetings(puzzle, drawn).items():
            hole[point] = cp.new()
            cp.total([*ending, hole[point]], 1, 1)
        # A literal is its variable plus 1 here, so that it can have a sign.
        literals = {diagonal: variable + 1 for diagonal, variable in drawn.items()}
        cp.objective, cp.offset = {}, len(hole) // 2
        cp.bound_first = puzzle.is_empty  # only there does the lemma reach the maximum
        for loop, parity in ((SLASH, 1), (BACKSLASH, 0)):
            height, chains = _Height(puzzle, loop, literals, lambda: cp.new() + 1), cp.new(0, len(hole) // 4)
            cp.objective[chains] = -1
            for line in (0, 1):  # a chain has a hole at each end: one on an even line, and one on an odd line
                ends = [each for (y, x), each in hole.items() if y % 2 == line and (y + x) % 2 == parity]
                cp.linear.append(Linear(dict.fromkeys(ends, 1) | {chains: -1}, 0, 0))
            cp.linear.append(Linear({chains: 1} | {level - 1: -1 for level in height.chains}, 0, len(hole) // 4))
            cp.linear += map(_as_linear, height.clauses())
        return cp


def _as_linear(clause: list[int]) -> Linear:
    negated = sum(literal < 0 for literal in clause)
    return Linear({abs(literal) - 1: 1 if literal > 0 else -1 for literal in clause}, 1 - negated, len(clause))


class Heights(Classes):
    name = "heights"
    rank = 0
    twin = HeightsCp()

    def encode(self, puzzle: Diagonals, variant: str) -> Cnf:
        cnf = super().encode(puzzle, variant)
        if _has_odd_sides(puzzle):
            heights = [_Height(puzzle, loop, _drawn(cnf), cnf.new) for loop in (SLASH, BACKSLASH)]
            cnf.clauses += (clause for height in heights for clause in height.clauses())
            _limit_meetings(cnf, *heights)
            # Each chain costs one diagonal.
            cnf.tallies.append(Tally(2 * heights[0].s * heights[0].t, [(tuple(each.chains),) for each in heights]))
        return cnf


class _PickedPath:
    """A copy of one path of a height, if one is picked. What a solver learns about the copy holds for every path."""

    def __init__(self, cnf: Cnf, height: _Height) -> None:
        self.picked = [cnf.new() for _ in height.chains]
        cnf.clauses += ([-pick, chain] for pick, chain in zip(self.picked, height.chains))
        #: Whether the height at a corner is past the path's level.
        self._past = past = cnf.block(product(range(1, height.s + 1), range(1, height.t + 1)))
        for (i, j), copy in past.items():
            levels = height.at(i, j)
            for pick, level in zip(self.picked, levels):
                cnf.clauses += [-pick, -level, copy], [-pick, level, -copy]
            cnf.clauses += ([-pick, -copy] for pick in self.picked[len(levels) :])
            cnf.clauses += ([-past[side], copy] for side in ((i - 1, j), (i, j - 1)) if side in past)

    def misses(self, i: int, j: int) -> list[int]:
        """One of these holds unless the path runs through this block."""
        if i and j:
            return [-self._past[i + 1, j + 1], self._past[i, j]]
        return [-self._past[i + 1, j + 1]]


def _meetings(cnf: Cnf, rising: _Height, falling: _Height) -> list[int]:
    """A literal for each pair of paths. It holds unless some pair shares no block, and then that pair is picked."""
    first, second, some_apart = _PickedPath(cnf, rising), _PickedPath(cnf, falling), cnf.new()
    cnf.conjectures.append(-some_apart)
    cnf.clauses += [-some_apart, *first.picked], [-some_apart, *second.picked]
    for i, j in product(range(rising.s), range(rising.t)):
        cnf.add(first.misses(i, j) + second.misses(i, rising.t - 1 - j))
    meetings = []
    for u, v in product(range(len(rising.chains)), repeat=2):
        if (u + 1) + (v + 1) <= len(rising.chains):
            meetings.append(meet := cnf.new())
            cnf.add([-rising.chains[u], -falling.chains[v], meet, some_apart])
        else:  # that takes more chains than nested Ls have, so the pair is not worth counting
            cnf.add([-first.picked[u], -second.picked[v]])
    return meetings


def _limit_meetings(cnf: Cnf, rising: _Height, falling: _Height) -> None:
    more_than = unary_count(cnf, _meetings(cnf, rising, falling))
    for (q, more_rising), (p, more_falling) in product(enumerate(rising.chains), enumerate(falling.chains)):
        left_over = sum(rising.lengths[:q]) + sum(falling.lengths[:p]) - rising.s * rising.t
        if left_over < 0:
            cnf.add([more_rising, more_falling])
        elif left_over < len(more_than):
            cnf.add([more_rising, more_falling, -more_than[left_over]])


PLUGINS = [Heights()]
