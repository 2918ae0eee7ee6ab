from dataclasses import replace

import numpy as np
import pytest

from motiftui.model.alphabet import PROTEIN
from motiftui.model.matrices import reverse_complement
from motiftui.model.sites import make_sites
from motiftui.stats.comparison.similarity import align, most_similar, similarity_matrix, site_overlap
from tests.naive.scan import random_motif
from tests.naive.tomtom import plain_similarity


@pytest.mark.parametrize("seed", range(6))
def test_an_alignment_is_the_best_of_all(seed):
    a, b = random_motif(seed, 1 + 3 * seed).matrix, random_motif(seed + 9, 7).matrix
    strands = {1: b, -1: reverse_complement(b)}
    best = max((plain_similarity(a, strands[s], offset), offset, s) for s in strands for offset in range(-6, len(a)))
    assert tuple(vars(align(a, b, True)).values()) == pytest.approx(best)
    assert align(a, b, False).strand == 1


def test_the_most_similar_are_those_that_align_best():
    matrices = [random_motif(seed, 1 + seed % 20).matrix for seed in range(200)]
    query = random_motif(500, 9).matrix
    expected = sorted(range(200), key=lambda index: -align(query, matrices[index], True).similarity)
    found = most_similar(query, [*matrices, random_motif(0, 9, PROTEIN).matrix], most=300)
    assert [each.index for each in found] == expected
    assert [each.index for each in most_similar(query, matrices, most=5)] == expected[:5]
    assert most_similar(query, matrices, least=0.99) == most_similar(query, []) == []


def test_all_pairs_are_as_similar_as_their_alignments():
    matrices = [random_motif(seed, 1 + seed % 23).matrix for seed in range(40)]
    both_strands = np.arange(40) % 3 > 0
    expected = [
        [align(a, b, both).similarity for b in matrices] for a, both in zip(matrices, both_strands, strict=True)
    ]
    np.testing.assert_allclose(
        similarity_matrix(matrices, matrices, both_strands).clip(0), np.clip(expected, 0, 1), atol=1e-5
    )


@pytest.mark.parametrize("seed", range(4))
def test_site_overlap_counts_covered_letters(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 100, (2, 20))
    a, b = (make_sites(rng.integers(0, 4, 20), row, row + width) for row, width in zip(starts, (6, 15), strict=True))

    def shared(sites, others):
        letters = {(row[0], place) for row in others.tolist() for place in range(row[1], row[2])}
        return sum(sum((row[0], place) in letters for place in range(row[1], row[2])) >= 3 for row in sites.tolist())

    overlap = site_overlap(a, replace(random_motif(0, 15), sites=b))
    assert (overlap.shared_a, overlap.shared_b) == (shared(a, b), shared(b, a))
    assert (site_overlap(a, a).share, site_overlap(a, make_sites()).share) == (1, 0)
