"""Bringing the motifs of version 0.1.0 up to date, where that takes more than SQL.

It named a motif after its best match in JASPAR. The matches, which tell that name, are left as they are.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.storage.motifs import PackedMotif
from motiftui.model.motif import Motif
from motiftui.project.results.motifs import Motifs, StoredMotif
from motiftui.project.store import Store, job_queries, motif_queries
from motiftui.stats.comparison.naming import name_run_motifs

_MATCHED = 20  # motifs of each run


def name_old_runs(store: Store) -> None:
    for run_id in motif_queries.runs_named_by_format_1(store):
        name_old_run(store, run_id)


def name_old_run(store: Store, run_id: int) -> None:
    """By family, and only where a match is convincing, as a new run is."""
    try:
        stored = Motifs(store).of_run(run_id, with_sites=False, most=_MATCHED)
        motifs = _name_by_matches(stored)
    except (ValueError, LookupError, TypeError):  # one damaged run must not keep the project shut
        return
    for row, motif in zip(motif_queries.get(store, [each.key for each in stored], False), motifs, strict=True):
        factor = motif.naming.label if motif.naming else None
        added = {key: value for key, value in PackedMotif.of(motif).fields.items() if key in ("naming", "seeded")}
        motif_queries.rename(store, (run_id, row["rank"]), factor, row["fields"] | added)
        if row["rank"] == 1:
            job_queries.change(store, "run", run_id, {"factor": factor})


def _name_by_matches(stored: Sequence[StoredMotif]) -> list[Motif]:
    matches = [[replace(match, taxon=_jaspar_taxa().get(match.id, "")) for match in each.matches] for each in stored]
    return [
        replace(motif, seeded="JASPAR" in f"{motif.details.get('led by')} {motif.details.get('started from')}")
        for motif in name_run_motifs([each.motif for each in stored], matches)
    ]


@cache
def _jaspar_taxa() -> dict[str, str]:
    return {motif.id: motif.taxon for motif in jaspar_core()}
