"""The signals that ask a command to stop."""

import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import islice
from types import FrameType
from typing import Any, TypeVar

STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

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


def interruptible(*, last_act: bool) -> AbstractContextManager[None]:
    """Have each of the signals end a block with `KeyboardInterrupt`, but one that is ignored, as under `nohup`.

    After a process's `last_act` there is only clearing up, which no signal is to disturb.
    """
    heard = [number for number in STOPPING if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    return _raising(heard, last_act)


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """For a library call that imports as it starts. A handler of the program's own is left alone."""
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    with _raising([signal.SIGINT] if is_default else [], last_act=False):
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
    """Some imports swallow an exception, and every finaliser drops one, so there the first is raised afterwards."""
    if not numbers or not _handlers_run_here():
        yield
        return
    before = {number: signal.getsignal(number) for number in numbers}
    complain, received, over = sys.unraisablehook, False, False
    enclosing = _imports_under_way(sys._getframe())  # the whole program may be running inside an import

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal received
        if over:
            return
        is_first, received = not received, True
        imports = [each for each in _imports_under_way(frame) if each not in enclosing]
        if not (is_first and imports):
            raise KeyboardInterrupt
        _interrupt_when(lambda frame, event: event == "return" and frame is imports[-1])

    def dropped(lost: Any) -> None:
        if isinstance(lost.exc_value, KeyboardInterrupt):
            _interrupt_when(lambda frame, event: event == "call")
        else:
            complain(lost)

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


def _imports_under_way(frame: FrameType | None) -> list[FrameType]:
    """The frames of the import machinery, from the innermost to the outermost."""
    frames = []
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            frames.append(frame)
        frame = frame.f_back
    return frames


def _interrupt_when(is_due: Callable[[FrameType, str], bool]) -> None:
    """Python tells a profiler of each call and return, and removes it once it has raised."""

    def profiler(frame: FrameType, event: str, _: object) -> None:
        if is_due(frame, event):
            raise KeyboardInterrupt

    sys.setprofile(profiler)


def _handlers_run_here() -> bool:
    return threading.current_thread() is threading.main_thread() and not sys.is_finalizing()
