"""Fitting one motif: a beam search from seeds; then symmetry, a spacer, Newton's method, a threshold."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import find_best_segment
from motiftui.algorithms.common.seeds import select_distinct
from motiftui.algorithms.discover.discriminative.auroc import raise_auroc
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast
from motiftui.algorithms.discover.discriminative.newton import optimize_weights
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.discriminative.spacers import try_spacer
from motiftui.algorithms.discover.symmetry import make_palindrome
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import ProbabilityMatrix, column_entropies, log_odds
from motiftui.model.motif import Motif, Rule
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.enrichment import optimize_thresholds


def refine_seeds(contrast: Contrast, matrices: list[ProbabilityMatrix]) -> list[Candidate]:
    """All are refined a little, and the best for longer. The best comes first, and then any runners-up.

    A step is not sure to raise the objective: a weak motif can drift towards words that the controls have too.
    """
    beam_widths, leaders = SETTINGS.beam_widths, []
    for step, beam_width in enumerate(beam_widths):
        candidates = contrast.refine(matrices, beam_width)
        matrices = [candidate.next_matrix for candidate in candidates]
        matrices = [
            matrices[index] for index in select_distinct(matrices, contrast.both_strands, SETTINGS.same_similarity)
        ]
        leaders.append(candidates[0])
        fraction = sum(beam_widths[: step + 1]) / sum(beam_widths)
        contrast.context.report.progress(fraction, "refining", score=leaders[-1].objective, best=leaders[-1].matrix)
    leaders = [leader for leader in leaders if len(leader.matrix) in contrast.widths]  # a seed's may not be allowed
    good_enough = max(leader.objective for leader in leaders) - SETTINGS.objective_tolerance
    finalists = [[leader for leader in leaders if leader.objective >= good_enough][-1], *candidates, *leaders[::-1]]
    distinct = select_distinct([each.matrix for each in finalists], contrast.both_strands, SETTINGS.same_similarity)
    return [_complete(contrast, finalists[index]) for index in distinct]


def _complete(contrast: Contrast, candidate: Candidate) -> Candidate:
    """With the conserved columns beside it. A part of a strong motif separates the sets as well as the whole does."""
    gains = column_entropies(candidate.next_matrix, contrast.background) - SETTINGS.conserved_column_bits
    if np.count_nonzero(gains > 0) <= len(candidate.matrix):
        return candidate
    whole = ProbabilityMatrix(candidate.next_matrix[find_best_segment(gains, contrast.widths)])
    if len(whole) <= len(candidate.matrix):
        return candidate
    return _complete(contrast, contrast.refine([whole])[0])


def choose_shape(contrast: Contrast, candidate: Candidate) -> Candidate:
    """As two blocks and a spacer, or as a palindrome."""
    if gapped := try_spacer(contrast, candidate):
        return gapped
    if contrast.both_strands:
        candidate = _try_palindrome(contrast, candidate)
    return candidate


def add_flanks(contrast: Contrast, candidate: Candidate) -> Candidate:
    """With columns of background on both sides, up to the greatest width, so that they are fitted too."""
    matrix, background = candidate.matrix, contrast.background
    flank = np.tile(background, (max(contrast.widths[-1] - len(matrix), 0) // 2, 1))
    return contrast.evaluate(ProbabilityMatrix(np.vstack([flank, matrix, flank])))


def make_motif(contrast: Contrast, candidate: Candidate, precision: float) -> Motif:
    """With the weights and the threshold that best tell the sets apart. `precision` is that of the weights' prior."""
    alphabet = contrast.targets.alphabet
    # Most scanners weigh nucleotides against even frequencies, so the matrix is made to work best that way.
    background = np.full(4, 0.25) if alphabet.nucleic else contrast.background
    matrix, gap = optimize_weights(contrast, candidate, background, precision), candidate.gap
    if candidate.site_model.no_site_share <= SETTINGS.auroc_no_site_share:
        matrix = raise_auroc(contrast, matrix, gap, background, precision / 2)
    motif = Motif(spell_consensus(matrix, alphabet, gap=gap), alphabet, matrix, background, gap=gap)
    return replace(motif, rule=choose_rule(contrast, motif))


def choose_rule(contrast: Contrast, motif: Motif) -> Rule:
    weights = [log_odds(motif.matrix, motif.background)]
    target_scores, control_scores = (
        best_sites(weights, sequences, contrast.both_strands, contrast.context, gaps=[motif.gap]).scores
        for sequences in (contrast.targets, contrast.controls)
    )
    return Rule("matrix", _choose_threshold(target_scores, control_scores), "disjoint", contrast.both_strands)


def _try_palindrome(contrast: Contrast, candidate: Candidate) -> Candidate:
    """A palindrome has half of the 3 parameters a column, so by Akaike's criterion it may fit that many nats worse."""
    palindromes, matrix = [], candidate.matrix
    for _ in range(SETTINGS.palindrome_steps):
        palindrome = make_palindrome(matrix)
        if palindrome is None or len(palindrome) not in contrast.widths:
            break
        palindromes += contrast.refine([palindrome])
        matrix = palindromes[-1].next_matrix
    best = max(palindromes, key=lambda each: each.objective, default=candidate)
    parameters_saved = 3 * len(candidate.matrix) / 2
    if best is candidate or best.objective <= candidate.objective - parameters_saved:
        return candidate
    # Where both tell the sets apart perfectly, only the sites' own likelihood shows a half that is not there.
    plain, symmetric = contrast.scan([candidate.matrix, best.matrix], contrast.targets).scores
    fits = np.isfinite(plain + symmetric)
    weights = candidate.site_model.site_probabilities(plain[fits])
    bits_lost = weights @ (plain[fits] - symmetric[fits]) - parameters_saved / np.log(2)
    return best if bits_lost < SETTINGS.max_palindrome_loss * weights.sum() else candidate


def _choose_threshold(target_scores: NDArray[np.float32], control_scores: NDArray[np.float32]) -> float:
    """The score, in bits, that best separates targets from controls.

    The fit flatters the sites that it saw, so where the controls lie far below them the threshold goes midway.
    """
    best = optimize_thresholds(target_scores, control_scores)
    # The control score at which further false positives reach their allowed share of the hits.
    extra = SETTINGS.false_positive_share * best.hits[0] * control_scores.size / target_scores.size
    rank = min(int(best.control_hits[0] + extra), control_scores.size - 1)
    gap = best.threshold[0] - np.sort(control_scores[0])[::-1][rank]
    if SETTINGS.min_margin_bits < gap < np.inf:
        return float(best.threshold[0] - gap / 2)
    return float(best.threshold[0] - SETTINGS.rounding_bits)
