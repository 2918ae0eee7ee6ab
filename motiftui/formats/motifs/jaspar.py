"""JASPAR CORE, read from the database in the pyjaspar package, whose own interface takes seconds to load it."""

import sqlite3
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif, degenerate_letters
from motiftui.model.sequences import offsets_of
from motiftui.model.sites import make_sites

RELEASE = "2026"
CREDIT = f"Matrices from JASPAR {RELEASE} CORE (https://jaspar.elixir.no), licensed CC BY 4.0, by way of pyJASPAR."

# Counts come as one text of whole millionths for each matrix: twice as fast as a row for each count.
_LATEST = """
    SELECT ID, BASE_ID || '.' || max(VERSION), NAME,
        (SELECT group_concat(CAST(val * 1e6 + 0.5 AS INTEGER))
         FROM (SELECT val FROM MATRIX_DATA WHERE ID = MATRIX.ID ORDER BY row, col))
    FROM MATRIX WHERE COLLECTION = 'CORE' GROUP BY BASE_ID ORDER BY BASE_ID
"""
_TAGS = "SELECT ID, TAG, VAL FROM MATRIX_ANNOTATION WHERE TAG IN ('class', 'family', 'tax_group') AND VAL != ''"


def jaspar_core(group: str | None = None) -> list[Motif]:
    """The latest version of each matrix; or of those of one taxonomic group, such as vertebrates or plants."""
    motifs = _core()
    chosen = [motif for motif in motifs if group is None or motif.taxon == group.lower()]
    if not chosen:
        groups = ", ".join(sorted({motif.taxon for motif in motifs}))
        raise InputError(f"JASPAR has no group {group!r}. Its groups are {groups}.")
    return chosen


@cache
def _core() -> list[Motif]:
    with closing(sqlite3.connect(f"{_database().as_uri()}?immutable=1", uri=True)) as connection:
        rows = connection.execute(_LATEST).fetchall()
        tags = {(key, tag): value for key, tag, value in connection.execute(_TAGS)}
    values = np.fromstring(",".join(row[3] for row in rows), np.int64, sep=",")
    bounds = offsets_of(np.array([(row[3].count(",") + 1) // 4 for row in rows])).tolist()
    spans = list(map(slice, bounds, bounds[1:]))
    counts = np.concatenate([values[4 * span.start : 4 * span.stop].reshape(4, -1) for span in spans], axis=1)
    totals = counts.sum(axis=0)
    matrix = np.ascontiguousarray((counts / totals).T)
    letters = degenerate_letters(matrix, DNA)
    sizes = np.maximum.reduceat(totals, bounds[:-1]) / 1e6
    uniform, no_sites = np.full(4, 0.25), make_sites()
    return [
        Motif(
            letters[span],
            DNA,
            matrix[span],
            uniform,
            no_sites,
            name=name,
            id=identifier,
            source_sites=round(size),
            family=tags.get((key, "family")) or tags.get((key, "class"), ""),
            taxon=tags.get((key, "tax_group"), ""),
        )
        for (key, identifier, name, _), span, size in zip(rows, spans, sizes.tolist(), strict=True)
    ]


def _database() -> Path:
    package = find_spec("pyjaspar")  # not imported, as that loads Biopython
    path = Path(package.origin).parent / "data" / f"JASPAR{RELEASE}.sqlite" if package and package.origin else None
    if path is None or not path.is_file():
        raise InputError(f"JASPAR {RELEASE} is not installed. Run: pip install --upgrade pyjaspar")
    return path.resolve()
