"""Enrichment against a control, at the centre, and at a distance from another motif."""

import numpy as np
import pytest
from scipy.stats import binom, fisher_exact

from motiftui.analyses.central.run import CentralityTest
from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.analyses.direct import measure_centrality, measure_spacing
from tests.data import random_strings
from tests.naive.scan import inserted, random_motif, word_motif

WORD, OTHER = "GATTACAGGC", "CCTAGTCA"
DECOYS = [random_motif(seed, 6 + seed % 9) for seed in range(100)]


def as_set(strings, flip=True):
    """Every other sequence is turned round."""
    return SequenceSet.from_strings(
        DNA.reverse_complement(text) if flip and index % 2 else text for index, text in enumerate(strings)
    )


def test_a_planted_motif_is_the_one_enriched():
    strings = random_strings(1, 300, 80)
    targets = as_set([inserted(text, WORD, index % 70) for index, text in enumerate(strings[:90])] + strings[90:])
    motifs = [*DECOYS[:20], word_motif(WORD)]
    best, second, *_ = found = measure_enrichment(motifs, targets, as_set(random_strings(2, 400, 80)))
    assert (best.index, best.name, best.targets, best.controls) == (20, WORD, 300, 400)
    assert best.hits == pytest.approx(90, abs=8)
    table = [[best.hits, 300 - best.hits], [best.control_hits, 400 - best.control_hits]]
    assert 0 < best.log10_pvalue - np.log10(fisher_exact(table, alternative="greater").pvalue) < 2
    assert best.log10_evalue < -20 < -5 < second.log10_evalue
    assert found == measure_enrichment(motifs, targets, as_set(random_strings(2, 400, 80)), context=Context(2))
    assert measure_enrichment(motifs, targets)[0].index == 20


def test_nothing_is_enriched_in_random_sequence():
    found = measure_enrichment(DECOYS, as_set(random_strings(3, 300, 80, frequencies=[0.35, 0.15, 0.15, 0.35])))
    assert sum(each.log10_pvalue < np.log10(0.05) for each in found) <= 8


def test_a_central_motif_is_told_from_a_scattered_one():
    rng = np.random.default_rng(1)
    strings = [inserted(text, OTHER, rng.integers(93)) for text in random_strings(4, 400, 100)]
    strings = [inserted(text, WORD, 45 + rng.integers(-4, 5)) for text in strings[:200]] + strings[200:]
    central, scattered = measure_centrality([word_motif(OTHER), word_motif(WORD)], as_set(strings))
    assert (central.index, central.window, sum(central.counts)) == (1, 9, central.sites)
    assert central.expected == pytest.approx(central.sites * 9 / 91, rel=1e-4)
    assert central.log10_pvalue == pytest.approx(
        binom.logsf(central.inside - 1, central.sites, 9 / 91) / np.log(10), abs=1.5
    )
    assert abs(central.positions[np.argmax(central.counts)]) <= 3
    assert scattered.log10_pvalue > -1


def test_masked_flanks_and_short_sequences_are_not_central_enrichment():
    strings = random_strings(5, 600, 120)
    strings = (
        ["N" * 40 + text[:40] + "N" * 40 for text in strings[:200]]
        + [text[:30] for text in strings[200:400]]
        + strings[400:]
    )
    found = measure_centrality(DECOYS, as_set([*strings, "", "AC"]))
    assert sum(each.log10_pvalue < np.log10(0.05) for each in found) <= 8


def test_tied_sites_fall_evenly():
    sequences = as_set(["A" * 60] * 2000, flip=False)
    [found] = CentralityTest([word_motif("AAAAAA")], sequences, bins=5).run(None, Context())
    assert found.log10_pvalue > -2
    assert found.counts[0] == pytest.approx(found.counts[-1], rel=0.25)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (f"{WORD}.......{OTHER}", ("downstream", "same", 7)),
        (f"{DNA.reverse_complement(OTHER)}{WORD}", ("upstream", "opposite", 0)),
    ],
)
def test_a_planted_spacing_is_found(pair, expected):
    strings = [
        inserted(
            text,
            "".join(text[place] if letter == "." else letter for place, letter in enumerate(pair)),
            10 + index % 60,
        )
        for index, text in enumerate(random_strings(6, 100, 100))
    ]
    found = measure_spacing(word_motif(WORD), word_motif(OTHER), as_set(strings))
    [gap] = found.gaps
    assert (gap.side, gap.strand, gap.gap) == expected
    assert gap.count >= 98
    assert gap.log10_pvalue < -100
    [histogram] = [each.counts for each in found.arrangements if (each.side, each.strand) == expected[:2]]
    assert histogram[gap.gap] == gap.count
    assert sum(sum(each.counts) for each in found.arrangements) == found.pairs


def test_chance_sites_and_copies_give_no_spacing():
    strings = [inserted(text, WORD, 5 + index % 30) for index, text in enumerate(random_strings(7, 6000, 50))]
    second = word_motif("TGGAA")
    found = measure_spacing(word_motif(WORD), second, as_set(strings + strings[:4] * 200), max_gap=10)
    assert found.pairs > 100
    assert found.gaps[0].log10_pvalue > -2
    same, opposite = (
        sum(sum(each.counts) for each in found.arrangements if each.strand == strand) for strand in ("same", "opposite")
    )
    assert same == pytest.approx(opposite, rel=0.25)


@pytest.mark.parametrize("strings", [["N" * 30] * 3, ["AC", "G"]])
def test_sets_with_no_sites_give_no_signal(strings):
    motif, sequences = word_motif(WORD), as_set(strings)
    assert (
        measure_enrichment([motif], sequences)[0].log10_pvalue
        == measure_centrality([motif], sequences)[0].log10_pvalue
        == 0
    )
    assert measure_spacing(motif, motif, sequences).gaps == ()


def test_protein_has_one_strand():
    strings = [inserted(text, "WHC" + text[:2] + "MFY", 9) for text in random_strings(8, 30, 40, PROTEIN.letters)]
    sequences, motifs = (
        SequenceSet.from_strings(strings, PROTEIN),
        [word_motif(word, PROTEIN) for word in ("WHC", "MFY")],
    )
    found = measure_spacing(*motifs, sequences)
    assert (len(found.arrangements), found.gaps[0].gap) == (2, 2)
    assert measure_enrichment(motifs, sequences)[0].log10_evalue < -10
    for analyse in (measure_enrichment, measure_centrality):
        with pytest.raises(InputError, match="is DNA, but"):
            analyse([word_motif(WORD)], sequences)
