"""The child's side: take tasks from standard input and send back what they report."""

import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gridproof.errors import BackendError, GridproofError
from gridproof.processes.messages import Done, Failed, Imported, Ready, Send, Used, Waiting, framed
from gridproof.support import waiting

#: The parent looks at all other modules before each task.
_NEVER_RELOADED = {"__main__", "google", "llvmlite", "numba", "numpy", "ortools", "pandas", *sys.stdlib_module_names}


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Solvers may read and print as they please without corrupting the conversation.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    modules_reported = 0

    def send(message: Any) -> None:
        nonlocal modules_reported
        if isinstance(message, Ready | Done) and modules_reported != len(sys.modules):
            modules_reported = len(sys.modules)
            send(Imported([name for name in list(sys.modules) if name.partition(".")[0] not in _NEVER_RELOADED]))
        replies.write(framed(message))
        replies.flush()

    waiting.listener = lambda reason: send(Waiting(reason))
    while requests.peek(1):
        prepare, task, isolated, timed = pickle.load(requests)
        with _reporting_errors(send):
            function, arguments = pickle.loads(prepare)
            function(*arguments, send)
            perform = _in_fork if isolated and hasattr(os, "fork") else _perform
            perform(pickle.loads(task), timed, send)


@contextmanager
def _reporting_errors(send: Send) -> Iterator[None]:
    try:
        yield
    except GridproofError as error:
        send(Failed(error))
    except MemoryError:
        send(Failed(MemoryError()))
    except Exception as error:
        send(Failed(BackendError(f"{type(error).__name__}: {error}")))


def _perform(task: Any, timed: bool, send: Send) -> None:
    function, arguments = task
    if timed:
        send(Ready())
    start = time.perf_counter()
    value = function(*arguments, send)
    send(Done(value, time.perf_counter() - start))


def _in_fork(task: Any, timed: bool, send: Send) -> None:
    """Run in a copy of this warm process, so that nothing the task leaves behind can touch the next."""
    if not (pid := os.fork()):
        try:
            with _reporting_errors(send := _with_usage(send)):
                _perform(task, timed, send)
            os._exit(0)
        finally:
            os._exit(1)
    if status := os.waitpid(pid, 0)[1]:
        # The copy may have died in mid-message, so end the conversation the way it ended.
        code = os.waitstatus_to_exitcode(status)
        os._exit(128 - code if code < 0 else code)


def _with_usage(send: Send) -> Send:
    import resource

    def sending(message: Any) -> None:
        if isinstance(message, Done | Failed):
            own, others = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
            unit = 1 if sys.platform == "darwin" else 1024
            cpu = time.process_time() + others.ru_utime + others.ru_stime
            send(Used(cpu, max(own.ru_maxrss, others.ru_maxrss) * unit))
        send(message)

    return sending
