"""discover on proteins and peptides."""

import json

import numpy as np
import pytest

from motiftui.algorithms.search import search
from motiftui.formats.storage.motifs import PackedMotif
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.motif import Anchor
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.stats.artefacts import SHARED_DOMAIN
from motiftui.stats.significance import is_significant
from tests import protein_sets as sets
from tests.data import public_set, sample_set
from tests.protein_sets import protein_set

KINASES = {"xxxSP": "SP", "RxxS": "RxxS", "xxxSDxE": "SDxE", "xxxSQ": "SQ"}


def find(sequences, control=None, **values):
    """The significant motifs that are no domains."""
    motifs = search("discover", sequences, Context(sets={"control": control} if control else {}), **values).motifs
    return [each for each in motifs if is_significant(each.log10_evalue) and each.score.flag != SHARED_DOMAIN]


def spell(motifs):
    return sorted(motif.consensus for motif in motifs)


@pytest.mark.parametrize("generator", sets.PROTEIN_NULLS)
def test_awkward_proteins_give_a_planted_motif_and_nothing_else(generator):
    assert spell(find(protein_set(generator, 1, 20, "QxxLxxFF", share=0.7))) == ["QxxLxxFF"]


@pytest.mark.parametrize("generator", sets.PEPTIDE_NULLS)
def test_awkward_peptides_give_nothing(generator):
    assert find(protein_set(generator, 1, 1000)) == []


def test_one_copy_of_a_protein_is_no_finding():
    sequences = protein_set(sets.clean, 1, 30)
    result = search("discover", sequences.subset([*range(30), 0]))
    assert not any(is_significant(motif.log10_evalue) for motif in result.motifs)
    assert "31 sequences are 30 unrelated groups" in " ".join(result.notes)


def test_each_domain_is_reported_once_flagged_and_after_the_short_motif():
    first, *domains = search("discover", protein_set(sets.domains, 2, 30, "WxDCxM", share=0.6), motifs=3).motifs
    assert (first.consensus, first.score.flag) == ("WxDCxM", None)
    assert [motif.score.flag for motif in domains] == [SHARED_DOMAIN] * 2
    assert sorted({int(index) % 6 for index in motif.sites["sequence"]}.pop() for motif in domains) == [0, 1]


def test_a_short_motif_shows_beside_a_domain_that_all_share():
    rng = np.random.default_rng(1)
    domain = sets.residues(rng, 70)
    texts = [sets.diverge(rng, domain, 0.3) + sets.put(rng, sets.residues(rng, 300), "WxDCxM") for _ in range(15)]
    motifs = search("discover", SequenceSet.from_strings(texts, PROTEIN), motifs=2).motifs
    assert [motif.score.flag for motif in motifs] == [None, SHARED_DOMAIN]
    assert motifs[0].consensus == "WxDCxM"


def test_a_family_gives_its_blocks_unflagged():
    rng = np.random.default_rng(1)
    ancestor = sets.residues(rng, 90)
    motifs = find(SequenceSet.from_strings([sets.diverge(rng, ancestor, 0.5) for _ in range(12)], PROTEIN))
    assert len(motifs) >= 2
    assert all(motif.width > 20 and len(motif.sites) == 12 for motif in motifs[:2])


def test_both_lipocalin_motifs():
    first, second = find(sample_set("lipocalin.fa"))
    assert "GxW" in first.consensus
    assert "TDY" in second.consensus
    assert len(first.sites) == len(second.sites) == 5


@pytest.mark.parametrize("count", [10, 100, 1500])
def test_a_few_sites_are_found_among_any_number_of_proteins(count):
    rng = np.random.default_rng(count)
    texts = [sets.put(rng, sets.residues(rng, 150), "WHDCKMYPF" * (index < 6)) for index in range(count)]
    (motif,) = find(SequenceSet.from_strings(texts, PROTEIN))
    assert "WHDCKMYPF" in motif.consensus
    assert motif.sites["sequence"].tolist() == list(range(6))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_word_with_more_letters_than_a_pattern_is_whole(seed):
    assert spell(find(protein_set(sets.clean, seed, 300, "WHDCKMYPF", share=0.15, length=100))) == ["WHDCKMYPF"]


def test_a_terminal_motif_keeps_to_its_end_in_a_scan_and_in_storage():
    sequences = protein_set(sets.unequal_lengths, 1, 30, "TxV", "SxV", share=0.8, at=-3)
    (motif,) = find(sequences)
    assert (motif.consensus, motif.rule.anchor) == ("[ST]xV", Anchor(after=0))
    assert np.array_equal(motif.sites["end"], sequences.lengths[motif.sites["sequence"]])
    assert np.array_equal(find_sites(PackedMotif.of(motif).unpack(), sequences), motif.sites)
    assert motif.score.target_share > 0.6 > 0.1 > motif.score.control_share
    json.dumps(motif.details)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_kinases_come_apart(seed):
    motifs = find(protein_set(sets.centred_windows, seed, 800, *KINASES, share=0.9, at=4))
    assert spell(motifs) == sorted(KINASES.values())
    assert all(set(motif.sites["start"]) == {7 - motif.consensus.index("S")} for motif in motifs)


def test_alleles_come_apart_in_peptides_of_mixed_lengths():
    rng = np.random.default_rng(1)
    alleles = ["PL", "YF", "LK"]
    texts = sets.mixed_peptides(rng, 600, str)
    texts = [text[0] + alleles[row % 3][0] + text[2:-1] + alleles[row % 3][1] for row, text in enumerate(texts)]
    sequences = SequenceSet.from_strings(texts, PROTEIN)
    motifs = find(sequences)
    assert sorted(motif.consensus[0] + motif.consensus[-1] for motif in motifs) == sorted(alleles)
    for motif in motifs:
        assert len(motif.sites) == pytest.approx(200, abs=10)
        assert set(sequences.lengths[motif.sites["sequence"]]) == {8, 9, 10, 11}


def test_a_motif_that_slides_in_peptides_is_one_motif():
    (motif,) = find(protein_set(sets.clean, 1, 1000, "FxxxWxxL", length=12))
    assert (motif.consensus, motif.rule.anchor) == ("FxxxWxxL", None)


def test_a_motif_past_the_middle_of_mixed_peptides_is_found_at_every_length():
    assert spell(find(protein_set(sets.mixed_peptides, 1, 240, "RRxS", share=0.1, at=4))) == ["RRxS"]


def test_a_control_cancels_what_it_shares():
    peptides = protein_set(sets.centred_windows, 1, 600, "xxxSP", "RxxS", share=0.9, at=4)
    assert spell(find(peptides, protein_set(sets.centred_windows, 2, 2000, "xxxSP", share=0.45, at=4))) == ["RxxS"]
    proteins = protein_set(sets.clean, 1, 100, "WHDCKMYPF", "QxxLxxFF", share=0.9, length=100)
    assert spell(find(proteins, protein_set(sets.clean, 2, 100, "WHDCKMYPF", share=0.45, length=100))) == ["QxxLxxFF"]


def test_a_control_of_another_alphabet_is_refused():
    with pytest.raises(InputError, match="control set is DNA"):
        find(protein_set(sets.clean, 1, 5), SequenceSet.from_strings(["ACGT"]))


@pytest.mark.parametrize(("generator", "at"), [(sets.clean, None), (sets.centred_windows, 4)])
def test_a_given_width_holds(generator, at):
    assert [motif.width for motif in find(protein_set(generator, 1, 60, "WCxS", share=0.8, at=at), width=7)] == [7]


def test_threads_change_nothing():
    sequences = protein_set(sets.domains, 1, 24, "QxxLxxFF")
    one, two = (search("discover", sequences, threads=threads).motifs for threads in (1, 2))
    assert [(each.consensus, each.log10_evalue) for each in one] == [
        (each.consensus, each.log10_evalue) for each in two
    ]


def test_the_dehydrogenases_give_their_blocks():
    motifs = find(public_set("classic/adh.s"))
    assert all(any(word in motif.consensus for motif in motifs[:5]) for word in ("YxASK", "]TG[", "NNAG"))
