"""Parsimony scores of codon columns, real and simulated, and the tails of their sums over windows."""

import math
from typing import Any

import numpy as np

from motiftui.algorithms.cosmo.alignment import MISSING
from motiftui.kernels.jit import kernel


@kernel
def score_parsimony(parents: Any, is_leaf: Any, codons: Any, votes: Any, scores: Any) -> None:
    """The fewest mutations at each of a codon's three letters, by Hartigan's method. `codons` is by node.

    `votes` counts each node's children for A, C, G and T, and in all, in 12 bits each; it is left as zeros.
    """
    for position in range(3):
        scores[position] = 0
        for node in range(len(parents)):
            if is_leaf[node]:
                if codons[node] == MISSING:
                    continue
                vote = 1 << 12 * (codons[node] >> 4 - 2 * position & 3)
            else:
                own, most, vote = votes[node], 0, 0
                votes[node] = 0
                for letter in range(4):
                    most = max(most, own >> 12 * letter & 4095)
                for letter in range(4):
                    vote |= (own >> 12 * letter & 4095 == most) << 12 * letter
                scores[position] += (own >> 48) - most
            if parents[node] >= 0:
                votes[parents[node]] += vote | 1 << 48


@kernel
def simulate(
    parents: Any,
    is_leaf: Any,
    sense: Any,
    likeliest: Any,
    probabilities: Any,
    below: Any,
    above: Any,
    missing: Any,
    uniforms: Any,
    histograms: Any,
) -> None:
    """Draw one column's codons given its amino acids, and count the scores in `histograms[first, last letter, score]`.

    The root is drawn like any node, from a last matrix of `probabilities` whose rows are the codon usage.
    """
    states, codons, votes = np.zeros((3, len(parents)), np.int64)
    scores = np.empty(3, np.int64)
    for sample in range(len(uniforms)):
        for node in range(len(parents) - 1, -1, -1):
            parent_state = states[parents[node]]
            remaining, state = uniforms[sample, node] * above[node, parent_state], parent_state
            for rank in range(len(sense)):
                option = likeliest[parent_state, rank]
                weight = probabilities[node, parent_state, option] * below[node, option]
                if weight > 0:
                    state, remaining = option, remaining - weight
                    if remaining <= 0:
                        break
            states[node] = state
            codons[node] = MISSING if missing[node] else sense[state]
        score_parsimony(parents, is_leaf, codons, votes, scores)
        for first in range(3):
            total = 0
            for last in range(first, 3):
                total += scores[last]
                histograms[first, last, total] += 1


@kernel
def compute_pvalues(
    histograms: Any, column_types: Any, cumulative_scores: Any, samples: int, windows: Any, log10_pvalues: Any
) -> None:
    """For each row of start and end, log10 P(score <= its own), by convolving its codons' histograms.

    `cumulative_scores` accumulates the real scores by letter.
    The real column joins its samples, so that no p-value is zero.
    """
    distribution = np.empty(cumulative_scores[-1] + 1)
    for window in range(len(windows)):
        start, end = windows[window, 0], windows[window, 1]
        observed, log_scale = cumulative_scores[end] - cumulative_scores[start], 0.0
        for score in range(observed + 1):
            distribution[score] = score == 0
        for codon in range(start // 3, (end + 2) // 3):
            first, stop = max(start, 3 * codon), min(end, 3 * codon + 3)
            counts = histograms[column_types[codon], first % 3, (stop - 1) % 3]
            own = cumulative_scores[stop] - cumulative_scores[first]
            total = 0.0
            for score in range(observed, -1, -1):
                probability = 0.0
                for part in range(min(score + 1, len(counts))):
                    probability += (counts[part] + (part == own)) * distribution[score - part]
                distribution[score] = probability
                total += probability
            for score in range(observed + 1):
                distribution[score] /= total
            log_scale += math.log10(total / (samples + 1))
        log10_pvalues[window] = min(log_scale, 0.0)
