"""Mixtures of matrices, and the parting of blended nucleotide motifs."""

import numpy as np
import pytest

from motiftui.algorithms.common.columns import count_letters
from motiftui.algorithms.discover.mixtures import kernels
from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.mixtures.split import split_sites
from motiftui.algorithms.search import search
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet
from tests.naive import proteins as naive
from tests.nulls import mutate, paired, random_dna, random_letters
from tests.protein_sets import FREQUENCIES, put


def test_the_dirichlet_marginal_is_polyas_urn():
    rng = np.random.default_rng(1)
    windows, alphas, marginals = (
        rng.integers(5, size=(12, 3), dtype=np.uint8),
        rng.random((2, 5)) + 0.1,
        np.empty((3, 2)),
    )
    kernels.log_marginals(count_letters(windows, 5), alphas, marginals)
    assert np.allclose(marginals, [[naive.log_marginal(column, each) for each in alphas] for column in windows.T])


def test_a_step_of_em():
    rng = np.random.default_rng(1)
    windows = rng.integers(5, size=(30, 6), dtype=np.uint8)
    matrices, background, shares = rng.dirichlet(np.ones(4), (3, 6)), rng.dirichlet(np.ones(4), 6), rng.random(3)
    odds = np.ascontiguousarray(
        np.pad(matrices / background, ((0, 0), (0, 0), (0, 1)), constant_values=1).transpose(1, 2, 0)
    )
    memberships, counts = np.empty((30, 3)), np.zeros((6, 5, 3))
    kernels.weigh_components(windows, odds, shares, memberships)
    kernels.count_by_component(windows, memberships, counts)
    expected = naive.em_step(windows, matrices, shares, background)
    assert np.allclose(memberships, expected[0])
    assert np.allclose(counts[:, :4].transpose(2, 0, 1), expected[1])


def test_the_column_priors_predictions_are_ratios_of_its_evidence():
    prior, counts, added = ColumnPrior(PROTEIN, FREQUENCIES), np.zeros((1, 20)), np.eye(20)
    counts[0, [7, 9, 17]] = 3, 2, 1
    ratios = FREQUENCIES * np.exp(prior.evidence(counts + added, FREQUENCIES) - prior.evidence(counts, FREQUENCIES))
    assert np.allclose(prior.posterior_mean(counts, FREQUENCIES)[0], ratios)
    assert np.allclose(prior.leave_one_out(counts + added, FREQUENCIES).diagonal(), ratios)
    assert ratios.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("alphabet", "words", "parts"),
    [
        (DNA, ["xxxxTGACTCAxxxx"], 1),
        (DNA, ["xxxxTGACTCAxxxx", "xxxxTGAGTAAxxxx"], 1),
        (DNA, ["xxxxTGACTCAxxxx", "GAAATGACTCAxxxx"], 2),
        (PROTEIN, ["xxxxRRxSxxxxxxx", "xxxxxxxSPxKxxxx", "xxxxxxxSDxExxxx"], 3),
    ],
)
def test_sites_are_split_only_where_they_plainly_differ(alphabet, words, parts):
    rng = np.random.default_rng(1)
    texts = [put(rng, random_letters(rng, 15, alphabet.letters), words[row % len(words)], 0) for row in range(900)]
    sites = SequenceSet.from_strings([mutate(rng, text, 0.05, alphabet.letters) for text in texts], alphabet)
    found = split_sites(sites.codes.reshape(-1, 15), alphabet)
    assert len(found) == parts
    assert parts == 1 or all(np.bincount(rows % parts).max() > 0.85 * len(rows) for rows in found)


@pytest.mark.parametrize(("flank", "share"), [("GAAA", 0.3), ("GAAA", 0.65), ("TTTCxxxx", 0.3)])
def test_ap1_stands_beside_its_composite(flank, share):
    rng = np.random.default_rng(1)
    words = [flank * (rng.random() < share) + rng.choice(["TGACTCA", "TGAGTCA"]) for _ in range(700)]
    texts = [put(rng, random_dna(rng, 80), word) for word in words] + [random_dna(rng, 80) for _ in range(300)]
    texts = [DNA.reverse_complement(text) if rng.random() < 0.5 else text for text in texts]
    motifs = search("discover", SequenceSet.from_strings(texts), motifs=2, known=False).motifs
    core, composite = sorted(motifs, key=lambda motif: motif.width)
    assert core.width <= 9
    assert "TCA" in core.consensus
    assert "GAAA" in composite.consensus or "TTTC" in composite.consensus
    planted = [row for row, word in enumerate(words) if len(word) > 7]
    assert np.isin(planted, composite.sites["sequence"]).mean() > 0.9
    assert np.isin(composite.sites["sequence"], planted).mean() > 0.7


@pytest.mark.parametrize(("seed", "alone"), [(1, 0.25), (2, 0.25), (2, 0.1)])
def test_both_halves_of_a_composite_are_listed_whole(seed, alone):
    halves = "TGACGTCATC", "CCTAGGATTG"
    texts = paired(np.random.default_rng(seed), *halves, 0.4, alone)
    found = [motif.consensus for motif in search("discover", SequenceSet.from_strings(texts), known=False).motifs]
    assert all(half in found or DNA.reverse_complement(half) in found for half in halves)
    assert max(map(len, found)) == 24
