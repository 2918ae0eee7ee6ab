"""Data for tests and benchmarks."""

import os
from pathlib import Path

import numpy as np
import pytest

from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_data"
PUBLIC = Path(os.environ.get("MOTIFTUI_TEST_DATA", ROOT.parent / "shared" / "data"))


def public_path(name):
    """A public data file that is not part of the project; skips the test where it is absent."""
    if not (PUBLIC / name).exists():
        pytest.skip("the public data sets are absent; MOTIFTUI_TEST_DATA names their folder")
    return PUBLIC / name


def public_set(name):
    return read_records(public_path(name)).encoded()


def sample_set(name):
    return read_records(SAMPLES / name).encoded()


def random_strings(seed, count, length, letters=DNA.letters, frequencies=None):
    rng = np.random.default_rng(seed)
    return ["".join(row) for row in rng.choice(list(letters), (count, length), p=frequencies)]


def coding_strings(seed, count, length):
    """Letters whose frequencies depend on their place in a codon, in any frame."""
    rng = np.random.default_rng(seed)
    places = np.array([[0.25, 0.2, 0.45, 0.1], [0.35, 0.2, 0.1, 0.35], [0.1, 0.35, 0.3, 0.25]]).cumsum(axis=1)
    frames = (np.arange(length) + rng.integers(3, size=(count, 1))) % 3
    codes = (rng.random((count, length, 1)) > places[frames, :3]).sum(axis=2)
    return ["".join(row) for row in np.array(list(DNA.letters))[codes]]
