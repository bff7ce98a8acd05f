"""`exec:COMMAND`: any program that reads a format that we write. A placeholder such as `{opb}` says which."""

import copy
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gridproof.contracts import Ability, Backend, Question, Run, SatBackend, Session
from gridproof.errors import GaveUp, require
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.models.cnf import Cnf, Tally
from gridproof.models.cp import Cp
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.waiting import waiting

from ._program import INPUT, OUTPUT, PROOF, SEED, build_of, run_program, split_command
from ._rerun import Rerun

if TYPE_CHECKING:
    from gridproof.formats.models.format import TextFormat


class Command(Backend):
    """The answer is read from standard output, or from the file that `{output}` stands for."""

    name, words = "exec:", list[str]()
    form: "TextFormat"

    def with_argument(self, argument: str) -> Backend:
        from gridproof.formats.models.table import FORMATS, TEXT_FORMATS  # it loads every kind of puzzle

        require(argument.strip(), "exec: needs a command, as in exec:cadical")
        forms = TEXT_FORMATS | {"wcnf": TEXT_FORMATS["wcnf2022"], "old-wcnf": TEXT_FORMATS["wcnf"]}
        name, *others = sorted({*re.findall(r"\{([\w-]+)\}", argument)} & {*forms, *FORMATS}) or ["cnf"]
        require(not others, f"a command reads one format, but this one names {' and '.join([name, *others])}")
        require(name in forms, f"exec: cannot run a solver on {{{name}}}; choose from {', '.join(forms)}")
        command = SatProgram() if name == "cnf" else SearchProgram()
        command.name, command.form, command.takes = f"exec:{argument}", forms[name], forms[name].holds
        command.words = split_command(argument.replace(f"{{{name}}}", INPUT))
        if command.mentions(SEED):
            command.abilities |= {Ability.SEEDS}
        return command

    def mentions(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.words)

    def version(self) -> str | None:
        return "external"

    def solver_version(self) -> str:
        return build_of(self.words)

    def refusal(self, puzzle: Puzzle, question: Question) -> str | None:
        program = next(iter(self.words), "")
        return None if shutil.which(program) else f"there is no program '{program}'"


class SatProgram(Command, SatBackend):
    """Unless the command says where the formula goes, the customs of the SAT Competition hold."""

    def open(self, cnf: Cnf, run: Run, *, proof: bool = False) -> Session:
        return _OneRun(self._in_full(), self.form, cnf, run.seed)

    def as_prover(self) -> SatBackend | None:
        if self.mentions(PROOF):
            return self
        if self.mentions(INPUT) or self._in_full()[-1] == OUTPUT:
            return None
        prover = copy.copy(self)
        prover.words = [*self._in_full(), PROOF]
        return prover

    def _in_full(self) -> list[str]:
        if self.mentions(INPUT):
            return self.words
        # MiniSat and its descendants write a model only to a file named after the formula.
        is_minisat = Path(self.words[0]).name.startswith(("minisat", "glucose"))
        return [*self.words, INPUT, OUTPUT] if is_minisat else [*self.words, INPUT]


class _OneRun(Session):
    def __init__(self, words: list[str], form: "TextFormat", cnf: Cnf, seed: int | None) -> None:
        self._arguments, self._proof = (words, form, cnf, seed), b""

    def solve(self, assumptions: Sequence[int] = ()) -> Sequence[int] | None:
        answer, self._proof = run_program(*self._arguments)
        if answer.verdict == Verdict.UNKNOWN:
            raise GaveUp("the program stopped without a verdict")
        return None if answer.verdict == Verdict.UNSATISFIABLE else answer.literals

    def proof_bytes(self) -> bytes:
        return self._proof


class SearchProgram(Command, Rerun):
    def optimises(self) -> bool:
        return self.form.optimises

    def load(self) -> None:
        with waiting():  # a writer may import OR-Tools
            self.form.text(Cnf(tallies=[Tally(0, [])]) if "cnf" in self.takes else Cp())

    def ask(self, model: Cnf | Cp, run: Run, seconds: float | None) -> Answer:
        (verdict, values, objective), _ = run_program(self.words, self.form, model, run.seed, seconds)
        if isinstance(model, Cnf) and objective is not None:  # it is a cost
            objective = (model.tallies[0].constant - int(objective)) // model.tallies[0].scale
        return Answer(verdict, values and {v - self.form.shift: value for v, value in values.items()}, objective)


PLUGINS = [SatProgram()]
