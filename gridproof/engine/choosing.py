"""The plan for a user's choices. For `auto` it reads the table in `solvers/auto.py`, and other packages' ranks."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from gridproof.contracts import Ability, Backend, Encoder, Question
from gridproof.engine import catalog
from gridproof.engine.pairing import pair, require_fit
from gridproof.engine.plan import Encoding, PassedOver, Plan, Row
from gridproof.errors import InputError, KernelError
from gridproof.puzzles.puzzle import Puzzle
from gridproof.support.waiting import tell_user

T = TypeVar("T")

#: The backends whose compiled code cannot run here, each with the note that says so. `auto` passes them over.
FAILED: dict[str, str] = {}


def choose(
    puzzle: Puzzle,
    question: Question,
    backend: str | Backend = "auto",
    encoding: str | Encoder | None = None,
    needs: Iterable[Ability] = (),
) -> Plan:
    """If `auto` has nothing that can finish, it settles for one solution."""
    chosen = None if encoding is None else catalog.find_encoding(encoding)
    if backend != "auto":
        return pair(puzzle, question, catalog.find_backend(backend), chosen, needs)
    if chosen:
        require_fit(chosen, puzzle)
    passed_over: dict[PassedOver, None] = {}
    for asked in (question, Question(memory=question.memory)):
        for entry in _considered(puzzle, asked, chosen, needs):
            if isinstance(entry, PassedOver):
                passed_over[entry] = None
            elif chosen:
                return pair(puzzle, question, entry.backend, chosen, needs)
            else:
                return replace(entry, passed_over=tuple(passed_over))
    reasons = "; ".join(each.reason for each in passed_over)
    error = KernelError if any(each.reason in FAILED.values() for each in passed_over) else InputError
    raise error(f"no backend takes this {puzzle.kind} instance: {reasons}")


def with_fallback(work: Callable[[Plan], T], plan: Plan, choose_again: Callable[[], Plan]) -> T:
    """Work with this plan, or else with the next that can run. A backend that the user named is chosen again."""
    if plan.backend.name in FAILED:  # it was chosen before that was known
        plan = choose_again()
    while True:
        try:
            return work(plan)
        except KernelError as error:
            cause = str(error).rstrip(".")
            note = next(iter(FAILED.values()), f"{cause}; auto goes on with other solvers, which may be slower")
            FAILED[plan.backend.name] = note  # the failures have one cause, so the user hears of the first alone
            if (plan := choose_again()).backend.name in FAILED:
                raise
            tell_user(note)


def ranked(
    puzzle: Puzzle, question: Question, encoding: Encoding | None = None, needs: Iterable[Ability] = ()
) -> Iterator[Plan]:
    """The single backends that `auto` would consider, best first."""
    entries = _considered(puzzle, question, encoding, needs)
    return (entry for entry in entries if isinstance(entry, Plan) and entry.portfolio is None)


def _considered(
    puzzle: Puzzle, question: Question, encoding: Encoding | None, needs: Iterable[Ability]
) -> Iterator[Plan | PassedOver]:
    """The rows that apply, best first, each as its plan or as the reason why there is none."""
    auto = importlib.import_module("gridproof.solvers.auto")
    rows = [*auto.TABLES.get(puzzle.kind, auto.ANY_OTHER), *_own_ranks(puzzle, question, encoding, needs)]
    for row in sorted(rows, key=lambda row: -row.rank):
        if row.portfolio and (encoding or needs):
            continue  # an encoding or a need holds for one backend, not for all of a portfolio's
        try:
            plan = pair(puzzle, question, catalog.backends()[row.backend], encoding, needs)
        except InputError as refusal:
            yield PassedOver(row.backend, str(refusal))
            continue
        if not row.fits(puzzle, question):
            continue
        if row.memory and question.memory is not None and row.memory(puzzle, question) > question.memory:
            advice = "is not expected to fit in memory; choose it as the backend to try anyway"
            yield PassedOver(row.backend, f"{row.backend} {advice}", for_memory=True)
        elif row.backend in FAILED:
            yield PassedOver(row.backend, FAILED[row.backend])
        elif catalog.installed(row.backend):
            yield replace(plan, portfolio=row.portfolio)
        else:
            yield PassedOver(row.backend, f"{row.backend} is not installed")


def _own_ranks(
    puzzle: Puzzle, question: Question, encoding: Encoding | None, needs: Iterable[Ability]
) -> Iterator[Row]:
    """A backend is asked for its rank only of what it could take on."""
    for name, backend in catalog.backends().items():
        if type(backend).rank is not Backend.rank:
            try:
                pair(puzzle, question, backend, encoding, needs)
            except InputError:
                continue
            if (rank := backend.rank(puzzle, question)) > 0:
                yield Row(rank, name)
