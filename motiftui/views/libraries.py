"""Motif libraries, in a list and one at a time."""

from collections import Counter

from rich.text import Text

from motiftui.formats.motifs.libraries import Library
from motiftui.logos.terminal import colour_letters
from motiftui.model.motif import Motif
from motiftui.model.names.factors import factor_name, family_name
from motiftui.units import blank_controls
from motiftui.views.parts.blocks import render_long_table
from motiftui.views.parts.text import (
    Cell,
    Column,
    LazyLines,
    render_facts,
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
    head, motifs = [*describe_library(library, width), Text()], library.motifs
    return render_long_table(head, _MOTIF_COLUMNS, len(motifs), lambda row: _format_motif_row(motifs[row]), width)


def _format_motif_row(motif: Motif) -> list[Cell]:
    consensus = colour_letters(blank_controls(motif.consensus), motif.alphabet)
    return [motif.id, motif.name, family_name(motif.family), consensus]
