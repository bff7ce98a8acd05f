"""Hot loops: plain Python that is compiled once for each machine, and from then on runs without Numba.

Compiled code has no runtime behind it, so it cannot allocate or recurse. From Python, a kernel takes arrays,
numbers and tuples of those, by position. It returns nothing, a number, or a flat tuple of numbers.
"""

import ctypes
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from gridproof.errors import KernelError
from gridproof.kernels import cache, loader
from gridproof.kernels.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]
#: What an argument compiles as: a number's `struct` code, `(dtype, ndim, contiguous)`, or `(tuple's class, *kinds)`.
Kind = Any
#: The number of 32-bit words in an instruction's `vector`.
LANES = 16
WARM_UPS: list[Callable[[], None]] = []


class Kernel:
    """A function that has machine code for each mix of kinds that it has been called with."""

    def __init__(self, function: Callable[..., Any], *, inlined: bool = False, checked: bool = False) -> None:
        self.__wrapped__, self.inlined, self.checked = function, inlined, checked
        self.name = f"{function.__module__.removeprefix('gridproof.')}.{function.__name__}"
        self.loaded: dict[tuple[Kind, ...], Callable[[list[Any]], Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        words: list[Any] = []
        kinds = _flatten(arguments, words)
        return (self.loaded.get(kinds) or self._load(kinds))(words)

    def _load(self, kinds: tuple[Kind, ...]) -> Callable[[list[Any]], Any]:
        def build() -> bytes:
            from gridproof.kernels import compiler

            with cache.announcing(self.name):
                return b"\n".join(compiler.compile_entry(self, kinds))

        try:
            with loader.lock_against_forks():
                result_codes, _, code = cache.fetch(self.name, fingerprint(self, kinds), build).partition(b"\n")
                entry = loader.load(code)
        except MemoryError:
            raise
        except Exception as error:  # Numba, LLVM and the system each fail in ways of their own
            raise KernelError(cache.complaint(self.name, error)) from error
        return self.loaded.setdefault(kinds, self._caller(entry, struct.Struct(_codes(kinds)), result_codes.decode()))

    def _caller(self, entry: loader.Entry, given: struct.Struct, result_codes: str) -> Callable[[list[Any]], Any]:
        """`result_codes` are those of `struct`, in brackets for a tuple."""
        returned = struct.Struct(result_codes.strip("()"))
        room = ctypes.c_char * returned.size
        as_declared = getattr(self.__wrapped__.__annotations__.get("return"), "_make", tuple)

        def call(words: list[Any]) -> Any:
            if entry(given.pack(*words), result := room()):
                if self.checked:
                    raise IndexError(f"an index is out of bounds in the kernel {self.name}")
                raise RuntimeError(f"the kernel {self.name} raised an exception")
            if not result_codes:
                return None
            numbers = returned.unpack(result)
            return as_declared(numbers) if result_codes[0] == "(" else numbers[0]

        return call

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when it meets the kernel in another."""
        from gridproof.kernels import compiler

        return compiler.kernel_type(self)


@dataclass(frozen=True, eq=False)
class Instruction:
    __wrapped__: Callable[..., Any]
    takes: tuple[str, ...]
    gives: str

    @property
    def _numba_type_(self) -> Any:
        from gridproof.kernels import compiler

        return compiler.instruction_type(self)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile."""
    return cast(Function, Kernel(function))


def checked_kernel(function: Function) -> Function:
    """A kernel for strangers' input. An index out of bounds, in it or in anything that it calls, is an `IndexError`."""
    return cast(Function, Kernel(function, checked=True))


def inline(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it."""
    return cast(Function, Kernel(function, inlined=True))


def warm_up(function: Callable[[], None]) -> Callable[[], None]:
    """A function that calls its module's kernels on a tiny input, so that they can be compiled ahead of time."""
    WARM_UPS.append(function)
    return function


def instruction(*takes: str, gives: str = "none") -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A function for kernels, written as `emit(builder, *values)` in LLVM's own instructions.

    The types are `int`, `bool`, `vector` (an integer fills every lane), `array` (a pointer to its first item) and
    `item` (of the first array).
    """
    return lambda emit: cast(Callable[..., Any], Instruction(emit, takes, gives))


@instruction("int", gives="int")
def bit_count(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction("int", gives="int")
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest set bit."""
    from llvmlite import ir

    return builder.cttz(word, ir.IntType(1)(0))


@instruction("int", gives="int")
def highest_bit(builder: Any, word: Any) -> Any:
    """The position of the highest set bit."""
    from llvmlite import ir

    return builder.sub(word.type(63), builder.ctlz(word, ir.IntType(1)(0)))


def _flatten(values: Iterable[Any], words: list[Any]) -> tuple[Kind, ...]:
    """The kinds of these values. `words` gets each number, and the address of each array's object."""
    kinds: list[Kind] = []
    for value in values:
        if type(value) is int:
            kinds.append("q")
            words.append(value)
        elif isinstance(value, np.ndarray):
            kinds.append((value.dtype, value.ndim, value.flags.c_contiguous))
            words.append(id(value))
        elif isinstance(value, tuple):
            kinds.append((type(value), *_flatten(value, words)))
        else:
            kinds.append(_number_kind(value))
            words.append(value)
    return tuple(kinds)


def _number_kind(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "?7x"
    if isinstance(value, int | np.integer):
        return "Q" if isinstance(value, np.uint64) else "q"
    if isinstance(value, float | np.floating):
        return "d"
    raise TypeError(f"a kernel takes arrays, numbers and tuples, not {type(value).__name__}")


def _codes(kinds: Iterable[Kind]) -> str:
    """The `struct` format of the words that `_flatten` gives."""
    codes = ""
    for kind in kinds:
        if isinstance(kind, str):
            codes += kind
        else:
            is_array = isinstance(kind[0], np.dtype)
            codes += "Q" if is_array else _codes(kind[1:])
    return codes
