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


def _row(builder: Any, array: Any, row: Any) -> Any:
    from llvmlite import ir

    return builder.gep(builder.bitcast(array, ir.VectorType(ir.IntType(32), LANES).as_pointer()), [row])
