"""The words of a filter are text, and no pattern."""

import pytest

from tests.projects import sample_project

NOTES = {1: "50% of Peaks", 2: "my_set!", 3: "myXset 500"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = sample_project(tmp_path_factory.mktemp("filters") / "motifs.db")
    for id, note in NOTES.items():
        project.runs.set_note(project.runs.get(id), note)
    return project


@pytest.mark.parametrize(
    ("text", "ids"),
    [("%", [1]), ("50%", [1]), ("y_s", [2]), ("!", [2]), ("!_", []), ("PEAKS 50", [1]), ("my set", [3, 2]), ("'", [])],
)
def test_a_filter_finds_the_runs_that_hold_each_word_as_typed(project, text, ids):
    assert project.runs.ids(text) == ids
