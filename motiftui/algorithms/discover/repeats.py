"""Long repeats, such as transposons, whose pieces would outscore any binding site.

Copies of a repeat are alike far beyond any motif's width, and binding sites are not. Once a few copies are aligned,
their profile finds the rest, however diverged.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.discriminative.contrast import count_site_letters, find_best_segment, site_letters
from motiftui.algorithms.discover.pieces import locate_sites
from motiftui.algorithms.discover.seeds import find_shared_words
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import ProbabilityMatrix, WeightMatrix, column_entropies, log_odds, to_probabilities
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.best_sites import best_sites
from motiftui.scanning.masks import mask_sites
from motiftui.scanning.windows import find_windows

_REACH = 150  # Chosen: letters on each side of a site, so an Alu's length in all
_FLANK = 36  # Chosen: letters beside a site in which copies are compared; a second motif fills too few of them
_MIN_IDENTITY = 0.65  # Chosen: of a copy to the others' consensus there
_MIN_COPY_SHARE = 0.3  # Chosen: of a motif's sites; with fewer, it is a motif that a repeat happens to hold
_MAX_SITES = 400  # Budget
_TILE = 32  # Chosen: the profile is searched for in pieces, too wide for a lone binding site to match
_TILE_BITS = 18  # Chosen: chance gives one match in 2 ** 18 or fewer
_MIN_TILE_BITS = 24  # Chosen: the relative entropy of a piece that is part of the repeat
_ANCHOR = 12  # Chosen: the word by which a repeat is first noticed
_ANCHORS_TRIED = 3  # Budget
_MIN_COPIES = 10  # Chosen: fewer are masked, but not reported
_OVERLAP_IDENTITY = 0.88  # Chosen: sequences as alike as this throughout are views of one locus
_MIN_OVERLAP = 0.6  # Chosen: of their letters


@dataclass(frozen=True)
class Repeat:
    profile: ProbabilityMatrix
    copies: int  # independent ones, among those that it was made from
    share: float  # of the sites that led to it, that lie in a copy

    def mask(self, sequences: SequenceSet, context: Context) -> SequenceSet:
        """With every match to a piece of the profile unknown, on either strand, and half a piece on each side."""
        starts = [np.empty(0, np.int64)]
        uniform = np.full(4, 0.25)
        for first in range(0, len(self.profile) - _TILE + 1, _TILE // 3):
            tile = ProbabilityMatrix(self.profile[first : first + _TILE])
            if column_entropies(tile, uniform).sum() >= _MIN_TILE_BITS:
                starts.append(find_windows(log_odds(tile, uniform), _TILE_BITS, sequences, True, context).start)
        return mask_sites(sequences, locate_sites(sequences, np.unique(np.concatenate(starts)), _TILE), _TILE // 2)

    def describe(self, sequences: SequenceSet, widths: range) -> Motif | None:
        """Its best-conserved stretch, if it has enough copies to be worth a mention."""
        if self.copies < _MIN_COPIES:
            return None
        uniform = np.full(4, 0.25)
        bits = column_entropies(self.profile, uniform)
        matrix = ProbabilityMatrix(self.profile[find_best_segment(bits, widths[-1:])])
        threshold = min(_TILE_BITS, float(column_entropies(matrix, uniform).sum()))
        rule = Rule("matrix", threshold, "disjoint", sequences.alphabet.double_stranded)
        return Motif(spell_consensus(matrix, sequences.alphabet), sequences.alphabet, matrix, uniform, rule=rule)


def find_commonest_repeat(sequences: SequenceSet, context: Context) -> Repeat | None:
    """From the long words that most sequences share."""
    starts, counts = find_shared_words(sequences, _ANCHOR, True)
    starts, counts = starts[counts >= _MIN_COPIES // 2], counts[counts >= _MIN_COPIES // 2]
    words = sequences.codes[starts[:, None] + np.arange(_ANCHOR)][np.argsort(-counts, kind="stable")]
    for word in words[_are_complex(words)][:_ANCHORS_TRIED]:
        weights = WeightMatrix(np.eye(4)[word])
        repeat = trace_repeat(sequences, weights, _ANCHOR - 1.5, True, context)
        if repeat and repeat.copies >= _MIN_COPIES:
            return repeat
    return None


def trace_repeat(
    sequences: SequenceSet, weights: WeightMatrix, threshold: float, both_strands: bool, context: Context
) -> Repeat | None:
    """The repeat that these sites lie in, if their flanks are alike as those of copies are."""
    found = best_sites([weights], sequences, both_strands, context)
    chosen = np.flatnonzero(found.scores[0] >= threshold)
    chosen = chosen[:: len(chosen) // _MAX_SITES + 1]
    rows = site_letters(sequences, found, 0, chosen, len(weights), _REACH)
    share = _find_copies(rows).sum() / max(len(rows), 1)
    if share < _MIN_COPY_SHARE:
        return None
    rows = _drop_overlaps(rows)
    rows = rows[_find_copies(rows)]
    if len(rows) < 2:
        return None
    counts = count_site_letters(rows, np.ones(len(rows)), 4)
    return Repeat(to_probabilities(counts, 0.3 + 0.01 * len(rows)), len(rows), float(share))


def _drop_overlaps(rows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Without each row that agrees with an earlier one nearly wherever both are known."""
    one_hot, known = np.eye(5, 4, dtype=np.float32)[rows].reshape(len(rows), -1), (rows < 4).astype(np.float32)
    overlaps = known @ known.T
    is_same = (one_hot @ one_hot.T >= _OVERLAP_IDENTITY * overlaps) & (
        overlaps >= _MIN_OVERLAP * known.sum(axis=1)[:, None]
    )
    return rows[~np.tril(is_same, -1).any(axis=1)]


def _find_copies(rows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Which sites agree, all along one flank, with the consensus of the others. A simple repeat there is no sign."""
    is_copy = np.zeros(len(rows), bool)
    for flank in (rows[:, _REACH - _FLANK : _REACH], rows[:, -_REACH : _FLANK - _REACH]):
        one_hot = np.eye(5, 4, dtype=np.float32)[flank]
        counts = one_hot.sum(axis=0)
        if _are_complex(counts.argmax(axis=1)[None])[0]:
            others = counts - one_hot
            agrees = (others.argmax(axis=2) == flank) & others.any(axis=2)
            is_copy |= agrees.sum(axis=1) >= _MIN_IDENTITY * np.maximum((flank < 4).sum(axis=1), 0.8 * _FLANK)
    return is_copy


def _are_complex(words: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which words, of shape (words, length), are far from any tandem repeat of up to four letters."""
    changes = [(words[:, period:] != words[:, :-period]).mean(axis=1) for period in range(1, 5)]
    return np.min(changes, axis=0) > 1 / 3
