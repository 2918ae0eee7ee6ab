import numpy as np
import pytest

from motiftui.algorithms.common.profile import profile_motif
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.scanning.scan import find_sites
from tests.data import random_strings


def test_the_motif_describes_its_sites():
    sequences = SequenceSet.from_strings(["AAGATC", "CATCTT", "AGACCC"])
    sites = make_sites([0, 1, 2], [1, 1, 0], [5, 5, 4], [1, -1, 1])
    motif = profile_motif(sequences, sites, 4, True, "oops", background=np.full(4, 0.25))
    assert motif.matrix * 3 == pytest.approx(np.array([[3, 0, 0, 0], [0, 0, 3, 0], [3, 0, 0, 0], [0, 1, 0, 2]]))
    assert 10 ** motif.sites["log10_pvalue"] == pytest.approx(np.array([1, 1, 2]) / 256, rel=0.01)
    assert motif.sites[["sequence", "start", "strand"]].tolist() == [(0, 1, 1), (1, 1, -1), (2, 0, 1)]


@pytest.mark.parametrize("model", ["zoops", "anr"])
@pytest.mark.parametrize("width", [2, 3, 12])
def test_a_scan_repeats_the_count_even_where_windows_tie(model, width):
    sequences = SequenceSet.from_strings(random_strings(width, 40, 30))
    starts = np.random.default_rng(1).integers(18, size=9)
    motif = profile_motif(sequences, make_sites(range(9), starts, starts + width), width, True, model)
    assert len(find_sites(motif, sequences)) == len(motif.sites)
    assert np.diff(sequences.offsets[motif.sites["sequence"]] + motif.sites["start"]).min() >= width
    assert width < 12 or motif.sites["start"].tolist() == starts.tolist()
