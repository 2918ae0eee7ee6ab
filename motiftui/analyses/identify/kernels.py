"""Tomtom's comparison of one query with a database (Gupta et al. 2007), with the complete scores of Tanaka et al. 2011.

Targets are sorted from widest to narrowest and stored position by position: column j of target t is at
`starts[j] + t`. So every inner loop runs along the targets. Unsigned indices spare numba's wrap-around.
"""

from typing import Any

import numpy as np
from numpy import uint64

from motiftui.kernels.jit import FAST_MATH, kernel

MAX_DISTANCE = 100  # between two columns
BINS = 104  # a multiple of the eight that are convolved at once
PLACEMENT_BITS = 14
_HALF = np.float32(0.5)


@kernel(fastmath=FAST_MATH)
def column_distances(
    query: Any, scales: Any, query_norms: Any, columns: Any, norms: Any, squares: Any, distances: Any
) -> None:
    """scale * |q - t|^2 / (norm of q + norm of t), rounded, for each query row and column. Letters come in fours."""
    for row in range(len(query)):
        scale, norm = scales[row], query_norms[row]
        if scale == 0:
            for index in range(columns.shape[1]):
                distances[row, index] = 0
            continue
        for letter in range(0, len(columns), 4):
            a, b, c, d = query[row, letter], query[row, letter + 1], query[row, letter + 2], query[row, letter + 3]
            for index in range(columns.shape[1]):
                da, db = columns[uint64(letter), index] - a, columns[uint64(letter + 1), index] - b
                dc, dd = columns[uint64(letter + 2), index] - c, columns[uint64(letter + 3), index] - d
                square = da * da + db * db + dc * dc + dd * dd
                if len(columns) > 4:
                    square += squares[index] if letter else np.float32(0)
                    squares[index] = square
                distances[row, index] = np.int32(scale * square / (norm + norms[index]) + _HALF)


@kernel
def distance_distributions(distances: Any, scales: Any, counts: Any, probabilities: Any, medians: Any) -> None:
    """Each query column's distribution of distances, over the strands, and its median. `counts` has eight rows."""
    width, total = len(probabilities), distances.shape[1]
    strands = len(distances) // width
    for column in range(width):
        if scales[column] == 0:  # all its distances are 0
            counts[0, 0] = strands * total
        for strand in range(strands if scales[column] else 0):
            row = uint64(len(distances) - 1 - column if strand else column)
            for index in range(0, total - 7, 8):  # eight tallies, so that no addition waits for the one before
                for lane in range(8):
                    counts[lane, distances[row, uint64(index + lane)]] += 1
            for index in range(total & -8, total):
                counts[0, distances[row, index]] += 1
        below = median = 0
        for distance in range(BINS):
            before = below
            for lane in range(8):
                below += counts[lane, distance]
                counts[lane, distance] = 0
            probabilities[column, distance] = (below - before) / (strands * total)
            median += 2 * below < strands * total
        medians[column] = medians[len(distances) - 1 - column if strands == 2 else column] = median


@kernel
def best_placements(distances: Any, medians: Any, starts: Any, strands: int, sums: Any, best: Any) -> None:
    """Each strand and target's best `score << PLACEMENT_BITS | placement`.

    A query column scores its median less its distance. Placements count down from the one where the query's
    last column faces the target's first.
    """
    width, widest = len(medians) // strands, len(starts) - 1
    for strand in range(strands):
        placement, strand_best = width + widest - 1, best[strand]
        for shift in range(1 - width, widest):
            placement -= 1
            first = shift if shift > 0 else 0
            reached = starts[first + 1] - starts[first]
            for position in range(first, shift + width if shift + width < widest else widest):
                row, start = uint64(strand * width + position - shift), starts[position]
                median = medians[row]
                for target in range(starts[position + 1] - start):
                    sums[target] += median - distances[row, uint64(start + target)]
            for target in range(reached):
                key = np.int32(sums[target] << PLACEMENT_BITS | placement)
                strand_best[target] = key if key > strand_best[target] else strand_best[target]
                sums[target] = 0


@kernel(fastmath=FAST_MATH)
def span_tails(probabilities: Any, medians: Any, floor: int, work: Any, tails: Any) -> None:
    """The chance that some span of query columns scores `floor + s` or more against random columns.

    `tails[0, length, s]` unites the spans that touch one end of the query, and `tails[1, length, s]` the others.
    `work` has two rows, for the distribution of a span's summed distance, which starts at `BINS`.
    """
    width, longest = len(medians), tails.shape[1] - 1
    for first in range(width):
        stop = first + longest if first + longest < width else width
        cut = 1 - floor  # no span from here reaches the floor with this distance
        for last in range(first, stop):
            cut += medians[last]
        for index in range(work.shape[1]):
            work[0, index] = work[1, index] = 0.0
        work[0, BINS] = 1.0
        size, top = 1, -floor
        for last in range(first, stop):
            old, new = work[(last - first) & 1], work[(last - first + 1) & 1]
            for index in range(size):
                new[uint64(BINS + index)] = 0.0
            for step in range(0, BINS, 8):
                row = probabilities[last]
                a, b, c, d = row[step], row[step + 1], row[step + 2], row[step + 3]
                e, f, g, h = row[step + 4], row[step + 5], row[step + 6], row[step + 7]
                if a + b + c + d + e + f + g + h > 0:
                    for index in range(size + 7 if size + 7 < cut - step else cut - step):
                        at = uint64(BINS - 7 + index)
                        new[uint64(BINS + step + index)] += (
                            a * old[at + uint64(7)]
                            + b * old[at + uint64(6)]
                            + c * old[at + uint64(5)]
                            + d * old[at + uint64(4)]
                            + e * old[at + uint64(3)]
                            + f * old[at + uint64(2)]
                            + g * old[at + uint64(1)]
                            + h * old[at]
                        )
            size = size + MAX_DISTANCE if size + MAX_DISTANCE < cut else cut
            top += medians[last]
            union_tail = tails[int((first == 0) == (last == width - 1)), last - first + 1]
            tail = 0.0
            for distance in range(top + 1):
                tail += new[uint64(BINS + distance)]
                union_tail[uint64(top - distance)] += tail * (1 - union_tail[uint64(top - distance)])


@kernel
def target_pvalues(tails: Any, width: int, strands: int, widths: Any, scores: Any, pvalues: Any) -> None:
    """The chance that a target of each width has some placement that scores as well; `scores` index `tails`."""
    for target in range(len(widths)):
        length, score = widths[target], scores[target]
        probability = 0.0
        for overlap in range(1, length + 1 if length < width else width):
            probability += tails[0, overlap, score] * (1 - probability)
        inside = tails[1, length if length < width else width, score]
        for _ in range(length - width + 1 if length > width else 1):
            probability += inside * (1 - probability)
        pvalues[target] = probability * (2 - probability) if strands == 2 else probability


@kernel
def choose_strands(query: Any, columns: Any, starts: Any, widths: Any, targets: Any, best: Any, chosen: Any) -> None:
    """Each of these targets' strand, offset and dot product with the centred `query`, which has both strands.

    Where a near palindrome scores the same on both, the higher product decides.
    """
    width, widest = query.shape[1], len(starts) - 1
    for hit in range(len(targets)):
        target = targets[hit]
        chosen[2, hit] = -np.inf
        for strand in range(len(best)):
            if best[strand, target] >> PLACEMENT_BITS < best[len(best) - 1 - strand, target] >> PLACEMENT_BITS:
                continue
            shift, product = widest - 1 - (best[strand, target] & ((1 << PLACEMENT_BITS) - 1)), 0.0
            for position in range(max(shift, 0), min(shift + width, widths[target])):
                for letter in range(query.shape[2]):
                    product += query[strand, position - shift, letter] * columns[letter, starts[position] + target]
            if product > chosen[2, hit] + 1e-9:
                chosen[0, hit] = 1 - 2 * strand
                chosen[1, hit] = shift + width - widths[target] if strand else -shift
                chosen[2, hit] = product
