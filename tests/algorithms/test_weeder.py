import numpy as np
import pytest

from motiftui.algorithms.common.suffix_tree.query import WordQuery
from motiftui.algorithms.common.suffix_tree.scoring import SupportScorer
from motiftui.algorithms.common.suffix_tree.spelling import spell_words
from motiftui.algorithms.common.words.windows import WordWindows
from motiftui.algorithms.search import search
from motiftui.algorithms.weeder.rule import allowed_errors, catch_probability, pass_probability
from motiftui.algorithms.weeder.spec import Parameters
from motiftui.datasets.plant import plant
from motiftui.model.alphabet import DNA
from motiftui.model.errors import ParameterError
from motiftui.model.sequences import SequenceSet
from motiftui.model.sets.shape import Shape
from motiftui.runtime.context import Context
from tests.data import public_set, random_strings
from tests.naive import weeder as naive
from tests.naive.words import canonical, random_case

CHALLENGE = Shape(DNA, 20, 12_000, 600, 600, (3000,) * 4)


def spelled(sequences, query, both_strands):
    scorer = SupportScorer(WordWindows(sequences, query.width, both_strands), query.mismatches)
    best = spell_words(query, 10**6, scorer, Context(), lambda done: None, lambda best: None)
    return sorted(word.tobytes().translate(sequences.alphabet.decoding()).decode() for word in best.rank()[0])


@pytest.mark.parametrize(("ratio", "one", "half"), [(4 / 15, 0.607, 0.886), (0.3, 0.707, 0.986)])
def test_chances_of_passing_the_rule_at_15_4(ratio, one, half):
    allowed = allowed_errors(15, 4, ratio)
    assert pass_probability(allowed) == pytest.approx(one, abs=5e-4)
    assert catch_probability(allowed, 10, 20) == pytest.approx(half, abs=5e-4)


def test_a_quarter_allows_one_more_mismatch_every_four_letters():
    assert allowed_errors(16, 4, 0.25) == (1,) * 4 + (2,) * 4 + (3,) * 4 + (4,) * 4


def test_passes_the_words_that_brute_force_passes():
    missed = 0
    for seed in range(200):
        sequences, width, mismatches, quorum, both_strands = random_case(seed)
        query = WordQuery(allowed_errors(width, mismatches, mismatches / width), 1 + seed % quorum, quorum)
        expected = naive.words(sequences, query.allowed, query.first_quorum, quorum, both_strands)
        if both_strands and query.symmetric:
            expected = [word for word in expected if word == canonical(word, DNA, True)]
        assert spelled(sequences, query, both_strands) == expected, seed
        missed += expected != naive.words(sequences, query.allowed, 0, quorum, both_strands) and not both_strands
    assert missed > 10


def test_the_rule_holds_among_many_sequences():
    sequences = SequenceSet.from_strings(random_strings(1, 100, 12))
    query = WordQuery(allowed_errors(6, 2, 1 / 3), 20, 24)
    expected = naive.words(sequences, query.allowed, 20, 24, False)
    assert spelled(sequences, query, False) == expected
    assert 0 < len(expected) < len(naive.words(sequences, query.allowed, 0, 24, False))


def test_finds_the_width_of_a_planted_motif():
    planted = plant(width=9, mismatches=1, sequences=20, length=150, strands="both", gc=0.3)
    best, *others = search("weeder", planted.records.encoded(), max_width=11).motifs
    assert canonical(best.consensus, DNA, True) == canonical(planted.consensus, DNA, True)
    assert best.details == {"mismatches": 1, "sequences with a site": 20}
    assert all(other.log10_evalue > -1 for other in others)


def test_ranks_against_the_background_and_not_by_count():
    rows = random_strings(2, 30, 200, frequencies=np.array([4, 1, 1, 4]) / 10)
    rows[:15] = [row[:90] + "GCACGG" + row[90:] for row in rows[:15]]
    assert search("weeder", SequenceSet.from_strings(rows), width=6).motifs[0].consensus == "GCACGG"


def test_counts_occurrences_in_one_long_sequence():
    result = search("weeder", SequenceSet.from_strings(["GATTACAG".join(random_strings(1, 30, 300))]), max_width=9)
    assert result.motifs[0].consensus == "GATTACAG"
    assert result.details["quorum counts"] == "occurrences"


def test_finds_the_inositol_element():
    word = search("weeder", public_set("classic/INO_up800.s"), max_width=10).motifs[0].consensus
    assert "CATGTGAA" in f"{word} {DNA.reverse_complement(word)}"


def test_says_how_many_motifs_the_rule_misses():
    values = {"width": 15, "mismatches": 4, "quorum": "20", "strands": "given"}
    assert "misses 11%" in Parameters(**values).cautions(CHALLENGE)[0]
    assert Parameters(**values, error_ratio=0.3).cautions(CHALLENGE) == []


@pytest.mark.parametrize(
    ("values", "parameter"),
    [
        ({"width": 12, "mismatches": 4, "error_ratio": 0.1}, "error_ratio"),
        ({"first_quorum": "11"}, "first_quorum"),
        ({"min_width": 10, "max_width": 8}, "min_width"),
        ({"mismatches": 6}, "mismatches"),
    ],
)
def test_refuses_values_that_conflict(values, parameter):
    with pytest.raises(ParameterError) as caught:
        Parameters(**values).prepared(CHALLENGE)
    assert caught.value.parameter == parameter
