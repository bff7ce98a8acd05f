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
from gridproof.errors import GridproofError
from gridproof.processes.signals import interruptible
from gridproof.support.waiting import speak_through


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        _own_the_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_: say(f"warning: {message}")
    speak_through(lambda reason: say(f"gridproof: {reason}"))
    PROGRESS.restart()
    try:
        with interruptible(last_act=arguments is None):
            return _run(arguments)
    except GridproofError as error:
        say(f"gridproof: {error}")
        return exits.code_of_error(error)
    except MemoryError:
        say("gridproof: out of memory")
        return exits.LEFT_OPEN
    except KeyboardInterrupt:
        with suppress(OSError):  # after SIGHUP there may be no terminal
            say("gridproof: interrupted")
        return exits.INTERRUPTED
    except OSError as error:
        # What is still buffered cannot be written either, and Python would complain of that as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return exits.ANSWERED
        say(f"gridproof: cannot write the output: {error.strerror or error}")
        return exits.BAD_INPUT


def _own_the_process() -> None:
    """Savings that a library may not make. Together they are a quarter of a short run."""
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
