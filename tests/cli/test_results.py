"""Kept results, and what pipelines need of the commands."""

import gzip
import os
import shlex

import pytest

from motiftui.analyses.registry import NAMES
from motiftui.formats.motifs.readers import read_motifs
from motiftui.project.project import Project
from tests.cli.running import Cli
from tests.data import SAMPLES, random_strings
from tests.projects import finished_run
from tests.workers.rig import is_sound

CRP = SAMPLES / "crp.fa"
USUAL = {
    "study": "crp",
    "scan": "1 crp",
    "presence": "1 crp",
    "identify": "1",
    "enrich": "1 crp",
    "central": "1 crp",
    "spacing": "1 crp",
    "cluster": "1 2",
    "predict": "1 crp",
    "similar": "1.1",
    "evaluate": "3",
}


def timeless(document):
    return {**document, "seconds": None} if isinstance(document, dict) else document


@pytest.mark.parametrize("kind", [kind for kind in NAMES if kind in USUAL])
def test_a_kept_result_is_what_its_command_gives_without_a_worker(on_sample, kind, monkeypatch):
    words = USUAL[kind].split()
    printed, table = on_sample.json(kind, *words), on_sample("export", "a1", "--format", "tsv").stdout
    (listed,) = on_sample.json("results")
    assert (listed["id"], listed["kind"], listed["status"]) == ("a1", kind, "done")
    assert listed["headline"][:40] in on_sample("results").stdout
    shown = on_sample.json("show", "a1")
    assert shown["result"] == printed == on_sample.json("export", "a1")
    assert shlex.split(shown["command"])[1:] == [kind, *words]
    assert len({line.count("\t") for line in table.splitlines()}) == 1 < len(table.splitlines())
    text = on_sample("show", "a1").stdout

    monkeypatch.setattr(type(on_sample.project.jobs), "writable", False)
    assert timeless(on_sample.json(kind, *words)) == timeless(printed)
    assert text.endswith(on_sample(kind, *words).stdout)
    assert len(on_sample.json("results")) == 1


def test_naming_rerunning_and_deleting(on_sample, tmp_path):
    on_sample("export", 1, "-o", motifs := tmp_path / "mine.meme")
    first = on_sample.json("scan", motifs, "crp", "--name", "sites")
    motifs.unlink()
    on_sample("rename", "set", "crp", "renamed")
    assert on_sample.json("rerun", "sites")["result"]["sites"] == first["sites"]
    stricter = on_sample.json("rerun", "a1", "--pvalue", 1e-5, "--name", "sites")
    assert 0 < len(stricter["result"]["sites"]) < len(first["sites"])
    assert on_sample.json("show", "sites")["id"] == stricter["id"] == "a3"
    on_sample("note", "a2", "for figure 2"), on_sample("rename", "result", "a2", "again")
    assert "for figure 2" in on_sample("show", "again").stdout
    on_sample("export", "again", "-o", figure := tmp_path / "logos.svg")
    assert b"<svg" in figure.read_bytes()
    on_sample("delete", "result", "a3"), on_sample("delete", "set", "renamed", "--with-runs")
    assert [each["id"] for each in on_sample.json("results")] == ["a1", "a2"]
    assert on_sample.json("export", "a1")["sites"] == first["sites"]
    assert "has been deleted" in on_sample.error("rerun", "a1")
    assert "no result a3" in on_sample.error("show", "a3")
    assert is_sound(on_sample.project.path)


def test_a_run_keeps_a_name_that_looks_like_a_result(on_sample):
    on_sample("evaluate", 3), on_sample("rename", "run", 2, "a1")
    assert on_sample.json("show", "a1")["id"] == 2
    assert on_sample.json("show", "result:a1")["kind"] == "evaluate"


def test_files_alone_make_no_project_unless_the_result_is_to_be_found_again(cli, tmp_path):
    assert cli.json("scan", "--pattern", "TGTGA", CRP)["sites"]
    cli("scan", "--pattern", "TGTGA", CRP, "-o", tmp_path / "sites.bed")
    assert cli.json("results") == []
    assert os.listdir(tmp_path) == ["sites.bed"]
    started = cli.json("scan", "--pattern", "TGTGA", CRP, "--detach", "-o", tmp_path / "later.bed.gz")
    assert cli.json("wait", started["id"])["status"] == "done"
    assert gzip.decompress((tmp_path / "later.bed.gz").read_bytes()) == (tmp_path / "sites.bed").read_bytes()


def test_pipes_are_read_and_written_by_the_command_itself_and_the_result_is_still_kept(on_sample):
    reading, writing = os.pipe()
    os.write(writing, CRP.read_bytes()), os.close(writing)
    piped = on_sample("scan", "--pattern", "TGTGA", f"/dev/fd/{reading}", "--format", "bed").stdout
    assert "pipe" in on_sample.error("scan", "--pattern", "TGTGA", f"/dev/fd/{reading}", "--detach")
    os.close(reading)
    assert piped == on_sample("export", "a1", "--format", "bed").stdout != ""


def test_a_command_does_for_itself_what_another_user_s_worker_may_not(on_sample, tmp_path, monkeypatch):
    monkeypatch.setattr("motiftui.project.results.kept.write_permit", lambda path, request: None)
    on_sample("scan", 1, CRP, "-o", tmp_path / "sites.bed")
    (kept,) = on_sample.json("results")
    assert (tmp_path / "sites.bed").read_text() == on_sample("export", kept["id"], "-f", "bed").stdout != ""


def test_bad_input_is_refused_as_such_and_leaves_no_result(on_sample, tmp_path):
    assert "no planted answer" in on_sample.error("evaluate", 1)
    assert "does not exist" in on_sample.error("identify", 1, "-o", tmp_path / "absent" / "x.tsv")
    (copy := tmp_path / "copy.fa").write_bytes(CRP.read_bytes())
    assert "is an input" in on_sample.error("scan", 1, copy, "-o", copy)
    assert on_sample.json("results") == []
    on_sample("scan", 1, copy)
    (label,) = (each["id"] for each in on_sample.json("results"))
    assert "is an input" in on_sample.error("export", label, "-o", copy)
    assert "is an input" in on_sample.error("rerun", label, "-o", copy)


def test_run_writes_its_output_and_a_repeated_name_means_the_latest(cli, tmp_path):
    for width in (8, 12):
        run = cli.json("run", "meme", CRP, "--width", width, "--name", "x", "-o", tmp_path / "found.meme")
    assert read_motifs(tmp_path / "found.meme")[0].width == 12
    assert cli.json("show", "x")["id"] == run["id"] == 2
    assert cli("rerun", "x", "--format", "meme").stdout == (tmp_path / "found.meme").read_text()
    assert cli("wait", 2, "--format", "bed").stdout == cli("export", "x", "--format", "bed").stdout
    assert "motiftui wait" in cli.error("run", "meme", CRP, "--format", "meme", "--detach")
    cli("run", "meme", CRP, "-o", tmp_path / "found.what", status=2)
    assert len(cli.json("runs")) == 3


def test_several_runs_go_into_one_file(on_sample, tmp_path):
    on_sample("export", 1, "1.2", "2.1", "-o", tmp_path / "all.meme")
    assert [each.id for each in read_motifs(tmp_path / "all.meme")] == ["run1_motif_1", "run1_motif_2", "run2_motif_1"]
    apart = [on_sample("export", id, "-f", "bed").stdout.replace("motif_", f"run{id}_motif_") for id in (1, 3)]
    assert on_sample("export", 1, 3, "-f", "bed").stdout == "".join(apart)


def test_a_run_is_handed_on_with_its_set_and_control_and_nothing_else(on_sample, tmp_path):
    project = on_sample.project
    on_sample("derive", "crp", "--top", 10, "--trim", 60, "--name", "short")
    on_sample("derive", "crp", "--shuffle", "--name", "shuffled")
    run = finished_run(project, project.sets.get("short"), [], "discover", control="shuffled")
    on_sample("export", 2, run.id, "-o", tmp_path / "small.db")
    small = Cli(Project(tmp_path / "small.db"))
    assert [each["name"] for each in small.json("sets")] == ["crp", "short", "shuffled"]
    assert [small.json("show", id) for id in (2, run.id)] == [on_sample.json("show", id) for id in (2, run.id)]
    assert len(small.json("runs")) == 2 and is_sound(small.project.path)
    assert small.json("rerun", 2)["status"] == "done"
    assert "never replaced" in on_sample.error("export", 1, "-o", tmp_path / "small.db")

    methods = small("export", run.id, "-f", "txt").stdout
    steps = [step.text for name in ("short", "shuffled") for step in project.sets.get(name).history]
    assert len(steps) >= 5 and all(step in methods for step in steps)


def test_a_motif_is_not_enriched_in_its_own_set_just_for_being_fitted_to_it(empty, tmp_path):
    cli, noise = Cli(empty), tmp_path / "noise.fa"
    noise.write_text("".join(f">s{number}\n{row}\n" for number, row in enumerate(random_strings(1, 30, 200))))
    for path in (noise, CRP):
        cli("run", "meme", path, "--width", 16, "--motifs", 1)
    (chance,), (real,) = cli.json("enrich", 1, "noise"), cli.json("enrich", 2, "crp")
    assert chance["enrichment"] > 5
    assert chance["log10_evalue"] == chance["log10_qvalue"] == 0
    assert real["log10_evalue"] < -2


def test_a_run_with_a_library_s_name_does_not_stand_in_for_it(sample):
    cli = Cli(sample)
    expected = cli.json("identify", "jaspar:CTCF", "--top", 1)
    cli("rename", "run", 2, "jaspar")
    assert cli.json("identify", "jaspar:CTCF", "--top", 1) == expected
    assert cli.json("show", "jaspar")["id"] == 2


def test_a_name_of_digits_is_found_unless_it_is_an_id(sample):
    cli = Cli(sample)
    cli("rename", "run", 2, "2024")
    cli("rename", "run", 3, "1")
    assert [cli.json("show", key)["id"] for key in ("2024", "1")] == [2, 1]
    assert sample.runs.find(2024) is None
