from dataclasses import replace

import numpy as np
import pytest

from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.formats.motifs.writers import describe_fixed_gaps
from motiftui.formats.storage.motifs import PackedMotif, pack_motifs, unpack_motifs
from motiftui.logos.figure import draw_motifs
from motiftui.logos.terminal import render_logo
from motiftui.model.alphabet import DNA
from motiftui.model.gaps import Gap
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Rule
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.matrices.best_sites import best_sites
from motiftui.scanning.scan import find_sites
from motiftui.scanning.windows import find_best_windows
from tests.naive import scan as naive
from tests.scanning.direct import scan

GAPS = [Gap(3, 0, (0.5, 0.2, 0.3)), Gap(4, 2, (0.1, 0.0, 0.6, 0.3)), Gap(1, 5, (0.4, 0.6))]


def dimer():
    gap = Gap.from_counts(6, [4, 5, 6, 7], [2, 4, 3, 1])
    motif = naive.word_motif("GTCATGNNNNNTTGCAC")
    motif.matrix[6:11] = 0.25
    return replace(motif, consensus=gap.spell(motif.consensus, "N"), gap=gap)


def test_the_consensus_gives_the_range_and_is_a_pattern_too():
    assert dimer().consensus == "GTCATG-N(4-7)-TTGCAC"
    sequences = SequenceSet.from_strings([f"GTCATG{'A' * length}TTGCAC" for length in range(3, 9)])
    assert find_sites(replace(dimer(), rule=Rule("pattern")), sequences)["sequence"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("gap", GAPS)
@pytest.mark.parametrize("both", [True, False])
def test_sites_and_best_sites_are_those_of_the_plain_loop(gap, both):
    sequences = naive.ragged_set(gap.start)
    motif = replace(naive.random_motif(1, 7 + gap.commonest, rule=Rule("matrix", 0.5, "all", both)), gap=gap)
    weights = log_odds(motif.matrix, motif.background)
    rows = naive.gapped_windows(weights, gap, sequences, both)
    best = [max((row[4] for row in rows if row[0] == index), default=-np.inf) for index in range(len(sequences))]
    assert find_best_windows(weights, sequences, both, gap=gap).score == pytest.approx(best)
    assert best_sites([weights, weights], sequences, both, gaps=[None, gap]).scores[1] == pytest.approx(best, abs=0.01)
    found = find_sites(motif, sequences)[["sequence", "start", "end", "strand"]].tolist()
    expected = {row[:4] for row in rows if row[4] >= 0.5}
    # Letters that pass on both strands are one site.
    assert {site[:3] for site in found} >= {row[:3] for row in expected} != set()
    assert both or set(found) == expected


def test_a_scan_finds_every_length_on_both_strands():
    words = [f"GTCATG{'A' * length}TTGCAC" for length in range(4, 8)]
    sequences = SequenceSet.from_strings([f"CC{word}CC" for word in words + list(map(DNA.reverse_complement, words))])
    [hits] = scan([dimer()], sequences, pvalue=1e-6, background=np.full(4, 0.25))
    assert hits.letters.astype(str).tolist() == words * 2
    assert hits.scores - hits.scores.max() == pytest.approx(np.log2([0.5, 1, 0.75, 0.25] * 2))


@pytest.mark.parametrize("pvalue", [1e-3, 1e-4])
def test_pvalues_allow_for_the_choice_of_gap(pvalue):
    codes = np.random.default_rng(1).integers(0, 4, 2_000_000, np.uint8)
    motif = replace(naive.random_motif(2, 17), gap=dimer().gap)
    [hits] = scan([motif], SequenceSet(DNA, codes, np.array([0, len(codes)]), ["random"]), pvalue=pvalue)
    assert 0.8 < len(hits) / (2 * len(codes) * pvalue) < 1.1


def test_a_gap_is_stored():
    [packed], _ = unpack_motifs(pack_motifs([PackedMotif.of(dimer())]))
    assert packed.unpack().gap == dimer().gap


@pytest.mark.parametrize("format", MOTIF_WRITERS)
def test_a_plain_matrix_says_which_gap_it_kept(format):
    assert "gap fixed at 5" in "".join(MOTIF_WRITERS[format].write([dimer()])).replace("_", " ")


@pytest.mark.parametrize(("width", "height"), [(24, 4), (40, 6), (78, 13), (158, 21)])
@pytest.mark.parametrize("ascii", [True, False])
def test_the_logo_shows_the_gap(width, height, ascii):
    lines = render_logo(dimer().matrix, DNA, width=width, height=height, ascii=ascii, gap=dimer().gap)
    assert any("N(4-7)" in line.plain for line in lines)
    assert len({line.cell_len for line in lines}) == 1
    assert lines[0].cell_len <= width


def test_the_figure_shows_the_gap():
    assert b"N(4-7)" in draw_motifs([dimer()], "svg")


def test_the_note_on_a_fixed_gap_gives_no_number_that_the_file_may_not_have():
    (note,) = describe_fixed_gaps([dimer()])
    assert note.startswith(f"{dimer().consensus} is written") and "5 letters" in note
