from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.alphabet import PROTEIN, RNA
from motiftui.model.errors import InputError
from motiftui.model.matrices import reverse_complement
from motiftui.project.results.compare import find_families
from motiftui.stats.comparison.families import MOST_CLUSTERED, cluster, link_average
from tests.naive.scan import random_motif

COMMON = random_motif(1, 16)
LEFT = replace(COMMON, matrix=COMMON.matrix[:13])
RIGHT = replace(COMMON, matrix=reverse_complement(COMMON.matrix[2:]))


@pytest.mark.parametrize("seed", range(5))
def test_linkage_is_scipys(seed):
    points = np.random.default_rng(seed).random((80, 3))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    labels = fcluster(linkage(squareform(distances), "average"), 0.4, "distance")
    expected = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
    assert sorted(map(sorted, link_average((1 - distances).astype(np.float32), 0.6))) == expected


def test_shifted_and_flipped_members_average_to_their_source():
    family, lone = cluster([LEFT, random_motif(2, 14), RIGHT, COMMON])
    assert [(each.index, each.offset, each.strand) for each in family.members] == [(0, 0, 1), (2, 2, -1), (3, 0, 1)]
    np.testing.assert_allclose(family.matrix, COMMON.matrix)
    assert [each.index for each in lone.members] == [1]


def test_identical_motifs_are_one_family():
    assert [len(family.members) for family in cluster([COMMON] * 50)] == [50]


def test_rna_motifs_are_not_reversed():
    assert len(cluster([replace(motif, alphabet=RNA) for motif in (LEFT, RIGHT)])) == 2


def test_sox_factors_are_one_named_family():
    motifs = jaspar_core("vertebrates")
    [family] = [each for each in cluster(motifs) if any(motifs[member.index].name == "SOX2" for member in each.members)]
    assert family.name.startswith("SOX: ")
    assert {"SOX9", "SOX10", "Sox3"} <= {motifs[member.index].name for member in family.members}
    assert "ACAAT" in family.consensus or "ATTGT" in family.consensus


def test_too_many_motifs_are_refused():
    with pytest.raises(InputError, match="limit"):
        cluster([COMMON] * (MOST_CLUSTERED + 1))


def test_a_comparison_puts_first_what_most_runs_found():
    flat = replace(COMMON, matrix=np.full((4, 4), 0.25))
    found = find_families([[random_motif(2, 14), LEFT], [], [random_motif(3, 8, PROTEIN), RIGHT], [COMMON, flat]])
    assert [(each.run, each.index, each.offset, each.strand) for each in found[0].members] == [
        (3, 0, 0, 1),
        (0, 1, 0, 1),
        (2, 1, 2, -1),
    ]
    assert [family.runs for family in found] == [[0, 2, 3], [0], [2], [3]]
    assert find_families([]) == find_families([[]]) == []
