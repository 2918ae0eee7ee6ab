"""The commands and the JSON that scripts rely on."""

import gzip
import shlex

import numpy as np
import pytest

from motiftui.algorithms.registry import NAMES
from motiftui.project.results.exporting import FORMATS
from tests.cli.running import Cli
from tests.data import PUBLIC, SAMPLES, public_path
from tests.projects import finished_run

CRP = SAMPLES / "crp.fa"


def test_a_run_from_file_to_json_and_again(cli):
    run = cli.json("run", "meme", CRP, "--width", 22, "--motifs", 1)
    assert (run["id"], run["algorithm"], run["status"], run["parameters"]["width"]) == (1, "meme", "done", 22)
    assert run["seconds"] > 0
    (motif,) = run["motifs"]
    assert (motif["width"], motif["alphabet"]) == (22, "ACGT")
    assert np.allclose(np.sum(motif["matrix"], axis=1), 1)
    assert motif["log10_evalue"] < -3 < 10 < motif["relative_entropy"]
    (lac,) = (site for site in motif["sites"] if site["sequence"] == "lac")
    assert abs(lac["start"] - 8) < 11 and lac["end"] == lac["start"] + 22 and lac["strand"] in "+-"
    assert motif["score"]["held_out"] is True
    assert cli.json("show", 1) == cli.json("wait", 1) == cli.json("export", 1, "--format", "json") == run

    assert cli.json("rerun", 1, "--threads", 1)["motifs"] == run["motifs"]
    assert cli.json(*shlex.split(run["command"])[1:])["motifs"] == run["motifs"]
    assert len(cli.json("scan", 1, CRP)["sites"]) == len(cli.json("scan", 1, "crp")["sites"]) == len(motif["sites"])
    assert len(cli.json("sets")) == 1


def test_detach_then_wait_and_a_cancelled_run_exits_1(cli):
    assert cli.json("run", "meme", CRP, "--detach")["status"] in ("queued", "running")
    slow = cli.json("run", "gibbs", "crp", "--restarts", 10_000, "--detach")["id"]
    assert cli.json("cancel", slow)["status"] == "cancelled"
    assert cli.json("wait", slow, status=1)["status"] == "cancelled"
    assert cli.json("wait", 1)["status"] == "done"


def test_a_rerun_needs_none_of_the_original_files(cli, tmp_path):
    (control := tmp_path / "control.fa").write_text((SAMPLES / "orthologs.fa").read_text())
    first = cli.json("run", "discover", SAMPLES / "peaks.fa", "--control", control, "--motifs", 1)
    control.unlink()
    assert cli.json("rerun", 1)["motifs"] == first["motifs"]


def test_input_that_only_the_search_can_refuse_exits_2(cli, tmp_path):
    (tree := tmp_path / "tree.nwk").write_text("(human,mouse,rat);")
    assert "macaque" in cli.error("run", "footprinter", SAMPLES / "orthologs.fa", "--tree", tree)


def test_a_sweep_runs_every_combination_and_resumes_what_is_missing(cli):
    cli("plant", "--width", 8, "--mismatches", 0, "--sequences", 10, "--length", 50, "--name", "easy")
    words = ("sweep", "meme", "easy", CRP, "--vary", "width=8..9", "--vary", "model=oops,zoops", "--motifs", 1)
    assert cli.json(*words, "--dry-run")["runs"] == 8
    assert cli.json("runs") == []
    cli(*words, "--name", "grid", "--detach")
    cli("cancel", "grid")
    done = [run["finished"] for run in cli.json("runs") if run["status"] == "done"]
    runs = cli.json("resume", "grid")["runs"]
    assert [run["status"] for run in runs] == ["done"] * 8
    assert set(done) <= {run["finished"] for run in runs}
    assert len({(run["set"], run["parameters"]["width"], run["parameters"]["model"]) for run in runs}) == 8
    assert runs[0]["correlation"] == 1
    assert len(cli.json("compare", "grid")["runs"]) == 8
    assert "First motif's AUROC" in cli("show", "grid").stdout


def test_listings_of_a_project_that_does_not_exist_make_none(cli):
    assert cli.json("sets") == cli.json("runs") == cli.json("sweeps") == []
    assert [each["name"] for each in cli.json("algorithms")] == list(NAMES)
    assert "motiftui import" in cli("sets").stdout
    assert list(cli.project.path.parent.iterdir()) == []


def test_import_summarises(cli, tmp_path):
    (path := tmp_path / "mixed.fa.gz").write_bytes(gzip.compress(b">a\nACGTacgtNN\n>b\nGGCC\n>b\nggCC\n"))
    summary = cli.json("import", path)
    expected = {
        "name": "mixed",
        "sequences": 3,
        "shortest": 4,
        "longest": 10,
        "unknown": 2,
        "masked": 6,
        "duplicates": 1,
    }
    assert summary.items() >= (expected | {"gc": 0.75, "alphabet": "DNA"}).items()
    assert cli.json("import", path, "--alphabet", "protein", "--name", "p")["alphabet"] == "protein"
    assert cli("fasta", "mixed").stdout == ">a\nACGTacgtNN\n>b\nGGCC\n>b_2\nggCC\n"


def test_a_changed_file_is_a_new_set_and_a_name_is_never_taken_over(cli, tmp_path):
    (path := tmp_path / "a.fa").write_text(">a\nacgt\n")
    assert cli.json("import", path)["masked"] == 0
    assert cli.json("import", path)["id"] == 1
    path.write_text(">a\nTTTT\n")
    assert "another set" in cli.error("import", path, "--name", "a")
    assert cli.json("import", path)["name"] == "a-2"


def test_every_classic_set_imports(cli):
    public_path("classic")
    assert all(cli.json("import", path)["sequences"] > 1 for path in (PUBLIC / "classic").iterdir())


def test_plant_gives_its_answer_and_evaluate_scores_against_it_or_a_file(on_sample, tmp_path):
    planted = on_sample.json("plant", "--width", 9, "--mismatches", 2)
    assert (len(planted["consensus"]), len(planted["sites"])) == (9, 20)
    assert 10 ** planted["log10_chance_motifs"] == pytest.approx(1.6, abs=0.01)
    assert on_sample.json("evaluate", 3).items() >= {"recall": 0.5, "precision": 0.5, "site_tp": 3}.items()
    assert "--truth" in on_sample.error("evaluate", 1)
    on_sample("export", 2, "--output", tmp_path / "inner.bed")
    scores = on_sample.json("evaluate", 1, "--truth", tmp_path / "inner.bed")
    assert (scores["recall"], scores["precision"]) == (1, pytest.approx(16 / 22, abs=0.01))


def test_compare_aligns_motifs_and_names_what_differs(on_sample):
    comparison = on_sample.json("compare", 1, 2)
    assert comparison["differing_parameters"]["width"] == [22, 16]
    _, second = comparison["families"][0]["members"]
    assert (abs(second["offset"]), second["strand"], second["site_overlap"]) == (3, "-", 1)


def test_a_comparisons_page_lists_a_setting_that_was_chosen_for_one_algorithm_alone(sample):
    run = finished_run(sample, sample.sets.get("crp"), [], "weeder", mismatches=1)
    assert "mismatches = 1" in Cli(sample).json("export", 1, run.id, "--format", "html")["text"]


@pytest.mark.parametrize("format", FORMATS)
def test_export_writes_each_format(on_sample, tmp_path, format):
    path = tmp_path / f"out.{format}"
    assert on_sample.json("export", 1, "--format", format, "--output", path)["path"] == str(path)
    assert len(path.read_bytes()) > 100


def test_a_failed_export_harms_no_file(on_sample, tmp_path):
    assert "is a project" in on_sample.error("export", 1, "-f", "bed", "-o", on_sample.project.path)
    assert "Cannot write" in on_sample.error("export", 1, "-o", tmp_path / "absent" / "a.bed")
    assert "No space" in on_sample.error("export", 1, "-f", "bed", "-o", "/dev/full")
    assert len(on_sample.json("runs")) == 3


def test_identify_and_similar_find_a_motif_s_own_export(on_sample, tmp_path):
    on_sample("export", 1, "-o", tmp_path / "known.meme")
    (found,) = on_sample.json("identify", "2.1", "--database", tmp_path / "known.meme")
    assert found["matches"][0].items() >= {"id": "motif_1", "strand": "-", "offset": -3}.items()
    assert [match["id"] for match in on_sample.json("similar", "2.1")[0]["matches"]] == ["1.1"]


def test_scan_for_a_pattern(on_sample):
    sites = on_sample.json("scan", "--pattern", "TGTGAGTTAGCTCAC", "crp")["sites"]
    assert [(s["sequence"], s["start"], s["end"], s["strand"]) for s in sites] == [("lac", 11, 26, "+")]


def test_rename_note_and_delete(on_sample):
    on_sample("rename", "run", 1, "best")
    on_sample("rename", "set", "crp", "promoters")
    assert on_sample.json("note", "best", "keep").items() >= {"id": 1, "note": "keep", "set": "promoters"}.items()
    assert "--with-runs" in on_sample.error("delete", "set", "promoters")
    on_sample("delete", "set", "promoters", "--with-runs")
    on_sample("delete", "run", 3)
    assert on_sample.json("runs") == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run meme absent.fa", "neither a file nor a set"),
        ("run memo crp", "no algorithm 'memo'"),
        ("run meme", "one set or file"),
        ("run meme crp --width abc", "width: must be a whole number"),
        ("run meme crp --width 200", "longer than the longest"),
        ("run meme crp --quorum 3", "--quorum"),
        ("run meme crp --partition big", "--on slurm"),
        ("run discover crp --control absent", "control: absent is neither"),
        ("rerun 1 --quorum 3", "quorum: is not one of the parameters"),
        ("show 99", "no run 99"),
        ("show 99999999999999999999999", "no run"),
        ("compare 1 1", "different runs"),
        ("sweep meme crp --vary width", "width=8,10,12"),
        ("sweep meme crp --vary colour=red", "colour is not a parameter"),
        ("sweep meme crp --vary width=8,200", "width=200"),
        ("sweep meme crp --vary seed=1..1000 --vary width=2..100", "limit for a sweep"),
        ("scan 1.9 crp", "no motif 9"),
        ("scan 1 crp --mismatches 1", "applies to a pattern"),
        ("export 1 --format png", "--output"),
        ("derive crp", "at least one step"),
        ("improt a.fa", "Did you mean import?"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(on_sample, words, cause):
    assert cause in on_sample.error(*words.split())
    assert len(on_sample.json("runs")) == 3


@pytest.mark.parametrize(
    "words", ["sets", "runs", "show 1", "show 3", "log 1", "compare 1 2 3", "evaluate 3", "scan 1 crp"]
)
def test_text_is_ascii_when_asked(on_sample, words):
    text = on_sample(*words.split(), "--ascii").stdout
    assert text.isascii() and "?" not in text and len(text.splitlines()) > 2


def test_the_repeat_command_takes_a_set_named_like_a_flag(on_sample):
    on_sample("rename", "set", "--", "crp", "-x")
    again = on_sample.json(*shlex.split(on_sample.json("show", 1)["command"])[1:])
    assert (again["set"], again["parameters"]["width"]) == ("-x", 22)


def test_one_motif_is_shown_and_exported_alone(on_sample):
    assert on_sample.json("show", "1.2") == {"run": 1, **on_sample.json("show", 1)["motifs"][1]}
    assert "ce1cg" in on_sample("show", "1.2").stdout
    for format in ("bed", "jaspar"):
        alone, whole = (on_sample("export", key, "-f", format).stdout for key in ("1.2", "1"))
        assert "motif_2" in alone and "motif_1" not in alone and whole.endswith(alone)
    assert "no motif 1.3" in on_sample.error("export", "1.3", "-f", "bed")


def test_the_help_clips_no_command(cli):
    text = cli("--help").stdout
    assert "  evaluate  " in text and "...\n" not in text.partition("Options")[2]
