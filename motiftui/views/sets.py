"""Sequence sets."""

import math

from rich.text import Text

from motiftui.project.sets.info import SetInfo
from motiftui.units import format_count, format_probability, format_value
from motiftui.views.parts.blocks import render_notes
from motiftui.views.parts.text import WARNING, Cell, Column, render_facts

SET_COLUMNS = (
    Column("Name", max_width=40),
    Column("Type"),
    Column("Sequences", right=True),
    Column("Groups", right=True, priority=1),
    Column("Length", right=True),
    Column("GC", right=True, priority=1),
    Column("Scores", max_width=24, priority=2),
    Column("Answer", max_width=24, priority=2),
)
_DEFAULT_CONTROLS = {
    "sequences": "sequences",
    "peaks": "genome windows of similar length and GC",
    "promoters": "promoters of other genes",
    "utrs": "UTRs of other genes",
}


def format_set_row(info: SetInfo) -> list[Cell]:
    summary = info.summary
    lengths = f"{summary.longest:,}"
    return [
        info.name,
        info.alphabet.name,
        f"{summary.sequences:,}",
        format_value(summary.groups),
        lengths if summary.shortest == summary.longest else f"{summary.shortest:,}-{lengths}",
        "" if summary.gc is None else f"{summary.gc:.0%}",
        summary.scores.name if summary.scores else "",
        "known" if info.answer else "",
    ]


def format_score(score: float) -> str:
    if math.isnan(score):
        return "-"
    return f"{score:,.0f}" if 1000 <= abs(score) < 1e9 else format_value(score)


def describe_chance_motifs(log10_expected: float) -> str:
    expected = f"Expect {format_probability(log10_expected)} such motifs by chance"
    if log10_expected > -1:
        return f"{expected}: no method can tell the planted motif from those."
    return f"{expected}."


def render_set(info: SetInfo, width: int) -> list[Text]:
    answer = {}
    if planted := info.answer:
        how = "drawn from a matrix" if planted.mismatches is None else f"with {planted.mismatches} mismatches"
        answer["Planted"] = f"{planted.consensus}, {format_count(planted.site_count, 'site')} {how}"
        if planted.log10_chance_motifs is not None:
            answer["Chance"] = describe_chance_motifs(planted.log10_chance_motifs)
    facts = {**info.summary.facts(), **answer}
    if info.summary.controls:
        facts["Control"] = f"{info.summary.controls:,} {_DEFAULT_CONTROLS[info.kind]}, unless you give another"
    if info.library:
        facts["Library"] = info.library
    facts["Source"] = info.source
    if info.genome:
        facts["Genome"] = info.genome
    lines = render_facts(facts, width)
    return lines + render_notes(info.summary.notes, width, WARNING)
