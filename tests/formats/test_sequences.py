import gzip

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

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
