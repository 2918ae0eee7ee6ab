import io
import json
from dataclasses import replace

import numpy as np
import pytest
from Bio import motifs as biopython

from motiftui.formats.motifs.readers import parse_motifs, read_motifs
from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.model.alphabet import DNA, PROTEIN, RNA, parse_alphabet
from motiftui.model.errors import InputError
from tests.data import public_path
from tests.formats.reports import random_motif
from tests.formats.saving import WAYS, saved, survivors

MOTIFS = [random_motif(width, width) for width in (1, 4, 9, 120)]
MATRIX = [[0.5, 0.25, 0.25, 0], [0, 0, 0.125, 0.875]]
XML_LETTERS = "".join(f'<letter id="{x}" symbol="{x}"/>' for x in "ACGT") + '<letter id="N" symbol="N" equals="ACGT"/>'
MEME_ROWS = "".join(
    "<alphabet_array>"
    + "".join(f'<value letter_id="{x}">{p}</value>' for x, p in zip("ACGT", row, strict=True))
    + "</alphabet_array>"
    for row in MATRIX
)
SITES = ["AT", "AT", "AT", "AT", "CT", "CT", "GT", "GG"]
PAGE = {
    "alphabet": {"ncore": 4, "symbols": [{"symbol": letter} for letter in "ACGTN"]},
    "background": {"freqs": [0.3, 0.2, 0.2, 0.3]},
    "motifs": [{"id": "M1", "alt": "Abc", "nsites": 8, "evalue": "0", "pwm": MATRIX}],
}
UNIPROBE_ROWS = "A:\t.5\t0\nC:\t.25\t0\nG:\t.25\t.125\nT:\t0\t.875\n"
DIALECTS = {
    "streme": "MEME version 5\nALPHABET= ACGT\nMOTIF M1 Abc\nletter-probability matrix: alength= 4 w= 2 "
    "nsites= 8 P= 1e-9\n.5 .25 .25 0\n0 0 .125 .875\nURL x\n",
    "bare meme": "MOTIF M1 Abc\nletter-probability matrix:\n.5 .25 .25 0\n0 0 1.25e-1 .875\n",
    "defined alphabet": 'MEME version 5\nALPHABET "DNA" DNA-LIKE\nA "Adenine" CC0000 ~ T "Thymine" 008000\nC ~ G\n'
    'N "Any" = ACGT\nEND ALPHABET\nMOTIF M1 Abc\nletter-probability matrix:\n.5 .25 .25 0\n0 0 .125 .875\n',
    "meme xml": f'<MEME><alphabet>{XML_LETTERS}</alphabet><motifs><motif id="m" name="M1" alt="Abc"><probabilities>'
    f"<alphabet_matrix>{MEME_ROWS}</alphabet_matrix></probabilities></motif></motifs></MEME>",
    "streme xml": f'<STREME><model><alphabet>{XML_LETTERS}</alphabet><background_frequencies source="x">'
    '<alphabet_array><value letter_id="A">.25</value></alphabet_array></background_frequencies></model>'
    '<motifs><motif id="M1" alt="Abc">'
    '<pos A=".5" C=".25" G=".25" T="0"/><pos A="0" C="0" G=".125" T=".875"/></motif></motifs></STREME>',
    "jaspar": ">M1 Abc\nT [0 7]\nA [4 0]\nC [2 0]\nG [2 1]\n",
    "jaspar without letters": "# a comment\n>M1\tAbc\n4 0\n2 0\n2 1\n0 7\n",
    "jaspar with bars": ">M1 Abc\nA|4 0\nC|2 0\nG|2 1\nT|0 7\n",
    "transfac": "VV  x\n//\nAC  M1\nXX\nID  V$X\nNA  Abc\nPO A C G T\n01 1 0.5 0.5 0 V\n02 0 0 0.25 1.75 T\nXX\n",
    "mcross": "AC\tM1\nXX\nTY\tMotif\nXX\nID\tAbc\nXX\nDE\tN=8, Consensus=AT,CT, Score=1.5\nP0\tA\tC\tG\tT\n"
    "01\t4\t2\t2\t0\tA\n02\t0\t0\t1\t7\tT\nXX\nIC\t0.2 1.2\nXX\nXL\nPOS\tA\tC\tG\tT\n-1\t3\t0\t0\t1\nXX\n//",
    "lists": ">M1 Abc\nA [4, 0]\nC [2, 0]\nG [2, 1]\nT [0, 7]\n",
    "further columns": "//\nAC M1\nNA Abc\nP0 A C G T cons inf\n01 4 2 2 0 N 0.5\n02 0 0 1 7 T 1.46\n//\n",
    "cis-bp": "TF\tT1\nTF Name\tUnpublished\nMotif\tM0\nPos\tA\tC\tG\tT\n\nTF\tT2\nTF Name\tAbc\nGene\tG2\nMotif\tM1\n"
    "Family\tbZIP\nPos\tA\tC\tG\tT\n1\t.5\t.25\t.25\t0\n2\t0\t0\t.125\t.875\n",
    "columns in another order": ">M1 Abc\nT A G C\n0 4 2 2\n7 0 1 0\n",
    "jaspar sites": "".join(f">M1\tAbc\t{n}\nac{site}g\n" for n, site in enumerate(SITES, 1)),
    "dreme xml": f'<dreme><model><alphabet>{XML_LETTERS}</alphabet><background A=".3" C=".2" G=".2" T=".3" from="x"/>'
    '</model><motifs><motif id="m01" seq="M1" alt="Abc" length="2" nsites="8">'
    '<pos A=".5" C=".25" G=".25" T="0"/><pos A="0" C="0" G=".125" T=".875"/></motif></motifs></dreme>',
    "html": f"<!DOCTYPE HTML>\n<html><script>\n// @JSON_VAR data\nvar data = {json.dumps(PAGE)};\n</script></html>",
}


def written(format, motifs=MOTIFS):
    return "".join(MOTIF_WRITERS[format].write(motifs))


def assert_same(matrices, motifs=MOTIFS):
    for matrix, motif in zip(matrices, motifs, strict=True):
        np.testing.assert_allclose(matrix / matrix.sum(axis=1, keepdims=True), motif.matrix, atol=2e-5)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("format", MOTIF_WRITERS)
def test_round_trip_however_saved(tmp_path, format, way):
    assert_same(motif.matrix for motif in read_motifs(saved(tmp_path, written(format), way)))


@pytest.mark.parametrize("alphabet", [DNA, RNA, PROTEIN, parse_alphabet("ABK")])
def test_meme_keeps_everything(alphabet):
    motif = replace(random_motif(1, 5, alphabet), name="Abc", id="M1", source_sites=12)
    [back] = parse_motifs(written("meme", [motif]))
    assert (back.alphabet, back.name, back.id, back.source_sites) == (alphabet, "Abc", "M1", 12)
    assert back.log10_evalue == pytest.approx(-512.3, abs=0.003)
    np.testing.assert_allclose(back.background, motif.background, atol=1e-5)
    assert_same([back.matrix], [motif])


def test_meme_sorts_a_custom_alphabet():
    motif = random_motif(1, 5, parse_alphabet("KBA"))
    assert_same([parse_motifs(written("meme", [motif]))[0].matrix[:, ::-1]], [motif])


def test_protein_counts_come_back_but_homer_refuses():
    motifs = [random_motif(1, 4, PROTEIN)]
    for format in ("jaspar", "transfac"):
        assert_same([parse_motifs(written(format, motifs))[0].matrix], motifs)
    with pytest.raises(InputError, match="only DNA and RNA"):
        MOTIF_WRITERS["homer"].write(motifs)


def test_true_counts_are_kept():
    assert "T  [      0      7 ]" in written("jaspar", parse_motifs(DIALECTS["jaspar"]))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects(dialect):
    [motif] = parse_motifs(DIALECTS[dialect])
    assert (motif.id, motif.name, motif.matrix.tolist()) == ("M1", "Abc", MATRIX)
    assert motif.log10_evalue is None  # STREME's P= is no E-value


@pytest.mark.parametrize("dialect", ["dreme xml", "html", "jaspar sites", "mcross"])
def test_site_counts_are_kept(dialect):
    assert parse_motifs(DIALECTS[dialect])[0].source_sites == 8


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"Abc_primary\n{UNIPROBE_ROWS}", "Abc_primary"),
        (f"Protein: Abc\tSeed k-mer: AT\tEnrichment Score: 0.49\n{UNIPROBE_ROWS}", "Abc"),
        (
            f"1\tAT\t0.49\nEnrichment score matrix\n{UNIPROBE_ROWS.replace('.5', '-.5')}Energy matrix for enoLOGOS\n"
            f"PO\t1\t2\n{UNIPROBE_ROWS.replace('.5', '3')}Probability matrix\n{UNIPROBE_ROWS}",
            "AT",
        ),
    ],
)
def test_uniprobe(text, name):
    assert [(motif.name, motif.matrix.tolist()) for motif in parse_motifs(text * 2)] == [(name, MATRIX)] * 2


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_table_from_a_spreadsheet(separator):
    text = "My motif|||\n|||\npos|a|c|g|t\n1|4|2|2|0\n2|0|0|1|7\n".replace("|", separator)
    assert parse_motifs(text)[0].matrix.tolist() == MATRIX


def test_a_motif_of_one_strand_stays_so():
    [motif] = parse_motifs(DIALECTS["streme"].replace("MOTIF", "strands: +\nMOTIF"))
    assert motif.single_strand and parse_motifs(written("meme", [motif]))[0].single_strand
    assert not parse_motifs(written("meme"))[0].single_strand


def test_a_square_matrix_is_read_by_its_sums_or_by_its_neighbours():
    by_position = np.array([[1, 0, 19, 0], [20, 0, 0, 0], [0, 0, 0, 20], [18, 1, 0, 1]])
    ambiguous = 20 * np.eye(4)[[2, 0, 3, 1]]

    def text(*matrices):
        return "".join(">x\n" + "".join(" ".join(map(str, row)) + "\n" for row in each) for each in matrices)

    for matrix in (by_position, by_position.T, by_position / 20, by_position.T / 20):
        assert parse_motifs(text(matrix))[0].consensus == "GATA"
    assert parse_motifs(text(ambiguous, np.ones((6, 4))))[0].consensus == "GATC"
    assert parse_motifs(text(ambiguous.T, np.ones((4, 6))))[0].consensus == "GATC"
    with pytest.raises(InputError, match="letters or positions"):
        parse_motifs(text(ambiguous))


def test_homer_names_and_square_matrices():
    [homer] = parse_motifs(">ACGT\tAbc(Zf)/K562 seq/Homer\t6.1\t-1e3\t0\tT:5\n" + "0.7\t0.1\t0.1\t0.1\n" * 4)
    [jaspar] = parse_motifs(">M1 Abc\n7 7 7 7\n" + "1 1 1 1\n" * 3)
    [fractions] = parse_motifs(".7 .7 .7 .7\n" + ".1 .1 .1 .1\n" * 3)
    assert homer.name == "Abc(Zf)/K562 seq/Homer"
    assert homer.consensus == jaspar.consensus == fractions.consensus == "AAAA"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no motifs"),
        (">a\nACGTACGT\n", "not in the format"),
        (">a\nA 1 2\nC 1\nG 1 2\nT 1 2", "different lengths"),
        (">a\n-1 2\n1 1\n1 2\n1 2", "not weights"),
        ("Pos\tA\tC\tG\tT\n1\t\t0\t0\t1\n", "a value under each"),
        (">a\n0,5\t0,5\t0\t0\n", "point for decimals"),
        (DIALECTS["streme"].replace("w= 2", "w= 3"), "cut short"),
        (DIALECTS["streme"].replace(".875", ".2"), "add up to 1"),
        (DIALECTS["meme xml"][:-9], "Cannot read"),
        (">a\n" + "1 0 0 0\n" * 5001, "too wide"),
    ],
    ids=range(10),
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_motifs(text)


@pytest.mark.parametrize("dialect", [*DIALECTS, "homer", "meme"])
def test_damage_is_read_or_refused(dialect):
    for motifs in survivors(parse_motifs, DIALECTS.get(dialect) or written(dialect, MOTIFS[:2]), 2):
        for motif in motifs:
            assert motif.matrix.min() >= 0 and np.allclose(motif.matrix.sum(axis=1), 1)
            assert np.isfinite(motif.relative_entropy)


@pytest.mark.parametrize(
    ("format", "theirs"),
    [("meme", "minimal"), ("jaspar", "jaspar"), ("transfac", "transfac"), ("homer", "pfm-four-columns")],
)
def test_biopython_reads_ours(format, theirs):
    read = biopython.parse(io.StringIO(written(format)), theirs)
    assert_same(np.array([motif.counts[letter] for letter in "ACGT"]).T for motif in read)


def test_memelite_reads_ours(tmp_path):
    read = pytest.importorskip("memelite.io").read_meme(str(saved(tmp_path, written("meme"))))
    assert_same(matrix.T for matrix in read.values())


def test_the_meme_suite_reads_ours(tmp_path):
    common = pytest.importorskip("pymemesuite.common")
    with common.MotifFile(str(saved(tmp_path, written("meme", MOTIFS[1:]))), pseudocount=0) as read:
        assert_same([np.array([list(row) for row in motif.frequencies]) for motif in read], MOTIFS[1:])


@pytest.mark.parametrize(("format", "theirs"), [("jaspar", "jaspar16"), ("transfac", "transfac")])
def test_lightmotif_reads_ours(tmp_path, format, theirs):
    read = pytest.importorskip("lightmotif").load(str(saved(tmp_path, written(format))), theirs)
    assert_same(np.array(list(motif.counts))[:, [0, 1, 3, 2]] for motif in read)  # its order is ACTG


def test_public_files():
    text, xml = (read_motifs(public_path(f"formats/crp0.meme.{suffix}")) for suffix in ("txt", "xml"))
    assert_same([motif.matrix for motif in text], xml)
    for first in (text[0], xml[0]):
        assert (first.width, first.source_sites, first.background[0].round(3)) == (19, 18, 0.304)
        assert 10**first.log10_evalue == pytest.approx(4.3e-9)
    assert [len(read_motifs(public_path(f"formats/{name}.meme"))) for name in ("sample", "Jaspar-subset")] == [5, 11]
    with pytest.raises(InputError, match="16 positions but has 2"):
        read_motifs(public_path("formats/simple.meme"))


def test_sequences_given_as_motifs_are_named_as_such():
    with pytest.raises(InputError, match="holds sequences"):
        parse_motifs(">one\n" + "ACGT" * 15)


@pytest.mark.parametrize(
    ("heading", "row"),
    [('"","V1","V2","V3","V4","V5"', '"{}",{}'), ("1\t2\t3\t4\t5", "{}\t{}"), (",0,1,2,3,4", "{},{}")],
)
def test_a_matrix_saved_from_r_or_pandas(tmp_path, heading, row):
    separator = "," if "," in row else "\t"
    rows = [row.format(letter, separator.join("9" if each == letter else "0" for each in "GATAC")) for letter in "ACGT"]
    (path := tmp_path / "matrix.csv").write_text("\n".join([heading, *rows]))
    assert [motif.consensus for motif in read_motifs(path)] == ["GATAC"]
