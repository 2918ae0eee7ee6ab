import signal

import pytest

from motiftui.project.project import Project
from tests.engines import private_engines
from tests.projects import sample_project

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's own libraries."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("MOTIFTUI_DATA", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def _engines():
    with private_engines():
        yield


@pytest.fixture
def empty(tmp_path):
    return Project(tmp_path / "motifs.db")


@pytest.fixture
def sample(tmp_path):
    return sample_project(tmp_path / "motifs.db")
