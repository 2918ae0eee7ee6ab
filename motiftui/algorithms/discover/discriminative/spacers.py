"""Two blocks at a distance that varies, as the halves of REST's or a nuclear receptor's site are.

A plain matrix holds one block, with the other missing, blurred, or at its commonest distance only. So each side of the
matrix, and its conserved core, serves in turn as an anchor: a word that follows the anchor's sites at several distances
starts the other block, and EM fits that block and the distances.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters, find_best_segment
from motiftui.algorithms.common.seeds import DUPLICATE_SEED_SIMILARITY
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast, site_letters
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.kernels.packed import number_words
from motiftui.model.gaps import Gap, insert_spacer
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, to_probabilities
from motiftui.stats.artefacts import shape_flag
from motiftui.stats.comparison.similarity import align
from motiftui.stats.deviances import poisson_deviances
from motiftui.stats.enrichment import optimize_thresholds

Floats = NDArray[np.float64]


def try_spacer(contrast: Contrast, candidate: Candidate) -> Candidate | None:
    """The candidate as two blocks with a variable spacer, if its sites show one and it still tells the sets apart."""
    matrix = candidate.matrix
    if not contrast.targets.alphabet.nucleic or len(contrast.widths) == 1 or shape_flag(matrix):
        return None
    bits = column_entropies(matrix, contrast.background)
    core = find_best_segment(bits - SETTINGS.min_core_bits, range(1, len(bits) + 1))
    parts = [(matrix[: core.stop], False), (matrix[core.start :], True)]  # each with whether the other comes before it
    if cut := _find_cut(bits[core]):
        parts += [(matrix[: core.start + cut], False), (matrix[core.start + cut :], True)]
    anchors = [(ProbabilityMatrix(part), backwards) for part, backwards in parts]
    found, in_controls = (
        contrast.scan([each for each, _ in anchors], s) for s in (contrast.targets, contrast.controls)
    )
    thresholds = optimize_thresholds(found.scores, in_controls.scores).threshold
    gapped = []
    for row, (anchor, backwards) in enumerate(anchors):
        chosen = np.flatnonzero(found.scores[row] >= thresholds[row])[: SETTINGS.spacer_sites]
        margin = SETTINGS.max_spacer + SETTINGS.spacer_word + SETTINGS.flank
        rows = site_letters(contrast.targets, found, row, chosen, len(anchor), margin)
        if backwards:  # read from right to left, so that the other block follows
            rows = rows[:, ::-1]
        if fit := _fit_blocks(np.ascontiguousarray(rows[:, margin:]), len(anchor), contrast.background):
            blocks, gap = fit
            if backwards:
                blocks, gap = blocks[::-1], gap.reversed(len(blocks) + gap.commonest)
            if len(blocks) + gap.commonest in contrast.widths and not _is_cluster(blocks, gap):
                gapped.append(contrast.evaluate(insert_spacer(blocks, gap, contrast.background), gap))
    best = max(gapped, key=lambda each: each.objective, default=None)
    if best is None or best.objective < SETTINGS.min_spacer_objective * candidate.objective:
        return None
    # A motif that repeats a few of its own letters can mimic other lengths, which then add next to nothing.
    fixed = contrast.evaluate(best.matrix)
    return best if fixed.objective < SETTINGS.max_one_length * best.objective else None


def _is_cluster(blocks: Floats, gap: Gap) -> bool:
    """Whether the blocks are one motif twice, at no distance in particular, as the sites on an RNA often are."""
    first, second = ProbabilityMatrix(blocks[: gap.start]), ProbabilityMatrix(blocks[gap.start :])
    is_diffuse = max(gap.probabilities) < 0.5 and gap.longest - gap.shortest > SETTINGS.max_repeat_spread
    return is_diffuse and align(first, second, False).similarity >= DUPLICATE_SEED_SIMILARITY


def _find_cut(bits: Floats) -> int | None:
    """Where the matrix is least conserved between two parts that could each be a block; ties go to the middle."""
    before = np.cumsum(bits)[:-1]
    balance = np.minimum(before, bits.sum() - before)
    allowed = np.flatnonzero(balance >= SETTINGS.min_block_bits / 2)
    if not len(allowed) or bits.sum() < 2 * SETTINGS.min_block_bits:
        return None
    costs = bits[:-1] + bits[1:] - 2 * balance / bits.sum()
    return int(allowed[costs[allowed].argmin()]) + 1


def _fit_blocks(rows: NDArray[np.uint8], width: int, background: Floats) -> tuple[Floats, Gap] | None:
    """From the anchor's sites, of this width, and the letters that follow them: both blocks' columns, and the gap."""
    following = np.ascontiguousarray(rows[:, width:])
    start = _find_mobile_word(following)
    if start is None:
        return None
    block, shares = start
    block, posteriors = _fit_distances(following, block, shares, background)
    distances = _keep_distances(posteriors)
    if len(distances) < 2:
        return None

    # The block grows to its full width, though not into the anchor, whose own edge may be spacer.
    first = to_probabilities(count_letters(rows[:, :width], 4, posteriors.sum(axis=1)), background)
    kept = _find_block(first, background)
    following, distances = np.ascontiguousarray(rows[:, kept.stop :]), distances + width - kept.stop
    shortest, posteriors = distances[0], np.pad(posteriors, ((0, 0), (width - kept.stop, 0)))
    posteriors[:, np.setdiff1d(np.arange(posteriors.shape[1]), distances)] = 0
    wide = _estimate_block(following, posteriors[:, shortest:], shortest + len(block) + SETTINGS.flank, background)
    second = _find_block(wide, background)
    shares = np.pad(posteriors[:, shortest:].mean(axis=0), (second.start, 0))[: SETTINGS.max_spacer + 1]
    block, posteriors = _fit_distances(following, wide[second], shares + 1 / len(rows), background)
    distances = _keep_distances(posteriors)
    bits = [column_entropies(ProbabilityMatrix(each), background).sum() for each in (first[kept], block)]
    if len(distances) < 2 or min(bits) < SETTINGS.min_block_bits or shape_flag(block):
        return None
    counts = posteriors[:, distances].sum(axis=0)
    if counts.sum() < SETTINGS.min_paired_share * len(rows) or counts.max() > SETTINGS.max_one_length * counts.sum():
        return None

    # A few sites with a shorter spacer must not turn columns that the rest conserve into spacer.
    commonest = distances[counts.argmax()]
    if (
        counts[distances < commonest].sum()
        < (1 - SETTINGS.max_one_length) * counts.sum()
        < counts[distances > commonest].sum()
    ):
        distances, counts = distances[distances >= commonest], counts[distances >= commonest]
    first = to_probabilities(count_letters(rows[:, : kept.stop + distances[0]], 4, posteriors.sum(axis=1)), background)
    grown = _find_block(first, background)
    lengths = distances + kept.stop - grown.stop
    return np.vstack([first[grown], block]), Gap.from_counts(
        grown.stop - grown.start, lengths.tolist(), counts.tolist()
    )


def _find_mobile_word(following: NDArray[np.uint8]) -> tuple[Floats, Floats] | None:
    """The word that is most enriched at its second-best distance, as a matrix, and its share at each distance."""
    length, distances = SETTINGS.spacer_word, SETTINGS.max_spacer + 1
    words = number_words(following[:, : distances + length - 1], length, 5)
    counts = np.bincount((words * distances + np.arange(distances)).ravel(), minlength=5**length * distances)
    counts = counts.reshape(*[5] * length, distances)[(slice(4),) * length].reshape(-1, distances)
    ranked = np.sort(counts, axis=1)
    expected = np.maximum(ranked[:, distances // 2], len(following) / 4**length + 0.1)
    deviances = poisson_deviances(ranked[:, -2], expected)
    best = int(deviances.argmax())
    if deviances[best] < SETTINGS.min_spacer_deviance:
        return None
    matrix = 0.05 + 0.8 * np.eye(4)[list(np.unravel_index(best, [4] * length))]
    return matrix, (counts[best] + 0.1) / (len(following) + distances)


def _fit_distances(
    following: NDArray[np.uint8], block: Floats, shares: Floats, background: Floats
) -> tuple[Floats, Floats]:
    """By EM, the block, and the probability that it lies at each distance in each row; shape (rows, distances).

    `shares` is the prior of each distance; what is left of 1 is that of having no second block.
    """
    shares = shares[: following.shape[1] - len(block) + 1]
    for _ in range(SETTINGS.spacer_steps):
        ratios = np.pad(block / background, ((0, 0), (0, 1)))
        odds = np.tile(shares, (len(following), 1))
        for column, of_letters in enumerate(ratios):
            odds *= of_letters[following[:, column : column + len(shares)]]
        posteriors = odds / (odds.sum(axis=1, keepdims=True) + max(1 - shares.sum(), 0.01))
        block, shares = _estimate_block(following, posteriors, len(block), background), posteriors.mean(axis=0)
    return block, posteriors


def _estimate_block(following: NDArray[np.uint8], posteriors: Floats, width: int, background: Floats) -> Floats:
    padded = np.pad(following, ((0, 0), (0, width)), constant_values=4)
    rows, distances = np.nonzero(posteriors > SETTINGS.min_site_probability)
    sites = sliding_window_view(padded, width, axis=1)[rows, distances]
    counts = count_letters(sites, 4, posteriors[rows, distances])
    missing = counts.sum(axis=1).max() - counts.sum(axis=1, keepdims=True)
    return to_probabilities(counts, (missing + 1) * background)


def _keep_distances(posteriors: Floats) -> NDArray[np.int64]:
    """Those at which the block is commoner than at most distances, beyond chance, and not negligibly rare."""
    counts = posteriors.sum(axis=0)
    is_enriched = poisson_deviances(counts, np.median(counts) + 0.2) > SETTINGS.min_spacer_deviance / 2
    return np.flatnonzero(is_enriched & (counts >= SETTINGS.min_spacer_share * counts.sum()))


def _find_block(columns: Floats, background: Floats) -> slice:
    gains = column_entropies(ProbabilityMatrix(columns), background) - SETTINGS.min_block_column_bits
    return find_best_segment(gains, range(min(SETTINGS.min_block_width, len(columns)), len(columns) + 1))
