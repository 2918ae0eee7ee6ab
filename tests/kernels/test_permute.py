import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from motiftui.kernels.simd.permute import BARRED, BLOCK, NOTHING, row_length, score_windows, score_windows_portable


@pytest.mark.parametrize("score", [score_windows, score_windows_portable])
@pytest.mark.parametrize(("letters", "width"), [(2, 3), (4, 22), (7, 5), (8, 5), (20, 16), (26, 9)])
def test_windows_score_the_sum_of_their_weights(score, letters, width):
    rng = np.random.default_rng(letters)
    codes = rng.integers(letters, size=200, dtype=np.uint8)
    codes[50] = letters
    weights = np.full((width, row_length(letters)), BARRED, np.float32)
    weights[:, :letters] = rng.normal(size=(width, letters))
    scores = np.zeros(3 * BLOCK, np.float32)
    top = score(scores, weights, codes, 5, 3)
    expected = weights[np.arange(width), sliding_window_view(codes, width)[5 : 5 + 3 * BLOCK]].sum(axis=1)
    assert scores == pytest.approx(expected, abs=1e-4, rel=1e-5)
    assert top == scores.max()
    assert (scores < NOTHING).sum() == width
