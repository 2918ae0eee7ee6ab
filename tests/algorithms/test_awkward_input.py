"""Every algorithm, on defaults, answers awkward input with a sound result or a clear refusal."""

import json

import numpy as np
import pytest

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.api import InputError, find_motifs
from motiftui.formats.sequences.records import parse_records
from motiftui.formats.stored import PackedMotif, to_json_values
from motiftui.scanning.scan import find_sites
from tests.data import random_strings

ROWS = random_strings(1, 4, 36)
CASES = {
    "one sequence": ROWS[:1],
    "all unknown": ["N" * 36] * 4,
    "mostly unknown": [row[:9] + "N" * 24 + row[-3:] for row in ROWS],
    "too short": ["ACG", "TTA", "CAG", "GGC"],
    "one too short": [*ROWS[:3], "ACG"],
    "identical": ROWS[:1] * 4,
    "one letter": ["A" * 36] * 4,
    "protein": random_strings(2, 4, 36, "ACDEFGHIKLMNPQRSTVWY"),
    "RNA": [row.replace("T", "U") for row in ROWS],
}


@pytest.mark.parametrize("algorithm", NAMES)
def test_a_sound_result_or_a_clear_refusal(algorithm, tmp_path):
    (tree := tmp_path / "tree.nwk").write_text("((a,b),(c,d));")
    values = {"tree": tree} if "tree" in spec_of(algorithm)().values() else {}
    answered = 0
    for case, rows in CASES.items():
        named = dict(zip("abcd", rows, strict=False))
        try:
            found = find_motifs(named, algorithm, threads=1, **values)
        except InputError as error:
            assert len(str(error).split()) > 3, case
            continue
        assert case != "all unknown"
        answered += 1
        sequences = parse_records("".join(f">{name}\n{row}\n" for name, row in named.items())).encoded()
        json.dumps(to_json_values(found.details), allow_nan=False)
        for motif in found.motifs:
            assert np.allclose(motif.matrix.sum(axis=1), 1), case
            assert np.isfinite([motif.relative_entropy, motif.score.auroc, motif.log10_evalue or 0]).all(), case
            assert PackedMotif.of(motif).unpack().rule == motif.rule, case
            for index, start, end, *_ in motif.sites.tolist():
                assert 0 <= start < end <= len(rows[index]), case
                assert sequences[index][start:end].max() < sequences.alphabet.unknown, case
            if motif.rule:
                assert len(find_sites(motif, sequences)) == len(motif.sites), case
    assert answered
