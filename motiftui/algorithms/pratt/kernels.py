"""Extending patterns to the right. A pattern's matches are held as the sorted positions of their last letters."""

from typing import Any

import numpy as np

from motiftui.kernels.jit import kernel


@kernel
def count_support(text: Any, sequence_of: Any, ends: Any, offsets: Any, gaps: int, support: Any) -> None:
    """Add to `support[pattern, letter, flexibility * gaps + least gap]` the sequences that hold that extension."""
    unknown, shapes = support.shape[1], support.shape[2]
    seen = np.zeros(shapes, np.int32)  # as bits, the letters after each gap in the present sequence
    for pattern in range(len(support)):
        for index in range(offsets[pattern], offsets[pattern + 1]):
            end = ends[index]
            for gap in range(gaps):
                letter = text[np.uint64(end + 1 + gap)]
                if letter == unknown:
                    break
                seen[gap] |= 1 << letter
            if index + 1 < offsets[pattern + 1] and sequence_of[ends[index + 1]] == sequence_of[end]:
                continue
            for shape in range(np.uint64(gaps), np.uint64(shapes - 1)):
                seen[shape] = seen[shape - np.uint64(gaps)] | seen[shape - np.uint64(gaps - 1)]
            for letter in range(unknown):
                for shape in range(shapes):
                    support[pattern, letter, shape] += seen[shape] >> letter & 1
            for gap in range(gaps):
                seen[gap] = 0


@kernel
def extend(text: Any, unknown: int, ends: Any, offsets: Any, children: Any, found: Any, counts: Any) -> int:
    """The ends of each child, a row of its parent, letter, least gap and flexibility. Returns their number."""
    filled = 0
    for child in range(len(children)):
        parent, wanted = children[child, 0], children[child, 1]
        least, flexibility = children[child, 2], children[child, 3]
        before, last = filled, -1
        for index in range(offsets[parent], offsets[parent + 1]):
            for gap in range(least + flexibility + 1):
                position = ends[index] + 1 + gap
                letter = text[np.uint64(position)]
                if letter == unknown:
                    break
                if gap >= least:
                    found[filled] = position
                    filled += (letter == wanted) & (position > last)
                    last = max(last, position)
        counts[child] = filled - before
    return filled
