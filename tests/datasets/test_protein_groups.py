"""Homologous proteins and overlapping peptides."""

import numpy as np
import pytest

from motiftui.datasets.groups.find import find_groups
from motiftui.datasets.groups.proteins import align_proteins, find_overlapping_peptides
from motiftui.datasets.groups.substitutions import substitution_bits
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from tests import protein_sets as sets
from tests.naive.proteins import best_ungapped_segment


def test_remote_homologues_are_grouped():
    rng = np.random.default_rng(1)
    ancestors = [sets.residues(rng, 250) for _ in range(20)]
    texts = [text for ancestor in ancestors for text in (ancestor, sets.diverge(rng, ancestor, 0.8, 0.015))]
    groups = find_groups(SequenceSet.from_strings(texts, PROTEIN))
    assert np.count_nonzero(groups[::2] == groups[1::2]) >= 18
    assert len(set(groups[::2])) == 20


@pytest.mark.parametrize(("generator", "word"), [(sets.clean, "WHDCKMYPFAGHLE"), (sets.biased, "")])
def test_a_shared_motif_or_bias_is_no_homology(generator, word):
    assert len(align_proteins(sets.protein_set(generator, 1, 60, word, share=1)).sequences) == 0


def test_an_alignment_is_the_best_ungapped_segment():
    rng = np.random.default_rng(2)
    domain = sets.residues(rng, 60)
    texts = [sets.put(rng, sets.residues(rng, 120), sets.diverge(rng, domain, 0.3)) for _ in range(2)]
    sequences = SequenceSet.from_strings(texts, PROTEIN)
    found = align_proteins(sequences)
    _, length = best_ungapped_segment(sequences[0], sequences[1], substitution_bits(sequences))
    assert (found.ends - found.starts).tolist() == [[length, length]]


def test_peptides_are_linked_by_their_ends_and_not_by_a_motif():
    texts = ["ACDEFGHIKLM", "GHIKLMNPQRS", "__CDEFGH", "WWCDEFGHWW", "YYYHIKLM"]
    pairs = find_overlapping_peptides(SequenceSet.from_strings(texts, PROTEIN))
    assert sorted(pairs.tolist()) == [[0, 1], [0, 2], [3, 2]]
