"""Libraries, MOTIFS lists and cluster, as commands."""

import numpy as np
import pytest

from motiftui.formats.motifs.libraries import load_library
from motiftui.formats.motifs.readers import read_motifs
from motiftui.project.jobs.staging import stage_library
from tests.data import SAMPLES, public_path, random_strings

RNA_WORDS = {"PUM2_A": "TGTACATA", "RBFOX1": "TGCATGCA", "QKI": "ACTAACAC", "Abc": "GGATCCGA", "Def": "CCGTTAGC"}


def counts(word):
    return "".join(" ".join("97" if letter == each else "1" for each in "ACGT") + "\n" for letter in word)


def write_motifs(path, words):
    path.write_text("".join(f">{name}\n{counts(word)}" for name, word in words.items()))
    return path


def write_planted(path, word, letters="ACGT"):
    texts = random_strings(1, 60, 40, letters)
    path.write_text("".join(f">s{n}\n{text[: n % 30]}{word}{text[n % 30 :]}\n" for n, text in enumerate(texts)))
    return path


def labels(cli, reference):
    return [each["motif"] for each in cli.json("identify", reference, "--top", 1)]


def test_a_library_is_kept_for_all_projects_until_it_is_removed(cli, tmp_path):
    file = write_motifs(tmp_path / "mine.txt", {"Abc": "GGATCCGATT", "Def": "CCGTTAGCAA"})
    assert cli.json("library", "add", file)["name"] == "mine"
    assert "--replace" in cli.error("library", "add", file, "--name", "Mine")
    assert "must start with a letter" in cli.error("library", "add", file, "--name", "../up")
    file.unlink()
    assert [(each["name"], each["alphabet"]) for each in cli.json("library", "list")][1:] == [("mine", "DNA")]
    assert cli.json("identify", "mine:def", "--database", "MINE")[0]["factor"] == "Def"
    assert not cli.project.path.exists()
    cli("library", "remove", "mine")
    assert "no run, file or library" in cli.error("identify", "mine")
    assert "cannot be removed" in cli.error("library", "remove", "jaspar")


def test_a_folder_of_nameless_files_is_named_from_a_table(cli, tmp_path):
    (tmp_path / "pwms").mkdir()
    (tmp_path / "pwms" / "M01_2.00.txt").write_text("A C G T\n" + counts("TGACGTCATC"))
    (tmp_path / "pwms" / "M02_2.00.txt").write_text("Pos\tA\tC\tG\tT\n")
    table = tmp_path / "TF_Information.txt"
    table.write_text(
        "Our factors\nMotif ID\tTF_Name\tTF_Status\tFamily_Name\nM01_2.00\tFar\tI\tbZIP\nM01_2.00\tNear\tD\tbZIP\n"
    )
    cli("library", "add", tmp_path / "pwms", "--name", "cisbp", "--factors", table)
    assert cli.json("library", "show", "cisbp")["motifs"] == [
        {"id": "M01_2.00", "name": "Near", "family": "bZIP", "consensus": "TGACGTCATC"}
    ]


def test_a_list_mixes_runs_files_and_parts_of_libraries(on_sample, tmp_path):
    file = write_motifs(tmp_path / "mine.txt", {"Abc": "GGATCCGATT"})
    found = labels(on_sample, f"1.1, {file},jaspar:ctcf,jaspar:MA0139.2,jaspar:MA0139")
    assert found == ["1.1", "Abc", *["MA0139.2"] * 3]
    assert len(labels(on_sample, "jaspar:GATA*")) > 5
    assert "another version: MA0139.2" in on_sample.error("identify", "jaspar:MA0139.1")
    assert "Did you mean CTCF" in on_sample.error("identify", "jaspar:CTCFF")


def test_an_rna_set_is_named_by_its_library_and_never_by_dna_motifs(cli, tmp_path, data_folder):
    assert cli.json("library", "add", write_motifs(tmp_path / "rbp.txt", RNA_WORDS))["alphabet"] == "RNA"
    clip = write_planted(tmp_path / "clip.fa", "UGUACAUA", "ACGU")
    assert "cannot be used on RNA" in cli.error("import", clip, "--library", "jaspar")
    cli("import", clip)
    search = ("run", "meme", "clip", "--width", 8, "--motifs", 1)
    [unnamed] = cli.json(*search)["motifs"]
    assert (unnamed["factor"], unnamed["matches"]) == (None, [])
    for words in (("enrich", "jaspar", "clip"), ("central", "jaspar:fungi", "clip"), ("scan", "jaspar:CTCF", "clip")):
        assert "cannot be used on RNA" in cli.error(*words)
    assert "cannot be used on RNA" in cli.error("identify", 1)
    assert "cannot be used on RNA" in cli.error(*search, "--library", "jaspar")

    cli("library", "use", "rbp", "clip")
    run = cli.json(*search)
    assert (run["factor"], run["parameters"]["library"]) == ("PUM2", "rbp")
    assert cli.json("identify", run["id"])[0]["factor"] == "PUM2"
    cli("library", "remove", "rbp")
    assert cli.json("show", run["id"])["motifs"][0]["matches"][0]["name"] == "PUM2_A"
    assert "MOTIF motif_1 PUM2\n" in cli("export", run["id"], "--format", "meme").stdout
    assert "from the library rbp" in cli("export", run["id"], "--format", "html").stdout


def test_a_worker_needs_only_its_copy_of_a_library(cli, tmp_path):
    cli("library", "add", write_motifs(tmp_path / "rbp.txt", RNA_WORDS))
    copy = tmp_path / stage_library("rbp:QKI", tmp_path)
    cli("library", "remove", "rbp")
    assert [motif.consensus for motif in load_library("rbp:QKI", copy).motifs] == ["ACUAACAC"]
    assert stage_library("jaspar:fungi", tmp_path) is None


def test_patterns_name_and_scan_proteins(cli, tmp_path):
    (tmp_path / "elm.tsv").write_text("ELMIdentifier\tRegex\nLIG_A_1\tW.[DE](HC|CH)Y\nLIG_B_1\tPP.Y\n")
    cli("library", "add", tmp_path / "elm.tsv")
    proteins = write_planted(tmp_path / "proteins.fa", "WADCHY", "ACDEFGHIKLMNPQRSTVWY")
    sites = cli.json("scan", "elm:LIG_A_1", proteins)["sites"]
    assert [site["site"] for site in sites] == ["WADCHY"] * 60
    assert cli.json("run", "meme", proteins, "--width", 6, "--motifs", 1, "--library", "elm")["factor"] == "LIG_A_1"


def test_crp_is_named_from_regulondb_and_not_from_jaspar(cli):
    search = ("run", "meme", SAMPLES / "crp.fa", "--motifs", 1)
    assert cli.json(*search)["factor"] is None
    cli("library", "add", public_path("libraries/RegulonDB_2025.transfac.gz"), "--name", "regulondb")
    assert cli.json(*search, "--library", "regulondb")["factor"] == "CRP"


@pytest.mark.parametrize("format", ["meme", "jaspar", "homer", "transfac"])
def test_families_are_named_and_exported(cli, tmp_path, format):
    file = write_motifs(tmp_path / "found.txt", {"STREME-1": "CCATTGTT", "STREME-2": "ATGACGTCAT"})
    families = cli.json("cluster", file, "jaspar:SOX2,jaspar:SOX9")
    assert sorted(families[0]["members"]) == ["MA0077.2", "MA0143.5", "STREME-1"]
    assert families[0]["name"] == "SOX: SOX2, SOX9"
    assert families[1]["members"] == ["STREME-2"] and families[1]["factor"]
    cli("cluster", file, "jaspar:SOX2,jaspar:SOX9", "--output", tmp_path / f"families.{format}")
    for family, motif in zip(families, read_motifs(tmp_path / f"families.{format}"), strict=True):
        np.testing.assert_allclose(motif.matrix, family["matrix"], atol=1e-4)


def test_compare_takes_files(on_sample, tmp_path):
    file = tmp_path / "first.meme"
    on_sample("export", "1.1", "--output", file)
    found = on_sample.json("compare", 1, file, "jaspar:CTCF")
    first = found["families"][0]
    assert (first["runs"], first["files"], found["files"]) == ([1], [str(file)], [str(file), "jaspar:CTCF"])
    assert [(each["run"], each["id"]) for each in first["members"]] == [(1, "1.1"), (None, "motif_1")]
    assert first["members"][1]["similarity"] == pytest.approx(1, abs=1e-4)
    assert "CTCF" in on_sample("compare", file, "jaspar:CTCF").stdout
