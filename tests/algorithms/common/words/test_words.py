import numpy as np
import pytest
from scipy.stats import binom

from motiftui.algorithms.common.words.distance_kernels import INVALID
from motiftui.algorithms.common.words.ranking import BestWords
from motiftui.algorithms.common.words.significance import WordScorer
from motiftui.algorithms.common.words.windows import WordWindows, distinct_words
from motiftui.model.alphabet import DNA
from motiftui.model.sequences import SequenceSet
from motiftui.stats.nulls.background import estimate_background
from tests.data import random_strings
from tests.naive import words as naive
from tests.naive.words import encode_words


def word_motifs(words, mismatches, sequences, both, *, occurrences=False, **choices):
    codes = words if isinstance(words, np.ndarray) else encode_words(words, sequences.alphabet)
    scorer = WordScorer(WordWindows(sequences, codes.shape[1], both), mismatches, occurrences=occurrences)
    return scorer.motifs(codes, **choices)


def test_hamming_distance():
    windows = WordWindows(SequenceSet.from_strings(["TATAATA"]), 7, False)
    assert windows.nearest(encode_words(["GATTACA"], DNA)).item() == 3


def test_occurrences_and_sequences():
    sequences = SequenceSet.from_strings(["CCATTATTCG", "AAATTAAAAC", "CCGGAAAGGG", "TTAACCGGAA"])
    (motif,) = word_motifs(["AAA"], 0, sequences, False, keep="all")
    assert (len(motif.sites), motif.details["sequences with a site"]) == (4, 2)


def test_distances_and_sites_match_brute_force():
    for seed in range(60):
        sequences, width, mismatches, _, both = naive.random_case(seed)
        words = naive.all_words(sequences.alphabet, width)[::7]
        nearest = naive.nearest_distances(words, sequences, both)
        found = WordWindows(sequences, width, both).nearest(encode_words(words, sequences.alphabet))
        assert (found == np.minimum(nearest, INVALID)).all()
        close = sum((table <= mismatches).sum(axis=1) for table in naive.window_distances(words, sequences, both))
        for keep, counts in (("all", close), ("best", (nearest <= mismatches).sum(axis=1))):
            motifs = word_motifs(words[:9], mismatches, sequences, both, keep=keep, occurrences=keep == "all")
            for motif, count, least in zip(motifs, counts, nearest, strict=False):
                assert len(motif.sites) == count
                assert np.isfinite(motif.log10_evalue)
                assert motif.matrix.sum(axis=1) == pytest.approx(1)
                for index, start, end, strand, _ in motif.sites:
                    text = sequences.text(index, start, end)
                    distance = naive.hamming(motif.consensus, text if strand > 0 else DNA.reverse_complement(text))
                    assert distance <= mismatches
                    if keep == "best":
                        assert distance == least[index]


def test_distances_in_sequences_that_span_several_tiles():
    sequences = SequenceSet.from_strings([*random_strings(1, 2, 5000, "ACGT" * 9 + "N"), "", "ACGTACGTACGT"])
    words = random_strings(2, 30, 12)
    found = WordWindows(sequences, 12, True).nearest(encode_words(words, DNA))
    assert (found == np.minimum(naive.nearest_distances(words, sequences, True), INVALID)).all()


def test_evalue_of_a_word_in_half_the_sequences():
    rows = [row[:20] + "ACGGTCAT" + row[28:] if i % 2 else row for i, row in enumerate(random_strings(3, 10, 50))]
    sequences = SequenceSet.from_strings(rows)
    (motif,) = word_motifs(["ACGGTCAT"], 0, sequences, False)
    match = sequences.frequencies()[encode_words(["ACGGTCAT"], DNA)].prod()
    assert motif.log10_evalue == pytest.approx(np.log10(4**8 * binom.sf(4, 10, 1 - (1 - match) ** 43)))


def test_evalues_allow_for_biased_pairs_of_letters():
    rng = np.random.default_rng(4)
    rows = ["".join(np.repeat(rng.choice(list("ACGT"), 300), rng.geometric(0.5, 300))[:300]) for _ in range(40)]
    scorer = WordScorer(WordWindows(SequenceSet.from_strings(rows), 6, True), 1)
    assert scorer.log10_evalues(encode_words(naive.all_words(DNA, 6), DNA)).min() > -1.5


@pytest.mark.parametrize(("length", "order"), [(100, 0), (300, 1), (1000, 2)])
def test_match_probabilities_are_sums_over_the_shared_background(length, order):
    sequences = SequenceSet.from_strings(random_strings(6, 4, length, "AAACGTT"))
    background = estimate_background(sequences, order, both_strands=True)
    # Every string of a context and four letters, with its probability by the chain rule.
    strings = encode_words(naive.all_words(DNA, order + 4), DNA).astype(int)
    probabilities = np.ones(len(strings))
    for column in range(order + 4):
        known = min(column, order)
        contexts = strings[:, column - known : column] @ 4 ** np.arange(known)[::-1]
        probabilities *= background.transitions[known][contexts, strings[:, column]]
    word = encode_words(["ATCA"], DNA)
    distances = (strings[:, order:] != word).sum(axis=1)
    found = WordScorer(WordWindows(sequences, 4, True), 2).ball_probabilities(word)[0]
    assert found == pytest.approx([probabilities[distances <= errors].sum() for errors in range(3)])


def test_a_motif_is_named_as_the_given_strand_spells_it():
    sequences = SequenceSet.from_strings(["CTTGGAC", "GTTGGAG", "ATCCAAA"])
    (motif,) = word_motifs(["TCCAA"], 0, sequences, True)
    assert (motif.consensus, motif.sites["strand"].tolist()) == ("TTGGA", [1, 1, -1])


def test_motifs_end_at_the_limit_on_sites():
    sequences = SequenceSet.from_strings(["ACGTA"] * 4)
    assert len(word_motifs(["AC", "CG", "GT"], 0, sequences, False, max_sites=9)) == 2


def test_best_words_keeps_the_best_in_any_order():
    words = distinct_words(encode_words(naive.all_words(DNA, 7), DNA), True)
    assert len(words) == 4**7 // 2
    rng = np.random.default_rng(5)
    costs = rng.integers(0, 500, len(words)).astype(float)
    best = BestWords(7, 40)
    for rows in np.array_split(rng.permutation(len(words)), 5):
        part = BestWords(7, 40)
        part.add(words[rows], costs[rows])
        best.merge(part)
    assert best.total == len(words)
    assert (best.rank()[0] == words[np.argsort(costs, kind="stable")[:40]]).all()
