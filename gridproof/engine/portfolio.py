"""Several backends on one question: round after round, racing on the free cores, until one settles it."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice

from gridproof.contracts import Ability, Question
from gridproof.engine.attempts import Attempts
from gridproof.engine.choosing import choose
from gridproof.engine.ledger import BackendReports
from gridproof.engine.messages import Activity
from gridproof.engine.plan import Plan, Portfolio, Turn
from gridproof.errors import GaveUp, InputError, Stop
from gridproof.processes.process import Stopped


def run_portfolio(portfolio: Portfolio, question: Question, attempts: Attempts) -> None:
    contest = _Contest(question, attempts)
    for turns in portfolio(attempts.ledger.puzzle, question, attempts):
        contest.race(turns)
        if contest.settled:
            return
    if contest.out_of_memory:
        raise Stopped(Stop.MEMORY)
    if not contest.begun:
        raise GaveUp("finding more solutions is beyond the reach of every backend")
    raise GaveUp("auto stopped at its effort limit; with a time limit it uses the time")


class _Overtaken(Exception):
    """The race ended while this backend was still at work."""


class _Contest:
    def __init__(self, question: Question, attempts: Attempts) -> None:
        self._question, self._attempts = question, attempts
        self.begun = self._answered = False
        #: Who has run out of memory, and with so few lanes. They would again, with no larger a share.
        self.out_of_memory: dict[str, int] = {}
        self._errors: list[BaseException] = []
        self._drawing = threading.Lock()

    @property
    def settled(self) -> bool:
        standing, limit = self._attempts.standing, self._question.limit
        if self._attempts.ledger.puzzle.maximises:
            return standing.proved_best or standing.proved_empty
        return self._answered or (limit is not None and len(self._attempts.ledger.found) >= limit)

    def race(self, turns: Iterable[Turn]) -> None:
        waiting = iter(turns)
        starters = list(islice(waiting, self._attempts.jobs))
        self._turns, self._lanes = chain(starters, waiting), len(starters)
        others = [threading.Thread(target=self._lane, daemon=True) for _ in starters[1:]]
        for lane in others:
            lane.start()
        self._lane()
        for lane in others:
            try:
                lane.join()
            except KeyboardInterrupt as interrupt:  # the ledger must be at rest before it is read
                self._errors.append(interrupt)
                lane.join()
        # A fault is never hidden by a rival's success, but running out of time beside it is no fault.
        faults = [error for error in self._errors if not isinstance(error, Stopped)]
        for error in faults or ([] if self.settled else self._errors):
            raise error

    def _lane(self) -> None:
        try:
            while turn := self._next_turn():
                with suppress(GaveUp, _Overtaken):
                    self._take(turn)
        except BaseException as error:  # it is raised again in the thread that waits for the race
            self._errors.append(error)

    def _next_turn(self) -> Turn | None:
        with self._drawing:
            return None if self._errors or self.settled else next(self._turns, None)

    def _take(self, turn: Turn) -> None:
        attempts, ledger = self._attempts, self._attempts.ledger
        if self._time_is_up():
            raise Stopped(Stop.TIMEOUT)
        if self._lanes >= self.out_of_memory.get(turn.backend, self._lanes + 1):
            return
        try:
            plan = choose(ledger.puzzle, self._question, turn.backend, turn.encoding)
        except InputError:
            return  # a backend that refuses the puzzle loses its turn
        self.begun = True
        ledger.enter(BackendReports(plan), Activity(str(plan)))
        try:
            share = {"effort": turn.effort, "seconds": turn.seconds}
            attempts.run(plan, self._question, **share, lanes=self._lanes, watch=lambda: self._watch(plan))
            self._answered = True
        except Stopped as stop:
            if stop.reason == Stop.MEMORY:
                self.out_of_memory[turn.backend] = self._lanes
            elif stop.reason == Stop.INTERRUPT or self._time_is_up():
                raise

    def _time_is_up(self) -> bool:
        seconds_left = self._attempts.seconds_left
        return seconds_left is not None and seconds_left <= 0

    def _watch(self, plan: Plan) -> None:
        """A backend whose bound has settled the question may still have its proof to write."""
        attempts = self._attempts
        owes_proof = (
            attempts.certifying and attempts.ledger.prover is plan and Ability.DIAGRAMS in plan.backend.abilities
        )
        if self._errors or (self.settled and not owes_proof):
            raise _Overtaken
