"""The entry point: run a command, and turn whatever ends it into one line and an exit code."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from gridproof.cli import exits
from gridproof.cli.terminal import PROGRESS, say
from gridproof.errors import BackendError, GaveUp, GridproofError
from gridproof.processes.signals import interruptible
from gridproof.support import waiting


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        _own_the_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_: say(f"warning: {message}")
    waiting.listener = lambda reason: say(f"gridproof: {reason}") if reason else None
    PROGRESS.restart()
    try:
        with interruptible(last_act=arguments is None):
            return _run(arguments)
    except BaseException as error:
        if isinstance(error, SystemExit) and not error.code:  # as after --help
            raise
        code, message = _ending(error)
        with suppress(OSError):  # after SIGHUP there may be no terminal
            if message:
                say(f"gridproof: {message}")
        return code


def _ending(error: BaseException) -> tuple[int, str]:
    """The exit code and the last words. Left to Python, a crash would exit with 1, which means "no"."""
    match error:
        case BackendError():
            return exits.BACKEND_FAULT, str(error)
        case GridproofError():
            return exits.LEFT_OPEN if isinstance(error, GaveUp) else exits.BAD_INPUT, str(error)
        case MemoryError():
            return exits.LEFT_OPEN, "out of memory"
        case KeyboardInterrupt():
            return exits.INTERRUPTED, "interrupted"
        case OSError():
            # What is still buffered cannot be written either, and Python would complain of that as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                return exits.ANSWERED, ""
            return exits.BAD_INPUT, f"cannot write the output: {error.strerror or error}"
        case _:
            if sys.flags.dev_mode:
                sys.excepthook(type(error), error, error.__traceback__)
            return exits.BACKEND_FAULT, f"crashed with {type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"


def _own_the_process() -> None:
    """What a library may not do. The savings together are a quarter of a short run."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before we started
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy starts a thread for each core
    gc.set_threshold(100_000)  # importing makes many objects, and no garbage
    atexit.register(gc.freeze)  # the system takes the memory back faster than a last collection does


def _run(arguments: Sequence[str] | None) -> int:
    from gridproof.cli.arguments import parse

    try:
        chosen = parse(arguments)
        return int(chosen.run(chosen))
    finally:
        PROGRESS.clear()
        sys.stdout.flush()
