import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from Bio import SeqIO
from Bio import motifs as bio_motifs

from motiftui import api
from motiftui.api import InputError, find_motifs, list_runs, read_run
from tests.cli.running import Cli
from tests.data import SAMPLES, random_strings


def test_every_kind_of_input_gives_the_command_line_s_motifs(empty):
    path = SAMPLES / "crp.fa"
    expected = Cli(empty).json("run", "meme", path, "--width", 16, "--motifs", 1)["motifs"][0]
    records = list(SeqIO.parse(path, "fasta"))
    for sequences in (path, str(path), records, {record.id: str(record.seq).lower() for record in records}):
        found = find_motifs(sequences, "meme", width=16, motifs=1)
        assert found.sites() == expected["sites"]
        assert found.motifs[0].score.auroc == expected["score"]["auroc"]
    unnamed = find_motifs([str(record.seq) for record in records], "meme", width=16, motifs=1)
    assert np.array_equal(unnamed.motifs[0].matrix, read_run(1, empty.path).motifs[0].matrix)


def test_bad_input_names_the_cause():
    with pytest.raises(InputError, match="width"):
        find_motifs(["ACGT", "ACGA"], "meme", width=9)
    with pytest.raises(InputError, match="no sequences"):
        find_motifs([])


def test_reading_a_project(sample, tmp_path):
    assert [(run["id"], run["algorithm"]) for run in list_runs(sample.path)] == [(1, "meme"), (2, "gibbs"), (3, "meme")]
    assert read_run(2, sample.path).sites()[0].items() >= {"sequence": "ce1cg", "start": 19, "strand": "-"}.items()
    with pytest.raises(InputError, match="no project"):
        list_runs(tmp_path / "absent.db")


def test_analyses_give_what_their_commands_do(sample, tmp_path):
    cli, path, found = Cli(sample), SAMPLES / "crp.fa", read_run(1, sample.path)
    assert api.enrich(1, "crp", project=sample.path).json() == cli.json("enrich", 1, "crp")
    assert api.read_result("a1", sample.path).json() == cli.json("export", "a1")
    assert [each["kind"] for each in api.list_results(sample.path)] == ["enrich"]
    assert api.evaluate(run=3, project=sample.path).rows()[0]["recall"] == cli.json("evaluate", 3)["recall"]

    cli("export", 1, "-o", motifs := tmp_path / "run.meme")
    records = list(SeqIO.parse(path, "fasta"))
    expected = [(site["sequence"], site["start"]) for site in cli.json("scan", motifs, path)["sites"]]
    for given in ((motifs, path), (found, records), (api.read_motifs(motifs), {r.id: r.seq for r in records})):
        sites = api.scan(*given, strands="both")
        assert [(row["sequence"], row["start"]) for row in sites.rows()] == expected != []
    sites.save(tmp_path / "sites.bed")
    assert len((tmp_path / "sites.bed").read_text().splitlines()) == len(expected)
    assert api.scan(["TTGTGAC", "CCC"], pattern="TGTG", strands="given").rows()[0]["start"] == 1
    assert len({row["set"] for row in api.enrich(found, records[:9], path).json()}) == 2
    assert all(getattr(api, kind).__name__ == kind for kind in api.ANALYSES)
    for bad in ((), (found,), ([], path), ([1.5], path)):
        with pytest.raises(InputError):
            api.central(*bad)


@pytest.mark.parametrize("rows", [["ACGT", "ACGA", "TCGT"], ["ACGU", "UCGU"], ["MKV", "MRV"]])
def test_motifs_convert_to_and_from_biopython_s_and_draw_themselves(rows):
    alphabet = {"T": "GATC", "U": "ACGU", "V": "ACDEFGHIKLMNPQRSTVWY"}[rows[0][-1]]
    theirs = bio_motifs.create(rows, alphabet)
    ours = api.from_biopython(theirs)
    assert ours.matrix[0, ours.alphabet.letters.index(rows[0][0])] == theirs.pwm[rows[0][0]][0]
    assert ours.site_count == len(rows)
    assert dict(api.to_biopython(ours).counts) == dict(theirs.counts)
    assert ElementTree.fromstring(ours._repr_svg_()).tag.endswith("svg")


def test_related_species_give_no_pvalue_here_or_in_a_worker(empty):
    sequences, tree = SAMPLES / "orthologs.fa", SAMPLES / "species.nwk"
    stored = Cli(empty).json("run", "footprinter", sequences, "--tree", tree)["motifs"][0]["score"]
    assert stored["log10_pvalue"] is None
    assert stored["auroc"] > 0.5
    assert find_motifs(sequences, "footprinter", tree=tree).motifs[0].score.log10_pvalue is None
    assert find_motifs(sequences, "median", width=6).motifs[0].score.log10_pvalue < 0


SEARCH_THEN_MULTIPLY = """
import sys
from motiftui.api import find_motifs

assert find_motifs(sys.argv[1], "median", width=6).motifs

import numba
import numpy as np

print(numba.njit(lambda a, b: np.dot(a, b))(np.arange(3.0), np.arange(3.0)))
print([name for name, module in sys.modules.items() if module is None])
"""


def test_a_search_leaves_the_caller_s_numba_with_blas():
    command = [sys.executable, "-c", SEARCH_THEN_MULTIPLY, SAMPLES / "crp.fa"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.split() == ["5.0", "[]"], done.stderr


def test_lists_may_name_motifs_and_sets(sample):
    path, found = SAMPLES / "crp.fa", read_run(1, sample.path)
    counts = api.scan([2, "jaspar:MA0139.2", found], path, project=sample.path).json()["counts"]
    assert counts[0]["motif"] == "2.1"
    assert [each["factor"] for each in counts].count("CTCF") == 1
    assert len(counts) == len(read_run(2, sample.path).motifs) + 1 + len(found.motifs)
    sets = ["crp", SAMPLES / "peaks.fa"]
    listed, apart = api.enrich(1, sets, project=sample.path), api.enrich(1, *sets, project=sample.path)
    assert listed.json() == apart.json()


def test_peaks_are_cut_from_their_genome():
    peaks, genome = SAMPLES / "toy" / "chip.narrowPeak", SAMPLES / "toy" / "genome.fa.gz"
    found = find_motifs(peaks, "exact", genome=genome, flank=10, width=6, mismatches=0, quorum=2, motifs=1)
    assert len(found.names) == len(peaks.read_text().splitlines())
    assert max(site["end"] for site in found.sites()) <= 21
    with pytest.raises(InputError, match="holds peaks; give the genome"):
        find_motifs(peaks)


def test_the_serial_number_of_a_meme_motif_is_no_factor(tmp_path):
    rows = "0.7 0.1 0.1 0.1\n" * 8
    (path := tmp_path / "streme.txt").write_text(
        f"MEME version 5\nALPHABET= ACGT\nMOTIF 1-AAAA STREME-1\nletter-probability matrix: w= 8\n{rows}"
    )
    assert api.scan(path, ["AAAAAAAA"]).json()["counts"] == [{"motif": "1-AAAA", "factor": None, "sites": 1}]


def test_few_controls_confirm_a_clear_motif_and_are_otherwise_named_as_a_cause():
    controls = random_strings(1, 20, 105)
    assert find_motifs(SAMPLES / "crp.fa", control=controls).motifs[0].consensus.startswith("TGTGA")
    found = find_motifs(random_strings(2, 18, 105), control=controls)
    assert any("too few controls" in note for note in found.notes)


@pytest.mark.parametrize("imports", ["store, motiftui.api", "motiftui.api, store"])
def test_a_script_may_have_a_store_module_of_its_own(imports, sample, tmp_path):
    (tmp_path / "store.py").write_text("OWNER = 'user'")
    script = tmp_path / "script.py"
    script.write_text(f"import sys, {imports}\nprint(store.OWNER, len(motiftui.api.list_runs(sys.argv[1])))")
    done = subprocess.run([sys.executable, script, sample.path], capture_output=True, text=True)
    assert done.stdout == "user 3\n", done.stderr


@pytest.fixture
def tiles(empty, tmp_path):
    """Pairs of windows that share a site, and too few letters to be related by those. They are the set `tiles`."""
    lines = []
    for number, row in enumerate(random_strings(3, 40, 170)):
        locus, start = f"{row[:80]}GATGACTCAT{row[90:]}", 1000 * number
        lines += [f">chr1:{start + shift}-{start + shift + 100}\n{locus[shift : shift + 100]}\n" for shift in (0, 70)]
    (path := tmp_path / "tiles.fa").write_text("".join(lines))
    assert Cli(empty).json("import", path)["groups"] == 40
    return path


@pytest.mark.parametrize("kind", ["enrich", "central", "spacing"])
def test_overlapping_peaks_count_once_whether_or_not_they_were_imported(kind, tiles, empty):
    motifs = "jaspar:FOS::JUN,jaspar:GATA2"
    imported, read = (api.analyse(kind, motifs, each, project=empty.path).rows() for each in ("tiles", tiles))
    for row in (*imported, *read):
        row.pop("set", None)
    assert read == imported != []
    assert Cli(empty).json(kind, motifs, tiles) == api.analyse(kind, motifs, tiles, project=empty.path).json()


def test_a_search_of_peaks_gives_what_a_run_does_with_names_and_genome_coordinates(tiles, empty):
    expected = Cli(empty).json("run", "meme", "tiles", "--width", 9, "--motifs", 1)["motifs"][0]
    for found in (find_motifs(tiles, "meme", width=9, motifs=1), read_run(1, empty.path)):
        assert found.motifs[0].log10_evalue == expected["log10_evalue"]
        assert found.motifs[0].naming.label == expected["factor"]
        assert found.sites() == expected["sites"] and "genome" in found.sites()[0]
    with pytest.raises(InputError, match="nonsense"):
        find_motifs(tiles, "meme", library="nonsense")


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_sequence_is_not_read_as_letters(missing):
    with pytest.raises(InputError, match=r"Sequence 2 is (None|nan)"):
        find_motifs(["ACGTACGT", missing])


def test_a_kept_result_is_not_saved_over_its_file_of_motifs(sample, tmp_path):
    cli = Cli(sample)
    cli("export", 1, "-o", motifs := tmp_path / "run.meme")
    cli("scan", motifs, "crp")
    with pytest.raises(InputError, match="is an input"):
        api.read_result("a1", sample.path).save(motifs, "tsv")
