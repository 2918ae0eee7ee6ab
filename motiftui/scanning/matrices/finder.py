"""The sites of many matrices that reach a p-value, found in one pass."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motiftui.model.gaps import expand_gap
from motiftui.model.matrices import WeightMatrix, log_odds
from motiftui.model.motif import Motif
from motiftui.model.results.hits import Hits
from motiftui.model.sequences import SequenceSet, offsets_of
from motiftui.scanning.anchors import holds_in, select_anchored
from motiftui.scanning.batches import Batch
from motiftui.scanning.matrices.sieve import Sieve
from motiftui.scanning.windows import TOLERANCE, Windows, select_best_gaps
from motiftui.stats.pvalues import ScoreDistribution, log10_qvalues, score_distribution

# As in FIMO, so that the two give the same sites.
_PSEUDOCOUNT = 0.1
_ASSUMED_SITES = 20
_SCORE_LEVELS = 1000


def site_weights(motif: Motif, background: NDArray[np.float64]) -> WeightMatrix:
    """Weights in bits, with FIMO's pseudocount: the more sites a motif rests on, the more an unseen letter costs."""
    sites = motif.site_count or _ASSUMED_SITES
    return log_odds(motif.matrix, background, _PSEUDOCOUNT / (sites + _PSEUDOCOUNT))


def site_distribution(motif: Motif, background: NDArray[np.float64]) -> ScoreDistribution:
    """Of the scores under the motif's weights, rounded as FIMO rounds them."""
    weights = site_weights(motif, background)
    levels_per_bit = _SCORE_LEVELS // max(weights.max() - np.floor(weights.min()), 1.0)
    return score_distribution(weights, background, 1 / levels_per_bit, motif.gap)


class MatrixFinder:
    """A motif's scores fall on a grid of levels, so p-values are looked up, and q-values follow from counts."""

    def __init__(
        self,
        motifs: Sequence[Motif],
        backgrounds: Sequence[NDArray[np.float64]],
        both_strands: Sequence[bool],
        pvalue: float,
        *,
        best_words: bool = False,
        any_score: bool = False,
        floor: float = -np.inf,
    ) -> None:
        """No site scores below `floor`. With `best_words`, a motif's best words are sites at any p-value.

        P-values are kept for the scores of sites alone, unless they are wanted for `any_score`.
        """
        self.motifs, self.both_strands = motifs, both_strands
        self.matrices: list[list[WeightMatrix]] = []  # of each motif, one for each length of its gap
        thresholds, tails, grids = [], [], []
        for motif, background in zip(motifs, backgrounds, strict=True):
            distribution = site_distribution(motif, background).of_rounded_weights(1.0 if any_score else pvalue)
            threshold = max(distribution.threshold(pvalue), floor)
            thresholds.append((min(threshold, distribution.best) if best_words else threshold) - TOLERANCE)
            tails.append(distribution.log10_tail().astype(np.float32))
            grids.append((distribution.best, distribution.step))
            self.matrices.append(expand_gap(distribution.weights, motif.gap))
        self.thresholds = np.array(thresholds)
        self.best_scores, self._steps = np.array(grids).reshape(-1, 2).T
        self._log10_tails = np.concatenate(tails)
        self._first_levels = offsets_of(np.array([len(each) for each in tails]))
        # Narrow matrices first, so that sites with one start come in order of end.
        rows = [(index, each) for index, matrices in enumerate(self.matrices) for each in matrices]
        rows.sort(key=lambda row: len(row[1]))
        self._motif_of = np.array([index for index, _ in rows])
        self._widths = np.array([len(each) for _, each in rows])
        strands = [both_strands[index] for index, _ in rows]
        self._sieve = Sieve.of([each for _, each in rows], self.thresholds[self._motif_of].tolist(), strands)
        self._distinct_widths, self._width_of = np.unique([motif.width for motif in motifs], return_inverse=True)
        self.widest = int(self._widths.max())
        self.anchors = {index: each.anchor for index, each in enumerate(motifs) if each.anchor}
        self.margin = None if self.anchors else self.widest  # an anchor needs its sequence whole

    def find_windows(self, sequences: SequenceSet, every_gap: bool = False) -> tuple[Windows, NDArray[np.int64]]:
        """Each window and strand that passes, in order of start, and its motif. Of a gap, the best length, or every."""
        starts, rows, strands, scores = self._sieve.search(sequences.codes)
        windows, motifs = Windows(starts, starts + self._widths[rows], strands, scores), self._motif_of[rows]
        kept = windows.end <= sequences.offsets[windows.sequence_indices(sequences) + 1]
        for index, anchor in self.anchors.items():
            own = np.flatnonzero(kept & (motifs == index))
            kept[own] = select_anchored(windows.take(own), sequences, anchor)
        for index in (index for index, motif in enumerate(self.motifs) if motif.gap and not every_gap):
            own = np.flatnonzero(kept & (motifs == index))
            kept[own] = False
            kept[own[select_best_gaps(windows.take(own))]] = True
        return windows.take(kept), motifs[kept]

    def find(self, batch: Batch) -> Hits:
        windows, motifs = self.find_windows(batch.sequences)
        owned = batch.select_owned(windows)
        windows, motifs = windows.take(owned), motifs[owned]
        return batch.locate(windows, motifs, self.log10_pvalues(motifs, windows.score))

    def log10_pvalues(self, motifs: NDArray[np.int64], scores: NDArray[np.float64]) -> NDArray[np.float32]:
        return self._log10_tails[self.levels(motifs, scores)]

    def levels(self, motifs: NDArray[np.int64], scores: NDArray[np.float64]) -> NDArray[np.int64]:
        """Where each score of each motif lies among the levels of them all, from 0 to `level_count`."""
        steps = (self.best_scores[motifs] - scores) / self._steps[motifs] + 1e-6
        return np.minimum(self._first_levels[motifs] + steps, self._first_levels[motifs + 1] - 1).astype(np.int64)

    @property
    def least_log10_pvalues(self) -> NDArray[np.float32]:
        """Of each motif's best word."""
        return self._log10_tails[self._first_levels[:-1]]

    @property
    def level_count(self) -> int:
        return len(self._log10_tails)

    def count_tests(self, batch: Batch) -> NDArray[np.int64]:
        """Each motif's windows and strands."""
        windows = batch.count_windows(self._distinct_widths.tolist())[self._width_of]
        for index, anchor in self.anchors.items():
            places = (batch.sequences.lengths - self.motifs[index].width + 1).clip(0)
            windows[index] = np.where(holds_in(anchor, batch.sequences), 1, places).sum()
        return windows * np.where(self.both_strands, 2, 1)

    def log10_qvalues(self, counts: NDArray[np.int64], tests: NDArray[np.int64]) -> NDArray[np.float64]:
        """Of each level, from the sites at each level and the tests of each motif."""
        cuts = self._first_levels[1:-1]
        parts = zip(np.split(self._log10_tails.astype(float), cuts), tests, np.split(counts, cuts), strict=True)
        return np.concatenate([log10_qvalues(*part) for part in parts])
