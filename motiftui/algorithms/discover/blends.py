"""Parting a nucleotide motif whose sites are those of several.

Where two motifs share a few letters, their average tells targets from controls better than either, so refinement
drifts to it: a chimera. And a motif hides a composite that holds it, as AP-1 does its composites with IRF.
"""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import count_letters, find_best_segment
from motiftui.algorithms.discover.discriminative.contrast import Contrast, site_letters
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.mixtures.split import split_sites
from motiftui.algorithms.discover.mixtures.threshold import choose_threshold
from motiftui.model.consensus import any_letter, consensus_columns, informative_span
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, column_entropies, log_odds, to_probabilities
from motiftui.model.motif import Motif
from motiftui.model.sites import Sites, make_sites
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.comparison.similarity import align

_FLANK = 10
_MIN_COLUMN_BITS = 0.2
_MAX_NEW_COLUMNS = 10  # that a part conserves and the motif does not; with more, its sites are copies of a repeat
_SAME_SIMILARITY, _SAME_BITS = 0.75, 0.72  # the second is a ratio
_GHOST_COLUMNS = 4
_SAME_COLUMNS = 3  # by which the conserved columns of a motif and of the part that it shows may differ in number
_CONSERVED, _MIN_CONFLICTS = 0.7, 3  # with two conflicting columns, parts are variants of one site, as for C/EBP


class Part(NamedTuple):
    matrix: ProbabilityMatrix
    own: NDArray[np.int64]  # the targets whose best site is its own
    others: Sites  # the other parts' sites


class Blend(NamedTuple):
    parts: list[Part]
    is_chimera: bool  # whether its parts conflict, so that no site is like their average
    same: Part | None  # the part that the motif already shows
    has_ghost: bool  # whether the motif reaches beyond that part, with a faint trace of another


def find_parts(contrast: Contrast, motif: Motif) -> Blend | None:
    """None if the motif is one."""
    targets, width = contrast.targets, motif.width
    found = contrast.scan([motif.matrix], targets)
    chosen = np.flatnonzero(contrast.evaluate(motif.matrix).site_model.site_probabilities(found.scores[0]) > 0.5)
    windows = site_letters(targets, found, 0, chosen, width, _FLANK)

    def tally(rows: NDArray[np.uint8]) -> ProbabilityMatrix:
        counts = count_letters(rows, targets.alphabet.size)
        missing = len(rows) - counts.sum(axis=1, keepdims=True)
        return to_probabilities(CountMatrix(counts + (missing + 1) * contrast.background))

    is_conserved = tally(windows).max(axis=1) > _CONSERVED
    kept: list[tuple[ProbabilityMatrix, ProbabilityMatrix, NDArray[np.int64]]] = []
    for rows in split_sites(windows, targets.alphabet):
        columns = tally(windows[rows])
        if np.count_nonzero((columns.max(axis=1) > _CONSERVED) & ~is_conserved) > _MAX_NEW_COLUMNS:
            continue
        gains = column_entropies(columns, contrast.background) - _MIN_COLUMN_BITS
        matrix = ProbabilityMatrix(columns[find_best_segment(gains, contrast.widths)])
        for index, (earlier, earlier_columns, earlier_rows) in enumerate(kept):
            if are_one(matrix, earlier, contrast):  # a palindrome's composite shows on both of its sides
                kept[index] = earlier, earlier_columns, np.union1d(earlier_rows, rows)
                break
        else:
            kept.append((matrix, columns, rows))
    if len(kept) < 2:
        return None

    parts = []
    for matrix, _, rows in kept:
        others = np.delete(chosen, rows)
        parts.append(
            Part(matrix, chosen[rows], make_sites(others, found.starts[0, others], found.starts[0, others] + width))
        )
    is_chimera = any(_conflict(first[1], second[1]) for first, second in combinations(kept, 2))
    same = None if is_chimera else _find_same(motif, parts, contrast)
    span = informative_span(motif.matrix, motif.alphabet)
    return Blend(
        parts, is_chimera, same, same is not None and span.stop - span.start > len(same.matrix) + _GHOST_COLUMNS
    )


def _find_same(motif: Motif, parts: list[Part], contrast: Contrast) -> Part | None:
    """Of the parts that are like it, the one whose consensus has most nearly as many letters."""

    def count_conserved(matrix: ProbabilityMatrix) -> int:
        return sum(symbol != any_letter(motif.alphabet) for symbol in consensus_columns(matrix, motif.alphabet))

    def distance(part: Part) -> int:
        return abs(count_conserved(part.matrix) - count_conserved(motif.matrix))

    alike = [
        each for each in parts if align(each.matrix, motif.matrix, contrast.both_strands).similarity >= _SAME_SIMILARITY
    ]
    return min((part for part in alike if distance(part) <= _SAME_COLUMNS), key=distance, default=None)


def exclude_other_parts(motif: Motif, part: Part, contrast: Contrast) -> Motif:
    """With its threshold raised as far as best tells its own sites from the other parts', by the F1 score."""
    assert motif.rule is not None
    targets = contrast.targets.subset(np.concatenate([part.own, part.others["sequence"]]))
    (scores,) = best_sites([log_odds(motif.matrix, motif.background)], targets, contrast.both_strands).scores
    threshold = choose_threshold(scores.astype(np.float64), np.arange(len(scores)) < len(part.own), np.empty(0))
    return replace(
        motif, rule=replace(motif.rule, threshold=max(motif.rule.threshold, threshold - SETTINGS.rounding_bits))
    )


def are_one(first: ProbabilityMatrix, second: ProbabilityMatrix, contrast: Contrast) -> bool:
    """Whether they are alike, and neither is only a piece of the other."""
    bits = [column_entropies(matrix, contrast.background).sum() for matrix in (first, second)]
    is_alike = align(first, second, contrast.both_strands).similarity >= _SAME_SIMILARITY
    return is_alike and min(bits) >= _SAME_BITS * max(bits)


def _conflict(first: ProbabilityMatrix, second: ProbabilityMatrix) -> bool:
    """Whether two aligned matrices conserve different letters in several columns."""
    conserved = np.minimum(first.max(axis=1), second.max(axis=1)) > _CONSERVED
    return bool(np.count_nonzero(conserved & (first.argmax(axis=1) != second.argmax(axis=1))) >= _MIN_CONFLICTS)
