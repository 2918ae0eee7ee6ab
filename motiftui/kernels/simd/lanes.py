"""Operations on 32 bytes at once, for use in kernels.

They are plain LLVM vector code, which compiles to whatever the CPU has (AVX2, SSE2, NEON), so they need no twin.
Registers take the operators &, |, ^, + and -, bytewise.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 32
ALL_LANES = 2**LANES - 1
VECTOR = ir.VectorType(ir.IntType(8), LANES)
_BYTE, _INDEX, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class _Register(types.Type):
    def __init__(self) -> None:
        super().__init__("bytes32")


_REGISTER = _Register()
register_model(_Register)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def address(context: Any, builder: Any, kind: Any, array: Any, index: Any, lanes: int = LANES) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), ir.VectorType(_BYTE, lanes).as_pointer())


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _loaded(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(address(context, builder, signature.args[0], *arguments[:2]), align=1, typ=VECTOR)


def _repeated(builder: Any, value: Any) -> Any:
    count = 8 * LANES // value.type.width
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _INDEX(0))
    return builder.bitcast(builder.shuffle_vector(first, first, ir.VectorType(_INDEX, count)(None)), VECTOR)


def _leading(builder: Any, count: Any) -> Any:
    """True in the first `count` lanes."""
    count = builder.select(builder.icmp_signed("<", count, _WORD(LANES)), count, _WORD(LANES))
    return builder.icmp_unsigned("<", VECTOR(list(range(LANES))), _repeated(builder, builder.trunc(count, _BYTE)))


def _bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(LANES)), _WORD)


def _least(builder: Any, lanes: Any) -> Any:
    return builder.zext(call(builder, "llvm.vector.reduce.umin.v32i8", _BYTE, lanes), _WORD)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The 32 bytes from element `index` of a contiguous array, taken as flat. Bounds are not checked."""
    return _REGISTER(array, types.int64), _loaded


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], address(context, builder, signature.args[0], *arguments[:2]), align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, _REGISTER), build


@intrinsic
def at_most(_: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which `a` is at most `b`."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _bits(builder, builder.icmp_unsigned("<=", *arguments))

    return types.int64(_REGISTER, _REGISTER), build


@intrinsic
def least_lane(_: Any, value: Any) -> Any:
    return types.int64(_REGISTER), lambda _context, builder, _signature, arguments: _least(builder, *arguments)


@intrinsic
def lanes_at_most(_: Any, array: Any, start: Any, count: Any, limit: Any) -> Any:
    """`at_most` for the first `count` bytes from `start`. It reads all 32, so the array must be padded."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = _repeated(builder, builder.trunc(arguments[3], _BYTE))
        passed = builder.icmp_unsigned("<=", _loaded(context, builder, signature, arguments), limits)
        return _bits(builder, builder.and_(passed, _leading(builder, arguments[2])))

    return types.int64(array, types.int64, types.int64, types.int64), build


@intrinsic
def lane_minimum(_: Any, array: Any, start: Any, count: Any) -> Any:
    """`least_lane` for the first `count` bytes from `start`. It reads all 32, so the array must be padded."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _loaded(context, builder, signature, arguments)
        return _least(builder, builder.select(_leading(builder, arguments[2]), lanes, VECTOR([255] * LANES)))

    return types.int64(array, types.int64, types.int64), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The first lane of those that `at_most` marks."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), build


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    """In a kernel, the number of set bits, in the type given. LLVM supplies this on every CPU."""
    return value(value), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


def _repeating(kind: Any) -> Any:
    @intrinsic
    def repeated(_: Any, value: Any) -> Any:
        return _REGISTER(kind), lambda _context, builder, _signature, arguments: _repeated(builder, *arguments)

    return repeated


def _binary(emit: Any) -> Any:
    @intrinsic
    def operation(_: Any, a: Any, b: Any) -> Any:
        return _REGISTER(_REGISTER, _REGISTER), lambda _context, builder, _signature, pair: emit(builder, *pair)

    return operation


def _as_operator(function: Any, emit: Any) -> None:
    operation = _binary(emit)
    overload(function)(lambda a, b: (lambda a, b: operation(a, b)) if a == b == _REGISTER else None)


splat = _repeating(types.uint8)  # the same byte in every lane
splat_uint32 = _repeating(types.uint32)
unequal = _binary(lambda builder, a, b: builder.zext(builder.icmp_unsigned("!=", a, b), VECTOR))  # 1 or 0
minimum = _binary(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))
maximum = _binary(lambda builder, a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b))
_as_operator(operator.sub, ir.IRBuilder.sub)
_as_operator(operator.and_, ir.IRBuilder.and_)
_as_operator(operator.or_, ir.IRBuilder.or_)
_as_operator(operator.xor, ir.IRBuilder.xor)
_as_operator(operator.add, ir.IRBuilder.add)
