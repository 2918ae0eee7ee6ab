"""Likelihood ratios of neighbouring windows, as products of entries of a table of words."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

TABLE_WORDS = 512
STEP = 8  # windows scored at once; `words` and `weights` are padded by as many zeros
TABLE_STRIDE = 2 * TABLE_WORDS


@intrinsic
def multiply_windows(
    _: Any, words: Any, word_length: Any, table: Any, weights: Any, start: Any, out: Any, at: Any
) -> Any:
    """Write the ratios of eight windows from `start` to out[at:], and return their sum.

    Both strands of a window share a two-lane vector, which LLVM lowers for any CPU.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, table, weights, out = (
            context.make_array(signature.args[index])(context, builder, arguments[index]) for index in (0, 2, 3, 5)
        )
        word_length, start, at = (arguments[index] for index in (1, 4, 6))
        integer, pair = start.type, ir.VectorType(ir.DoubleType(), 2)

        def element(array: Any, index: Any, offset: int) -> Any:
            return builder.gep(builder.gep(array.data, [index]), [integer(offset)])

        products = []
        for lane in range(STEP):
            weight = builder.fpext(builder.load(element(weights, start, lane)), pair.element)
            both = builder.insert_element(builder.insert_element(pair(None), weight, integer(0)), weight, integer(1))
            products.append(cgutils.alloca_once_value(builder, both))
        with cgutils.for_range(builder, builder.udiv(table.nitems, integer(TABLE_STRIDE))) as piece:
            entries = builder.bitcast(
                element(table, builder.mul(piece.index, integer(TABLE_STRIDE)), 0), pair.as_pointer()
            )
            position = builder.add(start, builder.mul(piece.index, word_length))
            for lane, product in enumerate(products):
                word = builder.zext(builder.load(element(words, position, lane)), integer)
                entry = builder.load(builder.gep(entries, [word]), align=8)
                builder.store(builder.fmul(builder.load(product), entry), product)
        sums = [builder.load(product) for product in products]
        for lane, ratios in enumerate(sums):
            builder.store(ratios, builder.bitcast(element(out, at, 2 * lane), pair.as_pointer()), align=8)
        while len(sums) > 1:
            sums = [*sums[2:], builder.fadd(*sums[:2])]
        return builder.fadd(*(builder.extract_element(sums[0], integer(strand)) for strand in range(2)))

    return types.float64(words, types.int64, table, weights, types.int64, out, types.int64), generate
