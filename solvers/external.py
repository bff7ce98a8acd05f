"""`exec:COMMAND`: any program that reads DIMACS, or with `{wcnf}` any MaxSAT solver."""

import copy
import shutil
from collections.abc import Sequence
from pathlib import Path

from gridproof.contracts import Ability, Backend, Question, Run, SatBackend, SearchBackend, Session
from gridproof.errors import GaveUp, Stop, require
from gridproof.formats.models.answers import Verdict
from gridproof.models.cnf import Cnf
from gridproof.processes.process import Stopped
from gridproof.puzzles.puzzle import Puzzle

from ._program import INPUT, OUTPUT, PROOF, SEED, build_of, run_program, split_command

WCNF, OLD_WCNF = "{wcnf}", "{old-wcnf}"


class Command(Backend):
    """The answer is read from standard output, or from the file that `{output}` stands for."""

    def __init__(self, command: str = "") -> None:
        self.name, self.words = f"exec:{command}", split_command(command)
        if self.mentions(SEED):
            self.abilities |= {Ability.SEEDS}

    def mentions(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.words)

    def with_argument(self, argument: str) -> Backend:
        require(argument.strip(), "exec: needs a command, as in exec:cadical")
        return ExternalMaxSat(argument) if WCNF in argument or OLD_WCNF in argument else External(argument)

    def version(self) -> str | None:
        return "external"

    def solver_version(self) -> str:
        return build_of(self.words)

    def refusal(self, puzzle: Puzzle, question: Question) -> str | None:
        program = next(iter(self.words), "")
        return None if shutil.which(program) else f"there is no program '{program}'"


class External(Command, SatBackend):
    """The formula's file is the last argument, unless the command says where with `{input}`."""

    def __init__(self, command: str = "") -> None:
        super().__init__(command)
        self._by_custom = bool(self.words) and not self.mentions(INPUT)
        if self._by_custom:
            # MiniSat and its descendants write a model only to a file named after the formula.
            is_minisat = Path(self.words[0]).name.startswith(("minisat", "glucose"))
            self.words += [INPUT, OUTPUT] if is_minisat else [INPUT]

    def as_prover(self) -> SatBackend | None:
        """By the custom of the SAT Competition, the proof's file follows the formula's."""
        if not self.mentions(PROOF) and not (self._by_custom and self.words[-1] == INPUT):
            return None
        prover = copy.copy(self)
        prover.words = self.words if self.mentions(PROOF) else [*self.words, PROOF]
        return prover

    def open(self, cnf: Cnf, run: Run, *, proof: bool = False) -> Session:
        return ProgramRun(self.words, cnf, run.seed)


class ProgramRun(Session):
    def __init__(self, words: list[str], cnf: Cnf, seed: int | None) -> None:
        self._words, self._cnf, self._seed, self._proof = words, cnf, seed, b""

    def solve(self, assumptions: Sequence[int] = ()) -> Sequence[int] | None:
        answer, self._proof = run_program(self._words, "cnf", self._cnf, self._seed)
        if answer.verdict == Verdict.UNKNOWN:
            raise GaveUp("the program stopped without a verdict")
        return None if answer.verdict == Verdict.UNSATISFIABLE else answer.literals

    def proof_bytes(self) -> bytes:
        return self._proof


class ExternalMaxSat(Command, SearchBackend):
    """`{wcnf}` stands for the formula in the format of 2022, and `{old-wcnf}` for the one with a header."""

    takes = frozenset({"cnf", "weights"})
    abilities = frozenset({Ability.MAXIMISE})

    def refusal(self, puzzle: Puzzle, question: Question) -> str | None:
        return super().refusal(puzzle, question) if puzzle.maximises else "a MaxSAT solver needs something to maximise"

    def solutions(self, problem: Cnf, limit: int | None, run: Run) -> None:
        raise GaveUp("a MaxSAT solver needs something to maximise")

    def maximise(self, problem: Cnf, run: Run) -> None:
        tally, form = problem.tallies[0], "wcnf" if self.mentions(OLD_WCNF) else "wcnf2022"
        words = [word.replace(WCNF, INPUT).replace(OLD_WCNF, INPUT) for word in self.words]
        answer, _ = run_program(words, form, problem, run.seed, run.deadline)
        if answer.values is not None:
            run.found(answer.literals)
        if answer.verdict == Verdict.TIMEOUT:
            raise Stopped(Stop.TIMEOUT)
        if answer.verdict == Verdict.UNSATISFIABLE:
            run.bound(-1)
        elif answer.verdict == Verdict.OPTIMUM and answer.objective is not None:
            # From the cost that it stated, not from its model: a model that was cut off must not be called the best.
            run.bound((tally.constant - int(answer.objective)) // tally.scale)
        else:
            raise GaveUp("the program ended without stating an optimum and its cost")


PLUGINS = [External()]
