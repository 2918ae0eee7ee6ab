"""Sums of byte-table look-ups for the scanning sieve: 128 windows at once with AVX2, or one at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.dispatch import choose_kernel
from motiftui.kernels.simd.lanes import LANES, VECTOR, address, call, load, splat, store, unequal

UNKNOWN_PAIR = 128
STRIDE = 4 * LANES  # windows that share each load of a table; their sums fill half the registers
_INDEX, _WORD = ir.IntType(32), ir.IntType(64)


@intrinsic
def _lane_losses(typing: Any, losses: Any, symbols: Any, start: Any, tables: Any, shifts: Any) -> Any:
    """For STRIDE windows, the lesser of two strands' saturating sums of `tables[row, strand, symbol]`.

    `tables` has the shape (rows, 2, 256). A symbol is below 16, or is UNKNOWN_PAIR and then reads as 0.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kinds = signature.args
        shifts = context.make_array(kinds[4])(context, builder, values[4])
        sums = [[cgutils.alloca_once_value(builder, VECTOR(None)) for _ in range(2)] for _ in range(0, STRIDE, LANES)]
        starts = [builder.add(values[2], _WORD(lane)) for lane in range(0, STRIDE, LANES)]
        twice = ir.Constant(ir.VectorType(_INDEX, LANES), list(range(16)) * 2)
        with cgutils.for_range(builder, shifts.nitems) as loop:
            shift = builder.load(builder.gep(shifts.data, [loop.index]))
            tables = []
            for strand in range(2):
                row = builder.add(builder.mul(loop.index, _WORD(512)), _WORD(256 * strand))
                table = builder.load(address(context, builder, kinds[3], values[3], row, 16), align=1)
                tables.append(builder.shuffle_vector(table, table, twice))
            for start, totals in zip(starts, sums, strict=True):
                place = address(context, builder, kinds[1], values[1], builder.add(start, shift))
                symbols = builder.load(place, align=1)
                for table, total in zip(tables, totals, strict=True):
                    loss = call(builder, "llvm.x86.avx2.pshuf.b", VECTOR, table, symbols)
                    builder.store(call(builder, "llvm.uadd.sat.v32i8", VECTOR, builder.load(total), loss), total)
        for start, totals in zip(starts, sums, strict=True):
            lesser = call(builder, "llvm.umin.v32i8", VECTOR, *map(builder.load, totals))
            builder.store(lesser, address(context, builder, kinds[0], values[0], start), align=1)

    return types.void(losses, symbols, types.int64, tables, shifts), generate


@kernel
def sum_losses(losses: Any, symbols: Any, count: int, tables: Any, shifts: Any, has_unknown: bool) -> None:
    """As `_lane_losses`, for the first `count` windows and any symbols. An unknown one has 255 in the tables."""
    for start in range(count):
        forward = reverse = 0
        for row in range(len(shifts)):
            symbol = symbols[np.uint64(start + shifts[row])]
            forward += tables[row, 0, symbol]
            reverse += tables[row, 1, symbol]
        lesser = forward if forward < reverse else reverse
        losses[start] = lesser if lesser < 255 else 255


@kernel
def _sum_pair_losses_avx2(losses: Any, symbols: Any, count: int, tables: Any, shifts: Any, has_unknown: bool) -> None:
    for start in range(0, count, STRIDE):
        _lane_losses(losses, symbols, start, tables, shifts)
    if has_unknown:  # a pass of its own, as most stretches of a genome do without it
        for start in range(0, count, LANES):
            highest = splat(0)
            for shift in shifts:
                highest = highest | load(symbols, start + shift)
            unknown = splat(0) - unequal(highest & splat(UNKNOWN_PAIR), splat(0))
            store(losses, start, load(losses, start) | unknown)


# For symbols that stand for two nucleotides.
sum_pair_losses = choose_kernel(avx2=_sum_pair_losses_avx2, portable=sum_losses)
