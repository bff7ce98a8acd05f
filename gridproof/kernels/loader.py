"""Making an object file callable.

LLVM's loader serves anywhere, but importing it takes a fifth of a short run and 50 MB. On x86-64 Linux all that it
would do is write a few addresses into the file, so there we do that ourselves.
"""

import ctypes
import mmap
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

#: `entry(arguments, result)` takes two arrays of 8-byte words, and returns whether the kernel raised.
Entry = Callable[[Any, Any], int]
ENTRY = "entry"

#: A call through this releases the interpreter's lock.
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_char_p)
_IS_X86_LINUX = sys.platform == "linux" and os.uname().machine == "x86_64"
_PROCESSOR_FIELDS = ("vendor_id", "cpu family", "model\t", "flags")


def processor() -> object:
    """All that the machine code may assume of this machine."""
    with suppress(OSError):
        if _IS_X86_LINUX:
            with Path("/proc/cpuinfo").open() as cores:
                return [line for line in takewhile(str.strip, cores) if line.startswith(_PROCESSOR_FIELDS)]
    from llvmlite import binding as llvm

    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def target_machine() -> Any:
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    placement = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(cpu, features, opt=3, reloc=placement, codemodel="jitdefault", jit=True)


def load(code: bytes) -> Entry:
    return _PROTOTYPE((_IS_X86_LINUX and link_directly(code)) or link_with_llvm(code))


def link_with_llvm(code: bytes) -> int:
    from llvmlite import binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _keep_for_ever(engine)
    return int(engine.get_function_address(ENTRY))


def _keep_for_ever(owner: object) -> None:
    """A thread may still be running the code while the interpreter exits."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner))


class _Section(NamedTuple):
    """As ELF has it. For a table of symbols, `link` is the section of their names; relocations apply to `info`."""

    kind: int
    flags: int
    offset: int
    size: int
    link: int
    info: int

    def records(self, layout: str, code: bytes) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(layout, code[self.offset : self.offset + self.size]))


_CONTENTS, _SYMBOLS, _RELOCATIONS = 1, 2, 4
_WRITABLE = _ABSOLUTE_ADDRESS = 1


def link_directly(code: bytes) -> int | None:
    """The entry's address in a copy of the whole file, or None if the file asks for more than absolute addresses."""
    table, number = struct.unpack_from("<40xQ12xH", code)
    sections = [*map(_Section._make, struct.iter_unpack("<4xIQ8xQQII16x", code[table : table + 64 * number]))]
    if any(section.flags & _WRITABLE and section.size for section in sections):
        return None
    image, system = mmap.mmap(-1, len(code), mmap.MAP_PRIVATE), ctypes.CDLL(None)
    image.write(code)
    base = ctypes.addressof(ctypes.c_char.from_buffer(image))
    (symbol_table,) = (section for section in sections if section.kind == _SYMBOLS)
    symbols, names = symbol_table.records("<I2xHQ8x", code), code[sections[symbol_table.link].offset :]
    spelt = [names[start : names.index(0, start)].decode() for start, _, _ in symbols]

    def address(symbol: int) -> int:
        _, home, place = symbols[symbol]
        if home:
            return base + sections[home].offset + place
        return int(ctypes.cast(system[spelt[symbol]], ctypes.c_void_p).value or 0)

    for section in sections:
        if section.kind == _RELOCATIONS and sections[section.info].kind == _CONTENTS:
            for place, kind, symbol, addend in section.records("<QIIq", code):
                if kind != _ABSOLUTE_ADDRESS:
                    return None
                struct.pack_into("<Q", image, sections[section.info].offset + place, address(symbol) + addend)
    if system.mprotect(ctypes.c_void_p(base), ctypes.c_size_t(len(code)), mmap.PROT_READ | mmap.PROT_EXEC):
        return None
    _keep_for_ever(image)
    return address(spelt.index(ENTRY))
