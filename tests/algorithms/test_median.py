import numpy as np
import pytest

from motiftui.algorithms.median import run, strategies
from motiftui.algorithms.median.spec import Parameters
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.scan import find_sites
from tests.data import random_strings, sample_set
from tests.naive import words as naive


def assert_optimal(sequences, width, both_strands, objective):
    words = naive.all_words(sequences.alphabet, width)
    costs = naive.objective(words, sequences, both_strands, objective)
    optimal = {
        naive.canonical(words[i], sequences.alphabet, both_strands) for i in np.flatnonzero(costs == costs.min())
    }
    strands = "both" if both_strands else "given"
    result = search("median", sequences, width=width, objective=objective, strands=strands, motifs=0)
    assert naive.spelled(result, both_strands) == sorted(optimal)
    assert result.details == {f"least {objective} distance": costs.min(), "optimal words": len(optimal)}
    assert result.motifs[0].details[f"{objective} distance"] == costs.min()


@pytest.mark.parametrize("objective", ["total", "greatest"])
def test_lists_the_brute_force_optima(objective):
    for seed in range(60):
        case = naive.random_case(seed)
        assert_optimal(case.sequences, case.width, case.both_strands, objective)


def test_tasks_that_overflow_are_split(monkeypatch):
    monkeypatch.setattr(strategies, "CAPACITY", 2)
    assert_optimal(SequenceSet.from_strings(random_strings(1, 2, 12)), 5, False, "total")


def test_blocks_and_prefixes_agree(monkeypatch):
    for seed in range(12):
        rows = random_strings(seed, 2 + seed, 90, "ACGT" * 20 + "N")
        sequences = SequenceSet.from_strings([row[: 12 + 26 * (index % 4)] for index, row in enumerate(rows)])
        values = {"width": 8 + seed % 3, "strands": ["both", "given"][seed % 2], "motifs": 0}
        results = []
        for costs in ({"blocks": 0.1}, {"prefixes": 0.1}):
            monkeypatch.setattr(run, "total_seconds", lambda *_, costs=costs: costs)
            results.append([motif.consensus for motif in search("median", sequences, **values).motifs])
        assert results[0] == results[1] != []


def test_no_word_is_within_one_of_a_clique():
    sequences = SequenceSet.from_strings(["AAAA", "GGAA", "TTAA"])
    result = search("median", sequences, width=4, objective="greatest", strands="given")
    assert result.details["least greatest distance"] == 2


@pytest.mark.parametrize("objective", ["total", "greatest"])
def test_finds_a_planted_motif_at_any_thread_count(objective):
    planted = plant(width=12, mismatches=2, sequences=20, length=200)
    sequences = planted.records.encoded()
    for threads in (1, 3):
        (motif,) = search("median", sequences, width=12, objective=objective, threads=threads).motifs
        assert motif.consensus == planted.consensus
        assert len(find_sites(motif, sequences)) == len(motif.sites) == 20


def test_protein():
    planted = plant(width=7, mismatches=1, sequences=8, length=100, alphabet=PROTEIN)
    assert search("median", planted.records.encoded(), width=7).motifs[0].consensus == planted.consensus


def test_sequences_without_a_window_are_left_out():
    result = search("median", SequenceSet.from_strings(["ACG", "ACGTTGCAAT", "NNNNNNNNNN"]))
    assert result.motifs[0].sites["sequence"].tolist() == [1]
    assert "2 sequences" in result.notes[0]
    with pytest.raises(InputError, match="in a row"):
        search("median", SequenceSet.from_strings(["ACGTNACGTNACGT"]))


def test_refuses_a_width_that_would_take_days():
    with pytest.raises(InputError, match="sample-driven"):
        Parameters(width=30).prepared(sample_set("crp.fa").shape)
