"""The manual's commands run, its links lead somewhere, and its generated parts are current."""

import gzip
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen

from motiftui.model.alphabet import DNA
from motiftui.project.project import Project
from motiftui.runtime.cache import cache_folder
from tests import samples, toy_genome
from tests.cli.running import Cli
from tests.data import ROOT, SAMPLES
from tests.docs import examples, reference
from tests.docs.examples import PAGES

# What each page's text says about its output. Figures may differ between CPUs, so whole outputs are not compared.
CLAIMS = {
    "tutorial": ["600 DNA sequences", "GATA: ", "RCAGCTGCN{5}SAGATAAGR", "KLF"],
    "how-to/peaks": ["GATA.* likely bound directly", "KLF.* possible cofactor", "gap of 5"],
    "how-to/many-sets": [r"blood .* Ets", r"brain .* RFX", r"liver .* HNF4", r"muscle .* MEF2"],
    "how-to/gene-list": ["340 promoters of other genes", "like HSF", r"HSF2 \+"],
    "how-to/clip": ["350 RNA sequences", "UGUA.AUA"],
    "how-to/scored-table": [r"RTGACGTCAY .* effect \+", "RCAGGTGY .* effect -"],
    "how-to/variants": ["GATA2 +loss"],
    "how-to/find-a-result": [r"a1 +tissues", "discover on liver"],
}


def name_page(page):
    return str(page.relative_to(ROOT).with_suffix("")).removeprefix("docs/")


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples.has_commands(page)], ids=name_page)
def test_commands_run_and_print_what_the_page_says(page, workplace):
    for text in (page.read_text(), examples.run_page(page)):
        outputs = examples.list_outputs(text)
        assert all(output.strip() for output in outputs)
        assert [claim for claim in CLAIMS.get(name_page(page), []) if not re.search(claim, "".join(outputs))] == []
    if page.stem == "tutorial":
        check_exported_sites(Cli(Project("motifs.db")))


def check_exported_sites(cli):
    """The BED file's coordinates cut the motif's own sites from the genome."""
    with xopen(toy_genome.FOLDER / "genome.fa.gz", threads=0) as file:
        genome = dict(SimpleFastaParser(file))
    rows = [line.split("\t") for line in Path("sites.bed").read_text().splitlines() if "\tmotif_1\t" in line]
    cut = [genome[row[0]][int(row[1]) : int(row[2])] for row in rows]
    read = [DNA.reverse_complement(text) if row[5] == "-" else text for text, row in zip(cut, rows, strict=True)]
    assert len(read) == len(cli.json("show", 1)["motifs"][0]["sites"]) > 150
    assert sorted(read) == sorted(site["site"] for site in cli.json("scan", "1.1", "chip")["sites"])


def test_python_examples_run(workplace, sample, capsys):
    shutil.copytree(SAMPLES, "sample_data")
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
    assert b"\tmotif_1_" in gzip.decompress((tmp_path / "sites" / "one.bed.gz").read_bytes())
    assert Project(tmp_path / "motifs" / "one.db").runs.get(1).motif_count


def list_anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_page)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), anchor


def test_every_page_and_picture_is_linked():
    text = "".join(page.read_text() for page in PAGES)
    assert [path.name for path in (ROOT / "docs").rglob("*.*") if path.name not in text] == []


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
