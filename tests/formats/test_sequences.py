import gzip
import re

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from xopen import xopen

from motiftui.formats.sequences import fasta
from motiftui.formats.sequences import records as sequences
from motiftui.formats.sequences.fasta import write_fasta
from motiftui.formats.sequences.records import parse_records, read_records
from motiftui.formats.text import read_text
from motiftui.model.alphabet import DNA, PROTEIN, RNA
from motiftui.model.errors import InputError
from tests.data import public_path, random_strings
from tests.formats.saving import WAYS, saved, survivors

FASTA = ">a the first\nACGTAC\nGGTT\n>b\nttgaCA\n"
LETTERS = [b"ACGTACGGTT", b"ttgaCA"]


@pytest.mark.parametrize("way", WAYS)
def test_however_saved(tmp_path, way):
    records = read_records(saved(tmp_path, FASTA, way))
    assert (records.names, records.descriptions, records.letters) == (["a", "b"], ["the first", ""], LETTERS)
    assert records.notes == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (">a\nACGTACGGTT\n>a\nttgaCA", ["a", "a_2"]),
        (">\nACGTACGGTT\n>\nttgaCA", ["seq_1", "seq_2"]),
        ("ACGTACGGTT\nttgaCA", ["seq_1", "seq_2"]),
        ("Sequence\nACGTACGGTT\nttgaCA", ["seq_1", "seq_2"]),
        ("ACGTACGGTT\n>b\nttgaCA", ["seq_1", "b"]),
        ("My promoters, 2020\n>a\nACGTACGGTT\n>b\nttgaCA", ["a", "b"]),
        ("; x > y\n>a # 1\n# note\nACGTACGGTT\n  > b\nttgaCA", ["a", "b"]),
        (">a x>y\n1 ACGTA CGGTT 10\n>b\nttg aCA\n//\n", ["a", "b"]),
        (">a\nACGTACGGTT\ufeff>b\nttgaCA\x1a", ["a", "b"]),
        (">a\nACGT\x1b[01;31mACG\x1b[mGTT\n>empty\n>b\nttgaCA", ["a", "b"]),
        ('">a one, two"\nACGTACGGTT\n>b\nttgaCA', ["a", "b"]),
        ("a\tACGTACGGTT\nb\tttgaCA\n", ["a", "b"]),
        ("1,ACGTACGGTT,\n2,ttgaCA,\n,,\n", ["1", "2"]),
        ('Title;;\nSequence;note;ID\nACGTACGGTT;"x;y";a\nttgaCA;;b\n', ["a", "b"]),
        ("@a\nACGTACGGTT\n+\nIIII>IIIII\n@b\nttgaCA\n+\n>IIIII\n", ["a", "b"]),
    ],
)
def test_oddities(text, names):
    records = parse_records(text)
    assert (records.names, records.letters) == (names, LETTERS)


@pytest.mark.parametrize(
    ("letters", "alphabet"),
    [("ACGTNNNNNNNN", DNA), ("NNNN", DNA), ("acguuagc", RNA), ("ACGTRYACGT", DNA), ("MKVLXAAGIE*", PROTEIN)],
)
def test_alphabet_is_recognised(letters, alphabet):
    assert parse_records(f">a\n{letters}").alphabet == alphabet


def test_gaps_are_closed_and_kept():
    records = parse_records(">none\n--\n>a\nACGT\n>b\nA-.T\n")
    assert (records.letters, records.aligned) == ([b"ACGT", b"AT"], ["ACGT", "A--T"])
    assert len(records.notes) == 2


@pytest.mark.parametrize(
    "format", ["genbank", "embl", "clustal", "stockholm", "phylip-relaxed", "nexus", "seqxml", "pir"]
)
def test_biopython_formats_are_recognised(tmp_path, format):
    strings = random_strings(1, 3, 130)
    written = [
        SeqRecord(Seq(each), f"s{n}", f"s{n}", annotations={"molecule_type": "DNA"}) for n, each in enumerate(strings)
    ]
    SeqIO.write(written, tmp_path / "file", format)
    records = read_records(tmp_path / "file")
    assert (records.names, [each.decode().upper() for each in records.letters]) == (["s0", "s1", "s2"], strings)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no sequences"),
        (b">a\nAC$GT", r"record a holds '\$'"),
        (FASTA.encode("utf-16"), "not plain text"),
        (gzip.compress(FASTA.encode(), mtime=0)[:-12], "Cannot read"),
        (b"Dear all, here are the data", "not in a known sequence format"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_records(tmp_path / "file")


def test_many_short_records_are_cleaned_like_a_few():
    records = parse_records("".join(f">s{number}\nAC 1\nG-T\n" for number in range(3000)))
    assert (records.letters, records.aligned) == ([b"ACGT"] * 3000, ["ACG-T"] * 3000)


def test_limits(tmp_path, monkeypatch):
    for way in ("clean", "gzip"):
        with pytest.raises(InputError, match="too large"):
            read_text(saved(tmp_path, "A" * 1001, way), 1000)
    with pytest.raises(InputError, match="No such file"):
        read_records(tmp_path / "absent")
    monkeypatch.setattr(sequences, "MOST_RECORDS", 1)
    with pytest.raises(InputError, match="too many"):
        parse_records(FASTA)


@pytest.mark.parametrize("seed", range(10))
def test_random_files_come_back_across_blocks(seed, monkeypatch):
    monkeypatch.setattr(fasta, "_BLOCK", 100)
    rng = np.random.default_rng(seed)
    strings = [each[: rng.integers(1, 90)] for each in random_strings(seed, 40, 90, "ACGTacgtN")]
    wrap = rng.integers(5, 70)
    text = "".join(
        f">s{number}{rng.choice(['', ' x > y', ' #;'])}\n"
        + "".join(each[start : start + wrap] + "\n" for start in range(0, len(each), wrap))
        for number, each in enumerate(strings)
    )
    heard = []
    records = parse_records(text, progress=heard.append)
    assert (records.names, records.letters) == ([f"s{n}" for n in range(40)], [each.encode() for each in strings])
    assert len(heard) > 5 and heard == sorted(heard) and heard[-1] == 1
    assert parse_records("".join(write_fasta(records))).descriptions == records.descriptions


@pytest.mark.parametrize("text", [FASTA, "name,sequence\na,ACGT\nb,GGTA\n", "a\tACGT\nb\tGGTA\n", "ACGT\nGGTA\n"])
def test_damage_is_read_or_refused(text):
    for records in survivors(parse_records, text, 1):
        assert len(set(records.names)) == len(records.letters) == len(records.descriptions) > 0
        assert all(name.split() == [name] for name in records.names) and all(records.letters)


def test_public_files():
    paths = [*public_path("classic").glob("*.s"), *public_path("classic").glob("*.fa")]
    for path in [*paths, public_path("formats/At.s"), public_path("formats/MCM1.fasta")]:
        assert len(read_records(path)) == sum(line.startswith(b">") for line in path.read_bytes().splitlines()), path


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_is_told_by_content_and_its_damage_is_named(tmp_path, suffix):
    path = tmp_path / f"file.{suffix}"
    with xopen(path, "wt", threads=0) as handle:
        handle.write("".join(f">s{number}\n{each}\n" for number, each in enumerate(random_strings(1, 200, 100))))
    whole = path.read_bytes()
    assert len(read_records(path.rename(tmp_path / "file.fa"))) == 200
    for damaged in (whole[:-40], whole[:12] + b"\xff" * 400 + whole[412:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged or cut short"):
            read_records(path)
    path.write_text(FASTA)
    assert read_records(path).letters == LETTERS


def test_bare_lines_are_joined_only_if_asked_or_numbered():
    lines = [*random_strings(1, 3, 50), "ACGTACGT"]
    reads = parse_records("\n".join(lines))
    assert len(reads) == 4 and "--format wrapped" in reads.notes[0]
    numbered = "\n".join(f"{50 * number + 1} {line}" for number, line in enumerate(lines[:1] * 2))
    assert parse_records("\n".join(lines), format="wrapped").letters == ["".join(lines).encode()]
    assert parse_records(re.sub("([ACGT]{10})", r"\1 ", numbered)).letters == [lines[0].encode() * 2]


@pytest.mark.parametrize(
    "text",
    ["TP53\nMYC\nSERPINA\n", "MYC\nFOS\nEGFR\n", "lacZ\naraB\n", "ENSG0001\tMYC\nENSG0002\tEGFR\n", "7157\n4609\n",
     "wingless\nhedgehog\nbrother\n", "gene\tfold\nGAPDH\t2.5\nSTATB\t3\n", "TP53, MYC, FOS"],
)  # fmt: skip
def test_gene_names_are_not_taken_for_proteins(text):
    with pytest.raises(InputError, match="--annotation"):
        parse_records(text)


def test_peptides_and_words_are_not_taken_for_gene_names():
    assert parse_records("SIINFEKL\nRYPSNLQLF\n").alphabet == parse_records("RRAS\nKRGS\n", alphabet=PROTEIN).alphabet
    assert parse_records("TATA\nCACGTG\nTGASTCA\n").alphabet == DNA


@pytest.mark.parametrize("pad", "_-")
def test_padding_keeps_the_positions(pad):
    records = parse_records("__KRRASLPE\nWKKRRLSEP_\nFEDRRPSIQE\n".replace("_", pad))
    assert (records.letters, records.aligned) == ([b"XXKRRASLPE", b"WKKRRLSEPX", b"FEDRRPSIQE"], None)


def test_a_digit_is_never_dropped_in_silence():
    with pytest.raises(InputError, match=r"'1' among its letters.*--alphabet"):
        parse_records(">a\nACm1GT\n")
    assert "position numbers" in parse_records(">a\nACGTACGT8\n").notes[0]


@pytest.mark.parametrize(
    ("header", "origin"),
    [
        ("chr1:100-108", ("chr1", 100, 1)),
        ("chr1:101-108", ("chr1", 100, 1)),
        ("peak_1::chr1:100-108(-)", ("chr1", 100, -1)),
        ("chr1:101-108/rc", ("chr1", 100, -1)),
        ("hg38_dna range=chr1:101-108 5'pad=0 3'pad=0 strand=- repeatMasking=none", ("chr1", 100, -1)),
        ("chr1:100-200", None),
    ],
)
def test_headers_give_coordinates(header, origin):
    assert parse_records(f">{header}\nACGTACGT\n").origins == (origin and [origin])
    assert parse_records(f">{header}\nACGTACGT\n>other\nACGT\n").origins is None
