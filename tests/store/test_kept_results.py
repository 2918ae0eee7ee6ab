"""Results are stored by their fields' names, so those in projects/0.2.0.db.gz must go on reading. Never rewrite it."""

import gzip
from pathlib import Path

import pytest

from motiftui.project.project import Project
from tests.cli.running import Cli

KINDS = ["scan", "presence", "identify", "enrich", "central", "spacing", "cluster", "predict", "similar", "evaluate"]
KINDS += ["variants", "study"]


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((Path(__file__).parent / "projects/0.2.0.db.gz").read_bytes()))
    return Cli(Project(tmp_path / "old.db"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_result_shows_and_exports(stored, kind):
    (result,) = [each for each in stored.json("results") if each["kind"] == kind]
    assert result["status"] == "done"
    assert stored("show", result["id"]).stdout.strip()
    header, *rows = stored("export", result["id"], "--format", "tsv").stdout.splitlines()
    assert rows and {row.count("\t") for row in rows} == {header.count("\t")}


def test_a_stored_model_still_predicts_as_it_did(stored):
    (result,) = [each for each in stored.json("results") if each["kind"] == "predict"]
    before = [each["score"] for each in stored.json("export", result["id"], "--format", "json")["scores"]]
    assert [each["score"] for each in stored.json("predict", 3, "few")["scores"]] == pytest.approx(before, abs=1e-3)
