import gzip

import pytest

from motiftui.formats.sequences.records import read_records
from motiftui.formats.sequences.stream import FastaChunks, read_pieces
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError

UNTIDY = (
    "\ufeffMy title\r\n>chr1 first > second; #1\r\nACGT acgt 12\r\n; a comment > here\r\nNNAC-GT\r\n\r\n>empty\r\n"
    " >chr1\r\nTTTT\xa0GG\r\n>\r\nCCRC\r\n\ufeff>chr1\r\nA"
)


@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_an_untidy_file_reads_as_it_does_whole(tmp_path, size):
    path = tmp_path / "genome.fa.gz"
    path.write_bytes(gzip.compress(UNTIDY.encode()))
    whole, records = read_records(path).encoded(), {}
    for name, offset, piece in FastaChunks(path, size=size):
        assert offset == len(records.setdefault(name, ""))
        assert len(piece.codes) <= size
        records[name] += piece.text(0)
    assert records == {name: whole.text(index) for index, name in enumerate(whole.names)}


@pytest.mark.parametrize(("text", "size"), [("ACGTACGTACGT\nAC\n>b\nGG\n", 100), (">a\nMKL*FE*\n>b\nWW*", 1)])
def test_a_missing_header_and_closing_stops_read_as_they_do_whole(tmp_path, text, size):
    (path := tmp_path / "set.fa").write_text(text)
    streamed = b"".join(piece.codes.tobytes() for _, _, piece in FastaChunks(path, size=size))
    assert streamed == read_records(path).encoded().codes.tobytes()


@pytest.mark.parametrize("size", [1, 5, 1000])
@pytest.mark.parametrize(
    "text",
    [
        '">a one, two"\nACGT\n">b ""x"", y"\nGG\n',
        ">a\nAC\x1b[01;31mGT\x1b[m\n>b\nGG\x1a",
        "# a > b\n>a\nAC\n  ; c > d\nGT\n>b\nG.G\n",
    ],
)
def test_streams_and_whole_files_share_their_rules(tmp_path, text, size):
    (path := tmp_path / "set.fa").write_text(text)
    streamed = {}
    for name, _, letters in read_pieces(path, size):
        streamed[name] = streamed.get(name, b"") + letters
    whole = read_records(path)
    assert streamed == dict(zip(whole.names, whole.letters, strict=True)) == {"a": b"ACGT", "b": b"GG"}


def test_the_alphabet_is_recognised_past_a_run_of_unknowns(tmp_path):
    path = tmp_path / "set.fa"
    path.write_text(">a\n" + "N" * 500 + "MKLVFFAEDVGSQW\n")
    assert {piece.alphabet for _, _, piece in FastaChunks(path, size=100)} == {PROTEIN}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no FASTA"), (b">a\n", "no FASTA"), (b">a\nAC$T", "'\\$'"), (b">\0a", "plain text")]
)
def test_bad_files_are_named(tmp_path, content, cause):
    (tmp_path / "bad.fa").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(FastaChunks(tmp_path / "bad.fa"))
