"""Starting points among unaligned sequences: spaced triples of classes, and words, that occur too often."""

import math

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import MEMBERS, Pattern, gap_multiplier
from motiftui.model.alphabet import PROTEIN
from motiftui.stats.deviances import poisson_deviances

_MAX_WILDCARDS, _MAX_LONG_GAP = 6, 12  # in a triple; and in one with two adjacent positions
_MIN_COUNT = 3
_WORD, _LETTERS_FOR_WORDS = 5, 200_000  # in a set this large, a rare motif's triples are lost among chance ones


def find_seeds(index: PatternIndex, control: PatternIndex | None, max_width: int, count: int) -> list[Pattern]:
    """About `count` patterns, by the Poisson deviance of their number of matches."""
    shapes = [
        (0, first + 1, first + second + 2)
        for first in range(_MAX_LONG_GAP + 1)
        for second in range(_MAX_LONG_GAP + 1)
        if (first + second <= _MAX_WILDCARDS or 0 in (first, second)) and first + second + 3 <= max_width
    ]
    seeds = _find_triples(index, control, shapes, count) if shapes else []
    if not shapes or len(index.room) >= _LETTERS_FOR_WORDS:
        seeds += _find_words(index, min(_WORD, max_width), count // 4)
    return seeds


def _find_triples(
    index: PatternIndex, control: PatternIndex | None, shapes: list[tuple[int, int, int]], count: int
) -> list[Pattern]:
    counts = _count_triples(index, shapes)
    places = counts[:, : PROTEIN.size, : PROTEIN.size, : PROTEIN.size].sum(axis=(1, 2, 3), keepdims=True)
    shares = MEMBERS @ index.frequencies
    # A triple's mean over all spacings is what local composition gives it.
    rates = np.maximum(counts.sum(axis=0) / max(places.sum(), 1), np.einsum("a,b,c", shares, shares, shares))
    expected = places * rates.astype(np.float32)
    if control:
        scale = np.count_nonzero(index.room) / (np.count_nonzero(control.room) + 1)
        expected = np.maximum(expected, scale * _count_triples(control, shapes))
    cells = np.flatnonzero(counts >= np.maximum(expected + 2 * np.sqrt(expected), _MIN_COUNT))
    costs = np.array([math.log(gap_multiplier(b - a - 1) * gap_multiplier(c - b - 1)) for a, b, c in shapes])
    scores = poisson_deviances(counts.ravel()[cells], expected.ravel()[cells]) - costs[cells // rates.size]
    best = np.unravel_index(cells[np.argsort(-scores, kind="stable")[:count]], counts.shape)
    return [tuple(zip(shapes[shape], classes, strict=True)) for shape, *classes in np.transpose(best).tolist()]


def _count_triples(index: PatternIndex, shapes: list[tuple[int, int, int]]) -> NDArray[np.float32]:
    """Shape (shapes, classes, classes, classes)."""
    counts, members = np.array([index.count_words(shape) for shape in shapes], np.float32), MEMBERS.astype(np.float32)
    for _ in range(3):
        counts = np.tensordot(counts, members, (1, 1))
    return counts


def _find_words(index: PatternIndex, width: int, count: int) -> list[Pattern]:
    counts = index.count_words(tuple(range(width)))
    words = np.argwhere(counts >= _MIN_COUNT)
    scores = poisson_deviances(counts[tuple(words.T)], counts.sum() * index.frequencies[words].prod(axis=1))
    return [tuple(enumerate(word)) for word in words[np.argsort(-scores, kind="stable")[:count]].tolist()]
