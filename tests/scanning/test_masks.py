import numpy as np
import pytest

from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.scanning.batches import Batch
from motiftui.scanning.masks import longest_windows, mask_sites, valid_windows
from tests.data import random_strings


@pytest.mark.parametrize("letters", ["ACGT", "ACGTN", "AN", "N"])
@pytest.mark.parametrize("width", [1, 2, 5, 50])
def test_a_valid_window_has_known_letters_of_one_sequence(letters, width):
    strings = [random_strings(seed, 1, size, letters)[0] for seed, size in enumerate([0, 1, 5, 0, 0, 30, 4, 40, 0])]
    sequences = SequenceSet.from_strings(strings)
    windows = [text[start : start + width] for text in strings for start in range(len(text))]
    expected = [len(window) == width and "N" not in window for window in windows]
    assert valid_windows(sequences, width).tolist() == expected
    assert (longest_windows(sequences) >= width).tolist() == expected
    assert Batch.of(sequences).count_windows([width])[0] == sum(expected)


def test_a_margin_stops_at_the_end_of_its_sequence():
    sites = make_sites(np.array([1]), np.array([1]), np.array([3]), np.array([1]))
    masked = mask_sites(SequenceSet.from_strings(["ACGT", "ACGTACGT"]), sites, margin=2)
    assert [masked.text(0), masked.text(1)] == ["ACGT", "NNNNNCGT"]
