"""The analyses keep a peptide motif to its place, as a scan does."""

from dataclasses import replace

import numpy as np
import pytest

from motiftui.analyses.enrich.run import measure_enrichment
from motiftui.analyses.enrich.shuffles import shuffle_targets
from motiftui.analyses.predict.models import MotifModel
from motiftui.analyses.study.families import Trial
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.motif import Anchor, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.analyses.direct import analyse, input_set, label, measure_centrality, measure_spacing
from tests.data import random_strings
from tests.naive.scan import word_motif


def anchored(word, **anchor):
    return replace(word_motif(word, PROTEIN), rule=Rule("matrix", 2.5 * len(word), anchor=Anchor(**anchor)))


def peptides(seed, length, *groups):
    """Each group is a number of sequences, and their words by start."""
    texts = []
    for number, (count, words) in enumerate(groups):
        for text in random_strings(100 * seed + number, count, length, PROTEIN.letters):
            for start, word in words.items():
                text = text[:start] + word + text[start + len(word) :]
            texts.append(text)
    return SequenceSet.from_strings(texts, PROTEIN)


TAIL = anchored("WHC", after=0)


def test_enrich_counts_a_terminal_motif_only_at_the_terminus():
    at_end, inside = peptides(1, 80, (40, {77: "WHC"}), (60, {})), peptides(2, 80, (40, {30: "WHC"}), (60, {}))
    [row] = measure_enrichment([TAIL], at_end, inside)
    assert (row.hits, row.control_hits) == (40, 0) and row.log10_evalue < -10
    assert measure_enrichment([TAIL], inside)[0].log10_evalue > -1


def test_a_kinases_motif_is_free_in_whole_proteins():
    motif, proteins = anchored("WHC", before=5, lengths=(15, 15)), peptides(1, 80, (40, {30: "WHC"}), (60, {}))
    assert measure_enrichment([motif], proteins)[0].log10_evalue < -8
    assert measure_centrality([motif], peptides(1, 80, (40, {38: "WHC"})))[0].log10_evalue < -10
    model, few = MotifModel([motif]), SequenceSet.from_strings(["AAAAAAAWHCAAAAA", "A" * 20 + "WHC"], PROTEIN)
    misplaced, free = model.score(few, Context())
    assert misplaced < 0 < free
    assert np.flatnonzero(model.score_changes(few, Context()).min(axis=1) < -1).tolist() == [35, 36, 37]


def test_the_residue_that_windows_share_makes_no_kinases_motif_enriched():
    windows = peptides(1, 15, (150, {7: "SP"}), (150, {7: "S"}))
    own, other = measure_enrichment([anchored(word, before=7, lengths=(15, 15)) for word in ("SP", "SQ")], windows)
    assert own.index == 0 and own.log10_evalue < -10 and other.log10_evalue > -1
    rows, shuffled = (each.codes.reshape(-1, 15) for each in (windows, shuffle_targets(windows, 1, 600, 10**6)))
    assert (shuffled[:, 7] == rows[0, 7]).all() and (np.sort(shuffled) == np.sort(np.tile(rows, (2, 1)))).all()


def test_a_partial_match_at_the_anchor_is_no_site():
    partial = peptides(1, 15, (100, {7: "SP"}), (100, {7: "S"}))
    rule = Rule("matrix", 10.0, anchor=Anchor(before=7))
    assert measure_enrichment([replace(word_motif("SPWC", PROTEIN), rule=rule)], partial)[0].log10_evalue > -1


def test_central_counts_sites_at_the_anchor_and_takes_no_evidence_from_them():
    sequences = peptides(1, 41, (50, {19: "WHC"}), (20, {38: "WHC"}))
    result = analyse("central", label([TAIL, anchored("WHC", before=19)]), {"set": input_set(sequences)}, bits=100)
    assert [(row.sites, row.log10_pvalue) for row in result.rows] == [(20, 0), (50, 0)]
    assert all(row.counts == row.curve for row in result.rows) and "fixed place" in result.notes[-1]


def test_spacing_measures_from_the_anchored_site():
    sequences = peptides(1, 80, (30, {70: "MFY", 77: "WHC"}), (40, {20: "WHC", 25: "MFY"}))
    partner = word_motif("MFY", PROTEIN)
    assert [(each.gap, each.count) for each in measure_spacing(TAIL, partner, sequences).gaps] == [(4, 30)]
    with pytest.raises(InputError, match="only the first"):
        measure_spacing(partner, TAIL, sequences)


def test_spacing_judges_the_anchored_site_by_the_motifs_own_rule():
    sequences = peptides(1, 80, (30, {70: "MFY", 77: "WHC"}), (40, {70: "MFY", 77: "WHA"}))
    strict = replace(TAIL, rule=replace(TAIL.rule, threshold=10.0))
    assert measure_spacing(strict, word_motif("MFY", PROTEIN), sequences, bits=1).anchors == 30


def test_a_study_lists_a_known_motifs_sites_only_at_its_anchor():
    sequences = peptides(1, 80, (30, {77: "WHC"}), (40, {20: "WHC"}))
    assert Trial(sequences, None, 1, -2, Context()).add_sites(TAIL, 5.0).sites["start"].tolist() == [77] * 30
