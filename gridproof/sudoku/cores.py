"""The clues that a SAT solver cannot do without. This runs in the child process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from gridproof.contracts import Run, SatBackend
from gridproof.engine import search
from gridproof.engine.translation import written_in
from gridproof.errors import WrongAnswer
from gridproof.modelling.flat import Table
from gridproof.models.cnf import Cnf
from gridproof.processes.messages import Send
from gridproof.puzzles.sudoku import Sudoku
from gridproof.sudoku.parts import Part, Parts, switched


class Clash(NamedTuple):
    """Cells and rules, by number, that allow no solution together, though any fewer do.

    Unless it `stands_alone`, its rules mean something else without the others, as a negative rule does without dots.
    """

    cells: list[int]
    rules: list[int]
    stands_alone: bool


def clashing(puzzle: Sudoku, backend: SatBackend, seed: int | None, send: Send) -> Clash:
    parts = Parts(puzzle)
    clues = _cell_clues(parts, puzzle)
    cells = list(clues)
    clauses, switches = switched(
        replace(parts.model, constraints=[*chain(parts.model.constraints, *parts.houses)]),
        [*clues.values(), *parts.rules],
    )
    empty = replace(puzzle, cells=bytes(len(puzzle.cells)), marks=None, rules=())

    def divided(numbers: Sequence[int]) -> tuple[list[int], list[int]]:
        return [cells[n] for n in numbers if n < len(cells)], [n - len(cells) for n in numbers if n >= len(cells)]

    def faults(choices: Iterable[tuple[int, int]], kept: Sequence[int]) -> Iterator[str]:
        solution, (kept_cells, kept_rules) = written_in(empty, choices), divided(kept)
        yield from empty.violations(solution)
        for cell in kept_cells:
            if solution[cell] not in puzzle.allowed(cell):
                yield f"it contradicts the clue at {puzzle.name(cell)}"
        grid = puzzle.grid(solution)
        for rule in kept_rules:
            yield from puzzle.rules[rule].violations(grid)

    needed = _needed(clauses.cnf, switches, backend, seed, faults)
    if not needed and puzzle.regions is None:  # only a jigsaw can be impossible by itself
        raise WrongAnswer("it gave no core where there must be one")
    needed_cells, needed_rules = divided(needed)
    alone = Parts(replace(puzzle, rules=tuple(puzzle.rules[rule] for rule in needed_rules)))
    in_context = Parts(puzzle, only=[puzzle.rules[rule] for rule in needed_rules])
    return Clash(needed_cells, needed_rules, alone.rules == in_context.rules)


def settling(puzzle: Sudoku, solution: bytes, backend: SatBackend, seed: int | None, send: Send) -> list[int]:
    """Cells whose values leave only this solution, though any fewer leave more."""
    parts = Parts(puzzle)
    always = [*chain(parts.model.constraints, *parts.houses, *parts.rules, *_cell_clues(parts, puzzle).values())]
    blanks = [cell for cell, given in enumerate(puzzle.cells) if not given]
    clues = [_limited_to(parts, cell, [solution[cell]]) for cell in blanks]
    clauses, switches = switched(replace(parts.model, constraints=always), clues)
    cnf = clauses.cnf
    cnf.add(-variable for variable, (cell, value) in cnf.primary.items() if value == solution[cell])
    if needed := _needed(
        cnf, switches, backend, seed, lambda choices, _: puzzle.violations(written_in(puzzle, choices))
    ):
        return [blanks[number] for number in needed]
    raise WrongAnswer("it gave no core where there must be one")


def shrunk(core: Sequence[int], core_within: Callable[[list[int]], list[int] | None]) -> list[int]:
    """Drop each member in turn, and go on from the smaller core if the others have one."""
    needed = list(core)
    for member in core:
        if member in needed and (smaller := core_within([other for other in needed if other != member])) is not None:
            needed = smaller
    return needed


def _cell_clues(parts: Parts, puzzle: Sudoku) -> dict[int, Part]:
    """For each cell with a given or pencil marks, the part that says so."""
    limited = (cell for cell, (_, bytes_) in enumerate(parts.model.cells) if len(puzzle.allowed(cell)) < len(bytes_))
    return {cell: _limited_to(parts, cell, puzzle.allowed(cell)) for cell in limited}


def _limited_to(parts: Parts, cell: int, allowed: Sequence[int]) -> Part:
    variable, byte_of = parts.model.cells[cell]
    return [Table((variable,), frozenset((value,) for value, byte in byte_of.items() if byte in allowed))]


def _needed(
    cnf: Cnf,
    switches: Sequence[int],
    backend: SatBackend,
    seed: int | None,
    faults: Callable[[list[tuple[int, int]], Sequence[int]], Iterator[str]],
) -> list[int]:
    """The parts of a minimal core, by number. One stays only if the checker accepts a grid that the others allow."""
    with search.opened(backend, cnf, Run(seed)) as session:

        def core_within(kept: list[int]) -> list[int] | None:
            if (model := session.solve([switches[part] for part in kept])) is None:
                used = set(session.core())
                return [part for part in kept if switches[part] in used]
            if fault := next(faults(cnf.read(model), kept), None):
                raise WrongAnswer(fault)
            return None

        if (core := core_within(list(range(len(switches))))) is None:
            raise WrongAnswer("it gave no core where there must be one")
        return shrunk(core, core_within)
