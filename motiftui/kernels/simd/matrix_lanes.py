"""The lowest-cost window of a sequence under sixteen matrices, one in each lane. LLVM lowers it for any CPU.

Sums saturate, so that NO_SITE, the cost of an unknown letter, survives them.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
NO_SITE = 65535
_UNROLL = 4


@intrinsic
def find_lowest_costs(_: Any, tables: Any, words: Any, windows: Any, step: Any, costs: Any, starts: Any) -> Any:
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
