"""Opening files, plain or compressed, and writing them so that a failure leaves the old one whole."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from gridproof.errors import InputError, require

PathLike = str | os.PathLike[str]

COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".lzma": "xz", ".zst": "zst"}


def compression(path: PathLike) -> str | None:
    """`gz` for `train.csv.gz`. Only the name decides, so a plain file costs no import."""
    return COMPRESSIONS.get(Path(path).suffix.lower())


def ending(path: PathLike) -> str:
    """`.csv` for both `train.csv` and `train.CSV.gz`."""
    return Path(Path(path).stem if compression(path) else path).suffix.lower()


@contextmanager
def blaming(path: PathLike, action: str) -> Iterator[None]:
    """Turn the system's errors into a line that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot {action} {path}: {error.strerror or error}") from None


@contextmanager
def reading_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's content, unpacked as it is read if the name says so; or standard input for `-`."""
    with blaming(path, "read"), ExitStack() as opened:
        file = sys.stdin.buffer if path == "-" else opened.enter_context(Path(path).open("rb"))
        if compression(path):
            file = io.BufferedReader(_Unpacked(opened.enter_context(_through_codec(file, "rb", path))))
        yield file


@contextmanager
def reading(path: PathLike) -> Iterator[IO[str]]:
    """The same as UTF-8 text. Stray bytes, as in a Latin-1 comment, become U+FFFD."""
    with reading_bytes(path) as raw:
        text = io.TextIOWrapper(raw, encoding="utf-8-sig", errors="replace")
        try:
            yield text
        finally:
            text.detach()


def _through_codec(file: IO[bytes], mode: Literal["rb", "wb"], path: PathLike) -> IO[bytes]:
    from xopen import xopen

    return xopen(file, mode, threads=0, format=compression(path))  # with threads it may start a program


class _Unpacked(io.RawIOBase):
    """Each codec has its own errors for a damaged file. Here they all become the system's."""

    def __init__(self, codec: Any) -> None:
        self._codec = codec

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._codec.readinto1(buffer))
        except Exception as error:
            raise OSError(f"it is damaged, or not compressed as its name says ({error})") from None


def is_file(path: PathLike) -> bool:
    """False, not an error, for text that could never be a name."""
    return os.path.isfile(path)  # noqa: PTH113


def source_name(path: PathLike) -> str:
    return "standard input" if path == "-" else str(path)


def read_text(path: PathLike, limit: int) -> str:
    with reading(path) as file:
        text = file.read(limit + 1)
    require(len(text) <= limit, f"{path} is past the limit of {limit:,} characters")
    require("\0" not in text, f"{path} is binary or UTF-16, not plain text; save it as UTF-8")
    return text


def require_writable(path: PathLike) -> None:
    """Refuse a bad destination before the work, not after."""
    target = Path(path)
    with blaming(path, "write"):
        require(not target.is_dir(), f"cannot write {path}: it is a folder")
        require(target.parent.is_dir(), f"cannot write {path}: there is no folder {target.parent}")
        place = target if target.exists() else target.parent
        require(os.access(place, os.W_OK), f"cannot write {path}: permission denied")


def require_apart(target: PathLike | None, sources: Iterable[object]) -> None:
    """Refuse to write a result over one of the inputs."""
    for source in sources if target is not None and is_file(target) else ():
        same = isinstance(source, str | os.PathLike) and is_file(source) and Path(source).samefile(str(target))
        require(not same, f"cannot write {target}: it is also the input")


def make_folder(path: PathLike) -> Path:
    with blaming(path, "make the folder"):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path)


@contextmanager
def replacing(path: PathLike, mode: str = "w") -> Iterator[IO[Any]]:
    """A file that takes its name only once it is complete. It is compressed if that name says so."""
    with blaming(path, "write"):
        # A device or a pipe is written in place: renaming over it would destroy it.
        special = Path(path).exists() and not Path(path).is_file()
        target = Path(path).resolve()
        draft = Path(path) if special else target.with_name(f".{os.urandom(6).hex()}.part")
        try:
            with ExitStack() as opened:
                file: IO[Any] = opened.enter_context(draft.open("wb"))
                if compression(path):
                    file = opened.enter_context(_through_codec(file, "wb", path))
                if "b" not in mode:
                    file = opened.enter_context(io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="\n"))
                yield file
            if not special:
                draft.replace(target)
        finally:
            if not special:
                draft.unlink(missing_ok=True)
