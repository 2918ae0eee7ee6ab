"""Tomtom with a distance that ignores flat columns, the slow and obvious way."""

import numpy as np


def matches(query, targets, strands):
    """For each target, its p-value and the (offset, strand) of each of its best placements."""
    oriented = {1: targets, -1: [target[::-1, ::-1] for target in targets]}
    columns = np.concatenate([target for strand in strands for target in oriented[strand]])

    def distance(a, b):
        """From a query's column to a target's."""
        flat = 1 / len(a)
        weight = max(np.linalg.norm(a - flat) - 0.25, 0) / (np.sqrt(1 - flat) - 0.25)
        ratio = ((a - b) ** 2).sum(axis=-1) / (((a - flat) ** 2).sum() + ((b - flat) ** 2).sum(axis=-1))
        return np.floor(50 * weight * ratio + 0.5).astype(int)

    samples = [np.sort(distance(row, columns)) for row in query]
    medians = [sample[(len(sample) - 1) // 2] for sample in samples]
    chances = [np.bincount(sample) / len(sample) for sample in samples]
    for index, target in enumerate(targets):
        spans = {
            offset: range(max(offset, 0), min(len(query), offset + len(target)))
            for offset in range(1 - len(target), len(query))
        }
        scores = {
            (offset, strand): sum(medians[i] - distance(query[i], oriented[strand][index][i - offset]) for i in span)
            for offset, span in spans.items()
            for strand in strands
        }
        best, log_none = max(scores.values()), 0.0
        for span in spans.values():
            distribution = np.ones(1)
            for i in span:
                distribution = np.convolve(distribution, chances[i])
            tail = distribution[: max(sum(medians[i] for i in span) - best + 1, 0)].sum()
            log_none += np.log1p(-min(tail, 1 - 1e-16))
        yield -np.expm1(len(strands) * log_none), [place for place, score in scores.items() if score == best]


def plain_similarity(a, b, offset):
    rows = np.zeros((2, len(a) + 2 * len(b), a.shape[1]))
    rows[0, len(b) : len(b) + len(a)] = a - 1 / a.shape[1]
    rows[1, len(b) + offset : 2 * len(b) + offset] = b - 1 / a.shape[1]
    return np.corrcoef(rows.reshape(2, -1))[0, 1]
