"""One hard EM iteration from each of many substrings, scoring 64 windows at a time.

`planes` holds, for each letter, its score against every letter of the set, so a substring's score at 64 neighbouring
windows is a sum of unaligned loads.
"""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.substrings import best_key

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

BATCH = 16  # substrings scored while a block is in the cache
SCORE_LIMIT = 512  # a key is a score below this, then seven bits for the window's lane and strand


@kernel
def find_best_places(
    planes: NDArray[np.uint8],
    starts: Integers,
    groups: Integers,
    biases: NDArray[np.int16],
    steps: Integers,
    best: Integers,
) -> None:
    """best[substring, group], zero at first: the top score in the group's blocks, above 40 bits for its place."""
    for block in range(len(starts)):
        start, group = starts[block], uint64(groups[block])
        for seed in range(len(steps)):
            key = best_key(planes, start, steps, seed, biases, block)
            found = (key >> 7 << 40) + 2 * start + (key & 127)
            best[uint64(seed), group] = max(best[uint64(seed), group], found)


@kernel
def score_starts(
    best: Integers,
    codes: NDArray[np.uint8],
    log_weights: NDArray[np.float32],
    log_background: Floats,
    count_log_counts: Floats,
    site_counts: Integers,
    columns: Integers,
    palindrome: bool,
    scratch: Integers,
    counts: NDArray[np.int32],
    top_ratios: Floats,
    top_counts: NDArray[np.int32],
) -> None:
    """Align each substring's `site_counts[i]` best places, and keep at i the counts of the highest likelihood ratio.

    The log ratio is the sum over `columns` and letters of c ln(c / (n b)), for count c, n sites and background b,
    plus the sites' log weights. `count_log_counts[c]` is c ln c.
    `counts` is scratch, indexed by strand, column and letter.
    """
    _, width, size = counts.shape
    cells, ranks, order = counts.reshape(-1), scratch[:SCORE_LIMIT], scratch[SCORE_LIMIT:]
    for seed in range(len(best)):
        for score in range(SCORE_LIMIT):
            ranks[score] = 0
        for cell in range(len(cells)):
            cells[cell] = 0
        for found in best[seed]:
            ranks[uint64(found >> 40)] += 1
        usable, rank = best.shape[1] - ranks[0], 0
        for score in range(SCORE_LIMIT - 1, -1, -1):
            rank, ranks[uint64(score)] = rank + ranks[uint64(score)], rank
        for found in best[seed]:
            order[uint64(ranks[uint64(found >> 40)])] = found & (1 << 40) - 1
            ranks[uint64(found >> 40)] += 1

        sites, weight = 0, 0.0
        for level in range(len(site_counts)):
            while sites < min(site_counts[level], usable):
                position, strand = uint64(order[sites] >> 1), uint64(order[sites] & 1)
                weight += log_weights[position]
                for column in range(width):
                    counts[strand, uint64(column), codes[position + uint64(column)]] += 1
                sites += 1
            ratio, area = 0.0, width * size
            for column in columns:
                for letter in range(size):
                    cell = column * size + letter
                    count = cells[uint64(cell)] + cells[uint64(2 * area - 1 - cell)]
                    if palindrome:
                        count += cells[uint64(area - 1 - cell)] + cells[uint64(area + cell)]
                    ratio += count_log_counts[uint64(count)] - count * log_background[uint64(letter)]
            copies = 2 if palindrome else 1
            ratio = (ratio - len(columns) * count_log_counts[copies * sites]) / copies + weight
            if sites and ratio > top_ratios[level]:
                top_ratios[level] = ratio
                for cell in range(area):
                    top_counts[level, cell] = cells[cell] + cells[2 * area - 1 - cell]
