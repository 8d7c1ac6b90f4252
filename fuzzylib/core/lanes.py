"""Sixteen degrees at a time: the few vector operations that the hottest `@kernel`s are made of.

A vector has sixteen *lanes* of 32 bits each. Left to itself, numba widens each degree to 64 bits
before it adds, so that far fewer fit in a register. These operations are written on LLVM's portable
vectors instead, so they become AVX-512, AVX2 or NEON instructions as the processor allows.

An `@intrinsic` can be called only from a kernel. Its body runs at compile time, is given the types
of the arguments, and returns a signature and a function that emits the LLVM instructions.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from fuzzylib.common.compiled import kernel
from fuzzylib.core.degrees import NOISE, ONE

WIDTH = 16
_CACHE_LINE_BYTES = 64
_NARROW, _WIDE, _REAL = (
    ir.VectorType(element, WIDTH) for element in (ir.IntType(32), ir.IntType(64), ir.DoubleType())
)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _NARROW)


_LANES = _LanesType()


def _address(
    context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any = _NARROW
) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), kind.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@kernel
def aligned(size: int, kind: Any) -> np.ndarray:
    """An array of zeros that starts on a cache line, so that no vector straddles two."""
    memory = np.zeros(size + _CACHE_LINE_BYTES, kind)
    skip = -np.int64(memory.ctypes.data) % _CACHE_LINE_BYTES // memory.itemsize
    return memory[skip : skip + size]


@intrinsic
def zeros(_: Any) -> Any:
    return _LANES(), lambda context, builder, signature, args: ir.Constant(_NARROW, None)


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """The vector that starts at `array.flat[at]`. The array must be contiguous."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return _LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, lanes), emit


@intrinsic
def store_partial(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    """Store the degrees above 0 and below ONE side by side from `at`, and return how many."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # Taking 1 away turns 0 into the largest number, so one comparison tests both ends.
        lowered = builder.sub(args[2], ir.Constant(_NARROW, [1] * WIDTH))
        chosen = builder.icmp_unsigned("<", lowered, ir.Constant(_NARROW, [ONE - 1] * WIDTH))
        start = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        bits = builder.bitcast(chosen, ir.IntType(WIDTH))
        with builder.if_else(builder.icmp_signed("==", bits, bits.type(-1))) as (every, some):
            with every:  # A plain store is several times as fast.
                builder.store(args[2], builder.bitcast(start, _NARROW.as_pointer()), align=4)
            with some:
                name = f"llvm.masked.compressstore.v{WIDTH}i32"
                _call(builder, name, ir.VoidType(), args[2], start, chosen)
        return builder.ctpop(builder.zext(bits, ir.IntType(64)))

    return types.int64(array, types.intp, lanes), emit


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), lambda context, builder, signature, args: builder.add(*args)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.umin.v{WIDTH}i32", _NARROW, *args)

    return _LANES(a, b), emit


@intrinsic
def both(_: Any, a: Any, b: Any) -> Any:
    """The bits that are set on both sides."""
    return _LANES(a, b), lambda context, builder, signature, args: builder.and_(*args)


@intrinsic
def ones(_: Any, lanes: Any) -> Any:
    """The number of bits that are set in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.ctpop.v{WIDTH}i32", _NARROW, *args)

    return _LANES(lanes), emit


@intrinsic
def has_any(_: Any, lanes: Any) -> Any:
    """Whether any lane is not 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.icmp_unsigned("!=", args[0], ir.Constant(_NARROW, None))
        return _call(builder, f"llvm.vector.reduce.or.v{WIDTH}i1", ir.IntType(1), above)

    return types.boolean(lanes), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set in a number other than 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


@intrinsic
def product(_: Any, a: Any, b: Any) -> Any:
    """The product of two degrees, rounded up exactly as `sparse.meet` does."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        exact = builder.fmul(*(builder.sitofp(lanes, _REAL) for lanes in args))
        scaled = builder.fmul(exact, ir.Constant(_REAL, [1 / ONE] * WIDTH))
        raised = builder.fadd(scaled, ir.Constant(_REAL, [1 - NOISE] * WIDTH))
        return builder.fptosi(raised, _NARROW)

    return _LANES(a, b), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, in 64 bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = builder.zext(args[0], _WIDE)
        return _call(builder, f"llvm.vector.reduce.add.v{WIDTH}i64", ir.IntType(64), wide)

    return types.int64(lanes), emit


@intrinsic
def float_bits(_: Any, degree: Any) -> Any:
    """The bits of one degree as a 32-bit floating-point number. They rise with the degree."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.sitofp(args[0], ir.FloatType()), ir.IntType(32))

    return types.int32(types.int32), emit


@intrinsic
def add_products(_: Any, array: Any, at: Any, a: Any, b: Any) -> Any:
    """`array.flat[at + i] += a[i] * b[i]`, for two equally long tuples of floats."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.VectorType(ir.DoubleType(), len(a))
        factors = [ir.Constant(kind, None)] * 2
        for side, lane in np.ndindex(2, len(a)):
            value = builder.extract_value(args[2 + side], lane)
            factors[side] = builder.insert_element(factors[side], value, ir.IntType(32)(lane))
        place = _address(context, builder, array, args[0], args[1], kind)
        builder.store(builder.fadd(builder.load(place, align=8), builder.fmul(*factors)), place, 8)

    return types.void(array, types.intp, a, b), emit
