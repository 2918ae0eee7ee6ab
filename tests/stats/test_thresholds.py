import numpy as np
import pytest
from scipy import stats

from motiftui.stats.enrichment import optimize_thresholds


def test_thresholds_count_ties_and_sequences_without_a_site():
    rng = np.random.default_rng(1)
    targets, controls = (rng.integers(0, top, (5, count)).astype(np.float32) for top, count in ((9, 40), (6, 70)))
    targets[:, :3] = controls[:, :3] = -np.inf
    found = optimize_thresholds(targets, controls)
    assert found.auroc == pytest.approx(stats.mannwhitneyu(targets, controls, axis=1).statistic / (40 * 70))
    assert (found.hits == (targets >= found.threshold[:, None]).sum(axis=1)).all()
    assert (found.control_hits == (controls >= found.threshold[:, None]).sum(axis=1)).all()


def test_the_pvalue_allows_for_choosing_the_threshold():
    targets, controls = np.random.default_rng(1).normal(size=(2, 1000, 200)).astype(np.float32)
    assert (optimize_thresholds(targets, controls).log10_pvalue < np.log10(0.05)).mean() < 0.05
