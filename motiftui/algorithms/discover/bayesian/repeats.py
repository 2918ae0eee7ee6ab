"""Long repeats, such as Alu elements and duplicated genes, whose pieces would outscore any binding site."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.sequences import SequenceSet, complement

_BLOCK = 20_000  # pairs that are extended at once


def mask_repeats(sequences: SequenceSet, min_length: int) -> SequenceSet:
    """Nucleotide sequences with every copy but the first of a repeat masked, on either strand.

    Repeats are found by seed and extend: a shared word is extended both ways without gaps.
    """
    unknown, reach, word_length = sequences.alphabet.unknown, SETTINGS.repeat_reach, SETTINGS.repeat_word
    forward = np.insert(sequences.codes, np.repeat(sequences.offsets, reach), unknown)  # spaced, so none is overrun
    codes = np.concatenate([forward, complement(forward[::-1], unknown)])
    windows = sliding_window_view(codes, word_length)
    positions = np.flatnonzero(windows.max(axis=1) < unknown)
    words = windows[positions] @ 4 ** np.arange(word_length)
    order = np.lexsort((np.minimum(positions, len(codes) - positions), words))
    positions, words = positions[order], words[order]

    coverage_changes = np.zeros(len(codes) + 1, np.int64)
    for lag in range(1, SETTINGS.repeat_neighbours + 1):
        later = np.flatnonzero((words[lag:] == words[:-lag]) & (positions[lag:] < len(forward))) + lag
        for block in np.array_split(later, len(later) // _BLOCK + 1):
            starts, ends, scores = _extend_matches(codes, unknown, positions[block], positions[block - lag])
            is_repeat = (scores >= SETTINGS.min_repeat_score) & (ends - starts >= min_length)
            np.add.at(coverage_changes, starts[is_repeat], 1)
            np.add.at(coverage_changes, ends[is_repeat], -1)
    covered = coverage_changes.cumsum()[:-1] > 0
    covered = (covered | covered[::-1])[: len(forward)]
    spacing = reach * np.repeat(np.arange(1, len(sequences) + 1), sequences.lengths)
    is_masked = covered[np.arange(len(sequences.codes)) + spacing]
    return sequences.with_codes(np.where(is_masked, np.uint8(unknown), sequences.codes))


def _extend_matches(
    codes: NDArray[np.uint8], unknown: int, later: NDArray[np.int64], earlier: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]]:
    """For each pair of positions, the start, end and score of the best ungapped alignment through the later one."""
    reach = SETTINGS.repeat_reach
    contexts = sliding_window_view(codes, 2 * reach + SETTINGS.repeat_word)
    letters = contexts[later - reach]
    matches = (letters == contexts[earlier - reach]) & (letters < unknown)
    scores = np.where(matches, np.float32(1), np.float32(-SETTINGS.repeat_mismatch_penalty))
    left, right = scores[:, reach::-1].cumsum(axis=1), scores[:, reach + 1 :].cumsum(axis=1)
    return later - left.argmax(axis=1), later + 2 + right.argmax(axis=1), left.max(axis=1) + right.max(axis=1)
