"""Sums of byte-table look-ups for the scanning sieve: 32 windows at once with AVX2, or one at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.dispatch import choose_kernel
from motiftui.kernels.simd.lanes import LANES, VECTOR, address, call

_INDEX, _WORD = ir.IntType(32), ir.IntType(64)


@intrinsic
def _lane_losses(typing: Any, losses: Any, symbols: Any, start: Any, tables: Any, shifts: Any) -> Any:
    """For 32 windows from `start`, the lesser of two strands' saturating sums of `255 - tables[row, strand, symbol]`.

    `tables` has the shape (rows, 2, 256). A symbol is below 16, or is 128 and then reads as 0.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kinds = signature.args
        shifts = context.make_array(kinds[4])(context, builder, values[4])
        sums = [cgutils.alloca_once_value(builder, ir.Constant(VECTOR, None)) for _ in range(2)]
        twice = ir.Constant(ir.VectorType(_INDEX, LANES), list(range(16)) * 2)
        with cgutils.for_range(builder, shifts.nitems) as loop:
            place = builder.add(values[2], builder.load(builder.gep(shifts.data, [loop.index])))
            symbols = builder.load(address(context, builder, kinds[1], values[1], place), align=1)
            for strand, total in enumerate(sums):
                row = builder.add(builder.mul(loop.index, _WORD(512)), _WORD(256 * strand))
                table = builder.load(address(context, builder, kinds[3], values[3], row, 16), align=1)
                table = builder.shuffle_vector(table, table, twice)
                loss = builder.xor(
                    call(builder, "llvm.x86.avx2.pshuf.b", VECTOR, table, symbols), VECTOR([255] * LANES)
                )
                builder.store(call(builder, "llvm.uadd.sat.v32i8", VECTOR, builder.load(total), loss), total)
        lesser = call(builder, "llvm.umin.v32i8", VECTOR, *map(builder.load, sums))
        builder.store(lesser, address(context, builder, kinds[0], values[0], values[2]), align=1)

    return types.void(losses, symbols, types.int64, tables, shifts), generate


@kernel
def sum_losses(losses: Any, symbols: Any, count: int, tables: Any, shifts: Any) -> None:
    """As `_lane_losses`, for the first `count` windows and any symbols."""
    for start in range(count):
        forward = reverse = 255 * len(shifts)
        for row in range(len(shifts)):
            symbol = symbols[np.uint64(start + shifts[row])]
            forward -= tables[row, 0, symbol]
            reverse -= tables[row, 1, symbol]
        lesser = forward if forward < reverse else reverse
        losses[start] = lesser if lesser < 255 else 255


@kernel
def _sum_pair_losses_avx2(losses: Any, symbols: Any, count: int, tables: Any, shifts: Any) -> None:
    for start in range(0, count, LANES):
        _lane_losses(losses, symbols, start, tables, shifts)


# For symbols that stand for two nucleotides.
sum_pair_losses = choose_kernel(avx2=_sum_pair_losses_avx2, portable=sum_losses)
