import math

import pytest
from scipy.stats import binom

from motiftui.algorithms.common.words.options import chance_cautions
from motiftui.model.alphabet import DNA
from motiftui.model.sets.shape import Shape
from motiftui.stats.chance import log10_binomial_tail, log10_chance_motifs, neighbourhood_size

CHALLENGE = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)
EXPECTED = {
    (9, 2): 1.60, (10, 2): 6.11e-8, (11, 3): 4.72, (12, 3): 3.19e-7, (13, 4): 5.23, (14, 4): 4.20e-7,
    (15, 4): 2.17e-15, (15, 5): 2.84, (16, 5): 2.33e-7, (17, 6): 0.884, (18, 6): 7.11e-8, (19, 7): 0.177,
}  # fmt: skip


@pytest.mark.parametrize(("problem", "expected"), EXPECTED.items())
def test_expected_chance_motifs_and_their_caution(problem, expected):
    assert 10 ** log10_chance_motifs(CHALLENGE, *problem) == pytest.approx(expected, rel=0.005, abs=0)
    assert bool(chance_cautions(CHALLENGE, *problem)) == (expected > 0.1)


def test_a_lower_quorum_or_a_second_strand_drowns_a_clear_problem():
    assert "cannot be distinguished from chance" in chance_cautions(CHALLENGE, 15, 4, 10)[0]
    assert not chance_cautions(CHALLENGE, 8, 1, 15)
    assert chance_cautions(CHALLENGE, 8, 1, 15, both_strands=True)


def test_neighbourhood():
    assert neighbourhood_size(3, 1) == 10
    assert neighbourhood_size(3, 3, 20) == 20**3


@pytest.mark.parametrize("probability", [1e-9, 0.01, 0.5, 0.999])
def test_binomial_tail(probability):
    for successes in range(32):
        assert 10 ** log10_binomial_tail(successes, 30, probability) == pytest.approx(
            binom.sf(successes - 1, 30, probability), rel=1e-8, abs=0
        )


def test_binomial_tail_does_not_underflow():
    assert log10_binomial_tail(5000, 5000, 0.01) == pytest.approx(-10_000)
    assert log10_binomial_tail(1, 5, 0.0) == -math.inf
