"""The depth-first growth of patterns. A symbol is a letter or a class; the last symbol is the wildcard."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import lowest_bit

# A row of the stack. Its pattern is its parent's with SYMBOL at OFFSET; the columns before CHECKED are known to vary.
BEGIN, COUNT, SUPPORT, DEPTH, OFFSET, SYMBOL, CHECKED = range(7)
# A row of the output starts with BEGIN, COUNT, SUPPORT and DEPTH too. Its data are its symbols, then its positions.
WIDTH = 4


@kernel
def _shared_symbols(text: Any, symbols_of: Any, pool: Any, begin: int, end: int, offset: int, wanted: int) -> int:
    """Those of the wanted symbols that match every occurrence at this offset, as bits."""
    for index in range(begin, end):
        wanted &= symbols_of[text[pool[index] + offset]]
        if wanted == 0:
            break
    return wanted


@kernel
def grow_patterns(
    text: Any,
    sequence_of: Any,
    bounds: Any,
    symbols_of: Any,
    more_specific: Any,
    complement_of: Any,
    literals: int,
    window: int,
    quorum: int,
    by_sequence: bool,
    first_gap: int,
    steps: int,
    height: int,
    stack: Any,
    pool: Any,
    buckets: Any,
    sizes: Any,
    offsets: Any,
    pattern: Any,
    rows: Any,
    data: Any,
) -> tuple[int, Any, int, bool]:
    """Work through the stack for about so many steps, or until the output is full or the stack or pool may overflow.

    Returns the stack's height, the patterns written, the steps left, and whether the stack and pool had room.
    `complement_of` holds each symbol's complement, and is empty on one strand.
    """
    wildcard = len(more_specific) - 1
    unknown = len(symbols_of) - 2  # no match spans this code; the next is a letter that only a wildcard matches
    active = buckets[wildcard]
    written, filled = np.int64(0), np.int64(0)
    while height > 0 and steps > 0:
        node = stack[height - 1]
        begin, count, support, depth, last = node[BEGIN], node[COUNT], node[SUPPORT], node[DEPTH], node[OFFSET]
        end = begin + count
        if written == len(rows) or filled + last + 1 + count > len(data):
            break
        if height + window * wildcard > len(stack) or end + window * count * (wildcard - unknown + 1) > len(pool):
            return height, written, steps, False
        height -= 1
        steps -= 1 + count + last - node[CHECKED]
        offsets[depth - 1] = last
        for offset in range(offsets[depth - 2] + 1 if depth > 1 else 0, last):
            pattern[offset] = wildcard
        pattern[last] = node[SYMBOL]

        # If every occurrence agrees on more, inside or to the left, no pattern grown from this one is maximal.
        maximal = True
        for offset in range(node[CHECKED], last + 1):
            wanted = more_specific[pattern[offset]]
            if wanted != 0 and _shared_symbols(text, symbols_of, pool, begin, end, offset, wanted) != 0:
                maximal = False
                break
        if maximal and depth >= literals - 1:
            for back in range(1, window - offsets[literals - 2]):
                shared, blocked = more_specific[wildcard], False
                for index in range(begin, end):
                    letter = text[pool[index] - back]
                    shared &= symbols_of[letter]
                    blocked |= letter == unknown
                if blocked or shared != 0:
                    maximal = blocked
                    break
        if not maximal:
            continue

        # Up to L literals this is the scan. After that, it is convolution with each elementary pattern that
        # starts with the last L - 1 literals.
        farthest = window - literals + depth if depth < literals - 1 else offsets[depth - literals + 1] + window - 1
        top, active_count = end, count
        for index in range(count):
            active[index] = pool[begin + index]
        for offset in range(last + 1, (first_gap if depth == 1 else farthest) + 1):
            for symbol in range(wildcard):
                sizes[symbol] = 0
            kept = 0
            for index in range(active_count):
                position = active[index]
                letter = text[position + offset]
                if letter == unknown:
                    continue
                active[kept] = position
                kept += 1
                if letter > unknown:
                    continue
                buckets[letter, sizes[letter]] = position
                sizes[letter] += 1
                classes = symbols_of[letter] >> unknown
                while classes != 0:
                    symbol = unknown + lowest_bit(classes)
                    classes &= classes - 1
                    buckets[symbol, sizes[symbol]] = position
                    sizes[symbol] += 1
            steps -= active_count
            active_count = kept
            if active_count < quorum:
                break
            if depth == 1 and offset < first_gap:
                continue
            for symbol in range(wildcard):
                size = sizes[symbol]
                if size < quorum:
                    continue
                sequence_count, previous = 0, -1
                for index in range(size):
                    pool[top + index] = position = buckets[symbol, index]
                    sequence_count += sequence_of[position] != previous
                    previous = sequence_of[position]
                if by_sequence and sequence_count < quorum:
                    continue
                child = stack[height]
                child[BEGIN], child[COUNT], child[SUPPORT], child[DEPTH] = top, size, sequence_count, depth + 1
                child[OFFSET], child[SYMBOL], child[CHECKED] = offset, symbol, last + 1 if size == count else 0
                height += 1
                top += size
                maximal &= size < count
            if not maximal:
                break  # a later literal would leave this agreed column a wildcard
        if not maximal or depth < literals:
            continue

        # On both strands a pattern's reverse complement is found too: keep the one that favours the given strand.
        kept, forward_excess = 0, 0
        for index in range(begin, end):
            position = pool[index]
            duplicate = False
            if len(complement_of):
                mirror = bounds[sequence_of[position]] + bounds[sequence_of[position] + 1] - 2 - last - position
                forward_excess += 1 if position < mirror else -1
                duplicate = mirror < position
                offset = 0
                while duplicate and offset <= last:
                    duplicate = (
                        pattern[offset] == wildcard or symbols_of[text[mirror + offset]] >> pattern[offset] & 1 == 1
                    )
                    offset += 1
            data[filled + last + 1 + kept] = position
            kept += not duplicate
        for offset in range(last + 1):
            data[filled + offset] = pattern[offset]
            if forward_excess == 0 and len(complement_of):
                forward_excess = complement_of[pattern[last - offset]] - pattern[offset]
        if forward_excess >= 0 and kept >= quorum:
            row = rows[written]
            row[BEGIN], row[COUNT], row[SUPPORT], row[DEPTH], row[WIDTH] = filled, kept, support, depth, last + 1
            written += 1
            filled += last + 1 + kept
    return height, written, steps, True


@kernel
def fill_matrices(text: Any, rows: Any, data: Any, matrices: Any) -> None:
    """Write each pattern's letter frequencies into its rows of `matrices`, which are zeros and lie end to end."""
    top, size = 0, matrices.shape[1]
    for row in range(len(rows)):
        begin, count, width = rows[row, BEGIN], rows[row, COUNT], rows[row, WIDTH]
        for index in range(begin + width, begin + width + count):
            for offset in range(width):
                letter = text[data[index] + offset]
                if letter < size:
                    matrices[top + offset, letter] += 1
                else:
                    for letter in range(size):
                        matrices[top + offset, letter] += 1 / size
        for column in range(top, top + width):
            for letter in range(size):
                matrices[column, letter] /= count
        top += width
