"""PROJECTION's steps, written out. `groups` holds each sequence's windows as rows of codes."""

from collections import defaultdict

import numpy as np


def bucket_profiles(groups, positions, threshold, letters):
    buckets = defaultdict(list)
    for sequence, rows in enumerate(groups):
        for row in rows:
            buckets[tuple(row[positions])].append((sequence, row))
    full = [members for members in buckets.values() if len({sequence for sequence, _ in members}) >= threshold]
    return [sum(np.eye(letters)[row] for _, row in members) for members in full]


def em_step(groups, counts, background, negligible):
    odds = (counts + len(background) * background) / background
    expected = np.zeros(counts.shape)
    for rows in groups:
        ratios = odds[np.arange(len(odds)), rows].prod(axis=1)
        for row, share in zip(rows, ratios / ratios.sum(), strict=True):
            expected[np.arange(len(odds)), row] += share * (share > negligible)
    return expected


def cost(groups, word, mismatches):
    excesses = [(rows != word).sum(axis=1).min() - mismatches for rows in groups]
    return sum(excess * (10 if excess > 0 else 3) for excess in excesses)


def tabu_search(groups, word, mismatches, letters):
    """Take the best single change, resting each changed position for two steps, until four changes have not gained."""
    best, changed, detours = word, [], 0
    while True:
        moves = [(p, c) for p in range(len(word)) for c in range(letters) if c != word[p] and p not in changed[-2:]]
        neighbours = [np.where(np.arange(len(word)) == p, c, word) for p, c in moves]
        choice = np.argmin([cost(groups, neighbour, mismatches) for neighbour in neighbours])
        word = neighbours[choice]
        changed.append(moves[choice][0])
        if cost(groups, word, mismatches) < cost(groups, best, mismatches):
            best = word
        elif (detours := detours + 1) > 3:
            return best
