"""The variants that change sites: the largest change drawn, then all of them listed."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from motiftui.analyses.variants import export
from motiftui.analyses.variants.export import headline
from motiftui.analyses.variants.result import Result
from motiftui.formats.writing.documents import strand_sign
from motiftui.logos.terminal import render_logo
from motiftui.project.project import Project
from motiftui.units import blank_controls, format_probability
from motiftui.views.parts.blocks import render_long_table
from motiftui.views.parts.text import (
    QUIET,
    WARNING,
    Canvas,
    Cell,
    Column,
    LazyLines,
    flow_cells,
    label_value,
    wrap_text,
)
from motiftui.views.sheets.rows import EFFECT_STYLES
from motiftui.views.sheets.sheet import Sheet, Tab, list_notes

_LOGO_HEIGHTS = 6, 11
_COLUMNS = (
    Column("Variant", max_width=24, min_width=12),
    Column("Position", priority=2),
    Column("Alleles", max_width=13, priority=5),
    Column("Motif", max_width=16, priority=1),
    Column("Name", max_width=20, min_width=10),
    Column("Effect"),
    Column("Change", right=True),
    Column("REF p", right=True),
    Column("ALT p", right=True),
    Column("REF site", max_width=24),
    Column("ALT site", max_width=24),
)


def render(result: Result, canvas: Canvas) -> LazyLines:
    changes, effects, differences = result.changes, result.changes.effects.astype(str), result.changes.differences

    def cells(row: int) -> list[Cell]:
        motif = result.motifs[changes.motifs[row]]
        return [
            changes.ids[row],
            f"{changes.chromosomes[row]}:{changes.positions[row]}",
            f"{changes.refs[row]}>{changes.alts[row]}",
            motif.label,
            motif.name,
            Text(str(effects[row]), EFFECT_STYLES.get(effects[row], "")),
            f"{differences[row]:+.1f}",
            *map(format_probability, changes.log10_pvalues[row].tolist()),
            *changes.letters[row].astype(str).tolist(),
        ]

    head = wrap_text(headline(result), canvas.width, "bold")
    for note in result.notes:
        head += wrap_text(note, canvas.width, WARNING if note.startswith("Left out") else QUIET)
    if len(changes):
        height = min(max(canvas.height // 4, _LOGO_HEIGHTS[0]), _LOGO_HEIGHTS[1])
        head += [Text(), *render_row(result, 0, canvas, height), Text()]
    return render_long_table(head, _COLUMNS, len(changes), cells, canvas.width)


def render_row(result: Result, row: int, canvas: Canvas, height: int) -> list[Text]:
    """One change, with both alleles under the motif's logo."""
    changes = result.changes
    labelled, (ref, alt) = result.motifs[changes.motifs[row]], changes.scores[row]
    caption: list[Cell] = [
        Text(blank_controls(changes.ids[row]), "bold"),
        blank_controls(labelled.title),
        label_value("strand", strand_sign(changes.strands[row])),
        label_value("REF", f"{ref:.1f} {result.unit}".strip()),
        label_value("ALT", f"{alt:.1f} {result.unit}".strip()),
    ]
    motif, words = labelled.motif, result.allele_words(row)
    logo = render_logo(
        motif.matrix,
        motif.alphabet,
        width=canvas.width,
        height=height,
        ascii=canvas.ascii,
        gap=motif.gap,
        words=words,
    )
    return flow_cells(caption, canvas.width) + logo


def list_tabs(result: Result, project: Project) -> list[Tab]:
    shown = ("id", "name", "effect", "change", "ref_log10_pvalue", "alt_log10_pvalue", "chromosome", "position")
    sheet = Sheet("Variants", export.table(result), (*shown, "ref", "alt", "motif"), partial(_preview, result))
    return [replace(sheet, empty="No variant creates or destroys a site."), *list_notes(result.notes)]


def _preview(result: Result, row: int, canvas: Canvas) -> list[Text]:
    return render_row(result, row, canvas, min(max(canvas.height - 3, 4), 13))
