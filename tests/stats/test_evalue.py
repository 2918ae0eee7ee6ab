import math
import re

import numpy as np
import pytest
from scipy import special

from motiftui.stats.evalue import EValueCalculator, log10_evalue, log_product_pvalue
from tests.data import public_path, public_set
from tests.naive.meme import column_pvalue

SKEWED = np.array([0.35, 0.15, 0.2, 0.3])


def significance(background=SKEWED, lengths=(10,), model="zoops", both_strands=False):
    return EValueCalculator(background, np.array(lengths), model, both_strands)


def test_the_e_values_in_a_real_meme_report_are_repeated():
    sequences, report = public_set("classic/crp0.s"), public_path("formats/crp0.meme.txt").read_text()
    blocks, evalues = re.findall(r"BL   MOTIF.*?//", report, re.DOTALL), re.findall(r"E-value = (\S+)", report)
    assert len(blocks) == 3
    for block, evalue in zip(blocks, evalues, strict=True):
        columns = zip(*re.findall(r"\) ([ACGT]+)", block), strict=True)
        counts = np.array([[column.count(letter) for letter in "ACGT"] for column in columns], float)
        ours = log10_evalue(counts, sequences.frequencies(True), sequences.lengths, "zoops", True)
        assert ours == pytest.approx(math.log10(float(evalue)), abs=0.2)


@pytest.mark.parametrize(
    ("counts", "error"),
    [([0, 2, 0, 0], 0.01), ([3, 1, 0, 1], 0.2), ([0, 9, 2, 1], 0.4), ([0, 20, 0, 0], 0.01), ([8, 30, 10, 7], 0.3)],
)
def test_column_p_values_match_enumeration(counts, error):
    ours = significance().log_column_pvalues(np.array([counts], float))[0]
    assert ours == pytest.approx(math.log(column_pvalue(counts, SKEWED)), abs=error)


@pytest.mark.parametrize("sites", [30, 200, 20_000])
@pytest.mark.parametrize("background", [SKEWED, np.arange(10, 30) / 390])
def test_random_columns_have_even_p_values(background, sites):
    columns = np.random.default_rng(1).multinomial(sites, background, 30_000).astype(float)
    pvalues = np.exp(significance(background).log_column_pvalues(columns))
    for level in (0.5, 0.01):
        assert np.mean(pvalues <= level) == pytest.approx(level, rel=0.35)


def test_a_product_of_p_values_follows_the_gamma_tail():
    deficits, factors = np.array([0.0, 3.0, 40.0, 500.0]), np.array([4, 1, 12, 300])
    assert log_product_pvalue(-deficits, factors) == pytest.approx(np.log(special.gammaincc(factors, deficits)))


def test_alignments_are_counted_under_each_model():
    def count(model, sites):
        return math.exp(significance(SKEWED, [10, 3, 8, 6], model, True).log_alignments(np.array(sites), 5))

    assert count("oops", 3) == pytest.approx(12 * 8 * 4)
    assert count("zoops", 2) == pytest.approx(3 * 12 * 8)
    assert count("anr", 4) == pytest.approx(math.comb(12, 4) * 2**4)


def test_huge_alignments_do_not_underflow():
    evalue = log10_evalue(50_000 * np.eye(4)[[0, 1, 2, 3] * 5], np.full(4, 0.25), np.full(50_000, 119))
    assert evalue == pytest.approx(50_000 * (2 - 20 * math.log10(4)), rel=1e-3)
