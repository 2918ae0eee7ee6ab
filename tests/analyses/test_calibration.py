"""A quick slice of tests/benchmarks/calibration/analyses.py: dull differences give nothing, and hide nothing."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.analyses.spacing.run import screen_spacing
from motiftui.datasets.groups.sampling import representatives
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.alphabet import DNA, RNA
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests import nulls
from tests.analyses import awkward
from tests.analyses.awkward import PARTNER, WORD, draw
from tests.analyses.direct import measure_centrality, measure_spacing
from tests.naive.scan import word_motif

RELATED = {name: awkward.SINGLE[name] for name in ("copies", "overlaps", "repeats")}
# With so many kinds of set, one may fairly reach E = 0.05. Uncorrected, these differences give 1e-10 and less.
LOG10_FALSE = -2.5


@cache
def load_motifs():
    return [word_motif(WORD), *jaspar_core("vertebrates")[::12]]


def least_evalue(rows, planted=False):
    return min(row.log10_evalue for row in rows if row.index == 0 or not planted)


@pytest.mark.parametrize("kind", awkward.PAIRED)
def test_enrichment_against_a_control(kind):
    rng = np.random.default_rng(1)
    of_targets, of_controls = awkward.PAIRED[kind]
    controls = draw(of_controls, rng, 800)
    assert least_evalue(measure_enrichment(load_motifs(), draw(of_targets, rng, 800), controls)) > LOG10_FALSE
    assert least_evalue(measure_enrichment(load_motifs(), draw(of_targets, rng, 800, WORD, 0.1), controls), True) < -5


@pytest.mark.parametrize("kind", ["steep GC hump", "smooth GC hump", "some islands"])
def test_shuffles_keep_patches_of_composition(kind):
    rng, generator = np.random.default_rng(1), awkward.POSITIONAL[kind]
    assert least_evalue(measure_enrichment(load_motifs(), draw(generator, rng, 1500))) > LOG10_FALSE
    assert least_evalue(measure_enrichment(load_motifs(), draw(generator, rng, 500, WORD, 0.15)), True) < -5


@pytest.mark.parametrize("kind", RELATED)
def test_enrichment_counts_related_sequences_once(kind):
    assert (
        least_evalue(measure_enrichment(load_motifs(), draw(RELATED[kind], np.random.default_rng(1), 500)))
        > LOG10_FALSE
    )


def test_a_motif_that_both_sets_hold_is_not_enriched_across_a_gap_in_gc():
    rng = np.random.default_rng(1)
    targets, controls = (draw(each, rng, 800, WORD, 0.1) for each in awkward.PAIRED["GC 35 and 65"])
    assert least_evalue(measure_enrichment(load_motifs(), targets, controls)) > LOG10_FALSE


def test_the_default_control_is_used_unless_another_is_given():
    rng = np.random.default_rng(1)
    targets, genome = (draw(awkward.markov, rng, 300, WORD, 0.3) for _ in range(2))
    peaks = replace(targets, default_control=genome)
    assert least_evalue(measure_enrichment(load_motifs(), peaks)) > LOG10_FALSE
    assert least_evalue(measure_enrichment(load_motifs(), peaks, draw(awkward.markov, rng, 300)), True) < -10


@pytest.mark.parametrize("kind", awkward.POSITIONAL | RELATED)
def test_centrality(kind):
    rng, generator = np.random.default_rng(1), (awkward.POSITIONAL | RELATED)[kind]
    assert least_evalue(measure_centrality(load_motifs(), draw(generator, rng, 1200))) > LOG10_FALSE
    assert least_evalue(measure_centrality(load_motifs()[:1], draw(generator, rng, 500, WORD, 0.15, 8))) < -5


def test_the_expected_curve_follows_a_hump():
    sequences = draw(awkward.POSITIONAL["steep GC hump"], np.random.default_rng(1), 2000)
    [found] = CentralityTest([word_motif("GCCGGC")], sequences, bins=15).run(None, Context())
    assert found.curve[7] > 5 * found.curve[2]
    assert (abs(np.subtract(found.counts, found.curve)) < 3 * np.sqrt(found.curve) + 1).all()


@pytest.mark.parametrize(("count", "share", "spread"), [(40, 1.0, 0), (100, 0.5, 5), (1000, 1.0, 0), (1000, 1.0, 5)])
def test_a_motif_that_makes_its_own_hump_is_central(count, share, spread):
    word = "GGGCGGGGCC"
    sequences = draw(awkward.markov, np.random.default_rng(1), count, word, share, spread)
    assert measure_centrality([word_motif(word)], sequences)[0].log10_evalue < -10


@pytest.mark.parametrize("kind", [*RELATED, "steep GC hump", "CpG hump"])
def test_spacing(kind):
    rng, generator = np.random.default_rng(1), (awkward.POSITIONAL | RELATED)[kind]
    sequences = representatives(draw(generator, rng, 1500))
    assert least_evalue(screen_spacing(word_motif("GCCGC"), load_motifs()[:30], sequences)) > LOG10_FALSE
    planted = representatives(draw(generator, rng, 300, f"{PARTNER}.....{WORD}", 0.1))
    best, *_ = screen_spacing(word_motif(PARTNER), load_motifs()[:30], planted)
    assert (best.index, best.spacing.gaps[0].gap) == (0, 5) and best.log10_evalue < -10


def test_a_repeat_that_escaped_grouping_gives_no_spacing():
    rng = np.random.default_rng(1)
    left, middle, right = (nulls.random_dna(rng, length) for length in (30, 9, 30))
    copies = [
        nulls.mutate(rng, left, 0.2) + PARTNER + nulls.mutate(rng, middle, 0.2) + WORD + nulls.mutate(rng, right, 0.2)
        for _ in range(40)
    ]
    [found] = screen_spacing(word_motif(PARTNER), [word_motif(WORD)], SequenceSet.from_strings(copies))
    assert found.spacing.gaps[0].count == 40 and found.log10_evalue > LOG10_FALSE


@pytest.mark.parametrize(
    ("first", "second"), [("GTCACGTGAC", WORD), (WORD, "GTCACGTGAC"), ("GTCACGTGAC", "TTGCGCAA"), (WORD, WORD)]
)
def test_arrangements_that_cannot_be_told_apart_are_one_result(first, second):
    texts = draw(awkward.markov, np.random.default_rng(1), 120, f"{first}....{second}", 1.0)
    strings = [DNA.reverse_complement(texts.text(index)) if index % 2 else texts.text(index) for index in range(120)]
    [gap] = measure_spacing(word_motif(first), word_motif(second), SequenceSet.from_strings(strings)).gaps
    assert gap.gap == 4 and gap.count >= 115


def test_a_palindrome_with_a_flank_on_one_side_is_one_result():
    core = word_motif("GTCACGTGAC")
    flanked = replace(core, matrix=np.vstack([[[0.3, 0.2, 0.3, 0.2]] * 2, core.matrix]))
    sequences = draw(awkward.markov, np.random.default_rng(1), 120, f"..GTCACGTGAC....{WORD}", 1.0)
    [gap] = measure_spacing(flanked, word_motif(WORD), sequences).gaps
    assert gap.gap == 4 and gap.count >= 115


@pytest.mark.parametrize("change", [{"alphabet": RNA}, {"single_strand": True}])
def test_a_motif_of_one_strand_is_tested_on_one(change):
    motif, partner = (replace(word_motif(word), **change) for word in (WORD, PARTNER))
    pair = f"{WORD}...{PARTNER}"
    for word, found in ((pair, True), (DNA.reverse_complement(pair), False)):
        sequences = draw(awkward.markov, np.random.default_rng(1), 100, word, 1.0, 5)
        assert (measure_enrichment([motif], sequences)[0].log10_evalue < -3) == found
        assert (measure_centrality([motif], sequences)[0].log10_evalue < -3) == found
        assert (measure_spacing(motif, partner, sequences).log10_pvalue < -3) == found
    assert measure_enrichment([motif], sequences, both_strands=True)[0].log10_evalue < -20
