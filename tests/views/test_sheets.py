"""Live tables: their filter, order and columns, and the marks on a sequence."""

import math

import numpy as np
import pytest

from motiftui.model.alphabet import DNA
from motiftui.model.names.matches import Match
from motiftui.model.results.table import Table, TableColumn
from motiftui.model.sites import make_sites
from motiftui.project.results.viewing import StoredSequences
from motiftui.views.contributions import render_contributions
from motiftui.views.matches import matches_page
from motiftui.views.parts.charts import render_distribution
from motiftui.views.parts.filters import explain_match
from motiftui.views.parts.text import Canvas, Column, as_text, fit_columns
from motiftui.views.sheets.marks import Marks, render_diagram, render_marked_sequence
from motiftui.views.sheets.rows import SheetRows
from motiftui.views.sheets.sheet import Sheet

TABLE = Table(
    [
        TableColumn("name", "Name", "text", ["Sox2", "gata1", None, "GATA2"]),
        TableColumn("fold", "Fold", "number", np.array([2.5, 11.0, math.nan, 4.0])),
        TableColumn("share", "Targets", "share", [0.5, 0.1, 0.25, None]),
        TableColumn("log10_evalue", "E-value", "log10", [-3.0, -500.0, None, 1.0]),
        TableColumn("start", "Start", "position", np.array([0, 9, 10, 1999])),
    ]
)


@pytest.mark.parametrize(
    ("text", "order", "rows"),
    [
        ("GATA", "", [1, 3]),
        ("gata fold>5", "", [1]),
        ("e<0.05", "E-value", [1, 0]),
        ("e-value<1e-400", "", [1]),
        ("e<0", "", []),
        ("targets>20%", "", [0, 2]),
        ("start>10", "", [2, 3]),
        ("nothing>1 fold>1", "", []),
        ("", "Fold", [1, 3, 0, 2]),
        ("", "Name", [1, 3, 0, 2]),
        ("", "E-value", [1, 0, 3, 2]),
    ],
)
def test_filter_and_order(text, order, rows):
    assert list(SheetRows(Sheet("", TABLE)).select(text, order)) == rows


def test_cells_read_as_a_person_would_write_them():
    rows = SheetRows(Sheet("", TABLE))
    assert list(map(str, rows.cells(1))) == ["gata1", "11.0", "10.0%", "1.0e-500", "10"]
    assert list(map(str, rows.cells(2))) == ["", "", "25.0%", "", "11"]


def test_a_wider_table_keeps_every_column():
    rng = np.random.default_rng(1)
    for _ in range(20):
        columns = [Column("c", priority=int(each)) for each in rng.integers(5, size=8)]
        row = ["x" * each for each in rng.integers(1, 30, size=8)]
        shown = np.array([fit_columns(columns, [row], width) for width in range(40, 200)]) > 0
        assert (shown[1:] >= shown[:-1]).all()


def test_a_match_is_explained_only_where_it_cannot_be_seen():
    columns, cells = [Column("Set"), Column("Note")], ["liver_replicate_2", "for the paper"]
    assert explain_match(cells, columns, [20, 0], ["liver"]) == ""
    assert explain_match(cells, columns, [20, 0], ["liver", "the"]) == "note: for the paper"
    assert explain_match(cells, columns, [8, 0], ["_2"]) == "set: …licate_2"


def test_overlapping_sites_are_each_named_under_their_letters(sample):
    sites = make_sites([0, 0, 0, 1], [2, 5, 66, 0], [10, 13, 74, 8], [1, -1, 1, 1])
    marks = Marks(sites, np.array([0, 1, 0, 1]), ["CRP", "FNR"])
    sequence = StoredSequences(sample.sets, sample.sets.get("crp")).view(0)
    lines = [line.plain for line in render_marked_sequence(marks, sequence, 1, Canvas(78, 20))]
    assert lines[0] == "CRP 2x · FNR 1x"
    assert lines[3][4:] == "     <────FNR" + " " * 53 + "CRP─"  # it runs on to the next row
    assert lines[4][4:] == "  CRP────>"
    assert lines[5].startswith(" 71 ") and lines[6][4:] == "CRP>"


def test_a_peak_stands_over_its_place_on_the_axis():
    counts = [9 * (position == 20) for position in range(-30, 31)]
    top, *_, axis, labels, _ = (each.plain for each in render_distribution(counts, range(-30, 31), as_text(""), 70, 8))
    column = top.index("█")
    assert axis[column] == "┬" and labels[column - 1 : column + 1] == "20"


@pytest.mark.parametrize("highest", [1, 3, 59, 185])
def test_an_axis_of_counts_has_no_halves(highest):
    assert "." not in "".join(each.plain for each in render_distribution([0, highest], [0, 1], as_text(""), 40, 14))


@pytest.mark.parametrize("place", [0, 150, 299])
def test_a_preview_of_contributions_keeps_to_the_letters_that_matter(place):
    changes = np.zeros((300, 4), np.float32)
    changes[place, 1:] = -1
    lines = render_contributions(np.zeros(300, np.uint8), changes, DNA, Canvas(78, 9), False, whole=False)
    assert len(lines) <= 9 and lines[0].plain.count("A") == 1


def test_a_diagram_has_each_motif_s_sites_to_scale():
    marks = Marks(make_sites([0, 0, 1], [0, 180, 50], [20, 200, 70], [1, -1, 1]), np.array([0, 0, 1]), ["CRP", "FNR"])
    assert [line.plain for line in render_diagram(marks, 0, 200, Canvas(24, 5))] == [
        f"CRP >>{'─' * 16}<<",
        f"    1{'200':>19}",
    ]


@pytest.mark.parametrize("is_named", [False, True])
def test_a_weak_match_is_drawn_only_if_the_motif_has_a_name(is_named):
    match = Match("M1", "factor", -1.0, 2.0, 0, 1, 0.6, False, "", np.eye(4))
    lines = matches_page("query", np.eye(4), DNA, [match], Canvas(78, 24), is_named=is_named)
    assert any("M1 factor · similarity" in line.plain for line in lines) == is_named
