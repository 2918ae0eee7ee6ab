import os
import textwrap

import numpy as np
import pysam
import pytest

from motiftui.formats.intervals.peaks import is_peak_file
from motiftui.formats.sequences import genome as genome_file
from motiftui.formats.sequences.genome import Window, open_genome
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from tests.data import SAMPLES, public_path, random_strings
from tests.formats.genomes import write_two_bit
from tests.formats.saving import WAYS, read_peaks, saved

CHROMOSOMES = dict(zip(["chr1", "chrM"], random_strings(1, 2, 1000, "ACGTacgtN"), strict=True))
GENOME = "".join(f">{name} about it\n{textwrap.fill(letters, 60)}\n" for name, letters in CHROMOSOMES.items())


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MOTIFTUI_CACHE", str(tmp_path_factory.mktemp("cache")))


def peaks(folder, text, **options):
    return read_peaks(saved(folder, text, name="peaks"), saved(folder, GENOME), **options)


def bgzipped(folder, text):
    with pysam.BGZFile(str(folder / "file"), "wb") as handle:
        for start in range(0, len(text), 500):
            handle.write(text[start : start + 500].encode())
            handle.flush()
    return folder / "file"


@pytest.mark.parametrize("way", [*WAYS, "bgzip", "2bit"])
@pytest.mark.parametrize("held", [0, 10**6])
def test_random_windows_however_saved(tmp_path, way, held, monkeypatch):
    monkeypatch.setattr(genome_file, "_BLOCK", 97)
    monkeypatch.setattr(genome_file, "_HELD_LETTERS", held)
    monkeypatch.setattr(genome_file, "_WINDOWS_A_THREAD", 30)
    rng = np.random.default_rng(2)
    windows = [
        Window(str(rng.choice(list(CHROMOSOMES))), *sorted(rng.choice(1001, 2, False).tolist())) for _ in range(200)
    ]
    windows += [Window(name, 0, 1000) for name in CHROMOSOMES]
    if way in WAYS:
        genome = open_genome(saved(tmp_path, GENOME, way))
    else:
        genome = open_genome(
            bgzipped(tmp_path, GENOME) if way == "bgzip" else write_two_bit(tmp_path / "file", CHROMOSOMES)
        )
        assert not isinstance(genome, genome_file._StreamedGenome)
    assert genome.lengths == {"chr1": 1000, "chrM": 1000}
    assert genome.cut(windows) == [CHROMOSOMES[name][start:end].encode() for name, start, end in windows]
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_plain_genome_is_indexed_and_a_changed_one_afresh(tmp_path):
    assert isinstance(open_genome(saved(tmp_path, GENOME)), genome_file._IndexedGenome)
    assert open_genome(saved(tmp_path, ">c\nAC\nGTAC\nG\n")).cut([Window("c", 1, 7)]) == [b"CGTACG"]


@pytest.mark.parametrize("save", [saved, bgzipped])
def test_an_index_is_judged_by_what_it_says_and_not_by_its_date(tmp_path, save):
    path = save(tmp_path, GENOME)
    pysam.faidx(str(path))
    os.utime(f"{path}.fai", (0, 0))
    assert open_genome(path).lengths == {"chr1": 1000, "chrM": 1000}
    assert not os.listdir(os.environ["MOTIFTUI_CACHE"])
    os.utime(f"{path}.fai", (2**32, 2**32))
    for text, lengths in [
        (GENOME + ">chr2\nACGT\n", {"chr1": 1000, "chrM": 1000, "chr2": 4}),
        (GENOME[:-11] + "\n", {"chr1": 1000, "chrM": 990}),
        (GENOME.replace("chrM", "chrX"), {"chr1": 1000, "chrX": 1000}),
    ]:
        assert open_genome(save(tmp_path, text)).lengths == lengths


def test_a_genome_that_is_cut_short_is_refused(tmp_path):
    for write in (lambda: write_two_bit(tmp_path / "file", CHROMOSOMES), lambda: bgzipped(tmp_path, GENOME)):
        path = write()
        path.write_bytes(path.read_bytes()[:-100])
        with pytest.raises(InputError, match="cut short"):
            open_genome(path).cut([Window("chrM", 900, 1000)])


def test_windows_are_placed_and_counted(tmp_path):
    rows = [
        "1 100 300 a 5 . 1 0 0 20",
        "MT 0 10 b 9 . 1 0 0 3",
        "chr1 500 600 c 9 - 2 0 0 -1",
        "chr9 1 2",
        "chr1 1000 1100",
    ]
    records = peaks(tmp_path, "\n".join(rows), flank=10)
    assert records.names == ["c", "b", "a"]
    assert records.origins == [("chr1", 540, -1), ("chrM", 0, 1), ("chr1", 110, 1)]
    expected = [
        DNA.reverse_complement(CHROMOSOMES["chr1"][540:561]),
        CHROMOSOMES["chrM"][:14],
        CHROMOSOMES["chr1"][110:131],
    ]
    assert [each.decode() for each in records.letters] == expected
    for fact in (
        "2 peaks under another name",
        "1 peak on chromosomes",
        "1 peak of no length or past",
        "Cut 1 window",
        "summit of 2",
    ):
        assert fact in " ".join(records.notes)
    assert peaks(tmp_path, "\n".join(rows), top=2).names == ["c", "b"]


def test_defaults(tmp_path):
    whole = peaks(tmp_path, "chr1 5 50\nchr1 5 50\n")
    assert (whole.names, whole.letters[0]) == (["chr1:5-50", "chr1:5-50_2"], CHROMOSOMES["chr1"][5:50].encode())
    assert peaks(tmp_path, "chr1 500 501\n").letters == [CHROMOSOMES["chr1"][450:551].encode()]


def test_refusals_name_the_cause(tmp_path):
    for text, options, cause in [("", {}, "no peaks"), ("x 1 9", {}, "same assembly")]:
        with pytest.raises(InputError, match=cause):
            peaks(tmp_path, text, **options)
    with pytest.raises(InputError, match="no FASTA"):
        open_genome(saved(tmp_path, "chr1 1 9\n"))
    with pytest.raises(InputError, match="No such file"):
        open_genome(tmp_path / "absent")


def test_peak_files_are_told_from_sequences(tmp_path):
    assert is_peak_file("absent.narrowPeak.gz")
    assert is_peak_file(saved(tmp_path, "chrom,start,end\n1,5,9\n", "gzip"))
    assert not any(map(is_peak_file, [SAMPLES / "crp.fa", tmp_path / "absent", saved(tmp_path, ">a 5 9\nACGT\n")]))


def test_sequences_that_were_cut_from_peaks_are_not_peaks(tmp_path):
    assert not is_peak_file(saved(tmp_path, ">chr1:1-5\nACGT\n", name="peaks.bed.fa"))
    assert not is_peak_file(saved(tmp_path, "chr,start,end,sequence\n1,5,11,ACGTAC\n"))


def test_public_peaks():
    records = read_peaks(public_path("genome/FNR_peaks.bed"), public_path("genome/ecoli_K12.fa.gz"))
    assert records.letters == read_records(public_path("genome/FNR_peaks.fa")).letters
