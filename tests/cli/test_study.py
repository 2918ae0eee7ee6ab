from tests.data import SAMPLES
from tests.formats.test_folders import read


def test_a_study_is_one_result_whose_report_and_motifs_can_be_had_again(cli, tmp_path):
    reporter, first, second = SAMPLES / "toy/reporter.tsv", tmp_path / "first", tmp_path / "second"
    study = cli.json("study", reporter, "--library", "jaspar:ATF3", "--output", first)
    cli("rename", "result", "a1", "assay")
    assert [(each["id"], each["kind"]) for each in cli.json("results")] == [("a1", "study")] and not cli.json("runs")
    cli("export", "a1", "--output", second)
    assert read(first) == read(second)
    assert study["findings"][0] in (first / "report.html").read_text()

    assert {site["motif"] for site in cli.json("scan", "a1.2", reporter)["sites"]} == {"a1.2"}
    assert sorted(member for family in cli.json("cluster", "assay") for member in family["members"]) == ["a1.1", "a1.2"]
    assert "no motif 99" in cli.error("identify", "a1.99")
    assert "makes no motifs" in cli.error("identify", "a2")
    assert "is a file" in cli.error("study", reporter, "--output", first / "report.html" / "more")
    assert "--output FOLDER" in cli.error("export", "a1", "--format", "folder")
