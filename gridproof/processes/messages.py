"""The conversation between a parent and its child. Any other object that a task sends goes to the task's caller."""

import os
import pickle
import select
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from struct import Struct
from typing import Any, NamedTuple

Send = Callable[[Any], None]
#: Given so many seconds, it returns the next bytes, None if there were none, or b"" at the end.
_Source = Callable[[float], bytes | None]

_LENGTH = Struct("Q")
_CHUNK = 1 << 16


class Ready:
    """The preparation is over, and the task's clock starts. Only a timed task says so."""


class Waiting(NamedTuple):
    """The clock stops for this reason or, with None, runs again."""

    reason: str | None


class Imported(NamedTuple):
    """The modules whose code the child now holds, but for the large libraries."""

    names: list[str]


class Used(NamedTuple):
    cpu_seconds: float
    peak_memory: int


class Done(NamedTuple):
    value: Any
    seconds: float


class Failed(NamedTuple):
    error: BaseException


class Tick:
    """The parent's own, to the task's caller: the task is still running."""


def framed(message: Any) -> bytes:
    """On the pipe, a message is its length and its pickle."""
    packed = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(packed)) + packed


class Inbox:
    def __init__(self, pipe: int) -> None:
        self._source = (_polled if hasattr(select, "poll") else _pumped)(pipe)
        self._unread = bytearray()

    def take(self, seconds: float) -> Any:
        """The next message; None if it is not whole within this time, or sooner; an `EOFError` if none can come."""
        try:
            if not self._whole_length():
                if (chunk := self._source(max(seconds, 0))) == b"":
                    return EOFError()
                self._unread += chunk or b""
            if not (end := self._whole_length()):
                return None
            packed = self._unread[_LENGTH.size : end]
            del self._unread[:end]
            return pickle.loads(packed)
        except Exception:
            return EOFError()

    def _whole_length(self) -> int:
        end = _LENGTH.size + (_LENGTH.unpack_from(self._unread)[0] if len(self._unread) >= _LENGTH.size else 0)
        return int(end) if len(self._unread) >= end else 0


def _polled(pipe: int) -> _Source:
    poller = select.poll()
    poller.register(pipe, select.POLLIN)
    return lambda seconds: os.read(pipe, _CHUNK) if poller.poll(1000 * seconds) else None


def _pumped(pipe: int) -> _Source:
    """Windows cannot poll a pipe. A thread can wait on one, but handing over costs as much as a small solve."""
    chunks: SimpleQueue[bytes] = SimpleQueue()

    def pump() -> None:
        try:
            while chunk := os.read(pipe, _CHUNK):
                chunks.put(chunk)
        finally:
            chunks.put(b"")

    def source(seconds: float) -> bytes | None:
        try:
            return chunks.get(timeout=seconds)
        except Empty:
            return None

    threading.Thread(target=pump, daemon=True).start()
    return source
