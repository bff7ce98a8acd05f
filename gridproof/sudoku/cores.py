"""The clues that a SAT solver cannot do without. This runs in the child process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from gridproof.contracts import Run, SatBackend
from gridproof.engine import search
from gridproof.engine.plan import Plan
from gridproof.engine.translation import translate, written_in
from gridproof.errors import WrongAnswer
from gridproof.modelling import all_different, all_of, implies
from gridproof.modelling.flat import When
from gridproof.models.cnf import Cnf
from gridproof.models.implied import implied_sums
from gridproof.models.presolve import presolved
from gridproof.models.to_cnf import Clauses
from gridproof.processes.messages import Send
from gridproof.puzzles.sudoku import Sudoku
from gridproof.puzzles.variants.layout import Grid
from gridproof.puzzles.variants.variables import Variables


def clashing(puzzle: Sudoku, plan: Plan, seed: int | None, send: Send) -> tuple[list[int], list[int]]:
    """Cells and rules, by number, that allow no solution together, though any fewer do."""
    cells, layout = len(puzzle.cells), puzzle.layout
    empty = Sudoku.empty(puzzle.box, regions=puzzle.regions)
    cnf, rule_switches = _switched_rules(puzzle, empty) if puzzle.rules else (_formula(empty, plan), [])
    switches = _switched_cells(cnf, empty, puzzle) | dict(enumerate(rule_switches, cells))

    def faults(solution: bytes, kept: Sequence[int]) -> Iterator[str]:
        yield from empty.violations(solution)
        grid = Grid(layout.side, layout.regions, layout.rules, solution)
        for clue in kept:
            if clue >= cells:
                yield from puzzle.rules[clue - cells].violations(grid)
            elif solution[clue] not in puzzle.allowed(clue):
                yield f"it contradicts the clue at {puzzle.name(clue)}"

    needed = _needed(cnf, switches, plan, seed, lambda choices, kept: faults(written_in(empty, choices), kept))
    if not needed and puzzle.regions is None:  # only a jigsaw can be impossible by itself
        raise WrongAnswer("it gave no core where there must be one")
    return [clue for clue in needed if clue < cells], [clue - cells for clue in needed if clue >= cells]


def settling(puzzle: Sudoku, solution: bytes, plan: Plan, seed: int | None, send: Send) -> list[int]:
    """Cells whose values leave only this solution, though any fewer leave more."""
    cnf = _formula(puzzle, plan)
    switches = _switched_cells(cnf, puzzle, Sudoku(solution, puzzle.box))
    cnf.add(-variable for variable, (cell, value) in cnf.primary.items() if value == solution[cell])
    if needed := _needed(cnf, switches, plan, seed, lambda choices, _: puzzle.violations(written_in(puzzle, choices))):
        return needed
    raise WrongAnswer("it gave no core where there must be one")


def _formula(puzzle: Sudoku, plan: Plan) -> Cnf:
    assert plan.encoding
    cnf = translate(puzzle, plan.encoding)
    assert isinstance(cnf, Cnf)
    return cnf


def _switched_rules(puzzle: Sudoku, empty: Sudoku) -> tuple[Cnf, list[int]]:
    """Each rule holds only while its switch is on, and an implied sum only while all those that it follows from do."""
    grid = Variables.of(puzzle.layout)
    grid.model.add(all_different([grid.values[cell] for cell in house]) for house in puzzle.houses())
    switches = [grid.hidden((0, 1)) for _ in puzzle.rules]
    grid.model.add(implies(on == 1, all_of(grid.stated_by(rule))) for rule, on in zip(puzzle.rules, switches))
    model = grid.model.flat(None)
    when_of = {
        each._replace(when=()): each.when
        for each in model.constraints
        if _is_only_switched(each.when, len(grid.values))
    }
    sums = implied_sums(replace(model, constraints=list(when_of))).items()
    implied = [total._replace(when=sum((when_of[each] for each in reasons), ())) for total, reasons in sums]
    clauses = Clauses(presolved(replace(model, implied=implied)))
    return clauses.cnf, [clauses.literals[switch.index][1] for switch in switches]


def _is_only_switched(when: When, cells: int) -> bool:
    return len(when) < 2 and all(variable >= cells for variable, _ in when)


def _switched_cells(cnf: Cnf, start: Sudoku, goal: Sudoku) -> dict[int, int]:
    """A switch for each blank of `start` that `goal` limits."""
    blanks = (cell for cell, given in enumerate(start.cells) if not given)
    switches = cnf.block(cell for cell in blanks if len(goal.allowed(cell)) < goal.side)
    for variable, (cell, value) in cnf.primary.items():
        if cell in switches and value not in goal.allowed(cell):
            cnf.add([-switches[cell], -variable])
    return switches


def _needed(
    cnf: Cnf,
    switches: Mapping[int, int],
    plan: Plan,
    seed: int | None,
    faults: Callable[[list[tuple[int, int]], Sequence[int]], Iterator[str]],
) -> list[int]:
    """Drop each clue in turn. One stays only if the checker accepts a grid that the others allow."""
    assert isinstance(plan.backend, SatBackend)
    with search.opened(plan.backend, cnf, Run(seed)) as session:

        def core(kept: Sequence[int]) -> list[int] | None:
            if (model := session.solve([switches[clue] for clue in kept])) is None:
                used = set(session.core())
                return [clue for clue in kept if switches[clue] in used]
            if fault := next(faults(cnf.read(model), kept), None):
                raise WrongAnswer(fault)
            return None

        if (needed := core(list(switches))) is None:
            raise WrongAnswer("it gave no core where there must be one")
        for clue in list(needed):
            if clue in needed and (smaller := core([other for other in needed if other != clue])) is not None:
                needed = smaller
        return needed
