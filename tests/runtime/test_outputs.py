import os
import subprocess
import sys

import pytest

from motiftui.model.errors import InputError
from motiftui.runtime.outputs import open_output
from tests.cli.running import Cli
from tests.data import ROOT
from tests.projects import sample_project


@pytest.fixture(params=["with O_TMPFILE", "without"])
def folder(request, tmp_path, monkeypatch):
    if request.param == "without":
        monkeypatch.delattr(os, "O_TMPFILE")
    return tmp_path


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(folder):
    (private := folder / "private.bed").write_text("old")
    private.chmod(0o600)
    (link := folder / "link.bed").symlink_to(private)
    with open_output(link) as handle:
        handle.write(b"new")
    assert (private.read_text(), private.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
    assert sorted(os.listdir(folder)) == ["link.bed", "private.bed"]


def test_a_failure_leaves_the_old_file(folder):
    (path := folder / "sites.bed").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as handle:
        handle.write(b"new")
        raise KeyboardInterrupt
    assert (path.read_text(), os.listdir(folder)) == ("old", ["sites.bed"])


def test_a_kill_leaves_nothing(tmp_path):
    script = (
        "import os, pathlib; from motiftui.runtime.outputs import open_output\n"
        "with open_output(pathlib.Path('sites.bed')) as handle: handle.write(bytes(10**6)); os.kill(os.getpid(), 9)"
    )
    killed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (killed.returncode, os.listdir(tmp_path)) == (-9, [])


@pytest.mark.parametrize("name", ["other.db", "other.db-journal", "other.db.runs/log", "link"])
def test_no_part_of_any_project_is_replaced(tmp_path, name):
    before = sample_project(tmp_path / "other.db").path.read_bytes()
    (tmp_path / "link").symlink_to("other.db")
    with pytest.raises(InputError, match="project"), open_output(tmp_path / name):
        pass
    assert (tmp_path / "other.db").read_bytes() == before


def test_a_command_replaces_neither_its_input_nor_the_source_of_a_set(empty, tmp_path):
    cli, text = Cli(empty), ">probe\nGGCGCCGGGGGCGGGGCCGCGGCGCCAGGC\n"
    (probe := tmp_path / "probe.fa").write_text(text)
    os.link(probe, tmp_path / "same.fa")
    for output in (probe, tmp_path / "same.fa"):
        assert "is an input" in cli.error("scan", "--pattern", "GGGCGG", probe, "-f", "bed", "-o", output)
    cli("import", probe)
    assert "is an input" in cli.error("fasta", "probe", "-o", probe)
    assert probe.read_text() == text
