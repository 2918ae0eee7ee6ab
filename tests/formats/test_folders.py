"""A report's folder holds one report, and loses nothing of the user's."""

import pytest

from motiftui.formats.writing.folders import MANIFEST, write_folder


def read(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != MANIFEST}


def test_an_earlier_reports_files_go_and_the_users_stay(tmp_path):
    (tmp_path / "sequences_9_mine.tsv").write_text("mine")
    write_folder(tmp_path, {name: ["old"] for name in ("a.tsv", "gone.svg", "edited.tsv", "input.tsv")})
    (tmp_path / "edited.tsv").write_text("with my notes")
    write_folder(tmp_path, {"a.tsv": ["new"]}, [str(tmp_path / "input.tsv")])
    kept = {"sequences_9_mine.tsv": "mine", "edited.tsv": "with my notes", "input.tsv": "old"}
    assert read(tmp_path) == kept | {"a.tsv": "new"}


def test_a_file_of_the_users_gives_up_its_name_but_not_its_contents(tmp_path):
    for text in ("mine", "edited"):
        (tmp_path / "sites.bed").write_text(text)
        write_folder(tmp_path, {"sites.bed": ["ours"]})
    assert read(tmp_path) == {"sites.bed": "ours", "sites.backup1.bed": "mine", "sites.backup2.bed": "edited"}


def test_an_interrupted_report_is_cleared_away_too(tmp_path):
    def interrupt():
        raise KeyboardInterrupt
        yield

    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path, {"a.tsv": ["old"], "b.tsv": interrupt()})
    write_folder(tmp_path, {"c.tsv": ["new"]})
    assert read(tmp_path) == {"c.tsv": "new"}
