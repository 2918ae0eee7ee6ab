"""Matrices for each fold of a cross-validation, fitted without that fold's sequences."""

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.em.mixture import Mixture
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.algorithms.common.em.starts import StartScreen, SubstringSampler
from motiftui.datasets.controls import sample_sequences
from motiftui.model.matrices import ProbabilityMatrix, log_odds
from motiftui.model.motif import Motif
from motiftui.model.sequences import SequenceSet, complement
from motiftui.runtime.context import Context
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.scanning.windows import find_best_windows
from motiftui.stats.priors import Prior

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_TRAINING_LETTERS = 30_000
_SUBSTRINGS = 1000
_ITERATIONS = 8
_WIDEST_SEARCH = 30


def refit_matrices(
    motifs: list[Motif],
    has_site: NDArray[np.bool_],
    targets: SequenceSet,
    folds: Integers,
    both_strands: bool,
    context: Context | None,
) -> Floats:
    """Each motif's matrix from its best sites in the other folds; shape (folds, motifs, width, letters).

    The motifs have one width, and `has_site` has shape (motifs, sequences). The search chose those sites with every
    fold in view, so these matrices are a fair test only of a motif that stands out from all that chance would offer.
    """
    width, size, fold_count = motifs[0].width, targets.alphabet.size, int(folds.max()) + 1
    weights = [log_odds(motif.matrix, motif.background) for motif in motifs]
    best = best_sites(weights, targets, both_strands, context)
    starts, reverse, fits = best.starts + targets.offsets[:-1], best.reverse, np.isfinite(best.scores)
    lengths = np.full(starts.shape, width)
    splits = np.full(len(motifs), width)  # the columns from here on are counted back from the site's end
    for row, motif in enumerate(motifs):
        if motif.gap:
            found = find_best_windows(weights[row], targets, both_strands, gap=motif.gap)
            starts[row], reverse[row], lengths[row] = found.start, found.strand < 0, found.end - found.start
            fits[row], splits[row] = np.isfinite(found.score), motif.gap.end

    rows, sequences = np.nonzero(has_site & fits)
    length, flipped = lengths[rows, sequences, None], reverse[rows, sequences]
    columns = np.arange(width)
    places = columns + np.where(columns >= splits[rows, None], length - width, 0)
    places = np.where(flipped[:, None], length - 1 - places, places)
    letters = targets.codes.take(starts[rows, sequences, None] + places, mode="clip")
    if both_strands:
        letters[flipped] = complement(letters[flipped], size)
    cells = ((folds[sequences] * len(motifs) + rows)[:, None] * width + columns) * (size + 1) + letters
    shape = (fold_count, len(motifs), width, size + 1)
    counts = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)[..., :size].astype(float)
    matrices = Prior(targets.alphabet, motifs[0].background).matrix(counts.sum(axis=0) - counts)
    for row, motif in enumerate(motifs):  # a spacer or an ignored column stays as it is
        matrices[:, row, np.abs(motif.matrix - motif.background).max(axis=1) < 1e-6] = motif.background
    return matrices


def search_matrices(
    targets: SequenceSet, folds: Integers, width: int, both_strands: bool, background: Floats, seed: int
) -> Floats:
    """For each fold, the matrix that a quick EM search finds in the other folds; shape (folds, 1, width, letters).

    It starts from their own substrings, so it owes nothing to the fold or to the search whose motif is being scored.
    """
    rng, prior, width = (
        np.random.default_rng([seed, width]),
        Prior(targets.alphabet, background),
        min(width, _WIDEST_SEARCH),
    )
    matrices = np.tile(background, (int(folds.max()) + 1, 1, width, 1))
    for fold, matrix in enumerate(matrices):
        others = np.flatnonzero(folds != fold)
        if targets.lengths[others].max(initial=0) >= width:
            training = sample_sequences(targets.subset(others), _TRAINING_LETTERS, seed)
            matrix[0] = _search_matrix(WindowRatios(training, both_strands, background), prior, width, rng)
    return matrices


def _search_matrix(windows: WindowRatios, prior: Prior, width: int, rng: np.random.Generator) -> ProbabilityMatrix:
    limit = max(_SUBSTRINGS * _TRAINING_LETTERS // max(len(windows.sequences.codes), _TRAINING_LETTERS), 8)
    if not windows.place_totals(width).any():
        return prior.matrix(np.zeros((width, len(prior.background))))
    substrings = SubstringSampler(windows, windows, limit, rng).of_width(width)
    (start,) = StartScreen(windows, prior, np.arange(width), "oops", False).best_starts(substrings)
    return (
        Mixture(windows, prior, "zoops").fit(prior.matrix(start.counts), len(windows.sequences) / 2, _ITERATIONS).matrix
    )
