"""The pieces that discover's E-values rest on."""

import itertools
import math

import numpy as np
import pytest

from motiftui.algorithms.common.repeats.kernels import BAND, GAP_COST, score_extensions
from motiftui.algorithms.discover.bayesian.null_kernels import Chain, sum_log_probabilities
from motiftui.algorithms.discover.controls.composition import log10_composition_evalue
from motiftui.algorithms.discover.controls.evidence import ControlTest, _list_coarse_columns, round_matrix
from motiftui.algorithms.discover.shared_words import find_shared_words
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests import nulls
from tests.data import random_strings
from tests.naive import discover as naive


def random_set(rng, count, length, gc):
    return SequenceSet.from_strings(nulls.random_dna(rng, length, gc) for _ in range(count))


def test_the_null_model_agrees_with_a_letter_by_letter_sum():
    rng = np.random.default_rng(1)
    sequences = SequenceSet.from_strings(["AC", *random_strings(1, 3, 40, "AACCGGTTN")])
    ratios, pseudocounts, sums = rng.random((25, 4)) + 0.5, rng.random(4) + 1, np.zeros(len(sequences.codes) + 1)
    chain = Chain(2, ratios, np.ones((1, 4)), pseudocounts, 7)
    sum_log_probabilities(sequences.codes, sequences.offsets, chain, np.zeros(5), sums)
    expected = [naive.log_probabilities(sequences[index], 2, ratios, pseudocounts, 7) for index in range(4)]
    assert np.diff(sums) == pytest.approx(np.concatenate(expected))


def test_shared_words_agree_with_counting_them():
    strings = ["ACG", *random_strings(1, 40, 60, "AAACCGTTN")]
    sequences = SequenceSet.from_strings(strings)
    starts, counts = find_shared_words(sequences, 6, True)
    words = ["".join(strings)[start : start + 6] for start in starts]
    found = {min(word, DNA.reverse_complement(word)): count for word, count in zip(words, counts, strict=True)}
    assert found == naive.share_words(strings, 6, DNA.reverse_complement)


def test_flanks_align_as_in_a_whole_table():
    flanks = np.random.default_rng(1).integers(2, size=(30, BAND), dtype=np.uint8)
    scores = score_extensions(flanks.T.copy(), np.roll(flanks, 1, axis=0).T.copy())
    assert scores.tolist() == [naive.score_extension(flanks[i], flanks[i - 1], GAP_COST) for i in range(30)]


def test_the_priors_of_all_coarse_matrices_of_a_width_sum_to_at_most_one():
    columns = _list_coarse_columns(4)[0][1:]  # a flat end would be trimmed
    total = sum(math.exp(-round_matrix(np.array(pair), 0)[1]) for pair in itertools.product(columns, repeat=2))
    assert 0.5 < total <= 1


def test_a_fixed_matrix_is_calibrated_against_controls_of_other_composition():
    rng, evidences = np.random.default_rng(1), []
    for _ in range(10):
        test = ControlTest(random_set(rng, 1500, 60, 0.55), random_set(rng, 1500, 60, 0.45), True, Context())
        words = rng.choice(4, (60, 6), p=[0.1, 0.4, 0.4, 0.1])
        evidences += [test.weigh_fixed([0.05 + 0.8 * np.eye(4)[word]], np.zeros(1)) for word in words]
    assert np.mean(np.array(evidences) > -math.log(0.05)) <= 0.05


def test_composition_is_calibrated_and_has_power():
    rng = np.random.default_rng(1)

    def count_significant(gc):
        pairs = ((random_set(rng, 30, 50, gc), random_set(rng, 30, 50, 0.5)) for _ in range(40))
        return sum(log10_composition_evalue(*pair) < math.log10(0.05) for pair in pairs)

    assert count_significant(0.5) <= 1
    assert count_significant(0.65) >= 36
