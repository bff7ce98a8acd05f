"""The parent's side: start a child, give it a task, watch its clock and memory, and kill it."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from gridproof.errors import BackendError, GridproofError, Stop
from gridproof.processes import cleanup
from gridproof.processes.messages import Done, Failed, Imported, Inbox, Ready, Send, Tick, Used, Waiting
from gridproof.processes.signals import uninterrupted
from gridproof.support import waiting
from gridproof.support.files import blaming

POLL_SECONDS = 0.05
#: This much of a child's start-up is not charged to a time limit.
GRACE_SECONDS = 0.6


class Call(NamedTuple):
    """`function(*arguments, send)`, to be run in the child."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()


class Stopped(GridproofError):
    """The task was killed, or ended itself at a limit."""

    def __init__(self, reason: Stop) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Limits:
    """A `patient` task may take any time to get ready.

    An `isolated` one gets a process to itself, forked from a warm one that serves only tasks with that label.
    With `is_due`, the child is paused whenever that says no.
    """

    seconds: float | None = None
    memory: int | None = None
    isolated: str | None = None
    patient: bool = False
    cancel: threading.Event = field(default_factory=threading.Event)
    is_due: Callable[[], bool] | None = None


@dataclass
class Usage:
    """`waited` was spent on no one's account, as in compiling. Processor time is known only of an isolated task."""

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_memory: int = 0
    waited: float = 0.0
    started: float = field(default_factory=time.monotonic)

    def seconds_left(self, timeout: float | None) -> float | None:
        """Of a limit on all the tasks that share this account."""
        return None if timeout is None else timeout - (time.monotonic() - self.started - self.waited)


class _Clock:
    """The time of one task, which stands still while the child waits."""

    def __init__(self, limits: Limits) -> None:
        self._allowed = inf if limits.seconds is None else limits.seconds
        self._waits, self._stopped_at = 0, 0.0
        self.waited = 0.0
        self.started: float | None = None
        self._deadline = inf if limits.patient else self.now + GRACE_SECONDS + self._allowed

    @property
    def now(self) -> float:
        return (self._stopped_at if self._waits else time.monotonic()) - self.waited

    @property
    def left(self) -> float:
        return inf if self._waits else self._deadline - self.now

    @property
    def spent(self) -> float:
        return 0.0 if self.started is None else self.now - self.started

    def start(self) -> None:
        self.started = self.now
        self._deadline = min(self._deadline, self.started + self._allowed)

    def wait(self, begins: bool) -> None:
        if self._waits:
            self.waited += time.monotonic() - self._stopped_at
        self._waits, self._stopped_at = self._waits + (1 if begins else -1), time.monotonic()


class Worker:
    """One child in a session of its own, which runs one task at a time."""

    def __init__(self, preload: str = "gridproof") -> None:
        with blaming("a solver process", "start"):
            # Solvers' temporary files go here, so that killing a solver leaves none behind.
            self._scratch = Path(tempfile.mkdtemp(dir=cleanup.temporary_root()))
            with (self._scratch / "log").open("wb") as log:
                self._child = subprocess.Popen(
                    cleanup.python_calling("gridproof.processes.child", "serve", preload),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env=os.environ | {"TMPDIR": str(self._scratch), "OPENBLAS_NUM_THREADS": "1"},
                    start_new_session=True,
                )
            self._session = cleanup.register_session(self._child.pid)
        assert self._child.stdout
        self._inbox = Inbox(self._child.stdout.fileno())
        self._killing = threading.Lock()
        self._killed = self._paused = False
        #: For each module that the child holds: which import of it this process had at the time, if any.
        self._imports: dict[str, object] = {}

    @property
    def is_reusable(self) -> bool:
        """Whether it is alive, and holds no code that this process has reloaded since."""
        if self._killed or self._inbox.take(0):
            return False
        for name, then in self._imports.items():
            if (now := _import_of(name)) is not then:
                if then is not None:
                    return False
                self._imports[name] = now
        return True

    def run(self, prepare: Call, task: Call, limits: Limits, receive: Send, usage: Usage) -> Any:
        """Return what `task` returns, passing all that it sends to `receive`. `prepare` is not timed."""
        timed = limits.seconds is not None or bool(limits.isolated)
        request = pickle.dumps((_pack(prepare), _pack(task), limits.isolated, timed))
        clock, metered = _Clock(limits), False
        seconds: float | None = None
        if not timed:
            clock.start()
        next_poll = time.monotonic() + POLL_SECONDS
        with suppress(OSError, ValueError):  # a dead child is reported by the inbox
            assert self._child.stdin
            self._child.stdin.write(request)
            self._child.stdin.flush()
        try:
            while True:
                match message := self._inbox.take(min(clock.left, next_poll - time.monotonic())):
                    case None:
                        pass
                    case Ready():
                        clock.start()
                    case Done(outcome, seconds):  # the child's own clock is finer than the arrival of its messages
                        return outcome
                    case Waiting(reason):
                        clock.wait(begins=reason is not None)
                        waiting.report(reason)
                    case Imported(names):
                        self._imports = {name: _import_of(name) for name in names} | self._imports
                    case Used(cpu_seconds, peak_memory):
                        usage.cpu_seconds, usage.peak_memory, metered = cpu_seconds, peak_memory, True
                    case Failed(error):
                        raise Stopped(Stop.MEMORY) if isinstance(error, MemoryError) else error
                    case EOFError():
                        raise self._cause_of_death()
                    case _:
                        receive(message)
                if (now := time.monotonic()) >= next_poll:
                    next_poll = now + POLL_SECONDS
                    if not metered:
                        self._measure(usage, limits, begun=clock.started is not None)
                    receive(Tick())
                    self._pause(limits.is_due is not None and not limits.is_due())
                if (late := clock.left <= 0) or limits.cancel.is_set():
                    raise Stopped(Stop.TIMEOUT if late else Stop.INTERRUPT)
        finally:
            self._pause(False)
            usage.seconds += clock.spent if seconds is None else seconds
            usage.waited += clock.waited

    def kill(self) -> None:
        with uninterrupted(), self._killing:
            if self._killed:
                return
            self._killed = True
            cleanup.end_sessions({self._child.pid})
            self._session.unlink(missing_ok=True)
            self._child.wait()
            for pipe in filter(None, (self._child.stdin, self._child.stdout)):
                with suppress(OSError):
                    pipe.close()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _pause(self, paused: bool) -> None:
        if paused != self._paused:
            import psutil

            self._paused = paused
            with suppress(psutil.Error):
                child = psutil.Process(self._child.pid)
                (child.suspend if paused else child.resume)()

    def _measure(self, usage: Usage, limits: Limits, begun: bool) -> None:
        import psutil

        with suppress(psutil.Error):
            child = psutil.Process(self._child.pid)
            family = [child, *child.children(recursive=True)]
            if limits.isolated and hasattr(os, "fork"):
                if not begun:
                    return
                family.remove(child)  # it only waits for its copy, and its figures are those of all earlier tasks
            memory = sum(process.memory_info().rss for process in family)
            usage.peak_memory = max(usage.peak_memory, memory)
            if limits.isolated:
                usage.cpu_seconds = max(usage.cpu_seconds, sum(sum(process.cpu_times()[:4]) for process in family))
            if limits.memory is not None and memory > limits.memory:
                raise Stopped(Stop.MEMORY)

    def _cause_of_death(self) -> BackendError:
        cause, last_words = "its reply could not be read", ""
        with uninterrupted(), suppress(subprocess.TimeoutExpired, OSError):
            code = self._child.wait(timeout=1)
            number = -code if code < 0 else code - 128
            killed = number in signal.valid_signals()
            cause = f"{signal.strsignal(number)} (signal {number})" if killed else f"exit code {code}"
            last_words = (self._scratch / "log").read_text(errors="replace").strip().rpartition("\n")[2]
        return BackendError(f"{cause}: {last_words[:200]}" if last_words else cause)


def _import_of(name: str) -> object:
    """Each import of a module, a reload too, gives it a new spec."""
    return getattr(sys.modules.get(name), "__spec__", None)


def _pack(call: Call) -> bytes:
    """Plain pickling is much faster, but only cloudpickle carries a backend from a notebook or a script."""
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        if b"__main__" not in (packed := pickle.dumps(tuple(call), pickle.HIGHEST_PROTOCOL)):
            return packed
    import cloudpickle

    return bytes(cloudpickle.dumps(tuple(call)))
