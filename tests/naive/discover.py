"""Slow, obvious twins of discover's kernels."""

import itertools
from collections import Counter

import numpy as np


def count_words(strings, left, gap, right):
    """How many of the strings contain each gapped word, written without its gap."""
    span = left + gap + right
    counts = Counter()
    for text in strings:
        windows = (text[start : start + span] for start in range(len(text) - span + 1))
        counts.update({word for window in windows if "N" not in (word := window[:left] + window[left + gap :])})
    return counts


def sum_over_sites(starts, odds, width, count_priors):
    """For one sequence, by trying every set of disjoint windows: the likelihood ratio under each count prior,
    and each window's part of that."""
    ratios, parts = np.zeros(len(count_priors)), np.zeros((len(count_priors), len(starts)))
    for count in range(min(count_priors.shape[1], len(starts) + 1)):
        for chosen in map(list, itertools.combinations(range(len(starts)), count)):
            if (np.diff(starts[chosen]) >= width).all():
                weights = count_priors[:, count] * odds[chosen].prod()
                ratios += weights
                parts[:, chosen] += weights[:, None]
    return ratios, parts
