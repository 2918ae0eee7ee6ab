"""What an import stores, and how files of peaks serve as sets."""

import os
import signal

import numpy as np
import pytest

from motiftui.datasets.groups import find
from motiftui.project.sets import sets as sets_module
from motiftui.project.sets.importing import load_control_set
from motiftui.project.sets.info import info_from_row
from motiftui.project.store import set_queries
from tests.cli.running import Cli
from tests.data import random_strings

(CHROMOSOME,) = random_strings(1, 1, 60_000, "ACGTacgt")
STARTS = range(1000, 21_000, 500)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Forty places, each called twice with an overlap; the later the place, the higher its signal."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genome.fa").write_text(f">chr1\n{CHROMOSOME}\n")
    rows = [
        f"chr1\t{at + shift}\t{at + shift + 100}\t.\t0\t+\t{at}\t-1\t-1\t50\n" for at in STARTS for shift in (0, 70)
    ]
    (tmp_path / "peaks.narrowPeak").write_text("".join(rows))
    (tmp_path / "others.bed").write_text("".join(f"chr1\t{at + 30_000}\t{at + 30_300}\n" for at in STARTS))


def stored(cli, name):
    return cli.project.sets.sequences(cli.project.sets.get(name))


def test_peaks_keep_their_groups_scores_control_and_history(cli):
    info = cli.json("import", "peaks.narrowPeak", "--genome", "genome.fa", "--flank", 50, "--library", "jaspar:fungi")
    assert (info["kind"], info["groups"], info["overlapping"], info["library"]) == ("peaks", 40, 80, "jaspar:fungi")
    assert [each["name"] for each in cli.json("sets")] == ["peaks"]
    peaks = stored(cli, "peaks")
    assert peaks.scores.tolist() == np.repeat(STARTS[::-1], 2).tolist()
    assert (peaks.groups[::2] == peaks.groups[1::2]).all() and peaks.kind == "peaks"
    control = peaks.default_control
    assert len(control) == info["default_control"] > 80 and control.text(0) in CHROMOSOME.upper()

    derived = cli.json("derive", "peaks", "--top", 10, "--trim", 60, "--mask-repeats")
    assert [step["action"] for step in derived["history"]] == ["peaks", "top", "trim", "mask-repeats"]
    assert derived["history"][0]["flank"] == 50 and derived["genome"] == os.path.abspath("genome.fa")
    assert (derived["groups"], derived["library"]) == (10, "jaspar:fungi")  # trimmed, they no longer overlap
    top = stored(cli, derived["name"])
    assert top.scores.tolist() == peaks.scores[:10].tolist() and top.kind == "peaks"
    assert set(top.default_control.lengths) == {60} and "N" in top.default_control.text(0)
    shuffled = stored(cli, cli.json("derive", "peaks", "--shuffle")["name"])
    assert (shuffled.scores, shuffled.default_control, shuffled.kind) == (None, None, "sequences")


def test_top_goes_by_the_scores_of_a_table(cli, tmp_path):
    (tmp_path / "assay.csv").write_text("name,sequence,a,b\nx,ACGTAC,1,9\ny,GGTTAA,7,NA\nz,CCATGG,4,3\n")
    assert "--scores" in cli.json("import", "assay.csv")["why_unscored"]
    assert cli.json("import", "assay.csv", "--scores", "a", "--name", "a")["scores"]["highest"] == 7
    assert stored(cli, cli.json("derive", "a", "--top", 2)["name"]).names == ["y", "z"]


def test_a_file_of_peaks_serves_as_a_set_and_as_a_control_once_a_genome_is_known(cli):
    assert "--genome" in cli.error("scan", "--pattern", "ACGT", "others.bed")
    cli("import", "peaks.narrowPeak", "--genome", "genome.fa", "--flank", 20, "--alphabet", "rna")
    word = CHROMOSOME[31_010:31_030]
    assert [site["start"] for site in cli.json("scan", "--pattern", word, "others.bed")["sites"]] == [10]
    load_control_set(cli.project.sets, "others.bed", cli.project.sets.get("peaks"))
    control = cli.json("sets")[-1]
    assert (control["name"], control["alphabet"], control["longest"]) == ("others", "RNA", 41)


def test_several_files_are_all_stored_or_none(cli, tmp_path):
    for folder in ("liver", "heart"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "top.fa").write_text(f">{folder}\nACGT\n")
    assert "absent.fa" in cli.error("import", "liver/top.fa", "absent.fa")
    assert "No file matches" in cli.error("import", "*/*.bed")
    assert "one file" in cli.error("import", "*/top.fa", "--name", "both")
    assert cli.json("sets") == []
    assert [each["name"] for each in cli.json("import", "*/top.fa")] == ["heart-top", "liver-top"]
    assert len(cli.json("import", "peaks.narrowPeak", "others.bed", "--genome", "genome.fa")) == 2


@pytest.mark.parametrize(
    ("module", "function", "is_stored"),
    [(find, "find_groups", False), (set_queries, "add_records", False), (sets_module.Sets, "add_all", True)],
)
def test_an_interrupted_import_stores_nothing_or_else_succeeds(cli, monkeypatch, module, function, is_stored):
    original = getattr(module, function)

    def interrupted(*arguments):
        result = original(*arguments)
        signal.raise_signal(signal.SIGINT)
        return result

    monkeypatch.setattr(module, function, interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        cli("import", "genome.fa", status=0 if is_stored else 1)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert len(cli.json("sets")) == is_stored


def test_importing_many_files_reads_each_set_a_fixed_number_of_times(empty, tmp_path, monkeypatch):
    files, reads = [tmp_path / f"{number}.fa" for number in range(40)], []
    for number, file in enumerate(files):
        file.write_text(f">{number}\nACGTTGCA\n")
    monkeypatch.setattr("motiftui.project.sets.sets.info_from_row", lambda row: reads.append(row) or info_from_row(row))
    assert len(Cli(empty).json("import", *files)) == len(files) <= len(reads) <= 5 * len(files)
