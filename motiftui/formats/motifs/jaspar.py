"""The JASPAR CORE collection, as motifs."""

import numpy as np

from motiftui.formats.motifs.jaspar_database import RELEASE, read_core_rows
from motiftui.model.alphabet import DNA
from motiftui.model.consensus import spell_consensus
from motiftui.model.errors import InputError
from motiftui.model.matrices import CountMatrix, ProbabilityMatrix, to_probabilities
from motiftui.model.motif import Motif
from motiftui.model.sequences import offsets_of
from motiftui.model.sites import make_sites
from motiftui.runtime.warmth import kept_warm

CREDIT = f"Matrices from JASPAR {RELEASE} CORE (https://jaspar.elixir.no), licensed CC BY 4.0, by way of pyJASPAR."


def jaspar_core(group: str | None = None) -> list[Motif]:
    """The latest version of each matrix; or of those of one taxonomic group, such as vertebrates or plants."""
    motifs = _load_core()
    chosen = [motif for motif in motifs if group is None or motif.taxon == group.lower()]
    if not chosen:
        groups = ", ".join(sorted({motif.taxon for motif in motifs}))
        raise InputError(f"JASPAR has no group {group!r}. Its groups are {groups}.")
    return chosen


@kept_warm
def _load_core() -> list[Motif]:
    rows = read_core_rows()
    values = np.fromstring(",".join(row.counts for row in rows), np.int64, sep=",")
    bounds = offsets_of(np.array([(row.counts.count(",") + 1) // 4 for row in rows])).tolist()
    spans = list(map(slice, bounds, bounds[1:]))
    counts = np.concatenate([values[4 * span.start : 4 * span.stop].reshape(4, -1) for span in spans], axis=1)
    totals = counts.sum(axis=0)
    matrix = to_probabilities(CountMatrix(np.ascontiguousarray(counts.T, np.float64)))
    letters = spell_consensus(matrix, DNA)
    sizes = np.maximum.reduceat(totals, bounds[:-1]) / 1e6
    uniform, no_sites = np.full(4, 0.25), make_sites()
    return [
        Motif(
            letters[span],
            DNA,
            ProbabilityMatrix(matrix[span]),
            uniform,
            no_sites,
            name=row.name,
            id=row.id,
            source_sites=round(size),
            family=row.family,
            collection="JASPAR",
            taxon=row.taxon,
        )
        for row, span, size in zip(rows, spans, sizes.tolist(), strict=True)
    ]
