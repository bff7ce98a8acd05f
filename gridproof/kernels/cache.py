"""Machine code on disk: built by one process at a time, checked when read, and trusted only if it is the user's own."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from gridproof.support.waiting import waiting

#: Why code that was built could not be kept. Only compiling ahead of time needs to care.
failures: list[OSError] = []
#: What a user is told of the kernels in each package.
TITLES = {
    "certificates": "the proof checker",
    "solvers.anneal": "the annealer",
    "solvers.bitboard": "the 9x9 solver",
    "solvers.bitmask": "the Sudoku solver",
    "solvers.propagate": "the variant solver",
    "solvers.sweep": "the board solver",
    "sudoku.auditing": "the search for repeated puzzles",
    "sudoku.generation": "the generator",
    "sudoku.rating": "the rater",
}


def folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    chosen = os.environ.get("GRIDPROOF_CACHE_DIR") or Path(home, "gridproof")
    return Path(os.path.expanduser(chosen))  # noqa: PTH111 (unlike Path's, it does not fail where there is no home)


def make_folder() -> Path:
    folder().mkdir(0o700, parents=True, exist_ok=True)
    return folder()


def fetch(name: str, key: str, build: Callable[[], bytes]) -> bytes:
    """What is kept under this key. If nothing sound is, it is built, and kept if it can be."""
    path = folder() / f"{name}-{key}"
    if (content := _read(path)) is not None:
        return content
    with waiting(), _lock_against_processes(name):
        if (content := _read(path)) is None:
            content = build()
            try:
                _write(path, content)
            except OSError as error:
                failures.append(error)
        return content


def announcing(name: str) -> AbstractContextManager[None]:
    can_keep = folder().is_dir() and os.access(folder(), os.W_OK)
    how_often = "once for this machine" if can_keep else "each time, until GRIDPROOF_CACHE_DIR is a writable folder"
    return waiting(f"compiling {_title(name)}, {how_often}")


def complaint(name: str, error: Exception) -> str:
    cause = " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
    return f"cannot compile or load {_title(name)}: {cause}"


def _title(name: str) -> str:
    return next((title for package, title in TITLES.items() if name.startswith(package)), f"the kernel {name}")


def _read(path: Path) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        seal, content = file.read(hashlib.sha256().digest_size), file.read()
        if _is_trusted(os.fstat(file.fileno())) and seal == _seal(path, content):
            return content
    return None


def _write(path: Path, content: bytes) -> None:
    """The file is private from the start, and takes its name only once it is whole."""
    descriptor, draft = tempfile.mkstemp(".part", ".", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(_seal(path, content) + content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _seal(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()


def _is_trusted(status: os.stat_result) -> bool:
    """This is code that we will run, so nobody but the user or root may have been able to write it."""
    return os.name != "posix" or (status.st_uid in (os.geteuid(), 0) and not status.st_mode & 0o022)


@contextmanager
def _lock_against_processes(name: str) -> Iterator[None]:
    """The system lets go when the holder dies. With no such locks, or no folder, each process builds for itself."""
    with ExitStack() as held:
        with suppress(ImportError, OSError):
            lock = held.enter_context(open(make_folder() / f"{name}.lock", "ab", opener=_open_privately))
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                with announcing(name):
                    fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)
