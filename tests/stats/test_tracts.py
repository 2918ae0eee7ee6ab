from itertools import product

import numpy as np
import pytest

from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls.background import context_log_ratios, estimate_background
from motiftui.stats.nulls.tracts import fit_tracts
from tests import nulls


def fitted(generator, order):
    sequences = nulls.null_set(generator, 1, 100, 100)
    background = estimate_background(sequences, order)
    return background, fit_tracts(sequences, background)


def test_a_uniform_set_has_no_tracts():
    assert fitted(nulls.clean, 0)[1] is None
    assert fitted(nulls.skewed, 2)[1] is None


def test_the_probabilities_of_all_words_sum_to_one():
    background, tracts = fitted(nulls.mixed_gc, 1)
    words = SequenceSet.from_strings(map("".join, product("ACGT", repeat=6)))
    logs = np.log(background.frequencies)[words.codes] + context_log_ratios(words, background)
    logs += tracts.log_ratios(words.codes, words.offsets)
    assert np.exp(logs.reshape(-1, 6).sum(axis=1)).sum() == pytest.approx(1, abs=1e-5)


def test_microsatellites_are_learnt_and_other_words_stay_rare():
    rng = np.random.default_rng(1)
    rows = [nulls.overwrite(rng, row, nulls.random_dna(rng, 3) * 8) for row in nulls.clean(rng, 50, 100)]
    sequences = SequenceSet.from_strings(rows)
    tracts = fit_tracts(sequences, estimate_background(sequences, 0))
    words = SequenceSet.from_strings(["CAG" * 4, "TGACCGTCATGC"])
    repeat, plain = tracts.log_ratios(words.codes, words.offsets).reshape(2, -1).sum(axis=1)
    assert repeat > 7
    assert plain < 0
