import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom, mannwhitneyu

from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.strata import Strata, log10_stratified_tail, round_scores


def exact_tail(hits, sizes):
    """The strata's hypergeometric distributions, convolved."""
    chances = np.ones(1)
    for (control_hits, target_hits), (controls, targets) in zip(hits, sizes, strict=True):
        found = control_hits + target_hits
        chances = np.convolve(chances, hypergeom.pmf(np.arange(found + 1), controls + targets, targets, found))
    return np.log10(chances[hits[:, 1].sum() :].sum())


@pytest.mark.parametrize("strata", [1, 3, 20])
@pytest.mark.parametrize(("share", "fold"), [(0.002, 20), (0.02, 4), (0.3, 1.6), (0.1, 10)])
def test_the_tail_agrees_with_the_exact_one(strata, share, fold):
    rng = np.random.default_rng(strata)
    sizes = rng.integers([1, 5], [1 + 600 // strata, 5 + 600 // strata], (strata, 2))
    hits = rng.binomial(sizes, [share, share * fold])
    found = log10_stratified_tail(hits.ravel().astype(float), sizes.astype(float))
    assert found == pytest.approx(exact_tail(hits, sizes), abs=0.1, rel=0.005)


def test_one_stratum_is_the_plain_test():
    rng = np.random.default_rng(1)
    scores = rng.integers(0, 40, (5, 700)).astype(np.float32)
    scores[:, :60] += np.arange(5)[:, None] * 5 + 10
    scores[:, -20:] = -np.inf
    found = Strata(np.arange(700), np.arange(700) < 300, np.zeros(700, int)).optimize_thresholds(round_scores(scores))
    plain = optimize_thresholds(scores[:, :300], scores[:, 300:])
    assert found.threshold.tolist() == plain.threshold.tolist()
    assert (found.hits.tolist(), found.control_hits.tolist()) == (plain.hits.tolist(), plain.control_hits.tolist())
    assert found.log10_pvalue == pytest.approx(plain.log10_pvalue, abs=0.1)
    assert found.auroc[0] == pytest.approx(mannwhitneyu(scores[0, :300], scores[0, 300:]).statistic / 300 / 400)


def test_a_difference_between_strata_is_none_within_them():
    sizes, hits = np.array([[900, 100], [100, 900]]), np.array([[90, 10], [50, 450]])
    assert fisher_exact([hits.sum(axis=0), (sizes - hits).sum(axis=0)]).pvalue < 1e-50
    assert log10_stratified_tail(hits.ravel().astype(float), sizes.astype(float)) > np.log10(0.5)
