"""Running a kernel on a stranger's proof: compiled with bounds checks, or else as the plain Python that it is."""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from types import FunctionType
from typing import Any, cast

import numpy as np

from gridproof.certificates.check.claim import Refused
from gridproof.errors import KernelError
from gridproof.kernels.kernel import Function, Kernel, checked_kernel

#: It turns false once a kernel could not be compiled.
compiling = True


def proof_kernel(function: Function) -> Function:
    """An index out of bounds is a refusal."""
    compiled = checked_kernel(function)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        global compiling
        try:
            return compiled(*arguments) if compiling else _as_python(function)(*map(_viewed, arguments))
        except IndexError:
            raise Refused("its proof has a number that is out of range") from None
        except KernelError:
            compiling = False
        return run(*arguments)

    return cast(Function, run)


def _as_python(function: Any) -> Callable[..., Any]:
    return FunctionType(function.__code__, _without_kernels(function.__module__))


@cache
def _without_kernels(module: str) -> dict[str, Any]:
    """A module's names, with each kernel as its Python function."""
    names = dict(vars(import_module(module)))
    for name, value in names.items():
        if isinstance(value, Kernel):
            plain = value.__wrapped__
            names[name] = FunctionType(plain.__code__, names) if plain.__module__ == module else _as_python(plain)
    return names


def _viewed(argument: Any) -> Any:
    """The items of a memory view are Python's own integers, which are quicker than NumPy's and cannot overflow."""
    if isinstance(argument, tuple):
        return getattr(argument, "_make", tuple)(map(_viewed, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument
