"""The evidence for a motif in the whole of a set: a Bayes factor against the background.

The factor averages over all matrices, widths and sites, so its mean under the background is 1 and, by Markov's
inequality, its reciprocal is a p-value however hard the search. Variational Bayes bounds it from below.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.columns import find_best_segment
from motiftui.algorithms.discover.bayesian.kernels import (
    LikelyWindows,
    count_sites,
    score_columns,
    score_windows,
    sum_backward,
    sum_forward,
)
from motiftui.algorithms.discover.bayesian.null_model import Floats
from motiftui.algorithms.discover.bayesian.priors import Priors
from motiftui.algorithms.discover.bayesian.settings import SETTINGS
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, reverse_complement


class Posterior(NamedTuple):
    """An approximate posterior over the matrix."""

    matrix: ProbabilityMatrix  # its mean
    expected_logs: Floats  # the mean of its logarithm; shape (width, letters)
    region: int = 0  # an index in `Priors.regions`
    palindrome: bool = False
    penalty: float = 0.0  # minus the log prior of its width and symmetry, or of its being this known motif
    kl_divergence: float = 0.0  # from the prior over columns
    counts: CountMatrix | None = None  # the letters behind it; None for a point mass
    source: str = ""

    @property
    def is_point_mass(self) -> bool:
        return self.counts is None

    @classmethod
    def point_mass(cls, matrix: ProbabilityMatrix, source: str, region: int = 0, penalty: float = 0.0) -> "Posterior":
        return cls(matrix, np.log(matrix), region, penalty=penalty, source=source)


class Fit(NamedTuple):
    posterior: Posterior
    evidence: float  # the log of the Bayes factor
    starts: NDArray[np.int64]  # the index in `codes` of each window that may be a site
    site_probabilities: Floats  # shape (starts, 2 strands)
    next_posterior: Posterior


class _ForwardPass(NamedTuple):
    """The evidence, and the arguments of `sum_backward`."""

    evidence: float
    windows: LikelyWindows
    before: Floats
    count_weights: Floats
    log_ratios: Floats  # the log likelihood ratio of the whole set, under each count prior


def fit_step(priors: Priors, posterior: Posterior) -> Fit:
    """One step: the evidence and the sites under a posterior, and the posterior that those sites lead to."""
    evidence, windows, before, count_weights, _ = _run_forward(priors, posterior)
    sum_backward(windows, before, count_weights)
    margin, cutoff = max(SETTINGS.flank, priors.widths[0] - windows.width), SETTINGS.min_counted_probability
    tallies = np.zeros((windows.width + 2 * margin, priors.sequences.alphabet.size + 2))
    count_sites(priors.text, windows, margin, cutoff, tallies)
    probabilities = windows.odds.sum(axis=1)
    region = _choose_region(priors, windows, probabilities)
    next_posterior = _update_posterior(priors, tallies, posterior._replace(region=region))
    kept = probabilities >= cutoff  # a beam holds many fits
    return Fit(posterior, evidence, windows.starts[kept], windows.odds[kept], next_posterior)


def estimate_evidence(priors: Priors, posterior: Posterior, rng: np.random.Generator) -> float:
    """The log Bayes factor by importance sampling, which recovers much of what the variational bound loses.

    It is the log of the mean, over matrices m drawn from a proposal q, of likelihood ratio(m) * prior(m) / q(m).
    """
    if posterior.counts is None:
        return _run_forward(priors, posterior).evidence
    width, samples = len(posterior.counts), SETTINGS.importance_samples
    counts = SETTINGS.proposal_count_share * posterior.counts[: _count_free_columns(width, posterior.palindrome)]
    log_joints, _ = _score_components(priors, counts)
    components = (log_joints + rng.gumbel(size=(samples, *log_joints.shape))).argmax(axis=2)  # the Gumbel-max trick
    gammas = rng.gamma(priors.alphas[components] + counts) + 1e-30
    log_matrices = np.log(gammas / gammas.sum(axis=2, keepdims=True))
    log_proposal_ratios = (log_matrices * counts).sum(axis=(1, 2)) - np.logaddexp.reduce(log_joints, axis=1).sum()
    if posterior.palindrome:
        second_halves = np.flip(log_matrices[:, : width // 2], axis=(1, 2))
        log_matrices = np.concatenate([log_matrices, second_halves], axis=1)
    evidences = [
        _run_forward(priors, posterior._replace(expected_logs=log_matrix, kl_divergence=log_ratio)).evidence
        for log_matrix, log_ratio in zip(log_matrices, log_proposal_ratios, strict=True)
    ]
    return float(np.logaddexp.reduce(evidences) - math.log(samples))


def estimate_null_bias(priors: Priors, shuffle_priors: Priors, posterior: Posterior) -> float:
    """The part of a motif's evidence that is a fault of the null model, because shuffled sequences show it too.

    That is its log likelihood ratio in the shuffles, if positive. Where that is beyond chance, it is all that the set
    and its shuffles support at one shared frequency of sites, which leaves only the difference between them.
    """
    mean = Posterior.point_mass(posterior.matrix, posterior.source, posterior.region)
    shuffled = _run_forward(shuffle_priors, mean).log_ratios
    bias = max(float(shuffled.max()), 0.0)
    if bias < SETTINGS.max_chance_bias:
        return bias
    return max(float((_run_forward(priors, mean).log_ratios + shuffled).max()) - bias, bias)


def _choose_region(priors: Priors, windows: LikelyWindows, probabilities: Floats) -> int:
    """The region with the highest log prior plus expected log probability of the sites' places."""
    if len(priors.regions) == 1:
        return 0
    width, starts, _, bounds = windows
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    scores = priors.region_log_priors.copy()
    for region in range(len(scores)):
        edges, log_priors = priors.place_sites(width, region)
        inside = (edges[owners, 0] <= starts) & (starts < edges[owners, 1])
        scores[region] += log_priors[owners, inside.astype(np.intp)] @ probabilities
    return int(scores.argmax())


def _run_forward(priors: Priors, posterior: Posterior) -> _ForwardPass:
    """Sum over all sets of disjoint sites, for the evidence lower bound:

    log(mean over count priors of the product of the sequences' likelihood ratios) + log P(region) - penalty
    - KL divergence
    """
    windows = _find_likely_windows(priors, posterior)
    before = np.zeros((len(windows.starts), SETTINGS.max_sites))
    totals = np.zeros((len(priors.sequences), SETTINGS.max_sites + 1))
    sum_forward(windows, before, totals)

    ratios = totals @ priors.count_priors.T  # (sequences, count priors)
    ratios[priors.count_windows(windows.width) == 0] = 1
    log_ratios = np.log(ratios).sum(axis=0)
    log_prior = priors.region_log_priors[posterior.region] - math.log(len(log_ratios)) - posterior.penalty
    evidence = float(np.logaddexp.reduce(log_ratios) + log_prior - posterior.kl_divergence)
    best = log_ratios.argmax()
    count_weights = priors.count_priors[best] / ratios[:, best, None]
    return _ForwardPass(evidence, windows, before, count_weights, log_ratios)


def _find_likely_windows(priors: Priors, posterior: Posterior) -> LikelyWindows:
    width, letters = len(posterior.expected_logs), len(priors.sequences.codes)
    bounds = np.zeros(len(priors.sequences) + 1, np.int64)
    room = LikelyWindows(width, np.empty(letters, np.int64), np.empty((letters, 2)), bounds)
    tables = _make_pair_tables(posterior.expected_logs, priors.both_strands)
    limits = math.log(SETTINGS.min_window_odds), SETTINGS.max_window_log_odds
    count = score_windows(priors.text, tables, priors.place_sites(width, posterior.region), limits, room)
    starts = room.starts[:count].copy()
    return room._replace(starts=starts, odds=room.odds[:count] / priors.null.weigh_alternatives(starts, width)[:, None])


def _make_pair_tables(log_matrix: Floats, both_strands: bool) -> NDArray[np.float32]:
    """The score of each pair of letters in each pair of columns; shape (column pairs, (letters + 1) ** 2, strands)."""
    width, letters = log_matrix.shape
    columns = np.zeros((width + width % 2, letters + 1, 2), np.float32)
    columns[:width, letters] = -np.inf
    columns[:width, :letters, 0] = log_matrix
    columns[:width, :letters, 1] = reverse_complement(log_matrix) if both_strands else -np.inf
    return (columns[0::2, :, None] + columns[1::2, None, :]).reshape(len(columns) // 2, -1, 2)


def _update_posterior(priors: Priors, tallies: Floats, posterior: Posterior) -> Posterior:
    """The Dirichlet mixture's posterior given the tallies of `count_sites`, on the columns with the most evidence."""
    counts, palindrome = np.ascontiguousarray(tallies[:, :-2]), posterior.palindrome
    unknown_counts, log_inverse_null = tallies[:, -2], tallies[:, -1]
    if palindrome:
        counts = counts + reverse_complement(counts)
    log_joints, component_logs = _score_components(priors, counts)
    log_marginals = np.logaddexp.reduce(log_joints, axis=1)
    per_column = log_marginals / 2 if palindrome else log_marginals  # a palindrome has each column twice
    gains = per_column + log_inverse_null - SETTINGS.unknown_letter_penalty * unknown_counts
    kept = find_best_segment(gains, priors.widths, priors.width_log_priors, centred=palindrome)
    counts = counts[kept]

    responsibilities = np.exp(log_joints[kept] - log_marginals[kept, None])  # (columns, components)
    expected_logs = np.einsum("jc,jcl->jl", responsibilities, component_logs[kept])
    scales = responsibilities / (counts.sum(axis=1, keepdims=True) + priors.alphas.sum(axis=1))
    matrix = counts * scales.sum(axis=1, keepdims=True) + scales @ priors.alphas
    divergences = (counts * expected_logs).sum(axis=1) - log_marginals[kept]
    penalty = -priors.width_log_priors[len(counts) - priors.widths[0]]
    if palindrome:
        penalty -= math.log(SETTINGS.palindrome_probability)
    elif priors.both_strands:  # its reverse complement is the same motif, which doubles its prior
        penalty -= math.log(2 * (1 - SETTINGS.palindrome_probability))
    return posterior._replace(
        matrix=matrix,
        expected_logs=expected_logs,
        penalty=penalty,
        kl_divergence=divergences[: _count_free_columns(len(counts), palindrome)].sum(),
        counts=CountMatrix(counts),
    )


def _score_components(priors: Priors, counts: Floats) -> tuple[Floats, Floats]:
    """log P(component, counts), shape (columns, components); and E[log p], (columns, components, letters)."""
    alphas = priors.alphas
    log_joints, expected_logs = np.empty((len(counts), len(alphas))), np.empty((len(counts), *alphas.shape))
    score_columns(counts, alphas, priors.log_constants, log_joints, expected_logs)
    return log_joints, expected_logs


def _count_free_columns(width: int, palindrome: bool) -> int:
    return (width + 1) // 2 if palindrome else width
