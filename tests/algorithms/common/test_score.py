from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.model.alphabet import DNA, IUPAC
from motiftui.model.motif import Motif, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from tests.data import random_strings


def motif_of(word):
    members = np.array([[letter in IUPAC[code] for letter in "ACGT"] for code in word]) + 0.01
    return Motif(word, DNA, members / members.sum(axis=1, keepdims=True), np.full(4, 0.25))


def with_word(strings, word, count):
    return SequenceSet.from_strings(
        text[:20] + word + text[20 + len(word) :] if index < count else text for index, text in enumerate(strings)
    )


def test_a_planted_word_scores_and_another_does_not():
    targets = with_word(random_strings(1, 400, 60), "TGACGTCATC", 200)
    planted, other = (motif.score for motif in score_motifs([motif_of("GATGACGTCA"), motif_of("CCATAGGC")], targets))
    assert planted.target_share == pytest.approx(0.5, abs=0.03)
    assert planted.control_share < 0.03
    assert planted.auroc == pytest.approx(0.75, abs=0.04)
    assert planted.log10_pvalue < -50
    assert other.log10_pvalue > -1.3
    assert planted.held_out
    assert planted.flag is None


def test_the_rule_sets_the_strands_and_a_score_is_kept():
    targets = with_word(random_strings(1, 100, 60), "TGACGTCATC", 100)
    (one_strand,) = score_motifs([replace(motif_of("GATGACGGCA"), rule=Rule("word"))], targets)
    (both,) = score_motifs([motif_of("GATGACGGCA")], targets)
    assert one_strand.score.auroc < both.score.auroc
    assert score_motifs([both], with_word(random_strings(2, 9, 60), "", 0)) == [both]


@pytest.mark.parametrize(
    ("word", "flag"),
    [
        ("AAAAAAAA", "simple repeat"),
        ("NCACACACAN", "simple repeat"),
        ("CAGCAGCAGC", "simple repeat"),
        ("WWWWWWWWWW", "composition bias"),
        ("GGGGCGGGG", None),
        ("CCACACCC", None),
        ("TATAAA", None),
        ("CGGNNNCGG", None),
    ],
)
def test_flags_by_shape(word, flag):
    assert score_motifs([motif_of(word)], SequenceSet.from_strings(random_strings(1, 20, 50)))[0].score.flag == flag


def test_a_difference_of_composition_is_no_enrichment():
    targets = with_word(random_strings(1, 500, 80, frequencies=[0.15, 0.35, 0.35, 0.15]), "GGCACGTGCC", 250)
    controls = SequenceSet.from_strings(random_strings(2, 500, 80))
    real, biased = score_motifs([motif_of("GGCACGTGCC"), motif_of("GCCGGCGC")], targets, controls)
    assert real.score.log10_pvalue < -20
    assert real.score.flag is None
    assert biased.score.log10_pvalue > -1.3


def test_longer_targets_are_not_enriched():
    targets, controls = (SequenceSet.from_strings(random_strings(size, 300, size)) for size in (400, 100))
    assert score_motifs([motif_of("TGACTC")], targets, controls)[0].score.log10_pvalue > -1.3


@pytest.mark.parametrize("strings", [["ACG"], ["NNNNNNNNNN", ""], ["ACGTACGTAC"]])
def test_figures_are_finite_where_there_is_little_to_score(strings):
    score = score_motifs([motif_of("ACGTAC")], SequenceSet.from_strings(strings))[0].score
    assert np.isfinite([score.enrichment, score.log10_pvalue, score.auroc, score.threshold]).all()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_sites_that_are_all_alike_are_all_counted(seed):
    word = "TGACTCATCG"
    targets = with_word(random_strings(seed, 200, 100), word, 120)
    sites = make_sites(np.arange(120), np.full(120, 20), np.full(120, 30), np.ones(120))
    (motif,) = score_motifs([replace(motif_of(word), sites=sites, log10_evalue=-100)], targets, seed=seed)
    assert motif.score.target_share == pytest.approx(0.6, abs=0.015)
