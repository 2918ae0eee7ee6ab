"""Views, as plain lines."""

import dataclasses
import shlex

import numpy as np
import pytest
from rich.text import Text

from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.names.matches import Naming
from motiftui.model.sets.records import Origin, Records
from motiftui.model.sites import make_sites
from motiftui.project.results import compare
from motiftui.project.results.runs import Report
from motiftui.project.sets.sets import NewSet
from motiftui.views.compare import render_overview
from motiftui.views.motifs import render_factor, render_matrix_page
from motiftui.views.parts.text import Canvas, Column, flow_cells, render_table, wrap_text
from motiftui.views.runs import render_log
from motiftui.views.sites import SitesInSet, render_sites
from tests.projects import finished_run, motif_at


def plain(lines):
    return [line.plain.rstrip() for line in lines]


def added(project, alphabet, letters, origins=None):
    records = Records(alphabet, ["a"], [""], [letters], None, origins)
    return project.sets.add(NewSet(records, None, "set", "pasted"))


@pytest.mark.parametrize("text", ["转录因子" * 20, "转录 因子 " * 20, "a --min-width " * 9])
def test_wrapping_counts_cells_and_loses_nothing(text):
    for lines in (wrap_text(text, 21), flow_cells([text], 21)):
        assert max(line.cell_len for line in lines) <= 21
        assert "".join(plain(lines)).replace(" ", "") == text.replace(" ", "")
    assert not any(line.endswith("-") for line in plain(wrap_text(text, 21)))


def test_a_table_aligns_clips_and_keeps_styles():
    rows = [["转录因子", Text("12", "red")], [Text.assemble("ab", ("cdefgh", "blue")), "3"]]
    lines = list(render_table([Column("Name", max_width=6), Column("N", right=True)], rows, 40))
    assert plain(lines) == ["Name     N", "转录 …  12", "abcde…   3"]
    assert [(line.plain[span.start : span.end], span.style) for line in lines[1:] for span in line.spans] == [
        ("12", "red"),
        ("cde…", "blue"),
    ]


def test_sites_in_a_genome_have_its_positions_and_strands(empty):
    info = added(empty, DNA, b"AACCGGTTAC", [Origin("chrUn_KI270742v1_decoy", 123_456_700, -1)])
    _, line = plain(render_sites(SitesInSet(empty.sets, info, make_sites([0], [1], [4])), 78))
    assert line.split() == ["a", "chrUn_KI270742v1_decoy:123456707", "-", "a", "ACC", "ggttac"]


def test_protein_has_no_strand_and_a_certain_letter_is_not_99_percent(empty):
    info, sites = added(empty, PROTEIN, b"MKWVTF"), make_sites([0], [1], [4])
    assert plain(render_sites(SitesInSet(empty.sets, info, sites), 78))[1].split() == ["a", "2", "m", "KWV", "tf"]
    rows = plain(render_matrix_page(motif_at(empty.sets.sequences(info), sites), Canvas(78, 20)))
    assert rows[2].split()[1:-1] == ["*" if letter == "K" else "." for letter in PROTEIN.letters]


def test_a_name_leads_with_the_family_and_says_where_it_seeded_the_search(sample):
    unnamed = sample.motifs.one((1, 1)).motif
    named = dataclasses.replace(unnamed, naming=Naming("FOX", ("FOXA1", "FOXA2")))
    assert render_factor(unnamed).plain == ""
    assert render_factor(named).plain == "FOX: FOXA1, FOXA2"
    assert render_factor(dataclasses.replace(named, seeded=True)).plain == "seeded from FOX: FOXA1, FOXA2"


def test_the_repeat_command_survives_being_copied_from_a_narrow_screen(sample):
    run = dataclasses.replace(sample.runs.get(1), set_name="my own promoters-of 2024")
    lines = plain(render_log(run, Report(), 30))
    first = next(index for index, line in enumerate(lines) if line.startswith("motiftui"))
    copied = "\n".join(lines[first : lines.index("", first)])
    assert shlex.split(copied.replace("\\\n", "")) == shlex.split(run.command)


def test_many_runs_are_told_apart_before_their_odd_parameters_are(sample):
    motifs = [sample.motifs.of_run(1)[0].motif]
    for algorithm, values in [("em", {"iterations": 7}), ("greedy", {"seed": 2}), ("gibbs", {"restarts": 3})] * 2:
        finished_run(sample, sample.sets.get("crp"), motifs, algorithm, **values)
    titles = render_overview(compare.compare(sample, sample.runs.all()), 78)[0].plain
    assert all(title in titles for title in ("Algorithm", "Set", "First motif", "AUROC"))


def test_a_rough_overlap_is_near_the_exact_one(empty, monkeypatch):
    count, rng = 4000, np.random.default_rng(1)
    names = list(map(str, range(count)))
    info = empty.sets.add(NewSet(Records(DNA, names, names, [b"ACGTTGCA" * 3] * count), None, "a", ""))
    for starts in (np.zeros(count, int), 8 * (rng.random(count) < 0.3)):
        finished_run(empty, info, [motif_at(empty.sets.sequences(info), make_sites(range(count), starts, starts + 8))])
    monkeypatch.setattr(compare, "_SITES_SAMPLED", 1500)
    comparison = compare.compare(empty, empty.runs.all())
    rough, exact = (comparison.overlaps(comparison.families[0].members, roughly)[1] for roughly in (True, False))
    assert rough != exact and rough == pytest.approx(exact, abs=0.03) and exact == pytest.approx(0.7 / 1.3, abs=0.03)
