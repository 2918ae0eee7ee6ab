"""Linking related sequences in one pass, as BLAST finds them: a shared word, then an ungapped extension.

A hash table holds only the latest place of each word, so the work is linear however many copies there are.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

Codes = NDArray[np.uint8]
Integers = NDArray[np.int64]

_X_DROP = 20.0  # bits below the best score at which an extension stops
_LONGEST_PERIOD = 6  # of the simple repeats that are no sign of common descent
_BEYOND_ANY_SITE = 50  # letters
_LONGEST_CHECKED = 1000  # letters of an alignment that are checked for such repeats
_MAX_FAILURES = 8  # long alignments of one sequence that may fail, as in a satellite, before it is passed over
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Criteria(NamedTuple):
    """What makes an alignment a link."""

    min_bits: float
    site_bits: float  # needed instead by an alignment that one long binding site and lucky flanks could make
    min_length: int  # or `short_coverage` of the shorter sequence, if that is less
    short_coverage: float
    min_coverage: float  # of the longer sequence
    min_identity: float
    margin: int  # letters beside a shared stretch that are flagged with it


@kernel
def find_root(parents: Integers, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def join(parents: Integers, first: int, second: int) -> None:
    """Union-find, with each group's lowest index as its root."""
    first, second = find_root(parents, first), find_root(parents, second)
    parents[max(first, second)] = min(first, second)


@kernel
def flatten(parents: Integers) -> None:
    for item in range(len(parents)):
        parents[item] = parents[parents[item]]


@kernel
def join_pairs(parents: Integers, pairs: Integers) -> None:
    """Join each pair, of shape (n, 2), and leave every item with its root."""
    for row in range(len(pairs)):
        join(parents, pairs[row, 0], pairs[row, 1])
    flatten(parents)


@kernel
def hash_sequences(codes: Codes, offsets: Integers, complements: Codes, both_strands: bool, hashes: NDArray) -> None:
    """Equal for identical sequences and, on both strands, for reverse complements."""
    for index in range(len(hashes)):
        forward = reverse = _MULTIPLIER
        start, end = offsets[index], offsets[index + 1]
        for step in range(end - start):
            forward = _mix(forward + np.uint64(codes[start + step]))
            reverse = _mix(reverse + np.uint64(complements[codes[end - 1 - step]]))
        hashes[index] = min(forward, reverse) if both_strands else forward


@kernel
def _mix(value: np.uint64) -> np.uint64:
    value *= _MULTIPLIER
    return value ^ (value >> np.uint64(29))


@kernel
def extend(codes: Codes, scores: NDArray, here: int, there: int, step: int, other_step: int, room: int) -> tuple:
    """The best score of an ungapped alignment of at most `room` letters from these places, and its length."""
    best = total = 0.0
    length = 0
    for offset in range(room):
        total += scores[codes[here + offset * step], codes[there + offset * other_step]]
        if total > best:
            best, length = total, offset + 1
        elif total < best - _X_DROP:
            break
    return best, length


@kernel
def periodic_bits(codes: Codes, scores: NDArray, start: int, length: int) -> float:
    """The score that a stretch owes to simple repeats: its best local alignment with itself, a few letters on."""
    best = 0.0
    checked = min(length, _LONGEST_CHECKED)
    for period in range(1, _LONGEST_PERIOD + 1):
        total = 0.0
        for place in range(start, start + checked - period):
            total = max(total + scores[codes[place], codes[place + period]], 0.0)
            best = max(best, total)
    return best * length / checked


@kernel
def _identity(codes: Codes, partners: Codes, start: int, other: int, other_step: int, length: int) -> float:
    same = 0
    for offset in range(length):
        same += codes[start + offset] == partners[codes[other + offset * other_step]]
    return same / length


@kernel
def link_sequences(
    codes: Codes,
    offsets: Integers,
    scores: NDArray[np.float64],
    partners: Codes,
    both_strands: bool,
    k: int,
    sampling: int,
    criteria: Criteria,
    table: NDArray[np.int32],
    parents: Integers,
    shared: NDArray[np.bool_],
) -> None:
    """Join, in `parents`, each sequence to the earlier ones that it aligns with.

    `scores[strand]` has shape (letters + 1, letters + 1), in bits, and `partners[strand]` gives the letter that pairs
    with each, for the same strand (0) and the opposite one (1). One word of `k` letters in `sampling` is a seed.
    `table`, whose length is a power of two, holds a seed's last place plus one, negated if its reverse was hashed.
    `shared`, unless it is empty, has a flag for each letter, which is set where the later sequence aligns.
    """
    size = scores.shape[1] - 1
    leading = size ** (k - 1)
    slots, skipped = np.uint64(len(table) - 1), np.uint64(sampling - 1)
    for index in range(len(parents)):
        start, end = offsets[index], offsets[index + 1]
        forward = reverse = run = failures = 0
        tried_diagonal, tried_until = 0, -1
        for place in range(start, end):
            code = np.int64(codes[place])
            if code == size:
                forward = reverse = run = 0
                continue
            if run >= k:
                forward -= np.int64(codes[place - k]) * leading
            forward = forward * size + code
            reverse = (reverse >> 2) + (3 - code) * leading  # used for nucleotides alone
            run += 1
            if run < k:
                continue
            flipped = both_strands and reverse < forward
            hashed = _mix(_mix(np.uint64(reverse if flipped else forward)))
            if (hashed >> np.uint64(48)) & skipped:
                continue
            entry = table[hashed & slots]
            table[hashed & slots] = -(place + 1) if flipped else place + 1
            there = abs(entry) - 1
            if entry == 0 or there >= start or failures == _MAX_FAILURES or (len(shared) and shared[place]):
                continue
            strand = int((entry < 0) != flipped)
            step = 1 - 2 * strand
            if strand:
                there -= k - 1  # the letter that pairs with the seed's last
            if _identity(codes, partners[strand], place - k + 1, there - step * (k - 1), step, k) < 1:
                continue
            diagonal = place - step * there
            if diagonal == tried_diagonal and place < tried_until:
                continue
            pair_scores = scores[strand]
            # Most seeds are chance. They are extended without regard to the other's ends, which cost a search.
            before, after = (there + 1, len(codes) - there - 1) if step > 0 else (len(codes) - there, there)
            left_bits, left = extend(codes, pair_scores, place, there, -1, -step, min(place - start + 1, before))
            room = min(end - place - 1, after)
            right_bits, right = extend(codes, pair_scores, place + 1, there + step, 1, step, room)
            tried_diagonal, tried_until = diagonal, place + right + 1
            if left_bits + right_bits < criteria.min_bits:
                continue
            other = np.searchsorted(offsets, there, side="right") - 1
            if len(shared) == 0 and find_root(parents, other) == find_root(parents, index):
                continue
            first, last = offsets[other], offsets[other + 1] - 1
            before, after = (there - first + 1, last - there) if step > 0 else (last - there + 1, there - first)
            left_bits, left = extend(codes, pair_scores, place, there, -1, -step, min(left, before))
            right_bits, right = extend(codes, pair_scores, place + 1, there + step, 1, step, min(right, after))
            length, lengths = left + right, (end - start, last - first + 1)
            if length < min(criteria.min_length, criteria.short_coverage * min(lengths)):
                continue
            if length < criteria.min_coverage * max(lengths):
                continue
            bits = left_bits + right_bits - periodic_bits(codes, scores[0], place - left + 1, length)
            identity = _identity(codes, partners[strand], place - left + 1, there - step * (left - 1), step, length)
            min_bits = criteria.site_bits if length < _BEYOND_ANY_SITE else criteria.min_bits
            if bits >= min_bits and identity >= criteria.min_identity:
                join(parents, index, other)
                shared[
                    max(place + 1 - left - criteria.margin, start) : min(place + 1 + right + criteria.margin, end)
                ] = True
            elif length > _LONGEST_CHECKED:
                failures += 1
