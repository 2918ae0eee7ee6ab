"""Scanning a run's set repeats the run's sites, for every method."""

from dataclasses import replace

import pytest

from motiftui.algorithms.registry import NAMES
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.formats.storage.motifs import PackedMotif
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.analyses.direct import analyse, input_set, label
from tests.data import SAMPLES, sample_set

PLACE = ["sequence", "start", "end", "strand"]
TREE_SETS = {"footprinter": "orthologs.fa", "cosmo": "coding.fa"}
PARAMETERS = {
    **{name: {"width": 8, "mismatches": 1} for name in ("exact", "winnower", "speller", "projection")},
    **{name: {"width": 8} for name in ("median", "sample-driven", "weeder")},
}
VARIATIONS = [
    ("em", {"width": 4, "min_gap": 0, "max_gap": 3}),
    ("meme", {"model": "anr", "motifs": 2}),
    ("meme", {"strands": "given"}),
]


def planted(copies):
    sequences = plant(width=9, mismatches=1, sequences=10, length=50, seed=2).records.encoded()
    texts = [sequences.text(index) for index in range(len(sequences))]
    return SequenceSet.from_strings(texts + [f"N{text[2:]}" for text in texts[:copies]])


@pytest.mark.parametrize("copies", [0, 3])
@pytest.mark.parametrize(("algorithm", "values"), [(name, PARAMETERS.get(name, {})) for name in NAMES] + VARIATIONS)
def test_a_scan_of_the_runs_set_gives_its_sites(algorithm, values, copies):
    sequences, context = planted(copies), Context()
    if algorithm in TREE_SETS:
        sequences, values = sample_set(TREE_SETS[algorithm]), {"tree": "species.nwk"}
        context.texts["tree"] = (SAMPLES / "species.nwk").read_text()
    elif algorithm == "affinity":
        sequences = plant(width=9, mismatches=1, sequences=300 + copies, length=50, seed=2).records.encoded()
    elif algorithm == "metameme":
        context.motifs["run"], values = search("meme", sequences, width=8, motifs=2).motifs, {"run": "1"}
    motifs = search(algorithm, sequences, context, **values).motifs
    assert motifs
    # As they come from a project: those that have a rule are without their sites.
    stored = [PackedMotif.of(replace(each, sites=each.sites[:0]) if each.rule else each).unpack() for each in motifs]
    result = analyse("scan", label(stored, searched="its checksum"), {"set": input_set(sequences)})
    for motif, found in zip(motifs, result.found, strict=True):
        assert sorted(found.sites[PLACE].tolist()) == sorted(motif.sites[PLACE].tolist())
