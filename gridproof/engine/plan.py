"""What is to run, and the terms in which the table of `auto` says so."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from gridproof.contracts import Backend, Encoder, Question
from gridproof.models.cnf import Cnf
from gridproof.models.cp import Cp


@dataclass(frozen=True)
class Encoding:
    """An encoder with its variant chosen."""

    encoder: Encoder
    variant: str

    @property
    def name(self) -> str:
        is_default = self.variant in ("", *self.encoder.variants[:1])
        return self.encoder.name if is_default else f"{self.encoder.name}:{self.variant}"

    def fitted_to(self, takes: frozenset[str]) -> "Encoding":
        """The same encoding as a model of a kind that is taken: its twin, or else its clauses as linear rows."""
        own, twin = self.encoder, self.encoder.twin
        if own.needs <= takes:
            return self
        if twin and twin.needs <= takes and self.name == own.name:  # a variant belongs to this encoder alone
            return Encoding(twin, next(iter(twin.variants), ""))
        return Encoding(Linearised(own), self.variant) if "cnf" in own.needs and "linear" in takes else self


class Linearised(Encoder):
    """An encoder of CNF, for the solvers that take linear rows."""

    needs = frozenset({"linear"})

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.name, self.kind = encoder, encoder.name, encoder.kind
        self.variants, self.keeps_every_solution = encoder.variants, encoder.keeps_every_solution

    def encode(self, puzzle: Any, variant: str) -> Cp:
        from gridproof.models.to_linear import cnf_as_linear, with_safe_weights

        cnf = cast(Cnf, self._encoder.encode(puzzle, variant))
        return with_safe_weights(cnf_as_linear(cnf), f"{self.name}, as linear rows,")

    def honours(self, puzzle: Any) -> frozenset[str]:
        return self._encoder.honours(puzzle)

    def refusal(self, puzzle: Any) -> str | None:
        return self._encoder.refusal(puzzle)


class Turn(NamedTuple):
    """One backend's run in a portfolio. `effort` repeats on every machine; see `Run`.

    The turns with `shares` start at once, even on one core, where they are paused and resumed in rotation.
    A round's first turn may have a `head_start`: so much effort, which it must report, before the next begins.
    """

    backend: str
    encoding: str | None = None
    effort: float | None = None
    shares: bool = False
    head_start: float = 0


class Situation(NamedTuple):
    """What a portfolio has to work with: so many cores, perhaps a time limit, and perhaps a proof to leave."""

    jobs: int
    timed: bool
    certifying: bool


#: Rounds of turns, drawn lazily until the question is settled. The turns of one round race on the free cores.
Portfolio = Callable[[Any, Question, Situation], Iterable[Iterable[Turn]]]


class Row(NamedTuple):
    """`auto` takes `backend` at this rank `when` the test `fits` says so, and if the `memory` that it expects is free.

    With a `portfolio`, that runs instead; the backend then stands for it where only one can, as in a batch.
    """

    rank: int
    backend: str
    when: str = "always"
    fits: Callable[[Any, Question], bool] = lambda puzzle, question: True
    memory: Callable[[Any, Question], float] | None = None
    portfolio: Portfolio | None = None


class PassedOver(NamedTuple):
    """A backend that `auto` ranks above its choice."""

    backend: str
    reason: str
    for_memory: bool = False


@dataclass(frozen=True)
class Plan:
    """A backend, and the encoding that feeds it unless it is native."""

    backend: Backend
    encoding: Encoding | None
    portfolio: Portfolio | None = None
    passed_over: tuple[PassedOver, ...] = field(default=(), compare=False)

    @property
    def native(self) -> bool:
        return self.encoding is None

    @property
    def encoding_name(self) -> str | None:
        return self.encoding.name if self.encoding else None

    def __str__(self) -> str:
        return self.backend.name + (f" with {self.encoding.name}" if self.encoding else "")
