"""Models that score alleles. Ranking, tables and views know only `AlleleModel` and its effects."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from motiftui.analyses.variants.alleles import Alleles
from motiftui.analyses.variants.kernels import score_changes
from motiftui.model.sequences import offsets_of
from motiftui.scanning.matrices.finder import MatrixFinder
from motiftui.scanning.matrices.sieve import stack_strands
from motiftui.scanning.windows import TOLERANCE

# What a variant does to one motif. Each pair is of the reference allele, then the alternate. The start, width and
# strand are those of the allele's best site, in its sequence of `Alleles`. A model without p-values gives NaN.
EFFECT = np.dtype(
    [
        ("variant", "<i4"),
        ("motif", "<i4"),
        ("score", "<f4", 2),
        ("log10_pvalue", "<f4", 2),
        ("is_site", "?", 2),
        ("start", "<i2", 2),
        ("width", "<i2", 2),
        ("strand", "i1", 2),
        ("shown", "i1"),  # the allele with the better site
    ]
)
Effects = NDArray[Any]


class AlleleModel(Protocol):
    flank: int  # the letters that it needs on each side of a change

    def score(self, alleles: Alleles) -> Effects:
        """The effects that are worth listing. Threads call this at once, each with its own batch."""


class MatrixModel:
    """An allele's score is that of its best window over the change. One of the two alleles must have a site."""

    def __init__(self, finder: MatrixFinder) -> None:
        self._finder, self.flank = finder, finder.widest - 1
        stranded = [
            stack_strands(each, both)
            for matrices, both in zip(finder.matrices, finder.both_strands, strict=True)
            for each in matrices
        ]
        self._layout = (
            np.concatenate(stranded),
            offsets_of(np.array([len(each) for each in stranded])),
            offsets_of(np.array([len(each) for each in finder.matrices])),
        )

    def score(self, alleles: Alleles) -> Effects:
        effects = self.score_sites(alleles, *self._find_candidates(alleles))
        ref, alt = effects["score"].T
        changed = np.isfinite(ref + alt) & ~np.isclose(ref, alt, 0, TOLERANCE)
        return effects[changed & effects["is_site"].any(axis=1)]

    def score_sites(self, alleles: Alleles, variants: NDArray[np.int64], motifs: NDArray[np.int64]) -> Effects:
        """Of each of these variants on the motif beside it."""
        sequences = alleles.sequences
        both_alleles, twice = (2 * variants[:, None] + [0, 1]).ravel(), motifs.repeat(2)
        scores, places = np.empty(len(twice)), np.zeros((len(twice), 3), np.int64)
        changes = sequences.codes, sequences.offsets, alleles.starts, alleles.ends
        score_changes(*changes, *self._layout, both_alleles, twice, scores, places)
        effects = np.empty(len(variants), EFFECT)
        effects["variant"], effects["motif"], effects["score"] = variants, motifs, scores.reshape(-1, 2)
        effects["log10_pvalue"] = self._finder.log10_pvalues(twice, scores).reshape(-1, 2)
        effects["is_site"] = (scores >= self._finder.thresholds[twice]).reshape(-1, 2)
        effects["start"], effects["width"], effects["strand"] = places.T.reshape(3, -1, 2)
        effects["shown"] = effects["score"].argmax(axis=1)
        return effects

    def _find_candidates(self, alleles: Alleles) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each variant and motif that has a site over the change."""
        windows, motifs = self._finder.find_windows(alleles.sequences, every_gap=True)
        indices = windows.sequence_indices(alleles.sequences)
        origins = alleles.sequences.offsets[indices]
        covers = (windows.start - origins < alleles.ends[indices]) & (windows.end - origins > alleles.starts[indices])
        pairs = np.sort((indices[covers] // 2) << 32 | motifs[covers])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return pairs >> 32, pairs & 0xFFFFFFFF
