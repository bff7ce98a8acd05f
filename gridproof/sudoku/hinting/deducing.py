"""A variant's steps, from its model alone: a few houses and rules that together rule out a candidate.

One part, and then two that overlap, are tried by themselves. Where none of those tells anything, the
whole model is asked about each wrong candidate, and the smallest of the unsatisfiable cores is taken. That is how
Demystify explains puzzles (Espasa et al.). Effort is counted in conflicts, so the steps are the same on every machine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, count
from typing import NamedTuple

from gridproof.errors import WrongAnswer
from gridproof.modelling.flat import Among, FlatModel
from gridproof.models.presolve import presolved
from gridproof.models.to_cnf import Clauses
from gridproof.processes.messages import Send
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.outside import Outside
from gridproof.sudoku.hinting.formula import CONFLICTS, Formula
from gridproof.sudoku.hinting.position import Candidate, Deduction, Position
from gridproof.sudoku.parts import Part, Parts, switched, variables_of

#: Each wrong candidate is first given so many conflicts, since those that fall quickly have the small cores.
_FIRST_CONFLICTS = 8
#: For one step, the smallest cores are shrunk until so many parts have been tried.
_MOST_TRIED = 120


class _Reason(NamedTuple):
    """A house, a rule, or a rule with its house. `numbers` count the houses first, and then the rules."""

    numbers: tuple[int, ...]
    constraints: Part
    variables: frozenset[int]
    cells: frozenset[int]


def deduce(puzzle: Sudoku, solution: bytes, to_the_end: bool, send: Send) -> None:
    """Send the next `Deduction`, or each of them."""
    deducer = _Deducer(puzzle, solution)
    while deducer.position.open_cells:
        send(deducer.step())
        if not to_the_end:
            return


class _Deducer:
    def __init__(self, puzzle: Sudoku, solution: bytes) -> None:
        parts = Parts(puzzle)
        self.position, self._solution, self._model = Position(puzzle), solution, parts.model
        self._reasons = list(_reasons(puzzle, parts))
        #: For some reasons: how many candidates their cells had when they were last tried, and what they ruled out.
        self._tried: dict[tuple[int, ...], tuple[int, list[Candidate]]] = {}
        #: A core stays one as candidates are struck, so each is kept for later steps.
        self._cores: dict[Candidate, list[int]] = {}

    def step(self) -> Deduction:
        if self.position.placed_by([]):
            return self.position.take([], (), ())
        chosen, struck = self._by_one() or self._by_two() or self._by_many()
        because = {number for reason in chosen for number in self._reasons[reason].numbers}
        local = (self._reasons[reason].cells for reason in chosen)
        cells = {cell for cells in local if len(cells) < len(self._solution) for cell in cells}
        return self.position.take(struck, tuple(sorted(because)), tuple(sorted(cells)))

    def _by_one(self) -> tuple[Sequence[int], list[Candidate]] | None:
        """A step that places a digit comes first, and then one about few cells."""
        steps = [([reason], struck) for reason in range(len(self._reasons)) if (struck := self._ruled_out((reason,)))]
        return min(steps, key=lambda step: (not self.position.placed_by(step[1]), self._size(step[0])), default=None)

    def _by_two(self) -> tuple[Sequence[int], list[Candidate]] | None:
        """Two that tell nothing alone, and share only one open variable, tell nothing together."""
        filled = {self._model.cells[cell].variable for cell, digit in enumerate(self.position.digits) if digit}
        unknowns = [reason.variables - filled for reason in self._reasons]
        pairs = [(a, b) for a, b in combinations(range(len(unknowns)), 2) if len(unknowns[a] & unknowns[b]) > 1]
        for pair in sorted(pairs, key=self._size):
            if struck := self._ruled_out(pair):
                return pair, struck
        return None

    def _by_many(self) -> tuple[Sequence[int], list[Candidate]]:
        wrong = self._wrong(range(len(self._solution)))
        cores = self._cores = {each: self._cores[each] for each in wrong if each in self._cores}
        if all(len(core) > 3 for core in cores.values()):  # else none can be smaller
            self._improve_cores(wrong)
        best = min(cores, key=lambda each: (len(cores[each]), self._size(cores[each])))
        others = self._whole().ruled_out(self._wrong(self._cells_of(cores[best])), cores[best])
        return cores[best], sorted({best, *others})

    def _improve_cores(self, wrong: Sequence[Candidate]) -> None:
        """The solution is unique, so with enough conflicts some wrong candidate has a core."""
        whole, cores = self._whole(), self._cores
        orders = {cell: self._nearest_first(cell) for cell in dict(wrong)}
        for conflicts in (_FIRST_CONFLICTS * 4**power for power in count()):
            for candidate in wrong:
                if (core := whole.core(candidate, orders[candidate[0]], conflicts)) is not None:
                    cores[candidate] = min(core, cores.get(candidate, core), key=len)
            if cores:
                break
        tried = 0
        for candidate in sorted(cores, key=lambda each: len(cores[each])):
            tried += len(cores[candidate])
            cores[candidate] = whole.smallest(candidate, cores[candidate], max(conflicts, CONFLICTS))
            if len(cores[candidate]) <= 3 or tried >= _MOST_TRIED:
                return

    def _whole(self) -> Formula:
        self._switched.strike_all_but(self.position.candidates)
        return self._switched

    @cached_property
    def _switched(self) -> Formula:
        model = replace(self._model, domains=self._domains())
        defining = set(model.constraints)
        own = [[each for each in reason.constraints if each not in defining] for reason in self._reasons]
        clauses, switches = switched(model, own)
        return Formula(
            clauses, self._literals(clauses, range(len(self._solution)), range(len(model.domains))), switches
        )

    def _ruled_out(self, chosen: tuple[int, ...]) -> list[Candidate]:
        """By these reasons alone. The answer stands until their cells lose a candidate."""
        cells = self._cells_of(chosen)
        left = sum(len(self.position.candidates[cell]) for cell in cells)
        if chosen not in self._tried or self._tried[chosen][0] != left:
            if not (wrong := self._wrong(cells)):
                struck = []
            elif len(chosen) > 1 and len(cells) > len(self._solution) // 2:  # too large to be written anew each time
                struck = self._whole().ruled_out(wrong, chosen)
            else:
                struck = self._small_formula(chosen).ruled_out(wrong)
            self._tried[chosen] = left, struck
        return self._tried[chosen][1]

    def _small_formula(self, chosen: Sequence[int]) -> Formula:
        variables = sorted(set().union(*(self._reasons[reason].variables for reason in chosen)))
        number, domains = {variable: place for place, variable in enumerate(variables)}, self._domains()
        constraints = [
            each._replace(
                variables=tuple(number[variable] for variable in each.variables),
                when=tuple(Among(number[variable], values) for variable, values in each.when),
            )
            for each in chain.from_iterable(self._reasons[reason].constraints for reason in chosen)
        ]
        clauses = Clauses(presolved(FlatModel([domains[variable] for variable in variables], constraints, (), 0)))
        return Formula(clauses, self._literals(clauses, self._cells_of(chosen), number))

    def _domains(self) -> list[tuple[int, ...]]:
        domains = list(self._model.domains)
        for (variable, byte_of), candidates in zip(self._model.cells, self.position.candidates):
            domains[variable] = tuple(value for value in domains[variable] if byte_of[value] in candidates)
        return domains

    def _literals(
        self, clauses: Clauses, cells: Sequence[int], number: Sequence[int] | dict[int, int]
    ) -> dict[Candidate, int]:
        literals: dict[Candidate, int] = {}
        for cell in cells:
            variable, byte_of = self._model.cells[cell]
            literals |= {(cell, byte_of[value]): each for value, each in clauses.literals[number[variable]].items()}
            if (cell, self._solution[cell]) not in literals:
                raise WrongAnswer("the model rules out the solution")
        return literals

    def _wrong(self, cells: Sequence[int]) -> list[Candidate]:
        return [
            (cell, digit) for cell in cells for digit in sorted(self.position.candidates[cell] - {self._solution[cell]})
        ]

    def _cells_of(self, chosen: Sequence[int]) -> list[int]:
        return sorted(set().union(*(self._reasons[reason].cells for reason in chosen)))

    def _size(self, chosen: Sequence[int]) -> int:
        return sum(not self.position.digits[cell] for cell in self._cells_of(chosen))

    def _nearest_first(self, cell: int) -> list[int]:
        """A solver assumes in order and stops at the first conflict, so its core then tends to be near the cell."""
        order, reached = list[int](), {self._model.cells[cell].variable}
        waiting = dict(sorted(enumerate(self._reasons), key=lambda numbered: len(numbered[1].cells)))
        while touching := [number for number, reason in waiting.items() if not reached.isdisjoint(reason.variables)]:
            order += touching
            reached = reached.union(*(waiting.pop(number).variables for number in touching))
        return [*order, *waiting]


def _reasons(puzzle: Sudoku, parts: Parts) -> Iterator[_Reason]:
    """A clue outside a row or column takes for granted that it has no repeats, so that house comes with it."""
    cell_of = {variable: cell for cell, (variable, _) in enumerate(parts.model.cells)}
    houses = list(map(frozenset, puzzle.named_houses().values()))

    def reason(numbers: tuple[int, ...], part: Part) -> _Reason:
        part = parts.with_definitions(part)
        variables = frozenset(variables_of(part))
        return _Reason(numbers, part, variables, frozenset(cell_of[each] for each in variables if each in cell_of))

    yield from (reason((number,), part) for number, part in enumerate(parts.houses))
    for number, (rule, part) in enumerate(zip(puzzle.rules, parts.rules), len(houses)):
        line = frozenset(puzzle.layout.indices(rule.sight(puzzle.layout))) if isinstance(rule, Outside) else None
        if line in houses:
            house = houses.index(line)
            yield reason((number, house), [*parts.houses[house], *part])
        else:
            yield reason((number,), part)
