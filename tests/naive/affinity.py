"""The binding model, one window and one pair of words at a time."""

import numpy as np

from motiftui.algorithms.affinity.model.kernels import BINS
from motiftui.algorithms.affinity.model.modes import KNOTS, LETTERS, OFFSET, PAIRS, POSITIONS, WIDTH

ONE_HOT = np.vstack([np.eye(4), np.full(4, 0.25)])


def affinity(row, codes, both_strands, by_position):
    """The sum over every window whose centre lies in the sequence or at one of its ends."""
    letters, pairs = row[LETTERS].reshape(WIDTH, 4), row[PAIRS].reshape(WIDTH - 1, 4, 4)
    padded, total = ONE_HOT[np.pad(codes, WIDTH // 2, constant_values=4)], 0.0
    for strand, knots in enumerate(row[POSITIONS].reshape(2, KNOTS)[: 1 + both_strands]):
        biases = np.interp((np.arange(BINS) + 0.5) / BINS, np.linspace(0, 1, KNOTS), knots)
        for start in range(len(codes) + 1):
            window = padded[start : start + WIDTH]
            if strand:
                window = window[::-1, ::-1]
            bias = biases[int((start + 0.5) * BINS / (len(codes) + 1) - 1e-6)] if by_position else biases.mean()
            energy = (window * letters).sum() + np.einsum("ia,iab,ib", window[:-1], pairs, window[1:])
            total += np.exp(energy + bias + row[OFFSET])
    return total


def kmer_sum(tables, codes):
    padded = np.pad(codes, 12, constant_values=4)
    words = np.lib.stride_tricks.sliding_window_view(padded, 4)
    numbers = [256 if 4 in word else int(word @ [64, 16, 4, 1]) for word in words]
    return sum(
        tables[left, table, right]
        for table, gap in enumerate((0, 2, 4))
        for left, right in zip(numbers, numbers[4 + gap :], strict=False)
    )
