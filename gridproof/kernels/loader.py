"""Making an object file callable, with LLVM's loader. Importing that takes a while, so it waits until it is needed."""

import ctypes
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple

#: `entry(arguments, result)` takes two arrays of 8-byte words, and returns whether the kernel raised.
Entry = Callable[[Any, Any], int]
ENTRY = "entry"

#: A call through this releases the interpreter's lock.
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p)


class Processor(NamedTuple):
    """All that the machine code may assume. It is both the compiler's target and a part of the cache's key."""

    triple: str
    name: str
    features: str


@cache
def processor() -> Processor:
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return Processor(llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


@cache
def lock_against_forks() -> AbstractContextManager[object]:
    """A fork waits while this is held. Or the copy would inherit the compiler's locks, and no thread to free them."""
    import logging  # noqa: F401 (a fork takes its lock too, which Numba needs, and the later hook runs first)

    lock = threading.RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


def target_machine() -> Any:
    from llvmlite import binding as llvm

    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    placement = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=placement, codemodel="jitdefault", jit=True)


def load(code: bytes) -> Entry:
    from llvmlite import binding as llvm

    llvm.check_jit_execution()  # where the system forbids it, loading would succeed and the first call would crash
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    entry = _PROTOTYPE(engine.get_function_address(ENTRY))
    engine.detach()  # it is never freed, since a thread may still be running the code while the interpreter exits
    return entry
