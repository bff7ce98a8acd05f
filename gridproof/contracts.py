"""What a plug-in implements. Subclass one of `Encoder`, `SatBackend` and `SearchBackend`."""

import copy
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from gridproof.errors import require
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.parameters import Parameter, Value, as_text, checked

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from gridproof.puzzles.batch import Batch, Grids

__all__ = ["Ability", "Backend", "Encoder", "Parameter", "Question", "Run", "SatBackend", "SearchBackend", "Session"]


class Ability(StrEnum):
    MAXIMISE = "maximise"
    LIST = "list"  # can find more than one solution
    COUNT = "count"  # counts without listing
    ASSUMPTIONS = "assumptions"  # and cores
    INCREMENTAL = "incremental"  # takes clauses after solving
    PROOFS = "proofs"  # in DRAT
    DIAGRAMS = "diagrams"  # proves a maximum with the row sweep's decision diagrams
    SEEDS = "seeds"
    BATCHES = "batches"
    TRACE = "trace"
    CHECKPOINTS = "checkpoints"


@dataclass(frozen=True)
class Question:
    """Up to `limit` solutions (None for all), or with `counting` only their number and one of them.

    `many` says that more puzzles of this shape follow, which repays a slow start.
    `resident` says that a program asks, not a command: it may well ask again, so the time of one call is what counts.
    `memory` is the number of bytes that the search may take.
    """

    limit: int | None = 1
    counting: bool = False
    many: bool = False
    memory: int | None = None
    resident: bool = False


@dataclass(frozen=True)
class Run:
    """A backend's settings, and its line to the caller. What it has reported survives its being killed.

    In a portfolio, `best` is the best solution so far, as the puzzle's cells, and `effort` asks the backend to raise
    `GaveUp` after about so many seconds' worth of its own steps. Counting steps makes a run repeat on any machine.
    """

    seed: int | None = None
    threads: int = 1
    checkpoint: Path | None = None
    diagrams: Path | None = None  # with `DIAGRAMS`: a folder for the proof
    tracing: bool = False
    send: Callable[[str, Any], None] = field(default=lambda kind, value: None, repr=False)
    effort: float | None = None
    best: bytes | None = None
    #: When a time limit will end the run, by `time.monotonic`. A search with no end of its own may go on until then.
    deadline: float | None = None
    #: The number of bytes past which the run is ended.
    memory: int | None = None

    def found(self, solution: Sequence[int]) -> None:
        """Report a value for each cell of a puzzle, each variable of a `Cp`, or the literals of a `Cnf` model."""
        self.send("solution", solution)

    def bound(self, value: int) -> None:
        """Report a proof that no solution has a higher objective; with -1, that there is no solution."""
        self.send("bound", int(value))

    def counted(self, number: int) -> None:
        """Report the number of solutions so far, in place of each one."""
        self.send("count", int(number))

    def progress(self, text: str) -> None:
        self.send("progress", text)

    def step(self, text: str, state: Puzzle) -> None:
        """Report one step of reasoning, and the puzzle as it then stands. Only wanted when `tracing`."""
        self.send("step", (text, state))

    def statistics(self, figures: Mapping[str, float]) -> None:
        """Add to the solver's own counters."""
        self.send("statistics", dict(figures))

    def size(self, variables: int, constraints: int) -> None:
        """Report the size of a model that is about to be solved."""
        self.send("size", {"variables": variables, "constraints": constraints})

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Time a block as "encode" or "load" rather than as solving."""
        start = time.perf_counter()
        yield
        self.send("phase", (name, time.perf_counter() - start))


class Encoder(ABC):
    """Turns one kind of puzzle into a model, and knows no solver."""

    name: str
    #: A kind of puzzle, or "model" for every kind that has one.
    kind: str
    #: What a backend must take: "cnf", or some of "linear", "at-most-one", "all-different", "table", "automaton"
    #: and "enforcement".
    needs: frozenset[str] = frozenset({"cnf"})
    #: Selected as `name:variant`. The first is the default.
    variants: Sequence[str] = ()
    #: False if the model leaves out solutions that mirror others.
    keeps_every_solution: bool = True
    #: Of the encoders that fit a backend, the highest is its default.
    rank: int = 0
    #: The same encoding as another kind of model, for whatever does not take this one.
    twin: "Encoder | None" = None

    @abstractmethod
    def encode(self, puzzle: Any, variant: str) -> Cnf | Cp:
        """The rules and any objective. The caller adds the target, and writes the givens into the answer."""

    def honours(self, puzzle: Any) -> frozenset[str]:
        """Those of the puzzle's `extra_rules` that the model states. A puzzle with any other is refused."""
        return frozenset()

    def refusal(self, puzzle: Any) -> str | None:
        """Why this puzzle cannot be encoded, if it cannot."""
        return None


class Backend(ABC):
    """What every backend declares. Its module should import nothing heavy until `load`."""

    name: str
    #: Kinds of model (see `Encoder.needs`) or, for a native solver, of puzzle (see `Puzzle.kind`).
    takes: frozenset[str]
    abilities: frozenset[Ability] = frozenset({Ability.MAXIMISE, Ability.LIST})
    #: The Python distribution that holds the solver.
    distribution: str = "gridproof"
    #: What the user chose of the `known_parameters`, checked and typed.
    chosen_parameters: Mapping[str, Value] = MappingProxyType({})
    _unconfigured_name: str | None = None

    @property
    def solver_name(self) -> str:
        """The `name` that it had before it was `configured`."""
        return self._unconfigured_name or self.name

    def known_parameters(self) -> Mapping[str, Parameter]:
        """What a user may set, as in `name[key=value]`. Leave out whatever could make a claim false."""
        return {}

    def configured(self, parameters: Mapping[str, object], label: str | None = None) -> Self:
        """A copy with these parameters, named by the label or else by them. Extend it to refuse a combination."""
        is_label = label is None or re.fullmatch(r"[\w.-]+", str(label))
        require(is_label, f"a label is letters, digits, '_', '.' and '-', not {label!r}")
        chosen = checked(self.solver_name, parameters, self.known_parameters()) if parameters else {}
        pairs = ",".join(f"{key}={as_text(value)}" for key, value in parameters.items())
        configured = copy.copy(self)
        vars(configured).update(  # which a frozen dataclass allows too
            name=str(label or (f"{self.name}[{pairs}]" if pairs else self.name)),
            chosen_parameters={**self.chosen_parameters, **chosen},
            _unconfigured_name=self.solver_name,
        )
        return configured

    def version(self) -> str | None:
        """None if the solver is not installed."""
        from importlib import metadata  # slow to load, and solver processes never need it

        try:
            return metadata.version(self.distribution)
        except metadata.PackageNotFoundError:
            return None

    def solver_version(self) -> str | None:
        """What tells this build of the solver from any other. A comparison records it, and mixes no two."""
        return self.version()

    def rank(self, puzzle: Any, question: Question) -> int:
        """`auto` takes the highest, and never 0. The built-in ranks, in `solvers/auto.py`, lie between 1 and 100."""
        return 0

    def honours(self, puzzle: Any) -> frozenset[str]:
        """Those of the puzzle's `extra_rules` that this native solver obeys. A puzzle with any other is refused."""
        return frozenset()

    def refusal(self, puzzle: Any, question: Question) -> str | None:
        """Why this backend cannot take on this puzzle, if it cannot."""
        return None

    def load(self) -> None:  # noqa: B027
        """Import and compile, so that neither is timed as solving."""

    def with_argument(self, argument: str) -> "Backend":
        """For a backend whose name ends in a colon, as `exec:` does: the one that `name:argument` selects."""
        raise NotImplementedError


class Session(ABC):
    """One SAT solver holding one formula. Only `solve` is needed of a backend with no further abilities."""

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = ()) -> Sequence[int] | None:
        """The literals of a model, or None if there is none. To answer neither, raise `GaveUp`."""

    def add(self, clause: Sequence[int]) -> None:
        raise NotImplementedError

    def core(self) -> Sequence[int]:
        """After `solve` gave None: assumptions that cannot all hold."""
        raise NotImplementedError

    def proof(self) -> Iterable[str]:
        """After `solve` gave None without assumptions: the lines of a DRAT proof."""
        raise NotImplementedError

    def proof_bytes(self) -> bytes:
        """The same as a file holds it. Only a solver that writes binary DRAT needs to override this."""
        return "".join(f"{line}\n" for line in self.proof()).encode()

    def statistics(self) -> Mapping[str, float]:
        return {}

    def close(self) -> None:  # noqa: B027
        """Free the solver's memory."""


class SatBackend(Backend):
    """A yes-or-no SAT solver. gridproof builds maximising, counting and listing on top of it."""

    takes = frozenset({"cnf"})

    @abstractmethod
    def open(self, cnf: Cnf, run: Run, *, proof: bool = False) -> Session:
        """A solver loaded with this formula. `proof` is passed only to a backend that declares `PROOFS`."""

    def as_prover(self) -> "SatBackend | None":
        """The same solver set up to write proofs, if it can be."""
        return self if Ability.PROOFS in self.abilities else None


class SearchBackend(Backend):
    """A solver with a search of its own. Its `problem` is a model or, if it is native, the puzzle itself."""

    @abstractmethod
    def solutions(self, problem: Any, limit: int | None, run: Run) -> None:
        """Report distinct solutions. Returning short of `limit` claims that there are no more."""

    def maximise(self, problem: Any, run: Run) -> None:
        """Report better solutions and lower bounds as they come. The maximum is proved when they meet."""
        raise NotImplementedError

    def count(self, problem: Any, limit: int | None, run: Run) -> None:
        """With `COUNT`: report the number of solutions, stopping at `limit` if it helps, and one of them."""
        raise NotImplementedError

    def solve_many(self, batch: "Batch", limit: int) -> "tuple[NDArray[Any], Grids]":
        """With `BATCHES`, for a `limit` of 1 or 2: `counts[puzzle]` and `solutions[which, puzzle, cell]`."""
        raise NotImplementedError
