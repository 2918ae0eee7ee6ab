"""Long repeats in the default search: found before any motif leads to them, and reported as one finding."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import find_best_segment
from motiftui.algorithms.common.repeats.profile import MIN_FAMILY, TILE_BITS, Repeat, trace_repeat
from motiftui.algorithms.discover.shared_words import find_shared_words
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, column_entropies
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import windows_to_sites
from motiftui.scanning.windows import drop_overlaps, find_windows

_ANCHOR = 12  # Chosen: the word by which a repeat is first noticed
_ANCHORS_TRIED = 3  # Budget
_MIN_REPORTED = 10  # Chosen: fewer copies are masked, but not reported


def find_commonest_repeat(sequences: SequenceSet, context: Context) -> Repeat | None:
    """From the long words that most sequences share."""
    starts, counts = find_shared_words(sequences, _ANCHOR, True)
    starts, counts = starts[counts >= MIN_FAMILY], counts[counts >= MIN_FAMILY]
    words = sequences.codes[starts[:, None] + np.arange(_ANCHOR)][np.argsort(-counts, kind="stable")]
    for word in words[_are_complex(words)][:_ANCHORS_TRIED]:
        windows = find_windows(WeightMatrix(np.eye(4)[word]), _ANCHOR - 1.5, sequences, True, context)
        repeat = trace_repeat(sequences, windows_to_sites(drop_overlaps(windows), sequences), _ANCHOR)
        if repeat and repeat.holds_most_sites and len(repeat.sites) >= MIN_FAMILY:
            return repeat
    return None


def describe_repeat(repeat: Repeat, sequences: SequenceSet, widths: range) -> Motif | None:
    """Its best-conserved stretch, if it has enough copies to be worth a mention."""
    if len(repeat.sites) < _MIN_REPORTED:
        return None
    uniform = np.full(4, 0.25)
    bits = column_entropies(repeat.profile, uniform)
    matrix = ProbabilityMatrix(repeat.profile[find_best_segment(bits, widths[-1:])])
    threshold = min(TILE_BITS, float(column_entropies(matrix, uniform).sum()))
    rule = Rule("matrix", threshold, "disjoint", sequences.alphabet.double_stranded)
    return Motif(spell_consensus(matrix, sequences.alphabet), sequences.alphabet, matrix, uniform, rule=rule)


def _are_complex(words: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which words, of shape (words, length), are far from any tandem repeat of up to four letters."""
    changes = [(words[:, period:] != words[:, :-period]).mean(axis=1) for period in range(1, 5)]
    return np.min(changes, axis=0) > 1 / 3
