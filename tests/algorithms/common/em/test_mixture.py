import numpy as np
import pytest

from motiftui.algorithms.common.em import mixture
from motiftui.algorithms.common.em.mixture import Mixture
from motiftui.algorithms.common.em.ratios import WindowRatios
from motiftui.model.alphabet import DNA, PROTEIN, Alphabet
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.masks import valid_windows
from motiftui.stats.priors import Prior
from tests.data import random_strings
from tests.naive import meme as naive


def ragged(alphabet):
    rows = random_strings(2, 8, 45, alphabet.letters * 10 + alphabet.wildcard)
    return SequenceSet.from_strings(
        [row[:end] for row, end in zip(rows, (45, 0, 3, 20, 33, 45, 13, 0), strict=True)], alphabet
    )


@pytest.mark.parametrize("model", ["oops", "zoops", "anr"])
@pytest.mark.parametrize(
    ("alphabet", "both_strands", "width"),
    [(DNA, True, 7), (DNA, False, 12), (DNA, True, 2), (PROTEIN, False, 5), (Alphabet("custom", "AB"), False, 9)],
)
def test_the_e_step_matches_its_slow_twin(alphabet, both_strands, width, model, monkeypatch):
    monkeypatch.setattr(mixture, "_SHARD_LETTERS", 50)
    sequences, rng = ragged(alphabet), np.random.default_rng(3)
    markov_log_ratios, erasing_factors = rng.random((2, len(sequences.codes)), np.float32)
    windows = WindowRatios(
        sequences, both_strands, markov_log_ratios=markov_log_ratios - 0.5, erasing_factors=erasing_factors
    )
    matrix = rng.dirichlet(np.ones(alphabet.size), width)
    ours = Mixture(windows, Prior(alphabet, windows.background), model, min_posterior=0).expect(matrix, 2, Context(2))

    def weight(start):
        return (
            np.exp(-(markov_log_ratios - 0.5)[start : start + width].sum())
            * erasing_factors[start : start + width].min()
        )

    counts, likelihood = naive.expect(sequences, matrix, windows.background, both_strands, model, 2, weight)
    assert ours.counts == pytest.approx(counts, rel=1e-4)
    assert model == "anr" or ours.log_likelihood == pytest.approx(likelihood, abs=1e-4)


@pytest.mark.parametrize("width", [1, 2, 7, 45, 46])
def test_sites_may_lie_only_in_valid_windows(width):
    sequences = ragged(DNA)
    weights = WindowRatios(sequences, True).weights(width)[: len(sequences.codes)]
    assert (weights > 0).tolist() == valid_windows(sequences, width).tolist()


def test_a_sequence_with_no_likely_site_still_lists_its_best_place():
    sequences = ragged(DNA)
    windows, matrix = WindowRatios(sequences, True), np.random.default_rng(4).dirichlet(np.ones(4), 6)
    found = Mixture(windows, Prior(DNA, windows.background), "zoops", min_posterior=1).expect(matrix, 1)
    ratios = np.split(windows.ratios(matrix), sequences.offsets[1:-1])
    assert found.ratios.tolist() == [each.max() for each in ratios if each.any()]


@pytest.mark.parametrize("model", ["oops", "zoops"])
def test_the_likelihood_never_falls(model):
    windows = WindowRatios(SequenceSet.from_strings(random_strings(5, 20, 60)), True)
    steps = Mixture(windows, Prior(DNA, windows.background, 1e-9), model, min_posterior=0).steps(
        np.eye(4) / 2 + 0.125, 10, 30
    )
    likelihoods = [fit.expectation.log_likelihood for fit in steps]
    assert np.diff(likelihoods).min() > -1e-6
    assert likelihoods[-1] > likelihoods[0] + 1


def test_a_very_wide_protein_profile_stays_finite():
    sequences = SequenceSet.from_strings(random_strings(6, 1, 320, PROTEIN.letters) * 200, PROTEIN)
    windows = WindowRatios(sequences, False)
    matrix = 0.98 * np.eye(20)[sequences[0][5:305]] + 0.001
    found = Mixture(windows, Prior(PROTEIN, windows.background), "zoops").expect(matrix, 200)
    assert found.counts == pytest.approx(200 * np.eye(20)[sequences[0][5:305]])


def test_protein_pseudocounts_favour_similar_residues():
    column = Prior(PROTEIN, np.full(20, 0.05)).matrix(3 * np.eye(20)[[PROTEIN.letters.index("I")]])[0]
    chances = dict(zip(PROTEIN.letters, column, strict=True))
    assert column.sum() == pytest.approx(1)
    assert chances["I"] > chances["V"] > 5 * chances["D"] > 0
