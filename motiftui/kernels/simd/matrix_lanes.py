"""The lowest-cost window of a sequence under 16 or 32 matrices, one in each lane. LLVM lowers it for any CPU.

Sums saturate, so that NO_SITE, the cost of an unknown letter, survives them.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from motiftui.kernels.simd.lanes import call

FEW_LANES, MANY_LANES = 16, 32
NO_SITE = 65535
MAX_WINDOWS = 1 << 15  # in one call, as their places are counted in 16 bits
_UNROLL = 4


def _for_lanes(lanes: int) -> Any:
    vector, wide = ir.VectorType(ir.IntType(16), lanes), ir.VectorType(ir.IntType(32), lanes)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        tables, words, costs, starts = (
            context.make_array(signature.args[index])(context, builder, values[index]) for index in range(4)
        )
        sequence, base, start_at, windows, step = values[4:]
        origin = builder.add(base, start_at)
        index = windows.type
        groups, entries, _ = cgutils.unpack_tuple(builder, tables.shape)
        rows = builder.bitcast(tables.data, vector.as_pointer())
        least = cgutils.alloca_once_value(builder, vector([NO_SITE] * lanes))
        where, here = (cgutils.alloca_once_value(builder, vector([0] * lanes)) for _ in range(2))
        with cgutils.for_range_slice(builder, origin, builder.add(origin, windows), index(_UNROLL)) as (start, _):
            sums = [cgutils.alloca_once_value(builder, vector([0] * lanes)) for _ in range(_UNROLL)]
            with cgutils.for_range(builder, groups) as group:
                table = builder.gep(rows, [builder.mul(group.index, entries)])
                first = builder.gep(words.data, [builder.add(start, builder.mul(group.index, step))])
                for shift, total in enumerate(sums):
                    word = builder.zext(builder.load(builder.gep(first, [index(shift)])), index)
                    row = builder.load(builder.gep(table, [word]), align=2)
                    builder.store(call(builder, f"llvm.uadd.sat.v{lanes}i16", vector, builder.load(total), row), total)
            for total in sums:
                better = builder.icmp_unsigned("<", builder.load(total), builder.load(least))
                builder.store(builder.select(better, builder.load(total), builder.load(least)), least)
                builder.store(builder.select(better, builder.load(here), builder.load(where)), where)
                builder.store(builder.add(builder.load(here), vector([1] * lanes)), here)
        offset = builder.insert_element(wide(None), builder.trunc(start_at, wide.element), index(0))
        found = builder.add(builder.zext(builder.load(where), wide), builder.shuffle_vector(offset, offset, wide(None)))
        cost, place = (
            builder.gep(builder.bitcast(array.data, kind.as_pointer()), [sequence])
            for array, kind in ((costs, vector), (starts, wide))
        )
        better = builder.icmp_unsigned("<", builder.load(least), builder.load(cost, align=2))
        builder.store(builder.select(better, builder.load(least), builder.load(cost, align=2)), cost, align=2)
        builder.store(builder.select(better, found, builder.load(place, align=4)), place, align=4)

    @intrinsic
    def find(
        _: Any, tables: Any, words: Any, costs: Any, starts: Any, row: Any, base: Any, first: Any, count: Any, step: Any
    ) -> Any:
        """Lowers `costs[row]` to any sum(tables[g, words[base + start + g * step]] over g) that is less, and notes the
        start. It tries `count` starts from `first`, and up to three more."""
        return types.void(tables, words, costs, starts, *[types.intp] * 5), build

    return find


find_lowest_of_few, find_lowest_of_many = _for_lanes(FEW_LANES), _for_lanes(MANY_LANES)
