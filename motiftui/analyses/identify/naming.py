"""Naming a run's motifs from its library."""

from collections.abc import Sequence
from dataclasses import replace

from motiftui.analyses.identify.run import find_matches
from motiftui.formats.motifs.libraries import JASPAR, Library, load_library
from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif
from motiftui.model.names.factors import factor_name
from motiftui.model.names.matches import FACTORS_SHOWN, WIDEST, Match
from motiftui.runtime.context import Context, Reporter
from motiftui.stats.comparison.naming import find_common_group, name_run_motifs

MAX_IDENTIFIED = 20
_MATCHES_KEPT = 5


def name_motifs(
    motifs: list[Motif], library: Library | None, genome_group: str | None, context: Context
) -> tuple[list[Motif], list[list[Match]]]:
    """The motifs with their names, and the matches to keep for the first few. Only DNA has a default library."""
    if not motifs or (library is None and motifs[0].alphabet != DNA):
        return motifs, []
    library = library or load_library(JASPAR)
    context.report.progress(1.0, f"Looking for them in {library.name}")
    queries = [motif for motif in motifs[:MAX_IDENTIFIED] if motif.width <= WIDEST]
    found = find_matches(queries, library.motifs, replace(context, report=Reporter()), _MATCHES_KEPT)
    by_motif = dict(zip(queries, found, strict=True))
    matches = [by_motif.get(motif, []) for motif in motifs[:MAX_IDENTIFIED]]
    named = name_run_motifs(motifs, matches, find_common_group(library.motifs) or genome_group)
    return named, list(map(_choose_kept, named, matches))


def _choose_kept(motif: Motif, matches: Sequence[Match]) -> list[Match]:
    """The best, and any others that its name shows."""
    shown = motif.naming.factors[:FACTORS_SHOWN] if motif.naming else ()
    return [*matches[:_MATCHES_KEPT], *(each for each in matches[_MATCHES_KEPT:] if factor_name(each.name) in shown)]
