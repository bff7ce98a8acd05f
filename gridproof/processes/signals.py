"""The signals that ask a command to stop."""

import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, TypeVar

STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
#: A signal waits for an import to end, in so many steps of so many seconds at most.
_MOST_DELAYS, _MOMENT = 100, 0.02

Item = TypeVar("Item")


@contextmanager
def uninterrupted(*, patience: int = sys.maxsize) -> Iterator[None]:
    """Hold Ctrl-C and its like until a block is over, for code that an exception would leave in a broken state.

    A block that may never end, such as a write to a pipe, holds only the first `patience` of them.
    """
    if not _handlers_run_here():
        yield
        return
    handlers = {number: handler for number in STOPPING if callable(handler := signal.getsignal(number))}
    held: list[int] = []
    holding = True

    def hold(number: int, frame: Any) -> None:
        if holding and len(held) < patience:
            held.append(number)
        else:
            handlers[number](number, frame)

    try:
        for number in handlers:
            signal.signal(number, hold)
        yield
    finally:
        holding = False  # so no signal is swallowed even if one cuts the restoring short
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


@contextmanager
def interruptible(*, last_act: bool) -> Iterator[None]:
    """Have each of the signals end a block with `KeyboardInterrupt`, but one that is ignored, as under `nohup`.

    After a process's `last_act` there is only clearing up, which no signal is to disturb.
    """
    heard = [number for number in STOPPING if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    with _raising(heard, last_act):
        yield


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """For a library call that imports as it starts. A handler of the program's own is left alone."""
    with _raising([signal.SIGINT] * (signal.getsignal(signal.SIGINT) is signal.default_int_handler), last_act=False):
        yield


def heeded_at_first(items: Generator[Item, None, None]) -> Iterator[Item]:
    """The same for a stream, which has imported all that it needs once it has its first item."""
    with closing(items):
        with heeding_ctrl_c():
            first = list(islice(items, 1))
        yield from first
        yield from items


@contextmanager
def _raising(numbers: list[Any], last_act: bool) -> Iterator[None]:
    """Python drops an exception that arises in a finaliser, and some imports swallow one, so it is sent again."""
    if not numbers or not _handlers_run_here():
        yield
        return
    before = {number: signal.getsignal(number) for number in numbers}
    complain, received, over = sys.unraisablehook, list[int](), False

    def once_more() -> None:
        threading.Timer(_MOMENT, os.kill, (os.getpid(), received[-1])).start()

    def interrupt(number: int, frame: Any) -> None:
        if over:
            return
        received.append(number)
        if len(received) > _MOST_DELAYS or not _is_importing(frame):
            raise KeyboardInterrupt
        once_more()

    def dropped(lost: Any) -> None:
        once_more() if received and isinstance(lost.exc_value, KeyboardInterrupt) else complain(lost)

    try:
        sys.unraisablehook = dropped
        for number in numbers:
            signal.signal(number, interrupt)
        yield
    except Exception:
        if received:  # a terminal that has hung up fails in a way of its own
            raise KeyboardInterrupt from None
        raise
    finally:
        over, sys.unraisablehook = True, complain
        for number, handler in before.items():
            signal.signal(number, signal.SIG_IGN if last_act else handler)


def _is_importing(frame: Any) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _handlers_run_here() -> bool:
    return threading.current_thread() is threading.main_thread() and not sys.is_finalizing()
