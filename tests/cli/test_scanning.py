"""scan, presence, variants and derive by motif, as whole commands."""

import gzip

import pysam
import pytest

from motiftui.formats.motifs.dialects.meme import write_meme
from tests.data import SAMPLES, random_strings
from tests.formats.genomes import write_two_bit
from tests.naive.scan import inserted, word_motif

WORD = "GATTACAGGC"
ROWS = [inserted(row, WORD, 20) if index < 3 else row for index, row in enumerate(random_strings(1, 8, 60))]


@pytest.fixture
def files(tmp_path):
    (motif := tmp_path / "word.meme").write_text("".join(write_meme([word_motif(WORD), word_motif("ACGT")])))
    (sequences := tmp_path / "rows.fa").write_text("".join(f">s{index}\n{row}\n" for index, row in enumerate(ROWS)))
    return motif, sequences


def test_a_file_is_compressed_by_its_name_and_notes_reach_stderr(cli, files, tmp_path):
    done = cli("scan", *files, "--output", output := tmp_path / "sites.bed.gz")
    assert "No site of ACGT can reach" in done.stderr
    text = gzip.decompress(output.read_bytes()).decode()
    assert [line.split("\t")[:3] for line in text.splitlines()] == [[f"s{index}", "20", "30"] for index in range(3)]
    piped = cli("scan", *files, "--format", "bed")
    assert (piped.stdout, "No site of ACGT" in piped.stderr) == (text, True)


def test_a_2bit_genome_gives_the_sites_of_its_fasta(cli, files, tmp_path):
    genome = write_two_bit(tmp_path / "rows.2bit", {f"s{index}": row for index, row in enumerate(ROWS)})
    words = ("--pvalue", 0.01, "--background", "input")
    assert cli.json("scan", files[0], genome, *words)["sites"] == cli.json("scan", *files, *words)["sites"] != []


def test_derive_parts_a_set_as_presence_does(cli, files):
    table = cli.json("presence", *files)["sequences"]
    assert [row["sequence"] for row in table if row["motifs"]] == ["s0", "s1", "s2"]
    for flag, names in (("--with-motif", ["s0", "s1", "s2"]), ("--without-motif", ["s3", "s4", "s5", "s6", "s7"])):
        info = cli.project.sets.get(cli.json("derive", files[1], flag, files[0])["name"])
        assert list(cli.project.sets.names(info)) == names
        assert f"{len(names)} of 8 sequences" in info.history[-1].text
    assert "No sequence has a site" in cli.error("derive", files[1], "--with-motif", files[0], "--pvalue", 1e-9)


def test_sites_that_a_tree_chose_come_back_from_the_project(cli):
    run = cli.json("run", "footprinter", SAMPLES / "orthologs.fa", "--tree", SAMPLES / "species.nwk")
    expected = [(site["sequence"], site["start"], site["end"]) for motif in run["motifs"] for site in motif["sites"]]
    sites = cli.json("scan", run["id"], "orthologs")["sites"]
    assert [(site["sequence"], site["start"], site["end"]) for site in sites] == expected != []


def test_variants_are_kept_and_shown_again(cli, files, tmp_path):
    (calls := tmp_path / "calls.vcf").write_text(
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\ns1\t23\trs1\tT\tC\t.\t.\t.\n"
    )
    assert "genome" in cli.error("variants", files[0], calls)
    cli("import", files[1])  # on files alone, nothing is kept
    printed = cli.json("variants", files[0], calls, "--genome", files[1])
    assert [printed["variants"][0][key] for key in ("id", "motif", "effect")] == ["rs1", "motif_1", "weaker"]
    assert cli.json("export", "a1") == printed
    assert "rs1" in cli("show", "a1").stdout
    (peaks := tmp_path / "peaks.bed").write_text("s1\t5\t25\n")
    cli("import", peaks, "--genome", files[1])
    assert cli.json("variants", files[0], calls)["variants"] == printed["variants"]  # on the project's genome


def test_tabix_indexes_a_compressed_scan(cli, files, tmp_path):
    (genome := tmp_path / "genome.fa").write_text(f">chr1\n{random_strings(2, 1, 20_000)[0]}\n")
    cli("scan", files[0], genome, "--pvalue", 0.2, "--output", output := tmp_path / "sites.bed.gz")
    lines = gzip.decompress(output.read_bytes()).decode().splitlines()
    pysam.tabix_index(str(output), preset="bed")
    with pysam.TabixFile(str(output)) as indexed:
        assert len(lines) > 5000
        assert list(indexed.fetch("chr1", 19_000)) == [line for line in lines if int(line.split()[2]) > 19_000]


def test_every_format_names_the_factor(cli, files):
    words = ("scan", "jaspar:MA0139.2", files[1], "--pvalue", 0.05)
    assert {site["factor"] for site in cli.json(*words)["sites"]} == {"CTCF"}
    assert "\tMA0139.2_CTCF\t" in cli(*words, "--format", "bed").stdout
    assert "Name=MA0139.2;Alias=CTCF;" in cli(*words, "--format", "gff").stdout
    heading, row, *_ = (line.split("\t") for line in cli(*words, "--format", "tsv").stdout.splitlines())
    assert (row[0], row[heading.index("factor")]) == ("MA0139.2", "CTCF")
