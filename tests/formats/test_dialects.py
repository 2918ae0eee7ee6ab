"""Each caller's way of writing two peaks: chr1:100-700, and the better chr1:1000-1600 with its summit at 1540."""

import pytest

from motiftui.formats.intervals.bed import parse_intervals
from motiftui.formats.intervals.peaks import cut_peaks, is_peak_file
from motiftui.formats.sequences.genome import open_genome
from motiftui.model.alphabet import DNA, RNA
from motiftui.model.errors import InputError, ParameterError
from tests.data import random_strings
from tests.formats.saving import saved, survivors

(CHROMOSOME,) = random_strings(1, 1, 2000)

# The dialect, the score of the better peak, whether a summit is given, and the lines, with a space for each tab.
FILES = [
    ("narrowPeak", 9, True, "chr1 100 700 . 1000 . 5 -1 4 54|chr1 1000 1600 . 1000 . 9 -1 4 540"),
    ("narrowPeak", 9, True, "chr1 100 700 . 1000 . 5 -1 4 54 5 5 1 2 3|chr1 1000 1600 . 1000 . 9 -1 4 540 5 5 1 2 3"),
    ("narrowPeak", 8, True, "chr1 100 700 a 0 . -1 3 -1 54|chr1 1000 1600 b 0 . -1 8 -1 540"),
    ("broadPeak", 9.5, False, "chr1 100 700 a 9 . 5.5 -1 -1|chr1 1000 1600 b 9 . 9.5 -1 -1"),
    ("broadPeak", 9, False, "1 100 700 a 9 . 5 1 1 1 90 200 g|1 1000 1600 b 9 . 9 1 1 1 990 1200 h"),
    ("gappedPeak", 9, False, "chr1 100 700 a 9 . 0 0 0 1 600 0 5 1 1|chr1 1000 1600 b 9 . 0 0 0 1 600 0 9 1 1"),
    ("BED", 9, False, "chr1 100 700 a 2 + 150 600 0 1 600, 0,|chr1 1000 1600 b 9 + 1000 1001 0 1 600, 0,"),
    ("BED", 9, False, "chr1 100 700 a 2|chr1 1000 1600 b 9"),
    ("BED", 9, False, "V1 V2 V3 V4 V5|1 chr1 100 700 a 2|2 chr1 1000 1600 b 9"),
    ("BED", 9, False, "#chr start end height|chr1 100 700 2|chr1 1000 1600 9"),
    ("BED with p-values", 9, False, "chr1 100 700 a 0.01 +|chr1 1000 1600 b 1e-9 +"),
    ("bedGraph", 90, False, "chr1 100 700 20|chr1 1000 1600 90"),
    (
        "a MACS 1.4 table", 90, True,
        "chr start end length summit tags -10*log10(pvalue) fold_enrichment FDR(%)"
        "|chr1 101 700 600 9 50 20 8 3|chr1 1001 1600 600 541 5 90 2 0",
    ),
    (
        "a MACS table", 30, True,
        "chr start end length abs_summit pileup -log10(pvalue) fold_enrichment -log10(qvalue) name"
        "|chr1 101 700 600 200 9 3 8 2 a|chr1 1001 1600 600 1541 5 30 2 20 b",
    ),
    (
        "a HOMER table", 90, False,
        "# HOMER|#PeakID chr start end strand Normalized_Tag_Count focus_ratio findPeaks_Score"
        "|chr1-2 chr1 101 700 + 20 0.9 20|chr1-1 chr1 1001 1600 + 50 0.5 90",
    ),
    (
        "a HOMER table", 9, False,
        "PeakID_(cmd=annotatePeaks.pl) Chr Start End Strand Peak_Score|a chr1 101 700 + 2|b chr1 1001 1600 + 9",
    ),
    ("SEACR", 900.5, True, "chr1 100 700 90.1 20 chr1:200-220|chr1 1000 1600 900.5 12 chr1:1530-1550"),
    ("SICER islands", 90.25, False, "chr1 100 699 12.5|chr1 1000 1599 90.25"),
    ("SICER", 9, False, "chr1 100 699 90 9 0.01 8.5 0.02|chr1 1000 1599 50 2 1e-9 3.5 1e-8"),
    ("epic2", 9, False, "chr1 100 699 0.01 1000.0 . 9 0 0.02 11.3|chr1 1000 1599 1e-9 300.0 . 90 9 1e-8 3.0"),
    (
        "epic2", 9, False,
        "#Chromosome Start End PValue Score Strand ChIPCount InputCount FDR log2FoldChange"
        "|chr1 100 699 0.01 1000.0 . 9 0 0.02 11.3|chr1 1000 1599 1e-9 300.0 . 90 9 1e-8 3.0",
    ),
    ("CLIPper", 30, True, "chr1 100 700 a 0.04 + 150 154|chr1 1000 1600 b 1e-30 + 1538 1542"),
    ("eCLIP", 40.5, False, "chr1 100 700 3.2 5.5 +|chr1 1000 1600 40.5 3.1 +"),
    ("PureCLIP regions", 9, False, "chr1 100 700 1;1; 2 +|chr1 1000 1600 4.5;4.5; 9 +"),
    ("SAF", None, False, "GeneID Chr Start End Strand|b chr1 1001 1600 +|a chr1 101 700 +"),
    ("SAF or HOMER", None, False, "b 1 1001 1600 .|a 1 101 700 ."),
    ("GFF", 9, False, "##gff-version 3|chr1 . peak 101 700 2 + . ID=a|chr1 . peak 1001 1600 9 . . ID=b|##FASTA|>c|A"),
    ("a GRanges table", 9, False, "seqnames start end width score|7 1 101 700 600 2|3 1 1001 1600 600 9"),
    ("a GRanges table", 9, False, " seqnames start end score|7 chr1 101 700 2|3 chr1 1001 1600 9"),
    (
        "a DiffBind table", 9, False,
        "Chr Start End Conc Fold p-value FDR|chr1 101 700 9 5 0.01 0.02|chr1 1001 1600 5 -2 1e-9 1e-8",
    ),
    (
        "a DESeq2 table", 9, False,
        "baseMean log2FoldChange pvalue padj|chr1:101-700 90 5 0.5 NA|chr1:1001-1600 20 2 1e-9 1e-8",
    ),
    ("a table", None, False, "chr1:1,001-1,600|chr1:101-700"),
    ("a table", None, False, "chr1:1,001\u20131,600|chr1:101..700"),
    ("a Picard interval list", None, False, "@HD VN:1.6|" + "@SQ SN:chr1 LN:2000|" * 300 + "chr1 1001 1600 + b"),
    ("SAF", None, False, "GeneID Chr Start End Strand|b chr1 1,001 1,600 +|a chr1 101 700 +"),
    ("a table", 9, False, "chr start end length height|chr1 100 700 600 2|chr1 1000 1600 600 9"),
]  # fmt: skip


def as_text(lines):
    return lines.replace(" ", "\t").replace("|", "\n") + "\n"


@pytest.fixture
def cut(tmp_path):
    genome = open_genome(saved(tmp_path, f">chr1\n{CHROMOSOME}\n", "gzip"))

    def cut(lines, origin=None, rank_by=None, **options):
        return cut_peaks(parse_intervals(as_text(lines), "peaks", origin, rank_by), tmp_path, genome, **options)

    return cut


@pytest.mark.parametrize(("dialect", "score", "has_summit", "lines"), FILES)
def test_each_dialect_gives_the_better_peak(cut, tmp_path, dialect, score, has_summit, lines):
    records = cut(lines, top=1)
    assert (records.origins, records.letters) == ([("chr1", 1000, 1)], [CHROMOSOME[1000:1600].encode()])
    assert records.scores is None if score is None else records.scores == pytest.approx([score])
    assert records.notes[0].startswith(f"Read as {dialect}: starts count from")
    assert cut(lines, top=1, flank=5).origins[0].start + 5 == (1540 if has_summit else 1300)
    assert is_peak_file(saved(tmp_path, as_text(lines), name="peaks.txt"))


@pytest.mark.parametrize("lines", [lines for *_, lines in FILES[::3]])
def test_damage_is_read_or_refused(cut, lines):
    for records in survivors(cut, as_text(lines), 1, 60):
        assert all(records.letters)


def test_an_origin_that_cannot_be_told_is_asked_for(cut):
    for lines in ("chr start end|chr1 1000 1600", "chr1:1000-1600"):
        with pytest.raises(ParameterError, match="--origin 0"):
            cut(lines)
        assert [cut(lines, origin).origins[0].start for origin in (0, 1)] == [1000, 999]


def test_gem_s_events_are_the_summits_of_its_narrow_peaks(cut):
    events = cut("Position IP Control Q_-lg10 IPvsEMP Strand|1:400 10.5 1 5.2 -0.5 *|1:1540 90.5 4 999 -0.8 -")
    peaks = cut("chr1 300 501 1:400 0 . 10.5 5 5.2 100|chr1 1440 1641 1:1540 0 . 90.5 999 999 100", flank=50)
    assert events.origins == peaks.origins == [("chr1", 1490, 1), ("chr1", 350, 1)]
    assert (events.letters, events.scores.tolist()) == (peaks.letters, [90.5, 10.5])


def test_a_damaged_first_row_is_not_taken_for_a_title(cut):
    with pytest.raises(InputError, match=r"line 1: .*'NA'"):
        cut("chr1 . peak NA 700 2 + . ID=a|chr1 . peak 1001 1600 9 . . ID=b")


def test_another_column_may_rank(cut):
    lines = "chr1 100 700 a 5 . 9 3 -1 54|chr1 1000 1600 b 5 . 2 8 -1 540"
    assert [cut(lines, rank_by=column).names[0] for column in (None, "pValue", "8")] == ["a", "b", "b"]
    with pytest.raises(ParameterError, match=r"no column 'fold'.*signalValue"):
        cut(lines, rank_by="fold")
    several = "#chr start end liver heart|chr1 100 700 1 5|chr1 1000 1600 4 2"
    with pytest.raises(ParameterError, match="choose one of liver, heart"):
        cut(several, top=1)
    assert cut(several, rank_by="liver").scores.tolist() == [4, 1]


def test_crosslink_sites_are_read_as_rna_on_their_strand(cut):
    records = cut("chr1 500 501 3 2.5 + [score_CL=1]|chr1 900 901 3 7.5 - [score_CL=2]", alphabet=RNA)
    assert records.notes[0].startswith("Read as PureCLIP sites") and records.alphabet == RNA
    expected = [DNA.reverse_complement(CHROMOSOME[850:951]), CHROMOSOME[450:551]]
    assert [each.decode() for each in records.letters] == [each.replace("T", "U") for each in expected]


def test_the_summit_may_be_the_first_column():
    (peak,) = parse_intervals("abs_summit\tchr\tstart\tend\n1541\tchr1\t1001\t1600\n").intervals
    assert peak.summit == 1540
