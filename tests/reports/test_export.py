import csv
import io
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from motiftui.datasets.derive import trim
from motiftui.formats.intervals import site_writers
from motiftui.formats.intervals.known_sites import read_known_sites
from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.formats.sequences.records import parse_records
from motiftui.formats.writing.numbers import format_scientific
from motiftui.model.errors import InputError
from motiftui.model.motif import Result, Score
from motiftui.model.results.report import Member, Named, RunReport, SiteTable
from motiftui.model.sites import make_sites
from motiftui.reports.export import EXPORTERS, export
from motiftui.reports.html import comparison_html
from tests.data import ROOT, random_strings, sample_set
from tests.formats.reports import random_motif, report_of, with_random_sites
from tests.formats.saving import read_peaks, saved

[CHROMOSOME] = random_strings(1, 1, 2000)


@pytest.fixture
def report(tmp_path, monkeypatch):
    """A run on trimmed peaks of both strands."""
    monkeypatch.setattr(site_writers, "_BLOCK", 7)
    peaks = "".join(f"1 {200 * n} {200 * n + 90 + n} p{n} 0 {'+-'[n // 2 % 2]}\n" for n in range(8))
    genome = saved(tmp_path, f">chr1\n{CHROMOSOME}\n", "gzip", "genome.gz")
    records = trim(read_peaks(saved(tmp_path, peaks), genome), 50)
    return report_of(records, [with_random_sites(random_motif(seed), records, seed, 30) for seed in range(2)])


def text(report, format):
    return b"".join(export(report, format)).decode()


def rows(report, format):
    return [line.split("\t") for line in text(report, format).splitlines() if line[0] != "#"]


@pytest.mark.skipif(not shutil.which("bedtools"), reason="bedtools is absent")
@pytest.mark.parametrize("format", ["bed", "gff"])
def test_bedtools_cuts_the_reported_sites(report, tmp_path, format):
    genome, sites = saved(tmp_path, f">chr1\n{CHROMOSOME}\n", name="g.fa"), saved(tmp_path, text(report, format))
    cut = subprocess.check_output(["bedtools", "getfasta", "-s", "-tab", "-fi", genome, "-bed", sites], text=True)
    assert cut.split()[1::2] == [*report.site_texts[0], *report.site_texts[1]]


def test_site_formats_agree(report):
    table = csv.DictReader(io.StringIO(text(report, "tsv")), delimiter="\t")
    sites = np.concatenate([motif.sites for motif in report.result.motifs])
    for bed, gff, row, site in zip(rows(report, "bed"), rows(report, "gff"), table, sites, strict=True):
        place = [row["chromosome"], row["genome_start"], row["genome_end"], row["genome_strand"]]
        assert [*bed[:3], bed[5]] == [gff[0], str(int(gff[3]) - 1), gff[4], gff[6]] == place
        assert (row["sequence"], int(row["start"])) == (report.names[site["sequence"]], site["start"])
        assert float(row["pvalue"]) == pytest.approx(10.0 ** site["log10_pvalue"], rel=0.006)
        assert abs(int(bed[4]) + 10 * site["log10_pvalue"]) <= 0.501


@pytest.mark.parametrize("in_genome", [True, False])
def test_bed_reads_back_as_the_same_sites(report, tmp_path, in_genome):
    motif = report.result.motifs[0]
    report = replace(report, result=Result([motif]), origins=report.origins if in_genome else None)
    back = read_known_sites(saved(tmp_path, text(report, "bed")), report.names, report.lengths, report.origins)
    place = ["sequence", "start", "end", "strand"]
    assert back[place].tolist() == motif.sites[place].tolist()


def test_a_scans_figures_and_missing_pvalues():
    table = SiteTable(["a b;c::d"], make_sites([0], [1], [3]), ["AC"], ["=1+1"], figures={"score": np.array([7.25])})
    assert "".join(SITE_WRITERS["tsv"].write([table])).splitlines()[1] == "a b;c::d\t'=1+1\t1\t3\t+\t\tAC\t7.25"
    gff = "%3D1+1\tmotiftui\tnucleotide_motif\t2\t3\t.\t+\t.\tName=a b%3Bc::d;sequence=AC;score=7.25"
    assert "".join(SITE_WRITERS["gff"].write([table])).splitlines()[1] == gff


def test_numbers_past_a_floats_range():
    assert list(map(format_scientific, [-1000.5, -3.00001, 0, 2.301])) == [
        "3.16e-1001",
        "1.00e-03",
        "1.00e+00",
        "2.00e+02",
    ]


def test_figures_are_valid_and_repeatable(report):
    files = {format: b"".join(export(report, format)) for format in ("svg", "png", "pdf")}
    assert files["png"].startswith(b"\x89PNG") and files["pdf"].startswith(b"%PDF")
    assert ElementTree.fromstring(files["svg"]).tag.endswith("svg")
    assert all(b"".join(export(report, format)) == content for format, content in files.items())


@pytest.mark.parametrize("format", EXPORTERS)
def test_protein_and_empty_runs_are_written_or_refused_at_once(format):
    records = parse_records(">a\n" + sample_set("lipocalin.fa").text(0))
    protein = [with_random_sites(random_motif(1, 6, records.alphabet), records, 1, 3)]
    for motifs, refused in [(protein, ["homer"]), ([], ["svg", "png", "pdf"])]:
        if format in refused:
            with pytest.raises(InputError):
                export(report_of(records, motifs), format)
        else:
            assert b"".join(export(report_of(records, motifs), format)) or not motifs


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_reports_are_self_contained_and_keep_names_as_text(report):
    odd = '"><blink>&amp;'
    score = Score(0.5, 0.1, 5, -9, 0.8, 6, True, odd)
    motifs = [replace(motif, score=score, details={odd: odd}) for motif in report.result.motifs]
    first = replace(
        report, name=odd, set_name=odd, names=[odd] * 8, result=Result(motifs, [odd]), parameters={"tree": odd}
    )
    first = replace(first, matches=[[Named(odd, odd, -5)], []])
    family = [Member(1, 0), Member(2, 1, -2, -1, 0.9, 0.5)]
    for html, pictures in [
        (text(first, "html"), 8),
        (comparison_html([first, replace(report, id=2)], [family], ["tree"]), 3),
    ]:
        page = Page(html)
        assert page.tags.count("img") == pictures and not {"blink", "script"} & set(page.tags)
        assert all(link.startswith(("#", "data:")) for link in page.links)
        assert all(each in page.text for each in (odd, report.command, report.method, "8 sequences (400 letters"))


def test_light_modules_stay_light():
    modules = "project.results.exporting formats.sequences.genome formats.motifs.readers logos.terminal datasets.derive"
    modules = modules.replace(" ", ", motiftui.")
    code = f"import sys, motiftui.{modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert not {"matplotlib", "numba", "scipy", "Bio", "jinja2", "pysam"} & set(loaded)


def test_a_comparison_names_its_searches_and_files_and_says_what_they_share(report):
    file = RunReport(-2, "mine.meme", "", "", {}, "", "", "", None, report.result, (), None, lengths=())
    page = Page(comparison_html([report, file], [[Member(report.id, 0), Member(-2, 0)]], []))
    assert "mine.meme compared" in page.text and "Run -2" not in page.text
    assert re.search("(F|f)ound by both", page.text)
