"""`hint` and `hints`: the easiest next step from a position, and all the steps from there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Unpack

from gridproof.engine import task
from gridproof.engine.follow_up import FollowUp
from gridproof.engine.options import Options, SolverChoices
from gridproof.errors import require
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call
from gridproof.processes.signals import heeding_ctrl_c
from gridproof.puzzles.sketch import Sketch
from gridproof.puzzles.sudoku import Sudoku
from gridproof.result import Result, Status
from gridproof.sudoku.clues import value_of
from gridproof.sudoku.hinting.picture import sketch_of
from gridproof.sudoku.hinting.position import Deduction, Position, VariantStep

if TYPE_CHECKING:
    from gridproof.sudoku.rating.words import Step

_WHY_NOT = {
    Status.UNIQUE: "solved: no cell is left to fill",
    Status.IMPOSSIBLE: "impossible: some value or struck mark is wrong; gridproof sudoku explain finds which",
    Status.MULTIPLE: "multiple: the position has several solutions, so no steps can finish it",
}


@dataclass(frozen=True)
class Hint:
    """`puzzle` is the position with all its pencil marks. There is a `step` if it has one solution and an open cell."""

    result: Result[Sudoku]
    puzzle: Sudoku
    step: "Step | VariantStep | None"

    @property
    def after(self) -> Sudoku:
        """The position once the step is taken, to ask for the next hint."""
        if self.step is None:
            return self.puzzle
        cells, marks = bytearray(self.puzzle.cells), list(map(set, self.puzzle.marks or ()))
        for cell, digit in self.step.struck:
            marks[cell].remove(value_of(self.puzzle, digit))
        for cell, digit in self.step.placed:
            cells[cell] = value_of(self.puzzle, digit)
        return replace(self.puzzle, cells=bytes(cells), marks=tuple(map(frozenset, marks)))

    def to_json(self) -> dict[str, Any]:
        """`marks` is the position after the step as one line of pencil marks, a form for square grids up to 9x9."""
        after, marks = self.after, None
        if self.step and after.side <= 9 and not after.shape:
            values = range(1, after.side + 1)
            marks = "".join(str(v) if v in cell else "." for cell in after.marks or () for v in values)
        return self.result.to_json() | {"step": self.step and self.step.to_json(), "marks": marks}

    def __str__(self) -> str:
        if self.step:
            return str(self.step)
        return self.result.notes[-1] if self.result.stopped else _WHY_NOT.get(self.result.status, str(self.result))

    @property
    def caption(self) -> str:
        return self.step.caption if self.step else str(self.result)

    def sketch(self) -> Sketch:
        return sketch_of(self.puzzle, self.step) if self.step else self.puzzle.sketch(self.puzzle.cells)

    def _repr_png_(self) -> bytes | None:
        from gridproof.pictures.saving import png

        return png(self)


def hint(position: Sudoku, *, alphabet: str | None = None, **choices: Unpack[SolverChoices]) -> Hint:
    """The easiest step from a puzzle, which may be partly filled in or have pencil marks.

    The choices are for the solver that settles uniqueness.
    """
    return walk(position, choices, alphabet, to_the_end=False)[0]


def hints(position: Sudoku, *, alphabet: str | None = None, **choices: Unpack[SolverChoices]) -> list[Hint]:
    """A hint for each step to the solution. Where there is none, or a limit stops them, the last has no `step`.

    Ctrl-C raises `Interrupted`, which holds the hints so far.
    """
    return walk(position, choices, alphabet, to_the_end=True)


@heeding_ctrl_c()
def walk(
    position: Sudoku,
    choices: SolverChoices,
    alphabet: str | None,
    to_the_end: bool,
    show: Callable[[Hint], None] = lambda hint: None,
) -> list[Hint]:
    """`show` gets each hint as soon as it is found."""
    require(isinstance(position, Sudoku), "hint takes a Sudoku; for text use read_sudoku")
    unmodelled = position.extra_rules - position.modelled_rules
    require(not unmodelled, f"hints come from the model, which does not state {', '.join(sorted(unmodelled))}")
    options = Options.of(choices, SolverChoices, resident=True)
    pool.start_early(task.__name__)
    follow_up, found = FollowUp(position, options.plan(position), options), list[Hint]()

    def add(step: "Step | VariantStep | None") -> None:
        found.append(Hint(follow_up.result, found[-1].after if found else position, step))
        show(found[-1])

    def receive(deduction: object) -> None:
        if isinstance(deduction, Deduction):
            add(VariantStep.of(deduction, position, alphabet))

    if follow_up.result.status == Status.UNIQUE:
        solution = follow_up.result.found[0]
        with follow_up.asking("no further step was found", lambda: found):
            if position.extra_rules:
                position = replace(position, marks=tuple(map(frozenset, Position(position).candidates)), origin=None)
                follow_up.run("the search for a step", Call(_deduce, (position, solution, to_the_end)), receive)
            else:
                from gridproof.sudoku.rating.steps import marked, steps_from  # these load the techniques' kernels

                position = marked(position)
                for step in islice(steps_from(position, solution, alphabet), None if to_the_end else 1):
                    add(step)
    if not found or follow_up.result.stopped:
        add(None)
    return found


def _deduce(position: Sudoku, solution: bytes, to_the_end: bool, send: Send) -> None:
    from gridproof.sudoku.hinting.deducing import deduce  # only the child needs the model

    deduce(position, solution, to_the_end, send)
