"""The best match of a substring among neighbouring windows, in byte scores. LLVM lowers it for any CPU."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from motiftui.kernels.simd.lanes import call

BLOCK = 64  # windows scored at once


@intrinsic
def best_key(_: Any, planes: Any, start: Any, steps: Any, seed: Any, biases: Any, block: Any) -> Any:
    """The highest key in a block: a window's score, then seven bits for its lane and strand.

    steps[seed, column, strand] says where in `planes` each load begins.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        planes, steps, biases = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 4)
        )
        start, seed, block = arguments[1::2]
        bytes_, shorts = (ir.VectorType(ir.IntType(bits), BLOCK) for bits in (8, 16))

        def load(array: Any, index: Any, vector: Any) -> Any:
            return builder.load(builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer()), align=1)

        def apply(name: str, result: Any, *values: Any) -> Any:
            return call(builder, f"llvm.{name}.v{BLOCK}i{values[0].type.element.width}", result, *values)

        width, two = builder.extract_value(steps.shape, 1), start.type(2)
        sums = [cgutils.alloca_once_value(builder, bytes_([0] * BLOCK)) for _ in range(2)]
        with cgutils.for_range(builder, width) as loop:
            pair = builder.mul(builder.add(builder.mul(seed, width), loop.index), two)
            for strand, total in enumerate(sums):
                step = builder.load(builder.gep(steps.data, [builder.add(pair, start.type(strand))]))
                scores = load(planes, builder.add(start, step), bytes_)
                builder.store(apply("uadd.sat", bytes_, builder.load(total), scores), total)
        forward, reverse = map(builder.load, sums)
        tags = builder.select(
            builder.icmp_unsigned(">", reverse, forward), *(shorts([*range(odd, 2 * BLOCK, 2)]) for odd in (1, 0))
        )
        scores = builder.zext(apply("umax", bytes_, forward, reverse), shorts)
        scores = builder.add(scores, load(biases, builder.mul(block, start.type(BLOCK)), shorts))
        scores = builder.shl(apply("smax", shorts, scores, shorts([0] * BLOCK)), shorts([7] * BLOCK))
        return builder.zext(apply("vector.reduce.umax", shorts.element, builder.or_(scores, tags)), start.type)

    return types.int64(planes, types.int64, steps, types.int64, biases, types.int64), generate
