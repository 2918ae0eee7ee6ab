"""The best window of each sequence under sixteen matrices at once, one in each lane of a vector.

A matrix is held as costs: how far each letter falls short of its column's best. Sums saturate, so that NO_SITE, the
cost of an unknown letter, survives them. The vectors are LLVM's generic ones, which it lowers for any CPU.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

LANES = 16
NO_SITE = 65535
_UNROLL = 4
SLACK = 8  # how far past a sequence's last window the kernel reads


@intrinsic
def _cheapest(_: Any, tables: Any, words: Any, windows: Any, step: Any, costs: Any, starts: Any) -> Any:
    """For each lane, the least of sum(tables[g, words[start + g * step]] over g), and the first start that has it."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        tables, words, costs, starts = (
            context.make_array(signature.args[index])(context, builder, values[index]) for index in (0, 1, 4, 5)
        )
        windows, step = values[2:4]
        index, short, long = windows.type, ir.VectorType(ir.IntType(16), LANES), ir.VectorType(ir.IntType(32), LANES)
        add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(short, [short, short]), f"llvm.uadd.sat.v{LANES}i16"
        )
        groups, entries, _ = cgutils.unpack_tuple(builder, tables.shape)
        rows = builder.bitcast(tables.data, short.as_pointer())
        least = cgutils.alloca_once_value(builder, short([NO_SITE] * LANES))
        where, here = (cgutils.alloca_once_value(builder, long([0] * LANES)) for _ in range(2))
        with cgutils.for_range_slice(builder, index(0), windows, index(_UNROLL)) as (start, _):
            sums = [cgutils.alloca_once_value(builder, short([0] * LANES)) for _ in range(_UNROLL)]
            with cgutils.for_range(builder, groups) as group:
                table = builder.gep(rows, [builder.mul(group.index, entries)])
                first = builder.gep(words.data, [builder.add(start, builder.mul(group.index, step))])
                for shift, total in enumerate(sums):
                    word = builder.zext(builder.load(builder.gep(first, [index(shift)])), index)
                    row = builder.load(builder.gep(table, [word]), align=2)
                    builder.store(builder.call(add, [builder.load(total), row]), total)
            for total in sums:
                better = builder.icmp_unsigned("<", builder.load(total), builder.load(least))
                builder.store(builder.select(better, builder.load(total), builder.load(least)), least)
                builder.store(builder.select(better, builder.load(here), builder.load(where)), where)
                builder.store(builder.add(builder.load(here), long([1] * LANES)), here)
        builder.store(builder.load(least), builder.bitcast(costs.data, short.as_pointer()), align=2)
        builder.store(builder.load(where), builder.bitcast(starts.data, long.as_pointer()), align=4)

    return types.void(tables, words, types.intp, types.intp, costs, starts), build


@kernel
def cheapest_windows(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    unknown: int,
    tables: NDArray[np.uint16],
    step: int,
    narrowest: int,
    words: NDArray[np.uint8],
    costs: NDArray[np.uint16],
    starts: NDArray[np.int32],
) -> None:
    """`tables[g, word, lane]` is the cost of the g-th word of a window; a word is `step` letters, 1 or 3.

    `words` is scratch space for the longest sequence, the widest matrix and SLACK.
    """
    base = unknown + 1
    for sequence in range(len(offsets) - 1):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        length = len(letters)
        padded = length + len(tables) * step + SLACK
        beyond = words[length:padded]
        for position in range(length):
            words[position] = letters[position]
        for position in range(len(beyond)):
            beyond[position] = unknown
        if step == 3:
            for position in range(padded - 2):
                words[position] = (words[position] * base + words[position + 1]) * base + words[position + 2]
        _cheapest(tables, words, length - narrowest + 1, step, costs[sequence], starts[sequence])
