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


def share_words(strings, length, reverse_complement):
    """For each word that several of the strings contain on either strand, how many do."""
    counts = Counter()
    for text in strings:
        words = (text[start : start + length] for start in range(len(text) - length + 1))
        counts.update({min(word, reverse_complement(word)) for word in words if "N" not in word})
    return {word: count for word, count in counts.items() if count > 1}


def score_extension(first, second, gap_cost):
    """The best global alignment of a start of one with a start of the other."""
    table = -gap_cost * np.add.outer(np.arange(len(first) + 1), np.arange(len(second) + 1))
    for i, j in itertools.product(range(len(first)), range(len(second))):
        match = table[i, j] + (1 if first[i] == second[j] else -1)
        table[i + 1, j + 1] = max(match, table[i, j + 1] - gap_cost, table[i + 1, j] - gap_cost)
    return table.max()


def log_probabilities(codes, order, context_ratios, pseudocounts, radius):
    """Of each letter of one sequence, under a Markov chain weighted by the letters nearby."""
    logs = []
    for position, letter in enumerate(codes):
        before = ([4] * order + list(codes))[position : position + order]
        others = [*codes[max(position - radius, 0) : position], *codes[position + 1 : position + radius + 1]]
        weights = context_ratios[int("0" + "".join(map(str, before)), 5)] * (
            pseudocounts + np.bincount(others, minlength=5)[:4]
        )
        logs.append(np.log(weights[letter] / weights.sum()) if letter < 4 else 0)
    return logs
