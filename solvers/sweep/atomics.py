"""What the sweep needs of the processor: prefetching, atomic updates, and all its cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

from gridproof.kernels.kernel import instruction

Part = TypeVar("Part")

#: Handing work to another thread costs about as much as this many items.
_WORTH_SHARING = 8192


class ParallelFor:
    """Threads that run a kernel over the parts of a range."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._others = ThreadPoolExecutor(max(threads - 1, 1))

    def run(self, kernel: Callable[..., Part], items: int, *arguments: Any, grain: int = _WORTH_SHARING) -> list[Part]:
        """Call `kernel(start, stop, *arguments)` so as to cover `range(items)`, in parts of at least `grain`."""
        parts = min(self.threads, items // grain)
        if parts < 2:
            return [kernel(0, items, *arguments)]
        cuts = [items * part // parts for part in range(parts + 1)]
        shared = [self._others.submit(kernel, *span, *arguments) for span in pairwise(cuts[1:])]
        return [kernel(0, cuts[1], *arguments), *(part.result() for part in shared)]


@instruction("array", "int")
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Start loading `array[index]`. Any index is harmless."""
    from llvmlite import ir

    byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
    function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
    address = builder.bitcast(builder.gep(array, [index]), byte)
    builder.call(function, [address, word(0), word(3), word(1)])  # for reading, keep close, data


@instruction("array", "int", "item", "item", gives="bool")
def swap_if(builder: Any, array: Any, index: Any, expected: Any, new: Any) -> Any:
    """Atomically set `array[index]` to `new` if it holds `expected`, and say whether it did."""
    return builder.extract_value(builder.cmpxchg(builder.gep(array, [index]), expected, new, "seq_cst"), 1)


@instruction("array", "int", "item", gives="item")
def fetch_add(builder: Any, array: Any, index: Any, amount: Any) -> Any:
    """Atomically add to `array[index]`, and return what it held."""
    return builder.atomic_rmw("add", builder.gep(array, [index]), amount, "seq_cst")
