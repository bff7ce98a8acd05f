"""Several backends on one question: round after round, racing on the free cores, until one settles it."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, takewhile
from math import inf

from gridproof.contracts import Ability, Question
from gridproof.engine.attempts import Attempts
from gridproof.engine.choosing import FAILED, choose
from gridproof.engine.ledger import BEYOND_REACH, BackendReports
from gridproof.engine.messages import Activity
from gridproof.engine.plan import Plan, Portfolio, Situation, Turn
from gridproof.errors import GaveUp, InputError, Stop
from gridproof.processes import pool
from gridproof.processes.process import POLL_SECONDS, Stopped

#: How long a backend runs before another has the core that they share.
_SLICE_SECONDS = 0.25


def run_portfolio(portfolio: Portfolio, attempts: Attempts, question: Question) -> None:
    contest = _Contest(question, attempts)
    for turns in portfolio(attempts.ledger.puzzle, question, contest.situation):
        contest.race(turns)
        if contest.settled:
            return
        if contest.stop:
            raise Stopped(contest.stop)
    if contest.out_of_memory:
        raise Stopped(Stop.MEMORY)
    raise GaveUp(
        "auto stopped at its effort limit; with a time limit it uses the time" if contest.begun else BEYOND_REACH
    )


class _Overtaken(Exception):
    """The race ended while this backend was still at work."""


class _Contest:
    def __init__(self, question: Question, attempts: Attempts) -> None:
        self._question, self._attempts, self._ledger = question, attempts, attempts.ledger
        options = attempts.options
        self.situation = Situation(attempts.jobs, options.timeout is not None, options.diagrams is not None)
        self.begun = self._answered = False
        #: The limit that ends all the races, unlike those that end one turn.
        self.stop: Stop | None = None
        #: Who has run out of memory, and with so few lanes. They would again, with no larger a share.
        self.out_of_memory: dict[str, int] = {}
        self._running: list[Turn] = []

    @property
    def settled(self) -> bool:
        ledger, limit = self._ledger, self._question.limit
        if ledger.puzzle.maximises:
            return ledger.bounds.proved_best or ledger.bounds.proved_empty
        return self._answered or (limit is not None and len(ledger.found) >= limit)

    def race(self, turns: Iterable[Turn]) -> None:
        """Every turn that starts is waited for, so that a rival's success hides no fault."""
        waiting, self._ledger.effort = iter(turns), 0
        starters = list(islice(waiting, self._attempts.jobs))
        if starters and starters[-1].shares:
            starters += waiting
        self._lanes, self._aborted = len(starters), threading.Event()
        wanted = takewhile(lambda _: not self.settled and not self.stop, self._staggered(chain(starters, waiting)))
        list(pool.as_finished(self._take, wanted, self._lanes, self._aborted))

    def _staggered(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        for turn in turns:
            self._head_start, self._next_may_begin = turn.head_start, threading.Event()
            yield turn
            while turn.head_start and not self._next_may_begin.wait(POLL_SECONDS):
                pass  # a wait with no limit could miss Ctrl-C

    def _take(self, turn: Turn) -> None:
        try:
            self._attempt(turn)
        finally:
            self._next_may_begin.set()

    def _attempt(self, turn: Turn) -> None:
        if self._time_is_up():
            self.stop = Stop.TIMEOUT
            return
        if turn.backend in FAILED or self._lanes >= self.out_of_memory.get(turn.backend, inf):
            return
        try:
            plan = choose(self._ledger.puzzle, self._question, turn.backend, turn.encoding)
        except InputError:
            return  # a backend that refuses the puzzle loses its turn
        self.begun = True
        self._ledger.enter(BackendReports(plan), Activity(str(plan)))
        is_due = partial(self._is_due, turn) if self._lanes > self._attempts.jobs else None
        self._running.append(turn)
        try:
            with suppress(GaveUp, _Overtaken):
                self._attempts.run(plan, self._question, turn.effort, is_due, self._lanes, self._watch)
                self._answered = True
        except Stopped as stop:
            if stop.reason == Stop.MEMORY:
                self.out_of_memory[turn.backend] = self._lanes
            elif stop.reason == Stop.INTERRUPT or self._time_is_up():
                self.stop = stop.reason
        finally:
            self._running.remove(turn)

    def _is_due(self, turn: Turn) -> bool:
        running = list(self._running)
        return (running.index(turn) + int(time.monotonic() / _SLICE_SECONDS)) % len(running) < self._attempts.jobs

    def _time_is_up(self) -> bool:
        seconds_left = self._attempts.seconds_left
        return seconds_left is not None and seconds_left <= 0

    def _watch(self, plan: Plan) -> None:
        """A backend whose bound has settled the question may still have its proof to write."""
        if self._ledger.effort >= self._head_start:
            self._next_may_begin.set()
        writes_proof = self.situation.certifying and Ability.DIAGRAMS in plan.backend.abilities
        owes_proof = writes_proof and self._ledger.prover is plan
        if self._aborted.is_set() or self.stop or (self.settled and not owes_proof):
            raise _Overtaken
