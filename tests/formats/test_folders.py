"""A report's folder holds one report, and loses nothing of the user's."""

import hashlib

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


def test_a_list_from_elsewhere_claims_none_of_the_users_files(tmp_path):
    theirs, mine = tmp_path / "theirs", tmp_path / "mine"
    write_folder(theirs, {"genome.fa": ["known"], "sites.bed": ["known"]})
    by_content = f"{hashlib.sha256(b'known').hexdigest()}  peaks.bed\n"
    mine.mkdir()
    (mine / MANIFEST).write_text((theirs / MANIFEST).read_text().replace("genome", "../theirs/genome") + by_content)
    for name in ("peaks.bed", "sites.bed"):
        (mine / name).write_text("known")
    write_folder(mine, {"sites.bed": ["ours"]})
    assert read(mine) == {"peaks.bed": "known", "sites.backup1.bed": "known", "sites.bed": "ours"}
    assert read(theirs) == {"genome.fa": "known", "sites.bed": "known"}


def test_no_link_is_written_through_or_replaced(tmp_path):
    folder, archive = tmp_path / "study", tmp_path / "archive"
    write_folder(folder, {"moved.tsv": ["old"]})
    archive.mkdir()
    (folder / "moved.tsv").rename(archive / "moved.tsv")
    (folder / MANIFEST).rename(archive / "list")
    links = {"moved.tsv": "moved.tsv", MANIFEST: "list", "dangling.tsv": "absent", "dangling.backup1.tsv": "gone"}
    for name, target in links.items():
        (folder / name).symlink_to(archive / target)
    before = read(archive)
    write_folder(folder, {"moved.tsv": ["new"], "dangling.tsv": ["new"]})
    assert read(archive) == before
    assert {path.readlink().name for path in folder.iterdir() if path.is_symlink()} == set(links.values())
    assert (folder / "moved.tsv").read_text() == (folder / "dangling.tsv").read_text() == "new"
