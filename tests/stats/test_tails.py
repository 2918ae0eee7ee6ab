import math

import numpy as np
import pytest
from scipy import stats

from motiftui.stats.tails import log10_binomial_tails, log10_fisher_tail


@pytest.mark.parametrize("trials", [1, 7, 300])
@pytest.mark.parametrize("chance", [0, 0.1, 0.5, 0.999, 1])
def test_binomial_tail_agrees_with_scipy(trials, chance):
    successes = np.arange(-1, trials + 2)
    expected = stats.binom.sf(successes - 1, trials, chance)
    assert 10 ** log10_binomial_tails(successes, trials, chance) == pytest.approx(expected, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize(("targets", "controls"), [(1, 1), (5, 9), (60, 25)])
def test_fisher_tail_agrees_with_scipy(targets, controls):
    hits, control_hits = np.ogrid[: targets + 1, : controls + 1]
    expected = stats.hypergeom.sf(hits - 1, targets + controls, targets, hits + control_hits)
    assert 10 ** log10_fisher_tail(hits, targets, control_hits, controls) == pytest.approx(expected, rel=1e-9, abs=0)


def test_tails_do_not_underflow():
    assert log10_binomial_tails(10**6, 10**6, 0.1) == pytest.approx(-(10**6))
    assert log10_fisher_tail(5000, 5000, 0, 5000) == pytest.approx(-math.log10(math.comb(10_000, 5000)))
