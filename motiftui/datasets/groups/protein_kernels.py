"""Ungapped alignments between proteins, from a shared word and its extension."""

import numpy as np
from numpy.typing import NDArray

from motiftui.datasets.groups.kernels import Codes, Integers, extend, periodic_bits
from motiftui.kernels.jit import kernel

_MIN_BITS, _MIN_LENGTH = 20.0, 22  # of a segment that is kept
MOTIF_WIDTH = 20
_USUAL_PAIR_BITS = -0.4  # the mean score of unrelated residues, in proteins of ordinary composition
_BIAS_FACTOR = 1.5  # an extension also picks the luckiest part of a biased stretch


@kernel
def _bias_bits(codes: Codes, scores: NDArray, here: int, there: int, length: int, counts: NDArray) -> float:
    """The score that a segment owes to a composition that both of its sides share. `counts` is scratch space."""
    counts[:] = 0
    aligned = total = 0.0
    for offset in range(length):
        counts[0, codes[here + offset]] += 1
        counts[1, codes[there + offset]] += 1
        aligned += scores[codes[here + offset], codes[there + offset]]
    for first in range(len(scores)):
        for second in range(len(scores)):
            total += counts[0, first] * counts[1, second] * scores[first, second]
    return _BIAS_FACTOR * max((total - aligned) / (length - 1) - _USUAL_PAIR_BITS * length, 0.0)


@kernel
def _summarise(codes: Codes, scores: NDArray, here: int, there: int, length: int) -> tuple:
    """A segment's identical letters, and the score and offset of its core: its best part as wide as a motif."""
    same = core = 0
    best = window = 0.0
    for offset in range(length):
        same += codes[here + offset] == codes[there + offset]
        window += scores[codes[here + offset], codes[there + offset]]
        if offset >= MOTIF_WIDTH:
            window -= scores[codes[here + offset - MOTIF_WIDTH], codes[there + offset - MOTIF_WIDTH]]
        if window > best:
            best, core = window, max(offset + 1 - MOTIF_WIDTH, 0)
    return same, best, core


@kernel
def find_segments(
    codes: Codes,
    offsets: Integers,
    owners: NDArray[np.int32],
    earlier: NDArray[np.int32],
    depth: int,
    scores: NDArray[np.float64],
    reach: NDArray[np.int32],
    cover: Codes,
    counts: NDArray[np.float64],
    segments: NDArray[np.float64],
) -> int:
    """Fill rows of `segments`: start, earlier start, length, identical letters, bits, bits beyond the core, its offset.

    `earlier[place]` is the previous place of the word at a place, or -1; `depth` of those are tried. `owners` has each
    letter's sequence. `reach` (by diagonal) and `cover` (by letter) start at zero. Returns the number of rows.
    """
    found = 0
    for place in range(len(codes)):
        start, end = offsets[owners[place]], offsets[owners[place] + 1]
        there = np.int64(place)
        for _ in range(depth):
            there = np.int64(earlier[there])
            if there < 0 or cover[place] >= depth or found == len(segments):
                break
            if there >= start or reach[place - there] > place:
                continue
            before = min(place - start, there - offsets[owners[there]])
            after = min(end - place, offsets[owners[there] + 1] - there)
            left_bits, left = extend(codes, scores, place - 1, there - 1, -1, -1, before)
            right_bits, right = extend(codes, scores, np.int64(place), there, 1, 1, after)
            reach[place - there] = place + right
            bits, length = left_bits + right_bits, left + right
            if bits < _MIN_BITS or length < _MIN_LENGTH:
                continue
            for covered in range(place, place + right):
                cover[covered] = min(cover[covered] + 1, depth)
            here, other = place - left, there - left
            same, motif_bits, core = _summarise(codes, scores, here, other, length)
            bias_bits = _bias_bits(codes, scores, here, other, length, counts)
            dull_bits = max(periodic_bits(codes, scores, here, length), bias_bits)
            if bits - dull_bits >= _MIN_BITS:
                row = segments[found]
                row[0], row[1], row[2], row[3] = here, other, length, same
                row[4], row[5], row[6] = bits - dull_bits, (bits - motif_bits) * (1 - dull_bits / bits), core
                found += 1
    return found


@kernel
def chain_words(codes: Codes, size: int, k: int, latest: NDArray[np.int32], earlier: NDArray[np.int32]) -> None:
    """Set `earlier` for the words of k known letters. `latest` is a hash table of -1, a power of two long."""
    word = run = 0
    words = size**k
    for place in range(len(codes)):
        run = run + 1 if codes[place] < size else 0
        word = (word * size + codes[place]) % words
        if run >= k:
            slot = word & (len(latest) - 1)
            earlier[place - k + 1] = latest[slot]
            latest[slot] = place - k + 1
