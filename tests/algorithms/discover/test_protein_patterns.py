"""The pattern index against slow twins, and the allowance for trying every pattern."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.discover.protein.patterns.index import PatternIndex
from motiftui.algorithms.discover.protein.patterns.pattern import (
    CLASSES,
    MAX_POSITIONS,
    gap_multiplier,
    log10_multiplier,
    match_rows,
)
from motiftui.algorithms.discover.protein.regions import find_accessible, find_simple_repeats
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from tests.naive import proteins as naive
from tests.nulls import random_letters

LETTERS = "DEILVSX"
NO_FLOOR = np.full(20, 1e-9)


def as_set(texts):
    return replace(SequenceSet.from_strings(texts, PROTEIN), groups=np.arange(len(texts), dtype=np.int32))


def make_pattern(*positions):
    return tuple((column, CLASSES.index(members)) for column, members in positions)


PATTERNS = [
    make_pattern((0, "L"), (1, "DE")),
    make_pattern((0, "ILV"), (3, "L"), (4, "S")),
    make_pattern((0, "E"), (2, "E"), (9, "ILMV"), (10, "DE")),
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_matches_supports_and_extensions(pattern):
    rng = np.random.default_rng(1)
    texts = [random_letters(rng, length, LETTERS, [0.16] * 6 + [0.04]) for length in rng.integers(0, 150, 40)]
    sequences = as_set(texts)
    index, matches = PatternIndex(sequences, NO_FLOOR), naive.find_matches(pattern, texts)
    assert matches
    assert index.find(pattern).tolist() == [sequences.offsets[row] + start for row, start in matches]
    assert index.count([pattern]).support[0] == len({row for row, _ in matches})
    assert np.array_equal(
        index.count_extensions(pattern, range(-3, 13)), naive.count_extensions(pattern, texts, range(-3, 13))
    )


def test_spaced_words():
    texts = [random_letters(np.random.default_rng(seed), 60, LETTERS) for seed in range(9)]
    windows = [text[start : start + 6] for text in texts for start in range(55)]
    expected = Counter(window[0] + window[2] + window[5] for window in windows if "X" not in window)
    counts = PatternIndex(as_set(texts), NO_FLOOR).count_words((0, 2, 5))
    assert {
        "".join(PROTEIN.letters[code] for code in word): counts[tuple(word)] for word in np.argwhere(counts)
    } == expected


@pytest.mark.parametrize("pattern", PATTERNS)
def test_an_aligned_pattern_expects_what_shuffles_give(pattern):
    texts = [random_letters(np.random.default_rng(seed), 11, LETTERS[:-1]) for seed in range(6)]
    sequences = as_set(texts)
    chances = PatternIndex(sequences, NO_FLOOR, range(11)).count([pattern])
    assert chances.support[0] == match_rows(pattern, sequences.codes.reshape(-1, 11)).sum()
    assert chances.expected[0] == pytest.approx(sum(naive.shuffled_chance(pattern, text) for text in texts), rel=0.02)


def test_a_sliding_pattern_expects_its_support_in_random_sequences():
    rng = np.random.default_rng(1)
    sequences = as_set([random_letters(rng, length, PROTEIN.letters) for length in rng.integers(8, 120, 3000)])
    pattern = make_pattern((0, "W"), (2, "DE"), (3, "ILV"))
    chances = PatternIndex(sequences, NO_FLOOR).count([pattern])
    assert chances.support[0] < chances.expected[0] < 1.6 * chances.support[0]


def test_the_allowances_of_all_patterns_sum_to_at_most_one():
    gaps = sum(1 / gap_multiplier(wildcards) for wildcards in range(10_000))
    assert 0.999 < gaps <= 1
    for columns in (0, 15):
        total = 0
        for size in range(1, MAX_POSITIONS + 1):
            spacings = math.comb(columns, size) if columns else (gaps * gap_multiplier(0)) ** (size - 1)
            total += spacings * len(CLASSES) ** size / 10 ** log10_multiplier(tuple(enumerate([0] * size)), columns)
        assert 0.99 < total < 1 + 1e-9


def test_simple_repeats_but_not_short_runs_are_flagged():
    texts = ["MKLAQQQQQQQWDE", "ACDRSRSRSRSRSHY", "TDPPPYEAKKKRKV", "QQQ", "QQQ"]
    sequences = as_set(texts)
    flagged = np.split(find_simple_repeats(sequences), sequences.offsets[1:-1])
    assert [int(flags.sum()) for flags in flagged] == [7, 10, 0, 0, 0]


def test_disordered_stretches_and_ends_are_accessible():
    flags = find_accessible(as_set(["LIVAF" * 20 + "PESKQ" * 20 + "LIVAF" * 20]))
    assert flags[[0, 20, 150, 280, 299]].all()
    assert not flags[[50, 250]].any()
