"""Every algorithm, on defaults, answers awkward input with a sound result, or with a message that names the cause."""

import json
import math
import re

import numpy as np
import pytest

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.api import InputError, find_motifs
from motiftui.formats.sequences.records import parse_records
from motiftui.formats.storage.motifs import PackedMotif, to_json_values
from motiftui.model.motif import best_letters
from motiftui.scanning.scan import find_sites
from motiftui.stats.significance import is_significant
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


UNRELATED = ("one sequence", "mostly unknown", "one too short", "protein", "RNA")  # random letters: no real motif

TOO_WIDE = r"width: \d+ is longer than the longest sequence, of 3 letters"
NEEDS_TWO = "needs two or more.*meme with --model anr"
ONE_SPECIES = "2 to 250 species, but the set has 1"
NOT_NUCLEIC = "DNA or RNA between species, but the set is protein"
STOP_CODON = "a is out of frame, or not coding: it has a stop codon at column 4"

# What a refusal must say. A method's own entry comes before these; None means that it does not refuse.
COMMON_REFUSALS = {"all unknown": "no known DNA letter", "too short": TOO_WIDE}
REFUSALS = {
    "affinity": {case: "needs 30 unrelated sequences" for case in CASES if case != "all unknown"}
    | {"protein": "DNA or RNA, but the set is protein"},
    "em": {"mostly unknown": "No sequence has 12 known letters in a row"},
    "gibbs": {"one sequence": NEEDS_TWO},
    "greedy": {"one sequence": NEEDS_TWO},
    "anneal": {"one sequence": NEEDS_TWO},
    "projection": {
        "one sequence": "at least two sequences",
        "mostly unknown": "Fewer than two sequences have 15 known letters in a row",
    },
    "winnower": {
        "one sequence": "at least two sequences",
        "mostly unknown": "No sequence has 15 known letters in a row",
    },
    "teiresias": {
        "one sequence": "support: must be occurrences.*single sequence",
        "too short": "literals: 5 is longer than the longest sequence, of 3 letters",
    },
    "pratt": {"too short": None},
    "footprinter": {"one sequence": ONE_SPECIES, "protein": NOT_NUCLEIC},
    "cosmo": {
        "one sequence": ONE_SPECIES,
        "protein": NOT_NUCLEIC,
        "one too short": "must be aligned.*a has 36 columns and d has 3",
        "mostly unknown": STOP_CODON,
        "identical": STOP_CODON,
        "RNA": STOP_CODON,
    },
}

# The cases in which a method finds nothing, and what its note must say. In all others it must find a motif.
NOTHING_FOUND = {
    "discover": ("No motif is significant", [*UNRELATED, "identical", "one letter"]),
    "exact": (r"No \(8,\d\) motif is in 2 sequences", ["mostly unknown", "protein"]),
    "winnower": (r"No \(\d+,\d\) motif is in \d sequences", ["one too short", "protein", "RNA"]),
    "speller": ("motif reaches the quorum", ["one sequence", "mostly unknown", "protein"]),
    "weeder": ("No word reaches the quorum", ["protein"]),
    "teiresias": ("No <5,8> pattern is in 2 sequences", ["mostly unknown"]),
    "pratt": ("No pattern is in 3 sequences", ["too short"]),
    "footprinter": ("No window is conserved", ["mostly unknown", "one too short", "RNA"]),
    "cosmo": ("No window has an E-value below", ["one letter"]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("algorithm", NAMES)
def test_the_right_outcome_or_its_cause(algorithm, case, tmp_path):
    (tree := tmp_path / "tree.nwk").write_text("((a,b),(c,d));")
    values = {"tree": tree} if "tree" in spec_of(algorithm)().values() else {}
    rows = CASES[case]
    named = dict(zip("abcd", rows, strict=False))

    if cause := (COMMON_REFUSALS | REFUSALS.get(algorithm, {})).get(case):
        with pytest.raises(InputError, match=cause):
            find_motifs(named, algorithm, threads=1, **values)
        return

    found = find_motifs(named, algorithm, threads=1, **values)
    json.dumps(to_json_values(found.details), allow_nan=False)
    note, empty_cases = NOTHING_FOUND.get(algorithm, ("", []))
    if case in empty_cases:
        assert not found.motifs
        assert re.search(note, " ".join(found.notes))
        return

    sequences = parse_records("".join(f">{name}\n{row}\n" for name, row in named.items())).encoded()
    for motif in found.motifs:
        assert motif.alphabet.name == (case if case in ("protein", "RNA") else "DNA")
        check_sound(motif, sequences)
    best = found.motifs[0]
    letters = best.consensus.replace("-", "")  # Pratt writes dashes between letters
    if case in UNRELATED:
        assert best.log10_evalue > math.log10(0.05)
    elif case == "identical":
        assert letters in rows[0] or best.alphabet.reverse_complement(letters) in rows[0]
        assert set(best.sites["sequence"]) == {0, 1, 2, 3}
        assert not any(is_significant(motif.log10_evalue) for motif in found.motifs)
    elif case == "one letter":
        assert set(best_letters(best.matrix, best.alphabet)) == {"A"}
        assert not any(is_significant(motif.log10_evalue) for motif in found.motifs)


def check_sound(motif, sequences):
    assert np.allclose(motif.matrix.sum(axis=1), 1)
    assert np.isfinite([motif.relative_entropy, motif.score.auroc, motif.log10_evalue or 0]).all()
    assert PackedMotif.of(motif).unpack().rule == motif.rule
    assert len(motif.sites)
    for index, start, end, *_ in motif.sites.tolist():
        assert 0 <= start < end <= sequences.lengths[index]
        assert sequences[index][start:end].max() < sequences.alphabet.unknown
    if motif.rule:
        places = ["sequence", "start", "end", "strand"]
        assert find_sites(motif, sequences)[places].tolist() == motif.sites[places].tolist()
