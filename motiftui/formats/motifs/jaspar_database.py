"""All that relies on pyjaspar's private SQLite file. Its public interface takes seconds to load the matrices.

pyproject.toml bounds pyjaspar's version, and tests/formats/test_jaspar.py fails if the file or its tables change.
"""

import sqlite3
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from motiftui.model.errors import InputError

RELEASE = "2026"

# Counts come as one text of whole millionths for each matrix: twice as fast as a row for each count.
_LATEST = """
    SELECT ID, BASE_ID || '.' || max(VERSION), NAME,
        (SELECT group_concat(CAST(val * 1e6 + 0.5 AS INTEGER))
         FROM (SELECT val FROM MATRIX_DATA WHERE ID = MATRIX.ID ORDER BY row, col))
    FROM MATRIX WHERE COLLECTION = 'CORE' GROUP BY BASE_ID ORDER BY BASE_ID
"""
_TAGS = "SELECT ID, TAG, VAL FROM MATRIX_ANNOTATION WHERE TAG IN ('class', 'family', 'tax_group') AND VAL != ''"


class JasparRow(NamedTuple):
    id: str  # with its version, as in MA0004.1
    name: str
    counts: str  # whole millionths with commas between: A at every position, then C, G and T
    family: str
    taxon: str


def read_core_rows() -> list[JasparRow]:
    """The latest version of each CORE matrix, in order of id."""
    with closing(sqlite3.connect(f"{find_database().as_uri()}?immutable=1", uri=True)) as connection:
        tags: dict[tuple[int, str], str] = {}
        for key, tag, value in connection.execute(_TAGS):
            first = tags.get((key, tag), value)
            tags[key, tag] = value if first == value else f"{first}::{value}"  # a dimer of two families
        rows = []
        for key, identifier, name, counts in connection.execute(_LATEST):
            family = tags.get((key, "family")) or tags.get((key, "class"), "")
            rows.append(JasparRow(identifier, name, counts, family, tags.get((key, "tax_group"), "")))
    return rows


def find_database() -> Path:
    package = find_spec("pyjaspar")  # not imported, as that loads Biopython
    path = Path(package.origin).parent / "data" / f"JASPAR{RELEASE}.sqlite" if package and package.origin else None
    if path is None or not path.is_file():
        raise InputError(f"JASPAR {RELEASE} is not installed. Run: pip install --upgrade pyjaspar")
    return path.resolve()
