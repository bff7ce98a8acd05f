"""Running backends on one puzzle, within one time limit and into one ledger."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gridproof.contracts import Question, Run
from gridproof.engine import task
from gridproof.engine.ledger import BackendReports, Ledger
from gridproof.engine.messages import Report, Step
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import BackendError, KernelError, WrongAnswer
from gridproof.processes import pool
from gridproof.processes.messages import Tick
from gridproof.processes.process import Call, Usage


class Attempts:
    def __init__(self, ledger: Ledger, options: Options, usage: Usage) -> None:
        self.ledger, self.options, self.usage = ledger, options, usage
        self.jobs = options.jobs or 1
        self._reporting = threading.Lock()

    @property
    def seconds_left(self) -> float | None:
        return self.usage.seconds_left(self.options.timeout)

    def run(
        self,
        plan: Plan,
        question: Question,
        effort: float | None = None,
        is_due: Callable[[], bool] | None = None,
        lanes: int = 1,
        watch: Callable[[Plan], None] = lambda plan: None,
    ) -> None:
        """Run one backend, with one of so many shares of the machine. To end it early, `watch` raises."""
        ledger, options, reports = self.ledger, self.options, BackendReports(plan)

        def receive(message: Report | Step | Tick) -> None:
            if isinstance(message, Tick):
                if options.progress:
                    with self._reporting:
                        options.progress(ledger.summary())
                watch(plan)
            elif not isinstance(message, Step):
                ledger.enter(reports, message)
            elif options.trace:
                options.trace(message.text, message.state)

        memory = options.memory and options.memory // lanes
        limits = replace(options.limits, seconds=self.seconds_left, memory=memory, is_due=is_due)
        run = Run(
            send=_unconnected,
            seed=options.seed,
            threads=max(self.jobs // lanes, 1),
            checkpoint=None if options.checkpoint is None else Path(options.checkpoint).absolute(),
            diagrams=options.diagrams,
            tracing=options.trace is not None,
            effort=effort,
            memory=memory,
            best=ledger.best if ledger.puzzle.maximises else None,
        )
        work = Call(task.attempt, (plan, ledger.puzzle, replace(question, memory=memory), run, limits.seconds))
        try:
            pool.run(work, limits, receive, prepare=Call(task.load, (plan, bool(options.isolated))), usage=self.usage)
            if not ledger.puzzle.maximises:
                ledger.close(reports, question.limit)
        except BackendError as error:
            raise blamed(plan, error) from None
        finally:
            ledger.phases["solve"] = max(self.usage.seconds - ledger.phases["encode"] - ledger.phases["load"], 0.0)


def _unconnected(kind: str, value: object) -> None:
    """The child connects the run. Unlike the default, this can be pickled the quick way."""


def blamed(plan: Plan | str, error: BackendError) -> BackendError:
    verb = {WrongAnswer: "gave a wrong answer", KernelError: "cannot run here"}.get(type(error), "crashed")
    return type(error)(f"{plan} {verb}: {error}")
