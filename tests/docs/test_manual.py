"""The manual's commands run, its links lead somewhere, and its generated parts are current."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest
from xopen import xopen

from motiftui.model.alphabet import DNA
from motiftui.project.project import Project
from motiftui.runtime.cache import cache_folder
from tests import samples, toy_genome
from tests.cli.running import Cli
from tests.data import ROOT, SAMPLES
from tests.docs import reference

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
FNR = "WWTTGATNNNNATCAAWW"


def commands(page):
    """Those that need a cluster or a terminal have tests of their own."""
    lines = re.findall(
        r"^ *motiftui ([a-z].*)$",
        "\n".join(re.findall(r"```.*?```|^    motiftui [^\n]*", page.read_text(), re.S | re.M)),
        re.M,
    )
    return [shlex.split(line, comments=True) for line in lines if "slurm" not in line and not line.startswith("demo")]


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """The files that the manual names, generated."""
    shutil.copytree(SAMPLES, tmp_path / "sample_data")
    chromosome, lines = samples.genome_with_peaks(FNR)
    (tmp_path / "ecoli_K12.fa.gz").write_bytes(gzip.compress(f">chromosome\n{chromosome}\n".encode()))
    (tmp_path / "FNR_peaks.bed").write_text("".join(lines))
    (tmp_path / "ecoli_K12.gff").write_text("chromosome\t.\tgene\t1001\t1500\t.\t+\t.\tID=b1;Name=narG\n")
    (tmp_path / "genes.txt").write_text("narG\n")
    (tmp_path / "assay.tsv").write_text("sequence\tactivity\nACGTAC\t1.5\nGGTTAA\t0.2\n")
    calls = [
        f"chromosome\t{end}\t.\t{chromosome[end - 1 : end + 2]}\t{chromosome[end - 1]}\t.\t.\t.\n"
        for end in range(100, 999, 50)
    ]
    (tmp_path / "calls.vcf").write_text("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n" + "".join(calls))
    monkeypatch.chdir(tmp_path)
    return chromosome


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_commands_run(page, workplace, tmp_path):
    cli = Cli(Project("motifs.db"))
    for words in commands(page):
        cli(*words)
    cli.project.jobs.wait(cli.project.runs.ids())
    if page.stem == "tutorial":
        first = cli.json("show", 1)["motifs"][0]
        assert re.search("TTGAT....ATCAA", first["consensus"])
        rows = [line.split("\t") for line in (tmp_path / "sites.bed").read_text().splitlines() if "motif_1" in line]
        cut = [workplace[int(row[1]) : int(row[2])] for row in rows]
        read = [DNA.reverse_complement(text) if row[5] == "-" else text for text, row in zip(cut, rows, strict=True)]
        assert len(read) == len(first["sites"]) > 150
        assert read == [site["site"] for site in cli.json("scan", "1.1", "FNR_peaks")["sites"]]


def test_python_examples_run(workplace, sample, capsys):
    exec(
        textwrap.dedent(
            "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "scripting.md").read_text(), re.S))
        ),
        {},
    )
    assert "gibbs" in capsys.readouterr().out


def test_the_snakemake_rules_run(tmp_path):
    (rules,) = re.findall(r"```snakemake\n(.*?)```", (ROOT / "docs" / "scripting.md").read_text(), re.S)
    (tmp_path / "Snakefile").write_text(rules)
    (tmp_path / "peaks").mkdir()
    shutil.copy(SAMPLES / "peaks.fa", tmp_path / "peaks" / "one.fa")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    command = [sys.executable, "-m", "snakemake", "--cores", "1", "--scheduler", "greedy", "sites/one.bed.gz"]
    variables = {"PATH": path, "MOTIFTUI_CACHE": str(cache_folder()), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert b"\tmotif_1\t" in gzip.decompress((tmp_path / "sites" / "one.bed.gz").read_bytes())
    assert Project(tmp_path / "motifs" / "one.db").runs.get(1).motif_count


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    assert reference.PATH.read_text() == reference.reference()


def test_the_simulated_peaks_are_what_their_generator_gives():
    assert (SAMPLES / "peaks.fa").read_text() == samples.peaks_fasta()


def test_the_toy_genome_is_what_its_generator_gives():
    for name, text in toy_genome.simulate().items():
        with xopen(toy_genome.FOLDER / name, threads=0) as file:
            assert file.read().splitlines() == text.splitlines(), name


def test_ci_calls_the_readme_s_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(), re.M)
    assert command in (ROOT / ".ci" / "run").read_text()
