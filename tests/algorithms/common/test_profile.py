import numpy as np
import pytest

from motiftui.algorithms.common.profile import profile_motif, trim_flanks
from motiftui.formats.motifs.patterns import parse_pattern
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.consensus import spell_consensus
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.scanning.scan import find_sites
from tests.data import random_strings


def test_the_motif_describes_its_sites():
    sequences = SequenceSet.from_strings(["AAGATC", "CATCTT", "AGACCC"])
    sites = make_sites([0, 1, 2], [1, 1, 0], [5, 5, 4], [1, -1, 1])
    motif = profile_motif(sequences, sites, 4, True, "oops", background=np.full(4, 0.25))
    assert motif.matrix * 3 == pytest.approx(np.array([[3, 0, 0, 0], [0, 0, 3, 0], [3, 0, 0, 0], [0, 1, 0, 2]]))
    assert 10 ** motif.sites["log10_pvalue"] == pytest.approx(np.array([1, 1, 2]) / 256, rel=0.01)
    assert motif.sites[["sequence", "start", "strand"]].tolist() == [(0, 1, 1), (1, 1, -1), (2, 0, 1)]


@pytest.mark.parametrize("model", ["zoops", "anr"])
@pytest.mark.parametrize("width", [2, 3, 12])
def test_a_scan_repeats_the_sites_even_where_windows_tie(model, width):
    sequences = SequenceSet.from_strings(random_strings(width, 40, 30))
    starts = np.random.default_rng(1).integers(18, size=9)
    motif = profile_motif(sequences, make_sites(range(9), starts, starts + width), width, True, model)
    assert find_sites(motif, sequences).tolist() == motif.sites.tolist()
    assert np.diff(sequences.offsets[motif.sites["sequence"]] + motif.sites["start"]).min() >= width
    assert width < 12 or len(motif.sites) == 9


def test_flanks_are_trimmed_from_the_matrix_and_the_sites_of_both_strands():
    rows = [row[:20] + "TGACGGCATC" + row[30:] for row in random_strings(1, 200, 50)]
    sequences = SequenceSet.from_strings(DNA.reverse_complement(row) if i % 2 else row for i, row in enumerate(rows))
    strands = np.resize([1, -1], 200)
    starts = np.where(strands > 0, 17, 19)
    wide = profile_motif(sequences, make_sites(range(200), starts, starts + 14, strands), 14, True)
    assert wide.consensus == "NNNTGACGGCATCN"
    trimmed = trim_flanks(wide, sequences)
    assert (trimmed.consensus, trimmed.width) == ("TGACGGCATC", 10)
    assert set(trimmed.sites[["start", "end"]].tolist()) == {(20, 30)}
    assert find_sites(trimmed, sequences).tolist() == trimmed.sites.tolist()
    assert trim_flanks(wide, sequences, min_width=12).width == 12


@pytest.mark.parametrize(
    ("columns", "consensus"),
    [
        (["R" * 20, "R" * 18 + "KA", PROTEIN.letters, "S" * 12 + "T" * 8], "RRx[ST]"),
        (["GGGGG", "ACDEF", "WWWWA", "YYFFF", "AACDE"], "GxW[FY]x"),
        (["CC", "AD", "HH"], "CxH"),
    ],
)
def test_a_protein_consensus_names_only_what_is_conserved(columns, consensus):
    matrix = np.array([[column.count(letter) / len(column) for letter in PROTEIN.letters] for column in columns])
    assert spell_consensus(matrix, PROTEIN, len(columns[0])) == consensus
    assert parse_pattern(consensus, PROTEIN).longest == len(columns)
