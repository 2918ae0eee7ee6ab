import numpy as np
import pytest
from scipy.stats import false_discovery_control

from motiftui.stats.pvalues import log10_pvalues, log10_qvalues, score_distribution
from tests.naive.scan import all_words

BACKGROUND = np.array([0.4, 0.1, 0.15, 0.35])


@pytest.mark.parametrize("width", [1, 3, 7])
def test_pvalues_are_those_of_counting_every_word(width):
    weights = np.random.default_rng(width).normal(0, 2, (width, 4))
    distribution = score_distribution(weights, BACKGROUND)
    for given, each, error in (
        (weights, distribution, 0.02),
        (distribution.weights, distribution.of_rounded_weights(), 0),
    ):
        scores, chances = all_words(given, BACKGROUND)
        tried = np.sort(scores)[::-1][:: max(1, len(scores) // 200)]
        excess = each.log10_pvalues(tried) - np.log10([chances[scores >= score].sum() for score in tried])
        assert -1e-9 <= excess.min() <= excess.max() <= error + 1e-9
        for pvalue in (1e-9, 0.003, 0.2, 1):
            assert np.array_equal(scores >= each.threshold(pvalue), each.log10_pvalues(scores) <= np.log10(pvalue))


def test_a_wide_protein_motif_does_not_underflow():
    weights = np.tile(np.eye(20)[0], (300, 1))
    assert log10_pvalues(weights, np.full(20, 0.05), [300, -np.inf]) == pytest.approx([300 * np.log10(0.05), 0])


def test_qvalues_are_benjamini_and_hochbergs():
    pvalues = np.random.default_rng(1).random(50) ** 4
    expected = false_discovery_control(np.concatenate([pvalues, np.ones(150)]))[:50]
    assert 10 ** log10_qvalues(np.log10(pvalues), 200) == pytest.approx(expected)
