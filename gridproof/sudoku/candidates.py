"""`candidates`: the digits that each cell takes in some solution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from gridproof.contracts import Ability, Run, SatBackend
from gridproof.engine import choosing, search
from gridproof.engine.follow_up import FollowUp
from gridproof.engine.options import Options, SolverChoices
from gridproof.engine.plan import Plan
from gridproof.engine.translation import translate, written_in
from gridproof.errors import Interrupted, Stop, WrongAnswer, require
from gridproof.models.cnf import Cnf
from gridproof.processes.messages import Send
from gridproof.processes.process import Call
from gridproof.puzzles.sudoku import Sudoku
from gridproof.result import Result, Status
from gridproof.sudoku.clues import value_of
from gridproof.support.files import PathLike, require_writable


@dataclass(frozen=True)
class Candidates:
    """Each of the `digits` of a cell is in a solution that passed the checker. Unless `complete`, there may be more."""

    result: Result[Sudoku]
    digits: tuple[tuple[int, ...], ...]

    @property
    def complete(self) -> bool:
        return not self.result.stopped

    @property
    def puzzle(self) -> Sudoku:
        """The puzzle with the candidates as its pencil marks, if they are all known."""
        if not (self.complete and self.result.found):
            return self.result.puzzle
        marks = (frozenset(value_of(self.result.puzzle, digit) for digit in digits) for digits in self.digits)
        return replace(self.result.puzzle, marks=tuple(marks), origin=None)

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {"candidates": list(map(list, self.digits)), "complete": self.complete}

    def lines(self, alphabet: str | None = None) -> Iterator[str]:
        puzzle = self.result.puzzle
        symbols = dict(zip(puzzle.layout.digits, puzzle.symbols(alphabet)[1:]))
        joint = "," if any(len(symbol) > 1 for symbol in symbols.values()) else ""
        for name, cells in puzzle.layout.shape.boards.items() if self.result.found else ():
            if name:
                yield f"{name}:"
            words = [joint.join(symbols[digit] for digit in self.digits[at]) for at in puzzle.layout.indices(cells)]
            columns = max(cell.column for cell in cells)
            widths = [max(map(len, words[column::columns])) for column in range(columns)]
            for start in range(0, len(words), columns):
                yield " ".join(word.ljust(width) for word, width in zip(words[start:], widths)).rstrip()
        yield f"{self.result}" + ("" if self.complete else "; other digits may be possible")

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _repr_png_(self) -> bytes | None:
        return self.puzzle._repr_png_()


def candidates(puzzle: Sudoku, *, certificate: PathLike | None = None, **choices: Unpack[SolverChoices]) -> Candidates:
    """Ctrl-C raises `Interrupted`, which holds the digits so far."""
    require(isinstance(puzzle, Sudoku), "candidates takes a Sudoku; for text use read_sudoku")
    options = Options.of(choices, SolverChoices)
    if certificate is not None:
        require_writable(certificate)
    solutions: list[bytes] = []
    follow_up, seen = FollowUp(puzzle, options.plan(puzzle), options), [set[int]() for _ in puzzle.cells]

    def admit(solution: object) -> None:
        if isinstance(solution, bytes):
            for fault in puzzle.violations(solution):
                raise WrongAnswer(fault)
            solutions.append(solution)
            for digits, digit in zip(seen, solution):
                digits.add(digit)

    def so_far() -> Candidates:
        return Candidates(follow_up.result, tuple(tuple(map(puzzle.digit, sorted(values))) for values in seen))

    for solution in follow_up.result.found:
        admit(solution)
    if follow_up.result.status == Status.MULTIPLE:
        with follow_up.asking("not all candidates were found", so_far):
            if plan := _incremental_plan(puzzle, options):
                follow_up.result = replace(follow_up.result, backend=plan.backend.name, encoding=plan.encoding_name)
                follow_up.run(plan, Call(_new_solutions, (puzzle, plan, options.seed)), admit)
            else:
                _cell_by_cell(follow_up, seen, admit)
    if certificate is not None:
        from gridproof.sudoku.certifying import certify_candidates  # it loads NumPy

        try:
            follow_up.result = certify_candidates(follow_up.result, solutions, options, certificate)
        except KeyboardInterrupt:
            follow_up.result = replace(follow_up.result, stopped=Stop.INTERRUPT.value).with_caveat("not certified")
            raise Interrupted(so_far()) from None
    return so_far()


def _incremental_plan(puzzle: Sudoku, options: Options) -> Plan | None:
    """None if the user's backend keeps nothing between questions, or each answer is to be cross-checked."""
    needs = [Ability.INCREMENTAL] if options.backend == "auto" and options.encoding is None else []
    plan = choosing.choose(puzzle, options.question(puzzle), options.backend, options.encoding, needs)
    keeps = isinstance(plan.backend, SatBackend) and Ability.INCREMENTAL in plan.backend.abilities
    return plan if keeps and not options.cross_check else None


def _new_solutions(puzzle: Sudoku, plan: Plan, seed: int | None, send: Send) -> None:
    """Ask for a solution with some digit that none has shown yet, until there is none."""
    assert plan.encoding
    assert isinstance(plan.backend, SatBackend)
    cnf = translate(puzzle, plan.encoding)
    assert isinstance(cnf, Cnf)
    unseen = set(cnf.primary)
    with search.opened(plan.backend, cnf, Run(seed)) as session:
        while unseen and (model := session.solve()) is not None:
            send(written_in(puzzle, cnf.read(model)))
            if unseen.isdisjoint(model):
                raise WrongAnswer("it ignored a clause")
            unseen.difference_update(model)
            session.add(sorted(unseen))


def _cell_by_cell(follow_up: FollowUp[Sudoku], seen: list[set[int]], admit: Send) -> None:
    """The same question of one cell at a time, which any backend can answer. `admit` adds to `seen`."""
    puzzle = follow_up.result.puzzle
    marks = [frozenset(puzzle.allowed(cell)) for cell in range(len(seen))]
    for cell, digits in enumerate(seen):
        while unseen := marks[cell] - digits:
            answer = follow_up.solve(replace(puzzle, marks=(*marks[:cell], unseen, *marks[cell + 1 :])), first=True)
            if answer.found:
                admit(answer.found[0])
            else:
                marks[cell] -= unseen
            by_one_solver = answer.evidence == "solver" and answer.backend != "checker"
            if by_one_solver and follow_up.result.evidence == "cross-checked":
                unchecked = replace(follow_up.result, evidence="solver")
                follow_up.result = unchecked.with_caveat("not every cell was cross-checked")
