import numpy as np
import pytest

from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.matrices.best_sites import best_sites
from tests.data import random_strings


def window_score(weights, window):
    known = len(window) == len(weights) and window.max() < weights.shape[1]
    return weights[np.arange(len(weights)), window].sum() if known else -np.inf


@pytest.mark.parametrize(("alphabet", "both_strands"), [(DNA, True), (DNA, False), (PROTEIN, False)])
def test_best_sites_agree_with_scoring_every_window(alphabet, both_strands):
    rng = np.random.default_rng(1)
    letters = alphabet.letters * (40 // alphabet.size) + alphabet.wildcard
    strings = [random_strings(length, 1, length, letters)[0] for length in (0, 1, 5, 17, 30, 31, 32, 33, 90)]
    sequences = SequenceSet.from_strings(strings, alphabet)
    weights = [rng.normal(size=(width, alphabet.size)) for width in rng.integers(1, 32, 19)]
    found = best_sites(weights, sequences, both_strands)
    for row, forward in enumerate(weights):
        strands = [forward, forward[::-1, ::-1]] if both_strands else [forward]
        for column in range(len(sequences)):
            windows = [sequences[column][start:][: len(forward)] for start in range(len(strings[column]) + 1)]
            best = max(window_score(each, window) for each in strands for window in windows)
            assert found.scores[row, column] == pytest.approx(best, abs=0.02)
            chosen = strands[int(found.reverse[row, column])], windows[found.starts[row, column]]
            assert window_score(*chosen) == pytest.approx(best, abs=0.02)


@pytest.mark.parametrize("fair", [False, True])
def test_a_site_far_into_a_long_sequence_keeps_its_place(fair):
    word = "GATTACAGGCTTAGCA"
    [text] = random_strings(1, 1, 100_000)
    sequences = SequenceSet.from_strings([text[:99_000] + word + text[99_000:], "", text[:40_000] + word])
    weights = np.array([[float(letter == each) for each in "ACGT"] for letter in word])
    assert best_sites([weights], sequences, True, fair=fair).starts[0, ::2].tolist() == [99_000, 40_000]
