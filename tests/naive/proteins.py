"""Slow, obvious versions of the protein search's kernels."""

import math
import re
from itertools import permutations

import numpy as np

from motiftui.algorithms.discover.protein.patterns.pattern import CLASSES


def as_regex(pattern):
    columns = ["[^X]"] * (pattern[-1][0] + 1)
    for column, members in pattern:
        columns[column] = f"[{CLASSES[members]}]"
    return "".join(columns)


def find_matches(pattern, texts):
    """(sequence, start) of each."""
    regex = re.compile(f"(?={as_regex(pattern)})")
    return [(index, match.start()) for index, text in enumerate(texts) for match in regex.finditer(text)]


def count_extensions(pattern, texts, columns):
    """With each sequence as a group."""
    supports = np.zeros((len(columns), len(CLASSES)), int)
    for row, column in enumerate(columns):
        for members, letters in enumerate(CLASSES):
            supports[row, members] = len(
                {
                    index
                    for index, start in find_matches(pattern, texts)
                    if 0 <= start + column < len(texts[index]) and texts[index][start + column] in letters
                }
            )
    return supports


def shuffled_chance(pattern, text):
    """That a shuffle of the text matches at one given place."""
    draws = list(permutations(text, len(pattern)))
    classes = [CLASSES[members] for _, members in pattern]
    return sum(all(map(str.__contains__, classes, draw)) for draw in draws) / len(draws)


def log_marginal(letters, alphas):
    """By the chain rule, as Polya's urn."""
    urn, total = list(alphas), 0.0
    for letter in letters:
        total += math.log(urn[letter] / sum(urn))
        urn[letter] += 1
    return total


def em_step(windows, matrices, shares, background):
    """The memberships under these matrices, and the counts that they give."""
    _, width, size = matrices.shape
    memberships, counts = np.zeros((len(windows), len(shares))), np.zeros(matrices.shape)
    for row, window in enumerate(windows):
        known = [(column, window[column]) for column in range(width) if window[column] < size]
        for component, matrix in enumerate(matrices):
            memberships[row, component] = shares[component] * math.prod(
                matrix[cell] / background[cell] for cell in known
            )
        memberships[row] /= memberships[row].sum()
        for column, letter in known:
            counts[:, column, letter] += memberships[row]
    return memberships, counts


def best_ungapped_segment(first, second, scores):
    """The score and length of the best local alignment without gaps."""
    best = (0.0, 0)
    for diagonal in range(-len(second), len(first)):
        total = length = 0
        for here in range(max(diagonal, 0), min(len(first), len(second) + diagonal)):
            total, length = total + scores[first[here], second[here - diagonal]], length + 1
            if total <= 0:
                total = length = 0
            best = max(best, (total, length))
    return best
