"""Projects written by each released version, in projects/, must go on opening. Never rewrite one: add another."""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from motiftui.analyses.evaluate.export import accuracy_document
from motiftui.formats.storage.motifs import PackedMotif, match_to_json
from motiftui.project.layouts import answer_to_json, summary_to_json
from motiftui.project.project import Project
from motiftui.workers.directory import Outcome
from tests.cli.running import Cli
from tests.stats.test_naming import SOX
from tests.stats.test_naming import match as make_match
from tests.workers.rig import is_sound


def unpack_project(name, folder):
    path = folder / f"{name}.db"
    path.write_bytes(gzip.decompress((Path(__file__).with_name("projects") / f"{name}.db.gz").read_bytes()))
    return Project(path)


@pytest.fixture
def old(tmp_path):
    return unpack_project("0.1.0", tmp_path)


@pytest.fixture
def varied(tmp_path):
    """A run of each algorithm. Runs 1 and 2 found AP-1, which 0.1.0 named after its best match."""
    return unpack_project("0.1.0-every-algorithm", tmp_path)


def read_tables(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: list(map(dict, connection.execute(f"SELECT * FROM {name}"))) for name in names}


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        return set(connection.execute("SELECT name, sql FROM sqlite_master"))


def test_an_old_project_reads_as_it_was_written(old):
    crp = old.sets.get("crp")
    assert len(old.sets.sequences(crp)) == 18
    run = old.runs.get(1)
    assert (run.algorithm, run.status, run.set_name, run.parameters["width"]) == ("meme", "done", "crp", 22)
    (stored,) = old.motifs.of_run(1)
    assert stored.motif.matrix.sum(axis=1) == pytest.approx([1] * 22)
    assert set(stored.motif.sites["end"] - stored.motif.sites["start"]) == {22}
    assert stored.motif.score.auroc > 0.5 and stored.motif.rule.kind == "matrix"
    assert "Found 1 motif" in old.runs.report(run).log
    assert [sweep.tally for sweep in old.sweeps.all()] == ["2 done"]
    planted = old.sets.get("planted")
    assert len(old.sets.truth(planted)) == planted.answer.site_count == 6


def test_what_an_old_project_holds_is_written_back_with_the_same_keys_and_values(old):
    def column(sql):
        with closing(sqlite3.connect(old.path)) as connection:
            values = [json.loads(text) for (text,) in connection.execute(sql) if text]
        assert values
        return values

    sets, runs = old.sets.all(), old.runs.all()
    motifs = [motif for run in runs for motif in old.motifs.of_run(run.id)]
    accuracies = [accuracy for run in runs if (accuracy := old.runs.report(run).accuracy)]
    for each, stored in zip(sets, column("SELECT summary FROM sets ORDER BY id"), strict=True):
        assert summary_to_json(each.summary).items() >= stored.items()
    answers = [answer_to_json(each.answer) for each in sets if each.answer]
    assert answers == column("SELECT answer FROM sets ORDER BY id")
    assert list(map(accuracy_document, accuracies)) == column("SELECT accuracy FROM reports ORDER BY run_id")
    fields = [PackedMotif.of(each.motif).fields for each in motifs]
    for written, stored in zip(fields, column("SELECT fields FROM motifs ORDER BY run_id, rank"), strict=True):
        if stored["score"] and not stored["score"]["held_out"]:
            stored["score"]["log10_pvalue"] = None  # a fitted score is no test
        for key, value in stored.items():  # a rule, a score or the details may gain keys
            assert written[key].items() >= value.items() if isinstance(value, dict) else written[key] == value
    stored_matches = [match for each in column("SELECT matches FROM motifs ORDER BY run_id, rank") for match in each]
    for match, stored in zip((match for each in motifs for match in each.matches), stored_matches, strict=True):
        del stored["convincing"]  # which follows from the rest, by today's rule
        assert match_to_json(match).items() >= stored.items()


def test_an_old_project_is_brought_to_the_schema_of_a_new_one(old, sample):
    old.runs.rename(old.runs.get(1), "renamed")
    assert schema(old.path) == schema(sample.path)
    assert is_sound(old.path)


def test_an_old_set_gets_its_kind_at_once_and_its_groups_when_they_are_needed(old):
    with (
        closing(sqlite3.connect(old.path)) as connection,
        connection,
    ):  # as if cut from a genome, two of them overlapping
        (id,) = connection.execute("SELECT id FROM sets WHERE name = 'crp'").fetchone()
        connection.execute(
            "UPDATE sets SET summary = json_set(summary, '$.in_genome', json('true')) WHERE id = ?", [id]
        )
        places = "chromosome = 'c', strand = 1, start = max((id & 255) * 1000 - 990, 0)"
        connection.execute(f"UPDATE records SET {places} WHERE id >> 32 = ?", [id])
    crp = old.sets.get("crp")
    assert (crp.kind, old.sets.get("planted").kind, crp.summary.groups) == ("peaks", "sequences", None)
    assert crp.source in crp.history[0].text
    assert old.sets.sequences(crp).groups.tolist() == [0, *range(17)]
    again = old.sets.get("crp")
    assert (again.summary.groups, again.summary.overlapping, again.checksum) == (17, 2, crp.checksum)


def test_an_old_project_takes_analyses_and_keeps_its_ids(old):
    cli = Cli(old)
    assert cli.json("results") == []
    assert len(cli.json("scan", 1, "crp")["sites"]) == cli.json("show", 1)["motifs"][0]["site_count"]
    assert [each["kind"] for each in cli.json("results")] == ["scan"]
    assert cli.json("rerun", 1)["id"] == len(cli.json("runs"))


def test_a_read_only_old_project_reads_whole_and_is_left_as_it_was(old, monkeypatch):
    before = old.path.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    cli = Cli(old)
    assert cli.json("show", 1)["motifs"][0]["width"] == 22
    assert cli.json("scan", 1, "crp")["sites"]
    assert "read-only" in cli.error("note", 1, "text")
    assert old.path.read_bytes() == before


@pytest.mark.parametrize("made", ["old", "sample"])
def test_deleting_gives_the_disk_back(made, old, sample):
    project = {"old": old, "sample": sample}[made]
    cli = Cli(project)
    cli("plant", "--name", "large", "--sequences", 200, "--length", 5000)
    cli("plant", "--name", "small", "--sequences", 10, "--length", 5000)
    cli("plant", "--name", "last")
    last, runs = cli("fasta", "last").stdout, cli.json("show", 1)
    for name, letters in [("large", 1_000_000), ("small", 50_000)]:
        before = project.path.stat().st_size
        cli("delete", "set", name)
        assert project.path.stat().st_size < before - 0.8 * letters
    assert (cli("fasta", "last").stdout, cli.json("show", 1)) == (last, runs)
    assert is_sound(project.path)


def test_an_upgrade_changes_nothing_stored_but_the_names_of_motifs(varied):
    before = read_tables(varied.path)
    varied.runs.all()
    after = read_tables(varied.path)
    del before["_sqlite_migrations"], before["sqlite_sequence"]
    for motif in before["motifs"]:  # its old name is that of its first match, which stays
        best = next(iter(json.loads(motif["matches"])), {})
        assert motif["factor"] == (best["name"] if best.get("convincing") else None)
    for table, rows in before.items():
        for was, now in zip(rows, after[table], strict=True):
            was.pop("factor", None)
            assert json.loads(now.get("fields", "{}")).items() >= json.loads(was.pop("fields", "{}")).items()
            assert now.items() >= was.items()


def test_an_old_run_of_any_algorithm_is_shown_and_exported(varied):
    cli, runs = Cli(varied), varied.runs.all()
    assert len({run.algorithm for run in runs}) == 18
    for run in runs:
        assert run.title in cli("show", run.id).stdout
        assert len(cli.json("show", run.id)["motifs"]) == run.motif_count
        assert "motiftui 0.1.0" in cli("export", run.id, "--format", "html").stdout
        assert varied.runs.request_again(run, {}).algorithm == run.algorithm


def test_an_old_p_value_that_is_no_test_is_kept_among_the_details(varied):
    fields = next(json.loads(row["fields"]) for row in read_tables(varied.path)["motifs"] if row["run_id"] == 2)
    motif = Cli(varied).json("show", 2)["motifs"][0]
    assert motif["score"]["log10_pvalue"] is None
    assert motif["details"]["log10 p-value, fitted"] == fields["score"]["log10_pvalue"] < -5


@pytest.mark.parametrize("writable", [True, False])
def test_old_motifs_are_named_by_family_once_and_filters_search_that_name(varied, writable, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: writable)
    assert varied.runs.get(2).factor.startswith("AP-1/ATF: ")
    monkeypatch.delattr("motiftui.project.upgrade.name_run_motifs")
    project = Project(varied.path) if writable else varied
    assert project.motifs.one((2, 1)).factor == project.runs.get(2).factor
    assert 2 in project.runs.ids("ap-1/atf") and (2, 1) in project.motifs.keys("ap-1/atf")


def test_a_damaged_old_run_does_not_keep_the_project_shut(varied):
    with closing(sqlite3.connect(varied.path)) as connection, connection:
        connection.execute("UPDATE motifs SET matches = '[{' WHERE run_id = 1")
    assert varied.runs.get(2).factor.startswith("AP-1/ATF: ")


def test_the_result_of_a_worker_that_started_before_the_upgrade_is_named_too(varied):
    stored = varied.motifs.one((2, 1), with_sites=True)
    packed = PackedMotif.of(stored.motif)
    del packed.fields["naming"]
    (id,) = varied.runs.queue([varied.runs.request_again(varied.runs.get(2), {})], None, None)
    varied.job_queue.finish([(varied.job_queue.entry(id), Outcome("done", [packed], [stored.matches]))])
    assert varied.runs.get(id).factor.startswith("AP-1/ATF: ")


def test_matches_stored_in_format_1_are_named_by_todays_rule(old):
    sox = [match_to_json(each) | {"id": id} for each, id in zip(SOX, ("MA0445.1", "MA0143.5"), strict=False)]
    spaced = [match_to_json(make_match("CTCF", "", similarity=0.2))]
    with closing(sqlite3.connect(old.path)) as connection, connection:
        for run, matches in ((1, sox), (2, spaced)):
            stored = json.dumps([{key: each[key] for key in each.keys() - {"taxon", "one_strand"}} for each in matches])
            connection.execute(
                "UPDATE motifs SET matches = ?, factor = ?, log10_evalue = -9 WHERE run_id = ? AND rank = 1",
                (stored, matches[0]["name"], run),
            )
            connection.execute("UPDATE runs SET factor = ? WHERE id = ?", (matches[0]["name"], run))
    assert [old.motifs.one((run, 1)).factor for run in (1, 2)] == ["SOX: SOX2", None]
    assert [old.runs.get(run).factor for run in (1, 2)] == ["SOX: SOX2", None]
