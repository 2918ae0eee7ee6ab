"""A difference of composition between targets and controls, as a finding of its own."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.scoring.score import summarise_test
from motiftui.model.alphabet import Alphabet
from motiftui.model.matrices import ProbabilityMatrix, log_odds
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.stats.artefacts import COMPOSITION
from motiftui.stats.composition import count_words
from motiftui.stats.enrichment import optimize_thresholds

Floats = NDArray[np.float64]

_LOG10_PRIOR = -1  # Chosen: it is one test beside the motifs', and takes a tenth of the allowance for error
_MIN_DIFFERENCE = 0.005  # Chosen: in a letter's frequency; less is of no interest, however certain
_NAMED_SHARE = 1 / 3  # Chosen: of the greatest excess, for a letter to be named
_NUCLEOTIDE_ORDER = [2, 1, 0, 3]  # so that they read GC, AT, GA and CT, as is usual


def log10_composition_evalue(targets: SequenceSet, controls: SequenceSet) -> float:
    """Welch's t-test of each letter's share of a sequence, both ways, with Bonferroni's correction."""
    shares = [_measure_shares(each).T.astype(np.float32) for each in (targets, controls)]
    if not all(each.size for each in shares) or abs(shares[0].mean(1) - shares[1].mean(1)).max() < _MIN_DIFFERENCE:
        return 0.0
    # The share of G and C together is the commonest difference, and is the sharper test of it.
    mixtures = np.eye(len(shares[0]), dtype=np.float32)
    if targets.alphabet.nucleic:
        mixtures = np.vstack([mixtures, np.array([0, 1, 1, 0], np.float32)])
    mixtures = np.vstack([mixtures, -mixtures])
    z_scores = _compare_means(*(mixtures @ each for each in shares))
    degrees = min(each.shape[1] for each in shares) - 1
    log_tail = -degrees / 2 * math.log1p(z_scores.max() ** 2 / max(degrees, 1))  # bounds the tail of Student's t
    return log_tail / math.log(10) + math.log10(len(mixtures)) - _LOG10_PRIOR


def describe_composition(
    targets: SequenceSet, controls: SequenceSet, log10_evalue: float, width: int, both_strands: bool
) -> tuple[Motif, str]:
    """A matrix whose columns all favour the letters that the targets have more of, and a note that names them.

    Its AUROC is that of each sequence's mean weight over all its letters.
    """
    alphabet = targets.alphabet
    own, theirs = targets.frequencies(), controls.frequencies()
    uniform = np.full(alphabet.size, 1 / alphabet.size)
    matrix = ProbabilityMatrix(np.tile(own / theirs / (own / theirs).sum(), (width, 1)))
    both_strands = both_strands and bool(np.log(own / theirs) @ np.log(own / theirs)[::-1] > 0)
    weights = log_odds(matrix, uniform)
    test = optimize_thresholds(*(best_sites([weights], each, both_strands).scores for each in (targets, controls)))
    whole = [(_measure_shares(each) @ weights[0]).astype(np.float32)[None] for each in (targets, controls)]
    auroc, threshold = float(optimize_thresholds(*whole).auroc[0]), float(test.threshold[0])
    score = summarise_test(test, len(targets), len(controls))
    score = replace(score, log10_pvalue=log10_evalue, auroc=auroc, held_out=False, flag=COMPOSITION)
    differences = ", ".join(
        f"{alphabet.letters[code]} {own[code]:.1%} against {theirs[code]:.1%}" for code in np.argsort(theirs - own)[:2]
    )
    rule = Rule("matrix", threshold, "best", both_strands)
    motif = Motif(
        _name_excess(own - theirs, alphabet),
        alphabet,
        matrix,
        uniform,
        log10_evalue=log10_evalue,
        rule=rule,
        score=score,
        details={"composition": differences},
    )
    note = (
        f"The sequences differ from the controls in composition ({differences}), which alone tells them apart with an "
        f"AUROC of {auroc:.2f}. Every motif's E-value allows for that."
    )
    return motif, note


def _name_excess(excess: Floats, alphabet: Alphabet) -> str:
    """Such as GC-rich. No column of the matrix is conserved, so its consensus would be all N."""
    order = _NUCLEOTIDE_ORDER if alphabet.nucleic else np.argsort(-excess).tolist()
    return "".join(alphabet.letters[code] for code in order if excess[code] >= _NAMED_SHARE * excess.max()) + "-rich"


def _measure_shares(sequences: SequenceSet) -> Floats:
    """Of each letter among a sequence's known ones; shape (sequences that have any, letters)."""
    counts = count_words(sequences, 1)
    counts = counts[counts.any(axis=1)]
    return counts / counts.sum(axis=1, keepdims=True)


def _compare_means(first: NDArray[np.float32], second: NDArray[np.float32]) -> Floats:
    """Welch's t for each row."""
    variances = sum(each.var(axis=1) / max(each.shape[1] - 1, 1) for each in (first, second))
    return (first.mean(axis=1) - second.mean(axis=1)) / np.sqrt(variances + 1e-12)
