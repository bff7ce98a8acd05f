"""Finished rows on disk, so that a long sweep can stop and go on."""

import zipfile
from hashlib import sha256
from pathlib import Path

import numpy as np

from gridproof.errors import InputError
from gridproof.kernels.kernel import Array
from gridproof.support.files import blaming, make_folder, replacing

from .diagram import Diagram

VERSION = 1


def load(folder: Path, rows: Array) -> Diagram | None:
    """The diagram after these rows, if it was saved."""
    if not (path := _path(folder, rows)).is_file():
        return None
    with blaming(path, "read"):
        try:
            with np.load(path, allow_pickle=False) as archive:  # a zip archive, so its checksum is verified
                return Diagram.from_words(archive["diagram"])
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise InputError(f"the checkpoint {path} is damaged; delete it to redo that row") from None


def save(folder: Path, rows: Array, diagram: Diagram) -> None:
    with replacing(_path(make_folder(folder), rows), "wb") as file:
        np.savez(file, diagram=diagram.words())


def _path(folder: Path, rows: Array) -> Path:
    """Named for all that the diagram depends on, so that one board's rows are never taken for another's."""
    height, width = rows.shape
    return folder / f"v{VERSION}-{height}x{width}-{sha256(rows.tobytes()).hexdigest()[:24]}.npz"
