"""Exact scores of one sequence's windows, under weights that change too often to be worth tabulating.

A position's weights fit in vector registers, so one permutation looks up eight windows' letters at once.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.dispatch import choose_kernel
from motiftui.kernels.simd.lanes import call

BLOCK = 32  # windows scored together
BARRED = -1e9  # the weight of an unknown letter
NOTHING = BARRED / 2  # a window that scores less covers an unknown letter

_INDEX, _WORD = ir.IntType(32), ir.IntType(64)
_FLOATS, _INDICES, _BYTES = (ir.VectorType(kind, 8) for kind in (ir.FloatType(), _INDEX, ir.IntType(8)))


def row_length(letters: int) -> int:
    """Of a row of weights, which ends with at least one for the unknown letter."""
    return 8 if letters < 8 else max(24, letters + 1)


def _make_scorer(registers: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scores, weights, codes = map(
            lambda kind, value: context.make_array(kind)(context, builder, value), signature.args[:3], values
        )
        start, blocks = values[3:]

        def permute(table: Any, letters: Any) -> Any:
            return call(builder, "llvm.x86.avx2.permps", _FLOATS, table, letters)

        def address(array: Any, index: Any, vector: int, kind: Any) -> Any:
            return builder.gep(builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer()), [_WORD(vector)])

        def greater(left: Any, right: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", left, right), left, right)

        tops = cgutils.alloca_once_value(builder, _FLOATS([BARRED] * 8))
        with cgutils.for_range(builder, blocks) as block:
            first = builder.mul(block.index, _WORD(BLOCK))
            sums = [cgutils.alloca_once_value(builder, _FLOATS(None)) for _ in range(BLOCK // 8)]
            with cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as column:
                row = builder.mul(column.index, _WORD(8 * registers))
                tables = [builder.load(address(weights, row, part, _FLOATS), align=4) for part in range(registers)]
                place = builder.add(builder.add(start, first), column.index)
                for vector, total in enumerate(sums):
                    letters = builder.zext(builder.load(address(codes, place, vector, _BYTES), align=1), _INDICES)
                    found = permute(tables[0], letters)
                    for part in range(1, registers):
                        beyond = builder.icmp_signed(">=", letters, _INDICES([8 * part] * 8))
                        found = builder.select(beyond, permute(tables[part], letters), found)
                    builder.store(builder.fadd(builder.load(total), found), total)
            for vector, total in enumerate(sums):
                builder.store(builder.load(total), address(scores, first, vector, _FLOATS), align=4)
                builder.store(greater(builder.load(total), builder.load(tops)), tops)
        top = builder.load(tops)
        for distance in (4, 2, 1):
            top = greater(top, builder.shuffle_vector(top, top, _INDICES([lane ^ distance for lane in range(8)])))
        return builder.extract_element(top, _INDEX(0))

    @intrinsic
    def score_blocks(typing: Any, scores: Any, weights: Any, codes: Any, start: Any, blocks: Any) -> Any:
        return types.float32(scores, weights, codes, types.int64, types.int64), generate

    return score_blocks


_score_narrow, _score_wide = _make_scorer(1), _make_scorer(3)


@kernel
def score_windows_portable(
    scores: NDArray[np.float32], weights: NDArray[np.float32], codes: NDArray[np.uint8], start: int, blocks: int
) -> np.float32:
    """Fill `scores` for whole blocks of windows from `start`, and return the best. `codes` must be padded."""
    top = np.float32(BARRED)
    for window in range(blocks * BLOCK):
        score = np.float32(0)
        for column in range(len(weights)):
            score += weights[column, codes[np.uint64(start + window + column)]]
        scores[window] = score
        top = max(top, score)
    return top


@kernel
def _score_windows_avx2(
    scores: NDArray[np.float32], weights: NDArray[np.float32], codes: NDArray[np.uint8], start: int, blocks: int
) -> np.float32:
    if weights.shape[1] == 8:
        return _score_narrow(scores, weights, codes, start, blocks)
    if weights.shape[1] == 24:
        return _score_wide(scores, weights, codes, start, blocks)
    return score_windows_portable(scores, weights, codes, start, blocks)


score_windows = choose_kernel(avx2=_score_windows_avx2, portable=score_windows_portable)
