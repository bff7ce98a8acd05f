"""No process and no temporary file outlives the program, however that ends.

All temporary files go under one folder, which also names the session of each child. The program clears it as it
exits. If the program is killed, a watchdog process does; and if that is killed too, the next run does.
"""

import atexit
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from gridproof.processes.signals import uninterrupted
from gridproof.support.files import blaming

#: A shell waits for the pipe to close, so a watchdog costs no interpreter unless it has work to do.
_WATCHDOG = ["/bin/sh", "-c", 'read line; exec "$@"', "watchdog"]
_SESSION = ".session"


class _RunFolder:
    """The folder, locked for as long as this process lives, and its watchdog."""

    def __init__(self) -> None:
        # A lock is not seen from other machines, which may share the temporary folder.
        prefix = f"gridproof-{platform.node()[:64]}-run-"
        self.lock: int | None = None
        self.watchdog: subprocess.Popen[bytes] | None = None
        while self.lock is None:  # again if another run took the folder for a dead one's, in that instant
            self.folder = Path(tempfile.mkdtemp(prefix=prefix)).absolute()
            if os.name != "posix":
                return
            self.lock = _locked(self.folder)
        _remove_abandoned(self.folder.parent, prefix)
        command = [*_WATCHDOG, *python_calling(__name__, "_clear_as_watchdog"), str(self.folder)]
        with suppress(FileNotFoundError):  # a system with no shell
            self.watchdog = subprocess.Popen(
                command, bufsize=0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

    def release(self) -> None:
        if self.lock is not None:
            os.close(self.lock)
        if self.watchdog and self.watchdog.stdin:
            self.watchdog.stdin.close()

    def remove(self) -> None:
        _clear(self.folder)
        if self.watchdog:
            self.watchdog.kill()
            self.watchdog.wait()
        self.release()


_current: _RunFolder | None = None
_inherited: list[_RunFolder] = []
_lock = threading.Lock()


def temporary_root() -> Path:
    """The folder in which to make temporary files and folders."""
    global _current
    with uninterrupted(), _lock, blaming("a temporary folder", "make"):
        _current = _current or _RunFolder()
        if not _current.folder.is_dir():  # systems clear out old temporary files, under a long-lived notebook too
            _current.remove()
            _current = _RunFolder()
        return _current.folder


class _TemporaryFolder(tempfile.TemporaryDirectory[str]):
    def cleanup(self) -> None:
        with uninterrupted():  # or `rmtree` may close a descriptor twice, and raise that error in place of Ctrl-C
            super().cleanup()


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    with uninterrupted(), blaming("a temporary folder", "make"):
        return _TemporaryFolder(dir=temporary_root(), ignore_cleanup_errors=True)


def register_session(leader: int) -> Path:
    """Have this session ended with the program, for as long as the file that is returned exists."""
    (record := temporary_root() / f"{leader}{_SESSION}").touch()
    return record


def end_sessions(leaders: Collection[int]) -> None:
    """Kill these sessions' processes, whatever their groups, and any of their offspring that left the session."""
    import psutil

    def alive() -> Iterator[psutil.Process]:
        for pid in psutil.pids() if leaders else ():
            with suppress(OSError, psutil.Error):
                if (os.getsid(pid) if hasattr(os, "getsid") else pid) in leaders:
                    yield psutil.Process(pid)

    killed: set[psutil.Process] = set()
    while members := set(alive()) - killed:  # again, since one may have forked at the last moment
        for member in list(members):
            with suppress(psutil.Error):
                members.update(member.children(recursive=True))
        for member in members:
            with suppress(psutil.Error):
                member.kill()
        killed |= members


@atexit.register
def _at_exit() -> None:
    global _current
    with suppress(KeyboardInterrupt), uninterrupted(), _lock:
        if _current:
            _current.remove()
        _current = None


def python_calling(module: str, function: str, preload: str = "sys") -> list[str]:
    """A command that finds modules where this process does, and gridproof even if that has left the path."""
    path = [*(str(Path(entry).absolute()) for entry in sys.path), str(Path(__file__).parents[2])]
    program = f"import sys; sys.path[:] = {path!a}; import {preload}, {module}; {module}.{function}()"
    return [sys.executable, "-c", program]


def _clear(folder: Path) -> None:
    end_sessions({int(record.stem) for record in folder.glob(f"*{_SESSION}")})
    shutil.rmtree(folder, ignore_errors=True)


def _clear_as_watchdog() -> None:
    _clear(Path(sys.argv[1]))


def _remove_abandoned(parent: Path, prefix: str) -> None:
    """Their sessions are left alone: by now those numbers may be someone else's."""
    with suppress(OSError):
        for folder in parent.glob(f"{prefix}*"):
            with suppress(OSError):
                if folder.lstat().st_uid == os.getuid() and (lock := _locked(folder, must=True)) is not None:
                    shutil.rmtree(folder, ignore_errors=True)
                    os.close(lock)


def _locked(folder: Path, *, must: bool = False) -> int | None:
    """A descriptor that holds the folder's lock; None if that is taken or, with `must`, if there are no locks here."""
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except FileNotFoundError:
        return None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        held = folder.is_dir()
    except OSError as error:
        held = not must and not isinstance(error, BlockingIOError)
    if not held:
        os.close(descriptor)
    return descriptor if held else None


def _disown() -> None:
    """A forked copy must neither clear its parent's folder nor keep that one's watchdog waiting."""
    global _current, _lock
    if _current:
        _current.release()
        _inherited.append(_current)  # or Python would warn that the watchdog is still running
    _current, _lock = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
