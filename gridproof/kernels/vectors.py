"""Vectors of `LANES` 32-bit words. They also have the operators & | ^ + - * << >>, lane by lane."""

from typing import Any

from gridproof.kernels.kernel import LANES, instruction

Vector = Any


@instruction("vector", "vector", gives="vector")
def without(builder: Any, kept: Any, dropped: Any) -> Any:
    return builder.and_(kept, builder.not_(dropped))


@instruction("vector", "vector", gives="vector")
def least(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", left, right), left, right)


@instruction("vector", "vector", gives="vector")
def greatest(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", left, right), left, right)


@instruction("array", "int", gives="vector")
def load(builder: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous array with `LANES` columns."""
    return builder.load(_row(builder, array, row), align=4)


@instruction("array", "int", "vector")
def store(builder: Any, array: Any, row: Any, value: Any) -> None:
    builder.store(value, _row(builder, array, row), align=4)


@instruction("vector", gives="int")
def zero_lanes(builder: Any, value: Any) -> Any:
    """An integer with a bit for each lane that is zero."""
    from llvmlite import ir

    zero = builder.icmp_unsigned("==", value, value.type([0] * LANES))
    return builder.zext(builder.bitcast(zero, ir.IntType(LANES)), ir.IntType(64))


@instruction("vector", "int", gives="vector")
def in_lanes(builder: Any, value: Any, lanes: Any) -> Any:
    """Zero in each lane but those that have a bit in `lanes`."""
    from llvmlite import ir

    chosen = builder.bitcast(builder.trunc(lanes, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
    return builder.select(chosen, value, value.type([0] * LANES))


@instruction("array", "int", gives="vector")
def load_narrowed(builder: Any, array: Any, start: Any) -> Any:
    """The low halves of `LANES` 64-bit words, all of which must exist."""
    from llvmlite import ir

    words = builder.bitcast(builder.gep(array, [start]), ir.VectorType(ir.IntType(64), LANES).as_pointer())
    return builder.trunc(builder.load(words, align=8), ir.VectorType(ir.IntType(32), LANES))


@instruction("vector", gives="int")
def union_of_lanes(builder: Any, value: Any) -> Any:
    return _reduced(builder, "or", value)


@instruction("vector", gives="int")
def highest_lane(builder: Any, value: Any) -> Any:
    """The highest value in any lane."""
    return _reduced(builder, "umax", value)


def _reduced(builder: Any, operation: str, value: Any) -> Any:
    from llvmlite import ir

    signature = ir.FunctionType(ir.IntType(32), [value.type])
    reduce = builder.module.declare_intrinsic(f"llvm.vector.reduce.{operation}.v{LANES}i32", fnty=signature)
    return builder.zext(builder.call(reduce, [value]), ir.IntType(64))


def _row(builder: Any, array: Any, row: Any) -> Any:
    from llvmlite import ir

    return builder.gep(builder.bitcast(array, ir.VectorType(ir.IntType(32), LANES).as_pointer()), [row])
