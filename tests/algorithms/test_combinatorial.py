"""What speller, Weeder, WINNOWER and PROJECTION all promise."""

import json

import numpy as np
import pytest

from motiftui.algorithms.registry import spec_of
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.shape import Shape
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.scan import find_sites
from tests.data import random_strings, sample_set

CHALLENGE = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)
pytestmark = pytest.mark.parametrize("name", ["speller", "weeder", "winnower", "projection"])


class Listener(Reporter):
    def __init__(self):
        self.fractions = []

    def progress(self, fraction, stage="", *, score=None, best=None):
        self.fractions.append(fraction)


@pytest.mark.parametrize("sample", ["crp.fa", "lipocalin.fa"])
def test_defaults_give_motifs_whose_rule_finds_their_sites(name, sample):
    sequences, listener = sample_set(sample), Listener()
    result = search(name, sequences, Context(report=listener))
    assert result.motifs
    for motif in result.motifs:
        assert len(find_sites(motif, sequences)) == len(motif.sites) > 1
    json.dumps([result.details, *(motif.details for motif in result.motifs)], allow_nan=False)
    assert listener.fractions == sorted(listener.fractions)
    assert 0 <= listener.fractions[0] <= listener.fractions[-1] <= 1


def test_threads_do_not_change_the_result(name):
    sequences = plant(width=10, mismatches=2, sequences=12, length=60).records.encoded()
    one, three = (search(name, sequences, width=10, mismatches=2, quorum=8, motifs=3, threads=n) for n in (1, 3))
    assert [motif.consensus for motif in one.motifs] == [motif.consensus for motif in three.motifs] != []
    assert one.details == three.details


@pytest.mark.parametrize(
    "rows",
    [
        random_strings(1, 1, 60),
        random_strings(1, 1, 30) * 5,
        ["N" * 40] * 3,
        ["ACG", "TT"],
        ["ACGTNACGTNACGTNACGTN"] * 4,
        ["A" * 40] * 4,
        [*random_strings(1, 3, 40), "AC", "N" * 30, ""],
    ],
)
def test_odd_sets_give_a_sound_result_or_a_reason(name, rows):
    sequences = SequenceSet.from_strings(rows)
    try:
        result = search(name, sequences, width=8, mismatches=1)
    except InputError:
        assert len(rows) == 1 or not any(len(run) >= 8 for row in rows for run in row.split("N"))
        return
    assert result.motifs or result.notes
    for motif in result.motifs:
        assert np.isfinite(motif.matrix).all()
        assert motif.log10_evalue is None if len(set(rows)) < len(rows) else np.isfinite(motif.log10_evalue)
        assert not any("N" in sequences.text(*site[:3]) for site in motif.sites.tolist())


def test_a_search_of_days_is_refused_unless_forced(name):
    shape, values = Shape(DNA, 20, 200_000, 10_000, 10_000, (50_000,) * 4), {"width": 30, "mismatches": 14}
    values |= {"quorum": "3"}
    with pytest.raises(InputError, match="--force"):
        spec_of(name)(**values).prepared(shape)
    spec_of(name)(**values, force=True).prepared(shape)


def test_warns_where_chance_drowns_the_motif(name):
    def cautions(width):
        return " ".join(spec_of(name)(width=width, mismatches=4, quorum="100%", strands="given").cautions(CHALLENGE))

    assert "cannot be distinguished from chance" in cautions(13)
    assert "cannot be distinguished from chance" not in cautions(15)
