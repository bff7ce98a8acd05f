"""The step in a solver's note, in a setter's words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.kernels.kernel import Array
from gridproof.puzzles.sudoku import symbols_for
from gridproof.sudoku.rating import scale
from gridproof.sudoku.rating.grid import CELL
from gridproof.sudoku.rating.note import FACTS, HEAD, NOTHING, PLACED, RATING, STRUCK, TECHNIQUE, note_row
from gridproof.sudoku.rating.phrases import listed, strikes
from gridproof.sudoku.rating.solver import Solver


@dataclass(frozen=True)
class Link:
    """That a cell has a value (`holds`) or has not. `because` counts earlier links of its chain from 0."""

    cell: int
    value: int
    holds: bool
    because: tuple[int, ...]


@dataclass(frozen=True)
class Step:
    """`struck` holds every (cell, value) that the deduction rules out, and `placed` the one that it writes in.

    `cells` are those of the pattern. Each of the `chains` begins with what it assumes.
    """

    technique: str
    difficulty: str
    text: str
    struck: tuple[tuple[int, int], ...]
    placed: tuple[tuple[int, int], ...] = ()
    rating: float = 0.0
    cells: tuple[int, ...] = ()
    chains: tuple[tuple[Link, ...], ...] = ()

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"chains": [[vars(link).copy() for link in chain] for chain in self.chains]}

    @property
    def caption(self) -> str:
        return f"{self.technique}, {self.rating}"

    def __str__(self) -> str:
        return f"{self.technique}: {self.text}"


class Words:
    """The solver's last step, which it took from the pencil marks `before`."""

    def __init__(self, solver: Solver, before: Array, alphabet: str | None) -> None:
        self._solver, self._grid, self._before = solver, solver.grid, before
        self._side: int = solver.grid.units.shape[1]
        self._symbols = symbols_for(self._side, alphabet)[1:]
        self._technique, self._placed = (int(solver.note[HEAD, field]) for field in (TECHNIQUE, PLACED))
        self._pattern: set[int] = set()
        self._chains: list[tuple[Link, ...]] = []

    def step(self) -> Step:
        note, family = self._solver.note, scale.family_of(self._technique)
        text = _REASONS[family](self, *note_row(note, FACTS))
        if struck := sorted(set(note_row(note, STRUCK))):
            text += f", so strike {self._candidates(struck)}"
        elif family not in (scale.SINGLE, scale.DIRECT_LOCKED, scale.DIRECT_SET):
            text += f", so {self._literal(2 * self._placed + 1)}"
        lost = self._before & ~self._grid.left[: len(self._before)]
        gone = [cell * self._side + value for cell in lost.nonzero()[0].tolist() for value in _bits(lost[cell])]
        return Step(
            scale.name_of(self._technique),
            scale.difficulty_of(self._technique),
            text,
            struck=tuple(self._pair(candidate) for candidate in gone if candidate != self._placed),
            placed=() if self._placed == NOTHING else (self._pair(self._placed),),
            rating=int(note[HEAD, RATING]) / 10,
            cells=tuple(sorted(self._pattern)),
            chains=tuple(self._chains),
        )

    # The reason for each family, from the facts that its kernel notes

    def _single(self, need: int) -> str:
        cell, value = divmod(self._placed, self._side)
        if self._technique == scale.SINGLE:
            return f"{self._cells([cell])} can only be {self._symbols[value]}"
        return f"in {self._unit_of(need)}, {self._symbols[value]} fits only at {self._cells([cell])}"

    def _locked(self, need: int, other: int, third: int) -> str:
        self._pattern.update(candidate // self._side for candidate in self._members(need))
        text = f"in {self._unit_of(need)}, {self._symbols[need % self._side]} fits only in {self._unit_of(other)}"
        return text if third == NOTHING else f"{text}, so {self._single(third)}"

    def _set(self, view: int, things: int, places: int) -> str:
        unit = view % (3 * self._side)
        if unit == view:
            return f"in {self._unit(unit)}, {self._places(unit, things)} hold only {self._values(places)}"
        text = f"in {self._unit(unit)}, {self._values(things)} fit only at {self._places(unit, places)}"
        if self._placed == NOTHING:
            return text
        cell, value = divmod(self._placed, self._side)
        return f"{text}, so {self._symbols[value]} fits only at {self._cell(cell)}"

    def _fish(self, view: int, things: int, places: int) -> str:
        for need in self._solver.views[view, _bits(things)].tolist():
            self._pattern.update(candidate // self._side for candidate in self._members(need))
        base, cover = ("columns", "rows") if view < 7 * self._side else ("rows", "columns")
        lines, across = (listed(str(bit + 1) for bit in _bits(mask)) for mask in (things, places))
        return f"in {base} {lines}, {self._symbols[view % self._side]} fits only in {cover} {across}"

    def _links(self, value: int, *units: int) -> str:
        links, ends = [], []
        for entry, base, out in zip(units[::3], units[1::3], units[2::3]):
            places = sum(1 << at for at, cell in enumerate(self._grid.units[base]) if self._before[cell] >> value & 1)
            near = places & int(self._grid.shared[base, entry])
            ends += [self._places(base, group, "or") for group in (near, places ^ near)]
            links.append(f"in {self._unit(base)} it is at {ends[-2]}, or else at {ends[-1]}")
            links.append(f"{self._unit(out)} has it only once")
        return f"for {self._symbols[value]}, {'; '.join(links[:-1])}; thus it is at {ends[0]}, or at {ends[-1]}"

    def _wing(self, unit: int, places: int, cell: int, linked: int) -> str:
        values, pair = 0, int(self._before[cell])
        for member in self._grid.units[unit, _bits(places)]:
            values |= int(self._before[member])
        text = f"{self._places(unit, places)} hold only {self._values(values)}; {self._cells([cell])} is "
        text += f"{self._values(pair, 'or')}, and sees each of them that could be {self._values(linked, 'or')}; thus "
        if linked == pair:
            return text + "each of these values is in one of these cells"
        return text + f"one of these cells is {self._values(pair ^ linked)}"

    def _deadly(self, unit: int, places: int, values: int, *pattern: int) -> str:
        extras = dict(sorted(zip(pattern[::2], pattern[1::2])))
        roofs = [cell for cell in extras if extras[cell]]
        if scale.family_of(self._technique) == scale.GRAVE:
            self._pattern.update(roofs)
            text = "with two values in every open cell, and two places for each in a unit, solutions come in pairs"
        else:
            text = f"if {self._cells(extras)} held only {self._values(self._before[pattern[0]])}, those could swap"
        escapes = listed((f"{self._cell(cell)} is {self._values(extras[cell], 'or')}" for cell in roofs), "or else")
        text += f"; the solution is unique, thus {escapes}"
        if places:
            partners = f"with {self._places(unit, places)}, that accounts for {self._values(values)}"
            return f"{text}; {partners} in {self._unit(unit)}"
        if self._technique in (scale.LOOP + 3, scale.LOOP + 7, scale.GRAVE + 3):
            return f"{text}; in {self._unit(unit)}, {self._values(values)} fits only at {self._cells(roofs)}"
        return text

    def _aligned(self, *trio: int) -> str:
        cells, homes = sorted(set(trio)), self._grid.homes[:: self._side]
        seeing = (homes[:, None] == homes[cells]).any(axis=2).all(axis=1).nonzero()[0].tolist()
        small = [cell for cell in seeing if 0 < int(self._before[cell]).bit_count() <= len(cells) and cell not in cells]
        watchers = listed((f"{self._cell(cell)} ({self._values(self._before[cell], 'or')})" for cell in small), "or")
        return f"{self._cells(cells)} cannot together take all the values of {watchers}, which they all see"

    def _chain(self, search: int, end: int) -> str:
        text, first = self._branch(search, end), self._chains[0][0]
        if scale.family_of(self._technique) == scale.CYCLE:
            return f"{text}, which closes the loop; thus one end of each weak link is true"
        start = 2 * (first.cell * self._side + first.value - 1) + 1
        return text if start == end else f"{text}; thus {self._literal(start)} or {self._literal(end)}"

    def _forcing(self, *facts: int) -> str:
        starts = facts[::2]
        branches = "; ".join(map(self._branch, starts, facts[1::2]))
        if starts[0] == starts[1]:
            return f"{branches}; these contradict each other"
        if starts[0] == starts[1] ^ 1:
            return f"{branches}; either way it is the same"
        need = min(set.intersection(*(set(self._grid.homes[start >> 1].tolist()) for start in starts)))
        if self._is_cell(need):
            return f"{branches}; {self._cell(need)} has no other value"
        return f"{branches}; {self._symbols[need % self._side]} has no other place in {self._unit_of(need)}"

    def _trial(self) -> str:
        cell, value = divmod(self._placed, self._side)
        others = self._values(self._before[cell] ^ 1 << value, "or")
        return f"no technique here goes further; a search finds no solution with {others} at {self._cells([cell])}"

    # Chains

    def _branch(self, search: int, end: int) -> str:
        """The literals that lead to the end, each after those that it rests on."""
        causes = self._solver.searches.causes[search]
        parents: dict[int, list[int]] = {}
        order: dict[int, int] = {}
        waiting = [end]
        while waiting:
            literal = waiting[-1]
            if literal in parents:
                order.setdefault(waiting.pop(), len(order))
                continue
            cause = int(causes[literal])
            if cause == NOTHING:
                parents[literal] = []
            else:
                parents[literal] = (
                    [2 * c for c in self._members(cause) if c != literal >> 1] if literal & 1 else [cause]
                )
            waiting += (parent for parent in reversed(parents[literal]) if parent not in parents)
        links, claims = [], []
        for literal, number in order.items():
            because = tuple(sorted(order[parent] for parent in parents[literal]))
            links.append(Link(*self._pair(literal >> 1), bool(literal & 1), because))
            claims.append(self._literal(literal))
            if because and literal & 1:
                need = int(causes[literal])
                claims[-1] += " (last value)" if self._is_cell(need) else f" (last place in {self._unit_of(need)})"
            elif because and because != (number - 1,):
                claims[-1] += f" (as {self._literal(parents[literal][0])})"
        self._chains.append(tuple(links))
        self._pattern.update(link.cell for link in links)
        return f"if {claims[0]}, then {', '.join(claims[1:]) or 'it is so already'}"

    def _is_cell(self, need: int) -> bool:
        return need // self._side**2 == CELL

    def _literal(self, literal: int) -> str:
        cell, value = divmod(literal >> 1, self._side)
        return f"{self._cell(cell)} is {'' if literal & 1 else 'not '}{self._symbols[value]}"

    # Names

    def _members(self, need: int) -> list[int]:
        candidates = self._grid.members[need].tolist()
        return [each for each in candidates if self._before[each // self._side] >> each % self._side & 1]

    def _pair(self, candidate: int) -> tuple[int, int]:
        return candidate // self._side, candidate % self._side + 1

    def _candidates(self, struck: Sequence[int]) -> str:
        by_value = sorted((candidate % self._side, candidate // self._side) for candidate in struck)
        return strikes((self._symbols[value], self._cell(cell)) for value, cell in by_value)

    def _cell(self, cell: int) -> str:
        return f"r{cell // self._side + 1}c{cell % self._side + 1}"

    def _cells(self, cells: Iterable[int], joint: str = "and") -> str:
        """Naming cells this way makes them part of the pattern."""
        self._pattern.update(cells := list(cells))
        return listed(map(self._cell, cells), joint)

    def _places(self, unit: int, places: int, joint: str = "and") -> str:
        return self._cells(self._grid.units[unit, _bits(places)].tolist(), joint)

    def _values(self, mask: int, joint: str = "and") -> str:
        return listed((self._symbols[bit] for bit in _bits(mask)), joint)

    def _unit(self, unit: int) -> str:
        return f"{('box', 'row', 'column')[unit // self._side]} {unit % self._side + 1}"

    def _unit_of(self, need: int) -> str:
        return self._unit(need // self._side - self._side)


_REASONS: dict[int, Callable[..., str]] = {
    scale.SINGLE: Words._single,
    **dict.fromkeys((scale.DIRECT_LOCKED, scale.LOCKED), Words._locked),
    **dict.fromkeys((scale.DIRECT_SET, scale.NAKED_SET, scale.HIDDEN_SET), Words._set),
    scale.FISH: Words._fish,
    scale.LINKS: Words._links,
    scale.WING: Words._wing,
    **dict.fromkeys((scale.LOOP, scale.GRAVE), Words._deadly),
    scale.ALIGNED: Words._aligned,
    **dict.fromkeys((scale.CYCLE, scale.CHAIN), Words._chain),
    **dict.fromkeys((scale.NISHIO, scale.FORCING, scale.DYNAMIC), Words._forcing),
    scale.TRIAL: Words._trial,
}


def _bits(mask: int) -> list[int]:
    return [bit for bit in range(int(mask).bit_length()) if mask >> bit & 1]
