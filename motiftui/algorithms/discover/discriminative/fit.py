"""Fitting one motif to the training part: seeds, beam search, chimeras, symmetry, Newton's method, threshold."""

import numpy as np

from motiftui.algorithms.discover.discriminative.chimeras import split_chimera
from motiftui.algorithms.discover.discriminative.contrast import Candidate, Contrast, count_site_letters, site_letters
from motiftui.algorithms.discover.discriminative.newton import optimize_weights
from motiftui.algorithms.discover.discriminative.settings import SETTINGS
from motiftui.algorithms.discover.seeds import find_seeds
from motiftui.algorithms.discover.symmetry import make_palindrome
from motiftui.model.consensus import spell_consensus
from motiftui.model.matrices import CountMatrix, WeightMatrix, column_entropies, log_odds, to_probabilities
from motiftui.model.motif import Motif, Rule
from motiftui.runtime.stages import staged
from motiftui.scanning.best_sites import best_sites
from motiftui.stats.enrichment import optimize_thresholds


def fit_motif(contrast: Contrast) -> tuple[Motif, Rule, Contrast] | None:
    """The best motif, its rule, and the sets with any other half of a chimera masked. None if no word is enriched."""
    candidate = _beam_search(contrast)
    if candidate is None:
        return None
    contrast, candidate = _resolve_chimeras(contrast, candidate)
    if contrast.both_strands:
        candidate = _try_palindrome(contrast, candidate)
    alphabet = contrast.targets.alphabet
    # Most scanners weigh nucleotides against even frequencies, so the matrix is made to work best that way.
    background = np.full(4, 0.25) if alphabet.nucleic else contrast.background
    matrix = optimize_weights(contrast, candidate, background)
    threshold = _choose_threshold(contrast, log_odds(matrix, background), candidate.hardest_control)
    rule = Rule("matrix", threshold, "disjoint", contrast.both_strands)
    return Motif(spell_consensus(matrix, alphabet), alphabet, matrix, background, rule=rule), rule, contrast


def lies_in_a_repeat(contrast: Contrast, motif: Motif, rule: Rule) -> bool:
    """Whether its sites are still conserved far to one side, as copies of a transposon are and binding sites not."""
    targets, columns = contrast.targets, SETTINGS.repeat_columns
    if not targets.alphabet.nucleic:
        return False
    found = best_sites([log_odds(motif.matrix, motif.background)], targets, contrast.both_strands, contrast.context)
    chosen = np.flatnonzero(found.scores[0] >= rule.threshold)
    margin = max(SETTINGS.repeat_distance - motif.width // 2, 0) + columns
    letters = site_letters(targets, found, 0, chosen, motif.width, margin)
    counts = count_site_letters(letters, np.ones(len(letters)), targets.alphabet.size)
    for flank in (counts[:columns], counts[-columns:]):
        matrix = to_probabilities(CountMatrix(flank), SETTINGS.repeat_pseudocounts * contrast.background)
        if column_entropies(matrix, matrix.mean(axis=0)).mean() > SETTINGS.repeat_bits:
            return True
    return False


def _beam_search(contrast: Contrast) -> Candidate | None:
    """All seeds are refined a little, and the best for longer."""
    stage = staged(contrast.context, "counting words", 0, 0.3)
    max_width, beam_widths = contrast.widths[-1], SETTINGS.beam_widths
    matrices = find_seeds(contrast.targets, contrast.controls, contrast.both_strands, max_width, SETTINGS.seeds, stage)
    if not matrices:
        return None
    for step, beam_width in enumerate(beam_widths):
        candidates = sorted(contrast.refine(matrices), key=lambda candidate: -candidate.objective)[:beam_width]
        matrices = [candidate.next_matrix for candidate in candidates]
        fraction = 0.3 + 0.5 * sum(beam_widths[: step + 1]) / sum(beam_widths)
        contrast.context.report.progress(fraction, "refining", score=candidates[0].objective, best=candidates[0].matrix)
    return candidates[0]


def _resolve_chimeras(contrast: Contrast, candidate: Candidate) -> tuple[Contrast, Candidate]:
    for _ in range(SETTINGS.max_splits):
        split = split_chimera(contrast, candidate)
        if split is None:
            break
        contrast, matrix = split
        for _ in range(SETTINGS.steps_after_split):
            (candidate,) = contrast.refine([matrix])
            matrix = candidate.next_matrix
    return contrast, candidate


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
    return best if best.objective > candidate.objective - parameters_saved else candidate


def _choose_threshold(contrast: Contrast, weights: WeightMatrix, control: int) -> float:
    """The score, in bits, that best separates targets from controls.

    The fit flatters the sites that it saw, so where the controls lie far below them the threshold goes midway.
    """
    target_scores, control_scores = (
        best_sites([weights], sequences, contrast.both_strands, contrast.context).scores
        for sequences in (contrast.targets, contrast.controls[control])
    )
    best = optimize_thresholds(target_scores, control_scores)
    # The control score at which further false positives reach their allowed share of the hits.
    extra = SETTINGS.false_positive_share * best.hits[0] * control_scores.size / target_scores.size
    rank = min(int(best.control_hits[0] + extra), control_scores.size - 1)
    gap = best.threshold[0] - np.sort(control_scores[0])[::-1][rank]
    if SETTINGS.min_margin_bits < gap < np.inf:
        return float(best.threshold[0] - gap / 2)
    return float(best.threshold[0] - SETTINGS.rounding_bits)
