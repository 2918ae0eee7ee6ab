import numpy as np
import pytest

from motiftui.algorithms.common.suffix_tree import spelling
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.search import search
from motiftui.model.sequences import SequenceSet
from tests.data import random_strings, sample_set
from tests.naive import words as naive


def assert_complete(case, occurrences=False):
    result = search(
        "speller", case.sequences, width=case.width, mismatches=case.mismatches, quorum=case.quorum,
        strands=case.strands, count="occurrences" if occurrences else "sequences", motifs=0,
    )  # fmt: skip
    expected = naive.motifs(*case, occurrences=occurrences)
    assert naive.spelled(result, case.both_strands) == expected, case
    assert result.details["motifs found"] == len(expected)
    evalues = [motif.log10_evalue or 0 for motif in result.motifs]
    assert evalues == pytest.approx(sorted(evalues))
    return expected


def test_lists_what_brute_force_lists():
    for seed in range(300):
        assert_complete(naive.random_case(seed))


def test_lists_what_brute_force_lists_with_the_quorum_in_occurrences():
    for seed in range(300, 450):
        case = naive.random_case(seed)
        assert_complete(case._replace(quorum=case.quorum * (1 + seed % 4)), occurrences=True)


@pytest.mark.parametrize(("count", "quorum", "both_strands"), [(64, 14, False), (65, 14, False), (150, 50, True)])
def test_counts_more_sequences_than_an_integer_has_bits(count, quorum, both_strands):
    sequences = SequenceSet.from_strings(random_strings(count, count, 16))
    assert 0 < len(assert_complete(naive.Case(sequences, 5, 1, quorum, both_strands))) < 400


def test_a_walk_that_pauses_goes_on_where_it_stopped(monkeypatch):
    monkeypatch.setattr(spelling, "_MIN_TASKS", 2)
    monkeypatch.setattr(spelling, "_BUDGET", 50)
    monkeypatch.setattr(spelling, "_BATCH", 20)
    for seed in range(40):
        assert_complete(naive.random_case(seed))


@pytest.mark.parametrize(
    ("count", "quorum", "found"),
    [("occurrences", 4, True), ("occurrences", 5, False), ("sequences", 2, True), ("sequences", 3, False)],
)
def test_aaa_has_four_occurrences_and_two_colours(count, quorum, found):
    sequences = SequenceSet.from_strings(["CCATTATTCG", "AAATTAAAAC", "CCGGAAAGGG", "TTAACCGGAA"])
    result = search("speller", sequences, width=3, mismatches=0, quorum=quorum, count=count, strands="given", motifs=0)
    assert ("AAA" in naive.spelled(result, False)) == found


@pytest.mark.parametrize("occurrences", [False, True])
@pytest.mark.parametrize("both_strands", [False, True])
def test_the_quick_bound_never_exceeds_the_e_value(both_strands, occurrences):
    sequences = sample_set("crp.fa")
    spellings = naive.all_words(sequences.alphabet, 6)[::5]
    tables = [table[..., None] <= np.arange(2) for table in naive.window_distances(spellings, sequences, both_strands)]
    supports = sum(table.sum(axis=1) if occurrences else table.any(axis=1) for table in tables)
    windows, words = WordWindows(sequences, 6, both_strands), naive.encode_words(spellings, sequences.alphabet)
    evalues = WordScorer(windows, 1, occurrences=occurrences).log10_evalues(words)
    scorer = SupportScorer(windows, 1, occurrences=occurrences)
    assert scorer.evalues_from_supports(words, supports) == pytest.approx(evalues)
    bounds = scorer.bounds(words, supports)
    assert (bounds <= evalues).all()
    assert np.mean(bounds > evalues.min()) > 0.5


def test_the_best_few_are_the_first_of_all():
    few, every = (search("speller", sample_set("crp.fa"), mismatches=1, quorum=5, motifs=most) for most in (7, 0))
    assert [motif.consensus for motif in few.motifs] == [motif.consensus for motif in every.motifs[:7]]
    assert few.details["motifs found"] == len(every.motifs) > 500
    assert f"{len(every.motifs):,}" in few.notes[0]


def test_finds_a_word_repeated_within_one_sequence():
    sequences = SequenceSet.from_strings(["GATTACAG".join(random_strings(1, 12, 80))])
    best = search("speller", sequences).motifs[0]
    assert best.consensus == "GATTACAG"
    assert len(best.sites) >= 11
