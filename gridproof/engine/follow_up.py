"""A solve, and further questions about its puzzle within the same time limit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic

from gridproof.engine.attempts import blamed
from gridproof.engine.crosscheck import solve_checked
from gridproof.engine.options import Options
from gridproof.engine.plan import Plan
from gridproof.errors import BackendError, GaveUp, Interrupted, Stop
from gridproof.processes import pool
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Stopped, Usage
from gridproof.puzzles.puzzle import P
from gridproof.result import Result


class FollowUp(Generic[P]):
    def __init__(self, puzzle: P, plan: Plan, options: Options) -> None:
        self._options, self._usage = options, Usage()
        self.result = solve_checked(puzzle, plan, options, self._usage)

    def solve(self, puzzle: P, plan: Plan | None = None, *, first: bool = False) -> Result[P]:
        """One of many related puzzles. Without a plan, it is solved as the user's options say."""
        options = replace(self._options, first=first, many=True)
        result = solve_checked(puzzle, plan or options.plan(puzzle), options, self._usage)
        if result.stopped:
            raise Stopped(Stop(result.stopped))
        return result

    def run(self, solver: Plan | str, task: Call, receive: Send = lambda message: None) -> Any:
        """A task in the child. If it fails, the `solver` is blamed."""
        limits = replace(self._options.limits, seconds=self._usage.seconds_left(self._options.timeout))
        try:
            return pool.run(task, limits, receive, usage=self._usage)
        except BackendError as error:
            raise blamed(solver, error) from None

    @contextmanager
    def asking(self, unfinished: str, so_far: Callable[[], Any] = lambda: None) -> Iterator[None]:
        """A limit ends the block, and `result` then says what is `unfinished`. Ctrl-C raises with the answer so far."""
        start, stop = time.monotonic(), None
        try:
            yield
        except Stopped as stopped:
            stop = stopped.reason
        except GaveUp:
            stop = Stop.EFFORT
        except KeyboardInterrupt:
            stop = Stop.INTERRUPT
        self.result = replace(self.result, seconds=self.result.seconds + time.monotonic() - start)
        if stop:
            self.result = replace(self.result, stopped=stop.value).with_caveat(f"{unfinished}: {stop.phrase}")
        if stop == Stop.INTERRUPT:
            raise Interrupted(so_far())
