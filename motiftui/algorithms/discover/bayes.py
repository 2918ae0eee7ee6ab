"""The evidence for a motif in a set too small to hold sequences out: a Bayes factor against the background.

The factor averages over all matrices, widths and sites, so its mean under the background is 1 and, by Markov's
inequality, its reciprocal is a p-value however hard the search. Variational Bayes bounds it from below.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.bayes_kernels import (
    count_sites,
    sum_backward,
    sum_forward,
    weigh_columns,
    weigh_windows,
)
from motiftui.algorithms.discover.expectations import Expectations, Floats
from motiftui.model.matrices import reverse_complement
from motiftui.model.motif import Matrix

_MARGIN = 12
_PALINDROME_CHANCE = 0.2
_OFF_THE_END = 2.0  # nats that a column loses for each site that it would push out of the known letters
_DRAWS = 16
_BREADTH = 0.8  # draws come from the posterior of this share of the counts, which is wider than the true one


class Belief(NamedTuple):
    """An approximate posterior over the matrix."""

    matrix: Matrix  # its mean
    logs: Matrix  # the mean of its logarithm
    placement: int = 0
    palindrome: bool = False
    price: float = 0.0  # minus the log prior of its width and symmetry, or of its being this known motif
    divergence: float = 0.0  # from the prior over columns
    counts: Matrix | None = None  # the letters behind it; None for a fixed matrix
    source: str = ""

    @classmethod
    def fixed(cls, matrix: Matrix, source: str, placement: int = 0, price: float = 0.0) -> "Belief":
        return cls(matrix, np.log(matrix), placement, price=price, source=source)


class Fit(NamedTuple):
    belief: Belief
    evidence: float  # the log of the Bayes factor
    starts: NDArray[np.int64]  # of the windows that may be sites
    chances: Floats  # of a site there, on each strand
    successor: Belief


class _Sums(NamedTuple):
    evidence: float
    starts: NDArray[np.int64]
    odds: Floats
    bounds: NDArray[np.int64]
    before: Floats
    endings: Floats


def fitted(expected: Expectations, belief: Belief, resize: bool = True) -> Fit:
    """One step: the evidence and the sites under a belief, and the belief that those sites lead to."""
    sequences, width = expected.sequences, len(belief.matrix)
    evidence, starts, chances, bounds, before, endings = _summed(expected, belief)
    sum_backward(starts, chances, bounds, width, before, endings)
    margin = max(_MARGIN, expected.widths[0] - width) if resize else 0
    counts = np.zeros((width + 2 * margin, sequences.alphabet.size + 2))
    count_sites(sequences.codes, sequences.offsets, expected.surprises, starts, chances, bounds, margin, counts)
    placements = expected.placements[:, starts + width // 2] @ chances.sum(axis=1) + expected.placement_priors
    successor = _updated(expected, counts, belief._replace(placement=int(placements.argmax())), resize)
    return Fit(belief, evidence, starts, chances, successor)


def sampled_evidence(expected: Expectations, belief: Belief, rng: np.random.Generator) -> float:
    """By importance sampling of matrices, which recovers much of what the variational bound loses."""
    if belief.counts is None:
        return _summed(expected, belief).evidence
    counts = _BREADTH * belief.counts[: _free_columns(len(belief.counts), belief.palindrome)]
    logs, _ = _weighed(expected, counts)
    components = (logs + rng.gumbel(size=(_DRAWS, *logs.shape))).argmax(axis=2)
    draws = rng.gamma(expected.alphas[components] + counts) + 1e-30
    draws = np.log(draws / draws.sum(axis=2, keepdims=True))
    divergences = (draws * counts).sum(axis=(1, 2)) - np.logaddexp.reduce(logs, axis=1).sum()
    if belief.palindrome:
        draws = np.concatenate([draws, np.flip(draws[:, : len(belief.counts) // 2], axis=(1, 2))], axis=1)
    beliefs = (belief._replace(logs=draw, divergence=each) for draw, each in zip(draws, divergences, strict=True))
    return float(np.logaddexp.reduce([_summed(expected, each).evidence for each in beliefs]) - math.log(_DRAWS))


def misfit(shuffles: Expectations, belief: Belief) -> float:
    """What the matrix gains on shuffled sequences too: a fault of the background model, and no evidence."""
    plain = belief._replace(logs=np.log(belief.matrix), price=0.0, divergence=0.0)
    return max(_summed(shuffles, plain).evidence - shuffles.placement_priors[belief.placement], 0.0)


def _summed(expected: Expectations, belief: Belief) -> _Sums:
    sequences, (width, letters) = expected.sequences, belief.logs.shape
    columns = np.zeros((width + width % 2, letters + 1, 2), np.float32)
    columns[:width, :letters, 0] = belief.logs
    columns[:width, :letters, 1] = belief.logs[::-1, ::-1] if expected.both_strands else -np.inf
    tables = (columns[0::2, :, None] + columns[1::2, None, :]).reshape(len(columns) // 2, -1, 2)
    starts, odds = np.empty(len(sequences.codes), np.int64), np.empty((len(sequences.codes), 2))
    bounds, priors = np.zeros(len(sequences) + 1, np.int64), expected.window_priors(width, belief.placement)
    count = weigh_windows(expected.pairs, sequences.offsets, tables, width, priors, starts, odds, bounds)
    laws = expected.count_laws
    before, totals = np.zeros((count, laws.shape[1] - 1)), np.zeros((len(sequences), laws.shape[1]))
    sum_forward(starts, odds, bounds, width, before, totals)
    ratios = totals @ laws.T
    ratios[~expected.holds_a_window(width)] = 1
    fits = np.log(ratios).sum(axis=0) - math.log(len(laws)) + expected.placement_priors[belief.placement]
    evidence, law = float(np.logaddexp.reduce(fits)) - belief.price - belief.divergence, fits.argmax()
    return _Sums(evidence, starts[:count].copy(), odds[:count].copy(), bounds, before, laws[law] / ratios[:, law, None])


def _updated(expected: Expectations, tallies: Floats, belief: Belief, resize: bool) -> Belief:
    counts, palindrome = np.ascontiguousarray(tallies[:, :-2]), belief.palindrome
    if palindrome:
        counts = counts + reverse_complement(counts)
    logs, component_logs = _weighed(expected, counts)
    marginals = np.logaddexp.reduce(logs, axis=1)
    kept = slice(0, len(counts))
    if resize:
        gains = marginals / (1 + palindrome) + tallies[:, -1] - _OFF_THE_END * tallies[:, -2]
        kept = _best_columns(expected, gains, palindrome)
    counts, shares = counts[kept], np.exp(logs[kept] - marginals[kept, None])
    mean_logs = np.einsum("jc,jcl->jl", shares, component_logs[kept])
    shares /= counts.sum(axis=1, keepdims=True) + expected.alphas.sum(axis=1)
    matrix = counts * shares.sum(axis=1, keepdims=True) + shares @ expected.alphas
    divergence = ((counts * mean_logs).sum(axis=1) - marginals[kept])[: _free_columns(len(counts), palindrome)].sum()
    price = -expected.width_priors[len(counts) - expected.widths[0]]
    if expected.both_strands:  # a motif that is no palindrome has a twin on the other strand, which doubles its mass
        price -= math.log(_PALINDROME_CHANCE if palindrome else 2 * (1 - _PALINDROME_CHANCE))
    return belief._replace(matrix=matrix, logs=mean_logs, price=price, divergence=divergence, counts=counts)


def _best_columns(expected: Expectations, gains: Floats, palindrome: bool) -> slice:
    sums = np.concatenate([[0], gains.cumsum()])
    starts = np.arange(len(gains))[:, None]
    ends = starts + expected.widths
    totals = sums.take(ends, mode="clip") - sums[starts] + expected.width_priors
    totals[ends != len(gains) - starts if palindrome else ends > len(gains)] = -np.inf
    start, extra = divmod(int(totals.argmax()), len(expected.widths))
    return slice(start, start + expected.widths[extra])


def _weighed(expected: Expectations, counts: Floats) -> tuple[Floats, Floats]:
    alphas = expected.alphas
    logs, component_logs = np.empty((len(counts), len(alphas))), np.empty((len(counts), *alphas.shape))
    weigh_columns(counts, alphas, expected.constants, logs, component_logs)
    return logs, component_logs


def _free_columns(width: int, palindrome: bool) -> int:
    return (width + 1) // 2 if palindrome else width
