"""Messages on a pipe: each is its length and its pickle."""

import os
import pickle
import select
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from struct import Struct
from typing import Any

from gridproof.processes.messages import Died

#: Given so many seconds, it returns the next bytes, None if there were none, or b"" at the end.
Source = Callable[[float], bytes | None]

_LENGTH = Struct("Q")
_CHUNK = 1 << 16


def framed(message: Any) -> bytes:
    packed = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(packed)) + packed


class Inbox:
    def __init__(self, pipe: int) -> None:
        self._source = (_polled if hasattr(select, "poll") else _pumped)(pipe)
        self._unread = bytearray()

    def take(self, seconds: float) -> Any:
        """The next message, or None if it is not whole yet. It waits no longer than this, and perhaps less."""
        try:
            if not self._whole_length():
                if (chunk := self._source(max(seconds, 0))) == b"":
                    return Died()
                self._unread += chunk or b""
            if not (end := self._whole_length()):
                return None
            packed = self._unread[_LENGTH.size : end]
            del self._unread[:end]
            return pickle.loads(packed)
        except Exception:
            return Died()

    def _whole_length(self) -> int:
        end = _LENGTH.size + (_LENGTH.unpack_from(self._unread)[0] if len(self._unread) >= _LENGTH.size else 0)
        return int(end) if len(self._unread) >= end else 0


def _polled(pipe: int) -> Source:
    poller = select.poll()
    poller.register(pipe, select.POLLIN)
    return lambda seconds: os.read(pipe, _CHUNK) if poller.poll(1000 * seconds) else None


def _pumped(pipe: int) -> Source:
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
