"""What the manual of 0.1.0 showed, kept in released/, still runs."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from motiftui.cli.root import root
from motiftui.project.project import Project
from tests import samples
from tests.cli.running import Cli
from tests.data import SAMPLES

RELEASED = Path(__file__).with_name("released")
PAGES = dict(re.findall(r"^\[(.+)\]\n((?:motiftui .*\n)+)", (RELEASED / "commands.txt").read_text(), re.M))


def commands(page):
    return [shlex.split(line, comments=True)[1:] for line in PAGES[page].splitlines()]


def parse(words, **settings):
    return root.get_command(click.Context(root), words[0]).make_context(words[0], words[1:], **settings)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Among the files that the manual named."""
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    chromosome, lines = samples.genome_with_peaks("WWTTGATNNNNATCAAWW")
    (tmp_path / "ecoli_K12.fa.gz").write_bytes(gzip.compress(f">chromosome\n{chromosome}\n".encode(), 1))
    (tmp_path / "FNR_peaks.bed").write_text("".join(lines))
    monkeypatch.chdir(tmp_path)
    return Cli(Project("motifs.db"))


@pytest.mark.parametrize("page", [page for page in PAGES if page != "slurm"])
def test_commands_run(page, cli):
    for words in commands(page):
        cli(*words)
        if "--output" in words:
            assert Path(words[words.index("--output") + 1]).stat().st_size
    cli.project.jobs.wait(cli.project.runs.ids())
    assert {run.status for run in cli.project.runs.all()} <= {"done"}


def test_the_commands_for_a_cluster_are_understood():
    """tests/workers runs their like on one."""
    sweep, wait, resume, log = (parse(words).params for words in commands("slurm"))
    assert (sweep["on"], sweep["memory"], wait["sweep"], resume["time"]) == ("slurm", "8G", True, "4:00:00")
    assert log["key"] == "RUN"


def test_every_flag_is_still_taken():
    for line in (RELEASED / "flags.txt").read_text().splitlines()[1:]:
        flags = [word for word in line.split() if word.startswith("-")]
        context = parse([word for word in line.split() if word not in flags], resilient_parsing=True)
        taken = {flag for each in context.command.get_params(context) for flag in each.opts + each.secondary_opts}
        assert {*flags, "--project", "--json", "--ascii"} <= taken, line


def test_python_examples_run(cli, sample, capsys):
    exec((RELEASED / "python.txt").read_text(), {})
    assert "gibbs" in capsys.readouterr().out
