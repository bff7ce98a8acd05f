"""A name for a kernel's machine code that changes whenever anything that went into it does.

It is taken from the functions and constants as they are in memory, so it follows calls into other files, and a file
that is edited after it was imported cannot lend its name to the older code.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib.util import find_spec
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gridproof.kernels import loader


def fingerprint(*roots: Any) -> str:
    digest = hashlib.sha256(_toolchain())
    for part in ingredients(roots, set()):
        digest.update(part if isinstance(part, bytes) else f"{part!r},".encode())
    return digest.hexdigest()[:32]


@cache
def _toolchain() -> bytes:
    """The compiler, as its versions and our own part of it, and the processor that it compiles for."""
    here = Path(__file__).parent
    files = [here / "compiler.py", here / "loader.py", here / "kernel.py"]
    for package in filter(None, map(find_spec, ("numba", "llvmlite"))):
        files.append(Path(str(package.origin)).with_name("_version.py"))
    facts = sys.version, np.__version__, os.environ.get("NUMBA_BOUNDSCHECK"), loader.processor()
    return b"".join([repr(facts).encode(), *map(Path.read_bytes, files)])


def ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """All that the compiler can learn from a value, as bytes and things with a stable `repr`."""
    if isinstance(value, Number | str | bytes | slice | np.generic | np.dtype | None):
        yield value
    elif isinstance(value, np.ndarray):
        yield from (value.dtype, value.shape, value.tobytes())
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from ingredients(item, seen)
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_names, value.co_varnames)
        yield from ingredients(value.co_consts, seen)
    elif isinstance(value, type):
        yield value.__qualname__, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
        yield list(value) if issubclass(value, Enum) else None
    elif isinstance(value, FunctionType) and not value.__module__.startswith("numpy"):
        yield value.__qualname__
        if value not in seen:
            seen.add(value)
            yield from ingredients((value.__code__, value.__defaults__, *_outer_values(value)), seen)
    elif hasattr(type(value), "_numba_type_"):  # a kernel or an instruction
        yield from ingredients(tuple(field for field in vars(value).values() if not isinstance(field, dict)), seen)
    else:
        yield getattr(value, "__name__", type(value).__name__)


def _outer_values(function: FunctionType) -> Iterator[Any]:
    """What a function may read from its closure, from its module, and from the modules that it names."""
    names = list(_names(function.__code__))
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    scopes = [function.__globals__]
    for scope in scopes:
        for value in (scope[name] for name in names if name in scope):
            yield value
            if isinstance(value, ModuleType) and value is not np and all(vars(value) is not each for each in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
