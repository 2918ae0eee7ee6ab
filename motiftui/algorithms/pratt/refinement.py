"""Pratt's second phase: letters and classes take the place of wildcards, and extend the ends."""

import numpy as np

from motiftui.algorithms.common.strand_text import StrandText
from motiftui.algorithms.pratt.pattern import Component, Floats, Integers, Pattern, class_information, find_matches

FLANK = 3  # how far past an end the next component may lie

_MOST_MATCHES = 50_000


def refine_pattern(
    pattern: Pattern, text: StrandText, background: Floats, classes: Integers, quorum: int, flank: int, max_width: int
) -> tuple[Pattern, int]:
    """Adds the most informative component that keeps the quorum, while there is one. Also gives the support."""
    found = find_matches(pattern, text)
    ordinal = np.arange(len(found)) - np.searchsorted(text.sequence_of[found[:, 0]], text.sequence_of[found[:, 0]])
    found = found[ordinal < max(_MOST_MATCHES // len(text.sequences), 10)]  # repeats add work, but no support
    while True:
        gaps = np.diff(found, axis=1) - 1
        least, most = gaps.min(axis=0).tolist(), gaps.max(axis=0).tolist()
        reach = min(flank, max_width - sum(most) - found.shape[1])
        columns = [(index, step) for index, gap in enumerate(least) if gap == most[index] for step in range(1, gap + 1)]
        columns += [end for step in range(1, reach + 1) for end in ((len(least), step), (0, -step))]
        anchors, steps = np.array(columns, np.int64).reshape(-1, 2).T
        positions = np.clip(found[:, anchors] + steps, 0, len(text.codes) - 1)
        joined = text.segments[positions] == text.segments[found[:, :1]]
        letters = np.where(joined, 1 << text.codes[positions].astype(np.int32), 0)
        firsts = np.flatnonzero(np.diff(text.sequence_of[found[:, 0]], prepend=-1))
        seen = np.bitwise_or.reduceat(letters, firsts)
        support = np.count_nonzero(seen[..., None] & classes.astype(np.int32), axis=0)
        column, kind = np.nonzero(support >= quorum)
        if len(column) == 0:
            break
        used = np.bitwise_or.reduce(seen)[column] & classes[kind]
        best = np.lexsort((-support[column, kind], -class_information(used, background).round(9)))[0]
        index = column[best]
        found = np.insert(found, anchors[index] + (steps[index] > 0), positions[:, index], axis=1)[
            letters[:, index] & used[best] > 0
        ]
    used = np.bitwise_or.reduce(1 << text.codes[found].astype(np.int64))
    return tuple(map(Component, used.tolist(), [0, *least], [0, *most])), len(firsts)
