"""The affinities of a sequence's windows for several matrices at once: a matrix and strand in each vector lane.

`tables` has shape (pieces + 1, words, LANES). A window's affinity is the product of an entry for each of its pieces,
which are words that start STRIDE letters apart, and of the last table's entry for the window's bin of position. Window
i is in bin (first_bin + i * bin_step) >> BIN_BITS. LLVM lowers the vectors for any CPU.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
PIECES = 7
STRIDE = 3
WORDS = 5**4  # of four letters, any of which may be unknown
BIN_BITS = 32

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _point_to_row(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _visit_windows(
    context: Any, builder: Any, signature: Any, arguments: Any, visit: Callable[[Any, list[Any]], None]
) -> None:
    """Emit a loop that hands `visit` each window's affinities, and the rows of `tables` that they are products of."""
    words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    start, count, first_bin, bin_step = arguments[1:5]
    integer = start.type
    tables = _point_to_row(context, builder, signature.args[5], arguments[5], integer(0))
    with cgutils.for_range(builder, count) as window:
        here = builder.gep(words, [builder.add(start, window.index)])
        rows = [builder.zext(builder.load(builder.gep(here, [integer(STRIDE * k)])), integer) for k in range(PIECES)]
        rows.append(builder.lshr(builder.add(first_bin, builder.mul(window.index, bin_step)), integer(BIN_BITS)))
        rows = [builder.add(row, integer(WORDS * piece)) for piece, row in enumerate(rows)]
        factors = [builder.load(builder.gep(tables, [row]), align=4) for row in rows]
        while len(factors) > 1:
            factors = [*factors[2:], builder.fmul(*factors[:2])]
        visit(factors[0], rows)


@intrinsic
def sum_affinities(
    _: Any, words: Any, start: Any, count: Any, first_bin: Any, bin_step: Any, tables: Any, totals: Any, row: Any
) -> Any:
    """Write the sum over `count` windows from `start` to totals[row]."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total = cgutils.alloca_once_value(builder, _VECTOR(None))

        def add(affinities: Any, rows: list[Any]) -> None:
            builder.store(builder.fadd(builder.load(total), affinities), total)

        _visit_windows(context, builder, signature, arguments, add)
        builder.store(builder.load(total), _point_to_row(context, builder, signature.args[6], *arguments[6:]), align=4)
        return context.get_dummy_value()

    return types.none(words, *[types.int64] * 4, tables, totals, types.int64), generate


@intrinsic
def spread_affinities(
    _: Any,
    words: Any,
    start: Any,
    count: Any,
    first_bin: Any,
    bin_step: Any,
    tables: Any,
    weights: Any,
    row: Any,
    sums: Any,
) -> Any:
    """Add each window's affinities, times weights[row], to `sums` at each entry of `tables` that the window uses."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        weights = builder.load(_point_to_row(context, builder, signature.args[6], *arguments[6:8]), align=4)
        sums = _point_to_row(context, builder, signature.args[8], arguments[8], arguments[7].type(0))

        def add(affinities: Any, rows: list[Any]) -> None:
            weighted = builder.fmul(affinities, weights)
            for each in rows:
                place = builder.gep(sums, [each])
                builder.store(builder.fadd(builder.load(place, align=4), weighted), place, align=4)

        _visit_windows(context, builder, signature, arguments, add)
        return context.get_dummy_value()

    return types.none(words, *[types.int64] * 4, tables, weights, types.int64, sums), generate
