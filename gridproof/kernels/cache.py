"""Machine code on disk: built by one process at a time, checked when read, and trusted only if it is the user's own."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from gridproof.support.waiting import waiting

#: Why code that was built could not be kept. Only compiling ahead of time needs to care.
failures: list[OSError] = []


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
    with _turn(name) as can_keep:
        if (content := _read(path)) is not None:
            return content
        how_often = "once for this machine" if can_keep else "each time, until GRIDPROOF_CACHE_DIR is a writable folder"
        with waiting(f"compiling {name}, {how_often}"):
            content = build()
        try:
            _write(path, content)
        except OSError as error:
            failures.append(error)
        return content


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
def _turn(name: str) -> Iterator[bool]:
    """Wait until no other process builds this kernel. Gives False if the folder cannot be written."""
    with ExitStack() as held:
        try:
            lock = held.enter_context(open(make_folder() / f"{name}.lock", "ab", opener=_open_privately))
        except OSError:
            lock = None
        if lock:
            _acquire(lock, name)
        yield lock is not None


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)


def _acquire(lock: IO[bytes], name: str) -> None:
    """The system lets go when the holder dies. Where it has no such locks, each process builds for itself."""
    with suppress(ImportError, OSError):
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            with waiting(f"waiting while another process builds {name}"):
                fcntl.flock(lock, fcntl.LOCK_EX)
