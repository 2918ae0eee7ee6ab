import numpy as np
import pytest

from motiftui.algorithms.common.columns import site_counts
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA, PROTEIN, RNA
from motiftui.model.errors import ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import site_codes
from tests.data import random_strings

CHALLENGE = {"width": 15, "mismatches": 4, "sequences": 20, "length": 600}


@pytest.mark.parametrize(("alphabet", "strands"), [(DNA, "given"), (DNA, "both"), (RNA, "given"), (PROTEIN, "given")])
def test_each_sequence_gets_one_copy_with_exactly_d_substitutions(alphabet, strands):
    planted = plant(**CHALLENGE, alphabet=alphabet, strands=strands)
    sequences = planted.records.encoded()
    word = SequenceSet.from_strings([planted.consensus], alphabet).codes
    assert sequences.lengths.tolist() == [600] * 20
    assert planted.sites["sequence"].tolist() == list(range(20))
    assert (site_codes(sequences, planted.sites, 15) != word).sum(axis=1).tolist() == [4] * 20
    assert set(planted.sites["strand"]) == ({1, -1} if strands == "both" else {1})


def test_the_seed_decides_the_set():
    first, again, other = (plant(**CHALLENGE, seed=seed).records.letters for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize(("quorum", "count"), [("50%", 10), ("3", 3)])
def test_quorum(quorum, count):
    assert len(set(plant(**CHALLENGE, quorum=quorum).sites["sequence"])) == count


def test_sites_follow_a_matrix_and_the_rest_follows_gc():
    counts = np.array([[8, 2, 0, 0], [0, 0, 10, 0], [1, 2, 3, 4]])
    planted = plant(width=15, mismatches=4, sequences=2000, length=200, matrix=counts, gc=0.7)
    sequences = planted.records.encoded()
    assert planted.consensus == "AGT"
    assert site_counts(sequences, planted.sites, 3) / 2000 == pytest.approx(counts / 10, abs=0.04)
    assert sequences.frequencies() == pytest.approx([0.15, 0.35, 0.35, 0.15], abs=0.01)


def test_a_real_background_is_cut_into_disjoint_known_pieces():
    left, right, other = random_strings(1, 3, 130)
    background = SequenceSet.from_strings([left + "NN" + right, "", "ACGT", other])
    request = {"width": 4, "mismatches": 0, "length": 60, "quorum": "1", "background": background}
    planted = plant(**request, sequences=6)
    untouched = [row.decode() for index, row in enumerate(planted.records.letters) if index != planted.sites[0][0]]
    places = sorted(f"{left}-{right}-{other}".index(row) for row in untouched)
    assert np.diff(places).min() >= 60
    with pytest.raises(ParameterError, match="room for only 6"):
        plant(**request, sequences=7)


@pytest.mark.parametrize(
    ("changes", "parameter"),
    [
        ({"width": 0}, "width"),
        ({"mismatches": 15}, "mismatches"),
        ({"mismatches": -1}, "mismatches"),
        ({"sequences": 0}, "sequences"),
        ({"sequences": 10**12}, "sequences"),
        ({"length": 14}, "length"),
        ({"length": 10**12}, "length"),
        ({"quorum": "21"}, "quorum"),
        ({"gc": 40}, "gc"),
        ({"gc": float("nan")}, "gc"),
        ({"gc": 0.4, "alphabet": PROTEIN}, "gc"),
        ({"strands": "both", "alphabet": PROTEIN}, "strands"),
        ({"matrix": np.ones((5, 20))}, "matrix"),
        ({"matrix": np.zeros((5, 4))}, "matrix"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_requests_name_the_parameter(changes, parameter):
    with pytest.raises(ParameterError) as caught:
        plant(**CHALLENGE | changes)
    assert caught.value.parameter == parameter
