"""Motif libraries, in a list and one at a time."""

from collections import Counter

from rich.text import Text

from motiftui.formats.motifs.libraries import Library
from motiftui.logos.terminal import colour_letters
from motiftui.model.motif import Motif
from motiftui.model.names.factors import factor_name, family_name
from motiftui.views.parts.text import (
    Cell,
    Column,
    LazyLines,
    blank_controls,
    fit_columns,
    render_facts,
    render_table_heading,
    render_table_row,
)

LIBRARY_COLUMNS = (
    Column("Library", max_width=30),
    Column("Alphabet"),
    Column("Motifs", right=True),
    Column("Source", max_width=110, min_width=20, priority=1),
)
_MOTIF_COLUMNS = (
    Column("Id", max_width=26),
    Column("Name", max_width=26),
    Column("Family", max_width=20, priority=1),
    Column("Consensus", max_width=40, min_width=16),
)


def format_library_row(library: Library) -> list[Cell]:
    return [library.name, library.alphabet.name, f"{len(library.motifs):,}", library.source]


def describe_library(library: Library, width: int) -> list[Text]:
    factors = {factor_name(motif.name).upper() for motif in library.motifs}
    facts = {"Motifs": f"{len(library.motifs):,} of {library.alphabet.name}, for {len(factors):,} factors"}
    groups = Counter(motif.taxon for motif in library.motifs if motif.taxon)
    if len(groups) > 1:
        facts["Groups"] = ", ".join(f"{group} {count:,}" for group, count in groups.most_common())
    return render_facts(facts | {"Source": library.source}, width)


def render_library(library: Library, width: int) -> LazyLines:
    motifs = library.motifs
    widths = fit_columns(_MOTIF_COLUMNS, list(map(_format_motif_row, motifs[:: len(motifs) // 100 + 1])), width)
    head = [*describe_library(library, width), Text(), render_table_heading(_MOTIF_COLUMNS, widths)]
    return LazyLines(
        len(motifs),
        lambda page: [render_table_row(_format_motif_row(motifs[row]), _MOTIF_COLUMNS, widths) for row in page],
        head,
    )


def _format_motif_row(motif: Motif) -> list[Cell]:
    consensus = colour_letters(blank_controls(motif.consensus), motif.alphabet)
    return [motif.id, motif.name, family_name(motif.family), consensus]
