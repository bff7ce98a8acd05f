"""Threads that apply one function to the items that they are given.

`ThreadPoolExecutor` would not do. Python waits for its threads before it exits, and Ctrl-C can leave one of its locks
held. These threads are daemons, and share only queues that are written in C.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Generic, Self, TypeVar

from gridproof.processes.signals import uninterrupted

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

RUNNING: set["ThreadPool[Any, Any]"] = set()


@dataclass(eq=False)
class _Job:
    item: Any
    outcome: Any = None
    error: BaseException | None = None
    is_done: bool = False


class ThreadPool(Generic[Item, Outcome]):
    """A thread starts only when there is an item for it. `function` should return soon after `cancel` is set."""

    def __init__(self, function: Callable[[Item], Outcome], size: int, cancel: threading.Event) -> None:
        self._function, self._size, self._cancel = function, size, cancel
        self._threads: list[threading.Thread] = []
        self._todo: SimpleQueue[_Job | None] = SimpleQueue()
        self._finished: SimpleQueue[None] = SimpleQueue()
        #: Those that were given and are not taken yet, from the oldest to the newest.
        self.jobs: list[_Job] = []
        self._stopping = False

    def __enter__(self) -> Self:
        RUNNING.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        if not sys.is_finalizing():  # by then the threads are frozen
            self.stop()

    def give(self, item: Item) -> None:
        self.jobs.append(job := _Job(item))
        self._todo.put(job)
        if len(self._threads) < min(self._size, len(self.jobs)):
            with uninterrupted():
                self._threads.append(thread := threading.Thread(target=self._work, daemon=True))
                thread.start()

    def take(self, *, in_order: bool) -> Outcome:
        """The outcome of the oldest job, or else of any that is done. A job that failed raises its error, and stays."""
        candidates = self.jobs[:1] if in_order else self.jobs
        while not (done := [job for job in candidates if job.is_done]):
            with suppress(Empty):  # a signal that another thread caught would not end a wait with no limit
                self._finished.get(timeout=0.1)
        if error := done[0].error:
            raise error
        self.jobs.remove(done[0])
        return done[0].outcome  # type: ignore[no-any-return]

    def stop(self) -> None:
        with uninterrupted():
            RUNNING.discard(self)
            self._stopping = True
            self._cancel.set()
            for _ in self._threads:
                self._todo.put(None)
        for thread in self._threads:
            if thread is not threading.current_thread():  # any thread may collect an abandoned iterator
                thread.join()

    def _work(self) -> None:
        while (job := self._todo.get()) and not self._stopping:
            try:
                job.outcome = self._function(job.item)
            except BaseException as error:  # it is raised again in the thread that takes the outcome
                job.error = error
            job.is_done = True
            self._finished.put(None)
