"""discover on the kinds of nucleotide data that a clean set of short peaks does not stand for."""

from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.discover.spec import Parameters
from motiftui.algorithms.search import search
from motiftui.model.alphabet import DNA, RNA
from motiftui.model.motif import best_letters
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning.scan import find_sites
from motiftui.stats.significance import is_significant
from tests import nulls

WORD = "TGACCGTCATGC"


def discover(texts, controls=None, **values):
    sequences = texts if isinstance(texts, SequenceSet) else SequenceSet.from_strings(texts)
    context = Context(sets={"control": SequenceSet.from_strings(controls)} if controls else {})
    return search("discover", sequences, context, **{"known": False, **values})


def significant(result):
    return [motif for motif in result.motifs if is_significant(motif.log10_evalue)]


def holds(motif, word):
    letters = best_letters(motif.matrix, DNA)
    return word in letters or DNA.reverse_complement(word) in letters


def plant(rng, texts, word, count, at=None):
    """In the first so many, on each strand in turn."""
    forms = word, DNA.reverse_complement(word)
    return [nulls.overwrite(rng, text, forms[i % 2], at) if i < count else text for i, text in enumerate(texts)]


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize("generator", nulls.DNA_NULLS[1:], ids=lambda generator: generator.__name__)
def test_an_awkward_set_gives_its_planted_motif_and_nothing_else(generator):
    result = discover(nulls.null_set(generator, 1, 300, 100, WORD, 0.1))
    assert [holds(motif, WORD) for motif in significant(result)] == [True]


def test_more_sequences_give_more_evidence(rng):
    texts = plant(rng, nulls.clean(rng, 2000, 100), WORD, 80)
    motifs = [
        discover(texts[: 4 * step // 10] + texts[-96 * step // 10 :], motifs=1).motifs[0] for step in (25, 50, 200)
    ]
    assert all(holds(motif, WORD) for motif in motifs)
    assert motifs[0].log10_evalue > motifs[1].log10_evalue > motifs[2].log10_evalue


def test_a_long_word_in_one_sequence_in_two_hundred(rng):
    (motif,) = significant(discover(plant(rng, nulls.clean(rng, 2500, 100), WORD + "GATA", 12), motifs=1))
    assert holds(motif, WORD + "GATA")


def test_a_variable_spacer_is_part_of_one_motif(rng):
    sites = ["CTGATC" + nulls.random_dna(rng, rng.choice([3, 4, 6])) + "AAGCGT" for _ in range(400)]
    sequences = SequenceSet.from_strings(nulls.overwrite(rng, nulls.random_dna(rng, 80), site) for site in sites)
    (motif,) = significant(discover(sequences))
    assert motif.consensus == "CTGATC-N(3-6)-AAGCGT"
    assert motif.gap.lengths == pytest.approx({3: 1 / 3, 4: 1 / 3, 6: 1 / 3}, abs=0.06)
    assert len(motif.sites) == len(find_sites(motif, sequences)) == pytest.approx(400, abs=10)


def test_two_motifs_at_any_distance_are_neither_a_gapped_motif_nor_a_repeat(rng):
    texts = plant(rng, plant(rng, nulls.clean(rng, 400, 80), "CCATAGGCTA", 400), WORD, 400)
    assert [(motif.gap, motif.score.flag) for motif in discover(texts, motifs=2).motifs] == [(None, None)] * 2


def test_two_long_motifs_that_share_short_sequences_are_no_repeat(rng):
    words = nulls.random_dna(rng, 20), nulls.random_dna(rng, 20)
    texts = nulls.clean(rng, 300, 100)
    for word, starts in zip(words, (range(10, 30), range(50, 70)), strict=True):
        texts = [nulls.overwrite(rng, text, nulls.mutate(rng, word, 0.05), rng.choice(starts)) for text in texts]
    motifs = significant(discover(texts, motifs=2))
    assert {(best_letters(motif.matrix, DNA), motif.score.flag) for motif in motifs} == {(word, None) for word in words}


def test_a_cofactor_that_occurs_only_beside_the_first_motif_is_found_against_controls(rng):
    first, second = "TAGCACATGC", "CGGCTGCTATTA"
    texts = nulls.clean(rng, 200, 120)
    for row in range(160):
        texts[row] = nulls.overwrite(rng, texts[row], first, rng.integers(50))
        if row < 50:
            texts[row] = nulls.overwrite(rng, texts[row], second, rng.integers(60, 108))
    motifs = significant(discover(texts, nulls.clean(rng, 200, 120), motifs=3))
    assert [motif.consensus for motif in motifs] == [first, second]


@pytest.mark.parametrize("share_of_controls", [0, 0.9])
def test_the_masked_sites_of_a_first_motif_give_no_second_against_controls(rng, share_of_controls):
    shared = "CCATAGGCTATTGACGGTAC"
    for _ in range(3):
        texts = nulls.plant(rng, nulls.clean(rng, 300, 50, shared, 0.3), WORD, 0.7)
        motifs = significant(discover(texts, nulls.clean(rng, 300, 50, shared, share_of_controls), motifs=3))
        assert len(motifs) == 1 + (share_of_controls == 0)


@pytest.mark.parametrize(("word", "gc", "control_gc"), [("TTAATTGCAT", 0.35, 0.55), ("GGGGCGGGCC", 0.62, 0.42)])
def test_a_few_controls_of_other_composition_confirm_only_a_motif_that_they_lack(rng, word, gc, control_gc):
    def find(share_of_controls):
        texts, controls = ([nulls.random_dna(rng, 100, each) for _ in range(30)] for each in (gc, control_gc))
        result = discover(nulls.plant(rng, texts, word, 0.7), nulls.plant(rng, controls, word, share_of_controls))
        return [motif for motif in significant(result) if not motif.consensus.endswith("rich")]

    assert find(0)
    assert not any(find(0.7) for _ in range(3))


def test_sites_on_one_strand_make_the_set_stranded_unless_both_were_asked_for(rng):
    texts = nulls.clean(rng, 400, 60, WORD, 0.4)
    result = discover(texts, motifs=1)
    assert (result.motifs[0].consensus, result.motifs[0].rule.both_strands) == (WORD, False)
    assert "one strand" in result.notes[0]
    assert discover(texts, motifs=1, strands="both").motifs[0].rule.both_strands


def test_jaspar_is_not_tried_on_rna(rng):
    rna = SequenceSet.from_strings(nulls.clean(rng, 4, 300, "TGACGTCATC", 1), RNA)
    result = discover(rna, known=True, motifs=1)
    assert "known motifs tried" not in result.details
    assert not any(motif.seeded for motif in result.motifs)


def test_a_short_motif_at_the_summits_of_long_peaks(rng):
    texts = nulls.clean(rng, 200, 1000)
    texts = [
        text[:460] + part + text[540:]
        for text, part in zip(texts, plant(rng, nulls.clean(rng, 200, 80), "GATAAGC", 60), strict=True)
    ]
    (motif,) = significant(discover(replace(SequenceSet.from_strings(texts), kind="peaks"), motifs=1))
    assert holds(motif, "GATAAGC")
    assert motif.details["sites gather"] == "in the central 100 letters"


def test_a_diverged_transposon_with_indels_is_one_flagged_finding(rng):
    ancestor, texts = nulls.random_dna(rng, 140), nulls.clean(rng, 300, 400)
    for index in range(220, 300):
        copy = "".join(letter * rng.choice(3, p=[0.02, 0.96, 0.02]) for letter in nulls.mutate(rng, ancestor, 0.25))
        texts[index] = nulls.overwrite(rng, texts[index], copy if index % 2 else DNA.reverse_complement(copy))
    motif, repeat = discover(plant(rng, texts, WORD, 40)).motifs
    assert holds(motif, WORD)
    assert (repeat.score.flag, repeat.log10_evalue) == ("part of a long repeat", None)


def test_a_difference_of_composition_is_a_finding_and_hides_no_motif(rng):
    targets, controls = ([nulls.random_dna(rng, 100, gc) for _ in range(600)] for gc in (0.5, 0.42))
    result = discover(plant(rng, targets, WORD, 90), controls)
    motif, composition = significant(result)
    assert (holds(motif, WORD), motif.score.flag) == (True, None)
    assert (composition.consensus, composition.score.flag) == ("GC-rich", "composition bias")
    assert composition.score.auroc == pytest.approx(0.87, abs=0.04)  # the normal approximation's
    assert "the given controls" in Parameters.describe_search(result.details, {})


def test_a_simple_motif_that_beats_real_controls_leads_and_is_labelled(rng):
    targets = nulls.plant(rng, nulls.clean(rng, 500, 80, WORD, 0.15), "TGTGTGTGTG", 0.7)
    first, second = significant(discover(targets, nulls.clean(rng, 500, 80), motifs=2))
    assert (holds(first, "GTGTGTGT"), first.score.flag) == (True, "simple repeat")
    assert holds(second, WORD)


def test_the_sets_own_control_cancels_its_genomes_common_words(rng):
    genome = plant(rng, nulls.clean(rng, 2400, 80), "CCATAGGCTA", 1000)
    genome = [genome[index] for index in rng.permutation(2400)]
    control = SequenceSet.from_strings(genome[400:])
    peaks = replace(SequenceSet.from_strings(plant(rng, genome[:400], WORD, 30)), default_control=control)
    assert [holds(motif, WORD) for motif in significant(discover(peaks))] == [True]


def test_copy_number_weighs_in_the_fit_but_not_in_the_test(rng):
    few, many = (nulls.clean(rng, count, 30, word, 1) for count, word in ((150, WORD), (200, "CCATAGGCTATT")))
    rest = nulls.clean(rng, 600, 30)
    once, amplified = (discover(few * copies + many + rest, motifs=2).motifs for copies in (1, 30))
    assert [holds(motif, WORD) for motif in (*once, *amplified)] == [False, True, True, False]
    assert amplified[0].log10_evalue > 1.1 * once[1].log10_evalue


def test_a_few_controls_do_not_hide_a_motif_unless_they_share_it():
    targets = nulls.null_set(nulls.clean, 1, 18, 100, "TGTGATCTAGTCACA", 1.0)
    unrelated, alike = (nulls.null_set(nulls.clean, 2, 25, 100, word, 1.0) for word in ("", "TGTGATCTAGTCACA"))
    (motif,) = search("discover", targets, Context(sets={"control": unrelated}), motifs=1).motifs
    assert motif.log10_evalue < -3 and len(motif.sites) == 18
    shared = search("discover", targets, Context(sets={"control": alike}), motifs=1).motifs
    assert not any(is_significant(each.log10_evalue) for each in shared)


def test_controls_that_cannot_pay_for_the_search_confirm_what_the_background_shows(rng):
    word = "TGTGATCTAGTCACA"
    texts = nulls.clean(rng, 60, 100)
    texts[:24] = [nulls.overwrite(rng, text, nulls.mutate(rng, word, 0.12)) for text in texts[:24]]
    result = discover(texts, nulls.clean(rng, 60, 100), motifs=1)
    assert [holds(motif, word[2:-2]) for motif in significant(result)] == [True]
    assert "the greater of its E-values" in Parameters.describe_search(result.details, {})


def test_sites_in_very_at_rich_dna_are_not_taken_for_copies_of_a_repeat(rng):
    texts = plant(rng, [nulls.random_dna(rng, 200, 0.12) for _ in range(150)], WORD, 60)
    result = discover(texts, motifs=2)
    assert holds(result.motifs[0], WORD)
    assert is_significant(result.motifs[0].log10_evalue)
    assert not any("repeat" in note for note in result.notes)


@pytest.mark.parametrize("generator", [nulls.clean, nulls.mixed_gc, nulls.unequal_lengths])
def test_controls_that_share_a_motif_do_not_confirm_it(generator, rng):
    for controls in (20, 120):
        sets = (generator(rng, count, 80, "TGTGATCTAGTCACA", 0.4) for count in (50, controls))
        assert not significant(discover(*sets, motifs=1))
