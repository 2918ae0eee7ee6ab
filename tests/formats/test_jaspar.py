import sqlite3
from contextlib import closing

import numpy as np
import pytest
from pyjaspar import jaspardb

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.jaspar_database import RELEASE, find_database
from motiftui.model.errors import InputError


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("MATRIX", {"ID", "COLLECTION", "BASE_ID", "VERSION", "NAME"}),
        ("MATRIX_DATA", {"ID", "row", "col", "val"}),
        ("MATRIX_ANNOTATION", {"ID", "TAG", "VAL"}),
    ],
)
def test_pyjaspars_private_database_has_not_moved(table, columns):
    with closing(sqlite3.connect(f"{find_database().as_uri()}?immutable=1", uri=True)) as connection:
        assert columns <= {row[1] for row in connection.execute(f"PRAGMA table_info({table})")}


def test_the_matrices_are_those_that_pyjaspar_gives():
    reference, motifs = jaspardb(release=f"JASPAR{RELEASE}"), jaspar_core()
    assert len({motif.id.split(".")[0] for motif in motifs}) == len(motifs) > 2500
    for motif in motifs[::101]:
        latest = reference.fetch_motif_by_id(motif.id.split(".")[0])
        counts = np.array([latest.counts[letter] for letter in "ACGT"]).T
        assert (motif.id, motif.name, motif.taxon) == (
            latest.matrix_id,
            latest.name,
            latest.tax_group,
        )
        assert motif.matrix == pytest.approx(counts / counts.sum(axis=1, keepdims=True), abs=1e-6)
    assert all(np.allclose(motif.matrix.sum(axis=1), 1) for motif in motifs)


def test_a_group_can_be_chosen():
    assert {motif.taxon for motif in jaspar_core("Plants")} == {"plants"}
    with pytest.raises(InputError, match="vertebrates"):
        jaspar_core("mammals")
