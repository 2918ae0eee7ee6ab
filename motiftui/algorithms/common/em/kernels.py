"""Window scoring and the steps of EM, for any alphabet. analysis/mixture.py prepares their arguments.

A window's likelihood ratio is a product of table entries, one for each word of several letters that it holds.
A place is twice a window's index in the set's codes, plus one on the reverse strand.
Indices are unsigned in the hot loops, which spares numba's test for negative ones.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import uint64
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

OOPS, ZOOPS, ANR = range(3)
TABLE_WORDS = 512
STEP = 8  # windows scored at once; `words` and `weights` are padded by as many zeros
_STRIDE = 2 * TABLE_WORDS


@kernel
def fill_table(ratios: Floats, word_length: int, both_strands: bool, table: Floats) -> None:
    """table[piece, word, strand], flat: the product of `ratios` over one piece of a window."""
    width, size = ratios.shape
    for piece in range(len(table) // _STRIDE):
        base = piece * _STRIDE
        table[base] = 1.0
        table[base + 1] = 1.0 if both_strands else 0.0
        filled = 1
        for column in range(piece * word_length, (piece + 1) * word_length):
            for letter in range(size - 1, -1, -1):
                forward = ratios[column, letter] if column < width else 1.0
                reverse = ratios[width - 1 - column, size - 1 - letter] if column < width else 1.0
                for word in range(filled):
                    source, target = uint64(base + 2 * word), uint64(base + 2 * (letter * filled + word))
                    table[target] = table[source] * forward
                    table[target + uint64(1)] = table[source + uint64(1)] * reverse
            filled *= size


@intrinsic
def _eight_windows(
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
        with cgutils.for_range(builder, builder.udiv(table.nitems, integer(_STRIDE))) as piece:
            entries = builder.bitcast(element(table, builder.mul(piece.index, integer(_STRIDE)), 0), pair.as_pointer())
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


@kernel
def window_ratios(
    words: NDArray[np.uint16],
    word_length: int,
    table: Floats,
    weights: NDArray[np.float32],
    start: int,
    out: Floats,
    sums: Floats,
) -> None:
    """Fill `out` with the weighted ratios of the windows from `start` on, two strands each, STEP for each of `sums`."""
    for index in range(len(sums)):
        at = STEP * index
        sums[uint64(index)] = _eight_windows(words, word_length, table, weights, start + at, out, 2 * at)


@kernel
def _best_index(row: Floats, sums: Floats, steps: int, end: int) -> int:
    best = end - 1
    for step in range(steps):
        if sums[uint64(step)] > row[uint64(best)]:
            for index in range(2 * STEP * step, min(2 * STEP * (step + 1), end)):
                best = index if row[uint64(index)] > row[uint64(best)] else best
    return best


@kernel
def expect_sites(
    words: NDArray[np.uint16],
    word_length: int,
    table: Floats,
    weights: NDArray[np.float32],
    offsets: Integers,
    choices: Floats,
    width: int,
    model: int,
    rate: float,
    floor: float,
    row: Floats,
    sums: Floats,
    places: Integers,
    ratios: Floats,
    shares: Floats,
) -> tuple[int, float]:
    """The E step: list the places that hold a site with a chance (share) above about `floor`.

    Unless the model is ANR, each sequence lists at least its best place.
    `choices` counts each sequence's usable places. `rate` is the chance of a site in a sequence, or under ANR at a
    place. `row` and `sums` are scratch.
    Returns the length of the list and the log likelihood ratio of the sequences to the background.
    """
    found, likelihood = 0, 0.0
    for sequence in range(len(choices)):
        if choices[sequence] == 0:
            continue
        start = offsets[sequence]
        end = 2 * (offsets[sequence + 1] - start - width + 1)
        steps = (end - 1) // (2 * STEP) + 1
        window_ratios(words, word_length, table, weights, start, row, sums[:steps])
        total = 0.0
        for step in range(steps - 1):
            total += sums[uint64(step)]
        for index in range(2 * STEP * (steps - 1), end):  # the last step may run into the next sequence
            total += row[uint64(index)]
        if model == ANR:
            scale = rate / (1 - rate)
            likelihood += choices[sequence] * math.log(1 - rate) + scale * total
        else:
            evidence = 1 - rate + rate * total / choices[sequence] + 1e-300
            scale = rate / choices[sequence] / evidence
            likelihood += math.log(evidence)
        least = floor / scale
        if model != ANR:  # a long sequence spreads its one site thinly
            least *= max(min(1000 / choices[sequence], 1.0), 0.01)
        first = found
        for step in range(steps):
            if sums[uint64(step)] > least:
                for index in range(2 * STEP * step, min(2 * STEP * (step + 1), end)):
                    places[uint64(found)], ratios[uint64(found)] = 2 * start + index, row[uint64(index)]
                    found += row[uint64(index)] > least
        if found == first and model != ANR:
            best = _best_index(row, sums, steps, end)
            places[found], ratios[found] = 2 * start + best, row[best]
            found += row[best] > 0
        left = first
        for index in range(first, found):
            shares[index] = scale * ratios[index]
            if model == ANR:  # overlapping places compete
                position, rivals, other = places[index] >> 1, 1.0, left
                while other < found and places[other] >> 1 < position + width:
                    if places[other] >> 1 > position - width:
                        rivals += scale * ratios[other]
                    else:
                        left += 1
                    other += 1
                shares[index] /= rivals
                likelihood += shares[index] * math.log(rivals) * rivals / (rivals - 1) - scale * ratios[index]
    return found, likelihood


@kernel
def tally(codes: NDArray[np.uint8], places: Integers, shares: Floats, counts: Floats) -> None:
    """The M step: add each place's share to counts[strand, column, letter], as read on the given strand."""
    for index in range(len(places)):
        start, strand, share = uint64(places[index] >> 1), uint64(places[index] & 1), shares[index]
        for column in range(counts.shape[1]):
            counts[strand, uint64(column), codes[start + uint64(column)]] += share
