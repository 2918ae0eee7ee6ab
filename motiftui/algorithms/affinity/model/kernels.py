"""Sums over the windows and words of sequences, and their transposes, which give gradients.

A row of `spans` is a sequence: the index of its first word, its number of windows, its first bin and its bin step.
"""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.occupancy import BIN_BITS, spread_affinities, sum_affinities

MARGIN = 11  # unknown letters on each side of a sequence, so that a window's centre reaches its ends
KNOWN_WORDS = 256  # words are numbered with these first
GAP_STEP = 2  # table t pairs a word with the one that starts GAP_STEP * t letters after its end
KMER_TABLES = 3
_FIRST_PAIR = 1  # the pairs of words that are summed start this far into the margin, and so reach both ends
BINS = 64  # of a window's place along its sequence; one more bin stands for any place
PAIR_COUNTS, RUN_COUNTS, STRETCHES = 16, 8, 8
COUNTS = PAIR_COUNTS + RUN_COUNTS + 4 * STRETCHES

Floats = NDArray[np.float32]
Words = NDArray[np.uint16]
Spans = NDArray[np.int64]


@kernel
def spell_words(codes: NDArray[np.uint8], offsets: NDArray[np.int64], numbers: Words, words: Words) -> None:
    """The number of the four-letter word at each place of each sequence and its margins. `words` starts all unknown."""
    for sequence in range(len(offsets) - 1):
        letters = codes[offsets[sequence] : offsets[sequence + 1]]
        out = words[offsets[sequence] - offsets[0] + 2 * MARGIN * sequence + MARGIN - 3 :]
        first = second = third = 4
        for place in range(len(letters) + 3):
            fourth = int(letters[place]) if place < len(letters) else 4
            out[place] = numbers[np.uint64(125 * first + 25 * second + 5 * third + fourth)]
            first, second, third = second, third, fourth


@kernel
def count_composition(codes: NDArray[np.uint8], offsets: NDArray[np.int64], spans: Spans, counts: Floats) -> None:
    """Dinucleotides, runs of three and of four, and the letters of each stretch of a sequence that has bins."""
    for row in range(len(spans)):
        letters, own = codes[offsets[row] : offsets[row + 1]], counts[row]
        place, step = spans[row, 2] + spans[row, 3] // 2, spans[row, 3]
        previous, run = 4, 0
        for code in letters:
            letter = int(code)
            run = (run + 1) * (letter == previous)
            if letter < 4:
                if previous < 4:
                    own[np.uint64(4 * previous + letter)] += 1
                own[np.uint64(PAIR_COUNTS + letter)] += run >= 2
                own[np.uint64(PAIR_COUNTS + 4 + letter)] += run >= 3
                if step:
                    stretch = (place >> BIN_BITS) * STRETCHES // BINS
                    own[np.uint64(PAIR_COUNTS + RUN_COUNTS + 4 * stretch + letter)] += 1
            previous, place = letter, place + step


@kernel
def sum_windows(words: Words, spans: Spans, tables: Floats, totals: Floats) -> None:
    for row in range(len(spans)):
        sum_affinities(words, spans[row, 0], spans[row, 1], spans[row, 2], spans[row, 3], tables, totals, row)


@kernel
def spread_windows(words: Words, spans: Spans, tables: Floats, weights: Floats, sums: Floats) -> None:
    for row in range(len(spans)):
        spread_affinities(words, spans[row, 0], spans[row, 1], spans[row, 2], spans[row, 3], tables, weights, row, sums)


@kernel(inline="always")
def _read_word(words: Words, place: int) -> np.uint64:
    """All the words with an unknown letter share one number."""
    return min(np.uint64(words[np.uint64(place)]), np.uint64(KNOWN_WORDS))


@kernel
def sum_pairs(words: Words, spans: Spans, tables: Floats, totals: Floats) -> None:
    """Sum the entries of `tables`, of shape (words, KMER_TABLES, words), for every pair of words in each sequence."""
    for row in range(len(spans)):
        total, first = 0.0, spans[row, 0] + _FIRST_PAIR
        for place in range(first, first + spans[row, 1] + MARGIN - 2):
            left, here = _read_word(words, place), np.float32(0)
            for table in range(KMER_TABLES):
                here += tables[left, table, _read_word(words, place + 4 + GAP_STEP * table)]
            total += float(here)
        totals[row] = total


@kernel
def spread_pairs(words: Words, spans: Spans, weights: Floats, sums: Floats) -> None:
    for row in range(len(spans)):
        weight, first = weights[row], spans[row, 0] + _FIRST_PAIR
        for place in range(first, first + spans[row, 1] + MARGIN - 2):
            left = _read_word(words, place)
            for table in range(KMER_TABLES):
                sums[left, table, _read_word(words, place + 4 + GAP_STEP * table)] += weight
