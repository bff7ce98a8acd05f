"""`explain`: why a Sudoku has no solution, or how to leave it only one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from gridproof.contracts import Ability
from gridproof.engine import choosing
from gridproof.engine.follow_up import FollowUp
from gridproof.engine.options import Options, SolverChoices
from gridproof.engine.plan import Plan
from gridproof.errors import require
from gridproof.processes.process import Call
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.rule import Rule
from gridproof.result import Result, Status, plural
from gridproof.sudoku import cores
from gridproof.sudoku.clues import CellClue, cell_and_value, clue_at, without_each

#: The rules of the empty grid are encoded whole, so that any given can be left out.
MAX_SIDE = 25


@dataclass(frozen=True)
class Explanation:
    """If impossible: a `conflict` of givens and a variant's `rules`, from which none can be dropped.

    Its `repairs` are each given or rule whose removal alone gives a solution.
    With several solutions: the `differences` between two, and `clues` that leave only the first, none to spare.
    """

    result: Result[Sudoku]
    conflict: tuple[CellClue, ...] = ()
    differences: tuple[tuple[CellClue, CellClue], ...] = ()
    clues: tuple[CellClue, ...] = ()
    rules: tuple[Rule, ...] = ()
    repairs: tuple[CellClue | Rule, ...] = ()

    @property
    def _is_conflict(self) -> bool:
        return self.result.status == Status.IMPOSSIBLE and bool(self.conflict or self.rules or not self.result.stopped)

    @property
    def puzzle(self) -> Sudoku:
        """The conflict on its own, or the puzzle with the clues added."""
        broken = self.result.puzzle
        cells = bytearray(len(broken.cells) if self._is_conflict else broken.cells)
        for clue in (*self.conflict, *self.clues):
            cell, value = cell_and_value(broken, clue)
            cells[cell] = value
        rules = self.rules if self._is_conflict else broken.rules
        return replace(broken, cells=bytes(cells), rules=rules, origin=None)

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {
            "conflict": [clue._asdict() for clue in self.conflict],
            "conflicting_rules": list(map(str, self.rules)),
            "repairs": None if self.result.stopped else list(map(str, self.repairs)),
            "solutions": list(map(self.result.puzzle.spelt, self.result.found)),
            "differences": [
                {name: part for name, part in a._asdict().items() if name != "value"} | {"values": [a.value, b.value]}
                for a, b in self.differences
            ],
            "clues": [clue._asdict() for clue in self.clues],
        }

    def lines(self, alphabet: str | None = None) -> Iterator[str]:
        puzzle = self.result.puzzle
        symbols = ["its pencil marks", *puzzle.symbols(alphabet)[1:]]

        def place(clue: CellClue) -> str:
            return puzzle.name(cell_and_value(puzzle, clue)[0])

        def symbol(clue: CellClue) -> str:
            return symbols[cell_and_value(puzzle, clue)[1]]

        def listed(clues: Iterable[CellClue | Rule]) -> Iterator[str]:
            return (f"  {clue}" if isinstance(clue, Rule) else f"  {place(clue)}: {symbol(clue)}" for clue in clues)

        if self._is_conflict:
            yield f"impossible: {self._conflict_in_words()}"
            yield from listed((*self.rules, *self.conflict))
            if self.repairs:
                yield f"to mend it, remove {'this' if len(self.repairs) == 1 else 'any one of these'}:"
                yield from listed(self.repairs)
            elif not self.result.stopped and (self.conflict or self.rules):
                yield "without any one clue it is still impossible"
        elif self.clues:
            yield f"multiple: two of its solutions differ in {plural(len(self.differences), 'cell')}:"
            for a, b in self.differences:
                yield f"  {place(a)}: {symbol(a)} or {symbol(b)}"
            if puzzle.is_variant:
                yield "the two solutions:"
                yield from (f"  {puzzle.spelt(each, alphabet)}" for each in self.result.found)
            yield f"to make it unique, add {plural(len(self.clues), 'clue')}:"
            yield from listed(self.clues)
        else:
            yield f"{self.result}" + (": nothing is wrong with it" if self.result.status == Status.UNIQUE else "")

    def _conflict_in_words(self) -> str:
        counts = {"rule": len(self.rules), "given": len(self.conflict)}
        parts = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
        if sum(counts.values()) <= 1:
            return f"{parts} cannot hold in this grid:" if parts else "no digits fit these regions"
        return f"{parts} cannot hold together, though any fewer can:"

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _repr_png_(self) -> bytes | None:
        return self.puzzle._repr_png_()


def explain(puzzle: Sudoku, **choices: Unpack[SolverChoices]) -> Explanation:
    """The backend must be a SAT engine that takes assumptions."""
    require(isinstance(puzzle, Sudoku), "explain takes a Sudoku; for text use read_sudoku")
    require(puzzle.side <= MAX_SIDE, f"explain is limited to {MAX_SIDE}x{MAX_SIDE} grids")
    options = Options.of(choices, SolverChoices)
    needs = [Ability.ASSUMPTIONS, Ability.INCREMENTAL]
    plan = choosing.choose(puzzle, options.question(puzzle), options.backend, options.encoding, needs)
    follow_up = FollowUp(puzzle, plan, options)

    def clue(cell: int, grid: bytes) -> CellClue:
        return clue_at(puzzle, cell, grid[cell])

    explanation = Explanation(follow_up.result)
    with follow_up.asking("not explained"):
        if follow_up.result.status == Status.IMPOSSIBLE:
            clash = follow_up.run(plan, Call(cores.clashing, (puzzle, plan.backend, options.seed)))
            conflict = tuple(clue(cell, puzzle.cells) for cell in clash.cells)
            rules = tuple(puzzle.rules[rule] for rule in clash.rules)
            explanation = replace(explanation, conflict=conflict, rules=rules)
            repairs = _repairs(
                follow_up, None if puzzle.is_variant else plan, conflict, rules if clash.stands_alone else puzzle.rules
            )
            explanation = replace(explanation, repairs=repairs)
        elif follow_up.result.status == Status.MULTIPLE:
            one, other = follow_up.result.found
            cells = follow_up.run(plan, Call(cores.settling, (puzzle, one, plan.backend, options.seed)))
            differences = tuple((clue(c, one), clue(c, other)) for c in range(len(one)) if one[c] != other[c])
            explanation = replace(explanation, differences=differences, clues=tuple(clue(cell, one) for cell in cells))
    return replace(explanation, result=follow_up.result)


def _repairs(
    follow_up: FollowUp[Sudoku], plan: Plan | None, conflict: Sequence[CellClue], rules: Sequence[Rule]
) -> tuple[CellClue | Rule, ...]:
    """Without any other clue the conflict would stand, so only these are tried. A classic's share one SAT solver."""
    puzzle, repairs = follow_up.result.puzzle, []
    cells = {cell_and_value(puzzle, clue)[0] for clue in conflict}
    for clue, rest in without_each(puzzle):
        is_suspect = clue in rules if isinstance(clue, Rule) else cell_and_value(puzzle, clue)[0] in cells
        if is_suspect and follow_up.solve(rest, plan, first=True).found:
            repairs.append(clue)
    return tuple(repairs)
