"""Keeping children warm between tasks, and keeping several busy at once."""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from gridproof.errors import Stop
from gridproof.processes.messages import Send
from gridproof.processes.process import Call, Limits, Stopped, Usage, Worker
from gridproof.processes.resources import usable_cores
from gridproof.processes.signals import uninterrupted
from gridproof.processes.threads import RUNNING, ThreadPool

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

#: Among the items of `in_order`: the next may be long in coming, so hand out all that is under way first.
PAUSE: Any = object()

#: A child that grew past this is not kept: it would hold on to the memory.
_LARGEST_KEPT = 1 << 30
_IDLE_PER_CORE = 10
#: From the oldest to the newest, each with its environment.
_idle: dict[Worker, object] = {}
_lock = threading.Lock()


def run(
    task: Call,
    limits: Limits,
    receive: Send = lambda message: None,
    *,
    prepare: Call | None = None,
    usage: Usage | None = None,
) -> Any:
    """Run a task in a warm child. Unless it returns, the child and all that it started are killed."""
    if limits.cancel.is_set():
        raise Stopped(Stop.INTERRUPT)
    usage, environment = usage or Usage(), _environment(limits.isolated)
    worker, reusable = None, False
    try:
        if (worker := _take_idle(environment)) is None:
            with uninterrupted():
                worker = Worker()
        outcome = worker.run(prepare or Call(_nothing), task, limits, receive, usage)
        reusable = usage.peak_memory < _LARGEST_KEPT and (hasattr(os, "fork") or not limits.isolated)
        return outcome
    finally:
        if worker and reusable:
            with _lock:
                _idle[worker] = environment
        elif worker:
            worker.kill()


def start_early(*modules: str) -> None:
    """Have a first child start and import modules while the caller is still getting ready."""
    if not _idle:
        with uninterrupted(), _lock:
            _idle[Worker(", ".join(modules))] = _environment(None)


def in_order(
    function: Callable[[Item], Outcome], items: Iterable[Item], jobs: int, cancel: threading.Event
) -> Generator[Outcome, None, None]:
    """A lazy, parallel `map`. When it ends, for any reason, `cancel` is set to stop the tasks under way."""
    with ThreadPool(function, jobs, cancel) as threads:
        try:
            try:
                for item in items:
                    if item is not PAUSE:
                        threads.give(item)
                    most_ahead = 0 if item is PAUSE else 2 * jobs
                    while threads.jobs and (len(threads.jobs) > most_ahead or threads.jobs[0].is_done):
                        yield threads.take(in_order=True)
            except Exception:  # input that goes bad halfway must not cost the answers to what came before
                while threads.jobs:
                    yield threads.take(in_order=True)
                raise
            while threads.jobs:
                yield threads.take(in_order=True)
        except KeyboardInterrupt:
            threads.stop()
            if threads.jobs and threads.jobs[0].is_done and not threads.jobs[0].error:
                yield threads.take(in_order=True)  # what the first task had finished when it was stopped
            raise


def as_finished(
    function: Callable[[Item], Outcome], items: Iterable[Item], jobs: int, cancel: threading.Event
) -> Generator[Outcome, None, None]:
    """The same in any order, so that a slow task holds no other back."""
    with ThreadPool(function, jobs, cancel) as threads:
        for item in items:
            threads.give(item)
            if len(threads.jobs) == jobs:
                yield threads.take(in_order=False)
        while threads.jobs:
            yield threads.take(in_order=False)


def _environment(label: str | None) -> object:
    """A child keeps the folder and the paths that it started with, so it is reused only while they hold."""
    return os.getcwd(), os.environ.get("PATH"), os.environ.get("GRIDPROOF_CACHE_DIR"), tuple(sys.path), label  # noqa: PTH109


def _take_idle(environment: object) -> Worker | None:
    """The newest child that will do. On the way, stale ones are stopped, and the oldest if there are too many."""
    while True:
        with _lock:
            alike = [worker for worker, its_own in _idle.items() if its_own == environment]
            if not alike and len(_idle) < _IDLE_PER_CORE * usable_cores():
                return None
            worker = alike[-1] if alike else next(iter(_idle))
            del _idle[worker]
        if alike and worker.is_reusable:
            return worker
        worker.kill()


def _nothing(send: object) -> None:
    pass


def stop_all() -> None:
    """Stop the threads of unfinished iterators, which stop their own children, and then the idle children."""
    for threads in list(RUNNING):
        threads.stop()
    with _lock:
        while _idle:
            _idle.popitem()[0].kill()


@atexit.register
def _at_exit() -> None:
    with suppress(KeyboardInterrupt):
        stop_all()


def _disown_all() -> None:
    """A forked copy of this process must not talk to its parent's children."""
    global _lock
    _lock = threading.Lock()
    _idle.clear()
    RUNNING.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
