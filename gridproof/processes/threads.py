"""Threads that apply one function to the items that they are given.

`ThreadPoolExecutor` would not do. Python waits for its threads before it exits, and Ctrl-C can leave one of its locks
held. These threads are daemons, and share only queues that are written in C.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, Self, TypeVar

from gridproof.processes.signals import uninterrupted

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


RUNNING: set["ThreadPool[Any, Any]"] = set()


class _Ending(NamedTuple):
    outcome: Any = None
    error: BaseException | None = None


class ThreadPool(Generic[Item, Outcome]):
    """A thread starts only when there is an item for it. `function` should return soon after `cancel` is set."""

    def __init__(self, function: Callable[[Item], Outcome], size: int, cancel: threading.Event) -> None:
        self._function, self._size, self._cancel = function, size, cancel
        self._threads: list[threading.Thread] = []
        self._todo: SimpleQueue[tuple[int, Item] | None] = SimpleQueue()
        self._finished: SimpleQueue[None] = SimpleQueue()
        self._endings: dict[int, _Ending] = {}
        self._given = self._taken = 0
        self._stopping = False

    def __enter__(self) -> Self:
        RUNNING.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        if not sys.is_finalizing():  # by then the threads are frozen
            self.stop()

    @property
    def owed(self) -> int:
        return self._given - self._taken

    def give(self, item: Item) -> None:
        self._todo.put((self._given, item))
        self._given += 1
        if len(self._threads) < min(self._size, self.owed):
            with uninterrupted():
                self._threads.append(thread := threading.Thread(target=self._work, daemon=True))
                thread.start()

    def first_is_done(self) -> bool:
        return self._taken in self._endings

    def first_succeeds(self) -> bool:
        self._await(self.first_is_done)
        return self._endings[self._taken].error is None

    def first(self) -> Outcome:
        """The outcome of the oldest item. If that failed, it stays the oldest."""
        self._await(self.first_is_done)
        return self._take(self._taken)

    def soonest(self) -> Outcome:
        self._await(lambda: bool(self._endings))
        return self._take(min(self._endings.copy()))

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

    def _await(self, condition: Callable[[], bool]) -> None:
        while not condition():
            with suppress(Empty):  # a signal that another thread caught would not end a wait with no limit
                self._finished.get(timeout=0.1)

    def _take(self, number: int) -> Outcome:
        outcome, error = self._endings[number]
        if error:
            raise error
        del self._endings[number]
        self._taken += 1
        return outcome  # type: ignore[no-any-return]

    def _work(self) -> None:
        while (job := self._todo.get()) and not self._stopping:
            number, item = job
            try:
                self._endings[number] = _Ending(self._function(item))
            except BaseException as error:  # it is raised again in the thread that takes the outcome
                self._endings[number] = _Ending(error=error)
            self._finished.put(None)
